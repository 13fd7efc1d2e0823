"""What a released version offered and stored still works. Never edit the files beside this one to pass."""

import csv
import json
import shutil
import zipfile
from typing import NamedTuple

import numpy as np
import pytest

import ssde
from ssde.analysis.groups import Group
from ssde.analysis.setting import Setting
from ssde.config.options import build_sections, flatten
from ssde.config.settings import SECTIONS, Budget
from ssde.grapa import settings as grapa
from ssde.grapa.plan import Config as ImageConfig
from ssde.records import checkpoint, checkpoint_tags
from ssde.records.migrate import upgraded
from ssde.records.run import FORMAT_VERSION, TABLES
from ssde.revisions import REVISIONS
from ssde.tasks.envs import find_benchmark
from tests.helpers import write_record
from tools import released_interface
from tools.released_runs import OUTPUTS, RUNS, STORED

FORMATS = [STORED / f"format{version}" for version in range(1, FORMAT_VERSION + 1)]


def test_nothing_is_gone_from_the_interface():
    released = released_interface.released()
    assert "ssde.run(config, out)" in released
    assert sorted(released - released_interface.current()) == []


def test_all_of_today_s_interface_is_listed():
    assert sorted(released_interface.current() - released_interface.released()) == [], (
        "python -m tools.released_interface"
    )


@pytest.mark.parametrize(
    ("later", "breaks"),
    [
        (lambda a, b=1, c=2, *, d=3, e=4: None, False),
        (lambda a, c=2, b=1, *, d=3: None, True),
        (lambda a, b=2, *, d=3: None, True),
        (lambda a, b=1, *, d=3, e: None, True),
        (lambda a, *, b=1, d=3: None, True),
        (lambda x, b=1, *, d=3: None, True),
        (lambda a, b=1: None, True),
    ],
)
def test_the_list_tells_a_break_from_an_addition(later, breaks):
    before = set(released_interface.signature("f", lambda a, b=1, *, d=3: None))
    assert bool(before - set(released_interface.signature("f", later))) == breaks


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_stored_policy_acts_as_it_did(stored):
    with np.load(stored / OUTPUTS) as then:
        now = ssde.load_run(stored / "robot").policy(position=1)(then["observations"])
        np.testing.assert_allclose(now, [then["mean"], then["std"]], rtol=1e-4, atol=1e-5)


def goes_on(config, folder):
    before = ssde.load_run(folder)
    assert before.status == "interrupted"
    lengths = {name: len([*csv.reader((folder / f"{name}.csv").read_text().splitlines())]) - 1 for name in TABLES}
    tables = {name: getattr(before, name) for name in TABLES}
    after = ssde.run(config, folder)
    assert after.finished and after.record["format_version"] == FORMAT_VERSION
    for name, old in tables.items():
        new = getattr(after, name)
        assert 0 < lengths[name] == len(old) < len(new)
        assert new[: len(old)].equals(old)
    return after


@pytest.mark.parametrize("name", RUNS)
@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_stored_run_opens_whole_and_goes_on(stored, name, tmp_path, cli, monkeypatch):
    for part, number in ssde.load_run(stored / name).record.get("revisions", {}).items():
        monkeypatch.setitem(REVISIONS, part, number)  # a stale run opens, but is not resumed
    goes_on(RUNS[name], shutil.copytree(stored / name, tmp_path / name))
    assert cli("report", tmp_path)[0] == 0


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_stored_run_is_not_taken_for_one_that_changed_a_later_setting(stored):
    run = ssde.load_run(stored / "robot")
    setting = Setting(run.config["sequence"], run.config["preset"], (Group((run,)),), ())
    method, changes = run.config["method"], run.config["changes"]
    assert setting.find(method, changes)
    for section, model in SECTIONS.items():
        for name in model.model_fields:
            assert setting.find(method, changes | {f"{section}.{name}": "another value"}) is None


EVERY_METHOD = zipfile.Path(STORED / "format1/every-method.zip")
"""Half-done runs by the first release, with the task file and the plug-in that they name."""


