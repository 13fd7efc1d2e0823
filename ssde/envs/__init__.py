"""Continual World's ten tasks on today's MuJoCo, for any library. Nothing here loads JAX.

>>> gymnasium.make("ssde.envs:ContinualWorld/hammer-v1")

The tasks are those of Meta-World (Yu et al., 2019) as of 2020, which Continual World (Wolczyk et al., 2021) uses.
"""

import gymnasium

from ssde.envs.tasks import TASKS

for _task in TASKS:
    gymnasium.register(f"ContinualWorld/{_task}-v1", "ssde.envs.continual_world:ContinualWorld", kwargs={"task": _task})
