"""One round's report, in the protocol's shape. Our additions are under keys of their own."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from ingest.formats.protocol.folders import RESULTS, schema_id
from ledger.engine.session import Row, Session
from ledger.reports import filter_notes
from ledger.reports.check_figures import check_figures
from ledger.reports.provenance import corrections_in_force, provenance
from ledger.reports.set_aside import set_aside_figures
from ledger.reports.tool_use import tool_use_figures
from ledger.reports.usage_figures import usage_figures, usage_notes
from ledger.stats.filtering import Filtered, filtered
from ledger.stats.selection import Filters
from queries.literals import literal

NO_ARM = "(no arm)"
TASK_COUNTS = ("claim_overreach_counts", "failure_classes", "mode_success_counts")
FULLER_READING = (
    "all_agent_event_count",
    "median_all_agent_event_count",
    "off_vocabulary_event_count",
    "unreadable_line_count",
)
ALWAYS_BLOCKING = (
    "one round never supports a public claim",
    "comparable rounds on several repository families are needed",
)
BLOCKING_UNLESS = {
    "event_capture_present": "a primary lane has no event stream",
    "primary_agent_events_present": "a primary lane has no agent events",
    "complete_primary_adjudication": "a primary lane has not been adjudicated",
}
NON_CLAIMS = (
    "That an arm is better in general: these are one set of repositories and tasks.",
    "That any result is certain.",
    "That a tool replaces reading files and running tests.",
    "That an agent's own word is evidence.",
    "That a plan proves a patch.",
)


class Counts:
    """The protocol's count maps, by arm and lane. No lane means the whole arm."""

    def __init__(self, session: Session) -> None:
        self.maps: dict[tuple[Any, ...], dict[str, int]] = defaultdict(dict)
        for *key, label, total in session.tuples(
            "select arm, lane_id, figure, label, total from protocol_counts order by label"
        ):
            self.maps[tuple(key)][label] = total

    def of(self, row: Row, *figures: str) -> Row:
        return {figure: self.maps[row["arm"], row.get("lane_id"), figure] for figure in figures}


def round_report(session: Session, round_id: str, filters: Filters | None = None) -> Row:
    return round_document(filtered(session, filters), round_id)


def round_document(chosen: Filtered, round_id: str) -> Row:
    """Whether the round is complete is asked of all of it, so that no filter can hide a gap."""
    session, whole = chosen.session, chosen.whole
    (status,) = whole.rows("select * from round_status")
    (declared,) = session.rows("select * from current_rounds")
    lanes = session.rows("select * from round_lanes order by lane_id")
    arms = session.rows("select * from round_arms order by arm")
    counts = Counts(session)
    judges = session.values("lane_id", "lanes where is_judge")
    templates = whole.values("lane_id", "round_lanes where looks_like_template")
    return {
        "schema": schema_id("report"),
        "round_id": round_id,
        **stated_filters(chosen, lanes),
        "generated_at": session.commit.committed_at,
        "runs_dir": RESULTS,
        "round_root": ".",
        "lane_result_count": status["lane_result_count"],
        "ignored_result_files": ignored_results(session),
        "primary_lane_count_ok": status["primary_lane_count_ok"],
        "template_like_lanes": templates,
        "primary_template_like_lanes": [lane for lane in templates if lane not in judges],
        "comparable_primary_arms": status["comparable_primary_arms"],
        "event_capture_present": status["event_capture_present"],
        "primary_agent_events_present": status["primary_agent_events_present"],
        "public_claim_worthy": False,
        "public_claim_blockers": [
            *ALWAYS_BLOCKING,
            *(blocker for flag, blocker in BLOCKING_UNLESS.items() if not status[flag]),
        ],
        "arms": by_arm(strict(arm) | counts.of(arm, *TASK_COUNTS) for arm in arms),
        "adjudication": adjudication(chosen, status, counts),
        "lanes": lane_figures(session, lanes, counts),
        "non_claims": list(NON_CLAIMS),
        "is_synthetic": declared["is_synthetic"],
        "full_reading": full_reading(session, arms, lanes, counts),
        "scores": without_round(session, "arm_scores order by scorer, arm"),
        "checks": check_figures(session),
        "usage": usage_figures(chosen),
        "tool_use": tool_use_figures(session),
        "set_aside": set_aside_figures(chosen),
        "exclusions": session.rows(
            "select arm, lane_id, task_id, scorer, exclusion_reason from ruled_outcomes "
            "where not is_valid order by lane_id, task_id, scorer"
        ),
        "lanes_without_result": session.values("lane_id", "lanes where not has_result"),
        "corrections": corrections_in_force(session),
        "problems": session.rows(
            "select source_path, line_no, problem from problems order by source_path, line_no, seq"
        ),
        "ledger": provenance(session, round_id, chosen.filters),
    }


