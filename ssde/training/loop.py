"""The loop over tasks. It is the same for every method, and never asks for a method's name."""

import dataclasses
import math
import time
from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np

from ssde.config.run_settings import RunSettings
from ssde.errors import RunError
from ssde.methods.base import Context, Method, stored_fields
from ssde.methods.ssde import RECENT, sensitivity_scores
from ssde.nn.actor import AnyNetwork
from ssde.nn.features import features
from ssde.nn.policy import Policy
from ssde.old_names import upgraded_fields
from ssde.plan import BaseTrainer
from ssde.records.policy import PolicyStore
from ssde.sac.agent import Agent, TrainState
from ssde.sac.hooks import Spec
from ssde.sac.learning import learn, learning_rate, new_agent, updates_per_dispatch
from ssde.sac.replay import Batch, Buffer, n_step_transitions
from ssde.seeds import stream
from ssde.tasks.envs import find_benchmark, sizes
from ssde.tasks.episodes import Episode
from ssde.training.evaluation import Evaluator, drift
from ssde.training.plasticity import plasticity
from ssde.training.schedule import Clock, Interleaved, Schedule


def make_spec(plan: RunSettings) -> Spec:
    size = sizes(plan.sequence)
    inputs = features(plan.protocol.features, np.zeros(size.observation)).size
    return Spec(plan.sac, inputs, size.action, len(plan.sequence.tasks))


def _unpaid_trial(network: AnyNetwork) -> float:
    raise RunError("context.try_out is for end_task, and no more often than the method's trial_count says.")


@dataclasses.dataclass
class _Redrawn(Sequence[Policy]):
    """One policy, whose weights are drawn anew each time that a collector takes it."""

    draw: Callable[[], Policy]

    def __len__(self) -> int:
        return 1

    def __getitem__(self, index: Any) -> Any:
        return [self.draw()][index]


