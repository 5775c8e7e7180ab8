import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger import NotFoundError, UsageError
from ledger.reports.transcripts.skimming import needed_words
from tests.agent_logs import init, message
from tests.events import assigned, checked, event, record
from tests.reading.study import FIX, SKIP, write_attempt, write_study
from tests.views.transcripts import ingest_log, trajectory, trial_with, turn


def counts(ledger, pattern, **options):
    return dict(ledger.search(pattern, **options).select("arm", "matching_attempts").rows())


def test_attempts_are_counted_by_arm_and_by_outcome(study, cli):
    found = json.loads(cli("search", "quince", "--format", "json", "--ledger", study.path).stdout)

    assert [tuple(row.values()) for row in found] == [
        ("careful", 36, 0, 36, 0, 0, 0, 0, 0, 0),
        ("plain", 36, 18, 18, 0, 18, 18, 0, 0, 0),
    ]
    assert list(found[0])[:5] == [
        "arm",
        "attempts",
        "matching_attempts",
        "passed",
        "matching_passed",
    ]


@pytest.mark.parametrize(
    ("pattern", "options", "expected"),
    [
        ("quince", {"among": "commands"}, 18),
        ("quince", {"among": "output"}, 0),
        ("QUINCE", {}, 0),
        ("QUINCE", {"ignore_case": True}, 18),
        ("skip('quince')", {}, 0),
        ("skip('quince')", {"fixed": True}, 18),
        ("absent|quinces?", {}, 18),
        ("^line 60$", {"among": "result"}, 24),
        ("^Bash$", {"among": "call"}, 24),
        (r"Done\.", {"among": "words"}, 35),
        (r"Done\.", {"among": "thought"}, 0),
        ("total of t03", {"among": "prompts"}, 3),
        ("tool_use_id", {}, 0),
        ("quince", {"tasks": "t0[01]"}, 3),
    ],
)
def test_what_a_search_looks_at(study, pattern, options, expected):
    assert counts(study, pattern, **options)["plain"] == expected


def test_the_list_gives_each_step_with_the_text_around_its_match(study, skipper):
    hits = study.search("quince", hits=True)

    assert hits.height == 18
    assert hits.filter(attempt_id=skipper).drop("attempt_id", "round_id").row(0) == (
        *("plain", "t00", "failed", 4, "call"),
        *("…_path: /app/tests/test_parts.py new_string: skip('", "quince", "') Edit"),
    )
    assert study.search("absent", hits=True).schema == hits.schema


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from(["abab", "ab", "b", *"|*+?.^$", r"\b", r"\|", r"\w"]), max_size=6),
    st.lists(st.sampled_from(["abab", "aba", "ab", "b", "|", " "]), max_size=5),
)
def test_a_line_that_is_passed_over_could_not_have_matched(parts, pieces):
    pattern, text = "".join(parts), "".join(pieces)
    try:
        is_match = re.search(pattern, text) is not None
    except re.error:
        return
    is_kept = any(all(word in text for word in words) for words in needed_words(pattern))
    assert is_kept or not is_match


def test_documents_and_logs_without_results_are_searched_too(ledger, tmp_path):
    steps = trajectory(turn("c", "shell", {"command": "ls"}, "a quince\nnaïve"))
    trial_with(tmp_path / "job", "a", {"agent/trajectory.json": steps})
    ledger.ingest(tmp_path / "job", arm="packed")
    assert counts(ledger, "quince") == counts(ledger, "naïve") == {"packed": 1}

    ingest_log(ledger, init(), message("m", 10), arm="loose")

    assert counts(ledger, "Read") == {"loose": 1, "packed": 0}
    assert ledger.search("Read")["matching_unscored"].to_list() == [1, 0]


def test_it_says_which_attempts_could_not_match_and_which_share_a_match(ledger, cli):
    record(
        ledger,
        *(assigned(lane, lane) for lane in ("mute", "talker")),
        *(checked(lane, task, passed=True) for lane in ("mute", "talker") for task in "xy"),
        event("tool_call", lane_id="talker", tool="bash", command="eat quince"),
    )

    done = cli("search", "quince", "--format", "csv")

    assert counts(ledger, "quince") == {"mute": 0, "talker": 2}
    assert "Attempts with no steps on record, which cannot match: 2 of 2 in mute." in done.stderr
    assert "For 2 attempts, the match is in a transcript that covers several" in done.stderr