def stated_filters(chosen: Filtered, lanes: list[Row]) -> Row:
    if not chosen.filters:
        return {}
    notes = [
        *filter_notes.of_events(chosen, any(lane["event_log_exists"] for lane in lanes)),
        *usage_notes(chosen),
        *filter_notes.of_round(chosen),
    ]
    return {"filters": chosen.filters, "filter_notes": notes}


def adjudication(chosen: Filtered, status: Row, counts: Counts) -> Row:
    session = chosen.session
    judged = chosen.whole.values("lane_id", "counted_adjudications")
    primary = "lanes where has_result and not is_judge and exclusion_reason is null"
    return {
        "schema": schema_id("adjudication-rollup"),
        "judge_lane_count": status["judge_lane_count"],
        "adjudication_count": status["adjudication_count"],
        "adjudicated_primary_lane_ids": judged,
        "missing_primary_adjudication_lanes": [
            lane for lane in session.values("lane_id", primary) if lane not in judged
        ],
        "complete_primary_adjudication": status["complete_primary_adjudication"],
        "arms": by_arm(
            arm | counts.of(arm, "comparability_classes")
            for arm in without_round(session, "adjudicated_arms order by arm")
        ),
    }


def lane_figures(session: Session, lanes: list[Row], counts: Counts) -> list[Row]:
    streams = dict(
        session.tuples("select lane_id, source_path from current_sources where is_lane_stream")
    )
    return [
        strict(lane)
        | counts.of(lane, *TASK_COUNTS, "event_type_counts")
        | {"event_log_path": streams.get(lane["lane_id"])}
        for lane in lanes
    ]


def full_reading(session: Session, arms: list[Row], lanes: list[Row], counts: Counts) -> Row:
    def fuller(row: Row) -> Row:
        figures = {key: row[key] for key in ("lane_id", "arm", *FULLER_READING) if key in row}
        return figures | counts.of(row, "off_vocabulary_types")

    (totals,) = session.rows(
        "select coalesce(sum(event_count + invalid_event_count), 0) as line_count, "
        "coalesce(sum(off_vocabulary_event_count), 0) as off_vocabulary_event_count "
        "from round_lanes"
    )
    return totals | {"arms": by_arm(map(fuller, arms)), "lanes": [fuller(lane) for lane in lanes]}


def ignored_results(session: Session) -> list[str]:
    expected = literal(schema_id("lane-result"))
    return session.values(
        "source_path",
        f"current_facts where kind = 'document' and source_path like '{RESULTS}/%.json' "
        f"group by source_path having max(event_schema) is distinct from {expected}",
    )


def strict(row: Row) -> Row:
    """The protocol's own figures. It writes whole scores without a decimal point."""
    return {
        key: int(value)
        if key.endswith(("run_score", "max_score")) and value and value % 1 == 0
        else value
        for key, value in row.items()
        if key not in ("round_id", *FULLER_READING)
    }


def by_arm(rows: Iterable[Row]) -> dict[str, Row]:
    return {row["arm"] or NO_ARM: {k: v for k, v in row.items() if k != "arm"} for row in rows}


def without_round(session: Session, source: str) -> list[Row]:
    rows = session.rows(f"select * from {source}")
    return [{key: value for key, value in row.items() if key != "round_id"} for row in rows]
