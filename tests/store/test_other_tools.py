from pathlib import Path

import polars as pl
import pytest
from deltalake import DeltaTable

from ledger import DamagedError, Ledger
from ledger.store import log
from ledger.store.compaction import compact
from ledger.store.location import Folder
from ledger.store.snapshot import data_names
from tests.store.damage import SAMPLES, scored_round

ROWS = "select * from stored_rows order by seq"
STEPS = {
    "compact": lambda table: table.optimize.compact(),
    "z_order": lambda table: table.optimize.z_order(["lane_id"]),
    "checkpoint": lambda table: table.create_checkpoint(),
    "compact_logs": lambda table: table.compact_logs(0, table.version()),
    "vacuum": lambda table: table.vacuum(0, dry_run=False, enforce_retention_duration=False),
}


def other_tool(ledger, steps):
    for step in steps.split():
        STEPS[step](DeltaTable(ledger.path))


@pytest.mark.parametrize(
    "steps", ["compact", "z_order", "compact checkpoint z_order z_order", "z_order compact_logs"]
)
def test_repair_undoes_an_optimize_and_keeps_every_row_and_head(filled, tmp_path, steps):
    filled.ingest(SAMPLES / "sample-01")
    rows, commits, files = filled.sql(ROWS), filled.log(), data_names(filled._location)
    other_tool(filled, steps)
    later = scored_round(tmp_path, "r4")

    for attempt in (filled.report, filled.compact, lambda: filled.ingest(later)):
        with pytest.raises(DamagedError, match=r"OPTIMIZE.*roundledger repair"):
            attempt()
    assert "roundledger repair" in filled.verify().faults[0].cause

    assert filled.repair()[-1].startswith("Undid another program's OPTIMIZE.")
    assert filled.sql(ROWS).equals(rows)
    assert filled.log().equals(commits)
    assert data_names(filled._location) == files
    assert (filled.ingest(later).commit, filled.verify().faults) == (5, [])


@pytest.mark.parametrize("moves", range(1, 5))
def test_a_repair_that_is_interrupted_can_be_run_again(filled, monkeypatch, moves):
    head = filled.verify().head
    other_tool(filled, "compact z_order checkpoint")
    move, left = Folder.move, iter(range(moves))
    with monkeypatch.context() as patch:
        patch.setattr(Folder, "move", lambda *given: (next(left), move(*given)))
        with pytest.raises(StopIteration):
            filled.repair()

    filled.repair()

    assert filled.verify(head=head).faults == []


def test_a_checksum_of_an_undone_commit_goes_with_it(filled):
    other_tool(filled, "compact")
    (checksum := Path(filled.path, log.log_name(4)).with_suffix(".crc")).write_text("{}")

    filled.repair()

    assert not checksum.exists()


def test_a_copy_that_was_optimised_is_sent_to_repair(filled, tmp_path):
    filled.copy(tmp_path / "copy")
    other_tool(Ledger(tmp_path / "copy"), "compact")

    with pytest.raises(DamagedError, match="roundledger repair"):
        filled.copy(tmp_path / "copy")


def test_a_vacuum_of_files_that_we_merged_is_repaired(filled):
    compact(filled._snapshot(), at_least=2)
    other_tool(filled, "vacuum")

    assert "VACUUM" in filled.repair()[-1]

    assert (filled.verify().faults, len(filled.rounds())) == ([], 3)


def test_after_an_optimize_and_a_vacuum_a_rebuild_recovers_every_row_and_head(filled, tmp_path):
    filled.ingest(SAMPLES / "sample-01")
    rows, heads, new = filled.sql(ROWS), filled.log()["head"], Ledger(tmp_path / "new")
    other_tool(filled, "z_order vacuum")

    with pytest.raises(DamagedError, match=r"Nothing was changed.*roundledger rebuild"):
        filled.repair()
    filled.rebuild(new.path)

    assert new.sql(ROWS).equals(rows)
    assert new.log()["head"].equals(heads)


def test_repair_leaves_rows_that_another_program_wrote(filled):
    pl.read_delta(filled.path).head(1).write_delta(filled.path, mode="append")
    other_tool(filled, "compact")

    with pytest.raises(DamagedError, match=r"04.json is .* foreign. Nothing was changed"):
        filled.repair()
