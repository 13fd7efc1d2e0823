"""`ssde run` and `ssde check-method`."""

from argparse import Namespace

from ssde.cli.reading import summarise
from ssde.config.request import Config
from ssde.training.launch import run
from ssde.training.method_check import check_method
from ssde.training.recording import keep_compiled_programs


def run_command(args: Namespace) -> int:
    keep_compiled_programs()
    result = run(
        Config(args.method, args.sequence, args.preset, args.seed, dict(args.set)),
        args.out,
        progress=not args.quiet,
        tensorboard=args.tensorboard,
        checkpoint_seconds=args.checkpoint_seconds,
        device=args.device,
    )
    summarise(result)
    return 0


def check_method_command(args: Namespace) -> int:
    failures = 0
    for finding in check_method(args.method, dict(args.set)):
        print(f"ok      {finding.name}" if finding.passed else f"FAILED  {finding.name}. {finding.detail}", flush=True)
        failures += not finding.passed
    return 1 if failures else 0
