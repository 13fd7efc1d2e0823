import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssde.analysis import claims, intervals, metrics
from ssde.analysis.paper import Paper
from ssde.analysis.sensitivity import input_sensitivity
from ssde.analysis.setting import sort_into_settings
from ssde.analysis.verdicts import above_zero
from ssde.records.policy import Policy
from ssde.records.provenance import cpu_name
from ssde.sac.actor import Form, Layer, Network
from tests.helpers import ROOT, write_record

PAPER = Paper(ROOT / "results/paper/values.csv")
YES, NO = "supported at reduced scale", "not supported at reduced scale"


@pytest.fixture
def runs(tmp_path):
    """Made-up runs whose every task learns at once to the given success, one run for each."""

    def make(method, successes, tasks=3, **about):
        folders = (tmp_path / str(len(list(tmp_path.iterdir()))) for _ in successes)
        return [
            write_record(next(folders), [[success] * 2] * tasks, method=method, seed=seed, **about)
            for seed, success in enumerate(successes)
        ]

    return make


def judged(claim, runs):
    return claims.from_runs(sort_into_settings(runs), PAPER, [claim])


@pytest.mark.parametrize(
    ("ours", "theirs", "preset", "verdict"),
    [
        ([0.9, 0.8, 0.9], [0.5, 0.6, 0.4], "quick", YES),
        ([0.9, 0.8, 0.9], [0.5, 0.6, 0.4], "paper", "supported"),
        ([0.5, 0.6, 0.4], [0.9, 0.8, 0.9], "quick", NO),
        ([0.9, 0.5, 0.7], [0.8, 0.6, 0.6], "quick", "inconclusive"),
        ([1.0, 1.0, 1.0], [1.0, 1.0, 1.0], "quick", "inconclusive"),
        ([0.9, 0.9, 0.9], [0.1, 0.1], "quick", "inconclusive"),
    ],
)
def test_a_comparison_s_verdict(runs, ours, theirs, preset, verdict):
    (finding,) = judged(3, runs("ssde", ours, preset=preset) + runs("packnet", theirs, preset=preset))
    assert (finding.verdict, finding.seeds, finding.paper) == (verdict, len(theirs), "0.12 (cw10-v1)")
    assert finding.ours.startswith(f"{np.mean(ours) - np.mean(theirs):.2f}")


@given(st.lists(st.sampled_from([0.1, 0.3, 0.7, 0.95]), min_size=3, max_size=5), st.randoms())
def test_the_same_scores_in_any_order_decide_nothing(scores, random):
    shuffled = random.sample(scores, len(scores))
    assert above_zero(intervals.difference(np.array(scores), np.array(shuffled)), "paper") == "inconclusive"


def test_presets_are_judged_apart_and_a_missing_claim_is_not_run(runs):
    found = judged(3, runs("ssde", [0.9] * 3, preset="quick") + runs("packnet", [0.1] * 3, preset="laptop"))
    assert [(each.claim, each.verdict) for each in claims.completed(found, [3])] == [(3, "not run")]


@pytest.mark.parametrize(("drift", "finals", "verdict"), [(0.0, None, YES), (1e-9, None, NO), (0.0, [0.4, 0.5], NO)])
def test_no_forgetting_needs_both_equal_outputs_and_f_of_zero(runs, drift, finals, verdict):
    rows = [[1, 1, "mean_drift", 0.0], [1, 1, "std_drift", drift]]
    assert [each.verdict for each in judged(1, runs("ssde", [0.5], diagnostics=rows, finals=finals))] == [verdict]


@pytest.mark.parametrize(
    ("preset", "success", "verdict"),
    [("laptop", 0.99, "not run"), ("paper", 0.9, "supported"), ("paper", 0.8, "not supported")],
)
def test_an_absolute_rate_is_judged_at_the_paper_s_scale_alone(runs, preset, success, verdict):
    (finding,) = judged(2, runs("ssde", [success] * 3, 10, sequence="cw10", preset=preset))
    assert (finding.paper, finding.verdict) == ("0.87 (cw10-v2)", verdict)


def test_a_family_is_beaten_only_once_all_of_it_has_run(runs):
    some = runs("ssde", [0.9] * 3) + runs("mtl", [0.2] * 3)
    assert [each.verdict for each in judged(4, some)] == ["inconclusive"]
    (finding,) = judged(4, some + runs("mtl-popart", [0.5] * 3))
    assert (finding.verdict, finding.ours[:4], "PopArt" in finding.part) == (YES, "0.40", True)


