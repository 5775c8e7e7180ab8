"""The JSON documents that `init` writes, in the protocol's keys."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any

from ingest.formats.protocol.folders import JUDGE_ARM, OPERATOR_ONLY, RESULTS, STREAMS, schema_id
from ingest.formats.protocol.plans import STOCK_DIMENSIONS
from ledger.harness.fields import is_url
from ledger.harness.rounds.battery import JUDGE_PREFIX, Battery, Task
from ledger.reports.round_document import NON_CLAIMS

Document = dict[str, Any]

LOCK_FILE = f"{OPERATOR_ONLY}/fixture-lock.json"
RUN_PLAN = f"{OPERATOR_ONLY}/run-plan.json"
WORKSPACES_FILE = "lane-workspaces.json"
PAYLOADS = "benchmark-payloads"
PROMPTS = "lane-prompts"
CHECKS = f"{OPERATOR_ONLY}/checks"
SEEDS = f"{OPERATOR_ONLY}/seeded-files"
PUBLIC_TASK_KEYS = frozenset(
    {"task_id", "mode", "title", "prompt", "expected_evidence"}
    | {"requires_code_change", "repo_id", "payload"}
)
SUCCESS_CRITERIA = (
    "Every primary lane does the same tasks, on the same commits, in its own workspace.",
    "Every primary lane leaves an event stream and a result.",
    "A judge scores every task of every primary lane against the answer key.",
)


def round_plan(
    battery: Battery, round_id: str, now: str, repos: list[Document], workspace_root: Path
) -> Document:
    by_id = {repo["repo_id"]: repo for repo in repos}
    primary = battery.primary_comparison
    return {
        "schema": schema_id("round"),
        "round_id": round_id,
        "created_at": now,
        "status": "planned",
        "fixture_repos": repos,
        "fixture_lock_file": LOCK_FILE,
        "lane_workspace_root": str(workspace_root),
        "benchmark_payloads": [
            {"artifact_id": path.stem, "path": f"{PAYLOADS}/{path.name}", "purpose": task.title}
            for task in battery.tasks
            for path in task.payload_files
        ],
        "task_count": len(battery.tasks),
        "task_matrix": [{"task": public(t), "repo": by_id[t.repo_id]} for t in battery.tasks],
        "lanes": lanes(battery),
        "success_criteria": list(SUCCESS_CRITERIA),
        "non_claims": list(NON_CLAIMS),
        "dimensions": battery.dimensions,
        "tool": battery.tool,
        "control_arms": [a.name for a in battery.arms if not a.uses_tool] if battery.tool else None,
        "primary_comparison": primary and primary.model_dump(exclude_none=True),
        "synthetic": battery.synthetic,
    }


def lanes(battery: Battery) -> list[Document]:
    primary = [
        {"lane_id": f"{arm.prefix}-{n + 1}", "arm": arm.name}
        | ({"model": arm.model} if arm.model else {})
        for arm in battery.arms
        for n in range(battery.lanes_per_arm)
    ]
    judges = (f"{JUDGE_PREFIX}-{n + 1}" for n in range(battery.judges))
    return [*primary, *({"lane_id": judge, "arm": JUDGE_ARM} for judge in judges)]


def public(task: Task) -> Document:
    shown = task.model_dump(include=set(PUBLIC_TASK_KEYS))
    files = [(path.name, path) for path in task.payload_files]
    files += [(seed.path, seed.source) for seed in task.seeded_files]
    hashes = [(name, hashlib.sha256(path.read_bytes()).hexdigest()) for name, path in files]
    digest = hashlib.sha256(json.dumps([shown, hashes], sort_keys=True).encode()).hexdigest()
    return shown | {"payload_id": task.payload_id or digest[:16]}


def operator_documents(
    battery: Battery, plan: Document, locks: dict[str, str | None]
) -> dict[str, Document]:
    shared = {
        "round_id": plan["round_id"],
        "generated_at": plan["created_at"],
        "fixture_repos": [r | {"lock_commit": locks[r["repo_id"]]} for r in plan["fixture_repos"]],
        "non_claims": list(NON_CLAIMS),
    }
    keys = [
        {key: entry["task"][key] for key in ("task_id", "repo_id", "payload_id")}
        | {"answer_key": task.answer_key.model_dump()}
        for task, entry in zip(battery.tasks, plan["task_matrix"], strict=True)
    ]
    seeds = [
        {
            "artifact_id": seed.source.stem,
            "task_id": task.task_id,
            "repo_id": task.repo_id,
            "source": f"{SEEDS}/{task.task_id}/{seed.path}",
            "path": seed.path,
            "purpose": task.title,
        }
        for task in battery.tasks
        for seed in task.seeded_files
    ]
    checks = {
        task.task_id: {
            "script": f"{CHECKS}/{task.task_id}/{task.check.script.name}",
            "timeout_seconds": task.check.timeout_seconds,
        }
        for task in battery.tasks
        if task.check
    }
    return {
        LOCK_FILE: {"schema": schema_id("fixture-lock"), **shared, "seeded_artifacts": seeds},
        f"{OPERATOR_ONLY}/answer-key.json": {
            "schema": schema_id("answer-key"),
            **shared,
            "tasks": keys,
        },
        RUN_PLAN: {
            "arms": {arm: one.model_dump(mode="json") for arm, one in battery.agents.items()},
            "checks": checks,
            "secret_paths": [str(path) for path in (battery.path, *battery.check_folders)],
            "fixture_sources": [f.url for f in battery.fixtures if not is_url(f.url)],
        },
    }


def result_template(plan: Document, lane: Document) -> Document:
    """A lane's result before it starts. A judge reports adjudications, so it gets no tasks."""
    lane_id = lane["lane_id"]
    planned: Document = next((p for p in plan["lanes"] if p["lane_id"] == lane_id), {})
    tasks = [] if lane["arm"] == JUDGE_ARM else [entry["task"] for entry in plan["task_matrix"]]
    dimensions = list(plan.get("dimensions") or STOCK_DIMENSIONS)
    return {
        "schema": schema_id("lane-result"),
        "round_id": plan["round_id"],
        "lane_id": lane_id,
        "arm": lane["arm"],
        "model": lane.get("model") or planned.get("model"),
        "started_at": None,
        "finished_at": None,
        "event_log_path": f"{STREAMS}/{lane_id}.jsonl",
        "agent_testimony": "",
        "adjudications": [],
        "task_results": [task_template(task, dimensions) for task in tasks],
    }


