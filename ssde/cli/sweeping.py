"""`ssde sweep`."""

import re
from argparse import Namespace
from functools import partial

from threadpoolctl import threadpool_limits

from ssde.analysis.text import aligned
from ssde.cli.reading import tally
from ssde.errors import Interrupted, UserError
from ssde.plan import Memo
from ssde.records.status import announce, run_status
from ssde.records.writer import is_being_written, relabel, sole_writer
from ssde.runs import slurm
from ssde.runs.experiments import Job, distinct, read_blocks
from ssde.runs.process import find_device, keep_compiled_programs
from ssde.runs.progress import fresh_run, progress_rows
from ssde.runs.sweep import choose_cores, outstanding, run_locally
from ssde.runs.watchers import TensorBoard
from ssde.runs.worker import Worker

say = partial(print, flush=True)


def sweep_command(args: Namespace) -> int:
    every = (block for file in args.experiment for block in read_blocks(file, args.preset, args.seeds, data=args.data))
    blocks, name = dict(enumerate(every, 1)), "+".join(file.stem for file in args.experiment)[:200]
    if wrong := sorted(set(args.blocks or ()) - blocks.keys()):
        raise UserError(f"{name} has the blocks 1 to {len(blocks)}, so there is no block {wrong[0]}.")
    if args.stored and not args.stored.is_dir():
        raise UserError(f"--stored names {args.stored}, which is no folder.")
    blocks = {number: block for number, block in blocks.items() if number in (args.blocks or blocks)}
    if args.left:
        say(aligned(progress_rows(blocks, args.out, args.stored)))
        return 0
    jobs = distinct(job for block in blocks.values() for job in block.jobs)
    if args.stored:
        jobs, asked = [job for job in jobs if not fresh_run(job, args.stored)], len(jobs)
        say(f"{asked - len(jobs)} of {asked} runs are in {args.stored} already.")
    left = outstanding(jobs, args.out)
    if args.dry_run:
        return _dry_run(jobs, left, args)
    _check_flags(args)
    flags = [f"--device={args.device}", f"--checkpoint-seconds={args.checkpoint_seconds}"]
    flags += ["--tensorboard"] * args.tensorboard
    with sole_writer(args.out / "sweeps"):  # a file system with no locks is refused before any job is queued
        announce(args.out, "-".join(filter(None, (name, args.preset))), [job.folder for job in jobs])
    say(f"{len(jobs)} runs, of which {len(jobs) - len(left)} are done already.")
    for job in (job for job in jobs if job.config.label):
        if run_status(args.out / job.folder).state == "done":
            relabel(args.out / job.folder, job.config.label)
    if args.slurm_partition is None:
        run_locally(left, args.out, choose_cores(args.workers), flags, say)
    elif workers := [Worker.of(job, args.out, flags) for job in left if not is_being_written(args.out / job.folder)]:
        arrays = slurm.submit(workers, args.out, *_slurm_request(args))
        say(f"Submitted {len(workers)} runs as SLURM job {', '.join(arrays)}. Follow them with: ssde status {args.out}")
        if args.no_wait:
            return 0
        try:
            slurm.wait_for(arrays)
        except KeyboardInterrupt:
            raise Interrupted(f"The jobs go on. To end them: scancel {' '.join(arrays)}", 2) from None

    found = {job.folder: run_status(args.out / job.folder) for job in jobs}
    unfinished = [
        [state, str(args.out / folder), detail] for folder, (state, detail) in found.items() if state != "done"
    ]
    say("\n".join(filter(None, (aligned(unfinished), tally(found)))))
    return 1 if unfinished else 0


def _check_flags(args: Namespace) -> None:
    if args.tensorboard:
        TensorBoard.require()
    if args.slurm_partition is None:
        if args.slurm_option or args.no_wait:
            raise UserError("--slurm-option and --no-wait need --slurm-partition.")
        choose_cores(args.workers)
        if args.device == "gpu":
            find_device("gpu")
        return
    slurm.require_slurm()
    _check_slurm_flags(args)


def _check_slurm_flags(args: Namespace) -> None:
    if args.slurm_minutes < slurm.FEWEST_MINUTES:
        raise UserError(
            f"--slurm-minutes must be at least {slurm.FEWEST_MINUTES}: a job stops {slurm.WARNING_SECONDS} s early."
        )
    for name, value in [("partition", args.slurm_partition), *args.slurm_option]:
        fits_a_script = re.fullmatch(r"[\w-]+", name) and str(value).isprintable()
        if not (fits_a_script and (value or "wckey" in name)):
            raise UserError(f"sbatch cannot take {name!r} with the value {value!r}. Write one line, such as mem=4G.")


def _dry_run(jobs: list[Job], left: list[Job], args: Namespace) -> int:
    if args.slurm_partition is not None:
        _check_slurm_flags(args)
    for job in {job.folder.parent: job for job in left}.values():
        job.plan.check()
    memo: Memo = {}
    keep_compiled_programs()  # the runs then start with what is compiled here
    with threadpool_limits(1):
        costs = {job.folder: cost for job in left if (cost := job.plan.cost(memo))}
    rows = [["run", "state", "time", "memory", "disk"]]
    for job in jobs:
        figures = ["-"] * 3
        if cost := costs.get(job.folder):
            figures = [_duration(cost.seconds), f"{cost.memory_bytes / 1e9:.1f} GB", f"{cost.kept_bytes / 1e6:.1f} MB"]
        rows.append([str(job.folder), run_status(args.out / job.folder).state, *figures])
    seconds, kept = (sum(cost[field] for cost in costs.values()) for field in (0, 1))
    passing = max((cost.buffer_bytes for cost in costs.values()), default=0)
    untimed = f" {len(left) - len(costs)} of them have no estimate." if len(costs) < len(left) else ""
    say(
        f"{aligned(rows)}\n\n{len(left)} of {len(jobs)} runs to do: about {_duration(seconds)} of one core and "
        f"{kept / 1e6:.1f} MB of disk, and up to {passing / 1e6:.0f} MB more for each run in progress.{untimed}\n"
        "The times come from a few seconds of each method on this machine."
    )
    if args.slurm_partition is not None and left:
        say(f"\nThe script for sbatch:\n\n{slurm.script(len(left), args.out, *_slurm_request(args))}")
    return 0


def _slurm_request(args: Namespace) -> tuple[str, int, dict[str, str | bool]]:
    options = {name.lstrip("-").replace("-", "_"): value for name, value in args.slurm_option}
    return args.slurm_partition, args.slurm_minutes, options


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds:.0f} s"