def test_transfer_and_its_difference_by_hand(runs):
    own, lead = judged(5, runs("ssde", [0.8] * 3) + runs("cotasp", [0.5] * 3) + runs("single-task", [0.6] * 3))
    assert (own.ours[:4], lead.ours[:4], own.verdict, lead.verdict) == ("0.50", "0.75", YES, YES)


def test_the_best_value_meets_the_best_other_value_and_no_other_variant(runs):
    every = runs("ssde", [0.7] * 3) + runs("ssde", [1.0] * 3, options={"ssde.beta": 1, "ssde.resets": False})
    every += runs("ssde", [0.1] * 3, options={"ssde.beta": 0.1}) + runs("ssde", [0.8] * 3, options={"ssde.beta": 0.5})
    (finding,) = judged(12, every)
    assert ("beta=0.5" in finding.part, finding.ours[:5], finding.paper[:4], finding.verdict) == (
        True,
        "-0.10",
        "0.11",
        NO,
    )


def test_allocation_time_sums_cotasp_s_two_parts(runs):
    ours = runs("ssde", [1] * 3, diagnostics=[[1, 1, "allocation_seconds", 2.0]])
    theirs = runs("cotasp", [1] * 3, diagnostics=[[1, 1, "coding_seconds", 0.5], [2, 1, "dictionary_seconds", 0.5]])
    (finding,) = judged(6, ours + theirs)
    assert (finding.ours[:3], finding.paper, finding.verdict) == ("0.5", "6.4", NO)


@pytest.mark.parametrize("where", ["provenance", "resumed_with"])
def test_times_from_two_generations_of_one_cpu_are_not_compared(runs, tmp_path, where):
    def on(family):
        (tmp_path / "cpuinfo").write_text(f"cpu family\t: {family}\nmodel\t\t: 1\nmodel name\t: Same\n\n" * 2)
        return {"packages": {}, "hardware": {"cpu": cpu_name(tmp_path / "cpuinfo"), "cores": 1, "device": "cpu"}}

    rows = [[1, 1, "allocation_seconds", 2.0]]
    both = runs("ssde", [1] * 3, diagnostics=rows) + runs("packnet", [1] * 3, diagnostics=rows)
    for run in both:
        run.record["provenance"] = on(25)
    assert len(judged(6, both)) == 1
    both[-1].record[where] = on(26) if where == "provenance" else [on(26)]
    assert judged(6, both) == []


def test_the_rules_for_masks_and_widths():
    assert [claims.on_utilization(x, "", PAPER).verdict for x in (0.34, 0.4, 0.46)] == [
        "not supported",
        "supported",
        "not supported",
    ]
    bench = {"inference_wide_over_narrow": 1.2, "update_wide_over_narrow": 1.3}
    for device, verdicts in (("cpu", ["not run"] * 2), ("a GPU", ["supported", "not supported"])):
        found = claims.on_width(bench | {"provenance": {"hardware": {"device": device}}}, PAPER)
        assert [each.verdict for each in found] == verdicts


def test_plasticity_by_hand(tmp_path):
    run = write_record(tmp_path, [[0.8, 0, 0, 0], [0, 0.7, 0.9, 1], [0.7] * 4])
    (setting,) = sort_into_settings([run])
    np.testing.assert_allclose(metrics.plasticity(setting.groups[0]).values, [[0.75, 0.25, 0]])


@pytest.mark.parametrize(("size", "column", "group"), [(39, 1, 0), (39, 24, 1), (39, 11, 2), (39, 38, 3), (12, 7, 2)])
def test_a_policy_that_reads_one_input_is_sensitive_to_its_group_alone(size, column, group):
    first = Layer(np.eye(size, dtype=np.float32)[:, [column]], np.ones(1, np.float32))
    head = Layer(np.full((1, 8), 1e-2, np.float32), np.zeros(8, np.float32))
    policy = Policy(Network((first, head)), Form(False, False, True, "wide"), "raw", size)
    expected = np.eye(4)[group] * 0.01 * 1e-2 / 3  # one axis of three moves it
    np.testing.assert_allclose(input_sensitivity(policy, np.zeros((5, size))), expected, rtol=1e-2)
