"""Multi-task learning: not a continual method, but a point of reference."""

from ssde.methods.base import Method


class MultiTask(Method):
    """All tasks take turns by episode and share one buffer, for the same total of steps."""

    defaults = {"protocol.reset_buffer": False, "protocol.reset_critic": False}
    uses = ("task identity", "old data")
    interleaved = True
    critic_heads = True
    mixes_tasks = True
