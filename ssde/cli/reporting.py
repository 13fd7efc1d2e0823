"""`ssde report`, `ssde compare` and `ssde plot`."""

import sys
from argparse import Namespace

from ssde.analysis import comparison
from ssde.analysis.report import FORMATS, build_report, headline_rows, note_lines
from ssde.analysis.selection import one_setting, select
from ssde.analysis.text import aligned
from ssde.errors import UserError
from ssde.files import replacing
from ssde.records.run import Run


def report_command(args: Namespace) -> int:
    report = build_report(*select(args.folders, args.preset, args.with_book))
    print(FORMATS[args.format](report), end="")
    if args.format in ("csv", "latex"):
        for line in note_lines(report):
            print(line, file=sys.stderr)
    return 0


def compare_command(args: Namespace) -> int:
    setting = one_setting(args.folders, args.preset, args.sequence, args.with_book)
    print(comparison.FORMATS[args.format](comparison.comparison(setting, args.against, args.metric)), end="")
    return 0


def plot_command(args: Namespace) -> int:
    if (suffix := args.out.suffix.lower()) not in (".pdf", ".png", ".svg"):
        raise UserError(f"The figure's name must end in .pdf, .png or .svg, not {args.out.name}.")
    from ssde.analysis.plots.kinds import plot

    figure = plot(args.folders, args.kind, with_book=args.with_book, preset=args.preset, sequence=args.sequence)
    with replacing(args.out) as file:
        figure.savefig(file, format=suffix[1:], dpi=200)
    print(f"Wrote {args.out}.")
    return 0


def summarise(run: Run) -> None:
    """What a command says when its run has finished."""
    print(aligned(headline_rows(build_report([run]))))
    print(f"Finished in {run.folder}, after {run.record['cpu_seconds']:.0f} CPU seconds.")
