"""Read Claude Code's `--output-format stream-json`, and the logs that it keeps for a project."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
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
    session_id = model = None
    is_found = has_main = False
    for said in filter(is_own, lines):
        is_found, session_id = True, session_id or session_of(said)
        if not is_subagents(said):
            has_main, model = True, model or model_of(said)
        if model and session_id:
            break
    header = Header("claude_code", "claude-code", session_id, model, is_subagent=not has_main)
    return header if is_found else None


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


def message(said: Json, line: Line) -> list[Reading]:
    body = object_at(said, "message")
    steps, requests = calls(body, line), []
    ending = ending_at(said) if said["type"] == "assistant" and not is_subagents(said) else None
    for request in usage.requests(body, as_text(body.get("id") or said.get("uuid"))):
        requests += line.shows(UsageSeen, ending=ending, **request)
    if not requests and (ending or not steps):
        parent_key = line.run_key if said.get("isSidechain") else None
        steps += line.shows(RunSeen, ending=ending, parent_key=parent_key)
    return steps + requests


def calls(body: Json, line: Line) -> list[Reading]:
    found = []
    for block in objects_at(body, "content"):
        if block.get("type") == "tool_use":
            arguments = object_at(block, "input")
            found += line.shows(
                CallSeen,
                event_id=block.get("id"),
                request_id=as_text(body.get("id")),
                tool=block.get("name"),
                command=command_in(arguments),
                files=files_in(arguments),
            )
        elif block.get("type") == "tool_result":
            is_failed = block.get("is_error") or False
            found += line.shows(CallSeen, event_id=block.get("tool_use_id"), is_failed=is_failed)
    return found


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
