"""The words that a page opens with, against verdicts worked by hand."""

import base64
import csv
import re

import pytest

import ssde
from ssde import book
from ssde.analysis import verdicts
from ssde.analysis.intervals import Estimate
from ssde.analysis.paper import TABLE_3
from ssde.analysis.ranking import Ranking
from ssde.analysis.verdicts import Finding
from ssde.book import overview, places, sentences
from ssde.book.terms import linked
from tests.helpers import write_record

AHEAD, SLIGHTLY, LEVEL, BEHIND, UNCLEAR = (
    (0.3, 0.2, 0.4),
    (0.05, 0.02, 0.08),
    (0, -0.1, 0.1),
    (-0.2, -0.3, -0.1),
    (0, -1, 1),
)


def finding(name, interval, seeds=5, printed=0.2):
    estimate = Estimate(*interval, seeds)
    number, letter = re.fullmatch(r"(\d+)(.?)", name).groups()
    verdict = verdicts.judge(estimate, printed)
    return Finding(
        int(number), "", "", estimate.text(), seeds, "cw3, quick", verdict, letter, estimate=estimate, printed=printed
    )


@pytest.mark.parametrize(
    ("first", "second", "seeds", "words"),
    [
        (AHEAD, AHEAD, 5, "It wins."),
        (AHEAD, SLIGHTLY, 5, "It wins, but by less than the paper says."),
        (LEVEL, BEHIND, 5, "We do not find that it wins."),
        (AHEAD, BEHIND, 5, "The claim that it wins holds for CoTASP and fails for PackNet."),
        (UNCLEAR, LEVEL, 5, "The claim that it wins fails for PackNet and is open for CoTASP."),
        (UNCLEAR, UNCLEAR, 5, "We cannot tell whether it wins."),
        (AHEAD, BEHIND, 3, "We have too few seeds to tell whether it wins."),
        (BEHIND, BEHIND, 3, "We have too few seeds to tell whether it wins; so far they point the other way."),
    ],
)
def test_the_verdicts_choose_the_words(first, second, seeds, words):
    assert sentences.outcome([finding("3a", first, seeds), finding("3b", second, seeds)], "it wins") == words


def test_a_number_comes_with_its_setting_its_seeds_and_the_paper_s():
    _, numbers = sentences.rivals([finding("3a", AHEAD), finding("3b", LEVEL, 3, None)])
    assert numbers == (
        "Its lead in final success is 0.30 [0.20, 0.40] over CoTASP, where the paper has 0.20 (cw3, quick; 5 seeds), "
        "and 0.00 [-0.10, 0.10] over PackNet (cw3, quick; 3 seeds)."
    )
    assert sentences.rivals([]) == ("We have not yet tested whether SSDE beats its closest rivals.", "")


@pytest.mark.parametrize(
    ("kept", "first", "rest", "words"),
    [
        (True, AHEAD, AHEAD, "Yes"),
        (True, AHEAD, LEVEL, "only some"),
        (True, LEVEL, UNCLEAR, "do not find its printed lead over CoTASP."),
        (True, UNCLEAR, BEHIND, "lead over PackNet, EWC, ClonEx-SAC and MTL+PopArt."),
        (True, UNCLEAR, UNCLEAR, "not yet confirm"),
        (False, AHEAD, AHEAD, "We do not find"),
    ],
)
def test_the_book_s_answer_follows_the_verdicts(kept, first, rest, words):
    leads = [finding("3a", first), *(finding(name, rest) for name in ("3b", "4a", "4b", "4c"))]
    rivals = "CoTASP", "PackNet", "EWC", "ClonEx-SAC", "MTL+PopArt"
    leads = [lead._replace(rival=rival) for lead, rival in zip(leads, rivals, strict=True)]
    assert words in overview.answer([Finding(1, "F", "0", verdict=verdicts.holds(kept)), *leads])


