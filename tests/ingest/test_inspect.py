import json
import shutil
import struct
import zlib

import pytest

from ingest import limits
from ingest.formats.inspect.archives import Archive, masked, zstd

TOKEN = "ghp_" + "a1B2" * 9


def header(log_id="log1", **spec):
    named = {"task": "suite", "task_id": log_id, "model": "lab/m", "dataset": {}}
    return {"version": 2, "status": "success", "eval": named | spec}


def sample(task_id, value="C", epoch=1, **fields):
    return {"id": task_id, "epoch": epoch, "scores": {"match": {"value": value}}, **fields}


def call(call_id, **fields):
    return {"event": "tool", "id": call_id, "function": "bash", "arguments": {}, **fields}


def write_eval(path, head, *samples, header_name="header.json"):
    """As Inspect packs it, with each member in two Zstandard frames."""
    members = [(f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in samples]
    body = directory = b""
    for name, document in [*members, (header_name, head)]:
        text = json.dumps(document).encode()
        packed = zstd.compress(text[:10]) + zstd.compress(text[10:])
        sizes = (zlib.crc32(text), len(packed), len(text), len(name))
        common = struct.pack("<5H3L2H", 63, 0, 93, 0, 33, *sizes, 0)
        directory += b"PK\1\2?\0" + common + struct.pack("<10xL", len(body)) + name.encode()
        body += b"PK\3\4" + common + name.encode() + packed
    count = len(members) + 1
    end = b"PK\5\6" + struct.pack("<4x2H2L2x", count, count, len(directory), len(body))
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(body + directory + end)
    return path


def scores(ledger):
    return ledger.sql("select task_id, score, is_error from outcomes order by all").rows()


def test_letters_words_and_numbers_are_scores_out_of_one(ledger, tmp_path):
    values = ["C", "P", "I", "N", True, 0.25, {"first": "yes"}, "unclear"]
    samples = [sample(number, value) for number, value in enumerate(values)]

    assert ledger.ingest(write_eval(tmp_path / "a.eval", header(), *samples)).problems == []

    assert [score for _, score, _ in scores(ledger)] == [1, 0.5, 0, 0, 1, 0.25, 1, None]


def test_errored_and_missing_samples_are_neither_zero_nor_dropped(ledger, tmp_path):
    samples = [
        sample("a", scores={}, error={"message": "rate limit"}),
        sample("b", "I", limit={"type": "time"}),
    ]
    head = header(dataset={"sample_ids": ["a", "b", "c"]})

    ledger.ingest(
        write_eval(tmp_path / "a.eval", head, *samples, header_name="_journal/start.json")
    )

    assert scores(ledger) == [("a", None, True), ("b", 0, False), ("c", None, True)]


def test_the_last_member_of_a_name_counts(ledger, tmp_path):
    ledger.ingest(write_eval(tmp_path / "a.eval", header(), sample("a", "I"), sample("a", "C")))

    assert scores(ledger) == [("a", 1, False)]


def test_calls_and_tokens_count_once_in_a_json_log(ledger, tmp_path):
    spent = {"input_tokens": 1, "input_tokens_cache_read": 20, "input_tokens_cache_write": 300}
    events = [
        {"event": "model", "output": {"usage": spent}},
        call("1", arguments={"cmd": "attachment://x"}, events=[call("2", error={"type": "x"})]),
        call("1", pending=True),
    ]
    messages = [{"tool_calls": [call("1")]}]
    samples = [
        sample("a", events=events, messages=messages, attachments={"x": "ls"}),
        sample("b", messages=[*messages, {"tool_call_id": "1"}], model_usage={"m": spent}),
    ]
    (tmp_path / "a.json").write_text(json.dumps(header() | {"samples": samples}, indent=2))

    ledger.ingest(tmp_path / "a.json")

    assert ledger.sql("select task_id, command, is_failed from tool_calls order by seq").rows() == [
        ("a", "ls", False),
        ("a", None, True),
        ("a", None, None),
        ("b", None, False),
    ]
    spending = "select input_tokens, cached_input_tokens, cost_usd from token_usage"
    assert ledger.sql(spending).rows() == [(321, 20, None)]


def test_logs_of_one_task_meet_in_a_round_and_a_copy_adds_nothing(ledger, tmp_path):
    for name, arguments in (("one", {}), ("two", {}), ("three", {"hint": True})):
        head = header(name, task_args=arguments, config={"epochs": 2})
        write_eval(tmp_path / f"logs/{name}.eval", head, sample("a"), sample("a", epoch=2))

    ledger.ingest(tmp_path / "logs")

    lanes = "select round_id, arm, count(distinct lane_id) from outcomes group by all order by all"
    assert ledger.sql(lanes).rows() == [("suite", "lab/m", 4), ("suite", "lab/m+hint=true", 2)]
    assert ledger.ingest(shutil.copytree(tmp_path / "logs", tmp_path / "copy")).appended == 0


def test_a_log_is_recognised_without_its_suffix_as_an_export_writes_it(ledger, tmp_path):
    write_eval(tmp_path / "logs/one", header("one"), sample("a"))
    (tmp_path / "logs/two").write_text(
        json.dumps(header("two", dataset={}) | {"samples": [sample("b")]})
    )

    ledger.ingest(tmp_path / "logs")

    assert scores(ledger) == [("a", 1, False), ("b", 1, False)]


def test_a_retry_replaces_the_log_that_it_continues(ledger, tmp_path):
    done = sample("a", events=[call("1")])
    write_eval(tmp_path / "logs/1.eval", header(), done, sample("b", scores={}, error="down"))
    write_eval(tmp_path / "logs/2.eval", header(), done, sample("b"))

    ledger.ingest(tmp_path / "logs")

    assert scores(ledger) == [("a", 1, False), ("b", 1, False)]
    assert len(ledger.sql("from tool_calls")) == 1
    assert ledger.ingest(tmp_path / "logs").appended == 0


def test_flags_override_the_log(ledger, tmp_path):
    log = write_eval(tmp_path / "a.eval", header(metadata={"arm": "theirs"}), sample("a"))

    ledger.ingest(log, round_id="r", arm="ours", lane_id="l")

    assert ledger.sql("select round_id, arm, lane_id from outcomes").rows() == [("r", "ours", "l")]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:-30], "is not a whole .eval archive"),
        (lambda content: content[:60] + b"????" + content[64:], "has a damaged member samples/"),
    ],
)
def test_a_broken_archive_is_named_and_does_not_stop_the_folder(ledger, tmp_path, spoil, cause):
    bad = write_eval(tmp_path / "logs/bad.eval", header("bad"), sample("a"))
    bad.write_bytes(spoil(bad.read_bytes()))
    write_eval(tmp_path / "logs/good.eval", header(), sample("b"))

    (problem,) = ledger.ingest(tmp_path / "logs").problems

    assert f"bad.eval: {cause}" in problem
    assert scores(ledger) == [("b", 1, False)]


def test_an_archive_that_unpacks_past_the_limit_is_refused(ledger, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LINE_BYTES", 1000)
    log = write_eval(tmp_path / "a.eval", header(), sample("a", input="x" * 1_000_000))

    (problem,) = ledger.ingest(log).problems

    assert "250 times its size" in problem


def test_a_credential_inside_an_archive_is_masked(ledger, tmp_path):
    leak = sample("a", events=[call("1", arguments={"cmd": f"login {TOKEN}"})])
    log = write_eval(tmp_path / "a.eval", header(), leak)

    assert ledger.ingest(log).masked == 1

    assert ledger.sql("select command from tool_calls").rows() == [("login [masked:github]",)]
    assert ledger.ingest(log).appended == 0


def test_masking_keeps_a_clean_archive_and_drops_a_shadowed_credential(tmp_path):
    clean = write_eval(tmp_path / "a.eval", header(), sample("a")).read_bytes()
    shadowed = write_eval(tmp_path / "b.eval", header(), sample("a", input=TOKEN), sample("a"))

    archive = Archive(masked(shadowed.read_bytes())[0])

    assert masked(clean)[0] is clean
    assert [TOKEN.encode() in archive.read(entry) for entry in archive.entries] == [False, False]
