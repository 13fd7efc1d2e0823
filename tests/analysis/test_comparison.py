"""`ssde compare`, `ssde plot`, labels, permutations and the book's own runs."""

import io
import json
import shutil
import subprocess
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ssde
from ssde.analysis import intervals
from ssde.analysis.plots.kinds import KINDS
from ssde.records import book_runs
from ssde.records.run import find_runs
from tests.helpers import ROOT, write_record

FINALS = {"ssde": [0.9, 0.8, 0.85, 0.95], "l2": [0.5, 0.7, 0.6], "ewc": [0.8, 0.9, 0.7], "mas": [0.95]}
AWKWARD = "_50% $x$ & {y} #1 \\bad ~^"


def write(root, method, finals, label=None, **keywords):
    for seed, final in enumerate(finals):
        folder = root / f"{method}{keywords}{seed}"
        sizes = [[3000, 3, "parameter_count", 1000.0 * len(method)]]
        run = write_record(folder, [[final / 2, final]] * 3, None, method, seed, diagnostics=sizes, **keywords)
        if label:
            (folder / "run.json").write_text(json.dumps(run.record | {"label": label}))


@pytest.fixture
def runs(tmp_path):
    for method, finals in FINALS.items():
        write(tmp_path / "runs", method, finals, AWKWARD if method == "l2" else None)
    return tmp_path / "runs"


def test_differences_are_welch_s_and_corrected_by_holm(runs, cli):
    found = json.loads(cli("compare", runs, "--against", "SSDE", "--format", "json")[1])["comparisons"]
    assert [each["label"] for each in found] == ["ewc", AWKWARD, "mas"]
    for each, method in zip(found, ("ewc", "l2"), strict=False):
        welch = stats.ttest_ind(FINALS[method], FINALS["ssde"], equal_var=False)
        assert [each["low"], each["high"], each["p"]] == pytest.approx([*welch.confidence_interval(0.9), welch.pvalue])
    assert [found[0]["p_holm"], found[1]["p_holm"]] == pytest.approx([found[0]["p"], 2 * found[1]["p"]])
    assert [found[2][key] for key in ("value", "n", "low", "p")] == [pytest.approx(0.075), 1, None, None]
    from_csv = pd.read_csv(io.StringIO(cli("compare", runs, "--against", "ssde", "--format", "csv")[1]))
    assert from_csv["value"].tolist() == pytest.approx(ssde.compare(find_runs(runs), "ssde")["value"].tolist())


@pytest.mark.parametrize("gap", [0.3, 1, 2])
def test_the_seeds_needed_give_the_stated_power(gap):
    needed = intervals.infer(np.subtract, np.array([-1, 0, 1]) + gap, np.array([-1, 0, 1])).seeds_needed()

    def power(n):
        return stats.nct.sf(stats.t.ppf(0.95, 2 * n - 2), 2 * n - 2, gap * (n / 2) ** 0.5)

    assert power(needed) > 0.795 and power(needed - 1) < 0.805


@pytest.mark.parametrize(("metric", "best"), [("P", "MAS"), ("F", "SSDE")])
def test_the_latex_has_the_best_in_bold(runs, cli, metric, best):
    write_record(runs / "forgets", [[1]] * 3, [0, 0], "finetune")
    bold = [
        line
        for line in cli("compare", runs, "--against=ssde", "--format=latex", "--metric", metric)[1].splitlines()
        if "textbf" in line
    ]
    assert bold[0].removeprefix(r"\raggedright ").startswith(best) and not any("Fine" in line for line in bold)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_the_page(runs, tmp_path, cli):
    table = cli("compare", runs, "--against=ssde", "--format=latex")[1]
    assert table.count(r"\begin{tabular}") == 1
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--against=sdde"], "Did you mean 'ssde'"),
        (["--against=ssde", "--metric=ft"], "no FT"),
        (["--against=ssde", "--sequence=cw10"], "cw3"),
    ],
)
def test_a_mistake_is_named(runs, cli, flags, message):
    code, _, error = cli("compare", runs, *flags)
    assert (code, message in error) == (2, True), error


def test_presets_are_never_mixed_and_unfinished_runs_are_named(runs, cli):
    write(runs, "ssde", [0.1], preset="quick")
    write(runs, "hat", [0.1], status="running")
    assert "Choose with --sequence and --preset" in cli("compare", runs, "--against=ssde")[2]
    code, _, error = cli("compare", runs, "--against=ssde", "--preset=smoke")
    assert (code, "not finished" in error) == (0, True)


@pytest.mark.parametrize("kind", KINDS)
def test_every_group_has_its_own_name_and_look(runs, tmp_path, cli, kind):
    for beta in (0.1, 0.7):
        write(runs, "ssde", [beta] * 3, options={"ssde.beta": beta})
    for method in ("vcl", "hat"):
        write(runs, method, [0.3], "Mine")
    figure = ssde.plot(runs, kind)
    figure.savefig(io.BytesIO(), format="svg")
    texts = figure.axes[0].get_yticklabels() if kind == "summary" else figure.legends[0].get_texts()
    names = {text.get_text().lstrip("\N{ZERO WIDTH SPACE}").partition("\n[")[0] for text in texts}
    assert len(names) == len({line.get_color() for line in figure.axes[0].lines}) == 8
    assert {f"{AWKWARD} (n = 3)", "SSDE (ssde.beta=0.1) (n = 3)", "Mine (vcl) (n = 1)"} < names


