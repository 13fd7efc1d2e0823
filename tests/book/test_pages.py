"""The committed notebooks, figures and manual, against their sources."""

import json
import re
import subprocess

import jupytext
import nbformat
import pytest
from PIL import Image

import ssde
from ssde.analysis import metrics
from ssde.book import Study, animation, check_parameters, site
from ssde.book.display import DOES_NOT_FOLLOW
from ssde.config.settings import is_shared
from ssde.records.freshness import FRESH, freshness
from ssde.records.identity import differences, single_task_settings
from ssde.records.run import find_runs
from ssde.runs.experiments import read_experiment, read_experiments
from ssde.tasks.continual_world import COEFFICIENTS
from ssde.training.plan import option_rows
from tests.helpers import ROOT
from tools import headline

SCRIPTS = sorted((ROOT / "notebooks").glob("*.py"))
TO_BE_REPLACED = ("cw10/laptop/cotasp", "cw10/laptop/ssde-released", "reset-distill-hard/matched/ssde-plus")
"""Stale rows that their chapters keep, labelled, until new runs are in. So are all on Meta-World 3's v1 rewards."""


def executed(script):
    return nbformat.read(script.with_suffix(".ipynb"), 4)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_a_pair_agrees_and_its_output_is_clean(script):
    def content(notebook):
        return [(cell.cell_type, cell.source, list(cell.metadata.get("tags", []))) for cell in notebook.cells]

    notebook = executed(script)
    assert content(notebook) == content(jupytext.read(script)), f"python -m tools.execute_notebooks {script.stem}"
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code), "nbval skips a cell that was never executed"
    assert "parameters" in code[0].metadata["tags"]
    assert "check_parameters(globals())" in code[1].source
    assert not [
        out for cell in code for out in cell.outputs if out.output_type == "error" or out.get("name") == "stderr"
    ]
    assert str(ROOT) + "/" not in json.dumps(notebook)
    assert "```{" not in script.read_text(), "only Sphinx can show a directive"
    assert DOES_NOT_FOLLOW not in json.dumps(notebook), "an explanation no longer follows from the runs: rewrite it"


def test_the_figures_are_those_of_the_notebooks():
    shown = set(re.findall(r"<figure [\w-]+: \w+>", json.dumps([executed(script) for script in SCRIPTS])))
    files = sorted((ROOT / "figures").glob("*.png"))
    assert shown == {Image.open(path).info["Comment"] for path in files} != set()
    pictures = {path.stem for path in (*files, *(ROOT / "figures").glob("*.jpg"))}
    assert pictures == {path.stem for path in (ROOT / "figures").glob("*.pdf")}


def test_the_animation_is_of_a_stored_run():
    note = animation.stored_note()
    run = ssde.load_run(ROOT / "results/{sequence}/{preset}/{method}/seed{seed}".format(**note))
    assert (note["commit"], len(note["solved"])) == (run.record["provenance"]["commit"], 10)
    assert note["method"] == "ssde-released"
    assert Image.open(ROOT / f"figures/{animation.NAME}.webp").n_frames > 20


def test_the_map_leads_to_a_heading_for_each_of_the_paper_s_tables_and_figures():
    rows = re.findall(
        r"^\| ((?:Table|Figure) \d+).*\(notebooks/\w+.ipynb#(.*)\) \|$", (ROOT / "book/map.md").read_text(), re.M
    )
    assert {name for name, _ in rows} == {f"Table {n}" for n in range(1, 12)} | {f"Figure {n}" for n in range(1, 15)}
    assert all(f"{name.lower().replace(' ', '-')}-" in anchor for name, anchor in rows)  # the build checks each anchor


def test_the_source_download_holds_every_tracked_file(monkeypatch):
    tracked = subprocess.run(["git", "ls-files"], cwd=ROOT, check=True, capture_output=True, text=True).stdout
    assert {path.partition("/")[0] for path in tracked.splitlines()} == set(site.SOURCE)
    monkeypatch.setenv(site.ADDRESS_VARIABLE, "https://example.org/ssde")
    assert "git clone https://example.org/ssde" in site.how_to_get_the_code()


def test_the_readme_s_headline_is_that_of_the_results(monkeypatch):
    monkeypatch.delenv("XDG_CACHE_HOME")  # the paper's masks take a minute to solve, and nbval needs them too
    assert headline.README.read_text() == headline.updated_readme(), "python -m tools.headline"


def test_every_stored_run_is_finished_wanted_and_fresh():
    jobs = {job.folder: job for name in ("experiments", "experiments/earlier") for job in read_experiments(ROOT / name)}
    runs = find_runs(ROOT / "results")
    assert runs
    for run in runs:
        assert run.finished and len(run.evaluations) and len(run.diagnostics)
        assert differences(run.config, jobs[run.folder.relative_to(ROOT / "results")].plan.record()) == []
        row = run.folder.parent.relative_to(ROOT / "results").as_posix()
        if run.config["benchmark"] != "metaworld-v1" and row not in TO_BE_REPLACED:
            assert freshness(run).state == FRESH, freshness(run).reason
        assert re.fullmatch("[0-9a-f]{40}", run.record["provenance"]["commit"]), "made by uncommitted code"
    assert sum(path.stat().st_size for path in (ROOT / "results").rglob("*")) < 50e6


