"""The front page's animation: one run's final network on all of its tasks at once."""

import json
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from IPython.display import display
from PIL import Image, ImageDraw, ImageFont

from ssde.analysis.paper import RELEASED
from ssde.book import places
from ssde.book.pictures import Caption
from ssde.errors import UserError
from ssde.files import replacing, write_text
from ssde.records.run import Run
from ssde.tasks.continual_world import PREFIX
from ssde.training.rollout import rollout

NAME = "ten-tasks"
FILM_EVERY, FRAME_MILLISECONDS = 4, 80
COLUMNS, SIDE, LABEL = 5, 176, 20


def film(run: Run, folder: Path) -> None:
    """Write the animation of each task's first evaluation episode, and beside it a note of the run that it shows."""
    if run.config["method"] not in ("ssde", RELEASED):
        raise UserError(f"The front page shows SSDE, and {run.folder} is a run of {run.config['method']}.")
    tasks, films, solved = [task["env"].removeprefix(PREFIX) for task in run.config["tasks"]], [], []
    for position, task in enumerate(tasks, 1):
        (episode,), frames = rollout(run, position, film_every=FILM_EVERY)
        first = np.flatnonzero(episode.successes)[:1] * run.config["protocol"]["action_repeat"] // FILM_EVERY
        films.append([_tile(frame, task, bool(any(index >= first))) for index, frame in enumerate(frames)])
        solved.append(bool(len(first)))
    sheets = []
    for tiles in zip(*films, strict=True):
        sheets.append(Image.new("RGB", (COLUMNS * SIDE, -(-len(tiles) // COLUMNS) * (SIDE + LABEL)), "white"))
        for index, tile in enumerate(tiles):
            sheets[-1].paste(tile, (index % COLUMNS * SIDE, index // COLUMNS * (SIDE + LABEL)))
    with replacing(folder / f"{NAME}.webp") as file:
        sheets[0].save(file, "WEBP", save_all=True, append_images=sheets[1:], duration=FRAME_MILLISECONDS, quality=40)
    note = {key: run.config[key] for key in ("method", "sequence", "preset", "seed")}
    note |= {"commit": run.record["provenance"]["commit"], "solved": dict(zip(tasks, solved, strict=True))}
    write_text(folder / f"{NAME}.json", json.dumps(note, indent=1) + "\n")


def _tile(frame: np.ndarray, task: str, solved: bool) -> Image.Image:
    tile = Image.new("RGB", (SIDE, SIDE + LABEL), "#0072B2" if solved else "white")
    tile.paste(Image.fromarray(frame).resize((SIDE - 2, SIDE), Image.Resampling.LANCZOS), (1, LABEL))
    words, font = task + ": done" * solved, ImageFont.load_default(14)
    ImageDraw.Draw(tile).text((SIDE / 2, LABEL / 2), words, "white" if solved else "black", font, "mm")
    return tile


def stored_note() -> dict[str, Any]:
    return json.loads((places.root() / "figures" / f"{NAME}.json").read_bytes())


def show() -> None:
    """The stored animation. Filming needs all of a run's policies, and `results/` keeps one at most."""
    note, content = stored_note(), (places.root() / "figures" / f"{NAME}.webp").read_bytes()
    image = f'<img src="data:image/webp;base64,{b64encode(content).decode()}" style="max-width: 100%">'
    display({"text/html": image, "text/plain": f"<animation {NAME}>"}, raw=True)
    caption = (
        f"One SSDE network after its last task ({note['sequence']}, {note['preset']}; seed {note['seed']}), on the "
        f"first evaluation episode of each. A label turns blue at success, as {sum(note['solved'].values())} of the "
        f"{len(note['solved'])} do here."
    )
    display(Caption(caption, "Ten small films of a robot arm, one for each task", f"{NAME}.webp"))
