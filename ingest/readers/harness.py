"""What the readers of Inspect and Harbor share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ingest.parsing import as_text
from ingest.readers.transcript_parts import command_in, files_in


def call_details(arguments: dict[str, Any]) -> dict[str, Any]:
    """Harbor's Terminus agent has no commands: it types `keystrokes` into a terminal."""
    command = command_in(arguments) or as_text(arguments.get("keystrokes"))
    return {"command": command, "files": files_in(arguments)}


def distinct_id(stated: Any, uses: Counter[str]) -> str:
    """Some providers number their calls afresh in every turn, so a repeat is another call."""
    uses[call_id := as_text(stated) or "call"] += 1
    return call_id if uses[call_id] == 1 else f"{call_id}#{uses[call_id]}"


def total(records: Sequence[dict[str, Any]], *keys: str) -> float | None:
    """The sum of the numbers under these keys. None, not zero, if there are none."""
    values = (record.get(key) for record in records for key in keys)
    numbers = [value for value in values if isinstance(value, int | float)]
    return sum(numbers) if numbers else None
