"""Read Claude Code's `--output-format stream-json`, and the logs that it keeps for a project."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ingest.agent_logs import Header, Line, command_in, files_in, seconds_of
from ingest.formats.claude_code import tools, usage
from ingest.logged import CallSeen, RunSeen, UsageSeen
from ingest.parsing import as_text, object_at, object_or_empty, objects_at
from ingest.source import Piece
from ingest.validation import Reading

Json = dict[str, Any]

NO_MODEL = "<synthetic>"
"""The model named by messages that the client makes up, such as notices of errors."""
LIMITS = ("max_turns", "budget_exhausted", "prompt_too_long", "blocking_limit")


def header(lines: Iterable[Json]) -> Header | None:
    """It reads no further than it must, which is seldom past the first answer."""
    found = None
    for said in filter(is_own, lines):
        found = found or Header("claude_code", "claude-code", None, is_subagent=True)
        found = replace(found, session_id=found.session_id or session_of(said))
        if not is_subagents(said):
            found = replace(found, model=found.model or model_of(said), is_subagent=False)
        if found.model and found.session_id:
            break
    return found


def model_of(said: Json) -> str | None:
    model = said.get("model") or object_at(said, "message").get("model")
    return None if model == NO_MODEL else as_text(model)


def is_own(said: Json) -> bool:
    if not said.keys() & {"session_id", "sessionId"}:
        return False
    if said.get("type") in ("system", "result"):
        return "subtype" in said
    return said.get("type") in ("user", "assistant") and bool(object_at(said, "message"))


def is_subagents(said: Json) -> bool:
    return bool(said.get("isSidechain") or said.get("parent_tool_use_id"))


def session_of(said: Json) -> str | None:
    return as_text(said.get("session_id") or said.get("sessionId"))


def read(content: bytes, piece: Piece) -> Iterator[Reading]:
    said = object_or_empty(content)
    kind = said.get("type")
    log_format = "claude_session" if "sessionId" in said else "claude_stream"
    line = Line(piece, log_format, said.get("timestamp"), session_of(said))
    if kind == "system" and said.get("subtype") == "init":
        model = as_text(said.get("model"))
        yield from line.shows(RunSeen, mark="started", ending="cut_short", model=model)
        yield from tools.at_start(said, line)
    elif kind == "attachment":
        yield from tools.attached(object_at(said, "attachment"), line)
    elif kind == "conversation_reset":
        yield from line.shows(RunSeen, mark="reset")
    elif kind == "result":
        yield from usage.total(said, line)
        seconds = seconds_of(said.get("duration_ms"))
        yield from line.shows(RunSeen, mark="ended", ending=ending_of(said), seconds=seconds)
    elif kind in ("user", "assistant"):
        yield from message(said, line)


def message(said: Json, line: Line) -> Iterator[Reading]:
    body = object_at(said, "message")
    steps = list(calls(body, line))
    yield from steps
    ending = ending_at(said) if said["type"] == "assistant" and not is_subagents(said) else None
    requests = list(usage.requests(body, as_text(body.get("id") or said.get("uuid"))))
    for request in requests:
        yield from line.shows(UsageSeen, ending=ending, **request)
    if not requests and (ending or not steps):
        parent_key = line.run_key if said.get("isSidechain") else None
        yield from line.shows(RunSeen, ending=ending, parent_key=parent_key)


def calls(body: Json, line: Line) -> Iterator[Reading]:
    for block in objects_at(body, "content"):
        if block.get("type") == "tool_use":
            arguments = object_at(block, "input")
            yield from line.shows(
                CallSeen,
                event_id=block.get("id"),
                request_id=as_text(body.get("id")),
                tool=block.get("name"),
                command=command_in(arguments),
                files=files_in(arguments),
            )
        elif block.get("type") == "tool_result":
            is_failed = block.get("is_error") or False
            yield from line.shows(CallSeen, event_id=block.get("tool_use_id"), is_failed=is_failed)


def ending_of(result: Json) -> str:
    """A provider's failure has the subtype `success` too."""
    subtype, reason = str(result.get("subtype")), str(result.get("terminal_reason"))
    if subtype.startswith("error_max_") or reason in LIMITS:
        return "limit"
    if reason.startswith("aborted_"):
        return "cut_short"
    return "error" if result.get("is_error") or subtype.startswith("error") else "finished"


def ending_at(said: Json) -> str | None:
    """How a log that stops at this message ended. A stream ends only with its result."""
    body = object_at(said, "message")
    if "sessionId" not in said:
        return "cut_short"
    if said.get("isApiErrorMessage"):
        return "error"
    if body.get("model") == NO_MODEL:
        return None
    kinds = [body.get("stop_reason"), *(block.get("type") for block in objects_at(body, "content"))]
    if "tool_use" in kinds:
        return "cut_short"
    return "finished" if body.get("stop_reason") in ("end_turn", "stop_sequence") else "unknown"
