"""Build events, and put validation errors in the words of the file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ingest.fields import Event
from ingest.source import UnusableError

Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class Problem:
    """Something in a file that is stored but enters no figure."""

    cause: str


Reading = tuple[int, Event | Problem]
"""What a reader found, after the number of the line where it stands."""


def strictly(model: type[Model], values: dict[str, Any]) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise UnusableError(explain(model, error)) from error


def leniently(model: type[Event], line_no: int, place: str, /, **values: Any) -> Iterator[Reading]:
    return iter(readings_of(model, line_no, place, values))


def readings_of(
    model: type[Event], line_no: int, place: str, values: dict[str, Any]
) -> list[Reading]:
    """The event, less any optional field that makes no sense, and a problem that says so.

    One odd timing in another program's file should not cost the task its score.
    """
    try:
        return [(line_no, model.model_validate(values))]
    except ValidationError as error:
        odd = {issue["loc"][0] for issue in error.errors() if issue["loc"]}
        cause = f"{place} {explain(model, error)}"
    try:
        event = model.model_validate({k: v for k, v in values.items() if k not in odd})
    except ValidationError:
        return [(line_no, Problem(cause))]
    return [(line_no, event), (line_no, Problem(f"{cause}; that field counts as unknown"))]


def explain(model: type[BaseModel], error: ValidationError) -> str:
    causes = []
    for issue in error.errors()[:3]:
        key = ".".join(map(str, issue["loc"]))
        wanted = issue["msg"].removeprefix("Value error, ").removeprefix("Input ")
        wanted = wanted.removeprefix("String ")
        if issue["type"] == "missing" or (key and issue["input"] is None):
            causes.append(f"lacks {key}")
        elif issue["type"] == "extra_forbidden":
            causes.append(f"has an unknown key {key}{suggestion(key, model.model_fields)}")
        elif key:
            causes.append(
                f"has {key} {shown(issue['input'])}, which {wanted[:1].lower()}{wanted[1:]}"
            )
        else:
            causes.append(wanted)
    return "; ".join(causes)


def suggestion(word: str, known: Iterable[str]) -> str:
    close = get_close_matches(word.lower(), list(known), n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 60 else text[:57] + "..."
