"""`ssde allocate`."""

import json
import sys
from argparse import Namespace

from threadpoolctl import threadpool_limits

from ssde.allocation.masks import AllocationOptions, allocate, with_progress
from ssde.allocation.summary import summarise
from ssde.analysis.text import aligned
from ssde.errors import UserError
from ssde.training.loop import make_spec
from ssde.training.plan import Config


def allocate_command(args: Namespace) -> int:
    plan = Config(args.method, args.sequence, args.preset, args.seed, dict(args.set)).resolve()
    if not isinstance(plan.options, AllocationOptions):
        raise UserError(f"{plan.method} does not fix its masks before training. Choose ssde or a variant of it.")
    spec, sac, texts = make_spec(plan), plan.sac, [task.description for task in plan.sequence.tasks]
    with threadpool_limits(1):  # as in a run
        each = allocate(texts, sac.actor_layers, sac.sparse_width, plan.seed, plan.options, cached=not args.no_cache)
        summary = summarise(plan.sequence, with_progress(each, len(texts)), spec.inputs, 2 * spec.actions)
    if args.json:
        print(json.dumps(summary, indent=1))
    else:
        rows = [["", "task", f"active units of {sac.sparse_width}", "trainable in each matrix", "used", "seconds"]]
        for task in summary["tasks"]:
            units = " ".join(map(str, task["active_units"]))
            shares = " ".join(f"{share:4.0%}" for share in task["trainable_shares"])
            rows.append(
                [
                    str(task["position"]),
                    task["task"],
                    units,
                    shares,
                    f"{task['utilization']:.1%}",
                    f"{task['seconds']:.2f}",
                ]
            )
        print(aligned(rows))
        print(f"\nUtilization: {summary['utilization']:.1%} of the actor's weights ({plan.preset}, seed {plan.seed}).")
    for warning in summary["warnings"]:
        print(f"Warning: {warning}", file=sys.stderr)
    return 0
