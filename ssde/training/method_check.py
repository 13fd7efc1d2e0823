"""`ssde check-method`: does a method keep the promises that the loop relies on?"""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ssde.config.run_settings import RunSettings
from ssde.errors import RunError
from ssde.methods.false_hooks import refuse_false_hooks
from ssde.records import checkpoint
from ssde.records.policy import PolicyStore
from ssde.training.loop import Trainer
from ssde.training.plan import Config

TWO_TASKS = "tasks: [handle-press-side, faucet-open]\n"


class Finding(NamedTuple):
    name: str
    passed: bool
    detail: str = ""


def check_method(method: str, options: Mapping[str, Any] | None = None) -> Iterator[Finding]:
    """Train `method` on two tasks at the `smoke` preset, three times over. Its own exceptions pass through."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "two.yaml").write_text(TWO_TASKS)
        plan = Config(method, folder / "two.yaml", "smoke", 0, options or {}).resolve()
        refuse_false_hooks(plan.method_class)
        plan.method_class.check(plan)
        try:
            first = _outcome(plan, folder / "first")
        except RunError as error:
            yield Finding("finite losses", False, str(error))
            return
        yield Finding("two-task run", True)
        yield Finding("finite losses", True)
        repeats = _outcome(plan, folder / "second") == first
        yield Finding("repeatable", repeats, "Draw random numbers from context.rng and the hooks' key alone.")
        resumes = _outcome(plan, folder / "resumed", interrupt=True) == first
        yield Finding("resumes exactly", resumes, "Keep all memory in the method's fields, set with self.replace.")
        if plan.method_class.never_forgets:
            drift = max(row[3] for row in first["diagnostics"] if row[2] == "mean_drift")
            yield Finding("no forgetting", drift == 0, f"The first task's action means moved by up to {drift:.3g}.")


def _outcome(plan: RunSettings, folder: Path, interrupt: bool = False) -> dict[str, Any]:
    """All that a run leaves behind, but its timings. `interrupt` restarts it from disk after each episode."""
    store = PolicyStore(folder)
    trainer = Trainer(plan, store)
    while not trainer.finished:
        trainer.advance()
        if interrupt:
            checkpoint.save(folder / "checkpoint.npz", trainer.state())
            stopped, trainer = trainer, Trainer(plan, store, checkpoint.load(folder / "checkpoint.npz"))
            trainer.collector, trainer.evaluator = (
                stopped.collector,
                stopped.evaluator,
            )  # slow to build, and not on trial
    return {
        "evaluations": trainer.rows["evaluations"],
        "diagnostics": [row for row in trainer.rows["diagnostics"] if not row[2].endswith("_seconds")],
        "policies": [store.load(position, after=2).digest for position in (1, 2)],
    }
