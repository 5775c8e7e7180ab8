import shutil
from pathlib import Path

import pytest

from ledger import Ledger, LedgerError
from ledger.store.snapshot import FORMAT
from tests.store.damage import forge_log, scored_round

FORMAT_1 = Path(__file__).parent.parent / "ledgers" / "format-1"
HEAD = "4ed7e9f822d403a18358069f429465dda336d16be4436a166bf55ef45043f072"
SCORES = "select arm, score from outcomes where round_id = 'r1' and scorer = 'judge' order by arm"


@pytest.fixture
def format_1(ledger):
    shutil.copytree(FORMAT_1, ledger.path)
    return ledger


def test_a_ledger_of_format_1_gives_its_figures_and_verifies(format_1):
    assert format_1.sql(SCORES).rows() == [("plain", 4), ("planner", 7)]
    assert format_1.sql(SCORES, as_of=1).rows() == [("plain", 2), ("planner", 7)]
    assert format_1.rounds()["round_id"].to_list() == ["r1", "sample-01"]
    assert format_1.sql("select line_no from problems where round_id = 'r1'").rows() == [(7,)]
    assert format_1.verify(head=HEAD).faults == []


def test_a_ledger_of_format_1_can_be_rebuilt_and_can_grow(format_1, tmp_path):
    assert format_1.rebuild(tmp_path / "new").head == HEAD
    assert format_1.ingest(scored_round(tmp_path, "r2")).commit == 5
    assert format_1.verify(head=HEAD).faults == []


def test_a_ledger_of_format_2_gives_its_figures_and_shared_bytes(ledger, tmp_path):
    shutil.copytree(FORMAT_1.with_name("format-2"), ledger.path)
    head = "40fa7f573af2c7c2adb65d7564f12c486408391bbf055d3d337b6de56753b39f"

    swept = ledger.sql("select round_id, score from outcomes where round_id like 's_' order by 1")
    ledger.export("s2", out=tmp_path / "out")

    assert swept.rows() == [("s1", 0), ("s2", 1)]
    assert (tmp_path / "out/sweep.csv").read_text().endswith("s2,plain,t1,1\n")
    assert ledger.verify(head=head).faults == []
    assert ledger.rebuild(tmp_path / "new").head == head


def test_a_newer_format_is_refused_and_not_taken_for_damage(filled, tmp_path):
    forge_log(filled, 3, lambda ours, lines: ours.update(format=FORMAT + 1))
    source = scored_round(tmp_path, "r4")

    for attempt in (filled.rounds, filled.verify, filled.repair, lambda: filled.ingest(source)):
        with pytest.raises(LedgerError, match=f"format {FORMAT + 1}.*Upgrade"):
            attempt()


@pytest.mark.parametrize(
    "name",
    ["two words", "größe 台帳", 'it\'s "so"', "#1 100%", "{a,b} & <c>;", "round_id=x", "a:b+~"],
)
def test_an_awkward_path_works(tmp_path, name):
    ledger = Ledger(tmp_path / name / "ledger")

    for round_id in ("r1", "r2"):
        ledger.ingest(scored_round(tmp_path, round_id))

    assert ledger.rounds()["round_id"].to_list() == ["r1", "r2"]
    assert ledger.verify().ok
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == [name]


@pytest.mark.parametrize("name", ["a%20b", "a[1]", "a|b", "a*", "a?", "a^", "a\\b", "a\nb"])
def test_a_path_that_the_storage_library_misreads_is_refused_clearly(tmp_path, name):
    with pytest.raises(LedgerError, match="a ledger's path cannot contain"):
        Ledger(tmp_path / name)


@pytest.mark.parametrize(("below", "words"), [("", "is a file"), ("ledger", "Not a directory")])
def test_a_file_is_no_place_for_a_ledger(tmp_path, below, words):
    source = scored_round(tmp_path, "r1")

    with pytest.raises(LedgerError, match=words):
        Ledger(source / below).ingest(source)
