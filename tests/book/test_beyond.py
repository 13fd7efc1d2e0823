"""The order of methods, scale and the chapters beyond the paper, on made-up runs that are worked by hand."""

import numpy as np
import pytest

from ssde import book
from ssde.analysis import intervals
from ssde.analysis.ranking import ranking
from ssde.analysis.setting import sort_into_settings
from ssde.book import advice, places, plus, sentences
from ssde.book.scale import Scale
from ssde.methods.ssde_options import PLUS
from tests.helpers import write_record

NOISE = np.array([-0.02, -0.01, 0, 0.01, 0.02])


def write(root, method, success, preset="matched", options=(), seeds=5, size=100, stored=0, early=None):
    """Runs on cw10-mw3 whose P has the mean `success`."""
    folder = "+".join([method, *(f"{key}={value}" for key, value in sorted(dict(options).items()))])
    logged = [[0, 10, "parameter_count", size], [0, 10, "stored_transitions", stored]]
    about = {"method": method, "sequence": "cw10-mw3", "preset": preset, "options": options, "diagnostics": logged}
    noises = np.resize(NOISE, seeds)
    curves = [[[(early or success) + noise, success + noise]] * 10 for noise in noises - noises.mean()]
    where = root / "cw10-mw3" / preset / folder
    return [write_record(where / f"seed{seed}", each, seed=seed, **about) for seed, each in enumerate(curves)]


def setting_of(*runs):
    (setting,) = sort_into_settings(run for each in runs for run in each)
    return setting


def test_the_rank_correlation_by_hand(tmp_path):
    """The paper's order is SSDE, ClonEx, PackNet, CoTASP. Here the first and third swap: 1 - 6 * 8 / (4 * 15)."""
    ours = {"packnet": 0.9, "clonex": 0.8, "ssde": 0.7, "cotasp": 0.6, "single-task": 0.1}
    runs = [write(tmp_path, method, success, seeds=1) for method, success in ours.items()]
    assert ranking(setting_of(*runs), places.paper()).correlation == pytest.approx(0.2)
    assert ranking(setting_of(*runs[2:]), places.paper()) is None


def test_a_method_is_far_from_the_paper_on_either_side_and_only_past_the_limit(tmp_path):
    """The paper has 0.95, 0.42, 0.73 and 0.83."""
    ours = {"ssde": 0.7, "l2": 0.72, "cotasp": 0.53, "packnet": 0.8}
    runs = [write(tmp_path, method, success, seeds=1) for method, success in ours.items()]
    assert ranking(setting_of(*runs), places.paper()).far == pytest.approx({"ssde": -0.25, "l2": 0.3})


def test_a_lead_that_grows_with_the_budget_is_named(tmp_path):
    def scale():
        return Scale(book.check_parameters({"results": tmp_path}))

    for method, (short, long) in {"ssde": (0.6, 0.9), "cotasp": (0.5, 0.6), "single-task": (0.3, 0.9)}.items():
        write(tmp_path, method, short)
        write(tmp_path, method, long, "laptop")
    longer, nearer = scale().points()
    assert "not yet tested" in nearer[0]
    assert longer[0] == "With a longer budget, SSDE's lead grows over CoTASP and shrinks over independent agents."
    # Four variances of 0.00025 / 5 give an error of 0.0141, and t is 1.746 at 16 degrees.
    assert "by 0.20 [0.18, 0.22] over CoTASP and -0.30 [-0.32, -0.28] over" in longer[1]


@pytest.mark.parametrize(("lead", "seeds", "short"), [(0.1, 5, True), (0.21, 5, False), (0.1, 4, False)])
def test_the_chapter_says_that_a_lead_stays_short_only_if_every_step_rules_out_the_paper_s(
    tmp_path, lead, seeds, short
):
    """The paper's lead is 0.22. Here an interval reaches 0.02 past its mean."""
    nearer = {"protocol.features": "raw", "protocol.action_repeat": 2, "sac.discount": 0.98}
    for method, (longer, raw) in {"ssde": (0.6, 0.5 + lead), "cotasp": (0.6, 0.5)}.items():
        write(tmp_path, method, 0.5)
        write(tmp_path, method, longer, "laptop")
        write(tmp_path, method, raw, options=nearer, seeds=seeds)
    point = Scale(book.check_parameters({"results": tmp_path})).shortfall()
    assert bool(point) == short
    assert not point or "0.10 [0.08, 0.12] with a protocol nearer" in point[1]


