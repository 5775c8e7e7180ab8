import shutil

import pytest

from ledger import Ledger, LedgerError
from tests.conftest import ROOT
from tests.events import assigned, event, record

SAMPLE = ROOT / "data/rounds/sample-01"


def tree(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


@pytest.fixture
def folder(tmp_path, ledger):
    """A round that arrived twice, with every awkward kind of byte."""
    copy = shutil.copytree(SAMPLE, tmp_path / "round")
    stream = copy / "event-streams/tool-1.jsonl"
    (copy / "notes.bin").write_bytes(b"\x00\xff\r\n")
    (copy / "event-streams/empty.jsonl").write_bytes(b"")
    ledger.ingest(copy)
    stream.write_bytes(stream.read_bytes() + b'\n \r\n{"type": "caf\xe9"}\r\n{"type": "zap"}')
    ledger.ingest(copy)
    return copy


def test_a_round_comes_back_byte_for_byte(ledger, folder, tmp_path):
    ledger.tag("sample-01", "pilot")

    ledger.export("sample-01", out=tmp_path / "now")
    ledger.export("sample-01", out=tmp_path / "then", as_of=1)

    assert tree(tmp_path / "now") == tree(folder)
    assert tree(tmp_path / "then").items() >= tree(SAMPLE).items()


def test_a_public_export_has_no_key_wherever_the_key_was_put(ledger, tmp_path):
    copy = shutil.copytree(SAMPLE, tmp_path / "round")
    shutil.copy(copy / "operator-only/answer-key.json", copy / "stray.json")
    ledger.ingest(copy)
    record(
        ledger,
        assigned("z", "x", round_id="sample-01"),
        event("answer_key", "sample-01", task_id="t"),
    )

    ledger.export("sample-01", out=tmp_path / "out", public=True)

    assert tree(tmp_path / "out").keys() == {n for n in tree(SAMPLE) if "operator-only" not in n}


def test_an_export_overwrites_nothing(samples, tmp_path):
    (tmp_path / "round.json").write_text("mine")

    with pytest.raises(LedgerError, match="exists and differs"):
        samples.export("sample-01", out=tmp_path)

    assert tree(tmp_path) == {"round.json": b"mine"}


@pytest.mark.parametrize("name", ["all.jsonl", "all.jsonl.gz"])
def test_an_exported_ledger_reads_back_to_the_same_figures(ledger, folder, tmp_path, name):
    ledger.exclude("sample-01", lane_id="tool-2", reason="quota")
    ledger.synonym("zap", "test_run")
    ledger.export(out=tmp_path / name)
    other = Ledger(tmp_path / "other")

    assert other.ingest(tmp_path / name).ok

    for view in ("round_arms", "outcomes", "lane_events"):
        query = f"select columns(lambda c: c <> 'seq') from {view} order by all"
        assert other.sql(query).equals(ledger.sql(query))
    assert (
        other.sql("select activity from lane_events where event_type = 'zap'").item() == "test_run"
    )
    assert other.ingest(tmp_path / name, folder).appended == 0


def test_a_private_file_stays_private_when_it_is_replaced(samples, tmp_path):
    (tmp_path / "all.jsonl").touch(mode=0o600)

    samples.export(out=tmp_path / "all.jsonl")

    written = (tmp_path / "all.jsonl").stat()
    assert (written.st_mode & 0o777, written.st_size > 0) == (0o600, True)


def test_an_export_that_was_cut_short_is_refused(samples, ledger, tmp_path):
    samples.export(out=tmp_path / "all.jsonl")
    lines = (tmp_path / "all.jsonl").read_text().splitlines(keepends=True)
    (tmp_path / "all.jsonl").write_text("".join(lines[:500]))

    summary = ledger.ingest(tmp_path / "all.jsonl")

    assert summary.appended == 0
    assert "is cut short" in summary.problems[0]


def test_a_masked_export_is_recognised_as_the_file_that_it_came_from(ledger, tmp_path):
    copy = shutil.copytree(SAMPLE, tmp_path / "round")
    (copy / "notes.txt").write_text("ghp_" + "a1" * 18)
    assert ledger.ingest(copy).masked == 1
    ledger.export("sample-01", out=tmp_path / "out")

    again = ledger.ingest(tmp_path / "out")

    assert (again.appended, again.warnings) == (0, [])
