"""Read an evaluator's score file. Each function raises ValueError on an invalid one.

This file is also the script `NIXBENCH_EVALUATOR_EXIT`, so it imports only the standard library.
"""

from __future__ import annotations

import json
import math
import sys
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

MAX_BYTES = 1_000_000


def content(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():
        raise ValueError("the score file is missing, or is not a regular file")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"the score file is larger than {MAX_BYTES:,} bytes")
    return path.read_bytes()


def parse(path: Path) -> Any:
    try:
        return json.loads(content(path).decode(), parse_float=finite, parse_constant=finite)
    except RecursionError as error:
        raise ValueError("the score file is nested too deeply") from error


def finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a finite number")
    return number


def number_in(payload: Any) -> float:
    score = payload.get("score") if isinstance(payload, dict) else payload
    if isinstance(score, bool) or not isinstance(score, int | float):
        raise ValueError("expected a number, or an object with a numeric score")
    return score


def criteria_in(payload: Any, declared: Collection[str]) -> dict[str, bool]:
    if not isinstance(payload, dict) or payload.get("schema_version") != 2:
        raise ValueError("expected an object with schema_version 2")
    if unknown := payload.keys() - {"schema_version", "criteria", "notes"}:
        raise ValueError(f"unknown key {min(unknown)}")
    met, notes = payload.get("criteria"), payload.get("notes", [])
    if not isinstance(met, dict) or met.keys() != set(declared):
        raise ValueError(f"criteria should have exactly these keys: {', '.join(declared)}")
    if not all(isinstance(value, bool) for value in met.values()):
        raise ValueError("each criterion should be true or false")
    if not isinstance(notes, list) or not all(isinstance(note, str) for note in notes):
        raise ValueError("notes should be a list of strings")
    return met


def exit_code(arguments: list[str]) -> int:
    """What an evaluator should exit with, given the paths of the metadata and the score file."""
    try:
        metadata, score = map(Path, arguments)
        criteria = tomllib.loads(metadata.read_text(encoding="utf-8-sig"))["criteria"]
        met = criteria_in(parse(score), [criterion["id"] for criterion in criteria])
    except (OSError, KeyError, ValueError) as error:
        print(f"Cannot score: {error}", file=sys.stderr)
        return 2
    return 0 if all(met[each["id"]] for each in criteria if each["required"]) else 1


if __name__ == "__main__":
    sys.exit(exit_code(sys.argv[1:]))
