import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable

from ledger import NotFoundError, UsageError
from ledger.store.compaction import compact
from ledger.store.location import log_name
from ledger.store.log import checkpoint_name
from tests.store.damage import facts_file, forge_log, forge_rows, log_file, scored_round


def places(ledger):
    return [(fault.commit, fault.file) for fault in ledger.verify().faults]


def raise_the_score(rows):
    rows[-1]["body"] = rows[-1]["body"].replace("5", "9")


def test_the_sample_rounds_verify_in_small_groups_as_in_large(samples, monkeypatch):
    assert samples.verify().faults == []
    monkeypatch.setattr("ledger.operations.verify.contents.GROUP_BYTES", 200_000)
    assert samples.verify().faults == []


def test_a_changed_byte_exits_1_and_names_the_commit_and_the_file(filled, cli):
    name = facts_file(filled, 2)
    content = bytearray((Path(filled.path) / name).read_bytes())
    content[100] ^= 1
    (Path(filled.path) / name).write_bytes(content)

    done = cli("verify")

    assert done.returncode == 1
    assert f"Commit 2, {name}: was changed" in done.stdout


def test_an_intact_ledger_exits_0_and_states_its_head(filled, cli):
    done = cli("verify", "--format", "json")

    head = filled.log()["head"][0]
    assert done.returncode == 0
    assert json.loads(done.stdout) == {
        "ok": True,
        "commit": 3,
        "head": head,
        "faults": [],
        "notes": [],
    }


def test_a_removed_file_is_named(filled):
    (Path(filled.path) / (name := facts_file(filled, 1))).unlink()

    assert places(filled) == [(1, name)]


@pytest.mark.parametrize("version", [0, 2, 3])
def test_a_removed_commit_is_named(filled, version):
    log_file(filled, version).unlink()

    assert places(filled) == [(version, log_name(version))]


def test_a_removed_log_is_a_fault_and_an_absent_ledger_an_error(filled):
    shutil.rmtree(Path(filled.path) / "_delta_log")
    assert places(filled) == [(3, log_name(3))]

    shutil.rmtree(filled.path)
    with pytest.raises(NotFoundError):
        filled.verify()


def test_later_ingests_do_not_hide_a_removed_last_commit(filled, tmp_path):
    log_file(filled, 3).unlink()
    filled.ingest(scored_round(tmp_path, "r4"))
    filled.ingest(scored_round(tmp_path, "r5"))

    assert places(filled) == [(3, log_name(3))]


@pytest.mark.parametrize("version", [1, 3])
def test_any_edit_of_a_log_file_is_named(filled, version):
    path = log_file(filled, version)
    path.write_text(path.read_text().replace('"committed_at":"2', '"committed_at":"1'))

    assert places(filled) == [(version, log_name(version))]


def test_a_rollback_by_delta_itself_is_named(filled):
    DeltaTable(filled.path).restore(1)

    assert places(filled) == [(4, log_name(4))]


FORGERIES = {
    "a score": (raise_the_score, "`body` of row 6"),
    "a lane": (lambda rows: rows[-1].update(lane_id="b1"), "`lane_id`"),
    "a round": (lambda rows: rows[-1].update(round_id="r1"), "`round_id`"),
    "a commit number": (lambda rows: rows[-1].update(commit_no=9), "`commit_no`"),
    "a problem": (lambda rows: rows[-1].update(problem="made up"), "`problem`"),
    "the bytes": (lambda rows: rows[-1].update(raw=b"{}\n"), "the bytes"),
    "an entry": (lambda rows: rows[0].update(body=rows[0]["body"] + " "), "head"),
    "a dropped row": (lambda rows: rows.pop(), "removed or added"),
    "a repeated row": (lambda rows: rows.append(rows[-1] | {"raw": None}), "removed or added"),
    "a row beyond": (lambda rows: rows.append(rows[-1] | {"seq": 99}), "no source"),
    "a row with no place": (lambda rows: rows.append(rows[-1] | {"seq": None}), "no source"),
}


