"""Spoil the record of a round without changing what happened in it."""

from collections.abc import Callable, Collection
from datetime import datetime, timedelta, timezone

from data.generator.battery import invented_commit
from data.generator.documents import ANSWER_KEY, FIXTURE_LOCK, WORKSPACES
from data.generator.flaws import Flaw
from data.generator.plan import (
    CONTROL_1,
    CONTROL_2,
    CONTROL_3,
    CONTROL_LANES,
    JUDGE,
    TOOL_1,
    TOOL_2,
    TOOL_3,
)
from data.generator.record import Record


def damage(record: Record, flaws: Collection[Flaw]) -> None:
    """Apply the flaws of recording, in the order in which `Flaw` lists them."""
    for flaw in Flaw:
        if flaw in flaws and flaw in _DAMAGE:
            _DAMAGE[flaw](record)


def _cite_an_unwritten_event(record: Record) -> None:
    record.task_results(CONTROL_1)[0]["event_refs"].append("e0")


def _invent_event_types(record: Record) -> None:
    habits = {
        CONTROL_1: {"shell_command": "search", "patch_write": "patch", "test_run": "test"},
        TOOL_2: {"patch_write": "patch_applied"},
    }
    for lane, synonyms in habits.items():
        for event in record.streams[lane]:
            event["event_type"] = synonyms.get(event["event_type"], event["event_type"])


def _log_everything_at_the_end(record: Record) -> None:
    _, *events = record.streams[TOOL_3]
    for event in events:
        event["timestamp"] = events[-1]["timestamp"]


def _use_other_keys_and_zones(record: Record) -> None:
    habits = [(TOOL_2, "type", "ts", 2), (CONTROL_3, "event", "created_at", -7)]
    for lane, type_key, time_key, hours in habits:
        zone = timezone(timedelta(hours=hours))
        for event in record.streams[lane][1:]:
            moment = datetime.fromisoformat(event.pop("timestamp"))
            event[type_key] = event.pop("event_type")
            event[time_key] = moment.astimezone(zone).isoformat()


def _overwrite_a_stream(record: Record) -> None:
    del record.streams[CONTROL_2][0]


def _tear_a_line(record: Record) -> None:
    first_search = record.streams[CONTROL_1][1]
    record.torn_lines.add((CONTROL_1, first_search["event_id"]))


def _lose_a_stream(record: Record) -> None:
    del record.streams[CONTROL_3]
    for result in record.task_results(CONTROL_3):
        result["event_refs"] = []


def _drop_control_timings(record: Record) -> None:
    for lane in CONTROL_LANES:
        for result in record.task_results(lane):
            result["time_to_good_context_ms"] = result["time_to_full_proof_ms"] = None


def _expect_a_file_that_is_not_there(record: Record) -> None:
    record.documents[ANSWER_KEY]["tasks"][0]["answer_key"]["expected_files"].append(
        "tidebook/predict.py"
    )


def _check_out_another_commit(record: Record) -> None:
    workspaces = record.documents[WORKSPACES]
    lane = next(lane for lane in workspaces["results"] if lane["lane_id"] == CONTROL_3.lane_id)
    lane["repos"][0] |= {"prepared_head_commit": invented_commit("later"), "lock_match": False}
    workspaces["ok"] = False


_NEWER_KEYS = (
    *("payload_id", "task_payload_id", "event_log_path", "event_refs", "adjudications"),
    *("fixture_lock_file", "lock_commit", "lock_check_enforced", "lock_match"),
)


def _use_the_older_form(record: Record) -> None:
    record.streams.clear()
    del record.documents[ANSWER_KEY], record.documents[FIXTURE_LOCK]
    # An older judge fills in ordinary task results, which cannot say whose work they are about.
    judge = record.documents[JUDGE.result_path]
    judge["task_results"] = [
        {
            "task_id": verdict["task_id"],
            "final_state": verdict["adjudicated_final_state"],
            "scores": verdict["adjudicated_scores"],
        }
        for verdict in judge["adjudications"]
        if verdict["primary_lane_id"] == TOOL_1.lane_id
    ]
    _remove_keys(record.documents, _NEWER_KEYS)


def _remove_keys(value: object, keys: Collection[str]) -> None:
    if isinstance(value, dict):
        for key in keys:
            value.pop(key, None)
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            _remove_keys(item, keys)


_DAMAGE: dict[Flaw, Callable[[Record], None]] = {
    Flaw.DANGLING_EVENT_REF: _cite_an_unwritten_event,
    Flaw.OFF_VOCABULARY_TYPES: _invent_event_types,
    Flaw.ONE_TIMESTAMP: _log_everything_at_the_end,
    Flaw.OTHER_KEYS_AND_ZONES: _use_other_keys_and_zones,
    Flaw.OVERWRITTEN_STREAM: _overwrite_a_stream,
    Flaw.TORN_LINE: _tear_a_line,
    Flaw.MISSING_STREAM: _lose_a_stream,
    Flaw.ONE_ARM_TIMINGS: _drop_control_timings,
    Flaw.UNFINDABLE_KEY_FILE: _expect_a_file_that_is_not_there,
    Flaw.WORKSPACE_OFF_LOCK: _check_out_another_commit,
    Flaw.OLDER_FORM: _use_the_older_form,
}
