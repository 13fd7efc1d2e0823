from itertools import combinations

import jax
import numpy as np
import pytest

import ssde
from ssde.methods import METHODS
from ssde.training import method_check
from ssde.training.loop import make_spec
from tests.helpers import ROOT, probe_sequence

EXAMPLE = f"{ROOT}/examples/shrink_and_perturb.py:ShrinkAndPerturb"


def shrunk_plan(method):
    return ssde.Config(method, "cw3", "smoke", 0).resolve()


@pytest.fixture
def on_probes(tmp_path, monkeypatch):
    """Options for as many episodes, decisions and updates as the check has on the simulator, which is far slower."""
    monkeypatch.setattr(method_check, "TWO_TASKS", probe_sequence(tmp_path, "LongFollow", "LongOppose").read_text())
    return {"steps_per_task": 250, "eval_every": 100, "sac.updates_per_decision": 1}


@pytest.mark.parametrize("method", [*METHODS, pytest.param(EXAMPLE, id="example")])
def test_it_trains_repeats_resumes_and_keeps_its_promise(method, request):
    options = {} if method == "ssde" else request.getfixturevalue("on_probes")
    findings = list(method_check.check_method(method, options))
    assert len(findings) >= 4
    assert [finding for finding in findings if not finding.passed] == []


def test_no_two_methods_look_alike_to_jit():
    """Equal structures may share a compiled update, and then one method trains with the other's losses."""
    structures = []
    for plan in map(shrunk_plan, METHODS):
        variant = type(plan.method_class.__name__, (plan.method_class,), {})  # the same fields, options and name
        for kind in (plan.method_class, variant):
            structures.append(jax.tree.structure(kind.create(make_spec(plan), plan, np.random.default_rng(0))))
    assert [first for first, second in combinations(structures, 2) if first == second] == []


def test_a_method_compiles_once_however_often_it_is_made_or_copied():
    plan, traces = shrunk_plan("finetune"), []
    probe = jax.jit(lambda method: traces.append(type(method)))
    for _ in range(2):
        method = plan.method_class.create(make_spec(plan), plan, np.random.default_rng(0))
        for copy in (method, method.replace(), jax.device_put(method)):
            probe(copy)
    assert traces == [plan.method_class]


FAULTY = """
import numpy as np
import jax.numpy as jnp
import ssde

class Boastful(ssde.Method):
    never_forgets = True

class Unseeded(ssde.Method):
    def new_actor(self, rng):
        return super().new_actor(np.random.default_rng())

class Secretive(ssde.Method):
    def after_episode(self, agent, context):
        object.__setattr__(self, "seen", getattr(self, "seen", 0) + 1)
        context.log("seen", self.seen)
        return self, agent

class Infinite(ssde.Method):
    def penalty(self, params, task, key):
        return jnp.nan
"""


@pytest.mark.parametrize(
    ("name", "failure"),
    [
        ("Boastful", "no forgetting"),
        ("Unseeded", "repeatable"),
        ("Secretive", "resumes exactly"),
        ("Infinite", "finite losses"),
    ],
)
def test_check_method_catches_each_fault(tmp_path, cli, on_probes, name, failure):
    (tmp_path / "faulty.py").write_text(FAULTY)
    options = (f"{key}={value}" for key, value in on_probes.items())
    code, out, _ = cli("check-method", f"{tmp_path}/faulty.py:{name}", "--set", *options)
    assert code == 1
    assert out.split("FAILED  ")[1].startswith(failure)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def", "SyntaxError"),
        ("import absent", "absent"),
        ("class A: pass", "no subclass"),
        (FAULTY, "Boastful, Unseeded"),
    ],
    ids=["syntax", "import", "no method", "other name"],
)
def test_a_bad_method_file_is_named(tmp_path, source, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(ssde.UserError, match=message):
        ssde.Config(f"{tmp_path}/mine.py:A").resolve()
