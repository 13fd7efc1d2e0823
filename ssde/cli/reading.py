"""`ssde report`, `ssde status` and `ssde rollout`: the commands that read stored runs."""

import math
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from ssde.analysis.report import FORMATS, aligned, build_report, headline_rows, unfinished_lines
from ssde.errors import UserError, unknown
from ssde.records.run import Run, find_runs, load_run
from ssde.records.status import STATES, Status, statuses

FILM_EVERY = 4


def report_command(args: Namespace) -> int:
    runs = find_runs(*args.folders)
    if not runs:
        raise UserError(f"There is no run in {', '.join(map(str, args.folders))}. Give a folder that 'ssde run' wrote.")
    if args.preset:
        presets = sorted({run.config["preset"] for run in runs})
        if args.preset.lower() not in presets:
            raise unknown("preset among these runs:", args.preset, presets)
        runs = [run for run in runs if run.config["preset"] == args.preset.lower()]
    report = build_report(runs)
    print(FORMATS[args.format](report), end="")
    if args.format in ("csv", "latex"):
        for line in unfinished_lines(report):
            print(line, file=sys.stderr)
    return 0


def summarise(run: Run) -> None:
    """What a command says when its run has finished."""
    print(aligned(headline_rows(build_report([run]))))
    print(f"Finished in {run.folder}, after {run.record['cpu_seconds']:.0f} CPU seconds.")


def status_command(args: Namespace) -> int:
    found = statuses(args.folder)
    if not found:
        raise UserError(f"There is no run or sweep in {args.folder}.")
    print(aligned([[state, str(folder), detail] for folder, (state, detail) in found.items()]))
    print(tally(found))
    return 0


def tally(found: Mapping[Path, Status]) -> str:
    counts = Counter(status.state for status in found.values())
    return ", ".join(f"{counts[state]} {state}" for state in STATES)


def rollout_command(args: Namespace) -> int:
    from ssde.training.episodes import score
    from ssde.training.rollout import rollout, save_gif

    if args.video and args.video.suffix.lower() != ".gif":
        raise UserError(f"The video is a GIF, so its name must end in .gif, not {args.video.name}.")
    run = load_run(args.folder)
    episodes, frames = rollout(run, args.position, args.after, args.episodes, FILM_EVERY if args.video else None)
    rows = [["episode", "success", "return"]]
    for name, result in [*((str(i), score([each])) for i, each in enumerate(episodes, 1)), ("mean", score(episodes))]:
        rows.append(
            [name, "-" if math.isnan(result.success_any) else f"{result.success_any:.2f}", f"{result.mean_return:.1f}"]
        )
    print(f"Position {args.position}: {run.config['tasks'][args.position - 1]['env']}\n{aligned(rows)}")
    if args.video:
        save_gif(frames, args.video, FILM_EVERY)
        print(f"Wrote {args.video}.")
    return 0
