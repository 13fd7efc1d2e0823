"""A record of an earlier release, in today's terms. It is upgraded as it is read, and its file stays as it is."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ssde.records.sources import digest

_MOVED = re.compile(r"(cw10|cw20|cw10-order[23]|triplet[1-8])-v1")
_OLD_TEMPERATURE = 2.718


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    config = dict(record["config"])
    # These names now mean Continual World's own tasks, so runs on Meta-World 3's scenes must not pass for them.
    if config["benchmark"] == "metaworld-v1" and (name := _MOVED.fullmatch(config["sequence"])):
        config["sequence"] = f"{name[1]}-mw3"
    # The preset's value is now e.
    if config["preset"] == "paper" and config.get("sac", {}).get("initial_temperature") == _OLD_TEMPERATURE:
        config["changes"] = dict(sorted((config["changes"] | {"sac.initial_temperature": _OLD_TEMPERATURE}).items()))
    if "sac" in config:
        config["sac"] = config["sac"] | {"precision": config["sac"].get("precision", "float32")}
    return record | {"config": config}


def with_todays_digests(record: dict[str, Any], paths: Mapping[str, Path]) -> dict[str, Any]:
    """A digest used to be of a file's text. Where the file at `paths` still has that text, it gets today's digest."""

    def today(name: str, stored: str) -> str:
        if len(stored) != 16 or name not in paths:
            return stored
        text = b"\n".join(paths[name].read_bytes().splitlines())
        return digest(paths[name]) if hashlib.sha256(text).hexdigest()[:16] == stored else stored

    parts = record.keys() & {"plugin", "environment"}
    return record | {part: {name: today(name, each) for name, each in record[part].items()} for part in parts}
