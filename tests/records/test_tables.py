"""Records that went through a spreadsheet."""

import json

import numpy as np
import pandas as pd
import pytest

import ssde
from tests.helpers import probe_sequence, write_record

CURVES, FINALS = [[0.2, 1.0], [0.6, 0.8], [0.0, 0.6]], [0.4, 0.9]
LOGGED = [[step, position, "parameter_count", 10.0 * step] for position, step in enumerate((1000, 2000, 3000), 1)]


@pytest.fixture
def folder(tmp_path):
    return write_record(tmp_path / "run", CURVES, FINALS, diagnostics=LOGGED).folder


def shuffled(text):
    header, *rows = text.splitlines(keepends=True)
    return header + "".join(np.random.default_rng(0).permutation(rows))


def with_columns_moved(text):
    return "".join(",".join(["note", *reversed(line.split(","))]) + "\n" for line in text.splitlines())


@pytest.mark.parametrize(
    "save",
    [
        shuffled,
        lambda text: "".join([text.splitlines(True)[0], *reversed(text.splitlines(True)[1:])]),
        lambda text: "\N{ZERO WIDTH NO-BREAK SPACE}" + text.replace("\n", "\r\n"),
        lambda text: text + ",,,\n\n",
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("step", " Step"),
        lambda text: text.replace("1000,", "1.0E+03,"),
        with_columns_moved,
    ],
)
def test_a_table_saved_another_way_gives_the_same_report(folder, cli, save):
    before = cli("report", folder, "--format", "json")
    assert json.loads(before[1])["groups"][0]["P"]["value"] == pytest.approx(1.9 / 3)
    for path in folder.glob("*.csv"):
        path.write_bytes(save(path.read_text()).encode())
    assert cli("report", folder, "--format", "json") == before


@pytest.mark.parametrize(
    ("column", "cell", "message"),
    [
        ("success_any", "95", "row 4: success_any is 95, and must be a share from 0 to 1"),
        ("success_any", "", "row 4: success_any is blank"),
        ("success_any", "95%", "row 4: success_any is '95%', and must be a number"),
        ("success_last", "-0.1", "row 4: success_last is -0.1"),
        ("mean_return", "", "row 4: mean_return is blank"),
        ("mean_return", "inf", "row 4: mean_return is inf"),
        ("step", "", "row 4: step is blank"),
        ("step", "1.5", "row 4: step is 1.5, and must be a whole number"),
        ("step", "2000", "row 5: step is '2000', and must be the step of only one evaluation"),
        ("position", "4", "row 4: position is '4', and must be from 1 to 3"),
        ("training_position", "0", "row 4: training_position"),
        ("task", "", "row 4: task is blank"),
    ],
)
def test_a_wrong_cell_is_refused_with_its_row(folder, cli, column, cell, message):
    table = pd.read_csv(folder / "evaluations.csv", dtype=str)
    table.loc[2, column] = cell
    table.to_csv(folder / "evaluations.csv", index=False)
    code, _, error = cli("report", folder)
    assert (code, message in error) == (2, True), error


@pytest.mark.parametrize(
    ("save", "message"),
    [
        (lambda text: text.replace(",", ";").encode(), "semicolons"),
        (lambda text: text.replace(",", ";").replace(".", ",").encode(), "semicolons"),
        (lambda text: text.replace(",", "\t").encode(), "tabs"),
        (lambda text: text.encode("utf-16"), "not UTF-8"),
        (lambda text: text.replace("episodes", "count").encode(), "column episodes"),
    ],
)
def test_another_format_is_refused_with_its_true_cause(folder, cli, save, message):
    (folder / "evaluations.csv").write_bytes(save((folder / "evaluations.csv").read_text()))
    code, _, error = cli("report", folder)
    assert (code, message in error) == (2, True), error


def test_format_1_cannot_tell_a_missing_newline_from_a_cut(folder, cli):
    record = json.loads((folder / "run.json").read_text())
    del record["last_rows"]
    (folder / "run.json").write_text(json.dumps(record))
    (folder / "evaluations.csv").write_text((folder / "evaluations.csv").read_text().rstrip())
    assert "no final newline" in cli("report", folder)[2]


def test_a_blank_in_a_user_s_environment_is_refused_where_it_would_be_scored(tmp_path, cli):
    run = write_record(tmp_path / "run", [[0.5, 1.0]], sequence=probe_sequence(tmp_path, "Follow"), method="finetune")
    text = (run.folder / "evaluations.csv").read_text()
    for edited, message in ((",,0.0,1.0", "row 2: success_any is blank"), (",,,", "position 1 at step 500")):
        (run.folder / "evaluations.csv").write_text(text.replace(",0.5,0.0,1.0", edited))
        assert message in cli("report", run.folder)[2]
    assert len(ssde.load_run(run.folder).evaluations) == 2
