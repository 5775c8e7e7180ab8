"""A ledger of other harnesses' results that the first release wrote."""

import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from ledger import Ledger
from ledger.operations import outdated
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


def ingest_before_families(ledger, path):
    with (
        patch("ledger.store.writer.READERS_VERSION", 2),
        patch("ingest.formats.table.groups.GROUPS", {}),
    ):
        ledger.ingest(path)


@pytest.mark.parametrize(("header", "is_told"), [("family", True), ("notes", False)])
def test_a_ledger_is_told_if_rebuild_would_give_it_families(
    ledger, tmp_path, caplog, header, is_told
):
    (table := tmp_path / "results.csv").write_text(f"arm,task,passed,{header}\na,t,1,x\na,u,0,y\n")
    ingest_before_families(ledger, table)

    assert Ledger(ledger.path).sql("select count(family) from tasks").rows() == [(0,)]

    assert ("changes the figures of 1 round (results)" in caplog.text) == is_told
    assert ledger.ingest(table).appended == 0
    ledger.rebuild(tmp_path / "new")
    assert Ledger(tmp_path / "new").sql("select count(family) from tasks").item() == 2 * is_told


def test_a_large_ledger_is_told_only_of_formats_revised_since_it_was_written(
    ledger, tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr(outdated, "TRIAL_BYTES", 0)
    write_inputs(tmp_path / "inputs")
    ingest_before_families(ledger, tmp_path / "inputs")

    Ledger(ledger.path).sql(SCORES)

    assert "may change the figures" in caplog.text
    assert "quiz" in caplog.text
    assert "suite" not in caplog.text