def test_a_trajectory_that_holds_no_step_is_no_log(ledger, tmp_path):
    for task, step in {
        "empty": {"source": "agent", "message": ""},
        "talk": {"source": "agent", "message": "Hello"},
        "work": turn("c", "shell", {"command": "ls"}),
    }.items():
        trial_with(tmp_path / "job", task, {"agent/trajectory.json": trajectory(step)})
    ledger.ingest(tmp_path / "job")

    assert [ledger.search(each)["attempts_without_log"][0] for each in ("quince", "q")] == [1, 1]


def test_events_that_belong_to_no_attempt_are_said_to_be_left_out(ledger, caplog):
    crashed = event("tool_call", lane_id="a", task_id="y", tool="bash", command="rm -rf tests")
    record(ledger, assigned("a", "tool"), checked("a", "x", passed=True), crashed)

    assert counts(ledger, "rm -rf") == {"tool": 0}
    assert (
        "Not searched: 1 event of lanes or tasks that have no result, as in lane a" in caplog.text
    )


def test_a_line_that_is_not_utf8_or_was_cut_short_is_searched(ledger, tmp_path):
    log = write_attempt(tmp_path / "job", "a", 1, [FIX], True) / "agent/claude-code.txt"
    log.write_bytes(log.read_bytes() + b'caf\xe9 zebra\n{"type": "assistant", "text": "walrus')
    ledger.ingest(tmp_path / "job", arm="tool")

    assert counts(ledger, "zebra") == counts(ledger, "walrus", among="output") == {"tool": 1}


def test_a_copy_counts_once_and_a_retracted_round_not_at_all(ledger, tmp_path):
    write_attempt(tmp_path / "job", "a", 1, [SKIP], False)
    for round_id in ("mon", "tue"):
        ledger.ingest(tmp_path / "job", arm="plain", round_id=round_id)
    write_attempt(tmp_path / "other", "a", 1, [SKIP], False)
    ledger.ingest(tmp_path / "other", arm="plain", round_id="wed")
    assert ledger.search("quince").row(0)[:3] == ("plain", 2, 2)

    ledger.retract("wed", reason="a trial run")

    assert ledger.search("quince").row(0)[:3] == ("plain", 1, 1)


def test_a_saved_search_is_a_metric_of_past_and_future_rounds_until_it_is_forgotten(
    ledger, tmp_path
):
    seen = "select count(*) from behaviours where behaviour = 'skipped'"
    before = ledger.ingest(write_study(tmp_path / "jobs", 6), arm_from="folder").commit

    for _ in range(2):
        ledger.search("QUINCE", among="commands", ignore_case=True, save="skipped")

    found = ledger.compare("careful", metrics="skipped").row(0, named=True)
    assert (found["difference"], found["verdict"]) == (pytest.approx(0.5), "worse")
    assert ledger.rank(metric="skipped")["arm"].to_list() == ["careful", "plain"]
    assert "skipped" in ledger.explain("careful")["name"]
    assert ledger.log()["summary"][0] == "save search skipped in commands [every round]"
    assert ledger.log().height == 2
    assert ledger.sql(seen, as_of=before).item() == 0

    write_attempt(tmp_path / "later", "a", 1, [FIX, SKIP], False)
    ledger.ingest(tmp_path / "later", round_id="later")
    assert ledger.sql(seen).item() == 10

    ledger.forget_search("skipped")
    assert ledger.sql(seen).item() == 0
    with pytest.raises(NotFoundError, match="no saved search 'skipped'"):
        ledger.forget_search("skipped")


@pytest.mark.parametrize(
    ("pattern", "options", "complaint"),
    [
        ("total(", {}, "no regular expression: missing \\)"),
        (r"(a)\1", {}, "no regular expression"),
        (" ", {}, "needs 1 to 1,000 characters"),
        ("a" * 1001, {}, "needs 1 to 1,000 characters"),
        ("quince|", {}, "matches every step"),
        ("a", {"among": "diffs"}, "--in must be one of"),
        ("a", {"save": "cost"}, "already the name of a metric"),
        ("a", {"save": "ran_tests"}, "already the name of a behaviour"),
        ("a", {"save": "two words"}, "a letter, then"),
        ("a", {"save": "part", "tasks": "t00"}, "every round and task"),
    ],
)
def test_what_is_refused(study, pattern, options, complaint):
    with pytest.raises(UsageError, match=complaint):
        study.search(pattern, **options)