def test_two_factors_by_hand(tmp_path):
    effects = intervals.two_factors(*(NOISE + mean for mean in (0.4, 0.5, 0.3, 0.7)))
    assert [each.value for each in effects] == pytest.approx([0.25, 0.05, 0.3])
    unclear = effects[1]._replace(low=-0.01)
    points = sentences.factors([effects[0], unclear], ["a", "b"], "cw3, quick")
    assert [words for words, _ in points] == ["SSDE learns faster from a.", "SSDE shows no clear gain from b."]


def test_the_advice_is_the_smallest_allowed_method_that_is_not_clearly_behind(tmp_path):
    setting = setting_of(
        write(tmp_path, "mtl", 0.97, size=1),  # it is no continual method
        write(tmp_path, "l2", 0.97, size=1, seeds=4),
        write(tmp_path, "clonex", 0.9, size=50, stored=7, early=0.1),
        write(tmp_path, "ewc", 0.8, size=50, early=0.1),
        write(tmp_path, "ssde", 0.705, size=500),
        write(tmp_path, "packnet", 0.7, size=50, early=0.1),
        write(tmp_path, "hat", 0.5, size=5),
    )
    points = list(advice.recommendations({group.label: group for group in setting.groups}, setting))
    assert [words.rpartition(": ")[2] for words, _ in points] == ["clonex.", "ssde.", "ewc.", "packnet."]
    assert points[0][1].endswith("Every other is clearly behind.")
    assert points[3][1].endswith("no smaller at the preset's widths: ssde.")


def test_the_advice_gives_the_seed_count_of_the_method_whose_score_it_shows(tmp_path):
    setting = setting_of(write(tmp_path, "packnet", 0.8, size=5, seeds=7), write(tmp_path, "hat", 0.5, size=50))
    points = list(advice.recommendations({group.label: group for group in setting.groups}, setting))
    assert len(points) == len(advice.NEEDS) and all("; 7 seeds)" in figures for _, figures in points)


@pytest.mark.parametrize(
    ("success", "advised", "relation"),
    [(0.6, False, "ends above"), (0.69, True, "shows no clear gain over"), (0.8, True, "ends below")],
)
def test_the_smallest_separate_networks_are_advised_unless_clearly_behind(tmp_path, success, advised, relation):
    setting = setting_of(
        write(tmp_path, "packnet", 0.7, size=50),
        write(tmp_path, "single-task", 0.4, size=500),
        write(tmp_path, "single-task", success, options={"sac.dense_width": 24}, size=20),
        write(tmp_path, "single-task", 0.1, options={"sac.dense_width": 8}, size=5, seeds=4),
    )
    groups = {method: setting.find(method) for method in ("single-task", "packnet")}
    ((words, numbers),) = advice.without_sharing(groups, setting)
    assert words.startswith("If simplicity") == advised
    assert f"20 parameters in all, and their lead in P over packnet is {success - 0.7:.2f} [" in numbers
    separate = setting.find("single-task", {"sac.dense_width": 24})
    words, numbers = sentences.sharing(groups["packnet"], separate, setting)
    assert f"PackNet {relation} independent" in words and "50 parameters to their 20" in numbers


def test_the_sentences_on_a_later_rival_and_on_size_take_the_right_side(tmp_path):
    setting = setting_of(
        write(tmp_path, "ssde", 0.6, size=900),
        write(tmp_path, "ssde", 0.4, options={"sac.sparse_width": 96}, size=30),
        write(tmp_path, "recall", 0.9, seeds=3),
    )
    assert sentences.against_ssde(setting, "recall")[0] == "So far RECALL ends above SSDE."
    words, numbers = sentences.growing(list(setting.along("ssde", "sac.sparse_width").values()), setting)
    assert words == "SSDE gains from a wider network." and "with 30 parameters to 0.60" in numbers


