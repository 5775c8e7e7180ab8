"""Tell from an agent's output whether it failed for a reason that is not its own."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ingest import files
from ingest.formats.claude_code import ending_of, is_subagents
from ingest.formats.claude_code.tools import STATUSES
from ingest.parsing import as_text, object_at, object_or_empty, objects_at

TAIL_BYTES = 4_000_000
"""One line of a log can hold a whole file."""
PLAIN_LINES = 5

OWN_DOING = re.compile(
    r"context.(window|length)|too long|too large|maximum context|output token maximum"
    r"|usage polic|legal/aup|content.(policy|filter)|invalid.prompt|flagged|safety",
    re.IGNORECASE,
)
"""A full context and a refusal are outcomes, although the provider is the one to say so."""
LASTING = re.compile(
    r"\b40[0-4]\b|authenticat|unauthori[sz]ed|api.key|/login|credit balance|quota|usage limit"
    r"|(does|may) not exist",
    re.IGNORECASE,
)
"""Waiting a few seconds will not mend these."""
PLAIN_OUTAGE = re.compile(
    r"^\W*API Error\b|^\W*(Invalid API key|Not logged in|Credit balance is too low)"
    r"|^ERROR: .*(status|stream disconnected|usage limit|high demand|error sending request)"
    r"|^[\w.]*\b(RateLimit|Overloaded|APIConnection|APITimeout|InternalServer|ServiceUnavailable"
    r"|Authentication)Error: "
)
COULD_NOT_START = re.compile(
    r"^bwrap: |^\S*sh: .*(not found|[Ss]yntax error|[Cc]an(no|')t open|No such file)"
    r"|^\S*python[\d.]*: (can't open file|No module named)|Cannot find module '"
    r"|^error: (unknown option|unexpected argument|unrecognized subcommand)|^Error: thread/start",
    re.MULTILINE,
)
SHELL_COULD_NOT_RUN = (126, 127)


@dataclass(frozen=True)
class Outage:
    """The model's provider did not serve the agent."""

    words: str

    @property
    def may_pass(self) -> bool:
        return not LASTING.search(self.words)


def outage_in(log: Path, has_failed: bool) -> Outage | None:
    """Only the end counts: an agent that waited an outage out has done its work.

    Plain text may quote anything, so it counts only from a command that failed.
    """
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - TAIL_BYTES))
        lines = [line for line in file.read().splitlines() if line.strip()]
    words = next((w for line in reversed(lines) if (w := last_word(line)) is not None), None)
    if words is None and has_failed:
        plain = (line.decode(errors="replace").strip() for line in reversed(lines[-PLAIN_LINES:]))
        words = next(filter(PLAIN_OUTAGE.search, plain), None)
    return Outage(" ".join(words.split())[:300]) if words and not OWN_DOING.search(words) else None


def last_word(line: bytes) -> str | None:
    """If a log ended here: the provider's error, or "" for none. None if the line does not tell."""
    said = object_or_empty(line)
    return of_claude_code(said) if "session_id" in said else of_codex(said)


def of_claude_code(said: dict[str, Any]) -> str | None:
    kind = said.get("type")
    if "refusal" in (said.get("stop_reason"), object_at(said, "message").get("stop_reason")):
        return ""
    if kind == "system" and said.get("subtype") == "api_retry":
        return f"it was still waiting after {said.get('error_status') or said.get('error')}"
    if kind == "result":
        # A provider's failure has the subtype `success`; the others are the program's own.
        is_providers = ending_of(said) == "error" and said.get("subtype") == "success"
        return (as_text(said.get("result")) or "API error") if is_providers else ""
    if kind == "assistant" and said.get("error") and not is_subagents(said):
        return as_text(object_at(said, "message").get("content"))
    return "" if kind in ("assistant", "user") else None


def of_codex(said: dict[str, Any]) -> str | None:
    kind = str(said.get("type"))
    if kind in ("turn.failed", "error"):
        return as_text((object_at(said, "error") or said).get("message"))
    is_work = kind.startswith("item.") and object_at(said, "item").get("type") != "error"
    return "" if is_work or kind == "turn.completed" else None


def has_not_started(log: Path, exit_code: int) -> bool:
    """A pipe hides the shell's status, so its complaint counts too if that is all there is."""
    if exit_code in SHELL_COULD_NOT_RUN:
        return True
    with log.open("rb") as file:
        opening = file.read(2000).decode(errors="replace")
    is_all = len(opening) < 2000 and (exit_code != 0 or len(opening.strip().splitlines()) == 1)
    return is_all and bool(COULD_NOT_START.search(opening))


def dead_servers(log: Path, given: Collection[str]) -> list[str]:
    """Claude Code works on without a server that did not start. Codex is told to stop."""
    lines = map(object_or_empty, files.head(log).splitlines()) if given else ()
    init = next((line for line in lines if line.get("subtype") == "init"), {})
    return [
        server["name"]
        for server in objects_at(init, "mcp_servers")
        if server.get("name") in given and STATUSES.get(str(server.get("status"))) is False
    ]
