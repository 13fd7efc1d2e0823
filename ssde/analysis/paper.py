"""The numbers that the papers print, and their names for our methods. Nothing here is a result of ours."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from ssde.analysis.groups import Group

NAMES = {
    "l2": "L2",
    "ewc": "EWC",
    "mas": "MAS",
    "vcl": "VCL",
    "finetune": "Fine-tuning",
    "packnet": "PackNet",
    "hat": "HAT",
    "cotasp": "CoTASP",
    "reservoir": "Reservoir",
    "agem": "A-GEM",
    "clonex": "ClonEx-SAC",
    "mtl": "MTL",
    "mtl-popart": "MTL+PopArt",
    "ssde": "SSDE",
    "ssde-released": "SSDE as released",
    "single-task": "Single-task",
    "csp": "CSP",
    "rewire": "Rewire",
    "reset-distill": "Reset & Distill",
    "progressive": "Progressive",
    "componet": "CompoNet",
    "recall": "RECALL",
    "ssde-plus": "SSDE+",
    "lwf": "LwF",
    "grapa-reuse-all": "GRAPA reusing all",
    "grapa-fixed-rate": "GRAPA at a fixed rate",
    "grapa-binary": "GRAPA with binary search",
    "grapa": "GRAPA",
    "separate": "Separate networks",
}
"""Up to SSDE, in the order of its Table 3."""

RELEASED = "ssde-released"
"""The paper's numbers came from its authors' code, so this is the method that its claims are judged on."""
_PRINTED_AS: dict[str | None, str] = {"cw10": "cw10-v2", "cw10-mw3": "cw10-v1", "cw20-mw3": "cw20-v1"}
"""The paper's name for the tasks that a sequence stands in for."""

TABLE_3 = tuple(NAMES)[: list(NAMES).index("ssde") + 1]

LATER = ("reset-distill", "progressive", "componet", "recall")
"""The methods for Continual World that the paper does not compare with."""

FAMILIES = {
    "regularisation": ("l2", "ewc", "mas", "vcl"),
    "rehearsal": ("reservoir", "agem", "clonex"),
    "multi-task": ("mtl", "mtl-popart"),
}

ABLATIONS: dict[str, dict[str, Any]] = {
    "SSDE": {},
    "SSDE w/o beta": {"ssde.beta": 1.0},
    "SSDE w/o dormant": {"ssde.resets": False},
    "SSDE w/o fine-grained": {"ssde.task_dictionary": False},
    "SSDE w/o dormant w/o beta": {"ssde.beta": 1.0, "ssde.resets": False},
    "SSDE w/ ReDo": {"ssde.score": "redo"},
}
"""Table 4's rows, and the options that give each."""


def display_name(group: Group) -> str:
    """A group's label, with a built-in method spelled as the papers do, and a user's by its class."""
    method = group.config["method"]
    return group.named(NAMES.get(method) or method.rpartition(":")[2])


class Printed(NamedTuple):
    value: float
    spread: float | None
    benchmark: str

    def __str__(self) -> str:
        return f"{self.value:.2f}" + ("" if self.spread is None else f" ± {self.spread:.2f}")


class Paper:
    """A table of `source, benchmark, method, metric, value, spread`."""

    def __init__(self, path: Path) -> None:
        self._rows = pd.read_csv(path).to_dict("records")

    def find(self, method: str, metric: str, sequence: str | None = None) -> Printed | None:
        """The figure for the tasks and rewards of `sequence`, or for any. `method` is our name or the paper's."""
        wanted = NAMES.get(method, method).replace(NAMES[RELEASED], NAMES["ssde"]), metric.replace("cw:", "")
        benchmark = _PRINTED_AS.get(sequence, sequence)
        for row in self._rows:
            if (row["method"], row["metric"]) == wanted and benchmark in (None, row["benchmark"]):
                return Printed(row["value"], None if pd.isna(row["spread"]) else row["spread"], row["benchmark"])
        return None

    def gap(self, method: str, rival: str, metric: str, sequence: str) -> Printed | None:
        """A method's printed lead."""
        ours, theirs = self.find(method, metric, sequence), self.find(rival, metric, sequence)
        return Printed(round(ours.value - theirs.value, 6), None, theirs.benchmark) if ours and theirs else None

    def along(self, option: str, sequence: str | None = None) -> dict[float, Printed]:
        """P for each value of `beta` or `tau` (Tables 6 and 7)."""
        names = [row["method"] for row in self._rows if row["method"].startswith(f"SSDE {option}=")]
        return {float(name.partition("=")[2]): found for name in names if (found := self.find(name, "P", sequence))}

    def __getitem__(self, key: tuple[str, str]) -> float:
        """The value for a method and a metric that the paper gives once."""
        if (printed := self.find(*key)) is None:
            raise KeyError(key)
        return printed.value
