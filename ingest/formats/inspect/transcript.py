"""The steps of each sample. Events show sub-agents too; without tool events, the messages tell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ingest.agent_logs import distinct_id
from ingest.formats.inspect.activity import attached, tool_events
from ingest.formats.inspect.contents import Json, opened
from ingest.formats.inspect.results import lane_of
from ingest.parsing import as_text, object_at, objects_at
from ingest.source import Piece
from ingest.unpacked import Step, call, text_in, words

ROLES = {"assistant": "agent", "user": "user", "system": "system"}


def steps(content: bytes, piece: Piece) -> Iterator[Step]:
    header, samples = opened(content)
    for packed in samples:
        sample = resolved(packed, packed) if packed.get("attachments") else packed
        lane_id, task_id = lane_of(sample, header, piece.labels), as_text(sample.get("id"))
        found = by_events(sample) if any(tool_events(sample)) else by_messages(sample)
        yield from (replace(step, lane_id=lane_id, task_id=task_id) for step in found)


def resolved(value: Any, sample: Json) -> Any:
    """With each attachment in its place. Of a model's event, only the output is news."""
    if isinstance(value, dict):
        if value.get("event") == "model":
            value = {key: value.get(key) for key in ("event", "span_id", "output")}
        return {key: resolved(item, sample) for key, item in value.items()}
    if isinstance(value, list):
        return [resolved(item, sample) for item in value]
    return attached(value, sample)


def by_messages(sample: Json) -> Iterator[Step]:
    messages = objects_at(sample, "messages")
    replies = {str(each.get("tool_call_id")): each for each in messages}
    uses: Counter[str] = Counter()
    for message in messages:
        yield from said(message)
        for made in objects_at(message, "tool_calls") if message.get("source") != "input" else ():
            reply = replies.get(str(made.get("id")))
            ended = {"result": reply.get("content"), "error": reply.get("error")} if reply else {}
            yield from exchange(made | (ended or {"pending": True}), uses)


def by_events(sample: Json) -> Iterator[Step]:
    prompts = prompts_by_answer(objects_at(sample, "messages"))
    yield from prompts.pop(None, ())
    uses: Counter[str] = Counter()
    for event, owner in owned(sample):
        found: list[Step] = []
        if event.get("event") == "tool":
            found += exchange(event, uses)
        for choice in objects_at(object_at(event, "output"), "choices")[:1]:
            answer = object_at(choice, "message")
            yield from prompts.pop(as_text(answer.get("id")), ())
            found += said(answer)
        yield from (replace(step, agent_key=owner) for step in found)
    yield from (step for left in prompts.values() for step in left)


def prompts_by_answer(messages: list[Json]) -> dict[str | None, list[Step]]:
    """What the agent was told before each of its answers. None stands for the first."""
    prompts: dict[str | None, list[Step]] = {}
    waiting: list[Step] = []
    for number, message in enumerate([*messages, {"role": "assistant"}]):
        if message.get("role") == "assistant" and message.get("source") != "input":
            prompts[str(message.get("id", number)) if prompts else None], waiting = waiting, []
        else:
            waiting += said(message)
    return prompts


def owned(parent: Json, owner: str | None = None) -> Iterator[tuple[Json, str | None]]:
    """The agent's model and tool events, each with the call whose sub-agent it belongs to."""
    events = objects_at(parent, "events")
    calls = {
        str(e.get("span_id")): as_text(e.get("id")) for e in events if e.get("event") == "tool"
    }
    outside: dict[str, str | None] = {}
    inside: dict[str, str | None] = {}
    scoring: set[str] = set()
    for event in events:
        kind, span = event.get("event"), str(event.get("span_id"))
        if kind == "span_begin":
            span, above = str(event.get("id")), str(event.get("parent_id"))
            outside[span] = inside.get(above, owner)
            inside[span] = calls.get(span) if event.get("type") == "tool" else outside[span]
            if above in scoring or event.get("type") in ("scorers", "scorer"):
                scoring.add(span)
        elif kind == "tool":
            yield event, outside.get(span, owner)
        elif kind == "model" and span not in scoring:
            yield event, inside.get(span, owner)
        if event.get("events"):
            yield from owned(event, as_text(event.get("id")) if kind == "tool" else owner)


def said(message: Json) -> Iterator[Step]:
    if role := ROLES.get(str(message.get("role"))):
        for part in objects_at(message, "content") or [{"text": message.get("content")}]:
            if part.get("type") == "reasoning":
                hidden = part.get("redacted")
                yield from words("thought", role, part.get("summary" if hidden else "reasoning"))
            else:
                yield from words("message", role, [part])


def exchange(made: Json, uses: Counter[str]) -> Iterator[Step]:
    step = call(
        made.get("function"),
        object_at(made, "arguments"),
        call_id=distinct_id(made.get("id"), uses),
        is_failed=None if made.get("pending") else bool(made.get("error")),
        started_key=as_text(made.get("id")),
    )
    yield step
    if not made.get("pending"):
        texts = (text_in(made.get("result")), as_text(object_at(made, "error").get("message")))
        text = "\n".join(filter(None, texts))
        yield Step("result", "tool", text, step.tool, step.call_id, is_failed=step.is_failed)
