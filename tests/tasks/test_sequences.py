import numpy as np
import pytest

import ssde
from ssde.tasks.envs import sizes
from ssde.tasks.sequences import SEQUENCES, find_sequence
from tests.helpers import probe_sequence

CLEAN = "tasks:\n  - env: window-close\n  - env: drawer-close\n    description: Shut a café drawer.\n    steps: 40000\n"


def read(tmp_path, content):
    (tmp_path / "mine.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return find_sequence(tmp_path / "mine.yaml")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("  ", "\N{NO-BREAK SPACE}" * 2),
        CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", " \t\n"),
        CLEAN.replace("tasks", "Tasks").replace("env", "ENV").replace("window-close", "Window_Close-v3"),
        CLEAN.replace("40000", "4e4"),
        CLEAN.replace("40000", "'40_000'"),
        CLEAN.replace("env: window-close", "window-close"),
    ],
)
def test_a_file_as_people_save_it(tmp_path, content):
    tasks = [tuple(task.model_dump().values()) for task in read(tmp_path, content).tasks]
    assert tasks == [("window-close", "Push and close a window.", None), ("drawer-close", "Shut a café drawer.", 40000)]


BOMB = "a: &a [0,0,0,0,0,0,0,0,0]\n" + "".join(
    f"{b}: &{b} [{f'*{a},' * 9}]\n" for a, b in zip("abcdefgh", "bcdefghi", strict=True)
)
MERGES = "a0: &a0 {k: 1}\n" + "".join(f"a{i + 1}: &a{i + 1} {{<<: [{f'*a{i},' * 9}]}}\n" for i in range(12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("# nothing\n", "empty"),
        (CLEAN.encode("cp1252"), "Save it as UTF-8"),
        (CLEAN.encode("utf-16-le"), "Save it as UTF-8"),
        ("benchmark: atari\ntasks: [pong]", "Unknown benchmark"),
        ("benchmark: absent:Suite\ntasks: [pong]", "Cannot import absent:Suite"),
        ("benchmark: ssde:Config\ntasks: [pong]", "no subclass"),
        ("tasks: []", "at least 1"),
        ("tasks:\n\t- push", "line 2"),
        ("- push", "name: value"),
        ("task: [push]", "Did you mean 'tasks'"),
        ("tasks: [push]\ntasks: [hammer]", "duplicate"),
        ("tasks: [push]\nTasks: [hammer]", "letter case"),
        ("tasks: [push, windw-close]", "task 2.*Did you mean 'window-close'"),
        ("tasks: [{env: push, step: 5}]", "Did you mean 'steps'"),
        ("tasks: [{env: push, steps: -5}]", "steps"),
        ("tasks: [{env: push, steps: .nan}]", "steps"),
        ("tasks: [{env: push, steps: true}]", "steps"),
        ("tasks: [{steps: 5}]", "'env' is missing"),
        ("tasks: [push, 'gym:Pendulum-v1']", "different spaces"),
        ("tasks: !!python/object/apply:os.getcwd []", "Not valid YAML"),
        ("tasks: &a [*a]", "refers to itself"),
        pytest.param(BOMB, "limit", id="aliases"),
        pytest.param(MERGES, "limit", id="merges"),
        pytest.param("tasks: [" + "push, " * 1001 + "]", "1,001 tasks, and the limit", id="long"),
        pytest.param("#" * 300_000, "limit", id="large"),
    ],
)
def test_a_bad_file_gets_an_error_that_names_it(tmp_path, content, message):
    with pytest.raises(ssde.UserError, match=rf"mine\.yaml: .*{message}"):
        read(tmp_path, content)


def test_the_built_in_sequences():
    cw10, cw20 = find_sequence("cw10"), find_sequence("CW20-v1")
    assert (cw10.tasks[0].env, cw10.tasks[4].env, len(cw10.tasks)) == ("hammer", "stick-pull", 10)
    assert cw20.envs == [f"cw:{env}" for env in cw10.envs] * 2
    assert [task.description for task in cw20.tasks] == [task.description for task in cw10.tasks] * 2
    assert (sizes(cw10), sizes(cw20)) == ((39, 4), (12, 4))
    assert (
        sorted(find_sequence("cw10-order2-v1").envs)
        == sorted(find_sequence("cw10-order3-v1").envs)
        == sorted(cw20.envs[:10])
    )
    assert all(task.description for name in SEQUENCES for task in find_sequence(name).tasks)


def test_gym_tasks_must_fit_one_network(tmp_path):
    with pytest.raises(ssde.UserError, match=r"Follow-v0 has 2 and 1.*Wide-v0 has 3 and 1"):
        sizes(find_sequence(probe_sequence(tmp_path, "Follow", "Wide")))
    with pytest.raises(ssde.UserError, match="continuous"):
        ssde.make_env("gym:CartPole-v1")
    with pytest.raises(ssde.UserError, match="Pendulum"):
        ssde.make_env("gym:Pendulm-v1")


def test_gym_actions_are_rescaled_and_held():
    env = ssde.make_env("gym:tests.probes:Follow-v0", action_repeat=4)
    x = env.reset(seed=0)[0][0]
    results = [env.step(np.float32([0.5])) for _ in range(3)]
    assert [result[4]["steps"] for result in results] == [4, 4, 2]
    assert results[0][1] == pytest.approx(-4 * (1 - x) ** 2, rel=1e-5)
