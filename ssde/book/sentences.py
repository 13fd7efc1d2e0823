"""Findings in plain words. The verdicts choose the words and the records the numbers, so both hold for any runs."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from ssde.analysis import claims, metrics
from ssde.analysis.groups import Group
from ssde.analysis.intervals import Estimate
from ssde.analysis.paper import NAMES, TABLE_3
from ssde.analysis.ranking import Ranking
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import FEWEST_SEEDS, NEEDS_GPU, NEEDS_SCALE, NOT_RUN, SMALLER, Finding
from ssde.book import places
from ssde.book.study import Study

Point = tuple[str, str]
"""A plain sentence, and the numbers behind it."""
FROZEN_FEATURES = {"l2.coefficient": 1e5}


def listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def source_of(setting: Setting | str, seeds: int) -> str:
    """Where a number comes from, to follow it."""
    return f"({str(setting).replace(' (', ', ').rstrip(')')}; {seeds} seed{'s' * (seeds != 1)})"


def scale(setting: Setting, *groups: Group) -> str:
    return source_of(setting, min(len(group.runs) for group in groups))


def deciding(findings: Iterable[Finding], *names: str) -> list[Finding]:
    """The findings that decide these claims or parts, such as "3" and "5a"."""
    found = [each for each in claims.completed(places.decided(findings)) if not each.evidence]
    return [each for each in found if each.name in names or str(each.claim) in names]


def outcome(found: Sequence[Finding], statement: str) -> str:
    """What the verdicts of `found` make of a statement such as "SSDE beats PackNet"."""
    sides, verdicts = {each.side for each in found}, {each.verdict for each in found}
    if verdicts == {NOT_RUN}:
        return f"We have not yet tested whether {statement}."
    if verdicts <= {NEEDS_GPU, NEEDS_SCALE}:
        return f"To tell whether {statement} {found[0].verdict}."
    if sides == {1}:
        return statement[0].upper() + statement[1:] + ", but by less than the paper says" * (SMALLER in verdicts) + "."
    if sides == {-1}:
        return f"We do not find that {statement}."
    if sides == {0}:
        few = any(each.seeds < FEWEST_SEEDS or not each.estimate for each in found)
        return f"We {'have too few seeds to' if few else 'cannot'} tell whether {statement}{_leaning(found)}."
    parts = [
        f"{words} for {listed(names)}"
        for side, words in ((1, "holds"), (-1, "fails"), (0, "is open"))
        if (names := [claims.part_name(each) or f"claim {each.claim}" for each in found if each.side == side])
    ]
    return f"The claim that {statement} {listed(parts)}."


def _leaning(found: Sequence[Finding]) -> str:
    """Too few seeds give no verdict, but a reader should not miss an interval that is clear of 0."""
    known = [each.estimate for each in found if each.estimate]
    signs = {each.value > 0 for each in known}
    if len(signs) == 1 and any(each.low is not None and each.high and each.low * each.high > 0 for each in known):
        return f"; so far they point {'that way' if signs == {True} else 'the other way'}"
    return ""


def figures(found: Sequence[Finding], labels: Sequence[str]) -> str:
    """Each finding's number, followed by its label such as "over PackNet", and by the paper's for the same tasks."""
    pairs = [(each, label) for each, label in zip(found, labels, strict=True) if each.verdict != NOT_RUN]
    clauses = []
    for where, alike in groupby(pairs, lambda pair: source_of(pair[0].scale, pair[0].seeds)):
        ours, theirs = zip(*((f"{each.ours} {label}".strip(), each.printed) for each, label in alike), strict=True)
        printed = f", where the paper has {listed(f'{each:.2f}' for each in theirs)}" if None not in theirs else ""
        clauses.append(f"{listed(ours)}{printed} {where}")
    return ", and ".join(clauses)


def claim(found: Sequence[Finding], statement: str, opening: str, *labels: str) -> Point:
    """The outcome, then `opening` and the figures."""
    numbers = figures(found, labels or [""])
    return outcome(found, statement), f"{opening} {numbers}." if numbers else ""


def forgetting(findings: Iterable[Finding], study: Study) -> Point:
    (found,) = deciding(findings, "1")
    words = f"Its mean actions on earlier tasks stay bit-identical {source_of(found.scale, found.seeds)}."
    words *= found.side > 0
    if (setting := study.having("finetune")) and (plain := setting.find("finetune")):
        lost = metrics.forgetting(plain)
        assert lost
        words += f" Plain fine-tuning loses {lost.estimate.text()} of success {scale(setting, plain)}."
    return outcome([found], "SSDE never forgets a task"), words.strip()


def rivals(findings: Iterable[Finding]) -> Point:
    statement, labels = "SSDE beats its closest rivals", ("over CoTASP", "over PackNet")
    return claim(deciding(findings, "3"), statement, "Its lead in final success is", *labels)


def transfer(findings: Iterable[Finding]) -> Point:
    statement = "earlier tasks help SSDE to learn later ones"
    (found,) = deciding(findings, "5a")
    lead, numbers = claim([found], statement, "Its forward transfer, FT, is")
    return lead, numbers + "".join(f" {note}." for note in re.findall(r"\((.*)\)", found.part))


def independent_agents(study: Study) -> Point | None:
    """The paper makes no claim on this, but a separate network for each task is what a user would try first."""
    if not (setting := study.having(study.ssde, "single-task")):
        return None
    ssde, apart = setting.find(study.ssde), setting.find("single-task")
    assert ssde and apart
    gap = metrics.performance_difference(ssde, apart)
    size = ssde.logged("parameter_count")[:, -1].mean() / apart.logged("parameter_count")[:, -1].mean()
    relation = ("shows no clear gain over", "ends above", "ends below")[gap.side]
    return (
        f"{'So far ' * (gap.n < FEWEST_SEEDS)}SSDE {relation} a separate small network for each task.",
        f"Its lead is {gap.text()}, with {size:.0%} of their parameters {scale(setting, ssde, apart)}.",
    )


def need_for_plasticity(study: Study) -> Point | None:
    """The control that says whether the main setting can see what SSDE is for."""
    setting = study.setting(*places.deciding_settings()["3"])
    frozen, fresh = setting.find("l2", FROZEN_FEATURES), setting.find("single-task")
    if not (frozen and fresh):
        return None
    gap = metrics.performance_difference(fresh, frozen)
    words = (
        "These runs show that a new task needs new features."
        if gap.side > 0
        else "These runs do not show that a new task needs new features, so a tie in them is no evidence against SSDE."
    )
    return (
        words,
        "A network that keeps the first task's features, and trains only a head for each later one, trails separate "
        f"networks by {gap.text()} {scale(setting, frozen, fresh)}.",
    )


def agreement(order: Ranking) -> str:
    """How far our order of Table 3's methods agrees with the paper's."""
    some = "all of" if len(order.ours) == len(TABLE_3) else f"{len(order.ours)} of"
    thin = f" Some rest on fewer than {FEWEST_SEEDS} seeds." * (order.seeds < FEWEST_SEEDS)
    return (
        f"Over {some} Table 3's {len(TABLE_3)} methods, the rank correlation between our order and the paper's is "
        f"{order.correlation:.2f}.{thin} Neighbours whose intervals overlap may change places with other seeds."
    )


def utilization(findings: Iterable[Finding]) -> Point:
    (found,) = deciding(findings, "8")
    return (
        outcome([found], "SSDE uses nearly 40% of its network"),
        f"Its masks cover {float(found.ours):.0%} of the weights {source_of(found.scale, 1)}.",
    )


def against_ssde(setting: Setting, method: str, variant: str = "ssde") -> Point:
    ssde, rival, name = setting.find(variant), setting.find(method), NAMES[method]
    if not (ssde and rival):
        return f"We have not yet compared {name} with SSDE.", ""
    gap = metrics.performance_difference(rival, ssde)
    relation = ("shows no clear difference from", "ends above", "ends below")[gap.side]
    return (
        f"{'So far ' * (gap.n < FEWEST_SEEDS)}{name} {relation} SSDE.",
        f"Its final success minus SSDE's is {gap.text()} {scale(setting, ssde, rival)}.",
    )


def factors(effects: Sequence[Estimate] | None, names: Sequence[str], setting: Setting) -> list[Point]:
    """On the main effects that `intervals.two_factors` finds in SSDE's AUC."""
    if effects is None:
        return [(f"We have not run the test of {' and of '.join(names)} yet.", "")]
    verbs = "shows no clear gain", "learns faster", "learns more slowly"
    return [
        (
            f"{'So far ' * (effect.n < FEWEST_SEEDS)}SSDE {verbs[effect.side]} from {name}.",
            f"It changes the AUC by {effect.text(3)} {source_of(setting, effect.n)}.",
        )
        for effect, name in zip(effects, names, strict=False)
    ]


