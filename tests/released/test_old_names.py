"""What the first release's notebooks, guide, examples and methods imported still works."""

import ast
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

import ssde
from ssde import old_names
from ssde.nn.actor import ActorConfig
from ssde.training.fixed_data import start_of_task
from tests.helpers import ROOT

IMPORTS = ROOT / "tests/released/imports.txt"


def test_every_released_import_works_in_a_new_process():
    assert len(IMPORTS.read_text().splitlines()) > 40
    done = subprocess.run([sys.executable, "-c", IMPORTS.read_text()], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_old_name_is_today_s_object_and_a_wrong_one_still_fails():
    assert import_module("ssde.sac.actor").Form is ActorConfig
    for statement in ("from ssde.sac.actor import Absent", "import ssde.sac.absent"):
        with pytest.raises(ImportError):
            exec(statement)


def test_every_entry_leads_somewhere():
    homes = [vars(import_module(f"ssde.{home}")) for each in old_names.MOVED.values() for home in each.split()]
    assert [new for new in old_names.RENAMED.values() if not any(new in home for home in homes)] == []


def test_functions_with_other_arguments_take_their_old_ones(tmp_path):
    from ssde.grapa.config import Config
    from ssde.grapa.launch import run

    from ssde.methods import dormant

    assert run(
        Config("separate", "digits", "smoke", 0, {"data.classes_per_task": 10}), tmp_path, download=False
    ).finished
    method, agent, buffer = start_of_task(ssde.Config("ssde", "cw3", "smoke").resolve(), task=1)
    arguments = method.policy(agent.actor.params, 1), method.spec.form, buffer.latest(9).observation
    assert [len(dormant.sensitivity_scores(*arguments, flag)) for flag in (False, True)] == [2, 3]
    assert set(method.strength[1].weight.flat) == {0, np.float32(0.3), 1}
    assert method.free_weights(0)[1].weight.all()


def test_the_package_itself_uses_no_old_module_or_name():
    used = set()
    for file in (
        file for folder in ("ssde", "tools", "notebooks", "examples") for file in (ROOT / folder).rglob("*.py")
    ):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.removeprefix("ssde.") in old_names.MOVED:
                used |= {(node.module, alias.name) for alias in node.names}
    assert used and [pair for pair in used if pair[1] not in vars(import_module(pair[0]))] == []
