import shutil

import pytest

from ledger import Ledger
from tests.agent_logs import init, meta, process, rollout, write
from tests.conftest import ROOT
from tests.events import assigned, checked, event, record
from tests.ingest.inspect_logs import call, header, sample, write_eval
from tests.views.transcripts import (
    beside,
    called,
    ingest_log,
    item,
    reply,
    said,
    spoken,
    steps,
    text,
    trajectory,
    trial_with,
    turn,
    use,
)


def test_claude_code_gives_each_block_in_order_and_each_result_its_tool(ledger):
    thought = {"type": "thinking", "thinking": "Look first."}
    calls = use("c1", "Bash", description="List", command="ls"), use("c2", "Read", file_path="a")
    ingest_log(
        ledger,
        init(),
        "warning: no tty\n",
        said("user", "Fix it."),
        said("assistant", thought, text("Looking."), *calls),
        said("user", reply("c2", "no such file", is_error=True)),
        said("user", reply("c1", [text("b.png"), {"type": "image"}])),
        said("assistant", use("c3", "Bash", command="sleep 9")),
    )

    assert steps(ledger, "step_no, line_no, kind, role, tool, text, is_failed") == [
        (1, 2, "message", "program", None, "warning: no tty", None),
        (2, 3, "message", "user", None, "Fix it.", None),
        (3, 4, "thought", "agent", None, "Look first.", None),
        (4, 4, "message", "agent", None, "Looking.", None),
        (5, 4, "call", "agent", "Bash", "ls\ndescription: List", False),
        (6, 4, "call", "agent", "Read", "file_path: a", True),
        (7, 5, "result", "tool", "Read", "no such file", True),
        (8, 6, "result", "tool", "Bash", "b.png\n[image]", False),
        (9, 7, "call", "agent", "Bash", "sleep 9", None),
    ]
    assert ledger.sql("select call_count from attempts").item() == 3


def test_claude_codes_own_notices_are_nobodys_words(ledger):
    made_up = {"message": {"model": "<synthetic>"}}
    ingest_log(
        ledger,
        init(),
        said("user", "<task>Fix it.</task>"),
        said("assistant", text("I was about to"), isApiErrorMessage=False, **made_up),
        said("user", text("[Request interrupted by user]")),
        said("user", "<task-notification>done</task-notification>"),
        said("user", "A summary.", isCompactSummary=True),
        said("assistant", text("API Error: 500"), isApiErrorMessage=True, **made_up),
    )

    roles = [role for (role,) in steps(ledger, "role")]
    assert roles == ["user", "agent", "system", "system", "system", "program"]


def test_a_cut_emoji_or_bad_bytes_cost_no_other_step(ledger):
    path = write(beside(ledger, "log.jsonl"), init(), said("user", "cut \ud83d"))
    path.write_bytes(path.read_bytes() + b'\xff\xfe\n{"type": "assis\n')
    ledger.ingest(path, round_id="r1", lane_id="a")
    ingest_log(ledger, init(), said("user", "whole 😀 \\ud83d"), name="b.jsonl", lane_id="b")

    assert steps(ledger, "text") == [("cut ",), ('{"type": "assis\n',), ("whole 😀 \\ud83d",)]


def test_parallel_sub_agents_of_a_stream_follow_the_calls_that_started_them(ledger):
    ingest_log(
        ledger,
        init(),
        said("assistant", use("one", "Agent", prompt="1"), use("two", "Agent", prompt="2")),
        said("assistant", text("second"), parent_tool_use_id="two"),
        said("assistant", use("deep", "Agent", prompt="3"), parent_tool_use_id="one"),
        said("assistant", text("third"), parent_tool_use_id="deep"),
        said("user", reply("deep", "done 3"), parent_tool_use_id="one"),
        said("user", reply("one", "done 1"), reply("two", "done 2")),
    )

    assert steps(ledger, "depth, text") == [
        (0, "prompt: 1"),
        (1, "prompt: 3"),
        (2, "third"),
        (1, "done 3"),
        (0, "prompt: 2"),
        (1, "second"),
        (0, "done 1"),
        (0, "done 2"),
    ]


