"""`ssde run`, `ssde grapa` and `ssde check-method`."""

from argparse import Namespace

from ssde.cli.reporting import summarise
from ssde.plan import BaseConfig
from ssde.runs.experiments import find_kind
from ssde.runs.launch import run
from ssde.runs.process import keep_compiled_programs
from ssde.training.method_check import check_method


def run_command(args: Namespace) -> int:
    return _train(
        find_kind(args.kind)(args.method, args.sequence, args.preset, args.seed, dict(args.set), label=args.label), args
    )


def grapa_command(args: Namespace) -> int:
    from ssde.grapa.plan import Config

    config = Config(
        args.method, args.sequence, args.preset, args.seed, dict(args.set), args.data, args.download, label=args.label
    )
    return _train(config, args)


def _train(config: BaseConfig, args: Namespace) -> int:
    keep_compiled_programs()
    flags = {name: getattr(args, name) for name in ("tensorboard", "checkpoint_seconds", "device")}
    summarise(run(config, args.out, progress=not args.quiet, **flags))
    return 0


def check_method_command(args: Namespace) -> int:
    failures = 0
    for finding in check_method(args.method, dict(args.set)):
        print(f"ok      {finding.name}" if finding.passed else f"FAILED  {finding.name}. {finding.detail}", flush=True)
        failures += not finding.passed
    return 1 if failures else 0
