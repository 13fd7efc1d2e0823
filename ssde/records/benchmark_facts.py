"""What a record says of its benchmark. Older records name it and no more, so a fixed table fills in the rest."""

from typing import Any

_METAWORLD = ("metaworld", "mujoco"), ("success_any", "success_last", "mean_return")
_BENCHMARKS = {
    "continual-world": _METAWORLD,
    "metaworld-v1": _METAWORLD,
    "metaworld-v2": _METAWORLD,
    "brax-spring": (("brax", "mujoco", "mujoco-mjx"), ("mean_return",)),
    "gym": (("gymnasium",), ()),
    "images": ((), ("success_any", "success_last")),
}


def simulator(record: dict[str, Any]) -> tuple[str, ...]:
    return record.get("simulator", _BENCHMARKS.get(record["config"]["benchmark"], ((), ()))[0])


def always_reports(config: dict[str, Any]) -> tuple[str, ...]:
    return config.get("always_reports", _BENCHMARKS.get(config["benchmark"], ((), ()))[1])


def has_a_learner(config: dict[str, Any]) -> bool:
    """Whether it is a run of SAC on a built-in benchmark."""
    return config.get("benchmark") in _BENCHMARKS.keys() - {"images"}
