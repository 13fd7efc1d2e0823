"""The claims, each judged by a rule from run records, masks or a benchmark. See `cheetahs` and `images` for more."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ssde.analysis import intervals, metrics
from ssde.analysis.cost import allocation_seconds, same_machine
from ssde.analysis.groups import Group
from ssde.analysis.intervals import Estimate
from ssde.analysis.paper import ABLATIONS, FAMILIES, NAMES, Paper
from ssde.analysis.setting import Setting
from ssde.analysis.verdicts import INCONCLUSIVE, NOT_RUN, SUPPORTED, Finding, above_zero, holds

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

Rule = Callable[[Group, Setting, Paper], Iterator[Finding]]
"""Judges a claim in one setting where SSDE was run. It yields nothing for a rival that was not."""


def judged(claim: int, part: str, paper: str, estimate: Estimate, setting: Setting) -> Finding:
    """The finding on a claim that `estimate` is above 0."""
    return Finding(claim, part, paper, estimate.text(), estimate.n, str(setting), above_zero(estimate, setting.preset))


def _lead(claim: int, name: str, ssde: Group, rival: Group, setting: Setting, paper: Paper) -> Finding:
    """P of SSDE minus P of a rival, whom the paper calls `name`."""
    gap = intervals.difference(metrics.performance(ssde).per_seed, metrics.performance(rival).per_seed)
    return judged(claim, f"P over {name}", paper.lead("ssde", name, "P", setting.sequence), gap, setting)


def _best(groups: Iterable[Group]) -> Group:
    return max(groups, key=lambda group: metrics.performance(group).estimate.value)


def _no_forgetting(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    drifts = np.concatenate([run.diagnostic(f"{of}_drift")["value"] for run in ssde.runs for of in ("mean", "std")])
    if len(drifts) and (forgetting := metrics.forgetting(ssde)):
        ours = f"{forgetting.estimate.text()}; outputs moved by {drifts.max():g}"
        verdict = holds(not drifts.any() and not forgetting.values.any(), setting.preset)
        yield Finding(1, "F", f"{paper['ssde', 'F']:.2f}", ours, len(ssde.runs), str(setting), verdict)


def _success_rate(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    printed = paper.find("ssde", "P", setting.sequence)
    if printed and setting.sequence.startswith(("cw10", "cw20")):
        ours = metrics.performance(ssde)
        alike = setting.preset == "paper" and printed.benchmark in (setting.sequence, f"{setting.sequence}-v2")
        verdict = above_zero(intervals.mean(ours.per_seed - printed.value), "paper") if alike else NOT_RUN
        theirs = f"{printed.value:.2f} ({printed.benchmark})"
        yield Finding(2, "P", theirs, ours.estimate.text(), len(ssde.runs), str(setting), verdict)


def _beats_sparse_rivals(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    for method in ("cotasp", "packnet"):
        if rival := setting.find(method):
            yield _lead(3, NAMES[method], ssde, rival, setting, paper)


def _beats_families(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    for family, members in FAMILIES.items():
        if present := [group for group in map(setting.find, members) if group]:
            best = _best(present)
            finding = _lead(4, NAMES[best.config["method"]], ssde, best, setting, paper)
            finding = finding._replace(part=f"{finding.part}, best of {len(present)} of {len(members)} {family}")
            beats_some_only = len(present) < len(members) and finding.verdict.startswith(SUPPORTED)
            yield finding._replace(verdict=INCONCLUSIVE) if beats_some_only else finding


def _transfers(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    if transfer := metrics.forward_transfer(ssde, setting.at_preset):
        printed = paper.find("ssde", "FT", setting.sequence)
        theirs = f"{printed.value:.2f} ({printed.benchmark})" if printed else "-"
        yield judged(5, "FT", theirs, transfer.estimate, setting)
    if (rival := setting.find("cotasp")) and (gap := metrics.transfer_difference(ssde, rival, setting.at_preset)):
        yield judged(5, "FT over CoTASP", paper.lead("ssde", "cotasp", "FT", setting.sequence), gap, setting)


def _allocates_faster(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    for method in ("cotasp", "packnet"):
        if (rival := setting.find(method)) and same_machine([ssde, rival]):
            times = allocation_seconds(rival), allocation_seconds(ssde)
            ratio, gap = intervals.estimate(np.divide, *times), intervals.difference(*times)
            printed = paper[method, "allocation_seconds"] / paper["ssde", "allocation_seconds"]
            finding = judged(6, f"{NAMES[method]}'s time, in SSDE's", f"{printed:.1f}", gap, setting)
            yield finding._replace(ours=ratio.text(1))


def _uses_more(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    if rival := setting.find("cotasp"):
        gap = intervals.difference(ssde.logged("utilization")[:, -1], rival.logged("utilization")[:, -1])
        printed = paper["ssde", "utilization_nearly"] - paper["cotasp", "utilization_below"]
        yield judged(7, "share used, over CoTASP", f"about {printed:.2f}", gap, setting)


def _ablation_rule(claim: int, *names: str) -> Rule:
    def rule(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
        for name in names:
            if variant := setting.find("ssde", ABLATIONS[name]):
                yield _lead(claim, name, ssde, variant, setting, paper)

    return rule


def _best_values(ssde: Group, setting: Setting, paper: Paper) -> Iterator[Finding]:
    for name in ("beta", "tau"):
        option = f"ssde.{name}"
        if others := [group for group in setting.along("ssde", option).values() if group is not ssde]:
            best = _best(others)
            finding = _lead(12, f"SSDE {name}={best.option(option)}", ssde, best, setting, paper)
            yield finding._replace(part=f"{finding.part}, best of {len(others)} other values")


RULES: dict[int, Rule] = {
    1: _no_forgetting,
    2: _success_rate,
    3: _beats_sparse_rivals,
    4: _beats_families,
    5: _transfers,
    6: _allocates_faster,
    7: _uses_more,
    10: _ablation_rule(10, "SSDE w/o beta", "SSDE w/o dormant", "SSDE w/o fine-grained"),
    11: _ablation_rule(11, "SSDE w/ ReDo"),
    12: _best_values,
}
"""The claims that Meta-World's run records decide."""