@pytest.mark.parametrize(
    ("success", "early", "size", "reference", "missed"),
    [
        (0.7, 0.7, 100, 0.5, None),
        (0.7, 0.52, 100, 0.3, "a higher AUC than SSDE's"),
        (0.7, 0.7, 100, 0.69, "an FT above 0"),
        (0.69, 0.7, 100, 0.5, "no lower P"),
        (0.7, 0.7, 101, 0.5, "no more parameters"),
    ],
)
def test_each_aim_of_ssde_plus_can_be_missed_alone(tmp_path, success, early, size, reference, missed):
    """SSDE's P is 0.7 and its AUC 0.6. The interval of a lead reaches 0.02 past its mean."""
    setting = setting_of(
        write(tmp_path, "ssde", 0.7, early=0.5),
        write(tmp_path, "single-task", reference),
        write(tmp_path, "ssde-plus", success, early=early, size=size),
    )
    words, _ = plus.on_its_aims(found := plus.outcome(setting))
    assert words == (f"SSDE+ misses 1 of its 4 aims: {missed}." if missed else "SSDE+ meets all 4 of its aims.")
    assert found.transfer.value == pytest.approx(((success + early) / 2 - reference) / (1 - reference))
    assert ("learns faster than" in plus.on_other_tasks(found)[0]) == (early == 0.7)


def test_ssde_plus_is_level_only_with_those_that_it_leads_in_neither_score(tmp_path):
    setting = setting_of(
        write(tmp_path, "ssde-plus", 0.7, early=0.5),
        write(tmp_path, "packnet", 0.7, early=0.7),
        write(tmp_path, "cotasp", 0.7, early=0.3),
        write(tmp_path, "hat", 0.6, early=0.6),
        write(tmp_path, "ewc", 0.7, early=0.5, seeds=4),
    )
    others = {method: setting.find(method) for method in ("packnet", "cotasp", "hat", "ewc", "l2")}
    ((words, numbers),) = plus.on_other_choices(setting, others)
    assert words == "It shows no clear gain over packnet." and "AUC is -0.10 [" in numbers


def write_by_task(root, method, areas):
    about = {"method": method, "sequence": "cw10-mw3", "preset": "matched"}
    curves = [[[area + noise] * 2 for area in areas] for noise in NOISE]
    return [write_record(root / f"{method}{seed}", each, seed=seed, **about) for seed, each in enumerate(curves)]


def test_the_lead_of_ssde_plus_is_split_at_the_task_where_it_is_largest(tmp_path):
    """It scores highest on the first task, but leads by most on the second."""
    ssde = write_by_task(tmp_path, "ssde", [0.9, 0.2, *[0.5] * 8])
    ours = write_by_task(tmp_path, "ssde-plus", [0.9, 0.6, *[0.59] * 8])
    words = plus.on_its_best_task(setting_of(ssde, ours))
    assert "largest on push-wall, at 0.40 [" in words and "On the other tasks it is 0.080 [" in words


def test_a_sequence_that_independent_agents_solve_gets_a_warning(tmp_path):
    easy = setting_of(write_by_task(tmp_path / "easy", "single-task", [0.94] * 3 + [0.98] * 7))
    assert "only the 3 of 10 tasks" in plus.on_the_ceiling(easy)
    assert plus.on_the_ceiling(setting_of(write_by_task(tmp_path / "hard", "single-task", [0.94] * 10))) is None


def test_the_tuning_table_marks_the_variant_that_ssde_plus_is(tmp_path):
    setting = setting_of(write(tmp_path, "ssde", 0.5, options=PLUS), write(tmp_path, "ssde", 0.6))
    assert [(row[0] == "none", row[-1]) for row in plus.tuning_table(setting)[1:]] == [(True, ""), (False, "SSDE+")]
