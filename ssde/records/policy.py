"""The policies that a run stores."""

import json
from pathlib import Path

from ssde.errors import UserError
from ssde.files import damaged, write_text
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
