"""When things happen in a run: which task is collected, and when it warms up, is evaluated and ends."""

from dataclasses import dataclass

from ssde.config.run_settings import RunSettings


@dataclass
class Clock:
    """Where a run stands. With the seed, it determines every random stream."""

    task: int = 0
    """Equal to the number of tasks once the run has ended."""
    step: int = 0
    """Steps of this task."""
    episode: int = 0
    """Episodes of the whole run. On Brax, a segment of all the environments counts as one."""
    earlier_steps: int = 0
    owed_updates: float = 0.0
    update_seconds: float = 0.0
    """Elapsed time in this task's updates. It decides nothing."""

    @property
    def total(self) -> int:
        return self.earlier_steps + self.step


@dataclass(frozen=True)
class Schedule:
    """One task after another."""

    plan: RunSettings

    @property
    def tasks_at_once(self) -> int:
        return 1

    @property
    def last_learned(self) -> int:
        """The tasks after this one are only evaluated, with its policy."""
        return (self.plan.protocol.freeze_after or len(self.plan.sequence.tasks)) - 1

    def task_to_collect(self, clock: Clock) -> int:
        return clock.task

    def tasks_begun(self, clock: Clock) -> int:
        return clock.task + 1

    def switches_task(self, clock: Clock) -> bool:
        """Whether the position that now begins brings a new task, for which the protocol resets things."""
        return clock.task > 0

    def warming_up(self, clock: Clock) -> bool:
        return clock.step < self.plan.warmup(clock.task)

    def share_done(self, clock: Clock) -> float:
        """What the learning rate follows."""
        return clock.step / self.plan.budget(clock.task)

    def steps_left(self, clock: Clock) -> int:
        return max(0, self.plan.training_steps(clock.task) - clock.step)

    def curve_point_due(self, clock: Clock, previous_step: int) -> bool:
        """A task's last point is left to the evaluation at its end."""
        every = self.plan.eval_every
        return self.steps_left(clock) > 0 and clock.step // every > previous_step // every


class Interleaved(Schedule):
    """All tasks take turns by episode, from the first step. A position only marks a share of the run."""

    @property
    def tasks_at_once(self) -> int:
        return len(self.plan.sequence.tasks)

    def task_to_collect(self, clock: Clock) -> int:
        return clock.episode % self.tasks_at_once

    def tasks_begun(self, clock: Clock) -> int:
        return self.tasks_at_once

    def switches_task(self, clock: Clock) -> bool:
        return False

    def warming_up(self, clock: Clock) -> bool:
        return clock.task == 0 and super().warming_up(clock)

    def share_done(self, clock: Clock) -> float:
        return clock.total / self.plan.total_steps
