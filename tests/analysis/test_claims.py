import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssde import book
from ssde.analysis import claims, intervals, metrics, tables, verdicts
from ssde.analysis.intervals import Estimate
from ssde.analysis.paper import RELEASED, Paper
from ssde.analysis.sensitivity import input_sensitivity
from ssde.analysis.setting import sort_into_settings
from ssde.analysis.verdicts import Finding
from ssde.book import places
from ssde.nn.actor import ActorConfig, Layer, Network
from ssde.nn.policy import Policy
from ssde.records.provenance import cpu_name
from ssde.revisions import REVISIONS
from tests.helpers import ROOT, write_record

PAPER = Paper(ROOT / "results/paper/values.csv")
CW10 = {"tasks": 10, "sequence": "cw10-v1"}
YES, NO = "supported", "not supported"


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
    """The findings that may decide."""
    return [each for each in claims.from_runs(sort_into_settings(runs), PAPER, [claim]) if not each.evidence]


def around(mean, spread=0.01, n=5):
    return mean + spread * np.linspace(-2, 2, n)


@pytest.mark.parametrize(
    ("ours", "theirs", "verdict"),
    [
        (around(0.9), around(0.5), "supported"),
        (around(0.9), around(0.85), "supported, but smaller"),
        (around(0.5), around(0.9), "not supported: reversed"),
        (around(0.8), around(0.8), "not supported: no gain of the printed size"),
        (around(0.8, 0.1), around(0.75, 0.1), "inconclusive"),
        (around(0.9), around(0.1, n=4), "inconclusive"),
        ([1.0] * 5, [1.0] * 5, "inconclusive"),
        ([1.0] * 5, [0.1] * 5, "supported"),
    ],
)
def test_a_comparison_s_verdict(runs, ours, theirs, verdict):
    (finding,) = judged(3, runs(RELEASED, ours, **CW10) + runs("packnet", theirs, **CW10))
    assert (finding.name, finding.verdict, finding.seeds, finding.paper) == ("3b", verdict, len(theirs), "0.12")
    assert finding.ours.startswith(f"{round(np.mean(ours) - np.mean(theirs), 2) + 0:.2f}")


@given(st.lists(st.sampled_from([0.1, 0.3, 0.7, 0.95]), min_size=3, max_size=8), st.randoms())
def test_the_same_scores_in_any_order_decide_nothing(scores, random):
    shuffled = random.sample(scores, len(scores))
    assert verdicts.judge(intervals.difference(np.array(scores), np.array(shuffled))) == "inconclusive"


@given(st.integers(-3000, 3000), st.integers(1, 3000), st.integers(1, 30))
def test_a_reader_gets_the_same_verdict_from_the_printed_digits(low, width, printed):
    estimate, printed = Estimate(0, low / 1e4 + 1e-6, (low + width) / 1e4 + 1e-6, 5), printed / 100
    text = estimate.text(verdicts.checkable_digits(estimate, printed))
    read = Estimate(0, *map(float, text.partition("[")[2].rstrip("]").split(",")), 5)
    assert verdicts.judge(read, printed) == verdicts.judge(estimate, printed)


def test_runs_of_different_code_decide_nothing(runs):
    (finding,) = judged(3, runs(RELEASED, around(0.9)) + runs("packnet", around(0.5), revisions=False))
    assert (finding.verdict, finding.scale) == ("inconclusive", "cw3, smoke (partly earlier code)")


def test_the_named_setting_decides_and_the_caption_says_where_another_disagrees(runs, monkeypatch):
    every = runs(RELEASED, around(0.9), preset="quick") + runs("packnet", around(0.5), preset="quick")
    every += runs(RELEASED, around(0.5, n=6)) + runs("packnet", around(0.9, n=6))
    found = claims.from_runs(sort_into_settings(every), PAPER, [3])
    for deciding, verdict in (({"3": ("cw3", "quick")}, YES), ({"3b": ("cw10", "paper")}, "not supported: reversed")):
        assert [each.verdict for each in verdicts.decided(found, deciding) if not each.evidence] == [verdict]
    monkeypatch.setattr(places, "deciding_settings", lambda: {"3": ("cw3", "quick")})
    table = book.verdicts(found, 3)
    assert [row[-1] for row in table.rows[2:]] == ["not run", YES]
    assert [row[-1] for row in table.more.rows[2:]] == ["evidence for", *["evidence against"] * 2]
    assert "claim 3b, P over PackNet on cw3, smoke speaks against it" in table.caption