def kept(uuid, *arguments, **fields):
    line = said(*arguments, uuid=uuid, sessionId="s", **fields)
    return {key: value for key, value in line.items() if key != "session_id"}


def test_a_sub_agents_own_file_is_nested_and_a_resumed_session_repeats_nothing(ledger):
    opening = [kept("u1", "user", "Go."), kept("u2", "assistant", use("c", "Agent", prompt="Dig."))]
    ending = kept("u3", "user", reply("c", "Found."), toolUseResult={"agentId": "x"})
    files = {
        "agent/sessions/projects/p/s.jsonl": [*opening, ending],
        "agent/sessions/projects/p/t.jsonl": [*opening, ending, kept("u4", "user", "More.")],
        "agent/sessions/projects/p/s/subagents/agent-x.jsonl": [
            kept("u5", "assistant", text("Digging."), isSidechain=True, agentId="x")
        ],
    }
    ledger.ingest(trial_with(beside(ledger, "job"), "t", files))

    assert steps(ledger, "depth, text") == [
        (0, "Go."),
        (0, "prompt: Dig."),
        (1, "Digging."),
        (0, "Found."),
        (0, "More."),
    ]


def test_codex_exec_gives_a_started_call_once_and_numbers_afresh_in_each_process(ledger):
    begun = {"id": "item_0", "type": "command_execution", "command": "make"}
    opened, started, *rest = process(
        "t",
        10,
        {"command": "make", "aggregated_output": "no rule", "exit_code": 2},
        {"type": "reasoning", "text": "Try ls."},
    )
    ingest_log(
        ledger,
        *(opened, started, {"type": "item.started", "item": begun}, *rest),
        *process(
            "t", 20, {"command": "ls", "exit_code": 0}, {"type": "agent_message", "text": "."}
        ),
        {"type": "turn.failed", "error": {"message": "Quota exceeded."}},
    )

    assert steps(ledger) == [
        ("call", "agent", "command_execution", "make", True),
        ("result", "tool", "command_execution", "no rule", True),
        ("thought", "agent", None, "Try ls.", None),
        ("call", "agent", "command_execution", "ls", False),
        ("result", "tool", "command_execution", "", False),
        ("message", "agent", None, ".", None),
        ("message", "program", None, "Quota exceeded.", None),
    ]


def test_a_rollout_tells_its_own_context_from_the_prompt_and_gives_a_message_once(ledger):
    ingest_log(
        ledger,
        meta("t"),
        spoken("user", "<environment_context>/app</environment_context>"),
        spoken("user", "<issue>Fix it.</issue>"),
        rollout("event_msg", type="user_message", message="<issue>Fix it.</issue>"),
        item("reasoning", summary=[], encrypted_content="x"),
        item("reasoning", summary=[{"text": "Build."}]),
        *called("c", "shell", '{"output":"no","metadata":{"exit_code":1}}', command=["make", "-j"]),
        spoken("assistant", "Stuck."),
    )

    assert steps(ledger) == [
        ("message", "system", None, "<environment_context>/app</environment_context>", None),
        ("message", "user", None, "<issue>Fix it.</issue>", None),
        ("thought", "agent", None, "Build.", None),
        ("call", "agent", "shell", "make -j", True),
        ("result", "tool", "shell", "no", True),
        ("message", "agent", None, "Stuck.", None),
    ]


