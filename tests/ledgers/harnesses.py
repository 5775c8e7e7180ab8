"""Synthetic results of other harnesses, and the ingests by which f832083 made a ledger of them.

That ledger is `format-1-harnesses`. Like the others here, it is never made again.
"""

from tests.ingest.harbor_jobs import with_agent, write_regrade, write_trial
from tests.ingest.inspect_logs import at, header, sample, write_eval

INGESTS = [
    ["jobs"],
    ["named", "--arm", "mine"],
    ["logs/rescored.eval"],
    ["logs/original.eval"],
    ["table.csv", "--arm", "tool", "--lane", "one"],
    ["table.csv", "--arm", "tool", "--lane", "two"],
]


def write_inputs(folder):
    for task in "ab":
        trial = write_trial(folder / "jobs/plain", task)
        write_regrade(folder / "jobs/regraded", trial, 2, 0)
        write_trial(folder / "jobs/skill", task, setup=with_agent(skills=["maps"]))
        write_trial(folder / "named", task, setup=with_agent(kwargs={"effort": "high"}))
    for name, mark, second in (("original", "C", 1), ("rescored", "I", 2)):
        events = [{"event": "score", "timestamp": at(second)}]
        scored = sample("s", mark, uuid="u", events=events)
        write_eval(folder / f"logs/{name}.eval", header(task="quiz"), scored)
    (folder / "table.csv").write_text("task,passed\na,1\nb,0\n")
