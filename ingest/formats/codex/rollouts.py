"""Read a line of a rollout: the file that Codex keeps for a thread."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ingest.agent_logs import Header, Line, first_text, own, seconds_of
from ingest.formats.codex import rollout_calls, tools
from ingest.formats.codex.tokens import tokens
from ingest.logged import RunSeen, UsageSeen
from ingest.parsing import as_text, object_at
from ingest.source import Piece
from ingest.validation import Reading

Json = dict[str, Any]

TELLING_LINES = ("session_meta", "turn_context", "response_item", "event_msg")
LINES = (*TELLING_LINES, "token_usage_record", "compacted")
BARE_ITEMS = ("message", *rollout_calls.ITEMS)


def wrapped(said: Json) -> Json | None:
    """The line, if it is a rollout's. Early releases wrote the payload alone."""
    if said.get("type") in LINES and object_at(said, "payload"):
        return said
    if said.get("type") in BARE_ITEMS:
        return {"type": "response_item", "payload": said}
    if "type" not in said and said.keys() >= {"id", "timestamp"}:
        return {"type": "session_meta", "timestamp": said["timestamp"], "payload": said}
    return None


def header(lines: list[Json]) -> Header | None:
    if not (any(map(is_telling, lines)) or is_early(lines)):
        return None
    lines = list(filter(None, map(wrapped, lines)))
    meta: Json = next((said["payload"] for said in lines if said["type"] == "session_meta"), {})
    parent_id = spawner_of(meta)
    start = meta.get("subagent_history_start_ordinal")
    return Header(
        reader="codex",
        agent="codex",
        session_id=as_text(parent_id or meta.get("id")),
        model=first_text(said["payload"].get("model") for said in lines),
        is_subagent=bool(parent_id),
        labels={"first_own_ordinal": start} if isinstance(start, int) else {},
    )


def is_telling(said: Json) -> bool:
    return said.get("type") in TELLING_LINES and bool(object_at(said, "payload"))


def is_early(lines: list[Json]) -> bool:
    has_opening = any(said.keys() >= {"id", "timestamp"} for said in lines[:1])
    return has_opening and any(
        said.get("record_type") == "state" or (said.get("type") in BARE_ITEMS and "id" not in said)
        for said in lines[1:]
    )


def spawner_of(meta: Json) -> Any:
    return object_at(meta, "source", "subagent", "thread_spawn").get("parent_thread_id")


def read(said: Json, content: bytes, piece: Piece) -> Iterator[Reading]:
    kind, payload = said["type"], said["payload"]
    line = Line(piece, "codex_rollout", said.get("timestamp"))
    if kind == "session_meta":
        yield from opening(payload, line)
    elif is_inherited(said, piece):
        return
    elif kind == "turn_context":
        yield from line.shows(RunSeen, model=as_text(payload.get("model")))
    elif kind == "response_item":
        yield from tools.listed_skills(payload, line)
        yield from rollout_calls.item(payload, content, line)
    elif kind == "event_msg":
        yield from event(payload, line)
    elif kind == "token_usage_record":
        yield from response(payload, replace(line, log_format="codex_responses"))
    elif not (payload.get("message") or payload.get("compaction_response_id")):
        # The server compacted the history, and the running total leaves that request out.
        yield from line.shows(RunSeen, mark="unmetered")


def is_inherited(said: Json, piece: Piece) -> bool:
    """A sub-agent's rollout opens with a copy of its parent's."""
    ordinal = said.get("ordinal")
    return isinstance(ordinal, int) and ordinal < piece.labels.get("first_own_ordinal", 0)


def opening(meta: Json, line: Line) -> Iterator[Reading]:
    origin = meta.get("forked_from_id") or object_at(meta, "history_base").get("thread_id")
    yield from replace(line, run_key=as_text(meta.get("id"))).shows(
        RunSeen,
        mark="opened",
        forked_from=None if origin == meta.get("id") else as_text(origin),
        parent_key=as_text(spawner_of(meta) or meta.get("parent_thread_id")),
        is_spawned=bool(spawner_of(meta)) or None,
    )


def event(payload: Json, line: Line) -> Iterator[Reading]:
    kind = payload.get("type")
    seconds = seconds_of(payload.get("duration_ms"))
    if kind == "token_count":
        yield from running_total(object_at(payload, "info"), line)
    elif kind in ("task_started", "turn_started"):
        turn_key = as_text(payload.get("turn_id"))
        yield from line.shows(RunSeen, mark="started", ending="cut_short", turn_key=turn_key)
    elif kind in ("task_complete", "turn_complete"):
        yield from line.shows(RunSeen, mark="ended", ending=ending_of(payload), seconds=seconds)
    elif kind == "turn_aborted":
        ending = "limit" if payload.get("reason") == "budget_limited" else "cut_short"
        yield from line.shows(RunSeen, mark="ended", ending=ending, seconds=seconds)
    elif kind in ("error", "warning"):
        yield from tools.failures(as_text(payload.get("message")) or "", line)
    else:
        yield from rollout_calls.outcome(payload, line)


def ending_of(completion: Json) -> str:
    """Older releases complete a failed turn too, with no last message and no error."""
    if completion.get("error"):
        return "error"
    return "finished" if completion.get("last_agent_message", True) else "unknown"


def running_total(info: Json, line: Line) -> Iterator[Reading]:
    """A total that holds nothing but the last request is that of a new counter."""
    last = tokens(object_at(info, "last_token_usage"))
    if spent := tokens(object_at(info, "total_token_usage")):
        yield from line.shows(UsageSeen, carries_on=spent != last, **spent, **own(last))


def response(record: Json, line: Line) -> Iterator[Reading]:
    if (spent := tokens(object_at(record, "usage"))) and record.get("response_id"):
        model = as_text(record.get("model"))
        yield from line.shows(UsageSeen, event_id=record["response_id"], model=model, **spent)
