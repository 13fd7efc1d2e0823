"""A record of `ssde bench` as a table."""

from typing import Any


def bench_rows(record: dict[str, Any]) -> list[list[str]]:
    """A header, then each measurement with the times behind it."""
    kinds = {"ours_over_sbx": _peer_rows, "sweep_seconds": _sweep_rows, "collect_over_scan": _cheetah_rows}
    kinds |= {"run_over_other": _run_rows, "envpool_version": _envpool_rows, "resumes_exactly": _device_rows}
    kinds |= {"step_over_physics": _task_rows}
    rows = next((rows for key, rows in kinds.items() if key in record), _core_rows)
    return [["measurement", "result", "from"], *rows(record)]


def _core_rows(record: dict[str, Any]) -> list[list[str]]:
    update, step, inference = record["update_seconds"], record["step_seconds"], record["inference_seconds"]

    def against(times: dict[str, float], first: str, second: str) -> str:
        return f"{times[first] * 1e3:.3g} ms against {times[second] * 1e3:.3g} ms"

    def ratio(name: str) -> str:
        return f"{record[name]:.2f} times"

    rate = f"{record['update_gflop']:.2f} GFLOP an update; peak {record['matmul_gflops']:.0f} GFLOP/s"
    compiling, study = record["compile_seconds"], record["study_seconds_a_step"]
    lowered = against(update, "bfloat16", "compact") + "; this CPU lacks the instructions" * (
        not record["has_bfloat16"]
    )
    return [
        [
            "the study's run: share of its time in physics and products",
            f"{(study['physics'] + study['products']) / study['all']:.0%}",
            f"{study['physics'] * 1e3:.2g} and {study['products'] * 1e3:.2g} ms of {study['all'] * 1e3:.2g} a step",
        ],
        [
            "its update's share of the matrix-multiply rate",
            f"{study['products'] / study['updates']:.0%}",
            against(study, "products", "updates") + " a step",
        ],
        ["Table 5's update: share of the matrix-multiply rate", f"{record['share_of_matmul_peak']:.0%}", rate],
        ["its speed in bfloat16 over float32", ratio("bfloat16_over_float32"), lowered],
        [
            "its speed gathered over masked",
            ratio("compact_over_dense"),
            against(update, "compact", "masked"),
        ],
        ["compiling it", f"{compiling['compact']:.1f} s", f"masked: {compiling['masked']:.1f} s"],
        ["speed of our Meta-World 3 over the stock one", ratio("env_over_stock"), against(step, "ours", "stock")],
        ["allocation for one task", f"{record['allocation_seconds']:.2f} s", "4 layers of 1024, both dictionaries"],
        ["update time, 1024 units over 256", ratio("update_wide_over_narrow"), against(update, "compact", "narrow")],
        [
            "inference time, 1024 units over 256",
            ratio("inference_wide_over_narrow"),
            against(inference, "compact", "narrow"),
        ],
    ]


def _task_rows(record: dict[str, Any]) -> list[list[str]]:
    return [
        [
            f"a step of {task} over its physics",
            f"{times['step'] / times['physics']:.2f} times",
            f"{times['step'] * 1e6:.0f} against {times['physics'] * 1e6:.0f} microseconds",
        ]
        for task, times in record["by_task"].items()
    ]


def _device_rows(record: dict[str, Any]) -> list[list[str]]:
    return [
        *(
            [f"{kind} learns", f"{score:.2f}", "one seed at quick; 0.8 passes"]
            for kind, score in record["scores"].items()
        ),
        *(
            [f"{kind} resumes exactly", "yes" if same else "no", "at smoke"]
            for kind, same in record["resumes_exactly"].items()
        ),
        *(
            [f"{name} time, 1024 units over 256", f"{record[f'{name}_wide_over_narrow']:.2f} times", "claim 16"]
            for name in ("update", "inference")
        ),
    ]


def _peer_rows(record: dict[str, Any]) -> list[list[str]]:
    rates = record["steps_a_second"]
    return [
        [
            f"our steps a second in {precision} over SBX {record['sbx_version']}'s, at equal settings",
            f"{rates[precision] / rates['sbx']:.2f} times",
            f"{rates[precision]:.0f} against {rates['sbx']:.0f}",
        ]
        for precision in ("float32", "bfloat16")
    ]


def _run_rows(record: dict[str, Any]) -> list[list[str]]:
    seconds, memory = record["run_seconds"], record["peak_megabytes"]
    times = f"{seconds['ours']:.0f} s against {seconds['other']:.0f} s"
    return [
        [
            f"a whole run's CPU time, over commit {record['other_commit']!s:.7}'s",
            f"{record['run_over_other']:.2f} times",
            times,
        ],
        ["its peak memory", f"{memory['ours']} MB", f"against {memory['other']} MB"],
    ]


def _envpool_rows(record: dict[str, Any]) -> list[list[str]]:
    step, peer = record["step_seconds"], f"EnvPool {record['envpool_version']}'s"
    return [
        [name, f"{step[slow] / step[fast]:.2f} times", f"{step[fast] * 1e3:.3g} ms against {step[slow] * 1e3:.3g} ms"]
        for name, fast, slow in (
            (f"speed of {peer} Meta-World over the stock one", "envpool", "stock"),
            (f"speed of ours over {peer}", "ours", "envpool"),
        )
    ]


def _cheetah_rows(record: dict[str, Any]) -> list[list[str]]:
    ours, bare, stock = (record["step_seconds"][side] * 1e3 for side in ("ours", "bare", "stock"))
    return [
        [name, f"{ours / theirs:.2f} times", f"{ours:.3g} ms a step against {theirs:.3g} ms; {record['envs']} cheetahs"]
        for name, theirs in (
            ("time to collect, over a bare scan of Brax's step", bare),
            ("the same, if the scan's cheetah has no torso contact, as in stock Brax", stock),
        )
    ]


def _sweep_rows(record: dict[str, Any]) -> list[list[str]]:
    times = "; ".join(f"{name}: {seconds:.1f} s" for name, seconds in record["sweep_seconds"].items())
    return [
        ["throughput of two workers over one", f"{record['two_workers_over_one']:.2f} times", times],
        ["ssde report, from start to exit", f"{record['report_seconds']:.1f} s", f"{record['report_runs']} runs"],
    ]
