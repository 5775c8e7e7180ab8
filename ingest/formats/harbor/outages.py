"""Tell from an agent's own log that its provider stopped serving it.

Older versions of Harbor raise no exception then, and give the untouched task a reward of zero.
"""

from __future__ import annotations

import re
from pathlib import Path

from ingest.parsing import object_at, object_or_empty

OWN_LOGS = ("claude-code.txt", "codex.txt")
ENDINGS = ("result", "turn.completed", "turn.failed")
TAIL_BYTES = 65_536
OUTAGE = re.compile(
    r"quota exceeded|(rate|usage) limit|too many requests|credit balance|overloaded"
    r"|stream disconnected|unauthorized|invalid api key",
    re.IGNORECASE,
)


def outage_in(agent_folder: Path) -> str | None:
    """The words that name it, if the run ended in one. An error that was retried is none."""
    for name in OWN_LOGS:
        if found := OUTAGE.search(last_error(agent_folder / name)):
            return found[0].lower()
    return None


def last_error(log: Path) -> str:
    for line in reversed(tail(log).splitlines()):
        if (said := object_or_empty(line)).get("type") in ENDINGS:
            codex_error = object_at(said, "error").get("message", "")
            return str(said.get("result") if said.get("is_error") else codex_error)
    return ""


def tail(log: Path) -> bytes:
    try:
        if log.is_symlink() or not log.is_file():
            return b""
        with log.open("rb") as content:
            content.seek(max(0, log.stat().st_size - TAIL_BYTES))
            return content.read(TAIL_BYTES)
    except OSError:
        return b""