class Trainer(BaseTrainer):
    """Advances a run one episode at a time. Between two episodes, `state` holds all there is to it."""

    method: Method
    agent: Agent

    def __init__(self, plan: RunSettings, policies: PolicyStore, state: dict[str, Any] | None = None) -> None:
        self.plan, self.policies, self.spec = plan, policies, make_spec(plan)
        self.observation_size = sizes(plan.sequence).observation
        capacity = min(plan.sac.buffer_size, plan.total_steps)
        self.buffer = Buffer(capacity, self.spec.inputs, self.spec.actions)
        self.schedule = (Interleaved if plan.method_class.interleaved else Schedule)(plan)
        self.benchmark = find_benchmark(plan.sequence.benchmark)
        at_once = self.schedule.tasks_at_once
        self.collector = self.benchmark.collector(plan.sequence.envs, plan.protocol, plan.sac, at_once)
        self.evaluator = Evaluator(plan)
        self.clock = Clock()
        self.rows: dict[str, list[list[Any]]] = {"evaluations": [], "diagnostics": []}
        self.losses: dict[str, float] = {}
        self._flagged: list[str] = (state or {}).get("flagged", [])
        self._on_device: tuple[Any, Any] = None, None
        if state is None:
            self.method = plan.method_class.create(self.spec, plan, stream(plan.seed, "method"))
            self._keep(jax.device_get(self.method), new_agent(self.method, stream(plan.seed, "agent")))
        else:
            fields = upgraded_fields(state["method"], stored_fields(plan.method_class))
            self.method = plan.method_class(spec=self.spec, options=plan.options, **fields)
            self.agent, self.clock = state["agent"], Clock(**state["clock"])
            self.rows, self.losses = state["rows"], state["losses"]
            self.buffer.restore(*state["buffer"])
            self.collector.state = state.get("player", {})

    @property
    def steps(self) -> int:
        return self.clock.total

    @property
    def tasks_finished(self) -> int:
        return self.clock.task

    @property
    def finished(self) -> bool:
        return self.clock.task == self.spec.tasks

    def state(self) -> dict[str, Any]:
        if not all(np.isfinite(leaf).all() for leaf in jax.tree.leaves(self.agent)):
            raise self._diverged("A weight")
        return {
            "method": {name: getattr(self.method, name) for name in stored_fields(type(self.method))},
            "agent": self.agent,
            "buffer": self.buffer.state(),
            "player": self.collector.state,
            "clock": dataclasses.asdict(self.clock),
            "rows": self.rows,
            "losses": self.losses,
            "flagged": self._flagged,
        }

    def advance(self, save_point: Callable[[], None] | None = None) -> None:
        """Collect one episode and learn from it, beginning or ending a task where that is due."""
        clock, schedule = self.clock, self.schedule
        if clock.task > schedule.last_learned:
            clock.step = self.plan.budget(clock.task)
            self._close_position()
            return
        if clock.step == 0:
            self._begin_task()
        rng, previous = stream(self.plan.seed, "training", clock.episode), clock.step
        episodes = self._collect(rng)
        if not schedule.warming_up(clock):
            self._learn(sum(len(episode.actions) for episode in episodes), rng)
        if schedule.curve_point_due(clock, previous):
            self._evaluate([clock.task], self.plan.evaluation.episodes)
        context = self._context(rng, previous, float(np.mean([episode.rewards.sum() for episode in episodes])))
        self._keep(*self.method.after_episode(self.agent, context))
        if not schedule.steps_left(clock):
            self._end_task(context)

    def _collect(self, rng: np.random.Generator) -> list[Episode]:
        clock, task = self.clock, self.schedule.task_to_collect(self.clock)
        episodes = self.collector.collect(task, self._actors(task, rng), rng, self.schedule.steps_left(clock))
        for episode in episodes:
            self._add_to_buffer(episode, task)
            self._note_flag(task, episode.successes)
        clock.step += sum(episode.steps for episode in episodes)
        clock.episode += 1
        return episodes

    def _keep(self, method: Method, agent: Agent) -> None:
        """Hooks always see NumPy arrays, as they do after a resume: JAX's arithmetic rounds differently."""
        self.method = method if method is self.method else jax.device_get(method)
        self.agent = jax.device_get(agent)

    def _begin_task(self) -> None:
        task, protocol = self.clock.task, self.plan.protocol
        rng = stream(self.plan.seed, "task", task)
        switches = self.schedule.switches_task(self.clock)
        if switches:
            self.agent = self._switched(self.agent, new_agent(self.method, rng))
        self._keep(*self.method.begin_task(self.agent, self._context(rng)))
        if switches and protocol.reset_buffer:
            self.buffer.clear()
        if task == 0 and self.plan.evaluation.all_tasks:
            self._evaluate([], self.plan.evaluation.final_episodes)

    def _switched(self, agent: Agent, fresh: Agent) -> Agent:
        """The agent for the next task, with what the protocol resets taken from `fresh`."""
        task, protocol = self.clock.task, self.plan.protocol
        if protocol.reset_critic:
            agent = agent.with_critics(fresh.critics, fresh.target_critics)
        if protocol.reset_optimizer:
            agent = agent.with_actor(agent.actor.params)._replace(critics=TrainState.fresh(agent.critics.params))
        temperatures = np.array(agent.log_temperatures.params)
        if not protocol.reset_temperature:
            temperatures[task] = temperatures[task - 1]
        return agent._replace(log_temperatures=TrainState.fresh(temperatures))

    def _actors(self, task: int, rng: np.random.Generator) -> Sequence[Policy]:
        """Who acts in the next episode. None at all means uniform actions."""
        method, params = self.method, self.agent.actor.params
        if self.schedule.warming_up(self.clock) or method.still_exploring():
            return [self._policy(network) for network in method.explorers(params, self._context(rng))]
        if method.random_weights:
            method, params = jax.device_put((method, params))  # once, and not for each decision

        def draw() -> Policy:
            return self._policy(method.network(params, task, rng.integers(2**32, size=2, dtype=np.uint32)))

        return _Redrawn(draw) if method.random_weights else [draw()]

    def _policy(self, network: AnyNetwork) -> Policy:
        network = jax.tree.map(lambda leaf: np.ascontiguousarray(leaf, np.float32), network)
        return Policy(network, self.spec.form, self.plan.protocol.features, self.observation_size)

    def _add_to_buffer(self, episode: Episode, task: int) -> None:
        sac, protocol = self.plan.sac, self.plan.protocol
        rewards = episode.rewards / protocol.action_repeat
        if sac.log_rewards:
            rewards = np.sign(rewards) * np.log1p(np.abs(rewards))
        columns = (features(protocol.features, episode.observations), episode.actions, rewards * sac.reward_scale)
        self.buffer.add(
            n_step_transitions(*columns, terminated=episode.terminated, task=task, n=sac.n_step, discount=sac.discount)
        )

    def _learn(self, decisions: int, rng: np.random.Generator) -> None:
        clock, sac = self.clock, self.plan.sac
        owed = clock.owed_updates + decisions * sac.updates_per_decision
        dispatches, clock.owed_updates = divmod(owed, updates_per_dispatch(self.method))
        if not dispatches:
            return
        if self._on_device[0] is not self.method:  # a method is immutable, so its memory is copied only once
            self._on_device = self.method, jax.device_put(self.method.for_updates())
        hooks, rate, start = (
            self._on_device[1],
            learning_rate(sac, self.schedule.share_done(clock)),
            time.perf_counter(),
        )
        self.agent, losses = learn(self.agent, hooks, self.buffer, clock.task, rng, int(dispatches), rate)
        clock.update_seconds += time.perf_counter() - start
        self.losses = losses._asdict()
        for name, value in self.losses.items():
            if not math.isfinite(value):
                raise self._diverged(f"The {name.replace('_', ' ')}")

    def _diverged(self, what: str) -> RunError:
        return RunError(
            f"{what} became NaN or infinite at step {self.clock.total}. Any earlier checkpoint is kept. "
            "Try a lower sac.learning_rate or sac.reward_scale, in a new folder."
        )

    def _evaluate(self, tasks: list[int], episodes: int) -> dict[int, Policy]:
        """Evaluate `tasks`, and return the policies by position."""
        clock, params = self.clock, self.agent.actor.params
        policies = {}
        for task in range(self.spec.tasks) if self.plan.evaluation.all_tasks else tasks:
            policies[task + 1] = policy = self._policy(
                self.method.policy(params, min(task, self.schedule.last_learned))
            )
            where = clock.total, clock.task + 1, task + 1, self.plan.sequence.tasks[task].env
            *scores, speed = score = self.evaluator(policy, task, episodes)
            self.rows["evaluations"].append([*where, *scores])
            self._note_flag(task, score.success_any)
            if task == clock.task and not math.isnan(speed):
                self._log("speed", speed)
        self._fill_in_failures()
        for name, value in self.losses.items():
            self._log(name, value)
        if len((recent := self._recent(RECENT * self.schedule.tasks_at_once)).task):
            for name, value in plasticity(self.method, policies[clock.task + 1], self.agent.critics.params, recent):
                self._log(name, value)
        return policies

    def _recent(self, count: int) -> Batch:
        """The current task's among the latest `count` transitions."""
        latest = self.buffer.latest(count)
        return latest.rows(latest.task == self.clock.task)

    def _note_flag(self, task: int, flags: Any) -> None:
        env = self.plan.sequence.tasks[task].env
        if env not in self._flagged and not np.isnan(flags).all():
            self._flagged.append(env)

    def _fill_in_failures(self) -> None:
        """Once an environment has shown that it has a success flag, an evaluation in which it gave none is a 0."""
        for row in self.rows["evaluations"]:
            if math.isnan(row[5]) and row[3] in self._flagged:
                row[5:7] = 0.0, 0.0

    def _end_task(self, context: Context) -> None:
        clock = self.clock
        self._keep(*self.method.end_task(self.agent, dataclasses.replace(context, try_out=self._trials())))
        clock.step += self.plan.budget(clock.task) - self.plan.training_steps(clock.task)
        self._log("update_seconds", clock.update_seconds)
        self._close_position()

    def _close_position(self) -> None:
        """Evaluate and store every task's policy, and turn the clock to the next task."""
        clock = self.clock
        policies = self._evaluate(list(range(self.schedule.tasks_begun(clock))), self.plan.evaluation.final_episodes)
        self.policies.save(clock.task + 1, policies)
        self._store_units(policies[clock.task + 1])
        for position in range(1, clock.task + 1):
            mean, std = drift(self.policies.load(position, after=position), policies[position])
            self._log("mean_drift", mean, position)
            self._log("std_drift", std, position)
        if self.benchmark.evaluates_random_policy:
            uniform = self.evaluator(None, clock.task, self.plan.evaluation.episodes)
            self._log("random_return", uniform.mean_return)
            self._log("random_speed", uniform.speed)
        self._log("parameter_count", self.method.parameter_count(self.agent.actor.params))
        kept = 0 if self.plan.protocol.reset_buffer else len(self.buffer)
        self._log("stored_transitions", self.method.stored_transitions() + kept)
        self.clock, self.losses = Clock(clock.task + 1, episode=clock.episode, earlier_steps=clock.total), {}
        if self.finished:
            self.buffer.clear()

    def _store_units(self, policy: Policy) -> None:
        """What `run.masks` and `run.dormant_scores` read."""
        x = self._recent(RECENT).observation
        scores = sensitivity_scores(policy.network, policy.form, x) if len(x) else []
        self.policies.save_units(self.clock.task + 1, self.method.unit_masks(self.agent.actor.params), scores)

    def _trials(self) -> Callable[[AnyNetwork], float]:
        """A function that tries out a network, as often as the method has paid for. All trials start alike."""
        task, plan = self.clock.task, self.plan
        paid = iter(range(self.method.trial_count(plan, task)))

        def try_out(network: AnyNetwork) -> float:
            if next(paid, None) is None:
                _unpaid_trial(network)
            rng = stream(plan.seed, "trials", task)
            return self.collector.try_out(task, self._policy(network), rng, plan.trial_steps(task))

        return try_out

    def _context(self, rng: np.random.Generator, previous_step: int = 0, episode_return: float = 0.0) -> Context:
        clock = self.clock
        where = self.plan, clock.task, clock.step, previous_step
        return Context(*where, episode_return, self.buffer, rng, self._log, _unpaid_trial)

    def _log(self, name: str, value: float, position: int | None = None) -> None:
        self.rows["diagnostics"].append([self.clock.total, position or self.clock.task + 1, name, float(value)])
