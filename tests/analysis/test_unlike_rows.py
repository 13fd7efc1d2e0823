"""No table or figure hides a difference, shows what was not measured, or needs mending before it can be used."""

import io
import json
import shutil
import subprocess
import tempfile
from functools import reduce
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from matplotlib.text import Text
from scipy import stats

import ssde
from ssde.analysis import comparison, intervals, report
from ssde.analysis.plots.kinds import KINDS
from ssde.analysis.selection import one_setting, select
from ssde.records.writer import RecordWriter
from ssde.revisions import REVISIONS
from tests.helpers import write_record

SIZES = [[3000, 3, "parameter_count", 30_032.0]]
CONFIG = ssde.Config(preset="smoke").resolve().record()
RECORDED = [
    *(("config", part, name) for part in ("sac", "protocol", "evaluation", "options") for name in CONFIG[part]),
    *(("config", name) for name in ("method", "sequence", "preset", "benchmark", "steps_per_task", "eval_every")),
    *(("config", "tasks", 1, name) for name in ("env", "description", "steps")),
    *(("revisions", name) for name in ("learner", "method/ssde", "benchmark/metaworld-v2")),
    *(("provenance", "packages", "mujoco"), ("plugin", "a.py"), ("environment", "b.xml"), ("images",)),
]


def write(folder, final=0.5, label=None, **about):
    run = write_record(folder, [[final / 2, final]] * 3, diagnostics=SIZES, **about)
    record = run.record | ({"label": label} if label else {})
    (folder / "run.json").write_text(json.dumps(record))
    return record


def outputs(folder, against, kinds=KINDS, metric="P"):
    """What each format of each command shows, as text. One that refuses these runs is left out."""

    def texts(kind):
        return " ".join(each.get_text() for each in ssde.plot(folder, kind).findobj(Text))

    def compared(form):
        return form(comparison.comparison(one_setting(folder, None, None, False), against, metric))

    makers = [lambda form=form: form(report.build_report(*select(folder))) for form in report.FORMATS.values()]
    makers += [lambda form=form: compared(form) for form in comparison.FORMATS.values()]
    for make in (*makers, *(lambda kind=kind: texts(kind) for kind in kinds)):
        try:
            yield " ".join(make().replace(r"\allowbreak{}", "").replace("\\_", "_").split())
        except ssde.UserError:
            continue


@settings(max_examples=60)
@given(st.sampled_from(RECORDED), st.sampled_from([None, "Ours"]), st.sampled_from(list(KINDS)))
@example(("config", "protocol", "reset_critic"), "Ours", "curves")
@example(("config", "sac", "buffer_size"), "Ours", "size")
@example(("config", "method"), "Ours", "summary")
def test_two_runs_that_differ_in_any_one_recorded_thing_are_refused_or_marked(path, label, kind):
    with tempfile.TemporaryDirectory() as name:
        for seed, (folder, value) in enumerate(((Path(name, "a"), None), (Path(name, "b"), 7319))):
            record = write(folder, label=label and f"{label} {'ab'[seed]}", seed=seed)
            record |= {"plugin": {"a.py": "1"}, "environment": {"b.xml": "1"}, "images": "1"}
            if value:
                node = reduce(lambda node, key: node[key], path[:-1], record)
                node[path[-1]] = f"x{value}" if isinstance(node[path[-1]], str) else value
            (folder / "run.json").write_text(json.dumps(record))
        for text in outputs(name, f"{label} a" if label else "ssde", [kind]):
            assert "7319" in text


def test_a_tenfold_budget_is_marked_on_both_rows_with_or_without_labels(tmp_path):
    for labels in ((None, None), ("Baseline", "Ours")):
        write(tmp_path / "a", label=labels[0])
        write(tmp_path / "b", label=labels[1], options={"steps_per_task": 10_000})
        found = list(outputs(tmp_path, labels[0] or "ssde"))
        assert len(found) == 12
        for text in found:
            assert any(f"steps_per_task: 1000{end}" in text for end in '] ";')
            assert "steps_per_task: 10000" in text or "steps_per_task=10000" in text


def test_a_stale_group_and_tuning_seeds_are_marked_in_every_format(tmp_path, monkeypatch):
    write(tmp_path / "a"), write(tmp_path / "b", method="l2"), write(tmp_path / "c", method="l2", seed=100)
    monkeypatch.setitem(REVISIONS, "method/ssde", 9)
    assert ["stale" in text and "tuning seeds: 100" in text for text in outputs(tmp_path, "ssde")] == [True] * 12


def test_seeds_with_different_labels_are_different_rows(tmp_path):
    write(tmp_path / "a", label="before"), write(tmp_path / "b", label="after", seed=1)
    groups = report.build_report(*select(tmp_path))["groups"]
    assert [(group["label"], group["n"]) for group in groups] == [("after", 1), ("before", 1)]


