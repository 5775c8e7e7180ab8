"""Run a prepared round's lanes, then its judges, and ingest it."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from ingest.formats.protocol.folders import JUDGE_ARM, OPERATOR_ONLY, RESULTS, ROUND_FILE
from ingest.source import Given
from ledger.bundled import bundled
from ledger.errors import LedgerError, UsageError
from ledger.harness.execution.process import Finished, Runner
from ledger.harness.execution.sandbox import NOT_ISOLATED
from ledger.harness.rounds.folder import Lane, RoundFolder
from ledger.harness.rounds.judge_packet import judge_input
from ledger.harness.rounds.lanes import LaneRunner
from ledger.names import require
from ledger.operations.ingest.paths import ingest
from ledger.progress import Tell
from ledger.reports.ingest_summary import IngestSummary
from ledger.store.location import Location


def run_round(
    ledger: Location,
    path: Path,
    agents: Mapping[str, str],
    judge: str | None,
    timeout: float,
    jobs: int | None,
    seed: int,
    isolate: bool,
    tell: Tell,
) -> IngestSummary:
    folder = RoundFolder(path)
    for arm in agents:
        require(arm, {lane.arm for lane in folder.lanes}, "arm", "The round")
    commands = folder.commands() | dict(agents) | ({JUDGE_ARM: judge} if judge else {})
    waiting = [lane for lane in folder.lanes if not lane.record.exists()]
    primary = interleaved([lane for lane in folder.lanes if lane.arm != JUDGE_ARM], seed)
    primary = [lane for lane in primary if lane in waiting]
    judges = [lane for lane in waiting if lane.arm == JUDGE_ARM and JUDGE_ARM in commands]
    for lane in primary:
        if lane.arm not in commands:
            raise UsageError(f"The arm {lane.arm} has no agent. Give --agent '{lane.arm}=COMMAND'.")
        missing = [path for path in lane.checkouts.values() if not path.is_dir()]
        if missing and not lane.transcript.exists():
            raise LedgerError(f"{missing[0]} is gone; run `roundledger prepare-lane-fixtures`.")
        if lane.is_used and not lane.transcript.exists():
            raise LedgerError(
                f"{folder.workspace_root / lane.lane_id} holds the work of an earlier round with "
                "this id. Choose another --round-id, or discard that work with "
                "`roundledger prepare-lane-fixtures --force`."
            )
    for lane in (*primary, *judges):
        refuse_relative(commands[lane.arm], folder.workspace_root / lane.lane_id)

    runner = Runner(isolate)
    if isolate and not runner.is_isolated and (primary or judges):
        tell(NOT_ISOLATED)
    if done := len(folder.lanes) - len(waiting):
        tell(f"Finished before, and not run again: {done} of {len(folder.lanes)} lanes.")

    ordinal = count(1)

    def finished(outcome: tuple[Lane, Finished]) -> None:
        lane, run = outcome
        how = "timed out" if run.timed_out else f"exited with {run.exit_code}"
        trouble = f": it {how}; see {lane.transcript}" if run.timed_out or run.exit_code else ""
        tell(f"{lane.lane_id} finished ({next(ordinal)} of {len(primary) + len(judges)}){trouble}")

    with alone_in(folder.root), TemporaryDirectory(prefix=".run-", dir=folder.root) as scratch:
        hidden = [*ledger.on_disk, bundled("data/batteries")]
        lanes = LaneRunner(folder, runner, commands, timeout, hidden, Path(scratch))
        runner.each(lanes.run, primary, jobs or len(primary) or 1, finished)
        if judges:
            root = folder.root
            key = root / OPERATOR_ONLY / "answer-key.json"
            judge_input(root / ROUND_FILE, root / RESULTS, key, blind=True)
            runner.each(lanes.run, judges, jobs or len(judges), finished)
    return ingest(ledger, [folder.root], Given())


def refuse_relative(command: str, workspace: Path) -> None:
    """`./agent.sh` would fail in every lane, and use the round up."""
    program = re.match(r"\s*([\w.-]+/[\w./-]+)(\s|$)", command)
    if program and not (workspace / program[1]).exists():
        raise UsageError(
            f"Agents start in their own folders, where there is no {program[1]}. "
            f"Give its full path, such as {Path(program[1]).absolute()}."
        )


def interleaved(lanes: Sequence[Lane], seed: int) -> list[Lane]:
    """One lane of each arm in turn, so that a slow hour or an outage falls on all arms alike."""
    chance = random.Random(seed)
    arms = [
        [lane for lane in lanes if lane.arm == arm] for arm in sorted({lane.arm for lane in lanes})
    ]
    turns = zip_longest(*(chance.sample(arm, len(arm)) for arm in arms))
    return [lane for turn in turns for lane in chance.sample(turn, len(turn)) if lane]


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder / ".running", timeout=0):
            yield
    except Timeout as error:
        raise LedgerError(f"{folder} is being run already.") from error