def sharing(shared: Group, separate: Group, setting: Setting) -> Point:
    """On a method at its smallest, against independent agents at theirs."""
    lead, name = metrics.performance_difference(shared, separate), NAMES[shared.config["method"]]
    relation = ("shows no clear gain over", "ends above", "ends below")[lead.side]
    ours, theirs = (metrics.parameters(group).estimate.value for group in (shared, separate))
    return (
        f"{'So far, at' if lead.n < FEWEST_SEEDS else 'At'} the smallest size, {name} {relation} independent agents.",
        f"Its lead is {lead.text()}, with {ours:,.0f} parameters to their {theirs:,.0f} "
        f"{scale(setting, shared, separate)}.",
    )


def growing(sizes: Sequence[Group], setting: Setting) -> Point:
    """On one method's runs at several sizes, the smallest first."""
    ends, name = (sizes[-1], sizes[0]), NAMES[sizes[0].config["method"]]
    largest, smallest = (
        f"{metrics.performance(group).estimate.text()} with {metrics.parameters(group).estimate.value:,.0f}"
        for group in ends
    )
    if len(sizes) == 1:
        return f"{name} has run at one size so far.", f"Its P is {largest} parameters {scale(setting, *ends)}."
    gain = metrics.performance_difference(*ends)
    verb = ("shows no clear gain from", "gains from", "loses by")[gain.side]
    return (
        f"{'So far ' * (gain.n < FEWEST_SEEDS)}{name} {verb} a wider network.",
        f"Its P goes from {smallest} parameters to {largest} {scale(setting, *ends)}.",
    )