def test_a_band_is_student_s_interval_and_a_figure_is_written(tmp_path, cli):
    write(tmp_path, "ssde", FINALS["ssde"])
    (band,) = ssde.plot(tmp_path, "tasks").axes[0].collections
    corners = band.get_paths()[0].vertices
    expected = stats.ttest_1samp(FINALS["ssde"], 0).confidence_interval(0.9)
    assert np.unique(corners[corners[:, 0] == 1000, 1]) == pytest.approx(expected)
    assert (
        cli("plot", tmp_path, "--out", tmp_path / "a.PDF")[0] == 0 and (tmp_path / "a.PDF").read_bytes()[:4] == b"%PDF"
    )
    assert cli("plot", tmp_path, "--out", tmp_path / "a.docx")[0] == 2


def test_a_label_can_change_without_a_rerun(smoke_run, tmp_path, cli):
    folder = shutil.copytree(smoke_run.folder, tmp_path / "out/cw3/smoke/ssde/seed0")
    assert "First" in cli("run", "--preset=smoke", "--out", folder, "--label", "First")[1]
    (tmp_path / "e.yaml").write_text("methods: ssde\nsequences: cw3\npreset: smoke\nreferences: off\nlabel: Second")
    assert cli("sweep", tmp_path / "e.yaml", "--out", tmp_path / "out")[0] == 0
    assert ssde.load_run(folder).record == smoke_run.record | {"label": "Second"}
    assert cli("run", "--preset=smoke", "--out", folder, "--label", "two\nlines")[0] == 2


def test_permuted_runs_are_one_group_whose_tasks_line_up(tmp_path, cli):
    worth, orders = {"faucet-close": 0.2, "handle-press-side": 0.5, "window-close": 0.8}, set()
    for seed in range(4):
        orders.add(order := tuple(ssde.Config(seed=seed, options={"protocol.permute": True}).resolve().sequence.envs))
        write_record(
            tmp_path / str(seed), [[worth[task]] for task in order], seed=seed, options={"protocol.permute": True}
        )
    write_record(tmp_path / "reference", [[value / 2] for value in worth.values()], method="single-task")
    _, group = json.loads(cli("report", tmp_path, "--format", "json")[1])["groups"]
    assert (len(orders) > 1, group["n"], group["marks"]) == (True, 4, [])
    assert {task["task"]: task["P"] for task in group["tasks"]} == pytest.approx(worth)
    assert group["FT"]["value"] == pytest.approx((0.1 / 0.9 + 0.25 / 0.75 + 0.4 / 0.6) / 3)
    assert [axes.lines[-1].get_xydata().tolist() for axes in ssde.plot(tmp_path, "tasks").axes] == [
        [[1000, pytest.approx(v)]] for v in worth.values()
    ]


def test_the_package_carries_what_results_holds():
    archive = zipfile.ZipFile(book_runs.ARCHIVE)
    expected = book_runs.archive_contents(find_runs(ROOT / "results"), ROOT / "results")
    assert {name: archive.read(name) for name in archive.namelist()} == expected, "python -m tools.keep_runs"
    assert book_runs.ARCHIVE.stat().st_size < 5e6


def test_the_book_s_runs_stand_beside_a_user_s_and_give_the_reference(tmp_path, cli):
    write(tmp_path, "ssde", [0.1], preset="quick")

    def groups(*arguments):
        return {each["label"]: each for each in json.loads(cli("report", *arguments, "--format", "json")[1])["groups"]}

    found, stored = groups(tmp_path, "--with-book"), groups(ROOT / "results/cw3")
    assert (found["ssde"]["n"], found["ssde"]["FT"] is not None) == (1, True)
    assert all(found["ssde (book)"][key] == stored["ssde"][key] for key in ("P", "FT", "parameters"))
    assert ssde.compare(tmp_path, "ssde", with_book=True).set_index("label")["value"]["ssde (book)"] > 0.5
    write(tmp_path / "other", "ssde", [0.1])
    assert "The book has no runs of cw3 at smoke" in cli("report", tmp_path / "other", "--with-book")[2]


@pytest.mark.parametrize(
    ("options", "variants"),
    [
        ({}, []),
        ({"sac.sparse_width": 128}, ["sac.sparse_width=192", "sac.sparse_width=96"]),
        (
            {"protocol.reset_critic": False, "ssde.explore_with_earlier": True},
            [
                "protocol.reset_critic=False",
                "protocol.reset_critic=False, ssde.explore_with_earlier=True",
                "ssde.explore_with_earlier=True",
            ],
        ),
    ],
)
def test_the_book_s_variants_come_with_a_run_that_changes_the_same_options(tmp_path, options, variants):
    write_record(tmp_path, [[0.5]] * 10, sequence="cw10-mw3", preset="matched", options=options)
    labels = ssde.compare(tmp_path, "packnet", with_book=True)["label"]
    assert {label for label in labels if "=" in label and "book" in label} == {f"ssde ({v}, book)" for v in variants}
    assert {"ssde (book)", "reset-distill (book)", "recall (book)"} <= set(labels)
