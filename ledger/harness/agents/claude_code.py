"""Start Claude Code with nothing of the operator's but a key or a login."""

from __future__ import annotations

import json
import re
from pathlib import Path

from ledger.harness.agents.program import START_SECONDS, Program
from ledger.harness.agents.settings import McpServer

# Skipping permissions altogether is refused for root, so the tools are allowed by name.
TOOLS = (
    *("Bash", "Monitor", "Read", "Edit", "Write", "NotebookEdit", "Glob", "Grep"),
    *("Agent", "Skill", "WebFetch", "WebSearch"),
)


class ClaudeCode(Program):
    name = "claude"
    package = "@anthropic-ai/claude-code"
    states_cost = True
    keys = (
        *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"),
        *("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"),
    )
    provider_variables = (
        "ANTHROPIC_BASE_URL",
        "ANTHROPIC_CUSTOM_HEADERS",
        "CLAUDE_CODE_MAX_RETRIES",
    )
    folder_variable = "CLAUDE_CONFIG_DIR"
    login_name = ".credentials.json"
    login_command = "claude auth login"
    logs_name = "projects"

    def command(self, folder: Path, budget_usd: float | None) -> list[str]:
        return [
            *(self.name, "--print", "--output-format", "stream-json", "--verbose"),
            *("--permission-mode", "dontAsk"),
            # The user's settings are those in `folder`. A project's would include every
            # CLAUDE.md and .claude above the working folder, and so the operator's own.
            *("--setting-sources", "user"),
            *("--strict-mcp-config", "--mcp-config", str(folder / "mcp.json")),
            *(("--model", self.agent.model) if self.agent.model else ()),
            *(("--max-budget-usd", str(budget_usd)) if budget_usd else ()),
        ]

    def configure(self, folder: Path) -> dict[str, str]:
        servers = {name: described(server) for name, server in self.agent.mcp_servers.items()}
        allowed = [*TOOLS, *("mcp__" + re.sub(r"[^\w-]", "_", name) for name in servers)]
        settings = {"permissions": {"allow": allowed}, "autoMemoryEnabled": False}
        (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
        (folder / "settings.json").write_text(json.dumps(settings))
        return {
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
            "ENABLE_CLAUDEAI_MCP_SERVERS": "false",
            "MCP_TIMEOUT": str(START_SECONDS * 1000),
        }


def described(server: McpServer) -> dict[str, object]:
    if server.url:
        return {"type": "http", "url": server.url}
    return {"type": "stdio", "command": server.command, "args": server.args, "env": server.env}
