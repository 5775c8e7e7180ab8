"""Start Codex with nothing of the operator's but a key or a login."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path

from ledger.harness.agents.environment import inherited
from ledger.harness.agents.program import START_SECONDS, Program
from ledger.harness.agents.settings import McpServer

RETRIES_VARIABLE = "ROUNDLEDGER_CODEX_RETRIES"
FEATURES_OFF = (
    # These bring in what the operator's account has.
    *("apps", "plugins", "memories"),
    # With it, a lane waits out its whole time for a provider that cannot be reached.
    "unbounded_connection_retries",
)


class Codex(Program):
    name = "codex"
    package = "@openai/codex"
    states_cost = False
    keys = ("OPENAI_API_KEY", "CODEX_API_KEY")
    provider_variables = ("OPENAI_ORGANIZATION", "OPENAI_PROJECT", "CODEX_CA_CERTIFICATE")
    folder_variable = "CODEX_HOME"
    login_name = "auth.json"
    login_command = "codex login"
    logs_name = "sessions"

    def command(self, folder: Path, budget_usd: float | None) -> list[str]:
        return [
            *(self.name, "exec", "--json", "--skip-git-repo-check"),
            "--dangerously-bypass-approvals-and-sandbox",
            *(("--model", self.agent.model) if self.agent.model else ()),
            "-",
        ]

    def configure(self, folder: Path) -> dict[str, str]:
        lines = [f"{name} = {as_toml(value)}\n" for name, value in self._settings().items()]
        (folder / "config.toml").write_text("".join(lines), encoding="utf-8")
        # It leaves out `apply_patch` and its other helpers if `folder` lies in the temporary one.
        temporary = folder.with_name("tmp")
        temporary.mkdir()
        key = self.key_name()
        return {"TMPDIR": str(temporary)} | ({"CODEX_API_KEY": os.environ[key]} if key else {})

    def server_environment(self) -> dict[str, str]:
        return inherited(self.agent.pass_env)

    def _settings(self) -> dict[str, object]:
        own_skills = skill_files(Path.home() / ".agents" / "skills")
        return {
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "features": dict.fromkeys(FEATURES_OFF, False),
            "cli_auth_credentials_store": "file",
            # It then reads no AGENTS.md, skills or settings above the working folder.
            "project_root_markers": [],
            "skills": {"config": [{"path": str(path), "enabled": False} for path in own_skills]},
            # A login shell would read the operator's profile, and may lose PATH.
            "allow_login_shell": False,
            "shell_environment_policy": {
                "inherit": "all",
                "ignore_default_excludes": True,
                "exclude": [key for key in self.keys if key not in self.agent.pass_env],
            },
            "mcp_servers": {
                name: self._described(server) for name, server in self.agent.mcp_servers.items()
            },
            **self._provider(),
        }

    def _described(self, server: McpServer) -> dict[str, object]:
        start = {"required": True, "startup_timeout_sec": START_SECONDS}
        if server.url:
            return {"url": server.url, **start}
        given = server.model_dump(include={"command", "args", "env"})
        return {**given, "env_vars": sorted(self.server_environment()), **start}

    def _provider(self) -> dict[str, object]:
        if not (url := os.environ.get("OPENAI_BASE_URL")):
            return {}
        provider: dict[str, object] = {"name": "OPENAI_BASE_URL", "base_url": url}
        provider |= (
            {"env_key": "CODEX_API_KEY"} if self.key_name() else {"requires_openai_auth": True}
        )
        if (retries := os.environ.get(RETRIES_VARIABLE, "")).isdecimal():
            provider |= dict.fromkeys(("request_max_retries", "stream_max_retries"), int(retries))
        return {"model_provider": "base_url", "model_providers": {"base_url": provider}}


def skill_files(folder: Path) -> list[Path]:
    """Codex finds them through links too, and knows each by its real path."""
    seen: set[Path] = set()
    for parent, children, _ in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            children.clear()
        seen.add(real)
    return sorted((path / "SKILL.md").resolve() for path in seen if (path / "SKILL.md").is_file())


def as_toml(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{as_toml(key)} = {as_toml(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
