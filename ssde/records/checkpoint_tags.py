"""The names under which a checkpoint stores named tuples. A tag never changes, wherever its class moves."""

import sys
from importlib import import_module
from typing import Any

import optax

TAGS = {
    "actor": "ssde.sac.hooks.Actor",
    "actor-form": "ssde.nn.actor.ActorConfig",
    "agent": "ssde.sac.agent.Agent",
    "batch": "ssde.sac.replay.Batch",
    "clonex-demonstration": "ssde.methods.cloning.Demonstration",
    "componet-module": "ssde.nn.composite.Module",
    "cotasp-params": "ssde.methods.cotasp.Prompted",
    "critic": "ssde.sac.critic.Critic",
    "grapa-model": "ssde.grapa.networks.Model",
    "grapa-task": "ssde.grapa.method.Finished",
    "grapa-weights": "ssde.grapa.networks.Weights",
    "hat-params": "ssde.methods.hat.Gated",
    "layer": "ssde.nn.actor.Layer",
    "losses": "ssde.sac.update.Losses",
    "memory": "ssde.methods.memory.Memory",
    "mixture": "ssde.nn.actor.Mixture",
    "network": "ssde.nn.actor.Network",
    "noise": "ssde.sac.losses.Noise",
    "popart-critics": "ssde.methods.mtl_popart.Normalised",
    "progressive-column": "ssde.nn.composite.Column",
    "rewire-params": "ssde.methods.rewire.Rewired",
    "rewire-task": "ssde.methods.rewire.Kept",
    "spec": "ssde.sac.hooks.Spec",
    "train-state": "ssde.sac.agent.TrainState",
    "update-data": "ssde.sac.update.Draws",
    "vcl-posterior": "ssde.methods.vcl.Posterior",
}
"""Where each tag's class is now. Edit the path when a class moves or is renamed."""

FORMAT_1 = {
    "ssde.grapa.method.Finished": "grapa-task",
    "ssde.grapa.networks.Model": "grapa-model",
    "ssde.grapa.networks.Weights": "grapa-weights",
    "ssde.methods.clonex.Demonstration": "clonex-demonstration",
    "ssde.methods.cotasp.Prompted": "cotasp-params",
    "ssde.methods.hat.Gated": "hat-params",
    "ssde.methods.memory.Memory": "memory",
    "ssde.methods.mtl_popart.Normalised": "popart-critics",
    "ssde.methods.rewire.Kept": "rewire-task",
    "ssde.methods.rewire.Rewired": "rewire-params",
    "ssde.methods.vcl.Posterior": "vcl-posterior",
    "ssde.sac.actor.Form": "actor-form",
    "ssde.sac.actor.Layer": "layer",
    "ssde.sac.actor.Mixture": "mixture",
    "ssde.sac.actor.Network": "network",
    "ssde.sac.agent.Agent": "agent",
    "ssde.sac.agent.Trained": "train-state",
    "ssde.sac.critic.Critic": "critic",
    "ssde.sac.hooks.Actor": "actor",
    "ssde.sac.hooks.Spec": "spec",
    "ssde.sac.losses.Chance": "noise",
    "ssde.sac.replay.Batch": "batch",
    "ssde.sac.update.Draws": "update-data",
    "ssde.sac.update.Losses": "losses",
}
"""The paths by which format 1 named these classes. They never change."""

_BY_PATH = {path: tag for tag, path in TAGS.items()}


def tag_of(kind: type) -> str:
    """Ours have a tag, optax's have their public name, and a user's have their path."""
    return _tag(f"{kind.__module__}.{kind.__name__}", _BY_PATH)


def format_1_tag(module: str, name: str) -> str:
    return _tag(f"{module}.{name}", FORMAT_1)


def _tag(path: str, known: dict[str, str]) -> str:
    name = path.rpartition(".")[2]
    return f"optax.{name}" if path.startswith("optax.") and hasattr(optax, name) else known.get(path, path)


def class_of(tag: str) -> Any:
    """Only the modules in `TAGS` are ever imported, so a stranger's file can do no harm."""
    module, _, name = TAGS.get(tag, tag).rpartition(".")
    return vars(import_module(module) if tag in TAGS else sys.modules[module])[name]
