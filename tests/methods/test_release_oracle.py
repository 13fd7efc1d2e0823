"""`ssde-released` against numbers that were recorded from the authors' own training loop, on three made-up tasks.

The recording is no part of the project, so this may be skipped.
"""

from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import jax
import numpy as np
import pytest

import ssde
from ssde.allocation.subnetwork import scatter
from ssde.methods.ssde_released import pre_activation_scores
from ssde.nn.actor import Layer, gaussian
from ssde.sac.agent import TrainState
from ssde.sac.critic import Critic
from ssde.sac.learning import new_agent
from ssde.sac.losses import Noise, squash
from ssde.sac.replay import Batch
from ssde.sac.update import Draws, Losses, jitted_update
from ssde.training.fixed_data import context_at
from ssde.training.loop import make_spec

FILE = Path(__file__).parents[3] / "shared" / "release-oracle" / "ssde_release.npz"
pytestmark = pytest.mark.skipif(not FILE.exists(), reason="the recording is not here")
SIZES = {f"sac.{name}": 16 for name in ("dense_width", "critic_width", "batch_size")}
SIZES |= {"sac.sparse_width": 48, "ssde.distil": 1e-5}
UPDATES, RESET_AFTER = 20, 10


@pytest.fixture(scope="module")
def then():
    with np.load(FILE) as file:
        return dict(file)


def close(found, expected, tolerance=1e-5):
    pairs = zip(jax.tree.leaves(found), jax.tree.leaves(expected), strict=True)
    for ours, theirs in pairs:
        np.testing.assert_allclose(ours, theirs, atol=tolerance, rtol=tolerance)


def actor(then, name):
    return tuple(Layer(then[f"{name}/w{i}"], then[f"{name}/b{i}"]) for i in range(5))


def critics(then, name):
    def layers(k, weight, bias):
        return tuple(Layer(then[f"{name}/{weight}{i}"][k], then[f"{name}/{bias}{i}"][k]) for i in range(4))

    head = Layer(then[f"{name}/w4"][:, None], then[f"{name}/b4"][:, None])
    return tuple(
        Critic(layers(k, "w", "b"), layers(k, "scale", "shift"), Layer(head.weight[k], head.bias[k])) for k in (0, 1)
    )


def draws(then, task, update):
    """One update's data, as one round of one critic update."""
    row = {name: then[f"task{task}/{name}"][update] for name in ("observation", "action", "reward", "next_observation")}
    batch = Batch(**row, discount=np.full(16, 0.99, np.float32), task=np.int32(task))
    noise = (Noise(then[f"task{task}/{of}_noise"][update], np.zeros(2, np.uint32)) for of in ("critic", "actor"))
    return jax.tree.map(lambda leaf: leaf[None, None], Draws(batch, *noise))


class Recorded:
    """A buffer that gives the recorded states."""

    def __init__(self, then, task):
        self.distilled, self.scored = (
            then.get(f"task{task}/distil_observations"),
            then[f"task{task}/reset_observations"],
        )

    def __len__(self):
        return int(self.distilled is not None)

    def sample(self, rng, *shape):
        return SimpleNamespace(observation=self.distilled)

    def latest(self, count):
        return SimpleNamespace(observation=self.scored)


def test_three_tasks_in_a_row_give_the_release_s_weights_losses_and_policies(then):
    plan = ssde.Config("ssde-released", "triplet1-v1", "paper", 0, SIZES).resolve()
    spec, rng, first = make_spec(plan), np.random.default_rng(0), actor(then, "initial_actor")
    method = plan.method_class.create(spec, plan, rng).replace(
        units=then["units"],
        weights=tuple(layer.weight for layer in first),
        biases=tuple(layer.bias[None] for layer in first),
        first_head=first[-1].weight,
    )

    def outputs(networks):
        return np.array([gaussian(network, spec.form, then["probe"]) for network in networks])

    def full():
        return scatter(method.full(task), method.units[task], agent.actor.params)

    for task in range(3):
        name, context = f"task{task}", context_at(plan, Recorded(then, task), task)
        start = critics(then, f"{name}/initial_critics")
        method, agent = method.begin_task(new_agent(method, rng).with_critics(TrainState.fresh(start), start), context)
        close(full(), actor(then, f"{name}/start_actor"))
        close(outputs([method.policy(agent.actor.params, task)])[0], then[f"{name}/start_policy"])
        if task:
            close(outputs(method.explorers(agent.actor.params, context)), then[f"{name}/warmup_policies"])

        for update in range(UPDATES):
            arguments = draws(then, task, update), np.float32(plan.sac.learning_rate), 1
            agent, losses = jax.device_get(jitted_update(plan.sac)(agent, method, *arguments))
            close(list(losses[:3]), [then[f"{name}/{each}"][update] for each in Losses._fields[:3]], 1e-4)
            close(agent.log_temperatures.params[task], then[f"{name}/log_temperature"][update])
            if update + 1 == RESET_AFTER:
                close(full(), actor(then, f"{name}/before_reset"))
                network = method.policy(agent.actor.params, task)
                scores = pre_activation_scores(network, spec.form, then[f"{name}/reset_observations"])
                close(scores, [then[f"{name}/scores{i}"] for i in range(5)], 1e-3)
                method, agent = method.after_episode(agent, replace(context, step=80_000))
                close(full(), actor(then, f"{name}/after_reset"))

        close(full(), actor(then, f"{name}/final_actor"))
        close(agent.critics.params, critics(then, f"{name}/final_critics"))
        close(agent.target_critics, critics(then, f"{name}/final_target_critics"))
        method, agent = method.end_task(agent, context)
        close(outputs(method.policy(agent.actor.params, k) for k in range(task + 1)), then[f"{name}/final_policies"])


def test_actions_in_the_tails_have_the_release_s_density(then):
    mean, std, noise = (then[f"tails/{name}"] for name in ("mean", "std", "noise"))
    close(squash(mean, std, noise, True), (then["tails/action"], then["tails/logp"]), 1e-4)
    gradients = jax.grad(lambda *each: squash(*each, noise, True)[1].sum(), (0, 1))(mean, std)
    close(gradients, (then["tails/dmean"], then["tails/dstd"]), 1e-4)
