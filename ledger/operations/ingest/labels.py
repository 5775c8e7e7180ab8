"""Which of a run's labels are the operator's. Those hold until the operator changes them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ingest.source import Run
from ledger.reports.page import shown

Labels = Mapping[str, Any]

OWN = ("arm", "lane_id", "task_id", "design")
"""Labels that a run has by itself, unless the operator gives others."""
SCORING = ("score_name", "max_score")


@dataclass
class Member:
    """An arriving run, and what has been settled about it."""

    run: Run
    labels: dict[str, Any]
    given: set[str]
    place: str
    held: Labels | None = None


def is_same_place(member: Member, held: Labels) -> bool:
    if held.get("run_key", member.run.key) != member.run.key:
        return False
    is_distinct = member.labels.get("is_distinct")
    if "lane_id" in member.given and (is_distinct or "lane_id" in given_to(held, member.run)):
        return names_lane(member.labels, held)
    return not (is_distinct and "arm" in member.given and member.labels["arm"] != held["arm"])


def names_lane(labels: Labels, held: Labels) -> bool:
    """The lane `a` stands for `a-2` too."""
    stem, _, number = held.get("lane_id", "").rpartition("-")
    return labels.get("lane_id") in (held.get("lane_id"), stem if number.isdigit() else "")


def given_to(held: Labels, run: Run) -> set[str]:
    """The first release did not record it. There, a label that is not the run's own was given."""
    if "given" in held:
        return set(held["given"])
    own = {"design": "independent", **run.own_labels}
    given = {
        key
        for key in OWN
        if key in held and held[key] not in (own.get(key), run.earlier_labels.get(key))
    }
    is_lane_own = held.get("lane_id", "").startswith(f"{held['arm']}-")
    return given - {"lane_id"} if is_lane_own else given


def keep_labels(member: Member, held: Labels) -> None:
    kept = operators(held, given_to(held, member.run) - member.given)
    member.labels |= {k: v for k, v in kept.items() if k in OWN or k not in member.labels}
    member.given |= kept.keys() & OWN


def operators(labels: Labels, given: Collection[str]) -> Labels:
    return {key: labels[key] for key in (*given, *SCORING) if key in labels}


def inherit(member: Member, families: Mapping[tuple[Any, ...], list[Labels]]) -> str | None:
    """A new run takes what all of its like were given. The arm, if it took one."""
    alike = families.get((member.run.family, member.labels.get("configuration")), [])
    taken = None
    for key in ("arm", "design", *SCORING):
        values = {labels.get(key) for labels in alike}
        is_open = key not in (member.labels if key in SCORING else member.given)
        if is_open and len(values) == 1 and None not in values:
            member.labels[key] = values.pop()
            member.given |= {key} - {*SCORING}
            taken = member.labels[key] if key == "arm" else taken
    return taken


def share_scoring(members: list[Member], earlier: list[Labels]) -> Iterator[str]:
    """New runs are scored as all of their round's earlier ones, if the operator chose that."""
    for key, flag in zip(SCORING, ("--score", "--max-score"), strict=True):
        values = {labels.get(key) for labels in earlier}
        lacking = [member for member in members if key not in member.labels]
        if lacking and len(values) == 1 and (value := values.pop()) is not None:
            for member in lacking:
                member.labels[key] = value
            yield f"New runs take {flag} {shown(value)}, as the earlier ones of their round did."


def mark_given(member: Member) -> None:
    """A run from the first release is not stored again only to say what its labels show."""
    held = member.held
    if not held or "given" in held or member.given - given_to(held, member.run):
        member.labels["given"] = sorted(member.given)
