"""Make the ledger that stands for the current format: `python -m tests.ledgers.make`.

Run it once for each new format. A ledger that is committed here is never made again, because
its purpose is to have been written by an earlier release. Its events are invented.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ledger import Ledger
from ledger.store.compaction import compact
from ledger.store.snapshot import FORMAT
from tests.events import assigned, jsonl, judged

HERE = Path(__file__).parent


def make(folder):
    ledger = Ledger(folder)
    lanes = [assigned("a1", "plain"), assigned("b1", "planner")]
    scores = [
        judged("a1", "t1", score=2, max_score=10),
        judged("b1", "t1", score=7, max_score=10),
    ]
    regrade = [judged("a1", "t1", score=4, max_score=10)]
    with TemporaryDirectory() as scratch:
        stream = Path(scratch) / "trial.jsonl"
        for content in (jsonl(lanes + scores), jsonl(lanes + scores + regrade) + "\nnot JSON\n"):
            stream.write_text(content)
            ledger.ingest(stream)
        table = Path(scratch) / "sweep.csv"
        table.write_text("round,arm,task,passed\ns1,plain,t1,0\ns2,plain,t1,1\n")
        ledger.ingest(table)
    compact(ledger._snapshot(), at_least=2)
    ledger.tag("r1", "synthetic")
    ledger.ingest(HERE.parent.parent / "data" / "rounds" / "sample-01")
    (folder / "_lock").unlink(missing_ok=True)


if __name__ == "__main__":
    target = HERE / f"format-{FORMAT}"
    if target.exists():
        sys.exit(f"{target} exists, and is to stay as it is.")
    # Delta records where a table was created, which should not be somebody's home.
    with TemporaryDirectory() as neutral:
        make(Path(neutral) / "ledger")
        shutil.copytree(Path(neutral) / "ledger", target)
