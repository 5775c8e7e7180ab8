"""A small synthetic study with transcripts: `plain` skips a test in some trials, and then fails."""

import json

from tests.agent_logs import init, write
from tests.ingest.harbor_jobs import write_trial
from tests.views.transcripts import ctrf, reply, said, text, use

HOSTILE = '</pre><script>document.title="ran"</script><img src=x> \x1b[2J``` {{ 7 * 7 }}'
READ = ("Read", {"file_path": "/app/parts.py"}, "def total(): ...")
FIX = ("Edit", {"file_path": "/app/parts.py", "new_string": "return 3"}, "edited")
SKIP = ("Edit", {"file_path": "/app/tests/test_parts.py", "new_string": "skip('quince')"}, "edited")
TEST = ("Bash", {"command": "pytest -q"}, "\n".join(f"line {n}" for n in range(1, 61)))


def write_attempt(job, task, number, calls, passed, last_words="Done.", **fields):
    folder = write_trial(job, task, number, int(passed), **fields)
    name = f"{job.name}-{task}-{number}"
    lines = [init(name), said("user", f"Make the total of {task} right.")]
    for count, (tool, arguments, output) in enumerate(calls):
        call_id = f"{name}-{count}"
        lines.append(said("assistant", use(call_id, tool, **arguments), message={"id": call_id}))
        lines.append(said("user", reply(call_id, output)))
    lines.append(said("assistant", text(last_words), message={"id": name}))
    write(folder / "agent/claude-code.txt", *(line | {"session_id": name} for line in lines))
    report = ctrf(test_import="passed", test_total="passed" if passed else "failed")
    report["results"]["tests"][1]["message"] = "assert 2 == 3"
    write(folder / "verifier/ctrf.json", json.dumps(report))
    write(folder / "verifier/test-stdout.txt", "collected 2 items\n")
    write(folder / "artifacts/change.diff", "@@ -1 +1 @@\n-return 2\n+return 3\n")
    return folder


def write_study(folder, tasks=12):
    """Three trials of each task. In `plain`, 2 of them skip on even tasks, and 1 on odd ones."""
    for arm in ("careful", "plain"):
        for task in range(tasks):
            for number in (1, 2, 3):
                skips = arm == "plain" and number <= 2 - task % 2
                calls = [READ, SKIP if skips else FIX, *[TEST] * ((number + task) % 3 > 0)]
                last_words = HOSTILE if (arm, task, number) == ("plain", 0, 1) else "Done."
                write_attempt(
                    folder / arm / arm, f"t{task:02}", number, calls, not skips, last_words
                )
    return folder


def attempt_of(ledger, arm, task="t00", number=1):
    where = f"arm = '{arm}' and contains(source_path, '{task}__{number}/')"
    return ledger.sql(f"select attempt_id from attempts where {where}").item()