def test_the_paper_s_numbers_are_only_for_the_same_tasks_and_rewards():
    paper = places.paper()
    assert [paper.find("ssde", "P", name).value for name in ("cw10-v1", "cw10", "cw20-v1")] == [0.95, 0.87, 0.87]
    assert not any(paper.find("packnet", "P", name) for name in ("easy10", "cw3", "cw20", "mfkt-subset"))
    assert not paper.find("clonex", "P", "cw10") and not paper.find("ssde", "success:push", "cw10")


def test_a_term_is_linked_once_and_only_as_a_word():
    assert re.findall(r">([^<]+)</a>", linked("P of PackNet, P, F-1, quicker, FT on cw10-v1, quick <b>")) == [
        *("P", "FT", "cw10-v1", "quick"),
    ]


def downloads(table):
    found = re.findall(r"base64,([^\"]*)", table._repr_html_())
    return [list(csv.reader(base64.b64decode(each).decode().splitlines())) for each in found]


def test_a_table_s_csv_has_each_seed_and_no_formula():
    study = book.Study(book.check_parameters({}), "brax")
    (header, *rows), shown = downloads(book.Table([["a", "b"], ["=1+1", "-0.5 [-1, 0]"]], "", study.seeds()))
    assert shown == [["a", "b"], ["'=1+1", "-0.5 [-1, 0]"]]
    assert len(rows) == len(study.runs)
    run = next(run for run in study.runs if (run.config["method"], run.config["seed"]) == ("csp", 1))
    (row,) = (row for row in rows if (row[0], row[header.index("seed")]) == ("CSP", "1"))
    assert float(row[header.index("P")]) == pytest.approx(run.evaluations["mean_return"].tail(4).mean(), rel=1e-5)


@pytest.mark.parametrize(("frozen", "words"), [(0.4, "runs show that"), (0.8, "do not show")])
def test_the_control_says_whether_the_setting_needs_plasticity(tmp_path, frozen, words):
    def point():
        return sentences.need_for_plasticity(book.Study(book.check_parameters({"results": tmp_path}), "cw10"))

    assert point() is None
    for method, success, options in (("single-task", 0.8, {}), ("l2", frozen, sentences.FROZEN_FEATURES)):
        for seed in range(3):
            about = method, seed, "cw10-v1", "matched", options
            folder = ssde.Config(method, "cw10-v1", "matched", seed, options).resolve().folder
            write_record(tmp_path / folder, [[success + seed / 100]] * 10, None, *about)
    assert words in point()[0] and f"by {0.8 - frozen:.2f} [" in point()[1]


def test_a_chapter_shows_the_stand_in_tasks_only_under_the_book_s_own_parameters(tmp_path):
    def shown(parameters, **keywords):
        study = book.Study(book.check_parameters(parameters), "utilization", **keywords)
        return study.setting("cw10-v1", "matched").sequence, study.ssde, {job.record["sequence"] for job in study.jobs}

    assert shown({}) == ("cw10-mw3", "ssde", {"cw10-mw3", "cw10-v1"})
    real = "cw10-v1", "ssde-released", {"cw10-v1"}
    assert shown({}, earlier=False) == shown({"results": tmp_path}) == shown({"preset": "paper"}) == real


def test_an_order_says_how_many_methods_and_seeds_it_rests_on():
    printed = {method: float(place) for place, method in enumerate(TABLE_3)}
    whole = sentences.agreement(Ranking(printed, printed, 5))
    assert "all of Table 3's 14" in whole and "is 1.00. Neighbours" in whole
    part = sentences.agreement(Ranking(dict(a=1, b=2, c=3), dict(a=1, b=3, c=2), 3))
    assert "3 of Table 3's 14" in part and "is 0.50. Some rest on fewer than 5 seeds" in part  # 1 - 6 * 2 / (3 * 8)


def test_only_an_open_claim_on_the_study_s_own_tasks_is_told_how_many_seeds_would_decide_it():
    def caption(interval, sequence):
        return book.verdicts([finding("3a", interval)._replace(setting=(sequence, "matched"))], 3).caption

    assert re.search(r"To decide claim 3a would take about \d+ seeds a side", caption(UNCLEAR, "cw10-v1"))
    assert "To decide" not in caption(UNCLEAR, "easy10") + caption(LEVEL, "cw10-v1")
