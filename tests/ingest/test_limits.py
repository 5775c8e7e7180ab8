"""Input past a limit is refused by name, and credentials do not reach the ledger."""

import gzip

import pytest

from ingest import limits
from tests.events import assigned, event, jsonl

START = jsonl([assigned("a", "x")]).encode()
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.mark.parametrize("name", ["events.jsonl", "r1/event-streams/a.jsonl"])
@pytest.mark.parametrize(
    ("suffix", "content", "cause"),
    [
        ("", START + b"x" * (limits.MIB + 1), "line 2 is longer than the limit of 1 MiB"),
        ("", START + b"[" * 2000 + b"]" * 2000, "line 2 nests deeper than the limit"),
        (".gz", gzip.compress(START + b" \n" * limits.MIB), "limit of 250 times its size"),
        (".gz", gzip.compress(START + b" " * 2 * limits.MIB), "an unpacked line is longer"),
    ],
    ids=["long line", "nesting", "expansion", "endless line"],
)
def test_input_past_a_limit_is_refused(ledger, tmp_path, monkeypatch, name, suffix, content, cause):
    monkeypatch.setattr(limits, "LINE_BYTES", limits.MIB)
    path = tmp_path / (name + suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)

    summary = ledger.ingest(path)

    assert summary.problems[0].startswith(str(path))
    assert cause in summary.problems[0]
    assert (summary.ok, summary.created) == (False, False)


@pytest.mark.parametrize(("keep_secrets", "masked"), [(False, 3), (True, 0)])
def test_credentials_are_masked_in_every_source_unless_kept(ledger, tmp_path, keep_secrets, masked):
    call = jsonl([event("tool_call", lane_id="a", tool="sh", command=f"login {TOKEN}")])
    inbox = tmp_path / "inbox"
    (inbox / "r1/event-streams").mkdir(parents=True)
    for name in ("events.jsonl", "r1/event-streams/a.jsonl", "r1/notes.md"):
        (inbox / name).write_text(call)

    summary = ledger.ingest(inbox, keep_secrets=keep_secrets)

    assert summary.masked == masked
    stored = ledger.sql("select raw from events")["raw"]
    assert sum(TOKEN.encode() in raw for raw in stored) == 3 - masked
    assert ledger.ingest(inbox).appended == 0