def test_a_spawned_thread_is_nested_without_what_it_copied_from_its_parent(ledger):
    prompt = spoken("user", "Go.")
    spawn = called("c", "spawn_agent", '{"agent_id":"child"}', message="Dig.")
    child = meta("child", "t", subagent_history_start_ordinal=2)
    files = {
        "agent/sessions/rollout-1.jsonl": [meta("t"), prompt, *spawn],
        "agent/sessions/rollout-2.jsonl": [
            child,
            prompt | {"ordinal": 1},
            spoken("assistant", "Digging.") | {"ordinal": 2},
        ],
    }
    ledger.ingest(trial_with(beside(ledger, "job"), "t", files))

    assert steps(ledger, "depth, text") == [
        (0, "Go."),
        (0, "message: Dig."),
        (1, "Digging."),
        (0, '{"agent_id":"child"}'),
    ]


def test_of_three_logs_of_a_run_the_fullest_is_read_with_what_the_program_printed(ledger):
    calls = [*called("c1", "update_plan", "ok", plan="p"), *called("c2", "shell", "a", cmd="ls")]
    files = {
        "agent/codex.txt": ["ERROR a skill failed\n", *process("t", 10, {"command": "ls"})],
        "agent/sessions/rollout-1.jsonl": [meta("t"), spoken("user", "Go."), *calls],
        "agent/trajectory.json": trajectory(turn("c2", "shell", {"cmd": "ls"})),
    }
    ledger.ingest(trial_with(beside(ledger, "job"), "t", files))

    texts = [words for (words,) in steps(ledger, "text")]
    assert texts == ["ERROR a skill failed", "Go.", "plan: p", "ok", "ls", "a"]


def test_a_trajectory_nests_its_sub_agent_and_leaves_out_copied_context(ledger):
    child = trajectory({"source": "agent", "message": "Digging."}, trajectory_id="x")
    whole = trajectory(
        {"source": "user", "message": "Earlier.", "is_copied_context": True},
        {"source": "user", "message": [text("Go.")]},
        turn("c", "task", {"goal": "Dig."}, "Found.", subagent_trajectory_ref=[child]),
        turn("c", "bash", {"command": "make"}, "no", True) | {"reasoning_content": "Build."},
        subagent_trajectories=[child],
    )
    ledger.ingest(trial_with(beside(ledger, "job"), "t", {"agent/trajectory.json": whole}))

    assert steps(ledger, "depth, kind, role, tool, text, is_failed") == [
        (0, "message", "user", None, "Go.", None),
        (0, "call", "agent", "task", "goal: Dig.", False),
        (1, "message", "agent", None, "Digging.", None),
        (0, "result", "tool", "task", "Found.", False),
        (0, "thought", "agent", None, "Build.", None),
        (0, "call", "agent", "bash", "make", True),
        (0, "result", "tool", "bash", "no", True),
    ]


def answered(words, span_id=None):
    answer = {"role": "assistant", "id": words, "content": words}
    return {"event": "model", "span_id": span_id, "output": {"choices": [{"message": answer}]}}


def span(span_id, kind, parent_id=None):
    return {"event": "span_begin", "id": span_id, "type": kind, "parent_id": parent_id}


def test_inspects_events_give_sub_agents_and_attachments_but_not_the_scorer(ledger):
    events = [
        answered("Asking."),
        span("in", "tool"),
        call("c1", function="helper", span_id="in", result="attachment://k"),
        span("agent", "agent", "in"),
        answered("Helping.", "agent"),
        call("c2", span_id="agent", arguments={"cmd": "make"}, error={"message": "no rule"}),
        span("marks", "scorers"),
        answered("GRADE: C", "marks"),
    ]
    messages = [{"role": "user", "content": "Go."}]
    told = sample("t", events=events, messages=messages, attachments={"k": "Helped."})
    ledger.ingest(write_eval(beside(ledger, "logs/a.eval"), header(), told))

    assert steps(ledger, "depth, kind, tool, text, is_failed") == [
        (0, "message", None, "Go.", None),
        (0, "message", None, "Asking.", None),
        (0, "call", "helper", "", False),
        (1, "message", None, "Helping.", None),
        (1, "call", "bash", "make", True),
        (1, "result", "bash", "no rule", True),
        (0, "result", "helper", "Helped.", False),
    ]


