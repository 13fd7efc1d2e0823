"""The code and the images that would decide a plan's result today."""

from pathlib import Path

from ssde.errors import UserError
from ssde.grapa.config import BENCHMARK, Plan
from ssde.grapa.data.images import digest
from ssde.grapa.data.loading import TaskData, load
from ssde.grapa.data.sequences import OWN
from ssde.records.identity import Origin
from ssde.revisions import revisions_of


def origin_of(plan: Plan, images: str | None = None) -> Origin:
    revisions = revisions_of(f"learner/{BENCHMARK}", f"benchmark/{BENCHMARK}", f"method/{BENCHMARK}/{plan.method}")
    return Origin(revisions, images=images)


def digest_of(tasks: list[TaskData]) -> str:
    return digest(*(part for task in tasks for part in (task.lessons.train, task.lessons.validation, task.test)))


def images_digest(plan: Plan, folder: Path | None, required: bool) -> str | None:
    """Unless it is `required`, a public data set may be absent: a finished run opens without it."""
    try:
        return digest_of(load(plan.sequence, plan.data, folder))
    except UserError:
        if required or plan.sequence.tasks[0].dataset == OWN:
            raise
        return None
