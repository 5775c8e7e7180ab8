from pathlib import Path

import pytest

from ledger import DamagedError, Ledger, LedgerError, NotFoundError
from ledger.store.compaction import compact
from tests.store.damage import forge_log, forge_rows

SCORES = "select round_id, score from outcomes where scorer = 'judge' order by round_id"


@pytest.fixture
def new(tmp_path):
    return Ledger(tmp_path / "new")


def test_a_rebuild_keeps_every_head_and_commit_number(filled, new):
    compact(filled._snapshot(), at_least=2)
    filled.tag("r1", "pilot")

    filled.rebuild(new.path)

    assert new.log().drop("committed_at").equals(filled.log().drop("committed_at"))
    assert new.verify().ok


def test_a_rebuild_of_the_samples_gives_the_same_report(samples, new):
    samples.rebuild(new.path)

    assert new.report_document("sample-01") | {"generated_at": None} == (
        samples.report_document("sample-01") | {"generated_at": None}
    )


def test_a_rebuild_replaces_what_an_older_reader_got_wrong(filled, new):
    forge_rows(filled, 2, lambda rows: rows[-1].update(body=rows[-1]["body"].replace("5", "9")))
    forge_log(filled, 2, lambda ours, lines: ours.update(readers=0))

    filled.rebuild(new.path)

    assert filled.sql(SCORES)["score"].to_list() == [5, 9, 5]
    assert new.sql(SCORES)["score"].to_list() == [5, 5, 5]
    assert new.verify().notes == []


def test_without_drops_a_source_and_changes_the_heads_from_there_on(filled, new, cli):
    last, _, first = filled.log()["head"]

    done = cli("rebuild", "--out", new.path, "--without", "r2/*.jsonl")

    assert done.returncode == 0
    assert "Left out r2/r2.jsonl" in done.stdout
    assert new.sql(SCORES).rows() == [("r1", 5), ("r3", 5)]
    assert new.verify(head=first).ok
    assert not new.verify(head=last).ok


def test_a_pattern_that_matches_nothing_is_refused_before_anything_is_written(filled, new):
    with pytest.raises(NotFoundError, match="r9/"):
        filled.rebuild(new.path, without=["r2/*", "r9/*"])

    assert not Path(new.path).exists()


def test_an_existing_ledger_is_refused_as_the_target(filled, new):
    filled.rebuild(new.path)

    for target in (filled, new):
        with pytest.raises(LedgerError, match="already"):
            filled.rebuild(target.path)
        assert target.verify().commit == 3


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows[-1].update(raw=b"{}\n"),
        lambda rows: rows[0].update(body=rows[0]["body"].replace("r2.jsonl", "r9.jsonl")),
    ],
    ids=["bytes", "entry"],
)
def test_a_rebuild_does_not_launder_a_forgery(filled, new, change):
    forge_rows(filled, 2, change)

    with pytest.raises(DamagedError):
        filled.rebuild(new.path)