@pytest.mark.parametrize(
    "name", [f"{kind}/{run.name}" for kind in ("run", "grapa") for run in (EVERY_METHOD / kind).iterdir()]
)
def test_every_method_s_half_done_run_of_format_1_goes_on(name, tmp_path, cli):
    archive = EVERY_METHOD.root
    archive.extractall(
        tmp_path, [file for file in archive.namelist() if file.startswith(f"{name}/") or "/" not in file]
    )
    kind, method = name.replace("plugin", "Keeper").split("/")
    if kind == "grapa":
        run = goes_on(ImageConfig(method, "digits", "smoke", 0), tmp_path / name)
    else:
        method = f"{tmp_path}/plugin.py:Keeper" if method == "Keeper" else method
        config = ssde.Config(method, tmp_path / "two.yaml", "smoke", 0)
        if method in ("cotasp", "ssde-released"):  # these have changed since, so they open but do not resume
            assert len(ssde.load_run(tmp_path / name).evaluations) and cli("report", tmp_path)[0] == 0
            assert checkpoint.load(tmp_path / name / "checkpoint.npz")["method"]
            with pytest.raises(ssde.UserError, match=f"revision of method/{method} is 1 there"):
                ssde.run(config, tmp_path / name)
            return
        run = goes_on(config, tmp_path / name)
        assert not config.resolve().method_class.never_forgets or run.diagnostic("mean_drift")["value"].tolist() == [0]
    assert json.loads(cli("status", tmp_path, "--json")[1])["runs"][0]["freshness"] == "unknown"
    assert cli("report", tmp_path)[0] == 0
    structure = np.load(run.folder / "checkpoint.npz")["structure"].tobytes().decode()
    assert '"tag"' in structure and not any(path in structure for path in ('"module"', "ssde.", "_src"))
    checkpoint.load(run.folder / "checkpoint.npz")
    if name == "run/plugin":
        assert len(run.diagnostic("noted")) == 1
        (tmp_path / "plugin.py").write_text((tmp_path / "plugin.py").read_text() + "EDITED = True\n")
        with pytest.raises(ssde.UserError, match="source of plugin"):
            ssde.run(config, run.folder)


class Moved(NamedTuple):
    weight: np.ndarray
    bias: np.ndarray


@pytest.mark.parametrize("stored", FORMATS, ids=lambda path: path.name)
def test_a_checkpoint_opens_after_a_class_has_moved(stored, monkeypatch):
    monkeypatch.setitem(checkpoint_tags.TAGS, "layer", f"{__name__}.Moved")
    monkeypatch.delattr("ssde.nn.actor.Layer")
    monkeypatch.delattr("optax._src.transform.ScaleByAdamState")
    assert type(checkpoint.load(stored / "robot/checkpoint.npz")["agent"].actor.params[0]) is Moved


def test_no_released_preset_has_changed_a_value():
    for name, values in json.loads((STORED / "presets.json").read_text()).items():
        preset, benchmark = name.split(" on ")
        if benchmark == "images":
            now = build_sections(grapa.SCHEMA, grapa.PRESETS[preset])
        else:
            now = build_sections({"": Budget, **SECTIONS}, find_benchmark(benchmark).preset_values(preset))
        assert values.items() <= flatten(now).items(), name


def as_stored(folder, **config):
    """The robot's run of format 2, as if it had been made with these settings."""
    record = json.loads((shutil.copytree(STORED / "format2/robot", folder) / "run.json").read_text())
    (folder / "run.json").write_text(json.dumps(record | {"config": record["config"] | config}))


@pytest.mark.parametrize("name", ["cw10", "cw20", "cw10-order3", "triplet8"])
def test_an_earlier_run_of_a_name_that_moved_gets_the_name_of_its_own_tasks(name, tmp_path):
    as_stored(tmp_path / "old", sequence=f"{name}-v1", benchmark="metaworld-v1")
    before = (tmp_path / "old/run.json").read_bytes()
    assert ssde.load_run(tmp_path / "old").config["sequence"] == f"{name}-mw3"
    assert ssde.Config(sequence=f"{name}-mw3").resolve().sequence.benchmark == "metaworld-v1"
    with pytest.raises(ssde.UserError, match=f"sequence is '{name}-mw3' there"):
        ssde.run(ssde.Config("ssde", f"{name}-v1", "smoke"), tmp_path / "old")
    assert (tmp_path / "old/run.json").read_bytes() == before


def test_earlier_and_new_runs_of_one_name_are_reported_apart_and_not_compared(tmp_path, cli):
    for folder, sequence in (("old", "triplet1-mw3"), ("new", "triplet1-v1")):
        write_record(tmp_path / folder, [[1]] * 3, sequence=sequence)
    path = tmp_path / "old/run.json"
    path.write_text(path.read_text().replace("triplet1-mw3", "triplet1-v1"))
    groups = json.loads(cli("report", tmp_path, "--format", "json")[1])["groups"]
    assert [group["sequence"] for group in groups] == ["triplet1-mw3", "triplet1-v1"]
    assert "not comparable" in cli("plot", tmp_path, "--out", tmp_path / "curves.png")[2]


def test_an_earlier_run_at_paper_is_the_run_with_its_temperature_set():
    record = ssde.Config(preset="paper", options={"sac.initial_temperature": 2.718}).resolve().record()
    assert upgraded({"config": record | {"changes": {}}})["config"] == record
