"""The command line's grammar."""

import argparse
from pathlib import Path
from typing import NoReturn

from ssde import __version__
from ssde.errors import UserError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key.strip() and equals):
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    return key.strip(), value.strip()


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError(f"write a whole number from 1 to 1000000, not {text!r}")
    return int(text)


def _seconds(text: str) -> float:
    try:
        if 0 <= float(text) < float("inf"):
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"write 0 seconds or more, not {text!r}")


def _add_pairs(parser: argparse.ArgumentParser, flag: str, help: str) -> None:
    parser.add_argument(flag, type=_pair, action="extend", nargs="+", default=[], metavar="NAME=VALUE", help=help)


def _add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--method", default="ssde", help="a built-in name or file.py:Class (default: ssde)")
    parser.add_argument("--sequence", default="cw3", help="a built-in name or a YAML file (default: cw3)")
    _add_settings(parser, "options")


def _add_settings(parser: argparse.ArgumentParser, listing: str) -> None:
    parser.add_argument("--preset", default="quick", help="see 'ssde list' (default: quick)")
    parser.add_argument("--seed", type=int, default=0, help="(default: 0)")
    _add_pairs(parser, "--set", f"replace a setting; see 'ssde list {listing}'")


def _add_running(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the same command resumes there")
    parser.add_argument(
        "--device", choices=("auto", "cpu", "gpu"), default="auto", help="(default: a GPU if JAX has one)"
    )
    parser.add_argument("--tensorboard", action="store_true", help="also write logs for TensorBoard")
    parser.add_argument(
        "--checkpoint-seconds", type=_seconds, default=60.0, metavar="S", help="time between checkpoints (default: 60)"
    )


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="ssde", description="Continual reinforcement learning with sparse sub-networks.")
    parser.add_argument("--version", action="version", version=f"ssde {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, help: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=help, description=help, allow_abbrev=False)

    run = command("run", "train one method on one sequence")
    _add_config(run)
    _add_running(run)
    run.add_argument("--kind", default="run", metavar="module:Class", help="your own kind of run; see the guide")
    run.add_argument("--label", help="the run's name in tables and figures")
    run.add_argument("--quiet", action="store_true", help="show no progress bar")

    grapa = command("grapa", "train GRAPA, or a rival, on a sequence of image tasks")
    grapa.add_argument("--method", default="grapa", help="see 'ssde list grapa' (default: grapa)")
    grapa.add_argument("--sequence", default="digits", help="see 'ssde list grapa' (default: digits)")
    _add_settings(grapa, "grapa")
    _add_running(grapa)
    grapa.add_argument("--data", type=Path, metavar="DIR", help="the folder of the data sets, or of your own classes")
    grapa.add_argument("--download", action="store_true", help="fetch missing files into that folder")
    grapa.add_argument("--label", help="the run's name in tables and figures")
    grapa.add_argument("--quiet", action="store_true", help="show no progress bar")

    allocate = command("allocate", "show SSDE's masks and capacity, with no training")
    _add_config(allocate)
    allocate.add_argument("--json", action="store_true", help="print JSON")
    allocate.add_argument("--no-cache", action="store_true", help="solve again what was solved before, to time it")

    report = command("report", "give P, F and FT with intervals")
    compare = command("compare", "give each method's difference from a named one")
    compare.add_argument(
        "--against", required=True, metavar="LABEL", help="a label or a method, as the report shows it"
    )
    compare.add_argument("--metric", type=str.upper, choices=("P", "F", "FT", "AUC"), default="P", help="(default: P)")
    plot = command("plot", "draw learning curves, each task, each seed, or success against size")
    plot.add_argument("--kind", choices=("curves", "tasks", "summary", "size"), default="curves")
    plot.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .pdf, .png or .svg")
    for each in (report, compare, plot):
        each.add_argument("folders", nargs="+", type=Path, metavar="DIR", help="a run, or a folder with runs below it")
        each.add_argument("--preset", help="take only the runs of this preset")
        each.add_argument(
            "--with-book", action="store_true", help="add the book's runs of the same sequence and preset"
        )
    for each in (report, compare):
        each.add_argument("--format", choices=("table", "csv", "latex", "json"), default="table")
    for each in (compare, plot):
        each.add_argument("--sequence", help="take only the runs of this sequence")

    rollout = command("rollout", "roll out a trained task's policy")
    rollout.add_argument("folder", type=Path, metavar="DIR")
    rollout.add_argument("--position", type=int, required=True, help="the task's place in the sequence, from 1")
    rollout.add_argument("--after", type=int, help="take the policy from when this position ended (default: the last)")
    rollout.add_argument("--episodes", type=_count, default=5, help="(default: 5)")
    rollout.add_argument("--video", type=Path, metavar="FILE.gif", help="film the first episode")

    sweep = command("sweep", "do the runs of experiment files")
    sweep.add_argument("experiment", type=Path, nargs="+", metavar="FILE.yaml")
    _add_running(sweep)
    sweep.add_argument("--preset", help="replace the file's preset; 'paper' also takes its paper-scale keys")
    sweep.add_argument("--seeds", type=int, nargs="+", help="replace the file's seeds")
    sweep.add_argument("--data", type=Path, metavar="DIR", help="the folder of the images, for GRAPA's experiments")
    sweep.add_argument("--blocks", type=_count, nargs="+", metavar="N", help="take only these of the file's blocks")
    sweep.add_argument("--stored", type=Path, metavar="DIR", help="skip the runs that are finished and fresh there")
    sweep.add_argument("--dry-run", action="store_true", help="list the runs and estimate their cost")
    sweep.add_argument("--left", action="store_true", help="say how many runs of each block are left, and do none")
    where = sweep.add_mutually_exclusive_group()
    where.add_argument("--workers", type=_count, help="local processes (default: one for each core)")
    where.add_argument("--slurm-partition", metavar="P", help="submit a SLURM job array instead")
    sweep.add_argument(
        "--slurm-minutes", type=_count, default=240, metavar="M", help="a job requeues itself after this (default: 240)"
    )
    sweep.add_argument(
        "--slurm-option",
        type=lambda text: _pair(text) if "=" in text else (text.strip(), True),
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME[=VALUE]",
        help="a further flag of sbatch, such as mem=4G, gres=gpu:1 or exclusive",
    )
    sweep.add_argument("--no-wait", action="store_true", help="return once SLURM has the jobs")

    status = command("status", "show the done, running, failed and missing runs, and which are stale")
    status.add_argument("folder", type=Path, metavar="DIR")
    status.add_argument("--json", action="store_true", help="print JSON")

    listing = command("list", "show the methods, sequences and presets; or the tasks, the options, or GRAPA's")
    listing.add_argument("what", nargs="?", choices=("methods", "sequences", "presets", "tasks", "options", "grapa"))

    bench = command("bench", "measure speed; leave the machine otherwise idle")
    bench.add_argument(
        "what",
        nargs="?",
        choices=("core", "tasks", "peer", "sweep", "brax", "run", "envpool", "device"),
        default="core",
        help="the learner and simulator on one core (the default); a step against its physics; "
        "against SBX; two workers; Brax; "
        "a whole run against another version's; the simulator against EnvPool's; "
        "or whether runs learn and resume on --device",
    )
    bench.add_argument("--against", type=Path, metavar="DIR", help="for run: a checkout of the other version")
    bench.add_argument(
        "--device", choices=("cpu", "gpu"), default="cpu", help="for core, peer, brax and device (default: cpu)"
    )
    bench.add_argument("--json", action="store_true", help="print JSON")

    check = command("check-method", "test that a method trains, repeats, resumes and keeps its promise")
    check.add_argument("method", metavar="file.py:Class")
    _add_pairs(check, "--set", "replace a setting")
    return parser
