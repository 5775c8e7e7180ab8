"""Each request and call counts once, and a figure that is not marked as a lower bound is exact."""

import json
import random

import pytest

from ingest.files import zstd
from tests.agent_logs import (
    call,
    count,
    init,
    kept,
    message,
    meta,
    process,
    result,
    rollout,
    spent,
    turn,
    write,
)
from tests.events import assigned, event, record

LS = {"command": "ls"}
SPAWN = {"type": "collab_tool_call", "tool": "spawn_agent"}
RESET = {"type": "conversation_reset", "session_id": "s"}
ADVISED = {"iterations": [spent(100, type="message"), spent(5000, type="advisor_message")]}
A, B = message("a", 1000), message("b", 2000)
FIRST = [init(), A, result(1000, 1000)]
ORIGIN = [meta("p"), call("c1"), count(1000, 1000)]


def response(response_id, tokens):
    return rollout("token_usage_record", response_id=response_id, usage=spent(tokens))


# The files of one lane, then its input tokens, cost, calls, and whether that is a lower bound.
LANES = {
    "claude starts again, above its last total": (
        [[*FIRST, init(), B, result(2000, 2000)]],
        (3000, 3.0, 2, False),
    ),
    "claude carries on": ([[*FIRST, init(), B, result(3000, 2000)]], (3000, 3.0, 2, False)),
    "claude carries on in another file": (
        [[init(), B, result(3000, 2000)], FIRST],
        (3000, 3.0, 2, False),
    ),
    "claude starts again in another file": (
        [FIRST, [init(), B, result(2000)]],
        (3000, 3.0, 2, False),
    ),
    "claude carries on beside a second model": (
        [[init(), A, result(1000, side=100)], [init(), B, result(3000, 2000, side=300)]],
        (3300, 3.3, 2, False),
    ),
    "claude spends the same twice": ([[init(), result(500, 500)] * 2], (1000, 1.0, 0, False)),
    "claude numbers the results of one process": (
        [[init(), result(1000), init(), result(2500, result_index=1)]],
        (2500, 2.5, 0, False),
    ),
    "nothing tells whether claude carries on": (
        [[init(), result(1000), init(), result(2500)]],
        (2500, 2.5, 0, True),
    ),
    "claude is cleared": ([[init(), result(1000), RESET, result(4000)]], (5000, 5.0, 0, False)),
    "a fork's total includes its origin's": (
        [FIRST, [init("f"), message("b", 2000, "f"), result(3000, 2000, "f", side=500)]],
        (3500, 3.5, 2, False),
    ),
    "claude is killed after a result": ([[*FIRST, init(), B]], (3000, 1.0, 2, True)),
    "claude is killed, and starts again": (
        [[init(), A, init(), B, result(2000, 2000)]],
        (3000, 2.0, 2, True),
    ),
    "claude is killed, and carries that over": (
        [[init(), A], [init(), B, result(3000, 2000)]],
        (3000, 3.0, 2, True),
    ),
    "a stream and its session": ([FIRST, [kept("a", 1000)]], (1000, 1.0, 1, False)),
    "a session that went on after its stream": (
        [FIRST, [kept("a", 1000), kept("b", 2000)]],
        (3000, 1.0, 2, True),
    ),
    "a stream twice over": ([FIRST, ["a warning\n", *FIRST]], (1000, 1.0, 1, False)),
    "an advisor": ([[kept("a", 100, usage=spent(100) | ADVISED)]], (5100, None, 1, True)),
    "codex is resumed in one file": (
        [[*process("t", 1000, LS), *process("t", 3000, LS)]],
        (3000, None, 2, False),
    ),
    "codex is resumed in another file": (
        [[*process("t", 1000, LS)], [*process("t", 3000, LS)]],
        (3000, None, 2, False),
    ),
    "codex's later file has the smaller total": (
        [[*process("t", 3000)], [*process("t", 1000)]],
        (3000, None, 0, True),
    ),
    "codex is resumed and killed": (
        [[*process("t", 1000, LS), *process("t", None, LS)]],
        (1000, None, 2, True),
    ),
    "codex's log, and a copy from before it ended": (
        [[*process("t", None, LS)], [*process("t", 1000, LS, LS)]],
        (1000, None, 2, False),
    ),
    "codex is killed, and resumed in another file": (
        [[*process("t", None, LS)], [*process("t", 1000, {"command": "pwd"})]],
        (1000, None, 2, False),
    ),
    "two threads in one file": (
        [[*process("t", 1000, LS), *process("u", 3000, LS)]],
        (4000, None, 2, False),
    ),
    "a counter starts again, above its last total": (
        [[meta("t"), count(100, 100), count(100, 100), count(900, 900), count(1000, 100)]],
        (1100, None, 0, False),
    ),
    "a count is missing": ([[meta("t"), count(100, 100), count(900, 300)]], (900, None, 0, False)),
    "only the responses show a compaction": (
        [[meta("t"), response("1", 1000), count(1000, 1000), response("2", 900)]],
        (1900, None, 0, False),
    ),
    "nothing counts a compaction": (
        [[*ORIGIN, rollout("compacted", message="")], [*process("p", 1000, LS)]],
        (1000, None, 1, True),
    ),
    "a rollout has a turn that exec lacks": (
        [
            [*process("t", 1000, LS)],
            [
                meta("t"),
                *turn("1", call("c1"), count(1000, 1000)),
                *turn("2", call("c2"), count(1500, 500)),
            ],
        ],
        (1500, None, 2, False),
    ),
    "a fork without its history": (
        [[meta("f", forked_from_id="p"), count(1200, 200)], [*process("f", 1200)]],
        (200, None, 0, False),
    ),
    "two forks spend the same": (
        [
            [meta(fork, forked_from_id="p"), *ORIGIN, *turn(fork, count(1200, 200))]
            for fork in ("f", "g")
        ],
        (1400, None, 1, False),
    ),
    "a sub-agent's log is missing": ([[*process("t", 1000, SPAWN)]], (1000, None, 1, True)),
    "a sub-agent's log is there": (
        [[*process("t", 1000, SPAWN)], [meta("c", "t"), call("c1"), count(20, 20)]],
        (1020, None, 2, False),
    ),
}
FIGURES = """
select lane_id, input_tokens, round(cost_usd, 6), coalesce(calls, 0), is_lower_bound
from token_usage
left join (select lane_id, count(*) as calls from tool_calls group by lane_id) using (lane_id)
"""
ARMS = "select sum(input_tokens)::bigint, sum(call_count)::bigint from arm_usage"
BY_LANE = "select lane_id, input_tokens from token_usage order by lane_id"


