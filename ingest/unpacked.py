"""What is read out of a stored document only when a view asks, so that no text is stored twice."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ingest.parsing import as_text


@dataclass(frozen=True)
class Step:
    """`queries/steps/found_steps.sql` describes the fields."""

    kind: Literal["message", "thought", "call", "result"]
    role: str
    text: str | None = None
    tool: str | None = None
    call_id: str | None = None
    arguments: str | None = None
    command: str | None = None
    files: str | None = None
    is_failed: bool | None = None
    agent_key: str | None = None
    started_key: str | None = None
    lane_id: str | None = None
    task_id: str | None = None


@dataclass(frozen=True)
class Tested:
    test: str
    status: Literal["passed", "failed", "skipped"]
    message: str | None = None
    lane_id: str | None = None
    """With the task, only if the file tells of more attempts than the one in whose folder it is."""
    task_id: str | None = None


@dataclass(frozen=True)
class Note:
    author: str
    """A scorer, or `task` for what was asked."""
    lane_id: str | None
    task_id: str | None
    note: str


ROWS = {"steps": Step, "tests": Tested, "notes": Note}
"""By the function of a format that gives them."""


def call(tool: Any, arguments: dict[str, Any], **fields: Any) -> Step:
    from ingest.agent_logs import call_details  # It loads pydantic, which no engine should need.

    details = call_details(arguments)
    return Step(
        "call",
        "agent",
        tool=as_text(tool),
        arguments=json.dumps(arguments, ensure_ascii=False),
        command=details["command"],
        files="\n".join(details["files"] or ()) or None,
        **fields,
    )


def text_in(content: Any) -> str | None:
    """Content is a text, or a list of parts. A part that is no text is given by its type."""
    if not isinstance(content, list):
        return as_text(content)
    parts = (part if isinstance(part, dict) else {"text": part} for part in content)
    texts = (as_text(p["text"]) if "text" in p else f"[{p.get('type')}]" for p in parts)
    return "\n".join(filter(None, texts)) or None


def words(kind: Literal["message", "thought"], role: str, content: Any) -> Iterator[Step]:
    if text := text_in(content):
        yield Step(kind, role, text)


def noted(author: str, lane_id: Any, task_id: Any, *written: Any) -> Iterator[Note]:
    """One note of these texts, if there are any. The items of a list get a line each."""
    lines: list[str] = []
    for part in written:
        if isinstance(part, list):
            lines += (f"- {text}" for text in map(as_text, part) if text)
        elif part and (text := as_text(part)):
            lines.append(text)
    if note := "\n".join(lines).strip():
        lane, task = ((as_text(name) or "").strip() or None for name in (lane_id, task_id))
        yield Note(author, lane, task, note)