def test_without_tool_events_each_samples_messages_are_its_steps(ledger):
    def messages(command):
        made = {"id": "c", "function": "bash", "arguments": {"cmd": command}}
        thought = {"type": "reasoning", "reasoning": "Hm."}
        return [
            {"role": "assistant", "content": [thought], "tool_calls": [made]},
            {"role": "tool", "tool_call_id": "c", "content": "ok"},
        ]

    tried = [sample("t", epoch=n, messages=messages(f"try {n}")) for n in (1, 2)]
    ledger.ingest(write_eval(beside(ledger, "logs/a.eval"), header(), *tried))

    assert steps(ledger, "step_no, kind, text") == [
        *((1, "thought", "Hm."), (2, "call", "try 1"), (3, "result", "ok")),
        *((1, "thought", "Hm."), (2, "call", "try 2"), (3, "result", "ok")),
    ]


def test_a_lanes_events_that_name_no_task_are_shared_by_its_attempts(ledger):
    record(ledger, assigned("a", "plain"), *(checked("a", t, passed=True) for t in ("t1", "t2")))
    lines = [
        {"type": "finding", "summary": "Two bugs."},
        {"type": "test_run", "task_id": "t2", "command": "pytest", "exit_code": 1},
    ]
    ledger.ingest(write(beside(ledger, "r1/event-streams/a.jsonl"), *lines).parent.parent)

    assert steps(ledger, "task_id, kind, tool, text, is_failed, is_shared") == [
        ("t1", "message", None, "type: finding\nsummary: Two bugs.", None, True),
        ("t2", "message", None, "type: finding\nsummary: Two bugs.", None, True),
        ("t2", "call", "test_run", "pytest\ntype: test_run\nexit_code: 1", True, False),
    ]


@pytest.mark.parametrize(("tasks", "is_shared"), [(["t1"], False), (["t1", "t2"], True)])
def test_a_lanes_transcript_takes_the_place_of_its_events(ledger, tasks, is_shared):
    told = event("tool_call", lane_id="a", tool="shell", command="ls")
    record(ledger, assigned("a", "plain"), told, *(checked("a", t, passed=True) for t in tasks))

    ingest_log(ledger, init(), said("assistant", use("c", "Bash", command="ls")))

    assert steps(ledger, "task_id, tool, is_shared") == [(t, "Bash", is_shared) for t in tasks]


def test_a_log_that_grew_gives_each_step_once(ledger):
    lines = [init(), said("assistant", use("c", "Bash", command="ls"))]
    ingest_log(ledger, *lines)

    ingest_log(ledger, *lines, said("user", reply("c", "no", is_error=True)))

    assert steps(ledger, "line_no, text, is_failed") == [(2, "ls", True), (3, "no", True)]


def test_narrowing_the_attempts_or_the_lines_keeps_the_rest_as_it_was(ledger):
    for lane_id in "ab":
        lines = said("assistant", use(lane_id, "Bash", command="ls")), said("user", "quince")
        ingest_log(ledger, init(), *lines, name=f"{lane_id}.jsonl", lane_id=lane_id)
    session = ledger._session()

    one = session.narrowed("attempt_places", "lane_id = 'b'")
    sifted = session.narrowed("step_lines", "contains(decode(raw), 'quince')")

    query = "select step_no, text, source_path from steps order by step_no"
    assert one.tuples(query) == [(1, "ls", "b/b.jsonl"), (2, "quince", "b/b.jsonl")]
    assert one.values("lane_id", "step_sources") == ["b"]
    assert sifted.tuples("select text from spelled_steps") == [("quince",)] * 2


def test_a_ledger_of_the_first_release_has_the_same_steps_as_its_rebuild(ledger, tmp_path):
    shutil.copytree(ROOT / "tests/ledgers/format-1", ledger.path)
    ledger.rebuild(tmp_path / "new")

    assert steps(ledger) == steps(Ledger(tmp_path / "new"))
    assert [kind for (kind,) in steps(ledger, "kind")].count("call") == 96
