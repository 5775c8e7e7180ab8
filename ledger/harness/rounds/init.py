"""Write a new round folder from a battery."""

from __future__ import annotations

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

from ingest.files import first_look
from ingest.formats.protocol.folders import (
    JUDGE_INPUT,
    RESULTS,
    ROUND_FILE,
    RUNS,
    STREAMS,
    TRANSCRIPTS,
)
from ingest.parsing import objects_at
from ledger.errors import LedgerError, UsageError
from ledger.files import copy_whole, write_json, write_text
from ledger.harness.fields import ID_RULE, is_id
from ledger.harness.rounds import documents, fixtures, prompts
from ledger.harness.rounds.battery import Battery, Fixture
from ledger.harness.rounds.documents import (
    CHECKS,
    PAYLOADS,
    SEEDS,
    WORKSPACES_FILE,
    Document,
    result_template,
)
from ledger.harness.rounds.folder import Lane


def initialise(
    battery: Battery,
    out_dir: Path,
    round_id: str | None,
    fixtures_dir: Path,
    lane_fixtures_dir: Path,
) -> Document:
    """Return the round's plan. A round in `out_dir` is replaced only if it has not begun."""
    root, now = out_dir.resolve(), datetime.now(UTC)
    round_id = round_id or f"{battery.name[:80]}-{now:%Y%m%dT%H%M%SZ}"
    if not is_id(round_id):
        raise UsageError(f"--round-id names a folder, so it {ID_RULE}.")
    if any(root.is_relative_to(folder) for folder in battery.check_folders):
        raise UsageError(f"{root} is inside a check's folder; choose another --out-dir.")
    if any(battery.path.is_relative_to(root / part) for part in (CHECKS, SEEDS)):
        raise UsageError(f"{battery.path} is inside the round; choose another --out-dir.")
    if sign := sign_of_work(root):
        raise LedgerError(
            f"{root} holds a round that has begun (see {sign.relative_to(root)}). "
            "Nothing was changed. Choose another --out-dir."
        )
    repos = [fixtures.describe(fixture, fixtures_dir) for fixture in battery.fixtures]
    locks = {f.repo_id: lock_commit(f, fixtures_dir / f.repo_id) for f in battery.fixtures}
    workspace_root = lane_fixtures_dir.resolve() / round_id
    plan = documents.round_plan(battery, round_id, now.isoformat(), repos, workspace_root)

    clear_unused_round(root)
    write_json(root / ROUND_FILE, plan)
    for name, document in documents.operator_documents(battery, plan, locks).items():
        write_json(root / name, document)
    copy_task_files(battery, root)
    blank = result_template(plan, {"lane_id": "<lane_id>", "arm": "<arm>"})
    write_json(root / "lane-result-template.json", blank)
    for lane in plan["lanes"]:
        own = Lane(root, lane["lane_id"])
        write_text(own.prompt, prompts.render(battery, plan, lane, root))
        write_text(own.stream, json.dumps(documents.assignment(plan, lane["lane_id"])) + "\n")
        write_json(own.result, result_template(plan, lane))
    return plan


def lock_commit(fixture: Fixture, repo: Path) -> str | None:
    head = fixtures.commit_in(repo)
    if head is None or fixture.commit is None:
        return fixture.commit or head
    if pinned := fixtures.commit_in(repo, fixture.commit):
        return pinned
    raise LedgerError(
        f"{repo} lacks the commit {fixture.commit}; run `roundledger fetch-fixtures --update`."
    )


def sign_of_work(root: Path) -> Path | None:
    """A file that is not as `init` leaves it. In doubt, a round has begun."""
    plan = first_look(root / ROUND_FILE)
    untouched = {}
    try:
        if (root / ROUND_FILE).exists():
            for lane in plan["lanes"]:
                own = Lane(root, lane["lane_id"])
                untouched[own.stream] = documents.assignment(plan, lane["lane_id"])
                untouched[own.result] = result_template(plan, lane)
    except (KeyError, TypeError):
        return root / ROUND_FILE
    for folder in (STREAMS, RESULTS, RUNS, TRANSCRIPTS):
        for path in sorted((root / folder).glob("*")):
            try:
                if json.loads(path.read_bytes()) != untouched[path]:
                    return path
            except (KeyError, OSError, ValueError):
                return path
    return None


def clear_unused_round(root: Path) -> None:
    """Remove what an earlier `init` wrote, so that no lane or check of its battery lingers."""
    earlier = first_look(root / ROUND_FILE)
    if not earlier:
        return
    stale = [root / WORKSPACES_FILE, root / JUDGE_INPUT]
    for lane in (Lane(root, each["lane_id"]) for each in objects_at(earlier, "lanes")):
        stale += (lane.prompt, lane.stream, lane.result) if is_id(lane.lane_id) else ()
    for path in stale:
        path.unlink(missing_ok=True)
    for folder in (CHECKS, SEEDS):
        shutil.rmtree(root / folder, ignore_errors=True)


def copy_task_files(battery: Battery, root: Path) -> None:
    for task in battery.tasks:
        copies = {root / PAYLOADS / path.name: path for path in task.payload_files}
        copies |= {root / SEEDS / task.task_id / s.path: s.source for s in task.seeded_files}
        for target, source in copies.items():
            if target != source:
                copy_whole(source, target)
        if task.check:
            shutil.copytree(
                task.check.script.parent,
                root / CHECKS / task.task_id,
                ignore=shutil.ignore_patterns("__pycache__"),
                copy_function=lambda source, target: copy_whole(Path(source), Path(target)),
                dirs_exist_ok=True,
            )