def test_the_tasks_that_ft_leaves_out_are_named_and_scoring_all_tasks_keeps_its_reference(tmp_path):
    write_record(tmp_path / "reference", [[1.0], [0.5], [0.5]], method="single-task")
    write(tmp_path / "a", 0.8, options={"evaluation.all_tasks": True}), write(tmp_path / "b", method="l2")
    assert ["FT leaves out faucet-close," in text for text in outputs(tmp_path, "l2", [], "FT")] == [True] * 8
    assert report.build_report(*select(tmp_path))["groups"][-1]["FT"]["value"] == pytest.approx(0.2)


def drawn(folder, rows, **options):
    """The curve of a run with these rows of step, task in training, task scored and score."""
    config = ssde.Config("finetune", "cw3", "smoke", 0, options).resolve().record()
    writer = RecordWriter(folder, config, {"packages": {}}, None)
    tables = {"evaluations": [[*row[:3], "a", 1, row[3], 0.0, 0.0] for row in rows], "diagnostics": []}
    writer.publish(tables, 3000, 3)
    writer.write("finished")
    (axes,) = ssde.plot(folder).axes
    return axes.get_ylabel(), dict(axes.lines[-1].get_xydata().round(9).tolist())


def test_the_mean_is_drawn_only_where_it_was_measured(tmp_path):
    rows = [[500, 1, 1, 0.5], [1000, 1, 1, 1.0], [1500, 2, 2, 1.0], [2000, 2, 1, 0.0], [2000, 2, 2, 1.0]]
    rows += [[2500, 3, 3, 0.2], *([3000, 3, task, 0.9 * (task == 3)] for task in (1, 2, 3))]
    label, curve = drawn(tmp_path / "a", rows)
    assert ("so far" in label, curve) == (True, {500: 0.5, 1000: 1.0, 2000: 0.5, 3000: 0.3})
    rows = [[step, max(1, step // 1000), task, task / 10] for step in range(0, 3001, 1000) for task in (1, 2, 3)]
    label, curve = drawn(tmp_path / "b", rows, **{"evaluation.all_tasks": True})
    assert ("all tasks" in label, curve) == (True, dict.fromkeys(range(0, 3001, 1000), 0.2))


def test_every_mark_stands_at_its_true_size(tmp_path):
    for method in ("ssde", "l2", "ewc"):
        write(tmp_path / method, method=method)
    assert {x for line in ssde.plot(tmp_path, "size").axes[0].lines for x in line.get_xdata()} == {30_032}


def test_an_interval_stays_within_the_range_of_a_rate(tmp_path):
    for seed, final in enumerate((1, 1, 0.7)):
        write(tmp_path / str(seed), final, seed=seed)
    found = report.build_report(*select(tmp_path))["groups"][0]["P"]
    assert (found["low"], found["high"]) == (pytest.approx(0.608, abs=1e-3), 1)
    (band,) = ssde.plot(tmp_path).axes[0].collections
    assert band.get_paths()[0].vertices[:, 1].max() == 1


def test_seeds_with_no_spread_get_the_permutation_test():
    ones, zeros = np.ones(3), np.zeros(10)
    exact = stats.permutation_test((ones, zeros), lambda a, b: a.mean() - b.mean()).pvalue
    assert intervals.infer(np.subtract, ones, zeros).p == pytest.approx(exact) and exact < 0.01


@pytest.mark.parametrize("gap", [1.2, 1.8, 2.1])
def test_the_seeds_needed_give_their_power_where_one_side_hardly_varies(gap):
    spread, rng = np.array([-1, 0, 1]), np.random.default_rng(0)
    n = intervals.infer(np.subtract, spread + gap, spread / 100).seeds_needed()
    tests = stats.ttest_ind(rng.normal(gap, 1, (n, 20_000)), rng.normal(0, 0.01, (n, 20_000)), equal_var=False)
    assert 0.79 < (tests.pvalue < 0.1).mean() < 0.95


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_fits_the_page_and_keeps_a_user_s_text(tmp_path, cli):
    labels = [
        "SSDE β=0.5",
        "基线",
        "Łódź ą 🙂 a--b",
        "W" * 100,
        "[b]",
        "*",
        *(f"method {index}" for index in range(50)),
    ]
    for index, label in enumerate(labels):
        for seed in range(3 if index < 4 else 1):
            options = {"ssde.beta": index / 100, "protocol.reset_critic": False}
            write(tmp_path / f"runs/{index}-{seed}", 0.3 + seed / 7, label, seed=seed, options=options)
    commands = ["report"], ["compare", "--against=基线"]
    text = "".join(cli(*command, tmp_path / "runs", "--format=latex")[1] for command in commands)
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{text}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0 and "Overfull" not in log and "too large" not in log, log[-3000:]
    assert r"SSDE $\beta$=0.5" in text and "a-{}-b" in text and r"\textbf" in text and r"\hline" not in text


def test_a_user_s_font_is_kept(tmp_path):
    write(tmp_path)
    for name, value in (("font.family", ["DejaVu Serif"]), ("font.sans-serif", ["STIXGeneral"])):
        with matplotlib.rc_context({name: value}):
            (figure := ssde.plot(tmp_path)).savefig(io.BytesIO(), format="svg")
            assert figure.legends[0].get_texts()[0].get_fontname() == value[0]
