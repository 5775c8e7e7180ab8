import json
import shutil

import pytest

from ingest import limits
from ingest.formats.inspect import read
from ingest.formats.inspect.archives import Archive, masked
from ingest.source import Piece
from ledger import Ledger
from tests.ingest.inspect_logs import call, header, sample, scores, write_eval

TOKEN = "ghp_" + "a1B2" * 9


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


def test_each_model_keeps_its_own_tokens_and_cache_writes(ledger, tmp_path):
    spent = {
        "lab/m": {"input_tokens": 1, "input_tokens_cache_write": 20, "output_tokens": 3},
        "lab/grader": {"input_tokens": 400, "output_tokens": 50, "total_cost": 2},
    }
    ledger.ingest(write_eval(tmp_path / "a.eval", header(), sample("a", model_usage=spent)))

    spending = "select input_tokens, output_tokens, cost_usd, is_lower_bound from token_usage"
    assert ledger.sql(spending).rows() == [(421, 53, 2, True)]
    seen = "select body ->> 'model', body ->> 'cache_write_tokens' from current_lines"
    assert ledger.sql(f"{seen} where kind = 'usage_seen' order by seq").rows() == [
        ("lab/m", "20"),
        ("lab/grader", None),
    ]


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


@pytest.mark.parametrize("listing", ["summaries.json", "_journal/summaries/10.json"])
def test_a_sample_past_the_limit_keeps_its_score_and_its_neighbours(
    ledger, tmp_path, monkeypatch, listing
):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100_000)
    spent = {"lab/m": {"input_tokens": 70, "output_tokens": 5}}
    summary = sample("big", model_usage=spent)
    big = summary | {"events": [call("1", result=f"{TOKEN} {'x' * 50_000_000}")]}
    listings = [("_journal/summaries/9.json", [sample("big", "I")]), (listing, [summary])]
    small = sample("small", "I", events=[call("1")])
    log = write_eval(tmp_path / "a.eval", header(), big, small, others=listings)

    done = ledger.ingest(log)

    assert done.ok
    assert "a sample, big (epoch 1), above the limit" in done.warnings[0]
    assert scores(ledger) == [("big", 1, False), ("small", 0, False)]
    assert ledger.sql("select task_id, input_tokens from token_usage").rows() == [("big", 70)]
    assert ledger.sql("select call_count from attempts order by task_id").rows() == [(None,), (1,)]
    assert ledger.verify().ok
    assert ledger.ingest(log).appended == 0
    (stored,) = ledger.sql("select raw from events where raw is not null")["raw"]
    assert max(entry.file_size for entry in Archive(stored).entries) < 1000


def test_a_sample_past_the_limit_with_no_summary_is_an_error(ledger, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100_000)
    big = sample("big", input="x" * 200_000)

    ledger.ingest(write_eval(tmp_path / "a.eval", header(), big, sample("small")))

    assert scores(ledger) == [("big", None, True), ("small", 1, False)]


@pytest.mark.parametrize("is_invalidated", [False, True])
def test_a_summary_is_not_believed_in_a_log_with_an_invalidated_sample(
    ledger, tmp_path, monkeypatch, is_invalidated
):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 100_000)
    head, big = header() | {"invalidated": is_invalidated}, sample("big", input="x" * 200_000)
    listings = [("summaries.json", [sample("big")])]
    small = sample("small", events=[call("1")])

    ledger.ingest(write_eval(tmp_path / "a.eval", head, big, small, others=listings))

    assert [is_error for *_, is_error in scores(ledger)] == [is_invalidated, False]
    assert ledger.sql("select call_count, is_lower_bound from arm_usage").rows() == [(1, True)]


def test_a_credential_inside_an_archive_is_masked(ledger, tmp_path):
    leak = sample("a", events=[call("1", arguments={"cmd": f"login {TOKEN}"})])
    log = write_eval(tmp_path / "a.eval", header(), leak)

    assert ledger.ingest(log).masked == 1

    assert ledger.sql("select command from tool_calls").rows() == [("login [masked:github]",)]
    assert ledger.ingest(log).appended == 0


def test_a_credential_that_was_kept_is_masked_when_its_export_is_ingested(ledger, tmp_path):
    leak = sample("a", events=[call("1", arguments={"cmd": f"login {TOKEN}"})])
    ledger.ingest(write_eval(tmp_path / "a.eval", header(), leak), keep_secrets=True)
    ledger.export("suite", out=tmp_path / "copy")
    other = Ledger(tmp_path / "other")

    other.ingest(tmp_path / "copy")

    assert other.sql("select command from tool_calls").rows() == [("login [masked:github]",)]


def test_masking_keeps_a_clean_archive_and_drops_a_shadowed_credential(tmp_path):
    clean = write_eval(tmp_path / "a.eval", header(), sample("a")).read_bytes()
    shadowed = write_eval(tmp_path / "b.eval", header(), sample("a", input=TOKEN), sample("a"))

    archive = Archive(masked(shadowed.read_bytes())[0])

    assert masked(clean)[0] is clean
    assert [TOKEN.encode() in archive.read(entry) for entry in archive.entries] == [False, False]


@pytest.mark.parametrize(
    ("stored", "arm", "is_labelled"),
    [("lab/m+batch=true", "lab/m", False), ("ours", "ours", True)],
)
def test_an_older_releases_label_is_the_operators_unless_derived(stored, arm, is_labelled):
    log = header(model_generate_config={"batch": True}) | {"samples": [sample("a")]}
    labels = {"arm": stored, "design": "independent", "lane_id": "l"}
    piece = Piece("inspect", "inspect/log1", labels, json.dumps(log).encode(), None)

    events = {event.event_type: event for _, event in read(piece.content, piece)}

    assert events["lane_assigned"].arm == arm
    assert events["lane_configured"].is_labelled == is_labelled
