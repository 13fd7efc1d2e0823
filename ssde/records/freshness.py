"""Whether today's code would still give what a stored run holds."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from ssde.errors import UserError
from ssde.files import write_text
from ssde.records.identity import Origin
from ssde.records.provenance import installed_versions
from ssde.records.run import Run, load_run
from ssde.records.sources import SOURCES, digest, last_seen
from ssde.revisions import REVISIONS

FRESH, STALE, UNKNOWN = "fresh", "stale", "unknown"


class Freshness(NamedTuple):
    state: str
    reason: str = ""


def freshness(run: Run) -> Freshness:
    then = Origin.of(run.record)
    if not then.revisions:
        return Freshness(UNKNOWN, "it was begun before revisions were recorded")
    files = then.plugin | then.environment
    digests = {name: digest(path) for name, path in last_seen(run.folder).items()} if files else {}
    revisions = {name: REVISIONS.get(name, 0) for name in then.revisions}
    if found := then.differences(Origin(revisions, installed_versions(*then.simulator), digests)):
        return Freshness(STALE, "; ".join(f"the {name} was {old}, and is now {new}" for name, old, new in found))
    if missing := files.keys() - digests.keys():
        return Freshness(UNKNOWN, f"{min(missing)} is no longer where the run found it")
    return Freshness(FRESH)


def folder_freshness(folder: Path) -> Freshness:
    """Unknown for a folder with no readable record."""
    try:
        return freshness(load_run(folder))
    except UserError:
        return Freshness(UNKNOWN)


def note_paths(folder: Path, origin: Origin) -> None:
    if origin.paths:
        paths = {name: os.path.relpath(path, folder.resolve()) for name, path in origin.paths.items()}
        write_text(folder / SOURCES, json.dumps(paths, indent=1) + "\n")
