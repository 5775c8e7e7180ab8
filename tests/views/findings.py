"""Build rounds with findings, and lanes whose transcripts read and search."""

from pathlib import Path

from tests.agent_logs import init, write
from tests.events import assigned, event, record, reported
from tests.views.transcripts import reply, said, use

KEY = [
    {"id": "leap", "match_terms": [["February"], ["29", "leap"]]},
    {"id": "rounding", "match_terms": ["total", ["round-off", "cents"]]},
]
TEMPLATE = {
    "final_state": "partial",
    "scores": {"proof": 0},
    "has_evidence": False,
    "false_start_count": 0,
    "search_iterations": 0,
    "files_opened": [],
}


def keyed(task_id="review", **fields):
    return event("answer_key", task_id=task_id, **({"expected_findings": KEY} | fields))


def session(*calls):
    """Claude Code's stream, with a call every ten seconds. A call is a command, or a tool's use."""
    yield init()
    for number, call in enumerate(calls):
        tool, arguments = ("Bash", {"command": call}) if isinstance(call, str) else call
        when = {"timestamp": f"2026-03-02T09:{number // 6:02}:{number % 6}0Z"}
        asked = use(f"c{number}", tool, **arguments)
        yield said("assistant", asked, message={"id": f"m{number}"}, **when)
        yield said("user", reply(f"c{number}", "", "missing" in str(call)), **when)


def transcribe(ledger, lines, lane_id="a", round_id="r1", **labels):
    path = write(Path(ledger.path).parent / f"{round_id}-{lane_id}.jsonl", *lines)
    ledger.ingest(path, round_id=round_id, lane_id=lane_id, **labels)


def fill_findings(ledger):
    """Rows for every view of findings and of logged effort."""
    lines = (
        *(assigned("a", "aided"), assigned("b", "control"), assigned("c", "control")),
        event("task_defined", task_id="review", repo_id="shop"),
        keyed(expected_files=["src/a.py"]),
        reported("a", "review", findings=["FEBRUARY 29 é", {"a": ["total", "round_off"]}, "typo"]),
        reported("b", "review", **TEMPLATE),
        reported("c", "review", findings=[]),
        event("lane_finished", lane_id="a", started_at="2026-03-02T08:59:58Z", agent_seconds=90),
    )
    record(ledger, *(line | {"round_id": "findings"} for line in lines))
    calls = (
        "rg -n 'a|b; c' . | grep -v x && find . -name \\*.py -exec ls {} \\;",
        "cd /ws/a/shop && nl -ba src/a.py | sed -n '1,9p'; head -n 5 \"b c.md\" ./d.py 2>&1",
        "cat > e.py <<'EOF'\ncat f.py\nEOF\nawk -F , '{print $1}' g.csv",
        'await tools.exec_command({cmd:"cat src/a.py\\ngit grep x"})',
        ("Read", {"file_path": "C:\\ws\\h.py"}),
        ("Grep", {"pattern": "x"}),
    )
    transcribe(ledger, session(*calls), round_id="findings")
