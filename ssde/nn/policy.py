"""A trained policy as plain arrays. Running one needs neither JAX nor the method that trained it."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ssde.errors import UserError
from ssde.files import read_arrays, replacing
from ssde.nn.actor import ActorConfig, AnyNetwork, Layer, Network, gaussian
from ssde.nn.composite import pack, unpack
from ssde.nn.features import features


@dataclass(frozen=True)
class Policy:
    network: AnyNetwork
    form: ActorConfig
    features: str
    observation_size: int

    def __call__(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The action's mean and standard deviation before tanh, for one observation or a batch."""
        if np.shape(observations)[-1:] != (self.observation_size,):
            raise UserError(f"An observation has {self.observation_size} values; got {np.shape(observations)}.")
        return gaussian(self.network, self.form, features(self.features, observations))

    def act(self, observation: np.ndarray, rng: np.random.Generator | None = None) -> np.ndarray:
        """The mean action, or a sampled one if `rng` is given."""
        mean, std = self(observation)
        return np.tanh(mean if rng is None else mean + std * rng.standard_normal(mean.shape, np.float32))

    @cached_property
    def digest(self) -> str:
        """Equal for two policies only if every weight is, bit for bit."""
        content = hashlib.sha256()
        for name, array in self._arrays().items():
            content.update(f"{name}{array.shape}".encode() + array.tobytes())
        return content.hexdigest()[:20]

    def save(self, path: Path) -> None:
        with replacing(path) as file:
            np.savez(file, allow_pickle=False, **self._arrays())

    @classmethod
    def load(cls, path: Path) -> "Policy":
        arrays = read_arrays(path, "Restore it from a copy, or run again in a new folder.")
        about = json.loads(str(arrays["about"]))
        if "structure" in about:
            network = unpack(about["structure"], arrays)
        else:
            layers = tuple(Layer(arrays[f"weight{i}"], arrays[f"bias{i}"]) for i in range(about["layers"]))
            network = Network(layers, arrays.get("active"))
        return cls(network, ActorConfig(**about["form"]), about["features"], about["observation_size"])

    def _arrays(self) -> dict[str, np.ndarray]:
        network = self.network
        arrays: dict[str, np.ndarray] = {}
        if isinstance(network, Network):
            about: dict[str, Any] = {"layers": len(network.layers)}
            for index, layer in enumerate(network.layers):
                arrays |= {f"weight{index}": layer.weight, f"bias{index}": layer.bias}
            arrays |= {} if network.active is None else {"active": network.active}
        else:
            about = {"structure": pack(network, arrays)}
        about |= {"form": self.form._asdict(), "features": self.features, "observation_size": self.observation_size}
        return {"about": np.array(json.dumps(about))} | arrays