def test_no_chapter_picks_among_a_row_s_stored_seeds():
    for path in (ROOT / "experiments").rglob("*.yaml"):
        if path.stem != "quickstart" and path.parent.name != "sequences":  # it shows only the runs that it trains
            listed = {ROOT / "results" / job.folder for job in read_experiment(path)}
            stored = {seed for row in {folder.parent for folder in listed} for seed in row.glob("seed*")}
            assert stored <= listed, path.name


@pytest.mark.parametrize(("search", "preset"), [("coefficients", "quick"), ("coefficients_matched", "matched")])
def test_each_coefficient_in_use_won_its_search(search, preset):
    study = Study(check_parameters({}), search)
    (setting,) = study.settings
    for method in study.asked(setting):
        used = ssde.Config(method, preset=preset).resolve().options.coefficient
        tried = study.along(setting, method, "coefficient")
        scores = {
            value: [round(of(group).estimate.value, 6) for of in (metrics.performance, metrics.area)]
            for value, group in tried.items()
        }
        best = max(scores, key=scores.get)
        if preset == "quick":  # a released default stays as long as no value beats its P
            assert len(scores) == 3 and scores[used][0] == scores[best][0]
        else:
            assert min(scores) < used == best < max(scores)


def test_on_the_paper_s_tasks_a_method_has_reported_runs_only_with_the_winner_of_a_complete_search():
    study = Study(check_parameters({}), "coefficients_cw")
    (setting,) = study.settings
    for method in study.asked(setting):
        if f"{method}.coefficient" in COEFFICIENTS or (ROOT / "results/cw10-v1/matched" / method).exists():
            tried = study.along(setting, method, "coefficient")
            assert all(tried.values()), method
            scores = {
                value: [round(of(group).estimate.value, 6) for of in (metrics.performance, metrics.area)]
                for value, group in tried.items()
            }
            assert min(scores) < COEFFICIENTS[f"{method}.coefficient"] == max(scores, key=scores.get) < max(scores)


@pytest.mark.parametrize(
    ("heading", "sides"),
    [
        ("How `matched` differs", [("continual-world", "paper"), ("continual-world", "matched")]),
        ("Meta-World 3", [("continual-world", "laptop"), ("metaworld-v2", "laptop")]),
    ],
)
def test_the_guide_lists_every_difference_between_presets(heading, sides):
    def column(benchmark, preset):
        header, *rows = option_rows(benchmark)
        return {row[0]: row[header.index(preset)] for row in rows if is_shared(row[0])}

    first, second = (column(*side) for side in sides)
    section = (ROOT / "book/guide/presets.md").read_text().split(f"## {heading}")[1].split("\n## ")[0]
    listed = set(re.findall(r"^\| `(\S+)` \| (\S+) \| (\S+) \|", section, re.MULTILINE))
    assert listed == {(name, first[name], second[name]) for name in first if first[name] != second[name]}


def test_the_guide_s_python_example_runs(tmp_path, monkeypatch):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "book/guide/running.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(code, names := {})
    assert names["run"].finished and names["mean"].shape == (4,)


def test_the_readme_s_links_lead_to_tracked_files():
    links = re.findall(r"\]\((?!https:)([^)#]+)", headline.README.read_text())
    assert len(links) > 5
    subprocess.run(["git", "ls-files", "--error-unmatch", *links], cwd=ROOT, check=True, capture_output=True)


def test_matched_is_the_budget_at_which_independent_agents_end_where_the_paper_s_did():
    matched = ssde.Config("single-task", "cw10-v1", "matched").resolve().record()
    (setting,) = Study(check_parameters({}), "calibration").settings
    (group,) = (each for each in setting.groups if each.config["steps_per_task"] == matched["steps_per_task"])
    assert single_task_settings(group.config) == single_task_settings(matched)
    assert len(group.seeds) == 5 and min(group.seeds) >= 100
    assert 0.74 <= metrics.performance(group).estimate.value <= 0.80


def test_the_guide_s_sweep_of_the_whole_paper_has_the_runs_that_it_says(cli, tmp_path):
    text = (ROOT / "book/guide/notebooks.md").read_text()
    files = [ROOT / f"experiments/{name}.yaml" for name in re.search(r"experiments/{(.*)}", text)[1].split(",")]
    left = cli("sweep", *files, "--preset=paper", "--data=data", "--out", tmp_path, "--left")[1]
    assert left.splitlines()[-1].split()[:2] == ["all", re.search(r"all of its (\d+) runs", text)[1]]