def test_each_way_to_resume_fork_or_log_twice_counts_once(ledger, tmp_path, subtests):
    for name, (files, _) in LANES.items():
        for number, lines in enumerate(files):
            write(tmp_path / f"r1/{name}/{number}.log", *lines)
    lanes = [{"lane_id": name, "arm": "one"} for name in LANES]
    write(tmp_path / "r1/round.json", {"round_id": "r1", "lanes": lanes})

    assert ledger.ingest(tmp_path / "r1", distinct=True).problems == []

    found = {name: tuple(figures) for name, *figures in ledger.sql(FIGURES).rows()}
    for name, (_, expected) in LANES.items():
        with subtests.test(name):
            assert found[name] == expected


@pytest.mark.parametrize("order", [("p", "f", "g"), ("g", "f", "p")])
def test_a_forks_lane_has_only_what_the_fork_spent(ledger, tmp_path, order):
    fork = [meta("f", forked_from_id="p"), *ORIGIN, count(1000, 1000), count(1200, 200)]
    files = {"p": ORIGIN, "f": fork, "g": [meta("g", forked_from_id="f"), *fork, count(1230, 30)]}

    for name in order:
        ledger.ingest(write(tmp_path / name, *files[name]))

    assert ledger.sql(BY_LANE).rows() == [("f", 200), ("g", 30), ("p", 1000)]
    assert ledger.sql("select lane_id from tool_calls").rows() == [("p",)]


