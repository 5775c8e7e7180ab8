import json
from datetime import timedelta
from pathlib import Path

import pytest

from ledger import DamagedError, Ledger, LedgerError, UsageError
from ledger.store import compaction
from ledger.store.location import Folder
from ledger.store.snapshot import data_names, exists
from tests.store.damage import scored_round


@pytest.fixture
def other(tmp_path):
    return Ledger(tmp_path / "other")


def test_a_second_copy_sends_only_what_is_new(filled, other, tmp_path):
    assert filled.copy(other.path).files == 3
    assert filled.copy(other.path).files == 0
    head = filled.ingest(scored_round(tmp_path, "r4")).head

    assert filled.copy(other.path).files == 1

    assert other.verify(head=head).faults == []


@pytest.mark.parametrize("stop", ["shelf=", "00.json", "02.json"])
def test_an_interrupted_copy_fails_verify_until_it_is_run_again(filled, other, monkeypatch, stop):
    create = Folder.create

    def create_and_fail(folder, name, content):
        create(folder, name, content)
        if stop in name:
            raise OSError("No space left")
        return True

    with monkeypatch.context() as patch:
        patch.setattr(Folder, "create", create_and_fail)
        with pytest.raises(LedgerError, match="same command finishes"):
            filled.copy(other.path)
    assert [fault.file for fault in other.verify().faults] == ["_copying"]

    assert filled.copy(other.path).files < 3
    assert other.verify(head=filled.verify().head).faults == []


def test_a_ledger_whose_merged_files_are_gone_is_copied(filled, other, monkeypatch):
    monkeypatch.setattr(compaction, "GRACE", timedelta(hours=-1))
    filled.compact()

    assert filled.copy(other.path).files == 1

    assert other.verify(head=filled.verify().head).faults == []


def test_a_different_ledger_is_left_alone(filled, other, tmp_path):
    head = other.ingest(scored_round(tmp_path, "theirs")).head

    with pytest.raises(LedgerError, match="a different ledger"):
        filled.copy(other.path)

    assert (other.verify().head, other.verify().faults) == (head, [])


def test_a_copy_that_is_ahead_or_has_diverged_is_left_alone(filled, other, tmp_path):
    filled.copy(other.path)
    other.ingest(scored_round(tmp_path, "theirs"))

    with pytest.raises(LedgerError, match="is ahead"):
        filled.copy(other.path)
    filled.ingest(scored_round(tmp_path, "ours"))
    with pytest.raises(LedgerError, match="gone its own way"):
        filled.copy(other.path)


def test_a_changed_file_stops_the_copy_before_any_commit(filled, other):
    name = max(data_names(filled._location))
    Path(filled.path, name).write_bytes(b"changed")

    with pytest.raises(DamagedError, match=name):
        filled.copy(other.path)

    assert not exists(other._location)


def test_a_ledger_is_not_copied_into_itself(filled):
    with pytest.raises(UsageError, match="inside it"):
        filled.copy(Path(filled.path, "backup"))


def test_the_command_takes_a_source_before_the_destination(filled, cli, other):
    filled.copy(other.path)
    head = other.ingest(scored_round(Path(other.path).parent, "r4")).head

    done = cli("copy", other.path, "third", "--format", "json")

    assert json.loads(done.stdout) == {"commit": 4, "head": head, "files": 4}
    assert cli("copy", "a", "b", "--ledger", "c").returncode == 2
