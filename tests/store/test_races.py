import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest

from ledger import NotFoundError
from tests.store.damage import scored_round

WRITERS = 8

WRITER = """
import contextlib, sys
import ledger.operations.ingest.paths, ledger.store.writer
from ledger import Ledger
from ledger.store.location import Folder

path, lock, *sources = sys.argv[1:]
if lock == "without the lock":
    Folder.turn = lambda location: contextlib.nullcontext()
print("ready", flush=True)
sys.stdin.read()
print(Ledger(path).ingest(*sources).appended)
"""

COMMITS = """
select commit_no, count(*) as events from events
where kind in ('lane_assigned', 'adjudication') group by all order by commit_no
"""


@pytest.mark.parametrize("lock", ["with the lock", "without the lock"])
def test_eight_writers_store_each_event_once_and_readers_see_whole_commits(ledger, tmp_path, lock):
    sources = [scored_round(tmp_path, f"r{number}") for number in range(WRITERS + 2)]
    seen = set()

    with ExitStack() as stack:
        writers = []
        for first in range(WRITERS):
            command = [sys.executable, "-c", WRITER, ledger.path, lock, *sources[first : first + 3]]
            writer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            writers.append(stack.enter_context(writer))
            stack.callback(writer.kill)
        assert [writer.stdout.readline() for writer in writers] == [b"ready\n"] * WRITERS
        for writer in writers:
            writer.stdin.close()
        while any(writer.poll() is None for writer in writers):
            with suppress(NotFoundError):
                seen.add(tuple(ledger.sql(COMMITS).rows()))
                assert ledger.verify().faults == []
        assert [writer.returncode for writer in writers] == [0] * WRITERS
        acknowledged = sum(int(writer.stdout.read()) for writer in writers)

    commits = tuple(ledger.sql(COMMITS).rows())
    assert acknowledged == sum(events for _, events in commits) == 2 * len(sources)
    assert len(ledger.rounds()) == len(sources)
    assert seen
    assert all(state == commits[: len(state)] for state in seen)
    assert ledger.verify().faults == []
