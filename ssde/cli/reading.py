"""`ssde status` and `ssde rollout`."""

import json
import math
from argparse import Namespace
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from ssde.analysis.text import aligned
from ssde.errors import UserError
from ssde.records.freshness import FRESH, STALE, UNKNOWN, folder_freshness
from ssde.records.run import load_run
from ssde.records.status import STATES, Status, statuses

FILM_EVERY = 4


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
