"""What the lanes and the judge hand in."""

from datetime import timedelta

from data.generator.model import Attempt
from data.generator.plan import Json, Plan, stamp
from data.generator.streams import Stream, Trace

_MILLISECOND = timedelta(milliseconds=1)


def lane_result(plan: Plan, stream: Stream, traces: list[Trace]) -> Json:
    return {
        **_header(plan, stream, model="synthetic-agent"),
        "agent_testimony": "Worked through the tasks in order and scored each on finishing it.",
        "task_results": [_task_result(trace) for trace in traces],
        "adjudications": [],
    }


def judge_result(plan: Plan, stream: Stream, attempts: list[Attempt]) -> Json:
    return {
        **_header(plan, stream, model="synthetic-judge"),
        "agent_testimony": "Read every lane's result and scored it again.",
        "task_results": [],
        "adjudications": [_adjudication(attempt) for attempt in attempts],
    }


def _header(plan: Plan, stream: Stream, *, model: str) -> Json:
    return {
        **plan.header("lane-result"),
        "lane_id": stream.lane.lane_id,
        "arm": stream.lane.arm,
        "model": model,
        "started_at": stamp(stream.started_at),
        "finished_at": stamp(stream.now),
        "event_log_path": stream.lane.stream_path,
    }


def _task_result(trace: Trace) -> Json:
    attempt, task = trace.attempt, trace.attempt.task
    return {
        "task_id": task.task_id,
        "task_payload_id": task.payload_id,
        "repo_id": task.repo.repo_id,
        "mode": task.mode,
        "final_state": attempt.self_state,
        "scores": attempt.self_scores,
        "time_to_good_context_ms": trace.time_to_context // _MILLISECOND,
        "time_to_full_proof_ms": trace.time_to_proof // _MILLISECOND,
        "false_start_count": len(attempt.false_starts),
        "files_opened": attempt.found_files + attempt.irrelevant_files,
        "search_iterations": trace.search_count,
        "tests_or_commands_run": trace.commands,
        "code_changed": task.is_patch,
        "requires_code_change": task.is_patch,
        "patch_summary": f"Changed {task.symbol}." if task.is_patch else "",
        "correct_files": attempt.found_files,
        "missed_files": [path for path in task.key_files if path not in attempt.found_files],
        "false_positive_files": attempt.irrelevant_files,
        "claim_overreach": "none",
        "primary_failure_class": "weak_proof" if attempt.self_state == "partial" else None,
        "notes": "",
        "evidence": [task.answer],
        "event_refs": trace.event_ids,
        "agent_confidence": "high" if attempt.self_state == "success" else "medium",
    }


def _adjudication(attempt: Attempt) -> Json:
    return {
        "primary_lane_id": attempt.lane.lane_id,
        "task_id": attempt.task.task_id,
        "adjudicated_final_state": attempt.judged_state,
        "adjudicated_scores": attempt.judged_scores,
        "comparability_class": "excluded" if attempt.exclusion_reason else "comparable",
        "exclusion_reason": attempt.exclusion_reason,
        "notes": attempt.judge_note,
        "evidence": [attempt.lane.result_path],
    }
