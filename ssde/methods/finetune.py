"""Fine-tuning: the lower bound on remembering."""

from ssde.methods.base import Method


class Finetune(Method):
    """One trunk that goes on learning, with nothing to protect earlier tasks."""
