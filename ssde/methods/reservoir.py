"""Reservoir, which Continual World calls perfect memory."""

from ssde.config.run_settings import RunSettings
from ssde.errors import UserError
from ssde.methods.base import Method


class Reservoir(Method):
    """The buffer is never cleared, and every batch is drawn from all tasks so far."""

    defaults = {"protocol.reset_buffer": False, "protocol.reset_critic": False, "sac.buffer_size": 20_000_000}
    uses = ("task identity", "old data")
    critic_heads = True
    mixes_tasks = True

    @classmethod
    def check(cls, plan: RunSettings) -> None:
        needed = plan.total_steps // plan.protocol.action_repeat
        if plan.sac.buffer_size < needed:
            raise UserError(
                f"{plan.method} keeps every transition, so this run needs sac.buffer_size={needed} or more."
            )
