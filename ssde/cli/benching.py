"""`ssde bench`."""

import json
import sys
from argparse import Namespace

from ssde.analysis.benchmarks import bench_rows
from ssde.analysis.cost import hardware
from ssde.analysis.text import aligned
from ssde.bench.suite import bench


def bench_command(args: Namespace) -> int:
    def say(message: str) -> None:
        print(f"{message} ...", file=sys.stderr, flush=True)

    record = bench(say, args.what, args.device, args.against)
    if args.json:
        print(json.dumps(record, indent=1))
    else:
        print(f"{aligned(bench_rows(record))}\n\nOn {hardware(record)}.")
    return 0 if record.get("learned", True) else 1
