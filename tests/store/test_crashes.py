import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from deltalake import DeltaTable

from ingest.source import UnusableError
from ledger import DamagedError, Ledger
from ledger.store import log
from ledger.store.compaction import compact
from ledger.store.writer import create
from tests.store.damage import SAMPLES, facts_file, log_file, scored_round

ROUND = SAMPLES / "sample-01"

PAUSING_INGEST = """
import signal, sys
from ledger import Ledger
from ledger.store.location import Folder

path, source, method, part = sys.argv[1:]
real = getattr(Folder, method)

def pause(location, name, *rest):
    if part in name:
        if method == "write" and name.endswith(".parquet"):
            real(location, name, rest[0][:100])
        print("paused", flush=True)
        signal.pause()
    return real(location, name, *rest)

setattr(Folder, method, pause)
Ledger(path).ingest(source)
"""

MOMENTS = {
    "between the table and its first commit": ("write", "shelf=", 0),
    "before the log is flushed": ("sync", "1.json", 1),
    "before the marker is in place": ("move", "_acknowledged", 1),
}

CUTS = {
    "empty": lambda content: b"",
    "zeroed": lambda content: bytes(len(content)),
    "cut in a line": lambda content: content[:-20],
    "cut at a line's end": lambda content: content[: content.rstrip().rindex(b"\n") + 1],
}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    return Ledger(tmp_path_factory.mktemp("undisturbed") / "ledger").ingest(ROUND)


def tear(path, cut):
    path.write_bytes(cut(path.read_bytes()))


@pytest.mark.parametrize(("method", "part", "commit"), MOMENTS.values(), ids=MOMENTS)
def test_after_a_kill_the_same_ingest_finishes_the_job(ledger, undisturbed, method, part, commit):
    command = [sys.executable, "-c", PAUSING_INGEST, ledger.path, ROUND, method, part]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        said = child.stdout.readline()
        child.kill()
    assert (said[:6], child.returncode) == ("paused", -signal.SIGKILL)

    found = ledger.verify()
    assert (found.faults, found.commit) == ([], commit)
    assert len(ledger.rounds()) == commit
    assert ledger.ingest(ROUND).head == undisturbed.head
    assert ledger.verify().ok


@pytest.mark.parametrize("room", [1_000, 12_000], ids=["for the log", "for the data"])
def test_a_disk_without_room_is_reported_and_costs_nothing(ledger, undisturbed, room):
    done = subprocess.run(
        [sys.executable, "-B", "-m", "ledger", "ingest", ROUND, "--ledger", ledger.path],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )

    assert done.returncode == 1
    assert "the same command finishes the job" in done.stderr
    assert ledger.ingest(ROUND).head == undisturbed.head
    assert ledger.verify().ok


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
def test_a_torn_last_commit_is_refused_until_it_is_repaired(filled, tmp_path, cut):
    head = filled.verify().head
    tear(log_file(filled, 3), cut)
    torn = log_file(filled, 3).read_bytes()
    source = scored_round(tmp_path, "r3")

    for attempt in (filled.rounds, lambda: filled.ingest(source)):
        with pytest.raises(DamagedError, match="roundledger repair"):
            attempt()
    assert filled.verify().faults[0].commit == 3

    assert "Lost: commit 3" in filled.repair()[-1]
    (kept,) = Path(filled.path).glob("_set_aside/*/_delta_log/*")
    assert kept.read_bytes() == torn
    assert filled.verify().ok
    assert filled.ingest(source).head == head


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
def test_a_ledger_torn_as_it_was_created_starts_afresh(ledger, tmp_path, cut):
    create(ledger._location)
    tear(log_file(ledger, 0), cut)
    source = scored_round(tmp_path, "r1")

    with pytest.raises(DamagedError, match="roundledger repair"):
        ledger.ingest(source)
    ledger.repair()

    assert ledger.ingest(source).commit == 1


@pytest.mark.parametrize("name", [log.checkpoint_name(3), log.LAST_CHECKPOINT])
def test_a_torn_checkpoint_is_refused_and_its_repair_loses_nothing(filled, name):
    DeltaTable(filled.path).create_checkpoint()
    tear(Path(filled.path) / name, CUTS["cut in a line"])

    with pytest.raises(DamagedError, match="roundledger repair"):
        filled.rounds()
    assert not filled.verify().ok

    assert not any("Lost" in line for line in filled.repair())
    assert len(filled.rounds()) == 3
    assert filled.verify().ok


def test_the_checkpoint_of_a_torn_commit_goes_with_it(filled):
    DeltaTable(filled.path).create_checkpoint()
    tear(log_file(filled, 3), CUTS["empty"])

    filled.repair()

    assert len(filled.rounds()) == 2
    assert filled.verify().ok


def test_a_compaction_torn_among_its_removals_never_counts_rows_twice(filled):
    compact(filled._snapshot(), at_least=2)
    tear(log_file(filled, 4), CUTS["cut at a line's end"])

    with pytest.raises(DamagedError, match="roundledger repair"):
        filled.rounds()

    assert "no event" in filled.repair()[-1]
    assert (filled.verify().ok, filled.verify().commit) == (True, 3)


def test_repair_touches_nothing_if_more_than_the_last_commit_is_damaged(filled):
    (Path(filled.path) / facts_file(filled, 1)).unlink()
    tear(log_file(filled, 3), CUTS["empty"])

    with pytest.raises(DamagedError, match="Nothing was changed"):
        filled.repair()
    assert log_file(filled, 3).exists()


def test_repair_accepts_the_loss_of_a_removed_last_commit_aloud(filled, cli):
    assert filled.repair() == []
    log_file(filled, 3).unlink()

    done = cli("repair")

    assert done.returncode == 0
    assert "Lost: commit 3" in done.stdout
    assert filled.verify().ok


def test_all_that_an_ingest_wrote_is_flushed_with_the_folders_above_it(tmp_path, monkeypatch):
    flushed, real = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (flushed.add(os.fstat(fd).st_ino), real(fd)))

    Ledger(tmp_path / "new" / "ledger").ingest(ROUND)

    written = [tmp_path, *tmp_path.rglob("*")]
    assert [p for p in written if p.stat().st_ino not in flushed and p.name != "_lock"] == []


def test_a_refused_ingest_leaves_no_folder(tmp_path, monkeypatch):
    def refuse(content):
        raise UnusableError("has a line that is too long")

    monkeypatch.setattr("ingest.lines.check_stream", refuse)
    monkeypatch.setattr("ingest.lines.check_document", refuse)

    summary = Ledger(tmp_path / "new" / "ledger").ingest(ROUND)

    assert summary.counts["refused"] > 0
    assert list(tmp_path.iterdir()) == []
