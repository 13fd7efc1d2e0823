"""Playing a stored policy again."""

from pathlib import Path

import numpy as np
from PIL import Image

from ssde.config.settings import Protocol, Sac
from ssde.records.files import replacing
from ssde.records.run import Run
from ssde.tasks.envs import benchmark_env
from ssde.tasks.sequences import Sequence, Task
from ssde.training.episodes import Episode, evaluation_episode
from ssde.training.players import make_player

STEP_MILLISECONDS = 12.5


def rollout(
    run: Run, position: int, after: int | None = None, episodes: int = 1, film_every: int | None = None
) -> tuple[list[Episode], list[np.ndarray]]:
    """The first `episodes` of the run's own evaluation, and pictures of the first if `film_every` steps is given."""
    policy, config = run.policy(position, after), run.config
    sequence = Sequence(config["sequence"], config["benchmark"], tuple(Task(**task) for task in config["tasks"]))
    protocol, task, sampled, frames = Protocol(**config["protocol"]), position - 1, config["evaluation"]["sampled"], []
    if film_every is not None:
        from ssde.tasks.rendering import Filmed

        env = benchmark_env(sequence.benchmark, sequence.tasks[task].env, protocol.action_repeat)
        with Filmed(env, film_every) as filmed:
            evaluation_episode(filmed, policy, config["seed"], task, 0, sampled)
            frames = filmed.frames
    player = make_player(sequence, protocol, Sac(**config["sac"]))
    return player.evaluate(task, policy, config["seed"], episodes, sampled), frames


def save_gif(frames: list[np.ndarray], path: Path, film_every: int) -> None:
    """A looping GIF at the simulator's own speed."""
    first, *rest = map(Image.fromarray, frames)
    with replacing(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=STEP_MILLISECONDS * film_every, loop=0)
