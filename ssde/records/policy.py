"""The policies that a run stores."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ssde.errors import UserError
from ssde.files import damaged, read_arrays, replacing, write_text
from ssde.nn.policy import Policy


class PolicyStore:
    """A run's `policies/` folder. Files are named by content, so an unchanged policy is stored once."""

    def __init__(self, run_folder: Path) -> None:
        self.folder = run_folder / "policies"

    def save(self, after: int, policies: dict[int, Policy]) -> None:
        """Store each position's policy as it was when position `after` ended."""
        for policy in policies.values():
            if not (path := self.folder / f"{policy.digest}.npz").exists():
                policy.save(path)
        index = {position: policy.digest for position, policy in policies.items()}
        write_text(self.folder / f"after-{after}.json", json.dumps(index, indent=1) + "\n")

    def load(self, position: int, after: int) -> Policy:
        path = self.folder / f"after-{after}.json"
        if not path.exists():
            raise UserError(
                f"{self.folder} holds no policies from the end of position {after}: "
                "the run has not come that far, or only its small records were kept."
            )
        try:
            index = json.loads(path.read_bytes())
        except ValueError as error:
            raise damaged(path, str(error)) from None
        if str(position) not in index:
            raise UserError(f"Position {position} had not been trained when position {after} ended.")
        return Policy.load(self.folder / f"{index[str(position)]}.npz")

    def save_units(self, position: int, masks: np.ndarray | None, scores: list[np.ndarray]) -> None:
        arrays: dict[str, Any] = {f"scores{layer}": each for layer, each in enumerate(scores)}
        arrays |= {} if masks is None else {"masks": masks}
        with replacing(self.folder / f"units-{position}.npz") as file:
            np.savez_compressed(file, **arrays)

    def load_units(self, position: int) -> tuple[np.ndarray | None, list[np.ndarray]]:
        """The unit masks and each layer's dormant scores, as they were when `position` ended."""
        if not (path := self.folder / f"units-{position}.npz").exists():
            raise UserError(
                f"{self.folder} holds no masks or scores from the end of position {position}: the run has not come "
                "that far, was begun in format 1, or only its small records were kept."
            )
        arrays = read_arrays(path, "Restore it from a copy, or run again in a new folder.")
        masks = arrays.pop("masks", None)
        return masks, [arrays[f"scores{layer}"] for layer in range(len(arrays))]
