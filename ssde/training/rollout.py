"""Rolling out a stored policy."""

from pathlib import Path

import numpy as np
from PIL import Image

from ssde.config.settings import Protocol, Sac
from ssde.files import replacing
from ssde.records.run import Run
from ssde.tasks.envs import find_benchmark
from ssde.tasks.episodes import Episode, evaluation_episode

STEP_MILLISECONDS = 12.5


def rollout(
    run: Run, position: int, after: int | None = None, episodes: int = 1, film_every: int | None = None
) -> tuple[list[Episode], list[np.ndarray]]:
    """The first `episodes` of the run's own evaluation, and pictures of the first if `film_every` steps is given."""
    policy, config = run.policy(position, after), run.config
    benchmark, tasks = find_benchmark(config["benchmark"]), [task["env"] for task in config["tasks"]]
    protocol, task, sampled, frames = Protocol(**config["protocol"]), position - 1, config["evaluation"]["sampled"], []
    if film_every is not None:
        from ssde.envs.rendering import Filmed

        env = benchmark.make_env(tasks[task], protocol.action_repeat)
        with Filmed(env, film_every) as filmed:
            evaluation_episode(filmed, policy, config["seed"], task, 0, sampled)
            frames = filmed.frames
    collector = benchmark.collector(tasks, protocol, Sac(**config["sac"]))
    return collector.evaluate(task, policy, config["seed"], episodes, sampled), frames


def save_gif(frames: list[np.ndarray], path: Path, film_every: int) -> None:
    """A looping GIF at the simulator's own speed."""
    first, *rest = map(Image.fromarray, frames)
    with replacing(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=STEP_MILLISECONDS * film_every, loop=0)
