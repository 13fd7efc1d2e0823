"""The claims, each judged by a rule from run records, masks or a benchmark. See `cheetahs` and `images` for more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ssde.analysis import intervals, metrics, verdicts
from ssde.analysis.cost import allocation_seconds, same_machine
from ssde.analysis.groups import Group, comparable
from ssde.analysis.intervals import Estimate, Inference
from ssde.analysis.paper import ABLATIONS, FAMILIES, NAMES, RELEASED, Paper, Printed
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import INCONCLUSIVE, NEEDS_GPU, NEEDS_SCALE, Finding, holds
from ssde.records.freshness import STALE

CLAIMS = {
    1: "SSDE does not forget",
    2: "It reaches the printed success rates",
    3: "It beats CoTASP and PackNet",
    4: "It beats the other families of baselines",
    5: "Its forward transfer is positive, and above CoTASP's",
    6: "It allocates faster than CoTASP and PackNet",
    7: "It uses more of the network than CoTASP",
    8: "It uses nearly 40% of the network",
    9: "Like descriptions get like masks",
    10: "Beta, the resets and each task's dictionary all help",
    11: "The sensitivity score beats ReDo's",
    12: "Beta = 0.3 and tau = 0.6 are the best values",
    13: "A failed stick-pull policy is insensitive to the goal",
    14: "On Brax it beats CSP and Rewire",
    15: "Brax's fourth task improves while the first two are learned",
    16: "On a GPU, 1024 units cost little more than 256",
    17: "GRAPA does not forget",
    18: "GRAPA beats PackNet and LwF",
    19: "GRAPA's guided reuse and its searched rate both help",
    20: "GRAPA's A2C search beats binary search",
}
PARTS = {
    3: ("CoTASP", "PackNet"),
    4: tuple(FAMILIES),
    5: ("positive", "above CoTASP's"),
    6: ("CoTASP", "PackNet"),
    10: ("beta", "the resets", "each task's dictionary"),
    12: ("beta", "tau"),
    14: ("CSP", "Rewire"),
    18: ("PackNet", "LwF"),
    19: ("guided reuse", "the searched rate"),
}
"""The parts a, b and c of the claims that have several. Each part has a verdict of its own."""
PART_CLAIMS = {
    3: "It beats {}",
    4: "It beats the best {} baseline",
    5: "Its forward transfer is {}",
    6: "It allocates faster than {}",
    10: "It gains from {}",
    12: "The paper's value of {} is the best",
    14: "On Brax it beats {}",
    18: "GRAPA beats {}",
    19: "GRAPA gains from {}",
}
LETTERS = "abc"
_ABLATED = {"10a": "SSDE w/o beta", "10b": "SSDE w/o dormant", "10c": "SSDE w/o fine-grained", "11": "SSDE w/ ReDo"}

Rule = Callable[..., Iterator[Finding]]
"""Judges a claim from SSDE's group, its setting and the paper. It yields nothing for a rival that was not."""


def part_name(found: Finding) -> str:
    """What a lettered part of a claim is about."""
    return PARTS[found.claim][LETTERS.index(found.letter)] if found.letter else ""


def finding(name: str, part: str, paper: str, ours: str, seeds: int, setting: Setting, verdict: str) -> Finding:
    """`name` is a claim's number, with the letter of its part if it has several."""
    number = name.rstrip(LETTERS)
    where = setting.sequence, setting.preset
    return Finding(int(number), part, paper, ours, seeds, str(setting), verdict, name[len(number) :], setting=where)


def judged(
    name: str,
    part: str,
    found: Estimate | Inference,
    printed: Printed | None,
    setting: Setting,
    groups: Sequence[Group] = (),
    digits: int = 2,
) -> Finding:
    """The finding on a claim that `found` is above 0. Groups that different code or data made decide nothing."""
    estimate, p = found[:2] if isinstance(found, Inference) else (found, 1.0)
    size = printed.value if printed else None
    digits, verdict = verdicts.checkable_digits(estimate, size, digits), verdicts.judge(estimate, size)
    if not comparable(groups):
        part, verdict = f"{part}, from runs of different code or data", INCONCLUSIVE
    paper = "above 0" if size is None else f"{size:.{digits}f}"
    judgement = finding(name, part, paper, estimate.text(digits), estimate.n, setting, verdict)
    return _unless_stale(judgement._replace(p=p, estimate=estimate, printed=size), groups)


def _unless_stale(found: Finding, groups: Sequence[Group]) -> Finding:
    stale = any(group.freshness.state == STALE for group in groups)
    return beside(found)._replace(stale=True) if stale else found


def on_ssde(rule: Callable[[Group], Iterable[Finding]], setting: Setting) -> Iterator[Finding]:
    """What `rule` finds for the authors' code, and then as evidence for SSDE as its paper prints it."""
    if released := setting.find(RELEASED):
        yield from (_unless_stale(found, [released]) for found in rule(released))
    if printed := setting.find("ssde"):
        for found in rule(printed):
            yield _unless_stale(beside(found), [printed])._replace(part=f"{found.part}, as printed")


