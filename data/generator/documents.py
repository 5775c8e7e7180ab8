"""What the operator writes before the lanes start, by path within the round."""

from data.generator.battery import REPOS, Repo, Task
from data.generator.plan import (
    JUDGE,
    PRIMARY_LANES,
    WITH_TOOL,
    WITHOUT_TOOL,
    Json,
    Lane,
    Plan,
    stamp,
)

ROUND = "round.json"
ANSWER_KEY = "operator-only/answer-key.json"
FIXTURE_LOCK = "operator-only/fixture-lock.json"
WORKSPACES = "lane-workspaces.json"


def operator_documents(plan: Plan) -> dict[str, Json]:
    return {
        ROUND: _round(plan),
        ANSWER_KEY: _answer_key(plan),
        FIXTURE_LOCK: _locked(plan, "fixture-lock"),
        WORKSPACES: _workspaces(plan),
    }


def _round(plan: Plan) -> Json:
    return {
        **plan.header("round"),
        "synthetic": True,
        "created_at": stamp(plan.created_at),
        "status": "planned",
        "primary_comparison": {"arm": WITH_TOOL, "baseline": WITHOUT_TOOL},
        "fixture_repos": [_fixture(repo) | {"revision": _revision(repo)} for repo in REPOS],
        "fixture_lock_file": FIXTURE_LOCK,
        "lane_workspace_root": plan.workspace_root,
        "benchmark_payloads": [],
        "task_count": len(plan.tasks),
        "task_matrix": [{"task": _task(task), "repo": _fixture(task.repo)} for task in plan.tasks],
        "lanes": [{"lane_id": lane.lane_id, "arm": lane.arm} for lane in (*PRIMARY_LANES, JUDGE)],
        "success_criteria": ["A higher judged score with the tool than without it."],
        "non_claims": ["Every value in this round is invented."],
    }


def _task(task: Task) -> Json:
    return {
        "task_id": task.task_id,
        "mode": task.mode,
        "title": task.task_id.replace("_", " ").capitalize(),
        "prompt": task.prompt,
        "expected_evidence": ["a passing test" if task.is_patch else "the files involved"],
        "requires_code_change": task.is_patch,
        "repo_id": task.repo.repo_id,
        "payload_id": task.payload_id,
        "payload": {},
    }


def _fixture(repo: Repo) -> Json:
    return {
        "repo_id": repo.repo_id,
        "url": f"https://git.invalid/{repo.repo_id}.git",
        "ecosystem": repo.ecosystem,
        "local_path": f"/bench/fixtures/{repo.repo_id}",
        "fixture_present": True,
    }


def _revision(repo: Repo) -> Json:
    return {"head_commit": repo.commit, "head_commit_short": repo.commit[:12]}


def _locked(plan: Plan, kind: str) -> Json:
    return {
        **plan.header(kind),
        "generated_at": stamp(plan.created_at),
        "fixture_repos": [
            _fixture(repo) | {"lock_commit": repo.commit, "revision": _revision(repo)}
            for repo in REPOS
        ],
    }


def _answer_key(plan: Plan) -> Json:
    return {**_locked(plan, "answer-key"), "tasks": [_answer(task) for task in plan.tasks]}


def _answer(task: Task) -> Json:
    return {
        "task_id": task.task_id,
        "repo_id": task.repo.repo_id,
        "payload_id": task.payload_id,
        "answer_key": {
            "expected_files": list(task.key_files),
            "expected_symbols": [task.symbol],
            "expected_points": [task.answer],
        },
    }


def _workspaces(plan: Plan) -> Json:
    return {
        "schema": "m1nd-real-world-lane-fixtures-v0",
        "round_id": plan.round_id,
        "lane_workspace_root": plan.workspace_root,
        "fixture_lock_file": FIXTURE_LOCK,
        "ok": True,
        "results": [
            {
                "lane_id": lane.lane_id,
                "arm": lane.arm,
                "repos": [_checkout(plan, lane, repo) for repo in REPOS],
            }
            for lane in PRIMARY_LANES
        ],
    }


def _checkout(plan: Plan, lane: Lane, repo: Repo) -> Json:
    return {
        "repo_id": repo.repo_id,
        "path": plan.workspace(lane, repo),
        "status": "prepared",
        "seeded_artifacts": [],
        "lock_commit": repo.commit,
        "prepared_head_commit": repo.commit,
        "lock_check_enforced": True,
        "lock_match": True,
    }
