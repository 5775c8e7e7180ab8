"""Build small ledgers, and damage them as a disk or a forger would."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ledger.store import log, marker, parquet
from ledger.store.chain import sha256
from ledger.store.location import log_name
from tests.events import assigned, jsonl, judged

SAMPLES = Path(__file__).parent.parent.parent / "data" / "rounds"


def scored_round(folder, round_id, score=5):
    """A file of two events, with the same bytes every time."""
    events = [
        assigned("a1", "plain", round_id=round_id),
        judged("a1", "t1", round_id=round_id, score=score, max_score=10),
    ]
    path = folder / f"{round_id}.jsonl"
    path.write_text(jsonl(events))
    return path


def log_file(ledger, version):
    return Path(ledger.path) / log_name(version)


def facts_file(ledger, version):
    names = log.read(ledger._location, version).paths("add")
    return next(name for name in names if name.startswith("shelf=facts"))


def forge_log(ledger, version, change):
    """Edit a commit's actions, and mend every digest of the log that would give it away."""
    location, previous = ledger._location, None
    for each in log.versions(location)[version:]:
        lines = log.read(location, each).lines
        if previous:
            lines[0]["commitInfo"]["roundledger"]["previous"] = previous
        else:
            change(lines[0]["commitInfo"]["roundledger"], lines)
        content = "\n".join(map(json.dumps, lines)).encode()
        log_file(ledger, each).write_bytes(content)
        previous = sha256(content)
    marker.write(location, each)


def forge_rows(ledger, version, change):
    """Edit a commit's facts, and make the log agree. Returns the name of the forged file."""
    old = facts_file(ledger, version)
    rows = pq.ParquetFile(Path(ledger.path) / old).read().to_pylist()
    change(rows)
    new = parquet.write(ledger._location, "facts", pa.Table.from_pylist(rows, parquet.ROWS))

    def swap(ours, lines):
        del ours["files"][old]
        ours["files"][new.name] = new.digest
        add = next(line["add"] for line in lines if line.get("add", {}).get("path") == old)
        add.update(path=new.name, size=new.size, stats=json.dumps(new.stats))

    forge_log(ledger, version, swap)
    return new.name
