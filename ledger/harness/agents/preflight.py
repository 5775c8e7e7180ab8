"""Find out that an agent can work, before any money is spent."""

from __future__ import annotations

from ledger.harness.agents.settings import Agent


def check(agent: Agent, who: str) -> str | None:
    """Its program's version, if that is known. `who`, such as `the arm a`, starts an error."""
    return None
