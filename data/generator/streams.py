"""Act out attempts as events. Results read their timings from here, so the two always agree."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random

from data.generator.battery import Task
from data.generator.chatter import Chatter
from data.generator.model import Attempt
from data.generator.plan import PRIMARY_LANES, Json, Lane, Plan, stamp

Seconds = tuple[int, int]
GLANCE: Seconds = (2, 9)
STEP: Seconds = (10, 40)
LONG_STEP: Seconds = (25, 70)


@dataclass(frozen=True)
class Trace:
    """What a stream shows of one attempt."""

    attempt: Attempt
    time_to_context: timedelta
    time_to_proof: timedelta
    search_count: int
    commands: list[str]
    event_ids: list[str]


class Stream:
    """One lane's events and its clock."""

    def __init__(self, rng: Random, plan: Plan, lane: Lane, started_at: datetime) -> None:
        self.lane = lane
        self.started_at = self.now = started_at
        self.events: list[Json] = []
        self._rng = rng
        self._plan = plan
        self._log("lane_assigned", (0, 0), event_source="harness", files=[lane.result_path])

    def work(self, attempts: list[Attempt], event_count: int | None) -> list[Trace]:
        """Do each task, browsing enough on the way to reach `event_count` events."""
        spare = self._spare(event_count, needed=sum(map(_event_count, attempts)))
        share, extra = divmod(spare, len(attempts))
        traces = [self._do(attempt, share + (n < extra)) for n, attempt in enumerate(attempts)]
        self._hand_off()
        return traces

    def judge(self, attempts: list[Attempt], event_count: int | None) -> None:
        """Read every lane's result, taking enough notes to reach `event_count` events."""
        self._log("file_read", LONG_STEP, files=[lane.result_path for lane in PRIMARY_LANES])
        for _ in range(self._spare(event_count, needed=0)):
            attempt = self._rng.choice(attempts)
            remark = Chatter(self._rng, attempt).remark()
            self._log("finding", GLANCE, attempt.task, files=[attempt.lane.result_path], **remark)
        self._hand_off()

    def _do(self, attempt: Attempt, browse_count: int) -> Trace:
        task, started_at, first = attempt.task, self.now, len(self.events)
        self._search(attempt)
        for path in attempt.false_starts:
            self._log("recovery_step", STEP, task, files=[path], summary="A dead end.")
        self._browse(attempt, browse_count)
        self._log("file_read", STEP, task, files=attempt.found_files + attempt.irrelevant_files)
        time_to_context = self.now - started_at
        proof = self._patch(attempt) if task.is_patch else self._answer(attempt)
        events = self.events[first:]
        return Trace(
            attempt,
            time_to_context,
            time_to_proof=self.now - started_at,
            search_count=sum(e["event_type"] in ("m1nd_call", "shell_command") for e in events),
            commands=list(dict.fromkeys(e["command"] for e in events if "command" in e)),
            event_ids=[proof],
        )

    def _search(self, attempt: Attempt) -> None:
        task = attempt.task
        if attempt.uses_tool:
            tool = self._rng.choice(("search", "impact", "trace"))
            self._log("m1nd_call", STEP, task, m1nd_tool=tool, summary=f"Look up {task.symbol}.")
        else:
            self._log("shell_command", LONG_STEP, task, command=f"rg {task.symbol}", exit_code=0)

    def _browse(self, attempt: Attempt, count: int) -> None:
        chatter = Chatter(self._rng, attempt)
        workspace = self._plan.workspace(self.lane, attempt.task.repo)
        for _ in range(count):
            event_type, fields = chatter.step(workspace)
            self._log(event_type, GLANCE, attempt.task, **fields)

    def _answer(self, attempt: Attempt) -> str:
        return self._log("finding", STEP, attempt.task, summary=attempt.task.answer)

    def _patch(self, attempt: Attempt) -> str:
        task = attempt.task
        path = f"{self._plan.workspace(self.lane, task.repo)}/{task.key_files[0]}"
        self._log("patch_write", LONG_STEP, task, files=[path])
        exit_code = 0 if attempt.tests_pass else 1
        return self._log(
            "test_run", STEP, task, command=task.repo.test_command, exit_code=exit_code
        )

    def _hand_off(self) -> None:
        self._log("handoff", STEP, files=[self.lane.result_path])

    def _spare(self, event_count: int | None, *, needed: int) -> int:
        """How many events are left over after those written, those needed and the handoff."""
        if event_count is None:
            return 0
        least = len(self.events) + needed + 1
        if event_count < least:
            raise ValueError(f"events_per_lane is {event_count}; {self.lane.lane_id} needs {least}")
        return event_count - least

    def _log(
        self, event_type: str, takes: Seconds, task: Task | None = None, **fields: object
    ) -> str:
        """Let time pass, add an event and return its id."""
        self.now += timedelta(seconds=self._rng.randint(*takes))
        event_id = f"e{len(self.events) + 1}"
        self.events.append(
            {
                **self._plan.header("event"),
                "lane_id": self.lane.lane_id,
                "event_id": event_id,
                "timestamp": stamp(self.now),
                "event_source": "agent",
                "event_type": event_type,
                **({"task_id": task.task_id, "repo_id": task.repo.repo_id} if task else {}),
                **fields,
            }
        )
        return event_id


def _event_count(attempt: Attempt) -> int:
    """A search, the false starts and a read; then a patch and its test, or a finding."""
    return 1 + len(attempt.false_starts) + 1 + (2 if attempt.task.is_patch else 1)
