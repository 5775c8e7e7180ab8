"""Whether a result measures an agent, as NixBench counts it."""

from __future__ import annotations

from typing import Any

from ingest.formats.nixbench.setups import Json
from ingest.parsing import as_text, object_at

COULD_NOT_START = (126, 127)


def is_agents(result: Json) -> bool:
    """The others try the check on the task's reference or starter."""
    return bool(result.get("solution_mode", "agent") == "agent")


def fault(result: Json, is_summarised: bool) -> str | None:
    if "measurement_status" in result:
        stated = result.get("invalid_reason") or result.get("infrastructure_events")
        return None if result["measurement_status"] == "valid" else as_text(stated) or "invalid"
    # The older form scores a broken evaluator as the agent's failure. It is not.
    check = object_at(result, "check")
    if check.get("timed_out"):
        return "evaluator-timeout"
    if check.get("returncode", 0) not in (0, 1):
        return "evaluator-error"
    # A study stops at a failed agent command and writes no summary. A single run scores it.
    code = exit_code(result)
    never_ran = code in COULD_NOT_START and not result.get("passed")
    return "agent-process-error" if never_ran or (code and not is_summarised) else None


def is_rejudged(result: Json) -> bool:
    """A summary makes an outcome of what the result's own file gives as an error."""
    return fault(result, is_summarised=True) != fault(result, is_summarised=False)


def exit_code(result: Json) -> Any:
    """The agent's, unless it was stopped for time."""
    agent = object_at(result, "agent")
    return None if agent.get("timed_out") else agent.get("returncode")