@pytest.mark.parametrize(("change", "words"), FORGERIES.values(), ids=FORGERIES)
def test_a_forger_who_mends_every_digest_is_caught(filled, change, words):
    name = forge_rows(filled, 2, change)

    (fault,) = filled.verify().faults

    assert (fault.commit, fault.file) == (2, name)
    assert words in fault.cause


def test_statistics_that_would_hide_a_file_from_readers_are_caught(filled):
    def misfile(ours, lines):
        lines[1]["add"]["stats"] = lines[1]["add"]["stats"].replace("r2", "r9")

    forge_log(filled, 2, misfile)

    assert places(filled) == [(2, facts_file(filled, 2))]


def test_an_append_cannot_remove_a_file(filled):
    def remove(ours, lines):
        ours["removed"] = [facts_file(filled, 1)]
        lines.append({"remove": {"path": ours["removed"][0], "dataChange": False}})

    forge_log(filled, 3, remove)

    assert places(filled) == [(3, log_name(3))]


def test_an_add_that_our_metadata_lacks_is_caught(filled):
    forge_log(filled, 2, lambda ours, lines: lines.append({"add": lines[1]["add"] | {"path": "x"}}))

    assert places(filled) == [(2, log_name(2))]


def test_a_claim_of_other_readers_is_said_aloud_and_placement_is_still_checked(filled):
    forge_rows(filled, 2, raise_the_score)
    forge_log(filled, 2, lambda ours, lines: ours.update(readers=0))

    found = filled.verify()
    assert found.ok
    assert "Typed values were not replayed" in found.notes[0]

    name = forge_rows(filled, 2, lambda rows: rows[-1].update(revision=2))
    assert places(filled) == [(2, name)]


def test_a_compaction_verifies_before_and_after_its_old_files_go(filled):
    assert compact(filled._snapshot(), at_least=2) == 3
    assert places(filled) == []

    for version in (1, 2, 3):
        (Path(filled.path) / facts_file(filled, version)).unlink()
    assert places(filled) == []


def test_a_compaction_that_drops_a_row_is_caught(filled):
    compact(filled._snapshot(), at_least=2)

    name = forge_rows(filled, 4, lambda rows: rows.pop(2))

    assert places(filled) == [(1, name)]


def test_a_checkpoint_must_agree_with_the_log(filled):
    DeltaTable(filled.path).create_checkpoint()
    assert places(filled) == []

    path = Path(filled.path) / checkpoint_name(3)
    rows = pq.ParquetFile(path).read()
    hidden = facts_file(filled, 2)
    kept = [not add or add["path"] != hidden for add in rows["add"].to_pylist()]
    pq.write_table(rows.filter(kept), path)

    assert places(filled) == [(3, checkpoint_name(3))]


def test_a_summary_of_the_log_that_we_never_write_is_named(filled):
    name = f"_delta_log/{1:020}.{2:020}.compacted.json"
    shutil.copy(log_file(filled, 1), Path(filled.path) / name)

    assert places(filled) == [(None, name)]


def test_the_files_of_a_killed_writer_are_no_fault(filled):
    (Path(filled.path) / "shelf=facts" / "000000000010-orphan.parquet").write_bytes(b"PAR")

    assert filled.verify().ok


def test_a_noted_head_catches_a_ledger_cut_short_with_its_marker(filled):
    last, earlier, _ = filled.log()["head"]
    log_file(filled, 3).unlink()
    (Path(filled.path) / "_acknowledged").unlink()

    assert filled.verify().ok
    assert filled.verify(head=earlier[:12].upper()).ok
    assert not filled.verify(head=last).ok


@pytest.mark.parametrize("head", ["", "0" * 11, "not a hash at all"])
def test_a_head_too_short_to_prove_anything_is_wrong_usage(filled, head):
    with pytest.raises(UsageError, match="12"):
        filled.verify(head=head)
