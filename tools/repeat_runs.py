"""Run some of the book's stored runs again, and say whether each agrees with its record.

On the CPU that made the record, every score and every diagnostic but the timings must be equal. Another CPU rounds
otherwise, and training magnifies that until the repeat is in effect another seed. There, P may differ from the record's
by as much as the stored seeds' best and worst do.

python -m tools.repeat_runs results/cw10-v1/matched/ssde-released/seed0
"""

import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ssde.analysis import metrics
from ssde.analysis.groups import Group
from ssde.errors import Interrupted, UserError
from ssde.records.run import Run, find_runs, load_run
from ssde.runs.experiments import Job, read_experiments
from ssde.runs.progress import fresh_run
from ssde.runs.sweep import choose_cores, outstanding, run_locally

ROOT = Path(__file__).parents[1]


def identical(first: Run, second: Run) -> bool:
    def untimed(run: Run) -> str:
        return run.diagnostics[~run.diagnostics["name"].str.endswith("_seconds")].to_csv(index=False)

    return first.evaluations.equals(second.evaluations) and untimed(first) == untimed(second)


def cpus(run: Run) -> set[str]:
    return {each["hardware"]["cpu"] for each in (run.record["provenance"], *run.record.get("resumed_with", ()))}


def agreement(stored: Run, repeat: Run, seeds: Sequence[Run]) -> tuple[bool, str]:
    """Whether the repeat agrees, and the grounds. `seeds` are the stored runs of the same row."""
    same_cpu = len(cpus(stored) | cpus(repeat)) == 1
    where = f"on {'the same' if same_cpu else 'another'} CPU"
    if identical(stored, repeat):
        return True, f"identical {where}"
    then, now, *row = metrics.performance(Group((stored, repeat, *seeds))).per_seed
    numbers = f"P is {now:.4g} against the record's {then:.4g} {where}"
    if same_cpu:
        return False, f"not identical; {numbers}"
    return abs(now - then) <= np.ptp(row), f"{numbers}; stored seeds ({len(row)}) span {min(row):.4g} to {max(row):.4g}"


def stored_jobs(folders: Sequence[Path], root: Path, data: Path | None) -> list[Job]:
    jobs = {(root / "results" / job.folder).resolve(): job for job in read_experiments(root / "experiments", data)}
    for folder in folders:
        if not ((job := jobs.get(folder.resolve())) and fresh_run(job, root / "results")):
            raise UserError(f"{folder} is not one of the fresh runs in results/. Name a seed's folder.")
    return [jobs[folder] for folder in dict.fromkeys(map(Path.resolve, folders))]


def main(arguments: Sequence[str], root: Path = ROOT) -> int:
    parser = ArgumentParser("python -m tools.repeat_runs", None, __doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="RUN", help="a run's folder in results/")
    parser.add_argument("--out", type=Path, default=Path("runs/repeats"), help="(default: %(default)s)")
    parser.add_argument("--data", type=Path, help="the folder of GRAPA's images")
    parser.add_argument("--workers", type=int, help="(default: one for each core)")
    args, results, agreed = parser.parse_args(arguments), root / "results", []
    if args.out.resolve().is_relative_to(results.resolve()):
        raise UserError("--out lies in results/. Choose a folder outside it.")
    jobs = stored_jobs(args.folders, root, args.data)
    run_locally(outstanding(jobs, args.out), args.out, choose_cores(args.workers), ["--device=cpu"])
    for job in jobs:
        agrees, grounds = False, f"it did not finish; see its log in {args.out}"
        if repeat := fresh_run(job, args.out):
            agrees, grounds = agreement(load_run(results / job.folder), repeat, find_runs(results / job.folder.parent))
        print(f"{job.folder} {'agrees' if agrees else 'FAILS'}: {grounds}")
        agreed.append(agrees)
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except (UserError, Interrupted) as error:
        sys.exit(str(error))
