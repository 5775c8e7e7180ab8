"""The options that every command which runs agents shares."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ledger.api import BACK_OFF_SECONDS, RETRIES
from ledger.cli.options import pairs

Keywords = dict[str, Any]


def trying(
    retries: Annotated[
        int, Option(min=0, metavar="N", help="Further tries after a provider's error.")
    ] = RETRIES,
    back_off: Annotated[
        float, Option(min=0, metavar="SECONDS", help="The wait before a retry. It doubles.")
    ] = BACK_OFF_SECONDS,
    retry_failed: Annotated[
        bool, Option("--retry-failed", help="Run again only what ended in an error.")
    ] = False,
    lane_budget: Annotated[
        float | None, Option(metavar="USD", help="Stop a run that has spent this. It then fails.")
    ] = None,
) -> Keywords:
    return locals()


def tools(
    mcp_servers: Annotated[
        list[str] | None,
        Option(
            "--mcp-server",
            metavar="NAME=COMMAND",
            help="An MCP server's command or URL, for a built-in agent. Repeatable.",
        ),
    ] = None,
    skills: Annotated[
        list[Path] | None,
        Option(
            "--skill", metavar="DIR", help="A skill's folder, for a built-in agent. Repeatable."
        ),
    ] = None,
) -> Keywords:
    servers = pairs(mcp_servers, "--mcp-server takes NAME=COMMAND.")
    return {"mcp_servers": servers, "skills": skills or ()}


Trying = Annotated[Keywords, trying]
Tools = Annotated[Keywords, tools]
