"""Ingesting and querying Inspect logs, against Inspect's own `events_df`.

As a script it is Inspect's side: `inspect_logs.py write FOLDER` or `count_calls FOLDER KIND`.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ARMS = ("baseline", "with_search")
TASKS, EPOCHS, CALLS, COPIES = 10, 3, 3, 34
QUERY = "select tool, count(*) as calls from tool_calls group by tool"


def inspect(work):
    from tests.benchmarks.measure import best, fresh, ours, row, run

    logs, ledger = work / "inspect-logs", work / "inspect-ledger"
    if not logs.exists():
        run(sys.executable, __file__, "write", logs)
    ingested, asked = best(
        lambda: ours("ingest", logs, "--ledger", fresh(ledger)),
        lambda: ours("sql", QUERY, "--format", "json", "--ledger", ledger),
    )
    calls = {each["tool"]: each["calls"] for each in json.loads(asked.output)}
    for kind in ("all", "tool"):
        theirs = run(sys.executable, __file__, "count_calls", logs, kind)
        counted = json.loads(theirs.output)
        assert counted["calls"] == calls
        title = f"Inspect's `events_df` of {kind} events ({counted['events']:,}) / ingest and query"
        row(title, theirs.seconds, ingested.seconds + asked.seconds, 10, at_least=True)


def count_calls(folder, kind):
    """From a frame of all events, or of only those of one kind, which is Inspect's fastest way."""
    from inspect_ai.analysis import EventColumn, EventInfo, EventTiming, events_df

    columns = [*EventInfo, *EventTiming, EventColumn("function", path="function")]
    only = None if kind == "all" else lambda event: event.event == kind
    events = events_df(folder, columns=columns, filter=only, quiet=True)
    calls = events[events["event"] == "tool"]["function"].value_counts()
    json.dump({"events": len(events), "calls": {k: int(n) for k, n in calls.items()}}, sys.stdout)


def write(folder):
    """The mock model plays a few samples, offline. Copies of them make up the size."""
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.scorer import includes
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import tool

    @tool
    def read_file():
        async def execute(path: str):
            """Read a file.

            Args:
                path: Which one.
            """
            return f"contents of {path}"

        return execute

    def play(messages, tools, tool_choice, config):
        turn = sum(message.role == "tool" for message in messages)
        if turn < CALLS:
            output = ModelOutput.for_tool_call("mockllm", "read_file", {"path": f"{turn}.txt"})
        else:
            output = ModelOutput.from_content("mockllm", "PASS")
        output.usage = ModelUsage(input_tokens=100, output_tokens=10, total_tokens=110)
        return output

    with TemporaryDirectory() as scratch:
        for arm in ARMS:
            task = Task(
                name="bench",
                dataset=[Sample(f"Task {n}", target="PASS", id=f"task-{n}") for n in range(TASKS)],
                solver=[use_tools(read_file()), generate()],
                scorer=includes(),
                epochs=EPOCHS,
                metadata={"arm": arm},
            )
            model = get_model("mockllm/model", custom_outputs=play)
            (log,) = eval(task, model=model, log_dir=scratch, display="none")
            assert log.status == "success", log.error
            multiply(log.location, Path(folder) / f"{arm}.eval")


def multiply(source, target):
    from inspect_ai.log import read_eval_log, write_eval_log

    def copied(sample, number):
        events = [e.model_copy(update={"uuid": f"{e.uuid}{number}"}) for e in sample.events]
        names = {"id": f"{sample.id}-{number}", "uuid": f"{sample.uuid}{number}"}
        return sample.model_copy(update=names | {"events": events})

    log = read_eval_log(source)
    log.samples = [copied(sample, number) for number in range(COPIES) for sample in log.samples]
    log.eval.dataset.sample_ids = sorted({sample.id for sample in log.samples})
    log.eval.dataset.samples = TASKS * COPIES
    target.parent.mkdir(parents=True, exist_ok=True)
    write_eval_log(log, str(target))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
