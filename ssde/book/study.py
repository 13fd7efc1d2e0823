"""The runs that a chapter shows: read from a results folder, and trained on request where they are missing."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import clear_output, display

from ssde.analysis import metrics, tables
from ssde.analysis.groups import Group
from ssde.analysis.paper import NAMES, RELEASED, display_name
from ssde.analysis.setting import Setting, sort_into_settings
from ssde.book import places
from ssde.book.display import Table, Text
from ssde.book.parameters import Parameters
from ssde.errors import RunError
from ssde.methods import find_method
from ssde.records.freshness import FRESH, STALE, UNKNOWN, freshness
from ssde.records.run import Run, find_runs
from ssde.records.status import run_status
from ssde.records.writer import earlier_run
from ssde.runs.experiments import Job, read_experiment
from ssde.runs.sweep import choose_cores, outstanding, run_locally


class Study:
    """The runs of the named files in `experiments/`, under a notebook's parameters.

    A file of the same name in `experiments/earlier/` lists runs on Meta-World 3's scenes. With `earlier`, and the
    book's own parameters, those are shown in place of the runs on the paper's tasks.
    """

    def __init__(
        self, parameters: Parameters, *experiments: str, grid: Mapping[str, Any] | None = None, earlier: bool = True
    ) -> None:
        self.parameters, self.experiments, self.paper = parameters, experiments, places.paper()
        changed = {option: values for option, values in (grid or {}).items() if values is not None}
        files = [places.root() / "experiments" / f"{name}.yaml" for name in experiments]
        given = parameters.preset, parameters.seeds, changed, parameters.data
        is_the_book = not (any(given[:3]) or parameters.train) and parameters.results == places.root() / "results"
        kept = [old for file in files if (old := file.parent / "earlier" / file.name).exists()]
        self.earlier = bool(earlier and is_the_book and kept)
        self.ssde = "ssde" if self.earlier else RELEASED
        """The method whose variants were run."""
        files += kept * self.earlier
        asked = [job for file in files for job in read_experiment(file, *given)]
        self.jobs = list({job.folder: job for job in asked}.values())
        if parameters.train:
            self._train([job for job in self.jobs if not self._stored(job)])
        self.runs = [run for run in map(self._stored, self.jobs) if run]
        planned = [(job.record["sequence"], job.record["preset"]) for job in self.jobs]
        self.settings = sort_into_settings(self.runs, planned)
        folders = {run.folder for run in self.runs}
        found = find_runs(parameters.results) if parameters.results.is_dir() else []
        own = [
            run for run in found if run.folder not in folders and (":" in run.config["method"] or "label" in run.record)
        ]
        self._own = [group for setting in sort_into_settings(own) for group in setting.groups]
        self._shown: list[Group] = []

    def setting(self, sequence: str, preset: str) -> Setting:
        """The runs, if there are any, for one of the paper's tables. The parameter `preset` replaces this one."""
        wanted = sequence.replace("-v1", "-mw3") if self.earlier else sequence, self.parameters.preset or preset
        return next(
            (each for each in self.settings if (each.sequence, each.preset) == wanted), Setting(*wanted, (), ())
        )

    def others(self, *shown: Setting) -> list[Setting]:
        """The remaining settings that have runs."""
        rest = [each for each in self.settings if not (self.earlier and each.sequence.endswith("-v1"))]
        return [each for each in rest if each not in shown and (each.groups or self._own_in(each))]

    def having(self, *methods: str) -> Setting | None:
        """The setting that a sentence on these methods speaks of: the study's main one, or that with most seeds."""
        main = self.setting(*places.deciding_settings()["1"])
        seeds = [min(len(g.runs) if (g := each.find(method)) else 0 for method in methods) for each in self.settings]
        ranked = [((each is main, n), each) for each, n in zip(self.settings, seeds, strict=True) if n]
        return max(ranked, key=lambda pair: pair[0])[1] if ranked else None

    def seeds(self, *settings: Setting, scored: bool = True, logged: Sequence[str] = ()) -> pd.DataFrame:
        """A row for each run of these settings, or of all."""
        frames = [
            tables.each_seed(group, setting.at_preset, scored, logged)
            for setting in settings or self.settings
            for group in (*setting.groups, *self._own_in(setting))
        ]
        return pd.concat(frames) if frames else pd.DataFrame()

    def scores(self, setting: Setting, groups: Mapping[str, Group | None], title: str, *names: str) -> Table:
        """A table of the named metrics, with the paper's values if it has them for these tasks."""
        absent = "" if any(groups.values()) else " We have not run these rows yet."
        rows = tables.scores(groups, setting, self.paper, *names)
        if "FT" in names and (left_out := metrics.left_out_of_transfer(groups.values(), setting.at_preset)):
            absent = f" {left_out}."
        return Table(rows, f"{title}: {setting}.{absent}", self.seeds(setting))

    def _own_in(self, setting: Setting) -> list[Group]:
        wanted = setting.sequence, setting.preset
        return [group for group in self._own if (group.config["sequence"], group.config["preset"]) == wanted]

    def own(self, setting: Setting) -> dict[str, Group]:
        """A user's own methods and labelled runs in the results folder, by name."""
        self._shown += (groups := self._own_in(setting))
        names = map(display_name, groups)
        return {f"{name} (yours)" if name in NAMES.values() else name: g for name, g in zip(names, groups, strict=True)}

    def asked(self, setting: Setting) -> list[str]:
        """The methods that the experiments ask for in `setting`."""
        return list(dict.fromkeys(config["method"] for config in self._configs(setting)))

    def methods(self, setting: Setting, among: Iterable[str] = NAMES) -> dict[str, Group | None]:
        """By the paper's name, each method that the experiments ask for in `setting`: its runs, or None.

        A user's own follow them.
        """
        asked = self.asked(setting)
        return {NAMES[method]: setting.find(method) for method in among if method in asked} | self.own(setting)

    def rows(self, setting: Setting, methods: Iterable[str]) -> dict[str, Group | None]:
        """Like `methods`, with a row for each of these even if no experiment asks for it."""
        return {NAMES[method]: setting.find(method) for method in methods} | self.methods(setting)

    def finished(self, setting: Setting, among: Iterable[str] = NAMES) -> dict[str, Group]:
        """Those of `methods` that were run."""
        return {name: group for name, group in self.methods(setting, among).items() if group}

    def along(self, setting: Setting, method: str, name: str) -> dict[Any, Group | None]:
        """Each value that the experiments give to one of a method's own options: its runs, or None.

        They change nothing else, but for the options that every run of the setting changes.
        """
        configs, option = self._configs(setting), f"{find_method(method)[1].section}.{name}"
        shared = {key for config in configs for key in config["changes"] if all(key in c["changes"] for c in configs)}
        found = {
            config["options"][name]: setting.find(method, config["changes"])
            for config in configs
            if config["method"] == method and config["changes"].keys() <= {option, *shared}
        }
        return dict(sorted(found.items()))

    def rerun(self, notebook: str = "") -> Text:
        """How much of the experiments has been run, what that cost, and the commands for all of it."""
        given = self.parameters
        flags = ["--preset", given.preset] if given.preset else []
        flags += ["--seeds", *map(str, given.seeds)] if given.seeds else []
        on_images = any(map(_reads_data, self.jobs))
        flags += ["--data", "data"] if on_images else []
        hint = (
            ", with the images in the folder data" if on_images else "; add --dry-run for an estimate on your machine"
        )
        commands = [["ssde", "sweep", f"experiments/{name}.yaml", "--out", "runs", *flags] for name in self.experiments]
        redraw = [
            "papermill",
            f"notebooks/{notebook or self.experiments[0]}.ipynb",
            "out.ipynb",
            "-p",
            "results",
            "runs",
        ]
        redraw += ["-p", "preset", given.preset] if given.preset else []
        redraw += ["-p", "seeds", ",".join(map(str, given.seeds))] if given.seeds else []
        minutes = sum(run.record["cpu_seconds"] for run in self.runs) / 60
        return Text(
            f"Finished runs: {len(self.runs)} of {len(self.jobs)}, in {minutes:.0f} min of one core. "
            f"{self._earlier_code()}{self._not_shown()}The first command does all of the chapter's runs{hint}. "
            "The second redraws this page from them.",
            code="\n".join(map(shlex.join, [*commands, redraw])),
        )

    def _not_shown(self) -> str:
        left = [
            f"{g.label} on {g.config['sequence']} at {g.config['preset']}" for g in self._own if g not in self._shown
        ]
        return f"No table of this chapter has a place for your {'; '.join(left)}: see ssde compare. " if left else ""

    def _earlier_code(self) -> str:
        states = Counter(freshness(run).state for run in self.runs)
        names = [(group.runs[0].folder.parts[-4:-1], group) for setting in self.settings for group in setting.groups]
        newer = {name for name, group in names if group.origin.revisions}
        left_out = sum(len(group.runs) for name, group in names if name in newer and not group.origin.revisions)
        counts = {
            "Today's code may give other results for {} of them, made before revisions were recorded": states[UNKNOWN],
            "We leave out {} of those, in favour of newer runs of the same method": left_out,
            "A change to the code has made {} stale": states[STALE],
        }
        return "".join(f"{sentence.format(n)}. " for sentence, n in counts.items() if n)

    def _configs(self, setting: Setting) -> list[dict[str, Any]]:
        wanted = setting.sequence, setting.preset
        return [job.record for job in self.jobs if (job.record["sequence"], job.record["preset"]) == wanted]

    def _stored(self, job: Job) -> Run | None:
        """The job's finished run, a fresh one if there is a choice. One with other settings is an error.

        A stale one is shown, labelled, unless the notebook may train its successor.
        """
        given = self.parameters
        folders = (given.results, given.out) if given.train else (given.results,)
        runs = [run for root in folders if (run := earlier_run(root / job.folder, job.record)) and run.finished]
        by_state = {freshness(run).state: run for run in reversed(runs)}
        return by_state.get(FRESH) or by_state.get(UNKNOWN) or (None if given.train else by_state.get(STALE))

    def _train(self, jobs: list[Job]) -> None:
        out = self.parameters.out
        if self.parameters.data is None and any(map(_reads_data, jobs)):
            display(Text("The runs on images were not trained: name their folder in the parameter data."))
            return
        if not (jobs := outstanding(jobs, out)):
            return
        print(f"Training {len(jobs)} runs ...", flush=True)
        run_locally(jobs, out, choose_cores(None), say=lambda line: print(line, flush=True))
        for job in jobs:
            if (status := run_status(out / job.folder)).state != "done":
                raise RunError(f"The run in {out / job.folder} is {status.state}. {status.detail}")
        clear_output()


def _reads_data(job: Job) -> bool:
    return job.config.with_data(Path("data")) != job.config.with_data(None)
