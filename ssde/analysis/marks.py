"""Whatever makes two rows of a table or a figure unlike, and is not in their names. Every format asks here."""

from collections.abc import Sequence
from typing import Any

from ssde.analysis.groups import Group
from ssde.analysis.paper import NAMES
from ssde.records.book_runs import FIRST_TUNING_SEED
from ssde.records.freshness import STALE, UNKNOWN
from ssde.records.identity import as_listed, is_about_switches

Facts = dict[str, Any]
_IN_COLUMNS = ("method", "sequence", "preset", "seed", "order", "changes", "tasks", "options", "interleaved")


def marks(groups: Sequence[Group]) -> list[list[str]]:
    """For each group, its own value of everything in which the groups of its sequence differ."""
    found: list[list[str]] = [[] for _ in groups]
    for places in _sorted_by(groups, "sequence"):
        for place, own in zip(places, _of_one_sequence([groups[place] for place in places]), strict=True):
            found[place] = own
    return found


def marked(name: str, own: Sequence[str]) -> str:
    return f"{name} [{'; '.join(own)}]" if own else name


def _sorted_by(groups: Sequence[Group], *keys: str) -> list[list[int]]:
    places: dict[tuple, list[int]] = {}
    for place, group in enumerate(groups):
        places.setdefault(tuple(group.config[key] for key in keys), []).append(place)
    return list(places.values())


def _of_one_sequence(groups: Sequence[Group]) -> list[list[str]]:
    changed = {name for group in groups for name in group.config["changes"]}
    unlike: list[Facts] = [{} for _ in groups]
    # Presets differ in many settings, and methods in their options. Their names say so.
    for keys, facts in (
        ((), lambda group: group.origin.shared().parts() | {"benchmark": group.config["benchmark"]}),
        (("preset",), lambda group: _shared_settings(group, changed)),
        (("method",), lambda group: group.origin.parts()),
        (("method", "preset"), lambda group: _settings(group, changed) | _options(group, changed)),
    ):
        for places in _sorted_by(groups, *keys):
            for place, own in zip(places, _varying([facts(groups[place]) for place in places]), strict=True):
                unlike[place] |= own

    some_known = any(group.origin.revisions for group in groups)
    some_reported = any(seed < FIRST_TUNING_SEED for group in groups for seed in group.seeds)
    found = []
    for group, own in zip(groups, unlike, strict=True):
        config, state = group.config, group.freshness.state
        if not group.given_label or group.shares_label:
            own = {name: value for name, value in own.items() if name not in config["changes"]}
        elif len(groups) > 1:  # its label stands for these
            is_named = group.given_label.casefold() in (config["method"], NAMES.get(config["method"], "").casefold())
            own = ({} if is_named else {"method": config["method"]}) | config["changes"] | own
        if some_reported and (tuning := [str(seed) for seed in group.seeds if seed >= FIRST_TUNING_SEED]):
            own["tuning seeds"] = ", ".join(tuning)
        shown = state == STALE or (state == UNKNOWN and some_known)
        found.append([state] * shown + [f"{name}: {value}" for name, value in own.items()])
    return found


def _varying(facts: Sequence[Facts]) -> list[Facts]:
    """Of each one's facts, those in which another differs. A record that is older than a setting cannot."""
    values: dict[str, set[str]] = {}
    for each in facts:
        for name, value in each.items():
            values.setdefault(name, set()).add(repr(value))
    varying = [name for name, seen in values.items() if len(seen) > 1]
    further_tasks = {*[name for name in varying if name.startswith("task ")][2:]}  # two show that the tasks differ
    return [{name: each[name] for name in varying if name in each and name not in further_tasks} for each in facts]


def _shared_settings(group: Group, changed: set[str]) -> Facts:
    """What happens at a switch, and the replay that this needs, are part of a method unless a user set them."""
    return {
        name: value
        for name, value in _settings(group, changed).items()
        if name in changed or not (is_about_switches(name) or name == "sac.buffer_size")
    }


def _settings(group: Group, changed: set[str]) -> Facts:
    """Those that all methods have, without what follows from another."""
    config, found = as_listed(group.config), Facts()
    for key in (key for key in config if key not in (*_IN_COLUMNS, "always_reports", "benchmark")):
        values = config[key]
        found |= {f"{key}.{name}": each for name, each in values.items()} if isinstance(values, dict) else {key: values}
    if "steps_per_task" in changed and "eval_every" not in changed:
        found.pop("eval_every", None)
    found["tasks"] = len(config["tasks"])
    for position, task in enumerate(config["tasks"], 1):
        steps = "as steps_per_task" if task["steps"] == config.get("steps_per_task") else task["steps"]
        found |= {f"task {position}": task["env"], f"task {position} steps": steps}
        found[f"task {position} description"] = task.get("description")
    return found


def _options(group: Group, changed: set[str]) -> Facts:
    dotted = {name.rpartition(".")[2]: name for name in changed if group.option(name) is not None}
    return {dotted.get(name, name): value for name, value in group.config.get("options", {}).items()}
