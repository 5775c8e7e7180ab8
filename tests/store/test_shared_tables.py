"""A table of many rounds is stored once, and each round still has all of it."""

import pytest

from ledger import Ledger
from tests.reading.serving import client
from tests.store.damage import forge_rows

TABLE = "round,arm,task,passed\n" + "".join(f"r{n},a,t{n},{n % 2}\n" for n in (1, 2, 3))
SCORES = "select round_id, score from outcomes order by round_id"
STORED = "select round_id, raw from events where raw is not null"


@pytest.fixture
def table(ledger, tmp_path):
    path = tmp_path / "results.csv"
    path.write_text(TABLE)
    ledger.ingest(path)
    return path


def test_it_is_stored_once_and_verifies(ledger, table):
    assert ledger.sql(STORED).rows() == [("r1", TABLE.encode())]
    assert ledger.sql(SCORES).rows() == [("r1", 1), ("r2", 0), ("r3", 1)]
    assert ledger.verify().faults == []
    assert ledger.ingest(table).appended == 0


def test_only_a_ledger_that_shares_bytes_needs_the_second_format(ledger, table, tmp_path):
    other = Ledger(tmp_path / "other")
    table.write_text("arm,task,passed\na,t1,1\n")

    for each in (ledger, other):
        each.ingest(table)

    assert [each._snapshot().last.format for each in (ledger, other)] == [2, 1]


def test_a_later_round_exports_the_whole_file(ledger, table, tmp_path):
    ledger.export("r3", out=tmp_path / "out")

    assert (tmp_path / "out/results.csv").read_text() == TABLE


def test_the_site_shows_it_in_a_later_round(ledger, table):
    assert "r3,a,t3,1" in client(ledger, None).get("/file?of-round=r2&path=results.csv").text


def test_an_export_of_the_ledger_holds_it_once_and_comes_back(ledger, table, tmp_path):
    ledger.export(out=tmp_path / "all.jsonl")
    other = Ledger(tmp_path / "other")

    assert other.ingest(tmp_path / "all.jsonl").head == ledger.log()["head"][0]
    assert (tmp_path / "all.jsonl").read_text().count("r2,a,t2") == 1


def test_a_rebuild_without_the_first_round_moves_the_bytes_to_the_next(ledger, table, tmp_path):
    ledger.rebuild(tmp_path / "new", without="r1/*")
    new = Ledger(tmp_path / "new")

    assert new.sql(STORED).rows() == [("r2", TABLE.encode())]
    assert new.verify().faults == []


def test_every_round_is_named_when_the_bytes_are_lost(ledger, table):
    forge_rows(ledger, 1, lambda rows: [row.update(raw=None) for row in rows])

    causes = [fault.cause for fault in ledger.verify().faults]

    assert causes == [
        f"r{n}/results.csv: the bytes are not those that were stored" for n in (1, 2, 3)
    ]


def test_a_forged_score_of_a_later_round_is_caught(ledger, table):
    def forge(rows):
        result = [row for row in rows if row["kind"] == "check_result"][1]
        result["body"] = result["body"].replace("false", "true")

    forge_rows(ledger, 1, forge)

    (fault,) = ledger.verify().faults
    assert fault.cause.startswith("r2/results.csv: `body`")


def test_a_credential_is_masked_for_every_round(ledger, tmp_path):
    path = tmp_path / "leak.csv"
    path.write_text(f"round,arm,task,passed,note\nr1,a,t,1,ghp_{'a1' * 18}\nr2,a,t,0,\n")

    ledger.ingest(path)
    ledger.export("r2", out=tmp_path / "out")

    assert "[masked:github]" in (tmp_path / "out/leak.csv").read_text()
    assert ledger.verify().faults == []
