"""Write a lane's prompt. Templates get only what is public, so none can leak the key."""

from __future__ import annotations

import json
import shlex
from functools import partial
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ingest.files import first_look
from ingest.formats.protocol.folders import JUDGE_ARM, OPERATOR_ONLY, RESULTS, STREAMS
from ingest.parsing import objects_at
from ledger.harness.rounds.battery import Battery, Task
from ledger.harness.rounds.documents import LOCK_FILE, PAYLOADS, Document
from ledger.harness.rounds.fixtures import is_new

MEANINGS = {
    "orientation": "finding the way around the repository",
    "localization": "naming the right files and symbols, and few others",
    "causal_understanding": "explaining why the code behaves as it does",
    "proof": "backing claims with files, commands and tests",
    "efficiency": "getting there with few false starts",
    "outcome": "delivering what the task asked for",
}

TEMPLATES = Environment(
    loader=PackageLoader(__name__, "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters["quoted"] = lambda path: shlex.quote(str(path))
TEMPLATES.filters["json"] = partial(json.dumps, indent=2, ensure_ascii=False)


def render(battery: Battery, plan: Document, lane: Document, root: Path) -> str:
    lane_id = lane["lane_id"]
    shared = {
        "lane_id": lane_id,
        "result": root / RESULTS / f"{lane_id}.json",
        "dimensions": {name: MEANINGS.get(name) for name in battery.dimensions},
    }
    if lane["arm"] == JUDGE_ARM:
        packet = root / OPERATOR_ONLY / "judge-input.json"
        return TEMPLATES.get_template("judge.md.j2").render(shared, packet=packet)
    arm = next(arm for arm in battery.arms if arm.name == lane["arm"])
    workspace = Path(plan["lane_workspace_root"], lane_id)
    return TEMPLATES.get_template("lane.md.j2").render(
        shared,
        rule=arm.rule.strip(),
        uses_tool=arm.uses_tool,
        tool=battery.tool or "the tool under test",
        stream=root / STREAMS / f"{lane_id}.jsonl",
        checkouts={f.repo_id: workspace / f.repo_id for f in battery.fixtures},
        tasks=[
            entry["task"]
            | {"files": [root / PAYLOADS / path.name for path in task.payload_files]}
            | {"seeded": new_files(task, root)}
            for task, entry in zip(battery.tasks, plan["task_matrix"], strict=True)
        ],
    )


def new_files(task: Task, root: Path) -> list[str]:
    """Seeded files that the locked commit is known to lack. To name another would show the bug."""
    return [
        seed.path
        for repo in objects_at(first_look(root / LOCK_FILE), "fixture_repos")
        if repo["repo_id"] == task.repo_id and repo["lock_commit"]
        for seed in task.seeded_files
        if is_new(Path(repo["local_path"]), repo["lock_commit"], seed.path)
    ]
