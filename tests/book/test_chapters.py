"""Chapters under other parameters than the committed ones."""

import os
import re
import shutil
import subprocess
import sys

import jupytext
import nbformat
import pytest

import ssde
from ssde import book
from ssde.book import robot
from ssde.book.display import DOES_NOT_FOLLOW, Answer
from ssde.runs.experiments import Job, read_experiment
from tests.book.made_up import write_job
from tests.helpers import ROOT, contents, write_record

ON_RUNS = ["cw10", "cw20", "transfer", "utilization", "allocation_time", "ablations", "sensitivity", "dormancy", "cost"]
WITHOUT_VERDICTS = ["scale", "rivals", "critic", "size", "plus", "advice", "surprises"]
ON_RUNS += ["brax", "grapa", *WITHOUT_VERDICTS]


@pytest.fixture(scope="module")
def made_up(tmp_path_factory, smoke_run):
    root = tmp_path_factory.mktemp("results")
    files = [ROOT / f"experiments/{name}.yaml" for name in (*ON_RUNS, "plus_tuning", "earlier/cw20")]
    jobs = {job.folder: job for file in files for job in read_experiment(file, "smoke")}
    for job in jobs.values():
        write_job(root, job, smoke_run.policy(1) if job.plan.sequence.name.startswith("cw10") else None)
    return root


@pytest.fixture
def chapter(tmp_path, monkeypatch, capsys):
    """Run a notebook's cells in this process, and return all that they show, as text."""
    monkeypatch.setenv("SSDE_FIGURES", str(tmp_path / "figures"))

    def run(name, **parameters):
        names, shown = {}, []
        for cell in jupytext.read(ROOT / f"notebooks/{name}.py").cells:
            if cell.cell_type == "code":
                head, _, last = cell.source.rpartition("\n")
                ends_in_value = last.startswith(("book.verdicts", "book.evidence", "book.Table(", "study.rerun"))
                exec(head if ends_in_value else cell.source, names)
                shown += [repr(eval(last, names))] if ends_in_value else []
                names |= parameters if "parameters" in cell.metadata.get("tags", ()) else {}
        return "\n".join([capsys.readouterr().out, *shown])

    return run


@pytest.mark.parametrize("name", [*ON_RUNS, "index"])
def test_a_chapter_is_rebuilt_from_another_folder_and_says_what_is_missing(name, chapter, made_up, tmp_path):
    size = {"width": 64, "layers": 2}
    full = chapter(name, preset="smoke", results=str(made_up), **size)
    full = re.sub("One SSDE network after.*|ours at quick", "", full)  # the stored animation and benchmark
    assert ", smoke" in full and "laptop" not in full and "quick" not in full
    if name not in ("cw10", "cw20", "dormancy", "cost", "index"):  # these have a claim that smoke cannot decide
        assert not re.search("not run|not yet", full.replace("not run these rows", "").lower())
        assert name in WITHOUT_VERDICTS or " supported" in full
    (tmp_path / "none").mkdir()
    empty = chapter(name, preset="paper", results=str(tmp_path / "none"), **size)
    assert re.search("not (been )?run", empty.lower())
    assert name == "index" or (
        "Finished runs: 0 of" in empty and f"experiments/{name}.yaml --out runs --preset paper" in empty
    )


def papermill(name, out, *parameters):
    command = [sys.executable, "-m", "papermill", f"notebooks/{name}.ipynb", out, *map(str, parameters)]
    environment = os.environ | {"SSDE_FIGURES": str(out.parent / "figures")}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_papermill_trains_what_is_missing_and_touches_nothing_committed(tmp_path):
    before = contents(ROOT / "results"), contents(ROOT / "figures")
    parameters = "-p", "train", "True", "-p", "preset", "smoke", "-p", "seeds", "3", "-p", "out", tmp_path / "runs"
    done = papermill("sensitivity", tmp_path / "out.ipynb", *parameters, "-y", "{betas: [0.25], taus: [0.6]}")
    assert done.returncode == 0, done.stderr
    assert ssde.load_run(tmp_path / "runs/cw10-v1/smoke/ssde-released+ssde.beta=0.25/seed3").finished
    shown = str(nbformat.read(tmp_path / "out.ipynb", 4))
    assert "SSDE beta=0.25" in shown and "Finished runs: 2 of 2," in shown
    assert (tmp_path / "figures/sensitivity-cw10-v1-beta.pdf").exists()
    assert (contents(ROOT / "results"), contents(ROOT / "figures")) == before


