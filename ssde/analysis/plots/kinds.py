"""`ssde plot`: the book's figures, for any runs."""

from collections.abc import Callable

from matplotlib.figure import Figure

from ssde.analysis.plots import comparisons, curves
from ssde.analysis.selection import Sources, one_setting
from ssde.analysis.setting import Setting
from ssde.errors import UserError, unknown

MOST_PANELS = 60


def _summary(setting: Setting) -> Figure:
    return comparisons.seed_dots(setting.groups, str(setting))


def _size(setting: Setting) -> Figure:
    return comparisons.trade_off(
        setting.groups, lambda group: group.logged("parameter_count")[:, -1], "parameters", str(setting), log=True
    )


def _tasks(setting: Setting) -> Figure:
    if (count := len(setting.groups[0].tasks)) > MOST_PANELS:
        raise UserError(f"A figure has at most {MOST_PANELS} panels, and these runs have {count} tasks. Plot curves.")
    figure = (curves.learning_and_forgetting if setting.groups[0].on_images else curves.each_task)(setting.groups)
    figure.suptitle(str(setting))
    return figure


KINDS: dict[str, Callable[[Setting], Figure]] = {
    "curves": lambda setting: curves.average_success(setting.groups),
    "tasks": _tasks,
    "summary": _summary,
    "size": _size,
}


def plot(
    sources: Sources,
    kind: str = "curves",
    *,
    with_book: bool = False,
    preset: str | None = None,
    sequence: str | None = None,
) -> Figure:
    """A figure: `curves` along the run, a panel for each of the `tasks`, a `summary`, or P against `size`."""
    if kind not in KINDS:
        raise unknown("kind of figure", kind, KINDS)
    setting = one_setting(sources, preset, sequence, with_book)
    if len({(len(group.tasks), group.measure) for group in setting.groups}) > 1:
        raise UserError(f"The runs on {setting.sequence} differ in their tasks or their measure. Plot them apart.")
    return KINDS[kind](setting)