def beside(found: Finding) -> Finding:
    return found._replace(evidence=True)


def _lead(name: str, label: str, ssde: Group, rival: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    """SSDE's P minus that of a rival whom the paper calls `label`; then, as evidence, the same in AUC."""
    gap = intervals.infer(np.subtract, *(metrics.performance(group).per_seed for group in (ssde, rival)))
    gap = gap.within(*metrics.difference_bounds(ssde))
    printed = paper.gap("ssde", label, "P", setting.sequence)
    yield judged(name, f"P over {label}", gap, printed, setting, (ssde, rival))._replace(rival=label)
    if (ours := metrics.area(ssde)) and (theirs := metrics.area(rival)):
        areas = intervals.difference(ours.per_seed, theirs.per_seed)
        yield beside(judged(name, f"AUC over {label}", areas, None, setting, (ssde, rival)))._replace(paper="-")


def _no_forgetting(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    """The authors' code shares one standard deviation among all tasks, and scores the mean action alone."""
    kept = ("mean",) if ssde.option("ssde.shared_std") else ("mean", "std")
    drifts = np.concatenate([run.diagnostic(f"{of}_drift")["value"] for run in ssde.runs for of in kept])
    if len(drifts) and (forgetting := metrics.forgetting(ssde)):
        ours = f"{forgetting.estimate.text()}; outputs moved by {drifts.max():g}"
        verdict = holds(not drifts.any() and not forgetting.values.any())
        yield finding("1", "F", f"{paper['ssde', 'F']:.2f}", ours, len(ssde.runs), setting, verdict)


def _success_rate(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    if printed := paper.find("ssde", "P", setting.sequence):
        ours, verdict = metrics.performance(ssde).estimate, NEEDS_SCALE
        if setting.preset in ("full", "paper"):
            highest = ours.value if ours.high is None else ours.high
            verdict = holds(highest >= printed.value - 1e-9) if ours.n >= verdicts.FEWEST_SEEDS else INCONCLUSIVE
        text = ours.text(verdicts.checkable_digits(ours, printed.value))
        yield finding("2", "P", f"{printed.value:.2f}", text, ours.n, setting, verdict)


def _beats_sparse_rivals(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    for name, method in (("3a", "cotasp"), ("3b", "packnet")):
        if rival := setting.find(method):
            yield from _lead(name, NAMES[method], ssde, rival, setting, paper)


def _best(methods: Sequence[str], paper: Paper) -> str:
    return max(methods, key=lambda method: paper[method, "P"])


def _beats_families(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    """The member that is best in the paper decides, so that our own results do not pick the rival."""
    for letter, members in zip(LETTERS, FAMILIES.values(), strict=True):
        best = _best(members, paper)
        for method in members:
            if rival := setting.find(method):
                found = list(_lead(f"4{letter}", NAMES[method], ssde, rival, setting, paper))
                yield from found if method == best else [beside(found[0])]


def _transfers(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    note = f" ({words})" if (words := metrics.left_out_of_transfer([ssde], setting.at_preset)) else ""
    if own := metrics.infer_transfer(ssde, None, setting.at_preset):
        yield judged("5a", f"FT{note}", own, paper.find("ssde", "FT", setting.sequence), setting)
    if (rival := setting.find("cotasp")) and (gap := metrics.infer_transfer(ssde, rival, setting.at_preset)):
        printed = paper.gap("ssde", "cotasp", "FT", setting.sequence)
        yield judged("5b", f"FT over CoTASP{note}", gap, printed, setting, (ssde, rival))


def _allocates_faster(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    """Only the order is judged, since the paper's seconds are of another machine and size."""
    for name, method in (("6a", "cotasp"), ("6b", "packnet")):
        if (rival := setting.find(method)) and same_machine([ssde, rival]):
            times = allocation_seconds(rival), allocation_seconds(ssde)
            if np.isfinite(np.concatenate(times)).all():
                part = f"{NAMES[method]}'s seconds a task, less SSDE's"
                yield judged(name, part, intervals.difference(*times), None, setting, (ssde, rival), digits=3)


def _uses_more(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    if rival := setting.find("cotasp"):
        gap = intervals.difference(ssde.logged("utilization")[:, -1], rival.logged("utilization")[:, -1])
        if printed := paper.find("ssde", "utilization_nearly", setting.sequence):
            printed = printed._replace(value=printed.value - paper["cotasp", "utilization_below"])
        yield judged("7", "share used, over CoTASP", gap, printed, setting, (ssde, rival))


def _ablation_rule(*names: str) -> Rule:
    def rule(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
        for name in names:
            if variant := setting.find(ssde.config["method"], ABLATIONS[_ABLATED[name]]):
                yield from _lead(name, _ABLATED[name], ssde, variant, setting, paper)

    return rule


def _best_values(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    """Against the mean of the other values: the best of several noisy means would be too high."""
    for name, option in (("12a", "beta"), ("12b", "tau")):
        tried = setting.along(ssde.config["method"], f"ssde.{option}")
        others = {value: group for value, group in tried.items() if group is not ssde}
        if not others:
            continue
        groups, labels = [ssde, *others.values()], [f"SSDE {option}={value}" for value in others]
        scores = [metrics.performance(group).per_seed for group in groups]
        gap = intervals.estimate(lambda ours, *rest: ours - sum(rest) / len(rest), *scores)
        known = [each for label in labels if (each := paper.gap("ssde", label, "P", setting.sequence))]
        printed = None
        if len(known) == len(labels):
            printed = known[0]._replace(value=float(np.mean([each.value for each in known])))
        yield judged(name, f"P over the mean of {len(others)} other values", gap, printed, setting, groups)
        for label, rival in zip(labels, others.values(), strict=True):
            yield beside(next(_lead(name, label, ssde, rival, setting, paper)))


RULES: dict[int, Rule] = {
    1: _no_forgetting,
    2: _success_rate,
    3: _beats_sparse_rivals,
    4: _beats_families,
    5: _transfers,
    6: _allocates_faster,
    7: _uses_more,
    10: _ablation_rule("10a", "10b", "10c"),
    11: _ablation_rule("11"),
    12: _best_values,
}
"""The claims that Meta-World's run records decide."""


def from_runs(settings: Sequence[Setting], paper: Paper, claims: Iterable[int] = RULES) -> list[Finding]:
    """Each claim's figures in every setting where it was run. `verdicts.decided` says which one counts."""
    rules = [(partial(RULES[claim], setting=each, paper=paper), each) for claim in claims for each in settings]
    return [found for rule, setting in rules for found in on_ssde(rule, setting)]


def printed_effects(paper: Paper, sequence: str) -> dict[str, float]:
    """The paper's figure for each headline comparison that it makes on these tasks."""
    families = {f"4{letter}": _best(each, paper) for letter, each in zip(LETTERS, FAMILIES.values(), strict=True)}
    rivals = {"3a": "cotasp", "3b": "packnet"} | families | _ABLATED
    found = {name: paper.gap("ssde", rival, "P", sequence) for name, rival in rivals.items()}
    found |= {"5a": paper.find("ssde", "FT", sequence), "5b": paper.gap("ssde", "cotasp", "FT", sequence)}
    return {name: printed.value for name, printed in found.items() if printed}


def on_utilization(share: float, scale: str, paper: Paper) -> Finding:
    """Claim 8, from one draw of the dictionaries at full size."""
    printed = f"nearly {paper['ssde', 'utilization_nearly']:.2f}"
    return Finding(8, "share used", printed, f"{share:.3f}", 1, scale, holds(0.35 <= share <= 0.45))


def on_similarity(correlation: float, scale: str) -> Finding:
    """Claim 9, likewise."""
    return Finding(9, "rank correlation", "above 0", f"{correlation:.2f}", 1, scale, holds(correlation > 0))


def on_goal_sensitivity(successful: Sequence[float], failed: Sequence[float], setting: Setting) -> list[Finding]:
    """Claim 13, from the goal's share of each policy's sensitivity."""
    part = "goal's share, successful over failed"
    if successful and failed:
        return [judged("13", part, intervals.difference(np.array(successful), np.array(failed)), None, setting)]
    counts = f"{len(successful)} succeeded and {len(failed)} failed"
    return (
        [finding("13", part, "above 0", counts, len(successful) + len(failed), setting, INCONCLUSIVE)]
        if successful or failed
        else []
    )


def on_width(bench: dict[str, Any], paper: Paper) -> list[Finding]:
    """Claim 16, from a record of `ssde bench`. A CPU's ratios are shown, and decide nothing."""
    device, names = bench["provenance"]["hardware"]["device"], ("inference", "update")
    ours = np.array([bench[f"{name}_wide_over_narrow"] for name in names])
    printed = np.array([paper["ssde", f"{name}_time_1024_over_256"] for name in names])
    verdict = NEEDS_GPU if device == "cpu" else holds(np.abs(ours - printed).max() <= 0.15)
    texts = [" and ".join(f"{ratio:.2f}" for ratio in ratios) for ratios in (printed, ours)]
    return [Finding(16, "time ratios of inference and of an update", texts[0], texts[1], 1, device, verdict)]


def completed(findings: Iterable[Finding], claims: Iterable[int] = CLAIMS) -> list[Finding]:
    """The findings on `claims` in order, each part's evidence last, with "not run" for a part that has no other."""
    findings, ordered = list(findings), []
    for claim in claims:
        for letter, part in zip(LETTERS, PARTS[claim], strict=False) if claim in PARTS else [("", "")]:
            own = [each for each in findings if (each.claim, each.letter) == (claim, letter)]
            ordered += [each for each in own if not each.evidence] or [Finding(claim, part, "-", "-", letter=letter)]
            ordered += [each for each in own if each.evidence]
    return ordered
