"""`ssde grapa`."""

from argparse import Namespace

from ssde.cli.reading import summarise
from ssde.grapa.config import Config
from ssde.grapa.launch import run
from ssde.training.recording import keep_compiled_programs


def grapa_command(args: Namespace) -> int:
    keep_compiled_programs()
    config = Config(args.method, args.sequence, args.preset, args.seed, dict(args.set), args.data)
    summarise(run(config, args.out, download=args.download, progress=not args.quiet, device=args.device))
    return 0
