"""`ssde report`, `ssde status` and `ssde rollout`: the commands that read stored runs."""

import json
import math
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from ssde.analysis.report import FORMATS, aligned, build_report, headline_rows, note_lines
from ssde.errors import UserError, unknown
from ssde.records.freshness import FRESH, STALE, UNKNOWN, folder_freshness
from ssde.records.run import RECORD, Run, load_run, search
from ssde.records.status import STATES, Status, announced, run_status, statuses

FILM_EVERY = 4


def report_command(args: Namespace) -> int:
    folders, passed_over = search(args.folders)
    runs = [load_run(folder) for folder in folders]
    if not runs:
        why = "".join(f" {folder} was left out: {reason}." for folder, reason in list(passed_over.items())[:3])
        advice = why or " Give a folder that 'ssde run' wrote."
        raise UserError(f"There is no run in {', '.join(map(str, args.folders))}.{advice}")
    for root in args.folders:
        absent = [folder for folder in announced(root) if not (folder / RECORD).exists()]
        passed_over = {
            folder: f"a sweep asked for it, and it is {run_status(folder).state}" for folder in absent
        } | passed_over
    if args.preset:
        presets = sorted({run.config["preset"] for run in runs})
        if args.preset.lower() not in presets:
            raise unknown("preset among these runs:", args.preset, presets)
        chosen = [run for run in runs if run.config["preset"] == args.preset.lower()]
        if len(chosen) < len(runs):
            print(f"Left out: {len(runs) - len(chosen)} of {len(runs)} runs, for their preset.", file=sys.stderr)
        runs = chosen
    report = build_report(runs, passed_over)
    print(FORMATS[args.format](report), end="")
    if args.format in ("csv", "latex"):
        for line in note_lines(report):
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
    runs = []
    for folder, (state, detail) in found.items():
        fresh, reason = folder_freshness(folder)
        detail = "; ".join(filter(None, (detail, reason)))
        runs.append({"folder": str(folder), "status": state, "freshness": fresh, "detail": detail})
    if args.json:
        print(json.dumps({"runs": runs}, indent=1))
    else:
        print(aligned([[run[key] for key in ("status", "freshness", "folder", "detail")] for run in runs]))
        counts = Counter(run["freshness"] for run in runs if run["status"] != "missing")
        print(f"{counts[FRESH]} fresh, {counts[STALE]} stale, {counts[UNKNOWN]} unknown\n{tally(found)}")
    return 0


def tally(found: Mapping[Path, Status]) -> str:
    counts = Counter(status.state for status in found.values())
    return ", ".join(f"{counts[state]} {state}" for state in STATES)


def rollout_command(args: Namespace) -> int:
    from ssde.tasks.episodes import score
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
