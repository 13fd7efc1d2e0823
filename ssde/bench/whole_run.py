"""A whole run's CPU time and memory, against another version of the package."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from ssde.errors import RunError, UserError
from ssde.records.run import load_run

TASKS = "reward_version: v1\ntasks: [hammer, push-wall]\n"
SETTINGS = "--method=ssde", "--preset=laptop", "--seed=100"


def measure_whole_run(against: Path | None, steps: int = 48_000) -> dict[str, Any]:
    """Both run at once on this process's core, so that a slow spell falls on both alike. Their caches start empty."""
    if against is None or not (against / "ssde" / "__main__.py").is_file():
        raise UserError(
            "Name a checkout of the version to compare with: --against DIR, after 'git worktree add DIR COMMIT'."
        )
    sides = {"ours": Path(__file__).parents[2], "other": against.resolve()}
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "two.yaml").write_text(TASKS)
        command = [
            sys.executable,
            "-m",
            "ssde",
            "run",
            *SETTINGS,
            "--sequence=two.yaml",
            f"--set=steps_per_task={steps}",
        ]
        processes = {
            side: subprocess.Popen(
                [*command, "--quiet", "--device=cpu", f"--out={side}"],
                cwd=scratch,
                env=os.environ | {"PYTHONPATH": str(root), "XDG_CACHE_HOME": str(scratch / f"{side}-cache")},
                stdout=subprocess.DEVNULL,
            )
            for side, root in sides.items()
        }
        ended = {side: os.wait4(process.pid, 0) for side, process in processes.items()}
        if any(status for _, status, _ in ended.values()):
            raise RunError("A run of the benchmark failed. Its message is above.")
        records = {side: load_run(scratch / side).record for side in sides}
    seconds = {side: usage.ru_utime + usage.ru_stime for side, (_, _, usage) in ended.items()}
    return {
        "run_over_other": seconds["ours"] / seconds["other"],
        "run_seconds": seconds,
        "peak_megabytes": {side: record["costs"]["2"]["peak_megabytes"] for side, record in records.items()},
        "other_commit": records["other"]["provenance"]["commit"],
        "steps_per_task": steps,
    }
