"""What things cost: times and memory from run records, and a record of `ssde bench` as a table."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ssde.analysis.groups import Group
from ssde.records.run import Run

_ALLOCATION = {"cotasp": ("coding_seconds", "dictionary_seconds")}


def allocation_seconds(group: Group) -> np.ndarray:
    """For each seed, the mean time that choosing a task's sub-network took."""
    names = _ALLOCATION.get(group.config["method"], ("allocation_seconds",))
    return np.nanmean(sum(group.logged(name) for name in names), axis=1)


def hardware(run: Run) -> str:
    about = run.record["provenance"]["hardware"]
    cores = f"{about['cores']} core{'s' * (about['cores'] > 1)} of {about['cpu']}"
    return cores if about["device"] == "cpu" else f"{about['device']} and {cores}"


def same_machine(groups: Iterable[Group]) -> bool:
    return len({hardware(run) for group in groups for run in group.runs}) == 1


def task_costs(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Each task's CPU seconds, and the peak memory in megabytes at its end."""
    ends = [run.record["costs"].get(str(position + 1), {}) for position in range(len(run.config["tasks"]))]
    seconds, memory = (np.array([end.get(key, np.nan) for end in ends]) for key in ("cpu_seconds", "peak_megabytes"))
    return np.diff(seconds, prepend=0), memory


def bench_rows(record: dict[str, Any]) -> list[list[str]]:
    """A header, then each measurement with the times behind it."""
    update, step, inference = record["update_seconds"], record["step_seconds"], record["inference_seconds"]

    def against(times: dict[str, float], first: str, second: str) -> str:
        return f"{times[first] * 1e3:.3g} ms against {times[second] * 1e3:.3g} ms"

    def ratio(name: str) -> str:
        return f"{record[name]:.2f} times"

    rate = f"{record['update_gflop']:.2f} GFLOP an update; peak {record['matmul_gflops']:.0f} GFLOP/s"
    compiling = record["compile_seconds"]
    return [
        ["measurement", "result", "from"],
        [
            "speed of the gathered update over the masked one",
            ratio("compact_over_dense"),
            against(update, "compact", "masked"),
        ],
        ["its share of the matrix-multiply rate", f"{record['share_of_matmul_peak']:.0%}", rate],
        ["compiling it, once a run", f"{compiling['compact']:.1f} s", f"masked: {compiling['masked']:.1f} s"],
        ["speed of our Meta-World over the stock one", ratio("env_over_stock"), against(step, "ours", "stock")],
        ["allocation for one task", f"{record['allocation_seconds']:.2f} s", "4 layers of 1024, both dictionaries"],
        ["update time, 1024 units over 256", ratio("update_wide_over_narrow"), against(update, "compact", "narrow")],
        [
            "inference time, 1024 units over 256",
            ratio("inference_wide_over_narrow"),
            against(inference, "compact", "narrow"),
        ],
    ]
