"""What tells one configuration of a Harbor agent from another.

Harbor reuses a trial only for a job whose inputs equal its own. Of those inputs, the ones that
reach the agent name its arm; the sandbox's are conditions; the rest change nothing that it does.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from ingest.configurations import Configuration, digest_of
from ingest.parsing import as_text, object_at, objects_at

Json = dict[str, Any]

SAID_ELSEWHERE = {"name", "model_name", "kwargs", "env", "skills", "mcp_servers"}
WITHOUT_EFFECT = {
    *("n_concurrent", "concurrency_group", "include_logs", "exclude_logs"),
    *("override_setup_timeout_sec", "model_api_key_name", "skip_model_parsing"),
}
SANDBOX = ("type", "import_path", "mounts", "kwargs")
CREDENTIAL = re.compile(r"(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|CREDENTIALS?)(_ID)?$", re.I)


def configuration_of(name: str, config: Json, contents: Mapping[str, Any]) -> Configuration:
    """`contents` is from `locked_contents`."""
    agent, sandbox = object_at(config, "agent"), object_at(config, "environment")
    provider, slash, _ = str(agent.get("model_name")).partition("/")
    time_factor = config.get("agent_timeout_multiplier") or config.get("timeout_multiplier")
    instructions = [*items(config, "extra_instruction_paths"), *items(config, "extra_instructions")]
    user = object_at(config, "user_agent")
    settings = {
        **own_settings(agent),
        "provider": provider if slash else None,
        "skills": contents.get("skills") or sorted(map(str, items(agent, "skills"))),
        "mcp": sorted(map(server_name, objects_at(agent, "mcp_servers"))),
        "instructions": contents.get("instructions") or instructions,
        "time_factor": None if time_factor == 1 else time_factor,
        "user": user and {"model": user.get("model_name"), **own_settings(user)},
        "compose": sandbox.get("extra_docker_compose"),
        "hosts": sandbox.get("extra_allowed_hosts"),
        **variables(sandbox, "env", "sandbox."),
    }
    conditions = {
        f"sandbox.{key.removeprefix('override_')}": value
        for key, value in sandbox.items()
        if (key in SANDBOX or key.startswith("override_")) and value != "docker"
    }
    return Configuration.of(name, settings, conditions=conditions)


def own_settings(agent: Json) -> Json:
    """Versions differ in which defaults they write, and every default is null, false or empty."""
    left_out = SAID_ELSEWHERE | WITHOUT_EFFECT
    stated = {key: value for key, value in agent.items() if value and key not in left_out}
    return stated | variables(agent, "kwargs") | variables(agent, "env")


def variables(owner: Json, key: str, prefix: str = "") -> Json:
    stated = object_at(owner, key).items()
    return {prefix + name: value for name, value in stated if not CREDENTIAL.search(name)}


def server_name(server: Json) -> str:
    """Two servers of one name may differ in their command or address."""
    stated = {key: value for key, value in server.items() if value}
    return f"{as_text(server.get('name')) or 'server'}@{digest_of(stated, 4)}"


def locked_contents(lock: Json) -> Json:
    """A trial's lock has digests of its skills and instructions, which change when they do."""

    def short(item: Json) -> str:
        return str(item.get("digest")).removeprefix("sha256:")[:4]

    skills = (
        f"{PurePosixPath(str(skill.get('name'))).name}@{short(skill)}"
        for skill in objects_at(lock, "skills")
    )
    instructions = [short(each) for each in objects_at(lock, "extra_instructions")]
    found = {"skills": sorted(skills), "instructions": instructions}
    return {key: value for key, value in found.items() if value}


def items(owner: Json, key: str) -> list[Any]:
    return value if isinstance(value := owner.get(key), list) else []
