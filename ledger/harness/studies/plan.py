"""What a study fixed before its first round, and the events that tell the ledger so."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ingest.events import StudyRound, StudyStopped
from ingest.fields import Event
from ledger.errors import UsageError
from ledger.files import read_json, write_json, write_text
from ledger.harness.agents.launch import command_line
from ledger.harness.execution.neighbours import STUDY_PLAN
from ledger.harness.fields import ID_RULE, is_id
from ledger.harness.studies.design import Design
from ledger.harness.studies.options import StudyOptions
from ledger.harness.tasks.corpus import digest_of_json
from ledger.harness.tasks.trials import new_id

AGENT_OF = "agent of "


class Plan:
    def __init__(self, design: Design, options: StudyOptions) -> None:
        self.design, self.options, arms = design, options, design.arms
        self.study_id, self.path = design.folder.name, design.folder / STUDY_PLAN
        if not is_id(self.round_id(1)):
            raise UsageError(f"The last part of --out-dir names the study, so it {ID_RULE}.")
        self.fixed = design.fixed() | {
            "the folder's name": self.study_id,
            "--baseline": arms.baseline,
            "primary arm": arms.primary_arm,
            "--metric": arms.metric,
            "--scorer": arms.scorer,
            "--scope": design.scope,
            "--timeout": options.timeout or design.usual_timeout,
            "--lane-budget": options.lane_budget,
            **{AGENT_OF + a: digest_of_json(command_line(one)) for a, one in arms.agents.items()},
        }
        self.is_new = not self.path.exists()
        self.saved: dict[str, Any] = {"stamp": new_id()} if self.is_new else read_json(self.path)

    def round_id(self, number: int) -> str:
        return f"{self.study_id}-{number:02}"

    def require_same(self) -> None:
        """Only an agent that had errors may be started another way, with --retry-failed."""
        folder, before = self.design.folder, self.saved.get("fixed", self.fixed)
        if self.is_new and any(not path.name.startswith(".") for path in folder.glob("*")):
            raise UsageError(f"{folder} holds other files. Choose another --out-dir.")
        mendable = self.saved.get("errored_arms", ()) if self.options.retry_failed else ()
        changed = [
            key
            for key in before | self.fixed
            if before.get(key) != self.fixed.get(key) and key.removeprefix(AGENT_OF) not in mendable
        ]
        if changed:
            raise UsageError(
                f"{folder} holds a study that differs from this one in: {', '.join(changed)}. "
                "Give the same command to resume it, or another --out-dir to start a new one."
            )

    def save(self, **more: Any) -> None:
        self.saved |= {"fixed": self.fixed, **more}
        write_json(self.path, self.saved)

    def events_file(self, number: int) -> Path:
        return self.design.folder / "events" / f"{self.round_id(number)}.jsonl"

    def record_round(self, number: int) -> None:
        design, arms = self.design, self.design.arms
        rule = {"rule": design.rule, "scope": design.scope, "max_rounds": design.max_rounds}
        question = {"baseline": arms.baseline, "primary_arm": arms.primary_arm}
        question |= {"primary_metric": arms.metric, "primary_scorer": arms.scorer}
        own = {"round_no": number, "budget_usd": self.options.budget}
        self._record(number, StudyRound, rule | question | own)

    def record_stop(self, number: int, reason: str, cost_usd: float | None) -> None:
        cost = None if cost_usd is None else round(cost_usd, 8)
        self._record(number, StudyStopped, {"reason": reason, "cost_usd": cost})

    def _record(self, number: int, kind: type[Event], values: dict[str, Any]) -> None:
        """Running the same command again adds nothing."""
        names = {"study_id": self.study_id, "round_id": self.round_id(number)}
        line = kind.model_validate(values | names).model_dump_json(exclude_none=True) + "\n"
        path = self.events_file(number)
        held = path.read_text("utf-8").splitlines(keepends=True) if path.exists() else []
        # A stop holds only while it is the last word.
        in_force = [one for one in held if kind is StudyStopped or '"study_round"' in one][-1:]
        if line not in in_force:
            write_text(path, "".join([*held, line]))
