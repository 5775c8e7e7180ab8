"""Effort by the transcript and the harness, beside what the agent says."""

import pytest

from tests.agent_logs import process
from tests.events import assigned, checked, event, record, reported
from tests.views.findings import TEMPLATE, session, transcribe


def values(ledger, metric):
    query = f"select lane_id, task_id, value from metric_cells where metric = '{metric}'"
    return {(lane, task): value for lane, task, value in ledger.sql(query).rows()}


def two_tasks(ledger, *more):
    lines = [assigned("a", "aided"), *more]
    for task_id, repo_id, path in (("fix", "shop", "src/a.py"), ("docs", "site", "README.md")):
        lines.append(event("task_defined", task_id=task_id, repo_id=repo_id))
        lines.append(event("answer_key", task_id=task_id, expected_files=[path]))
        lines.append(reported("a", task_id, score=1, files_opened=["said.py"]))
    record(ledger, *lines)


COMMANDS = {
    "cat a.py b.py": (["a.py", "b.py"], 0),
    "sed -n '1,80p' a.py; sed -n -e /x/p -e 5p b.py": (["a.py", "b.py"], 0),
    "nl -ba ./a.py | sed -n '1,9p;20,30p'": (["a.py"], 0),
    'head -n 5 "a b.py" && tail -n +3 c.py 2>/dev/null || tail -20 d.py': (
        ["a b.py", "c.py", "d.py"],
        0,
    ),
    "awk -F , '{print $1}' < a.csv > out.txt": (["a.csv"], 0),
    "cd src && LC_ALL=C /bin/cat a.py /etc/b": (["/etc/b", "src/a.py"], 0),
    "sed -i 's/a/b/' a.py": ([], 0),
    "cat > a.py <<'EOF'\ncat b.py\ngrep x\nEOF\n": ([], 0),
    "echo 'cat a.py; grep x' # it": ([], 0),
    "cat missing.py": ([], 0),
    "cat ../lane-results/a.json": ([], 0),
    "pytest -q 2>&1 | grep -i fail | head -5": ([], 0),
    'rg -n "a|b" src || git grep -n c; find . -name \\*.py | xargs grep d': ([], 3),
    'await tools.exec_command({cmd:"cat a.py\\nrg x"})': (["a.py"], 1),
}


def test_shell_commands_open_files_and_search(ledger, subtests):
    record(ledger, *(reported(f"l{n}", "fix", score=1) for n in range(len(COMMANDS))))
    for number, command in enumerate(COMMANDS):
        lines = process(
            f"t{number}", 10, {"command": command, "exit_code": +("missing" in command)}
        )
        transcribe(ledger, lines, f"l{number}", arm="plain")

    opened = ledger.sql("select lane_id, file_path from opened_files order by file_path").rows()
    searches = values(ledger, "logged_searches")
    for number, (command, expected) in enumerate(COMMANDS.items()):
        with subtests.test(command):
            paths = [path for lane_id, path in opened if lane_id == f"l{number}"]
            assert (paths, searches[f"l{number}", "fix"]) == expected


def test_a_transcript_of_two_tasks_is_spread_and_counts_a_file_once(ledger):
    two_tasks(ledger)
    calls = (
        ("Grep", {"pattern": "x", "path": "/ws/shop/searched.py"}),
        ("Glob", {"pattern": "*.py"}),
        ("Read", {"file_path": "/ws/shop/src/a.py"}),
        ("Read", {"file_path": "/ws/shop/missing.py"}),
        ("Edit", {"file_path": "/ws/shop/edited.py"}),
        "cat shop/src/a.py src/a.py b.py docs/b.py; rg y",
    )

    transcribe(ledger, session(*calls))

    assert values(ledger, "logged_files_opened") == {("a", "fix"): 1.5, ("a", "docs"): 1.5}
    assert values(ledger, "logged_searches") == {("a", "fix"): 1.5, ("a", "docs"): 1.5}
    assert values(ledger, "files_opened") == {("a", "fix"): 1, ("a", "docs"): 1}


def test_a_task_with_no_transcript_has_no_logged_effort(ledger):
    two_tasks(ledger)

    transcribe(ledger, session("ls"), task_id="fix")

    assert values(ledger, "logged_files_opened") == {("a", "fix"): 0}
    assert values(ledger, "time_to_key_file") == {}


@pytest.mark.parametrize(
    ("started_at", "lead"), [(None, 0), ("2026-03-02T08:59:57Z", 3), ("2026-03-02T08:00:00Z", 0)]
)
def test_each_task_is_timed_from_the_start_to_its_own_first_key_file(ledger, started_at, lead):
    two_tasks(ledger, event("lane_finished", lane_id="a", started_at=started_at, agent_seconds=60))
    others = "cat /ws/shop/README.md /ws/site/docs/README.md docs/README.md"

    transcribe(ledger, session(others, "cd shop && cat src/a.py", "cat /ws/site/README.md"))

    expected = {("a", "fix"): 10 + lead, ("a", "docs"): 20 + lead}
    assert values(ledger, "time_to_key_file") == expected


def test_a_log_without_times_gives_counts_but_no_time(ledger):
    two_tasks(ledger)

    transcribe(ledger, process("t", 10, {"command": "bash -lc 'cat src/a.py'", "exit_code": 0}))

    assert values(ledger, "logged_files_opened") == {("a", "fix"): 0.5, ("a", "docs"): 0.5}
    assert values(ledger, "time_to_key_file") == {}


def test_a_template_scores_zero_and_states_no_effort(ledger):
    record(
        ledger,
        *(assigned("idle", "plain"), assigned("half", "plain")),
        event("answer_key", task_id="fix", expected_files=["a.py"]),
        event("lane_reported", lane_id="idle", has_testimony=False),
        event("lane_finished", lane_id="idle"),
        reported("idle", "fix", **TEMPLATE),
        reported("half", "fix", **TEMPLATE),
        reported("half", "recall", **TEMPLATE, has_notes=True),
    )

    assert values(ledger, "score")["idle", "fix"] == 0
    for metric in ("files_opened", "searches", "false_starts"):
        assert values(ledger, metric) == {("half", "recall"): 0}
    found = "select distinct found_count, recall, irrelevant_files_opened from localization"
    assert ledger.sql(found).rows() == [(None, None, None)]
    assert ledger.sql("select distinct files_opened from round_lanes").rows() == [(0,)]


def test_every_run_that_a_harness_timed_has_an_agent_time(ledger):
    record(
        ledger,
        *(assigned(lane_id, "plain") for lane_id in ("whole", "each", "checked", "untimed")),
        event("lane_finished", lane_id="whole", agent_seconds=30),
        *(reported("whole", task_id, score=1) for task_id in ("fix", "docs")),
        checked("whole", "fix", passed=True),
        event("lane_finished", lane_id="each", task_id="fix", agent_seconds=7),
        *(reported("each", task_id, score=1) for task_id in ("fix", "docs")),
        checked("checked", "fix", passed=True, agent_seconds=4),
        reported("untimed", "fix", score=1),
    )

    assert values(ledger, "agent_time") == {
        ("whole", "fix"): 15,
        ("whole", "docs"): 15,
        ("each", "fix"): 7,
        ("checked", "fix"): 4,
    }
