"""Studies as plain events, in the form that `run-study` records them."""

from ledger.engine.opening import open_session
from ledger.reports.comparison.looks import look
from ledger.store.snapshot import Snapshot
from tests.events import assigned, checked, event, judged, record

LANES = {"rule": "rounds", "scope": "future_rounds", "max_rounds": 25}
THESE = {"rule": "sweeps", "scope": "these_tasks", "max_rounds": 5}
NEW = THESE | {"scope": "new_tasks"}


def study_round(number, rule, arms, study_id="s", scorer="check", top=100, **declared):
    """`arms` has each arm's lanes, and a lane has its tasks' scores. None is not measured."""
    round_id = f"{study_id}-{number:02}"
    declared = {"baseline": "plain", "primary_metric": "score"} | rule | declared
    design = "lanes" if rule["rule"] == "rounds" else "independent"
    yield event("round_opened", round_id, design=design)
    yield event("study_round", round_id, study_id=study_id, round_no=number, **declared)
    for arm, lanes in arms.items():
        for lane_no, scores in enumerate(lanes):
            lane_id = f"{arm}-{lane_no}"
            yield assigned(lane_id, arm, round_id=round_id)
            for task_no, score in enumerate(scores):
                task_id = f"t{number}-{task_no}" if rule["scope"] == "new_tasks" else f"t{task_no}"
                yield result(scorer, score, top, lane_id, task_id, round_id)


def result(scorer, score, top, lane_id, task_id, round_id):
    where = {"lane_id": lane_id, "task_id": task_id, "round_id": round_id}
    if score is None:
        return checked(invalid_reason="the provider was down", **where)
    if scorer == "judge":
        return judged(scores={"work": score}, dimension_max=top, **where)
    return checked(passed=score == top, score=score, max_score=top, **where)


def rounds(count, rule, arms, **how):
    return [e for number in range(1, count + 1) for e in study_round(number, rule, arms, **how)]


def stopped(number, reason, study_id="s", **fields):
    round_id = f"{study_id}-{number:02}"
    return event("study_stopped", round_id, study_id=study_id, reason=reason, **fields)


def looked(ledger, study_id="s"):
    return look(open_session(Snapshot(ledger._location)), study_id)


def record_studies(ledger):
    """A study of each rule, so that their views have rows."""
    lanes = {"keen": [[20, 24], [22, 24]], "plain": [[12, 24], [15, 20]]}
    sweep = {"keen": [[100, 50, None]], "plain": [[0, 50, 100]]}
    record(ledger, *rounds(2, LANES, lanes, study_id="by-lanes", scorer="judge", top=24))
    record(ledger, *rounds(2, THESE, sweep, study_id="swept", budget_usd=5))
    record(ledger, stopped(2, "budget", "swept", cost_usd=5.25))
