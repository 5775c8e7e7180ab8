from datetime import timedelta
from pathlib import Path

import pytest

from ledger import DamagedError
from ledger.store import compaction
from tests.events import assigned, record


def parquet_files(ledger):
    return sorted(Path(ledger.path).glob("shelf=*/*.parquet"))


def test_many_ingests_leave_few_files_and_every_commit_as_it_was(ledger):
    heads = [record(ledger, assigned(f"lane-{n}", "x")).head for n in range(17)]

    assert len(ledger._snapshot().files) < compaction.FILES_PER_TIER
    assert ledger.log()["head"].to_list() == heads[::-1]
    assert [len(ledger.sql("from lanes", as_of=n)) for n in (1, 8, 9, 17)] == [1, 8, 9, 17]


def test_merged_files_are_deleted_only_after_the_grace_period(ledger, monkeypatch):
    for number in range(3):
        record(ledger, assigned(f"lane-{number}", "x"))

    assert ledger.compact() == (3, 0)
    monkeypatch.setattr(compaction, "GRACE", timedelta(seconds=-5))
    assert ledger.compact() == (0, 3)

    assert len(parquet_files(ledger)) == 1
    assert len(ledger.sql("from lanes", as_of=2)) == 2


def test_a_changed_file_is_not_merged(ledger):
    for number in range(2):
        record(ledger, assigned(f"lane-{number}", "x"))
    first, second = parquet_files(ledger)
    first.write_bytes(second.read_bytes())

    with pytest.raises(DamagedError, match=first.name):
        ledger.compact()
