"""A record of an earlier release, in today's terms. It is upgraded as it is read, and its file stays as it is."""

import re
from typing import Any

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
    return record | {"config": config}
