"""Playing a stored policy again."""

from pathlib import Path

import numpy as np
from PIL import Image

from ssde.records.files import replacing
from ssde.records.run import Run
from ssde.tasks.envs import benchmark_env
from ssde.training.episodes import Episode, evaluation_episode

STEP_MILLISECONDS = 12.5


def rollout(
    run: Run, position: int, after: int | None = None, episodes: int = 1, film_every: int | None = None
) -> tuple[list[Episode], list[np.ndarray]]:
    """The first `episodes` of the run's own evaluation, and pictures of the first if `film_every` steps is given."""
    policy, config = run.policy(position, after), run.config
    name, repeat = config["tasks"][position - 1]["env"], config["protocol"]["action_repeat"]
    env = first = benchmark_env(config["benchmark"], name, repeat)
    if film_every is not None:
        from ssde.tasks.rendering import Filmed

        first = Filmed(env, film_every)
    with first:
        where = policy, config["seed"], position - 1
        sampled = config["evaluation"]["sampled"]
        played = [evaluation_episode(env if i else first, *where, i, sampled) for i in range(episodes)]
    return played, getattr(first, "frames", [])


def save_gif(frames: list[np.ndarray], path: Path, film_every: int) -> None:
    """A looping GIF at the simulator's own speed."""
    first, *rest = map(Image.fromarray, frames)
    with replacing(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=STEP_MILLISECONDS * film_every, loop=0)
