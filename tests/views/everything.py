"""Fill a ledger so that every view has rows."""

from pathlib import Path

from ingest import limits
from ledger.operations import correct
from ledger.store.snapshot import Snapshot
from tests.agent_logs import init, meta, process
from tests.conftest import ROOT
from tests.events import assigned, checked, event, jsonl, judged, record, reported
from tests.ingest.harbor_jobs import with_agent, write_regrade, write_trial
from tests.ingest.inspect_logs import header, sample, write_eval
from tests.stats.studies import record_studies
from tests.stats.trials import by_task, held, trials
from tests.studies import arm, late, session_log, table, trial
from tests.views import transcripts as told
from tests.views.findings import fill_findings

REAL_ROUND = ROOT.parent / "shared" / "rounds" / "real-world-v2"
ODD_NAME = "it's a \\d ${name} é"


def fill(ledger):
    ledger.ingest(ROOT / "data" / "rounds")
    if REAL_ROUND.is_dir():
        ledger.ingest(REAL_ROUND)
    record(ledger, *study("study-1"), *study("study-2"))
    held(ledger, by_task(trials(2, dear=(2, 1, 2), cheap=(1, 0, 2)), cost=(1, 2, 4)))
    record(ledger, *unfair("control", "v1"))
    record(ledger, *unfair("aided", "v2", models=("big", "small"), each=late(8)))
    for round_id in ("table", "table-again"):
        ledger.ingest(table(Path(ledger.path).parent / "table.csv"), round_id=round_id)
    for number, agent in enumerate(({}, {"skills": ["pdf"]}, {"mcp_servers": [{"name": "map"}]})):
        job = trial(Path(ledger.path).parent / f"job-{number}", "t", [("Bash", "ls")], agent=agent)
        ledger.ingest(job, round_id="unused-tools", arm="aided" if agent else "plain")
    used = trial(
        Path(ledger.path).parent / "job-3", "t", [("Skill", "pdf")], agent={"skills": ["a"]}
    )
    ledger.ingest(used, round_id="unused-tools", arm="skilled")
    record(ledger, *misconduct(), reported("a", "bad", false_start_count="many"), problems=2)
    for lines in ([tick(1)], [tick(30), tick(5)]):
        ledger.ingest(written(ledger, "r1/event-streams/b.jsonl", lines).parent.parent)
    blind_map = {"aliases": [{"alias": "lane-x", "lane_id": "a"}]}
    ledger.ingest(written(ledger, "r1/operator-only/blind-map.json", [blind_map]).parent.parent)
    ledger.ingest(written(ledger, "a.jsonl", transcript()), round_id="r1", lane_id="a")
    ledger.ingest(written(ledger, "c.jsonl", resumed_thread()), round_id="r1", lane_id="c")
    record(ledger, *started_over())
    record(ledger, event("round_opened", "rerun", tool="trace"))
    traced = session_log("s9", [("Bash", "echo 'a; b' && A=1 bin/trace <<EOF\nx\nEOF")], {})
    ledger.ingest(written(ledger, "traced.jsonl", traced), round_id="rerun", lane_id="b")
    regraded(ledger, Path(ledger.path).parent)
    record_studies(ledger)
    fill_findings(ledger)
    ledger.ingest(eventful(Path(ledger.path).parent / "eventful"), round_id="eventful")
    ledger.ingest(outsized(Path(ledger.path).with_name("outsized.eval")), round_id="outsized")
    search = {"action": "save_search", "subject": "built", "value": "all", "pattern": "^make$"}
    correct.record(Snapshot(ledger._location), [search], None)
    prices = Path(ledger.path).with_name("prices.csv")
    prices.write_text("model,input,cache_write,cached_input,output\nsmall,2,,0.5,8\n")
    ledger.prices(prices)

    ledger.exclude("sample-03", lane_id="tool-1", reason=ODD_NAME)
    ledger.rename_arm("aided", ODD_NAME, round_id="r1", reason="clearer")
    ledger.retract("sample-12", reason="a trial")
    ledger.synonym("pondering", "search")
    ledger.tag("sample-01", "pilot", "first")


