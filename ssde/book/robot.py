"""Pictures of the robot, rendered live where that is possible and taken from `figures/` where it is not."""

import io
from collections.abc import Callable, Sequence

import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from ssde.analysis.plots.photos import photo_grid
from ssde.book import places
from ssde.book.display import Text
from ssde.book.pictures import DPI, Caption, Image, save_pdf
from ssde.envs.rendering import Filmed, gl_context
from ssde.errors import UserError
from ssde.files import replacing
from ssde.records.run import Run
from ssde.tasks.envs import make_env
from ssde.tasks.episodes import roll_out
from ssde.training.rollout import rollout

FILM_EVERY = 8
COLUMNS = 5


def show_policies(run: Run, name: str) -> None:
    """A row of frames for each task, rolled out by the run's final policy up to its first success."""

    def draw() -> Figure:
        frames, titles = [], []
        for position, task in enumerate(run.config["tasks"], 1):
            (episode,), film = rollout(run, position, film_every=FILM_EVERY)
            solved = np.flatnonzero(episode.successes)
            last = solved[0] * run.config["protocol"]["action_repeat"] // FILM_EVERY + 1 if len(solved) else len(film)
            frames += [film[round(index)] for index in np.linspace(0, min(last, len(film) - 1), COLUMNS)]
            titles += [task["env"], *[""] * (COLUMNS - 2), "success" if len(solved) else "no success"]
        return photo_grid(frames, titles, COLUMNS)

    caption = "The final network on each task's first evaluation episode, from its start to its first success."
    _show(draw, name, "Frames of the robot arm doing each task, a row a task", caption)


def show_tasks(tasks: Sequence[str], seed: int, name: str) -> None:
    """A frame of each task, once the arm has come to rest."""

    def frame(task: str) -> np.ndarray:
        with Filmed(make_env(task), 20) as env:
            roll_out(env, lambda _: np.zeros(4), np.random.default_rng(seed), 21)
        return env.frames[-1]

    about = "The robot arm in each task's scene"
    caption = "Each task, early in an episode. The green ball marks the goal."
    _show(lambda: photo_grid(list(map(frame, tasks)), tasks, COLUMNS), name, about, caption)


def _show(draw: Callable[[], Figure], name: str, about: str, caption: str) -> None:
    try:
        gl_context()
    except UserError:
        display(Text("Nothing on this machine can render, so these are the stored frames of the default parameters."))
        content = (places.root() / "figures" / f"{name}.jpg").read_bytes()
    else:
        (figure := draw()).savefig(jpeg := io.BytesIO(), format="jpeg", dpi=DPI, pil_kwargs={"quality": 85})
        with replacing(places.figures() / f"{name}.jpg") as file:
            file.write(content := jpeg.getvalue())
        save_pdf(figure, name)
    display(Image(content, "image/jpeg", f"<frames {name}>", about))
    display(Caption(caption, about, f"{name}.pdf"))