def from_runs(settings: Sequence[Setting], paper: Paper, claims: Iterable[int] = RULES) -> list[Finding]:
    """Each claim judged in every setting where it was run."""
    judged = [(ssde, setting) for setting in settings if (ssde := setting.find("ssde"))]
    return [finding for claim in claims for ssde, setting in judged for finding in RULES[claim](ssde, setting, paper)]


def on_utilization(share: float, scale: str, paper: Paper) -> Finding:
    """Claim 8, from one draw of the dictionaries at full size."""
    printed = f"nearly {paper['ssde', 'utilization_nearly']:.2f}"
    return Finding(8, "share used", printed, f"{share:.2f}", 1, scale, holds(0.35 <= share <= 0.45))


def on_similarity(correlation: float, scale: str) -> Finding:
    """Claim 9, likewise."""
    return Finding(9, "rank correlation", "above 0", f"{correlation:.2f}", 1, scale, holds(correlation > 0))


def on_goal_sensitivity(successful: Sequence[float], failed: Sequence[float], setting: Setting) -> list[Finding]:
    """Claim 13, from the goal's share of each policy's sensitivity."""
    if not (successful and failed):
        return []
    gap = intervals.difference(np.array(successful), np.array(failed))
    return [judged(13, "goal's share, successful over failed", "above 0", gap, setting)]


def on_width(bench: dict[str, Any], paper: Paper) -> list[Finding]:
    """Claim 16, from a record of `ssde bench`. A CPU's ratios are shown, and decide nothing."""
    device, findings = bench["provenance"]["hardware"]["device"], []
    for name in ("inference", "update"):
        ours, printed = bench[f"{name}_wide_over_narrow"], paper["ssde", f"{name}_time_1024_over_256"]
        verdict = NOT_RUN if device == "cpu" else holds(abs(ours - printed) <= 0.15)
        findings.append(Finding(16, f"{name} time ratio", f"{printed:.2f}", f"{ours:.2f}", 1, device, verdict))
    return findings


def completed(findings: Iterable[Finding], claims: Iterable[int] = CLAIMS) -> list[Finding]:
    """The findings on `claims` in order, with "not run" for a claim that has none."""
    findings = list(findings)
    return [
        finding
        for claim in claims
        for finding in [each for each in findings if each.claim == claim] or [Finding(claim, "", "")]
    ]