def test_a_stand_in_stays_until_the_named_setting_has_an_interval():
    for seeds, chosen in ((2, "easy10"), (3, "cw10-v1")):
        found = [
            Finding(7, "", "", seeds=n, setting=(name, "quick")) for name, n in (("cw10-v1", seeds), ("easy10", 4))
        ]
        decided = verdicts.decided(found, {"7": ("cw10-v1", "quick")})
        assert [each.setting[0] for each in decided if not each.evidence] == [chosen]


def test_holm_counts_all_eleven_headline_comparisons():
    found = [Finding(3, "", "", verdict=YES, letter=letter, p=p) for letter, p in (("a", 0.009), ("b", 0.011))]
    assert verdicts.survive_holm([*found, Finding(7, "", "", verdict=YES, p=0)]) == ["3a"]
    assert [row[-1] for row in tables.at_a_glance(found)[1:]] == ["survives", "does not survive"]


def test_the_study_names_a_setting_for_every_claim_that_runs_decide():
    deciding = places.deciding_settings()
    for each in claims.completed([], set(claims.CLAIMS) - {8, 9, 16}):
        assert (each.name in deciding) != (each.letter != "" and str(each.claim) in deciding), each.name
    assert deciding["4b"] == deciding["10"] == ("cw10-v1", "matched")


def test_presets_are_judged_apart_and_a_missing_claim_is_not_run(runs):
    found = judged(3, runs(RELEASED, [0.9] * 3, preset="quick") + runs("packnet", [0.1] * 3, preset="laptop"))
    assert [(each.name, each.verdict) for each in claims.completed(found, [3])] == [
        ("3a", "not run"),
        ("3b", "not run"),
    ]


@pytest.mark.parametrize(
    ("mean", "std", "shared_std", "finals", "verdict"),
    [
        (0.0, 0.5, True, None, YES),
        (1e-9, 0.0, True, None, NO),
        (0.0, 1e-9, False, None, NO),
        (0.0, 0.0, True, [0.4, 0.5], NO),
    ],
)
def test_no_forgetting_needs_both_equal_outputs_and_f_of_zero(runs, mean, std, shared_std, finals, verdict):
    rows, options = [[1, 1, "mean_drift", mean], [1, 1, "std_drift", std]], {"ssde.shared_std": shared_std}
    (setting,) = sort_into_settings(runs(RELEASED, [0.5], diagnostics=rows, finals=finals, options=options))
    assert [each.verdict for each in claims.RULES[1](setting.groups[0], setting, PAPER)] == [verdict]


def test_only_fresh_runs_of_the_released_code_decide(runs, monkeypatch):
    rival, printed = runs("packnet", around(0.5)), runs("ssde", around(0.1))
    found = claims.from_runs(sort_into_settings(rival + printed), PAPER, [3])
    assert (found[0].part, found[0].side) == ("P over PackNet, as printed", -1) and judged(3, rival + printed) == []
    every = rival + printed + runs(RELEASED, around(0.9))
    assert [each.verdict for each in judged(3, every)] == [YES]
    for part in ("method/packnet", "method/ssde-released"):
        with monkeypatch.context() as patch:
            patch.setitem(REVISIONS, part, 99)
            assert judged(3, every) == []


@pytest.mark.parametrize(
    ("preset", "success", "verdict"),
    [
        ("laptop", around(0.95), "needs the paper's scale"),
        ("paper", around(0.86), "supported"),
        ("full", around(0.86), "supported"),
        ("paper", around(0.8), "not supported"),
        ("paper", around(0.8, n=4), "inconclusive"),
    ],
)
def test_an_absolute_rate_is_judged_at_the_paper_s_scale_alone(runs, preset, success, verdict):
    (finding,) = judged(2, runs(RELEASED, success, 10, sequence="cw10", preset=preset))
    assert (finding.paper, finding.verdict) == ("0.87", verdict)


