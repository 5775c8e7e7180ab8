"""Large input is read in parts and by workers, which must change no row."""

import json
import os
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ledger import Ledger, LedgerError, workers
from ledger.store.parquet import ROWS
from tests.events import assigned, checked, event, jsonl
from tests.store.damage import SAMPLES, forge_rows

HOLDERS = ("store.parts", "store.writer", "operations.verify.rows", "operations.verify.contents")


def claude_log(calls):
    lines = [{"type": "system", "subtype": "init", "model": "m"}]
    for number in range(calls):
        use = {"type": "tool_use", "id": f"c{number}", "name": "Bash", "input": {"command": "ls"}}
        answer = {"id": f"m{number}", "content": [use], "usage": {"output_tokens": number}}
        lines.append({"type": "assistant", "message": answer, "timestamp": "soon"})
    return "\n\n".join(json.dumps(line | {"session_id": "s"}) for line in lines)


@pytest.fixture
def inputs(tmp_path):
    folder = tmp_path / "inputs"
    folder.mkdir()
    (folder / "log.jsonl").write_text(claude_log(60))
    events = [assigned("a", "plain")]
    for number in range(60):
        events += [checked("a", f"t{number}", passed=True), event("tool_call", lane_id="a")]
    (folder / "events.jsonl").write_text(jsonl(events))
    return folder


def in_small_parts(monkeypatch, cores):
    for module in HOLDERS:
        monkeypatch.setattr(f"ledger.{module}.PART_BYTES", 700)
    monkeypatch.setattr("ledger.store.writer.FILE_BYTES", 3000)
    monkeypatch.setattr("ledger.operations.verify.contents.GROUP_BYTES", 3000)
    monkeypatch.setattr(workers, "core_count", lambda: cores)


def rows_of(ledger):
    files = (Path(ledger.path) / file.name for file in ledger._snapshot().files)
    return pa.concat_tables(pq.ParquetFile(f).read().cast(ROWS) for f in files).sort_by("seq")


@pytest.mark.parametrize("cores", [1, 3])
def test_rows_head_and_problems_are_those_of_one_reading(
    ledger, tmp_path, inputs, monkeypatch, cores
):
    paths = [inputs, SAMPLES / "sample-01"]
    whole = Ledger(tmp_path / "whole")
    expected = whole.ingest(*paths)
    started, start = [], workers.Workers._start
    monkeypatch.setattr(
        workers.Workers, "_start", lambda w: started.append(start(w)) or started[-1]
    )
    in_small_parts(monkeypatch, cores)

    done = ledger.ingest(*paths)

    assert (done.head, done.problems) == (expected.head, expected.problems)
    assert rows_of(ledger).equals(rows_of(whole))
    assert len(ledger._snapshot().files) > len(whole._snapshot().files)
    assert bool(started) == (cores > 1)
    assert ledger.verify().faults == whole.verify().faults == []
    assert all(worker.poll() is not None for worker in started)


def last_result(rows):
    return [row for row in rows if row["kind"] == "check_result"][-1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda rows: last_result(rows).update(task_id="other"), "`task_id`"),
        (lambda rows: last_result(rows).update(source_seq=2), "`source_seq`"),
        (lambda rows: last_result(rows).update(raw=b"{}\n"), "the bytes"),
        (lambda rows: rows.remove(last_result(rows)), "removed or added"),
    ],
)
def test_a_forgery_late_in_a_long_stream_is_caught(ledger, inputs, monkeypatch, change, words):
    ledger.ingest(inputs / "events.jsonl")
    name = forge_rows(ledger, 1, change)
    in_small_parts(monkeypatch, 1)

    (fault,) = ledger.verify().faults

    assert name in fault.file
    assert words in fault.cause


def test_a_worker_that_dies_fails_the_ingest_and_stores_nothing(ledger, inputs, monkeypatch):
    in_small_parts(monkeypatch, 2)
    call = workers.Workers.call
    monkeypatch.setattr(workers.Workers, "call", lambda self, *_: call(self, os._exit, 9))

    with pytest.raises(LedgerError, match="ended with status 9"):
        ledger.ingest(inputs)

    assert ledger._snapshot().last.commit_no == 0
    assert not list(Path(ledger.path).glob("shelf=*/*"))


def test_a_worker_passes_on_an_error_and_is_used_again():
    with workers.Workers() as pool:
        first = pool.call(eval, "__import__('os').getpid()")
        with pytest.raises(ValueError, match="invalid literal"):
            pool.call(int, "x")

        assert pool.call(eval, "__import__('os').getpid()") == first != os.getpid()


def test_a_worker_imports_nothing_from_the_folder_that_it_starts_in(tmp_path, monkeypatch):
    (tmp_path / "pickle.py").write_text("raise SystemExit(3)")
    monkeypatch.setattr(sys, "path", [os.path.abspath(each) for each in sys.path])  # noqa: PTH100
    monkeypatch.chdir(tmp_path)

    with workers.Workers() as pool:
        assert pool.call(abs, -2) == 2


def test_a_worker_starts_on_a_path_object_whose_customization_prints(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('hello', end='')")
    monkeypatch.setattr(sys, "path", [tmp_path, *sys.path])

    with workers.Workers() as pool:
        assert pool.call(abs, -2) == 2