def task_template(task: Document, dimensions: list[str]) -> Document:
    return {
        "task_id": task["task_id"],
        "task_payload_id": task.get("payload_id"),
        "task_payload": task.get("payload", {}),
        "repo_id": task.get("repo_id"),
        "mode": task["mode"],
        "final_state": "partial",
        "scores": dict.fromkeys(dimensions, 0),
        "time_to_good_context_ms": None,
        "time_to_full_proof_ms": None,
        "false_start_count": 0,
        "files_opened": [],
        "search_iterations": 0,
        "tests_or_commands_run": [],
        "code_changed": False,
        "requires_code_change": task["requires_code_change"],
        "patch_summary": "",
        "correct_files": [],
        "missed_files": [],
        "false_positive_files": [],
        "claim_overreach": "none",
        "primary_failure_class": None,
        "notes": "",
        "findings": None,
        "evidence": [],
        "event_refs": [],
        "agent_confidence": None,
    }


def assignment(plan: Document, lane_id: str) -> Document:
    """The first line of a lane's stream."""
    unused = ("task_id", "repo_id", "command", "exit_code", "m1nd_tool", "proof_ref", "notes")
    return dict.fromkeys(unused) | {
        "schema": schema_id("event"),
        "round_id": plan["round_id"],
        "lane_id": lane_id,
        "timestamp": plan["created_at"],
        "event_source": "harness",
        "event_type": "lane_assigned",
        "summary": "The lane has its prompt and its result template.",
        "files": [f"{PROMPTS}/{lane_id}.md", f"{RESULTS}/{lane_id}.json"],
    }