def test_a_forked_session_leaves_its_first_messages_to_its_origin(ledger, tmp_path):
    write(tmp_path / "logs/1", kept("a", 1000, "fork"), kept("b", 200, "fork", second=9))
    write(tmp_path / "logs/2", kept("a", 1000, "origin"))

    ledger.ingest(tmp_path / "logs")

    assert ledger.sql(BY_LANE).rows() == [("fork", 200), ("origin", 1000)]


def test_a_subagent_of_a_subagent_counts_in_the_lane_of_the_first_thread(ledger, tmp_path):
    ledger.ingest(write(tmp_path / "b", meta("b", "a"), count(20, 20)))
    ledger.ingest(write(tmp_path / "a", meta("a", "p"), count(300, 300)))
    ledger.ingest(write(tmp_path / "p", *ORIGIN), lane_id="mine")

    assert ledger.sql(BY_LANE).rows() == [("mine", 1320)]


@pytest.mark.parametrize(
    ("lines", "other"),
    [
        (FIRST, FIRST),
        (FIRST[:2], FIRST),
        ([kept("a", 1000)], FIRST),
        (ORIGIN, [*process("p", 1000, LS)]),
    ],
)
def test_one_run_in_two_places_shows_in_each_and_counts_once(ledger, tmp_path, lines, other):
    ledger.ingest(write(tmp_path / "1", *lines), lane_id="one", arm="x")
    ledger.ingest(write(tmp_path / "2", *other), lane_id="two", arm="x")
    ledger.ingest(tmp_path / "2", round_id="later", lane_id="three", arm="x")

    assert ledger.sql(BY_LANE).rows() == [("one", 1000), ("three", 1000), ("two", 1000)]
    assert ledger.sql(ARMS).rows() == [(1000, 1)]


def test_a_killed_run_in_two_lanes_has_its_calls_counted_once(ledger, tmp_path):
    for lane in ("one", "two"):
        ledger.ingest(write(tmp_path / "run", *process("t", None, LS, LS)), lane_id=lane)

    assert ledger.sql(ARMS).rows() == [(None, 2)]


def test_runs_that_are_declared_distinct_both_count(ledger, tmp_path):
    for lane in ("one", "two"):
        ledger.ingest(write(tmp_path / "run", *FIRST), lane_id=lane, distinct=True)

    assert ledger.sql(ARMS).rows() == [(2000, 2)]


def test_each_figure_comes_from_the_best_source_that_has_it(ledger, tmp_path):
    logs = {"whole": process("t", 1000), "short": process("u", 1000, SPAWN), "cut": [init(), A]}
    for lane, lines in logs.items():
        ledger.ingest(write(tmp_path / lane, *lines), round_id="r1", lane_id=lane)
        stated = spent(1000 if lane == "cut" else 1500, cached_input_tokens=7, cost_usd=0.5)
        record(ledger, event("token_usage", lane_id=lane, **stated))

    figures = "lane_id, input_tokens, cached_input_tokens, output_tokens, cost_usd"
    assert ledger.sql(f"select {figures} from token_usage order by lane_id").rows() == [
        ("cut", 1000, 7, 100, 0.5),
        ("short", 1500, 7, 150, 0.5),
        ("whole", 1000, None, 100, 0.5),
    ]


def test_a_log_of_a_whole_lane_covers_the_tokens_stated_for_its_tasks(ledger, tmp_path):
    record(ledger, event("token_usage", lane_id="a", task_id="fix", cost_usd=2, **spent(1000)))

    ledger.ingest(write(tmp_path / "a", *process("t", 1000)), round_id="r1", lane_id="a")

    assert ledger.sql("select input_tokens, cost_usd from arm_usage").rows() == [(1000, 2)]


def test_an_arms_sum_is_a_lower_bound_if_a_lane_lacks_the_figure(ledger):
    for arm, costs in (("whole", (1, 2)), ("partial", (1, None))):
        for number, cost in enumerate(costs):
            usage = event("token_usage", lane_id=f"{arm}{number}", cost_usd=cost, **spent(10))
            record(ledger, assigned(f"{arm}{number}", arm), usage)

    arms = ledger.sql("select arm, cost_usd, is_lower_bound from arm_usage order by arm")
    assert arms.rows() == [("partial", 1, True), ("whole", 3, False)]


