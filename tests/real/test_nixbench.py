import json

import pytest

from ledger import Ledger

NAMES = {"n": "trial_count", "min": "lowest", "max": "highest"}


@pytest.fixture(scope="module")
def studies(shared, tmp_path_factory):
    ledger = Ledger(tmp_path_factory.mktemp("nixbench") / "ledger")
    assert ledger.ingest(shared / "rounds/nixbench-results").problems == []
    return ledger


def test_each_study_gets_its_own_means_and_intervals(shared, studies):
    ours = {
        (row["arm"], row["estimate"]): row for row in studies.sql("from check_studies").to_dicts()
    }
    theirs = {}
    for path in shared.glob("rounds/nixbench-results/studies/*/summary.json"):
        study = json.loads(path.read_text())
        arm = "{series}-{effort}".format(**study["metadata"])
        theirs |= {(arm, name): figures for name, figures in study["estimates"].items()}

    assert ours.keys() == theirs.keys()
    for key, figures in theirs.items():
        assert {name: ours[key][NAMES.get(name, name)] for name in figures} == pytest.approx(
            figures
        )


def test_two_studies_on_one_corpus_compare_as_independent_trials(studies):
    row = studies.compare("scriptedHasty-low").row(0, named=True)

    assert (row["arm"], row["method"], row["scorer"]) == ("scriptedSteady-high", "M3", "check")
    assert row["difference"] == pytest.approx((1260 - 800) / 15)
