"""A study of a battery: round after round of lanes."""

from __future__ import annotations

from pathlib import Path

from ingest.formats.protocol.folders import ROUND_FILE, TRANSCRIPTS
from ledger.errors import LedgerError
from ledger.files import digest_of
from ledger.harness.execution.runner import AttemptRunner
from ledger.harness.rounds import documents, workspaces
from ledger.harness.rounds.battery import Comparison, load
from ledger.harness.rounds.folder import RoundFolder
from ledger.harness.rounds.init import initialise
from ledger.harness.rounds.run import Round
from ledger.harness.rounds.validation import examine, faults_in
from ledger.harness.studies.arms import arms_of
from ledger.harness.studies.design import Design, Stage
from ledger.harness.studies.options import StudyOptions
from ledger.harness.tasks.corpus import digest_of_json
from ledger.store.location import Location


class Rounds(Design):
    rule, scope, usual_timeout = "rounds", "future_rounds", 3600

    def __init__(self, ledger: Location, options: StudyOptions) -> None:
        battery = load(options.battery or "")
        self.options, self.max_rounds = options, options.max_rounds or 25
        self.arms = arms = arms_of(options, battery)
        self.folder = Path(options.out_dir or f"studies/{battery.name}").expanduser().resolve()
        self.secrets = [self.folder, *ledger.on_disk]
        primary = arms.primary_arm and Comparison.model_validate(
            {"arm": arms.primary_arm, "baseline": arms.baseline}
            | {"metric": arms.metric, "scorer": arms.scorer}
        )
        self.battery = battery.with_agents(arms.agents, primary or None)

    def fixed(self) -> dict[str, object]:
        battery = self.battery
        unnamed = [task.model_copy(update={"payload_id": None}) for task in battery.tasks]
        tasks = [[documents.public(task), task.answer_key.model_dump()] for task in unnamed]
        rules = [[arm.name, arm.rule] for arm in battery.arms]
        sources = [fixture.model_dump() for fixture in battery.fixtures]
        sizes = battery.model_dump(include={"lanes_per_arm", "judges", "dimensions", "tool"})
        return {
            "the battery": digest_of_json([tasks, rules, sources, sizes]),
            "its checks": digest_of_json(list(map(digest_of, battery.check_folders))),
        }

    def try_out(self, runner: AttemptRunner) -> None:
        fixtures, logs = self.folder / ".fixtures", self.folder / ".validation"
        rows = examine(self.battery, fixtures, logs, runner.processes, self.secrets)
        for row in rows:
            if row["invalid_reason"]:
                raise LedgerError(
                    f"The check of {row['task_id']} gives no verdict on the untouched checkout "
                    f"({row['invalid_reason']}), so a lane that fails it would not count. It "
                    f"should exit with 1 there; see {row['log']}"
                )
            if not row["ok"]:
                runner.tell(f"The task {row['task_id']} {row['verdict']}.")

    def stage(self, round_id: str, number: int, stamp: str, runner: AttemptRunner) -> Stage:
        root = self.folder / round_id
        if not (root / TRANSCRIPTS).exists():
            places = self.folder / ".fixtures", self.folder / ".workspaces"
            initialise(self.battery, root, round_id, *places)
            prepared = workspaces.prepare(root / ROUND_FILE, force=True)
            if faults := faults_in(
                [repo for lane in prepared["results"] for repo in lane["repos"]]
            ):
                raise LedgerError(faults)
        round_, options = Round(RoundFolder(root), runner, self.secrets), self.options
        return Stage(
            round_.attempts,
            [root],
            lambda: round_.run(
                options.jobs, options.seed + number, options.keep_going, is_quiet=True
            ),
        )