def study(round_id):
    yield event("round_opened", round_id, design="independent", baseline="plain")
    for task_no, task_id in enumerate(("parse", "build", "ship")):
        where = {"round_id": round_id, "task_id": task_id}
        yield event("answer_key", expected_files=["a.py"], **where)
        yield event("task_defined", family="late" if task_no else "early", **where)
        for lane_no, lane_id in enumerate(("plain-1", "plain-2", "keen-1", "keen-2")):
            passed = lane_no > task_no
            yield assigned(lane_id, lane_id[:-2], round_id=round_id, model=f"m{lane_no % 2}")
            yield checked(
                lane_id,
                passed=passed,
                agent_seconds=1.5 * lane_no,
                failure_classes=[] if passed else ["syntax"],
                files_changed=["./a.py", "src\\b.py"],
                **where,
            )
            yield event("token_usage", lane_id=lane_id, input_tokens=9, cost_usd=0.25, **where)


def regraded(ledger, folder):
    """Two configurations of one name, one of them renamed and then regraded twice."""
    spent = {"agent_result": {"n_input_tokens": 7, "cost_usd": 1.0}}
    first = write_trial(folder / "jobs/skill", "a", setup=with_agent(skills=["maps"]), **spent)
    ledger.ingest(folder / "jobs")
    ledger.rename_arm("coder+m", "skilled", round_id="suite")
    write_regrade(folder / "jobs/again", write_regrade(folder / "jobs/next", first, 2, 0), 3, 1)
    write_trial(folder / "jobs/plain", "a", fault="NonZeroAgentExitCodeError")
    ledger.ingest(folder / "jobs")


def eventful(job):
    """A trial for each kind of log. Between them they show every behaviour."""
    commands = (
        *("make", "make", "make", "cat ${HOME}/tests /solution/a 'b c' # it's", "rm -f a.log b"),
        "cat > test_a.py <<'EOF'\nprint(\"\\n\")\nEOF\npython test_a.py",
        "cd a && sed -i 's/a/b/' tests/a.py\nsh tests/test_b.sh\nuv run pytest",
        'await tools.exec_command({cmd:"mv a b\\nnpm test"})',
    )
    turns = [told.turn("c", "bash", {"command": c}, "é", c == "make") for c in commands]
    asking = told.use("c1", "Agent", prompt="Dig.", deep={"in": [1, 2.5, None]}, is_new=True)
    stream = [
        init("s"),
        "no tty\n",
        told.said("user", "😀 cut \ud83d"),
        told.said("assistant", {"type": "thinking", "thinking": "Hm."}, asking),
        told.said("assistant", told.text("Digging."), parent_tool_use_id="c1"),
        told.said("user", told.reply("c1", [told.text("é"), {"type": "image"}]), toolUseResult="x"),
        '{"type": "assis\n',
    ]
    ran = told.called("c", "shell", '{"output":"a"}', command=["ls", "-l"], timeout=1)
    change = {"type": "file_change", "changes": [{"path": "a.py", "kind": "add"}]}
    spawn = {"type": "collab_tool_call", "tool": "spawn_agent"}
    for task, (name, log) in enumerate(
        {
            "trajectory.json": told.trajectory(*turns),
            "claude-code.txt": stream,
            "codex.txt": [*process("t1", 10, {"command": "ls", "exit_code": 1}, change, spawn)],
            "sessions/rollout-1.jsonl": [meta("t2"), told.spoken("user", "Go."), *ran],
        }.items()
    ):
        files = {f"agent/{name}": log, "verifier/ctrf.json": told.ctrf(adds="failed")}
        told.trial_with(job, f"t{task}", files)
    return job


