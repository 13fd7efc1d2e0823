from ssde import book
from ssde.analysis import metrics


def test_live_ssde_learns_and_keeps_cw3_while_fine_tuning_forgets(monkeypatch):
    """These are the quickstart's own runs, so nbval and the book find them done."""
    monkeypatch.delenv("XLA_FLAGS")  # as a user runs them
    given = book.check_parameters({"seeds": [0], "results": "runs", "train": True})
    (setting,) = book.Study(given, "quickstart").settings
    ssde, finetune = setting.find("ssde"), setting.find("finetune")
    assert metrics.performance(ssde).estimate.value >= 0.9
    assert metrics.forgetting(ssde).estimate.value == 0
    assert finetune.scores.own.mean() >= 0.8
    assert metrics.forgetting(finetune).estimate.value >= 0.2
    assert max(end["peak_megabytes"] for end in ssde.runs[0].record["costs"].values()) < 2000
