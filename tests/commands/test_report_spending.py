"""What a report says of the tool's use, and of tries that were set aside."""

from pathlib import Path

from tests.events import assigned, checked, event, jsonl, record
from tests.studies import session_log, trial


def logged(ledger, lane_id, *calls, task_id=None):
    path = Path(ledger.path).parent / f"{lane_id}{task_id}.jsonl"
    path.write_text(jsonl(session_log(path.stem, calls, {})))
    ledger.ingest(path, round_id="r1", lane_id=lane_id, task_id=task_id)


def streamed(ledger, lane_id, event_type):
    path = Path(ledger.path).parent / "r1" / "event-streams" / f"{lane_id}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(jsonl([{"event_type": event_type}]))
    ledger.ingest(path.parent.parent)


def printed(cli, *arguments):
    return " ".join(cli("report", *arguments).stdout.split())


def test_a_transcript_outranks_a_lanes_own_word_on_whether_it_used_the_tool(ledger, cli):
    lanes = {**dict.fromkeys("abcdefg", "aided"), "z": "control"}
    record(
        ledger, event("round_opened", tool="trace"), *(assigned(*each) for each in lanes.items())
    )
    logged(ledger, "a", ("mcp__trace__find", None))
    logged(ledger, "b", ("Bash", "cd src && /opt/bin/trace callers total"))
    logged(ledger, "c", ("Bash", "which trace; roundledger emit m1nd_call --summary 'a; trace b'"))
    logged(ledger, "d", ("Bash", "npx -y trace@2 callers"))
    logged(ledger, "g", ("Bash", "ls"))
    logged(ledger, "z", ("traceback", "ls"))
    for lane_id in "ce":
        streamed(ledger, lane_id, "m1nd_call")
    record(ledger, event("lane_finished", lane_id="g", error="provider-error"))

    for said in (printed(cli), printed(cli, "r1")):
        assert "trace aided 4/5 (80%), 2 unknown transcripts; own word for 1 lane" in said
        assert "trace control 0/1 (0%) transcripts" in said


def test_an_mcp_server_that_one_arm_lacks_is_counted_under_the_reports_filters(
    ledger, tmp_path, cli
):
    agent = {"mcp_servers": [{"name": "map"}]}
    for task, tool in (("t1", "mcp__map__find"), ("t2", "Bash")):
        trial(tmp_path / "aided", task, [(tool, "map")], agent=agent)
        trial(tmp_path / "plain", task, [("Bash", "ls")])
    for arm in ("aided", "plain"):
        ledger.ingest(tmp_path / arm, round_id="r1", arm=arm)

    assert "map aided 1/2 (50%) transcripts" in printed(cli)
    assert "map aided 0/1 (0%) transcripts" in printed(cli, "--without-task", "t1")


def test_runs_are_counted_where_each_task_has_its_own(ledger, cli):
    record(ledger, event("round_opened", tool="trace"), assigned("a", "aided"))
    logged(ledger, "a", ("Bash", "bash -lc 'trace callers'"), task_id="t1")
    logged(ledger, "a", ("Bash", "cat <<EOF\ntrace is unused\nEOF"), task_id="t2")

    assert "trace aided 1/1 (100%) 1/2 (50%)" in printed(cli)


def test_tries_that_were_set_aside_are_in_the_total_and_in_no_arm(ledger, cli):
    tries = [("provider-error", 0.5), ("provider-error", 0.25), ("interrupted", None)]
    record(
        ledger,
        *(assigned("a", "aided"), checked("a", "fix", passed=True)),
        *(assigned("b", "control"), checked("b", "fix", passed=True)),
        *(event("token_usage", lane_id=lane_id, cost_usd=1) for lane_id in "ab"),
        *(
            event("try_set_aside", lane_id="a", try_no=number, reason=reason, cost_usd=cost)
            for number, (reason, cost) in enumerate(tries, 1)
        ),
    )

    line = (
        "3 tries were set aside (1 interrupted, 2 provider-error), at a cost of $0.75 (1 unknown). "
        "That is in no arm's figures. With it, the total spent is at least $2.75."
    )
    assert line in printed(cli)
    assert line in printed(cli, "r1")
    assert "set aside" not in printed(cli, "--arm", "control")
    assert [row["cost_usd"] for row in ledger.report_document("r1")["usage"]] == [1, 1]
