"""A ledger of other harnesses' results that the first release wrote."""

import shutil
from pathlib import Path

import pytest

from ledger import Ledger
from tests.ledgers.harnesses import INGESTS, write_inputs

LEDGERS = Path(__file__).parent.parent / "ledgers"
SCORES = "select arm, valid_count, success_count from arm_scores order by arm"
AS_IT_WAS_READ = [("coder+m", 6, 4), ("lab/m", 1, 1), ("mine", 2, 2), ("tool", 2, 1)]
MENDED = [
    ("coder+m", 2, 0),
    ("coder+m+skills=maps", 2, 2),
    ("lab/m", 1, 0),
    ("mine", 2, 2),
    ("tool", 2, 1),
]


@pytest.fixture
def old(ledger):
    shutil.copytree(LEDGERS / "format-1-harnesses", ledger.path)
    return ledger


def test_it_opens_whole_and_names_the_rounds_that_rebuild_would_change(old, caplog):
    assert old.sql(SCORES).rows() == AS_IT_WAS_READ

    assert "changes the figures of 2 rounds (quiz, suite)" in caplog.text
    assert old.verify().ok


def test_rebuild_mends_it_and_keeps_every_head(old, tmp_path, caplog):
    old.rebuild(tmp_path / "new")
    new = Ledger(tmp_path / "new")

    assert new.sql(SCORES).rows() == MENDED
    assert caplog.text == ""
    assert new.log()["head"].to_list() == old.log()["head"].to_list()


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_the_same_files_double_nothing_and_undo_no_label(old, tmp_path, cli, is_rebuilt):
    write_inputs(tmp_path / "inputs")
    if is_rebuilt:
        old.rebuild(tmp_path / "new")
        old = Ledger(tmp_path / "new")

    for name, *flags in INGESTS:
        assert (
            cli("ingest", tmp_path / "inputs" / name, *flags, "--ledger", old.path).returncode == 0
        )
    assert old.ingest(tmp_path / "inputs").ok

    counted = [row[:2] for row in old.sql(SCORES).rows()]
    assert counted == [row[:2] for row in MENDED]


def test_a_ledger_whose_figures_would_stay_is_not_asked_to_rebuild(old, ledger, caplog):
    for round_id in ("quiz", "suite"):
        old.retract(round_id, reason="only the table is left")

    Ledger(old.path).rounds()

    assert caplog.text == ""