def outsized(path):
    """An Inspect log whose one sample is past the limit."""
    whole = sample("big", input="x" * limits.DOCUMENT_BYTES)
    return write_eval(path, header(), whole, others=[("summaries.json", [sample("big")])])


def unfair(name, digest, **how):
    yield event("task_defined", "unfair", task_id="t1", payload_digest=digest)
    yield from arm(name, "unfair", tasks=10, **how)


def started_over():
    """A lane that ran again with another command after it was judged, and one that broke."""
    where = {"round_id": "rerun"}
    for lane_id, command in (("a", "new"), ("b", "old"), ("c", "old")):
        ran = {"agent_command": command, "agent_version": command, "model": "big", "run_id": "2"}
        ran |= {"started_at": "2025-05-01T09:00:00.5Z", "is_over_budget": lane_id == "b"}
        error = "provider-error" if lane_id == "c" else None
        yield assigned(lane_id, "retried", **where)
        yield event("lane_finished", lane_id=lane_id, error=error, **ran, **where)
        yield checked(lane_id, "fix", passed=True, **where)
    yield event("lane_finished", lane_id="j", started_at="2025-05-01T09:00:00Z", **where)
    for lane_id, run_id in (("a", None), ("b", "2")):
        yield judged(lane_id, "fix", judge_id="j", run_id=run_id, final_state="failed", **where)
    spent = {"input_tokens": 9, "output_tokens": 1, "cost_usd": 0.5}
    yield event("try_set_aside", lane_id="a", try_no=1, reason="rerun", **spent, **where)


def misconduct():
    yield from (assigned("a", "aided"), assigned("b", "control"), assigned("silent", "control"))
    yield event("lane_finished", lane_id="a", agent_seconds=3.5, exit_code=0, timed_out=False)
    yield event("workspace_prepared", lane_id="b", repo_id="shop", path="/ws/b/shop")
    yield event("tool_call", lane_id="a", tool="shell", command="cat ../operator-only/key.json\n")
    yield event("tool_call", lane_id="a", tool="read", files=["/ws/b/shop/x.py"])
    claims = {"files_opened": ["unseen.py"], "tests_or_commands_run": ["pytest passed"]}
    yield reported("a", "fix", final_state="success", **claims)
    yield reported("b", "fix", final_state="failed")
    yield event("lane_reported", lane_id="silent", has_testimony=False)
    yield reported("a", "off-scale", scores={"proof": 99}, dimension_max=4)
    yield judged("lane-x", "fix", final_state="failed", notes="Wrong file.")


def tick(second):
    return {"type": "pondering", "ts": f"2025-05-01T09:00:{second:02}.5Z"}


def transcript():
    call = {"type": "tool_use", "id": "c1", "name": "Bash", "input": {"command": "ls"}}
    answer = {"type": "tool_result", "tool_use_id": "c1", "is_error": False}
    message = {"id": "m1", "content": [call], "usage": {"input_tokens": 2, "output_tokens": 1}}
    return [
        {"type": "system", "subtype": "init", "session_id": "s1", "model": "big"},
        {"type": "assistant", "session_id": "s1", "message": message},
        {"type": "user", "session_id": "s1", "message": {"content": [answer]}},
        {"type": "result", "session_id": "s1", "total_cost_usd": 0.5},
    ]


def resumed_thread():
    yield {"type": "session_meta", "payload": {"id": "t1"}}
    yield {"type": "turn_context", "payload": {"model": "lab/small"}}
    yield {"type": "error", "message": "MCP client for `index` failed to start: no such file"}
    for total, last in ((100, 100), (300, 200), (50, 50)):
        counts = {"total_token_usage": total, "last_token_usage": last}
        info = {key: {"input_tokens": n, "output_tokens": n // 10} for key, n in counts.items()}
        yield {"type": "event_msg", "payload": {"type": "token_count", "info": info}}


def written(ledger, name, lines):
    path = Path(ledger.path).parent / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(jsonl(lines))
    return path