def test_a_family_s_rival_is_the_member_that_is_best_in_the_paper(runs):
    some = runs(RELEASED, around(0.9)) + runs("mtl", around(0.95))
    assert judged(4, some) == []
    (finding,) = judged(4, some + runs("mtl-popart", around(0.5)))
    assert (finding.name, finding.verdict, finding.ours[:4], "PopArt" in finding.part) == ("4c", YES, "0.40", True)


def test_transfer_and_its_difference_by_hand(runs):
    own, lead = judged(5, runs(RELEASED, around(0.8)) + runs("cotasp", around(0.5)) + runs("single-task", around(0.6)))
    assert (own.ours[:4], lead.ours[:4], own.verdict, lead.verdict) == ("0.50", "0.75", YES, YES)


def test_the_best_value_meets_the_mean_of_the_other_values_and_no_other_variant(runs):
    every = runs(RELEASED, around(0.7), **CW10)
    every += runs(RELEASED, [1.0] * 5, options={"ssde.beta": 1, "ssde.resets": False}, **CW10)
    for beta, success in ((0.1, 0.1), (0.5, 0.8)):
        every += runs(RELEASED, around(success), options={"ssde.beta": beta}, **CW10)
    (finding,) = judged(12, every)
    assert (finding.name, finding.ours[:4], finding.paper[:4], finding.verdict) == ("12a", "0.25", "0.17", YES)


def test_cotasp_s_allocation_time_includes_the_updates_of_its_prompts(runs):
    ours = runs(RELEASED, [1] * 5, diagnostics=[[1, 1, "allocation_seconds", 2.0], [2, 1, "update_seconds", 900]])
    rows = [[1, 1, "coding_seconds", 0.5], [2, 1, "dictionary_seconds", 0.5]]
    assert judged(6, ours + runs("cotasp", [1] * 5, diagnostics=rows)) == []
    (finding,) = judged(6, ours + runs("cotasp", [1] * 5, diagnostics=[*rows, [2, 1, "update_seconds", 400]]))
    assert (finding.ours[:4], finding.verdict) == ("3.00", YES)


@pytest.mark.parametrize("where", ["provenance", "resumed_with"])
def test_times_from_two_generations_of_one_cpu_are_not_compared(runs, tmp_path, where):
    def on(family):
        (tmp_path / "cpuinfo").write_text(f"cpu family\t: {family}\nmodel\t\t: 1\nmodel name\t: Same\n\n" * 2)
        return {"packages": {}, "hardware": {"cpu": cpu_name(tmp_path / "cpuinfo"), "cores": 1, "device": "cpu"}}

    rows = [[1, 1, "allocation_seconds", 2.0], [1, 1, "update_seconds", 9.0]]
    both = runs(RELEASED, [1] * 3, diagnostics=rows) + runs("packnet", [1] * 3, diagnostics=rows)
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
    for device, update, verdict in (("cpu", 1.2, "needs a GPU"), ("a GPU", 1.2, YES), ("a GPU", 1.3, NO)):
        bench = {"inference_wide_over_narrow": 1.2, "update_wide_over_narrow": update}
        found = claims.on_width(bench | {"provenance": {"hardware": {"device": device}}}, PAPER)
        assert [each.verdict for each in found] == [verdict]


def test_plasticity_by_hand(tmp_path):
    run = write_record(tmp_path, [[0.8, 0, 0, 0], [0, 0.7, 0.9, 1], [0.7] * 4])
    (setting,) = sort_into_settings([run])
    np.testing.assert_allclose(metrics.plasticity(setting.groups[0]).values, [[0.75, 0.25, 0]])


@pytest.mark.parametrize(("size", "column", "group"), [(39, 1, 0), (39, 24, 1), (39, 11, 2), (39, 38, 3), (12, 7, 2)])
def test_a_policy_that_reads_one_input_is_sensitive_to_its_group_alone(size, column, group):
    first = Layer(np.eye(size, dtype=np.float32)[:, [column]], np.ones(1, np.float32))
    head = Layer(np.full((1, 8), 1e-2, np.float32), np.zeros(8, np.float32))
    policy = Policy(Network((first, head)), ActorConfig(False, False, True, "wide"), "raw", size)
    expected = np.eye(4)[group] * 0.01 * 1e-2 / 3  # one axis of three moves it
    np.testing.assert_allclose(input_sensitivity(policy, np.zeros((5, size))), expected, rtol=1e-2)
