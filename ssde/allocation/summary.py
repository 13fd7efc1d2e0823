"""What a sequence's masks come to, with no training: the figures of `ssde allocate`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ssde.allocation.capacity import trainable_shares, utilization
from ssde.allocation.masks import Allocation
from ssde.config.run_settings import Sequence

NEARLY_FULL = 0.05
"""A task is warned of when less than this share of its weights in some matrix is left to train."""


def summarise(sequence: Sequence, allocations: Iterable[Allocation], inputs: int, outputs: int) -> dict[str, Any]:
    chosen, tasks = [], list[dict[str, Any]]()
    for index, (allocation, task) in enumerate(zip(allocations, sequence.tasks, strict=True)):
        chosen.append(allocation.units)
        units = np.array(chosen)
        tasks.append(
            {
                "position": index + 1,
                "task": task.env,
                "active_units": units[index].sum(axis=1).tolist(),
                "trainable_shares": trainable_shares(units, index),
                "utilization": utilization(units, inputs, outputs),
                "seconds": allocation.seconds,
            }
        )
    warnings = []
    for layer in range(units.shape[1] + 1):
        if short := next((task for task in tasks if task["trainable_shares"][layer] < NEARLY_FULL), None):
            name = "The output layer" if layer == units.shape[1] else f"Layer {layer + 1}"
            warnings.append(
                f"{name} is running out of free weights: task {short['position']} ({short['task']}) can train "
                f"{short['trainable_shares'][layer]:.1%} of those it uses there."
            )
    return {"utilization": tasks[-1]["utilization"], "width": units.shape[2], "tasks": tasks, "warnings": warnings}
