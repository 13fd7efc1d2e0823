"""From the folders that a user names to the runs that a report, a comparison or a figure shows."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ssde.analysis.setting import Setting, sort_into_settings
from ssde.errors import UserError, unknown, warn
from ssde.methods import REFERENCE
from ssde.records.book_runs import book_runs
from ssde.records.run import RECORD, Run, load_run, search
from ssde.records.status import announced, run_status

Source = str | os.PathLike | Run
Sources = Source | Iterable[Source]
"""Runs, or folders with runs in or below them."""


class Selection(NamedTuple):
    runs: list[Run]
    passed_over: dict[Path, str]


def select(sources: Sources, preset: str | None = None, with_book: bool = False) -> Selection:
    listed = [sources] if isinstance(sources, Source) else list(sources)
    roots = [Path(each) for each in listed if not isinstance(each, Run)]
    folders, passed_over = search(roots)
    runs = [*map(load_run, folders), *(each for each in listed if isinstance(each, Run))]
    if not runs:
        why = "".join(f" {folder} was left out: {reason}." for folder, reason in list(passed_over.items())[:3])
        raise UserError(f"There is no run in {', '.join(map(str, roots))}.{why or _GIVE_A_FOLDER}")
    absent = [folder for root in roots for folder in announced(root) if not (folder / RECORD).exists()]
    passed_over = {
        folder: f"a sweep asked for it, and it is {run_status(folder).state}" for folder in absent
    } | passed_over
    if preset:
        presets = sorted({run.config["preset"] for run in runs})
        if preset.lower() not in presets:
            raise unknown("preset among these runs:", preset, presets)
        chosen = [run for run in runs if run.config["preset"] == preset.lower()]
        if len(chosen) < len(runs):
            warn(f"Left out: {len(runs) - len(chosen)} of {len(runs)} runs, for their preset.")
        runs = chosen
    return Selection(runs + (_from_the_book(runs) if with_book else []), passed_over)


_GIVE_A_FOLDER = " Give a folder that 'ssde run' wrote."


def one_setting(sources: Sources, preset: str | None, sequence: str | None, with_book: bool) -> Setting:
    """The finished runs of one sequence at one preset. Whatever is left out is warned of."""
    runs, passed_over = select(sources, preset, with_book)
    for folder, reason in (
        passed_over | {run.folder: "it is not finished" for run in runs if not run.finished}
    ).items():
        warn(f"Left out: {folder} ({reason})")
    settings = [each for each in sort_into_settings(runs) if each.groups]
    if sequence:
        names = sorted({each.sequence for each in settings})
        if not (settings := [each for each in settings if each.sequence.lower() == sequence.lower()]):
            raise unknown("sequence among these runs:", sequence, names)
    if not settings:
        raise UserError("None of these runs has finished. See 'ssde status'.")
    # A sequence with only single-task runs may be there as another's reference.
    settings = [each for each in settings if {g.config["method"] for g in each.groups} != {REFERENCE}] or settings
    if len(settings) > 1:
        listing = "; ".join(f"{each.sequence} at {each.preset}" for each in settings)
        raise UserError(f"These runs are not comparable: {listing}. Choose with --sequence and --preset.")
    return settings[0]


def _from_the_book(runs: list[Run]) -> list[Run]:
    """Those of the same sequence and preset, and single-task runs of another sequence that has the same tasks.

    One that changes options comes only if one of `runs` changes them too, to any value.
    """

    def setting(run: Run) -> tuple[str, str]:
        return run.config["sequence"], run.config["preset"]

    def tasks(run: Run) -> tuple:
        return run.config["benchmark"], run.config["preset"], frozenset(task["env"] for task in run.config["tasks"])

    stored, settings, task_sets = book_runs(), set(map(setting, runs)), set(map(tasks, runs))
    changed = {frozenset(run.config["changes"]) for run in runs}
    found = [
        run
        for run in stored
        if (setting(run) in settings or (run.config["method"] == REFERENCE and tasks(run) in task_sets))
        and any(run.config["changes"].keys() <= options for options in changed)
    ]
    if missing := sorted(settings - set(map(setting, stored))):
        has = ", ".join(sorted({" at ".join(setting(run)) for run in stored}))
        warn(f"The book has no runs of {', '.join(map(' at '.join, missing))}. It has {has}.")
    return found
