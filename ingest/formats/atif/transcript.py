"""The steps of a trajectory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ingest.agent_logs import distinct_id, first_text
from ingest.formats.atif.trajectories import Json, has_failed
from ingest.parsing import object_at, objects_at, parse_object
from ingest.source import Piece
from ingest.unpacked import Step, call, text_in, words


def steps(content: bytes, piece: Piece) -> Iterator[Step]:
    trajectory, name = parse_object(content), PurePosixPath(piece.path).name
    goes_on = ".cont-" in name
    is_subagent = piece.labels.get("is_secondary") and not goes_on
    return of_agent(trajectory, name if is_subagent else None, Counter())


def of_agent(trajectory: Json, agent_key: str | None, uses: Counter[str]) -> Iterator[Step]:
    for turn in objects_at(trajectory, "steps"):
        if not turn.get("is_copied_context"):
            yield from (replace(step, agent_key=agent_key) for step in of_turn(turn, uses))
    for number, child in enumerate(objects_at(trajectory, "subagent_trajectories")):
        yield from of_agent(child, key_of(child) or f"{agent_key}/{number}", uses)


def of_turn(turn: Json, uses: Counter[str]) -> Iterator[Step]:
    role = str(turn["source"]) if turn.get("source") in ("user", "system") else "agent"
    yield from words("thought", role, turn.get("reasoning_content"))
    yield from words("message", role, turn.get("message"))
    made: dict[str, Step] = {}
    for each in objects_at(turn, "tool_calls"):
        failed = has_failed(each, turn)
        made[str(each.get("tool_call_id"))] = step = call(
            each.get("function_name"),
            object_at(each, "arguments"),
            call_id=distinct_id(each.get("tool_call_id"), uses),
            is_failed=None if failed is None else bool(failed),
        )
        yield step
    for result in objects_at(object_at(turn, "observation"), "results"):
        only = next(iter(made.values())) if len(made) == 1 else Step("call", "agent")
        source = made.get(str(result.get("source_call_id")), only)
        yield Step(
            "result",
            "tool",
            text_in(result.get("content")),
            source.tool,
            source.call_id,
            is_failed=source.is_failed,
            started_key=first_text(map(key_of, objects_at(result, "subagent_trajectory_ref"))),
        )


def key_of(named: Json) -> Any:
    """Of a sub-agent's trajectory, or of a reference to one."""
    path = named.get("trajectory_path")
    file_name = PurePosixPath(path).name if isinstance(path, str) else None
    return first_text([file_name, named.get("trajectory_id"), named.get("session_id")])
