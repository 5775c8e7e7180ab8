"""Name a log's arm, and list the settings by which Inspect tells two runs of a task apart."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Collection
from typing import Any

from ingest.agent_logs import distinct_id
from ingest.configurations import Configuration
from ingest.formats.inspect.contents import Json
from ingest.parsing import as_text, object_at, objects_at

NOT_IN_LABELS = {"max_connections", "max_retries", "timeout", "attempt_timeout"}
"""Stored labels are compared with `arm_label`, so this set never grows."""
TRANSPORT = NOT_IN_LABELS | {
    "stream_idle_timeout",
    "adaptive_connections",
    "batch",
    "cache",
    "cache_prompt",
}
"""Settings that do not change what a model answers."""
LIMITS = [f"{kind}_limit" for kind in ("message", "token", "turn", "time", "working", "cost")]
SETTINGS_WIDTH = 60


def arm_label(spec: Json) -> str:
    """The label that a log gets when the operator gives none."""
    return as_text(object_at(spec, "metadata").get("arm")) or short_name(spec, NOT_IN_LABELS)


def authors_arm(header: Json) -> str | None:
    """`metadata.arm`, after the edits made since the run."""
    arm = object_at(header, "eval", "metadata").get("arm")
    for update in objects_at(header, "log_updates"):
        for edit in objects_at(update, "edits"):
            removed = edit.get("metadata_remove")
            kept = None if isinstance(removed, list) and "arm" in removed else arm
            arm = object_at(edit, "metadata_set").get("arm", kept)
    return as_text(arm)


def short_name(spec: Json, ignored: Collection[str]) -> str:
    """The model, and whatever else the run was given."""
    from ingest.masking import mask

    settings = {
        "solver": spec.get("solver"),
        **passed(spec, "task_args"),
        **passed(spec, "solver_args"),
        **{k: v for k, v in object_at(spec, "model_generate_config").items() if k not in ignored},
    }
    listed = ",".join(
        f"{key}={as_text(value) or ''}"
        for key, value in sorted(settings.items())
        if value is not None and key not in NOT_IN_LABELS
    )
    # Labels are stored as they are, so one that would show a credential is a digest too.
    if len(listed.encode()) > SETTINGS_WIDTH or mask(listed.encode())[1]:
        listed = hashlib.sha256(listed.encode()).hexdigest()[:8]
    return f"{spec['model']}+{listed}" if listed else str(spec["model"])


def configuration_of(header: Json) -> Configuration:
    """What an eval set's task identifier covers, but for the path of the task's file."""
    spec, plan = object_at(header, "eval"), object_at(header, "plan")
    config = object_at(spec, "config")
    settings = {
        **model_settings(spec.get("model_args"), spec.get("model_generate_config")),
        **model_settings(None, plan.get("config")),
        **{limit: config.get(limit) for limit in LIMITS},
        "token_limit_type": unless("all", config.get("token_limit_type")),
        "task_version": unless(0, spec.get("task_version")),
        "model": spec.get("model"),
        **arguments("task", passed(spec, "task_args")),
        **plan_settings(plan),
    }
    for role, bound in object_at(spec, "model_roles").items():
        models = [object_at(each) for each in (bound if isinstance(bound, list) else [bound])]
        setups = [model_settings(each.get("args"), each.get("config")) for each in models]
        settings[f"role.{role}"] = [each.get("model") for each in models]
        settings[f"role.{role}.settings"] = setups if any(setups) else None
    return Configuration.of(short_name(spec, TRANSPORT), settings, scope=as_text(spec.get("task")))


def model_settings(args: Any, config: Any) -> Json:
    """Some versions write every setting that was not made as null."""
    settings = {key: value for key, value in object_at(config).items() if key not in TRANSPORT}
    for key, value in object_at(args).items():
        if key != "api_key" and not key.startswith("aws_"):
            settings[f"model.{key}"] = value
    return {key: value for key, value in settings.items() if value is not None}


def plan_settings(plan: Json) -> Json:
    steps = objects_at(plan, "steps")
    settings = {"plan": unless(["generate"], [step.get("solver") for step in steps])}
    uses: Counter[str] = Counter()
    for step in steps:
        settings |= arguments(distinct_id(step.get("solver"), uses), passed(step, "params"))
    return settings


def passed(holder: Json, key: str) -> Json:
    """Newer logs add the defaults under `key`, where older ones have only what was passed."""
    return object_at(holder, f"{key}_passed" if f"{key}_passed" in holder else key)


def arguments(owner: str, values: Json) -> Json:
    """To pass nothing, as in `prompt=""`, is not to leave the default."""
    return {f"{owner}.{key}": value or json.dumps(value) for key, value in values.items()}


def unless(default: Any, value: Any) -> Any:
    return None if value == default else value