def test_papermill_refuses_an_unknown_parameter_before_any_work(tmp_path):
    done = papermill("quickstart", tmp_path / "out.ipynb", "-p", "sede", "1", "-p", "out", tmp_path / "runs")
    assert done.returncode and "Unknown notebook parameter 'sede'" in done.stderr and "seed, preset, out" in done.stderr
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("given", "name", "value"),
    [
        ("false", "train", False),
        ("0,1", "seeds", [0, 1]),
        (3, "seeds", [3]),
        (1e3, "seed", 1000),
        ("Quick", "preset", "quick"),
    ],
)
def test_parameters_are_read_as_papermill_passes_them(given, name, value):
    assert getattr(book.check_parameters({name: given}), name) == value


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"preset": "fast"}, "smoke, quick"),
        ({"seed": -1}, "seed"),
        ({"seeds": "one"}, "seeds"),
        ({"train": "maybe"}, "train"),
        ({"sequence": "cw11"}, "cw10"),
        ({"results": "absent"}, "no folder"),
        ({"width": 1e9}, "width"),
    ],
)
def test_a_bad_parameter_is_named(parameters, message):
    with pytest.raises(ssde.UserError, match=message):
        book.check_parameters(parameters)


def test_a_stale_record_is_refused_not_shown(made_up, tmp_path):
    folder = "cw10-v1/smoke/ssde/seed0"
    shutil.copytree(made_up / folder, tmp_path / folder)
    path = tmp_path / folder / "run.json"
    path.write_text(path.read_text().replace('"tau": 0.6', '"tau": 0.5'))
    with pytest.raises(ssde.UserError, match="tau"):
        book.Study(book.check_parameters({"preset": "smoke", "results": tmp_path}), "ablations")


def test_a_metric_broken_on_purpose_fails_nbval(tmp_path):
    shutil.copytree(ROOT / "ssde", tmp_path / "ssde")
    metrics = tmp_path / "ssde/analysis/metrics.py"
    metrics.write_text(metrics.read_text().replace("_plain(group.scores.final,", "_plain(group.scores.final * 0.9,"))
    command = [sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", "notebooks/ablations.ipynb"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "SSDE_FIGURES": str(tmp_path)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "Cell outputs differ" in done.stdout, done.stdout


def test_stored_frames_stand_in_where_nothing_can_render(monkeypatch):
    def refuse():
        raise ssde.UserError("no GL")

    shown = []
    monkeypatch.setattr(robot, "gl_context", refuse)
    monkeypatch.setattr(robot, "display", lambda thing: shown.append(getattr(thing, "content", None)))
    robot.show_tasks(["push"], 0, "tasks")
    robot.show_policies(None, "quickstart-robot")
    assert shown[1::3] == [(ROOT / f"figures/{name}.jpg").read_bytes() for name in ("tasks", "quickstart-robot")]


def test_a_user_s_text_stays_text_in_a_page():
    attack = "<script>&"
    html = (
        book.Table([[attack, ""], [attack], ["", attack]], attack)._repr_html_()
        + book.Text(attack, attack)._repr_html_()
        + Answer([(attack, attack)])._repr_html_()
    )
    assert html.count("&lt;script&gt;&amp;") == 9 and "<script" not in html


def test_a_chapter_shows_a_user_s_own_method_or_says_why_not(chapter, tmp_path):
    mine = f"{ROOT}/examples/shrink_and_perturb.py:ShrinkAndPerturb"
    write_job(tmp_path / "runs", Job.of(ssde.Config("ssde", "cw10-v1", "smoke")))
    sizes = [[10_000, 10, name, 5.0] for name in ("parameter_count", "stored_transitions")]
    write_record(tmp_path / "runs/mine", [[1]] * 10, method=mine, sequence="cw10-v1", diagnostics=sizes)
    given = {"preset": "smoke", "results": str(tmp_path / "runs")}
    assert re.search(r"\nShrinkAndPerturb +1 +1.00", chapter("cw10", **given))
    assert "a place for your shrink_and_perturb.py:ShrinkAndPerturb on cw10-v1" in chapter("sensitivity", **given)


def test_an_explanation_is_withheld_from_runs_that_do_not_bear_it_out(chapter, made_up):
    """In the made-up runs every other value of beta or tau is far worse, so "no sharp peak" would be false."""
    shown = chapter("sensitivity", preset="smoke", results=str(made_up))
    assert DOES_NOT_FOLLOW in shown and "no sharp peak" not in shown
