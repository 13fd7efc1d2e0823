import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ssde.analysis import intervals, metrics, verdicts

TRIALS = 1500


@given(st.integers(3, 12), st.integers(3, 12), st.integers(0, 1000))
def test_a_mean_has_student_s_interval_and_a_difference_welch_s(n, m, seed):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(0.5, 0.1, n), rng.normal(0.4, 0.3, m)
    assert intervals.mean(a) == pytest.approx((a.mean(), *stats.ttest_1samp(a, 0).confidence_interval(0.9), n))
    welch = stats.ttest_ind(a, b, equal_var=False)
    assert intervals.difference(a, b)[1:] == pytest.approx((*welch.confidence_interval(0.9), min(n, m)))
    assert intervals.infer(np.subtract, a, b).p == pytest.approx(welch.pvalue)


def test_the_jackknife_of_a_ratio_by_hand():
    """Without each of the three references the ratio is 6/5, 6/4 and 6/3. Student's quantile for 2 is 2.92."""
    half = 2.9199856 * np.sqrt(2 * np.var([1.2, 1.5, 2]))
    assert intervals.estimate(np.divide, [6, 6, 6], [2, 4, 6]) == pytest.approx((1.5, 1.5 - half, 1.5 + half, 3), 1e-5)


def test_equal_seeds_and_too_few_have_no_interval():
    assert intervals.mean([0.1] * 5).text() == "0.10 (all 5 equal)"
    assert intervals.difference([0.7] * 3, [0.7] * 4).text() == "0.00 (all 3 equal)"
    assert intervals.mean([0.1, 0.3]).text() == "0.20"
    assert intervals.difference([1] * 3, [0.5, 0.6, 0.7]).text() == "0.40 [0.23, 0.57]"


def normal(rng, level, seeds):
    """Scores of shape (seeds, tasks) whose true mean is `level`. A seed's luck is shared by its tasks."""
    return level + rng.normal(0, 0.04, (seeds, 1)) + rng.normal(0, 0.1, (seeds, 10))


def near_a_ceiling(rng, level, seeds):
    """Each task is all but solved in 50 episodes, or now and then not learned at all."""
    learned = rng.random((seeds, 10)) < level / 0.98
    return learned * rng.binomial(50, 0.98, (seeds, 10)) / 50


@pytest.mark.parametrize("seeds", [3, 5, 10])
@pytest.mark.parametrize(("scores", "ours", "theirs"), [(normal, 0.7, 0.6), (near_a_ceiling, 0.92, 0.85)])
@pytest.mark.parametrize("kind", ["mean", "difference", "FT"])
def test_coverage(kind, scores, ours, theirs, seeds):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(TRIALS):
        a, b = scores(rng, ours, seeds), scores(rng, theirs, seeds)
        if kind == "mean":
            found, true = intervals.mean(a.mean(axis=1)), ours
        elif kind == "difference":
            found, true = intervals.difference(a.mean(axis=1), b.mean(axis=1)), ours - theirs
        else:  # a learning curve's area is below its end
            found, true = metrics.infer_gain(0.7 * b, 0.7 * a).estimate, 0.7 * (ours - theirs) / (1 - 0.7 * theirs)
        covered += found.low is not None and found.low <= true <= found.high
    # A lone mean of skewed scores falls short, as the guide says. Verdicts need five seeds, and rest on differences.
    least = (0.78 if seeds == 3 else 0.85) if (kind, scores) == ("mean", near_a_ceiling) else 0.875
    assert least <= covered / TRIALS <= 0.93


def test_holm_by_hand():
    assert intervals.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


@pytest.mark.parametrize(("gap", "printed"), [(0.05, None), (0.01, 0.06), (0.05, 0.06)])
def test_that_many_seeds_decide_a_claim_four_times_in_five(gap, printed):
    spread, rng = np.array([-2, -1, 0, 1, 2]) * 0.1 / 2.5**0.5, np.random.default_rng(0)  # a standard deviation of 0.1
    needed = verdicts.seeds_to_decide(intervals.difference(spread + gap, spread), printed)
    studies = (intervals.difference(*rng.normal([[gap], [0]], 0.1, (2, needed))) for _ in range(1000))
    assert 0.75 < np.mean([verdicts.judge(each, printed) != verdicts.INCONCLUSIVE for each in studies]) < 0.85
