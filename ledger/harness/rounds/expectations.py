"""What a round expects of one result, from whichever of its files are in sight."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path
from typing import Any

from ingest import files
from ingest.files import first_look
from ingest.formats.protocol.folders import BLIND_MAP, JUDGE_ARM, JUDGE_INPUT, ROUND_FILE, STREAMS
from ingest.formats.protocol.plans import DIMENSION_MAX, STOCK_DIMENSIONS
from ingest.parsing import as_text, object_or_empty, objects_at
from ingest.source import UnusableError
from ledger.harness.rounds.emit import repos_by_task


def dimensions_of(plan: dict[str, Any]) -> dict[str, Any]:
    """Each dimension with its maximum."""
    declared = plan.get("dimensions") or STOCK_DIMENSIONS
    return declared if isinstance(declared, dict) else dict.fromkeys(declared, DIMENSION_MAX)


def arms_by_lane(plan: dict[str, Any]) -> dict[str, str | None]:
    return {
        str(lane.get("lane_id")): lane.get("arm") or lane.get("instruction_mode")
        for lane in objects_at(plan, "lanes")
    }


def repo_ids_of(plan: dict[str, Any]) -> list[str]:
    fixtures = [as_text(repo.get("repo_id")) for repo in objects_at(plan, "fixture_repos")]
    return sorted({repo_id for repo_id in (*fixtures, *repos_by_task(plan).values()) if repo_id})


class Expectations:
    """A sandboxed lane sees only round.json, and a sandboxed judge only its packet."""

    def __init__(self, result: Path) -> None:
        self.root = result.absolute().parent.parent
        self.plan = first_look(self.root / ROUND_FILE)
        self.packet = first_look(self.root / JUDGE_INPUT)
        source = self.plan or self.packet
        self.has_round = bool(source)
        self.round_id = None if source.get("blind") else source.get("round_id")
        self.dimensions = dimensions_of(source)
        self.arms = arms_by_lane(self.plan)
        self.task_ids = list(repos_by_task(source))
        self._streams: dict[str, dict[int, dict[str, Any]]] = {}

    def cells(self) -> list[tuple[str, str]]:
        """The lanes and tasks to adjudicate, under the names that the judge was given."""
        if templates := objects_at(self.packet, "adjudication_templates"):
            return [(str(row.get("primary_lane_id")), str(row.get("task_id"))) for row in templates]
        lane_ids = [lane_id for lane_id, arm in self.arms.items() if arm != JUDGE_ARM]
        return [(lane_id, task_id) for lane_id in lane_ids for task_id in self.task_ids]

    def unblinded(self, name: str) -> str:
        return self._real_names.get(name, name)

    @cached_property
    def _real_names(self) -> dict[str, str]:
        return {
            str(entry.get("alias")): str(entry.get("lane_id") or entry.get("task_id"))
            for entry in objects_at(first_look(self.root / BLIND_MAP), "aliases")
        }

    def has_event(self, lane_id: str, reference: str) -> bool:
        """By the rules of `cited_events`: an id, a `proof_ref`, or a stream with a line."""
        name = re.sub(r"^.*\.jsonl[#:]", "", reference)
        for event in self._lines(f"{lane_id}.jsonl").values():
            if name in (as_text(event.get(key)) for key in ("event_id", "id", "proof_ref")):
                return True
        cited = re.search(r"([^/\\]+\.jsonl)(?:$|[#:]L?(\d+))", reference)
        return cited is not None and int(cited[2] or 1) in self._lines(cited[1])

    def _lines(self, file_name: str) -> dict[int, dict[str, Any]]:
        if file_name not in self._streams:
            try:
                lines = files.read(self.root / STREAMS / file_name).split(b"\n")
            except UnusableError:
                lines = []
            self._streams[file_name] = {
                number: object_or_empty(line)
                for number, line in enumerate(lines, 1)
                if line.strip()
            }
        return self._streams[file_name]