@pytest.mark.parametrize("stated", [400, 300])
def test_a_continued_trajectory_is_one_run_whether_or_not_it_totals_both(ledger, tmp_path, stated):
    def trajectory(own, total, **fields):
        step = {"source": "agent", "metrics": {"prompt_tokens": own}}
        final = {"final_metrics": {"total_prompt_tokens": total}}
        return {"schema_version": "ATIF-v1.6", "steps": [step], **final, **fields}

    tokens = "select input_tokens, is_lower_bound from token_usage"
    ledger.ingest(
        write(tmp_path / "a.json", trajectory(100, 100, continued_trajectory_ref="b.json"))
    )
    assert ledger.sql(tokens).rows() == [(100, True)]

    ledger.ingest(write(tmp_path / "b.json", trajectory(300, stated)))
    assert ledger.sql(tokens).rows() == [(400, False)]


def test_a_compressed_rollout_is_its_plain_self_and_held_to_the_limits(ledger, tmp_path):
    plain = write(tmp_path / "logs/rollout.jsonl", *ORIGIN).read_bytes()
    packed = zstd.compress(plain)
    contents = {"rollout": packed, "cut": packed[:-9], "bomb": zstd.compress(plain + b"x" * 2**26)}
    for name, content in contents.items():
        (tmp_path / f"logs/{name}.jsonl.zst").write_bytes(content)

    bomb, cut = sorted(ledger.ingest(tmp_path / "logs").problems)

    assert "longer than the limit" in bomb
    assert "is not a whole Zstandard file" in cut
    assert ledger.sql(ARMS).rows() == [(1000, 1)]


def test_an_early_rollout_has_calls_and_no_tokens(ledger, tmp_path):
    shell = {"type": "local_shell_call", "call_id": "c", "action": {"command": ["ls", "-l"]}}
    output = {"type": "function_call_output", "call_id": "c", "output": "Exit code: 2"}
    opening = {"id": "early", "timestamp": "2025-06-01T09:00:00Z"}

    ledger.ingest(write(tmp_path / "r.jsonl", opening, {"record_type": "state"}, shell, output))

    calls = ledger.sql("select lane_id, command, is_failed from tool_calls")
    assert calls.rows() == [("early", "ls -l", True)]


def test_a_rounds_transcript_in_utf_16_is_a_problem(ledger, tmp_path):
    write(tmp_path / "r1/round.json", {"round_id": "r1"})
    write(tmp_path / "r1/transcripts/a.log").write_text(json.dumps(init()), "utf-16")

    (problem,) = ledger.ingest(tmp_path / "r1").problems

    assert "a.log, line 1: is a transcript, but not UTF-8 text" in problem


def threads(rng):
    """Rollouts that resume, start their counters again, fork and spawn, and what they spent."""
    files, totals, tokens, calls = {}, {}, 0, 0
    for thread in map(str, range(8)):
        origin, how = rng.choice([None, *files]), rng.choice(["fork", "spawn", "both"])
        lines = [meta(thread, origin if how != "fork" else None)]
        total = 0
        if origin and how != "spawn":
            lines[0]["payload"]["forked_from_id"] = origin
            lines, total = [*lines, *files[origin]], totals[origin]
        for _ in range(rng.randint(1, 4)):
            last, calls = rng.choice([100, 100, 700, 2000]), calls + 1
            total = last + (0 if total != last and rng.random() < 0.2 else total)
            lines += turn(f"turn{calls}", call(f"c{calls}"), *[count(total, last)] * 2)
            tokens += last
        files[thread], totals[thread] = lines, total
    return files, (tokens, calls)


@pytest.mark.parametrize("seed", range(4))
def test_threads_count_once_however_they_are_copied_and_ordered(ledger, tmp_path, seed):
    rng = random.Random(seed)
    files, expected = threads(rng)
    copies = [lines[: rng.randint(1, len(lines))] for lines in rng.sample([*files.values()], 3)]
    arriving = rng.sample([*files.values(), *copies], len(files) + len(copies))

    ledger.ingest(*(write(tmp_path / f"{n}.jsonl", *lines) for n, lines in enumerate(arriving)))

    assert ledger.sql(ARMS).rows() == [expected]
