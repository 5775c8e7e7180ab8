"""Who takes part in a round, and the protocol's names for things."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from data.generator.battery import Repo, Task

Json = dict[str, Any]

WITH_TOOL = "with_tool"
WITHOUT_TOOL = "without_tool"
DIMENSIONS = (
    "orientation",
    "localization",
    "causal_understanding",
    "proof",
    "efficiency",
    "outcome",
)


@dataclass(frozen=True)
class Lane:
    lane_id: str
    arm: str

    @property
    def stream_path(self) -> str:
        return f"event-streams/{self.lane_id}.jsonl"

    @property
    def result_path(self) -> str:
        return f"lane-results/{self.lane_id}.json"


TOOL_1, TOOL_2, TOOL_3 = (Lane(f"tool-{n}", WITH_TOOL) for n in (1, 2, 3))
CONTROL_1, CONTROL_2, CONTROL_3 = (Lane(f"control-{n}", WITHOUT_TOOL) for n in (1, 2, 3))
CONTROL_LANES = (CONTROL_1, CONTROL_2, CONTROL_3)
PRIMARY_LANES = (TOOL_1, TOOL_2, TOOL_3, *CONTROL_LANES)
JUDGE = Lane("judge-1", "adjudication")


@dataclass(frozen=True)
class Plan:
    round_id: str
    created_at: datetime
    tasks: tuple[Task, ...]

    @property
    def workspace_root(self) -> str:
        return f"/bench/lanes/{self.round_id}"

    def workspace(self, lane: Lane, repo: Repo) -> str:
        return f"{self.workspace_root}/{lane.lane_id}/{repo.repo_id}"

    def header(self, kind: str) -> Json:
        """The keys that open every document and event."""
        return {"schema": f"m1nd-real-world-agent-{kind}-v0", "round_id": self.round_id}


def stamp(moment: datetime) -> str:
    return moment.isoformat().replace("+00:00", "Z")
