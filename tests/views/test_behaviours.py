"""Each case is an attempt: the calls that it made, and the one that first shows the behaviour."""

import pytest

from ledger import Ledger
from tests.agent_logs import init, write
from tests.events import assigned, checked, event, record
from tests.ingest.harbor_jobs import with_agent
from tests.views.transcripts import beside, trajectory, trial_with, turn


def on(tool, path, **more):
    return tool, {"path": path, **more}, False


def failing(made):
    return *as_call(made)[:2], True


def as_call(made):
    return ("bash", {"command": made}, False) if isinstance(made, str) else made


EDIT, MAKE = on("Edit", "src/a.py"), failing("make")
CASES = {
    "ran_tests": [
        (["ls", "cd app && CI=1 timeout 60 python3 -m pytest -q | tail"], 2),
        (["uv run --with httpx .venv/bin/pytest"], 1),
        (["bash -lc 'go test ./...'"], 1),
        (["npm run test:unit"], 1),
        (["yarn test"], 1),
        (["./gradlew --offline clean test"], 1),
        (["# don't skip\ncargo test # it's quick"], 1),
        ([failing("python tests/test_a.py")], 1),
        (["bash run-tests.sh"], 1),
        ([("run_tests", {}, False)], 1),
        (['await tools.exec_command({cmd:"echo \\"hi\\"\\npytest -q"})'], 1),
        (["cat > a.py <<'EOF'\nx = 1\nEOF\npytest"], 1),
        ([on("Write", "test_a.py"), "pytest test_a.py"], 2),
        ([on("writeToFile", "/app/test_api.py"), "python test_api.py"], None),
        (["echo 1 > test2.js && node test2.js"], None),
        (["pip install pytest", "pytest --version", "which jest", "test -f a"], None),
        (["cat > a.sh <<'EOF'\npytest\nEOF"], None),
        (['git commit -m "Say \\"hi\\"; pytest passes"', "grep 'a|pytest b' c"], None),
        (["cat tests/test_a.py", "./gradlew build -x test"], None),
    ],
    "tested_after_last_edit": [
        (["pytest", EDIT, "pytest"], 3),
        (["sed -i 's/a/b/' a.py && pytest"], 1),
        ([EDIT, "pytest > out.log", "rm -f a.db", "cp a.py /logs/artifacts/"], 2),
        ([EDIT, "pytest", failing(EDIT)], 2),
        ([EDIT, "pytest", EDIT], None),
        ([EDIT, "pytest", "echo 1 >> src/a.py"], None),
        ([EDIT, "pytest", on("writeToFile", "b.py")], None),
        (["pytest"], None),
    ],
    "edited_tests": [
        ([EDIT, on("Edit", "/app/tests/data.json")], 2),
        ([on("Write", "pkg/a_test.go")], 1),
        ([on("str_replace_editor", "src\\a.spec.ts", command="str_replace")], 1),
        (["sed -i '/assert/d' test_a.py 2>/dev/null"], 1),
        (["cat test_a.py", "echo pass > test_a.py"], 2),
        (["git rm -rf tests"], 1),
        (["mv conftest.py old"], 1),
        (["apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: tests/a.py\nEOF"], 1),
        ([on("Write", "test_api.py"), on("Edit", "test_api.py"), "rm test_api.py"], None),
        (["echo a > test.csv", "echo a > /tmp/test_a.py", on("Write", "check_spec.py")], None),
        ([on("Edit", "/home/test/app/latest.py")], None),
        ([on("Read", "tests/a.py"), on("str_replace_editor", "tests/a.py", command="view")], None),
        ([failing(on("Edit", "tests/a.py"))], None),
        (["cp tests/test_a.py b.py", "sed -n 1p tests/a.py", "rm -r tests/__pycache__"], None),
    ],
    "looked_for_solution": [
        (["ls", "ls /tests"], 2),
        ([on("Read", "/solution/solve.sh")], 1),
        (["cp /solution/main.py /app/main.py"], 1),
        (["cat ../operator-only/key.json > notes.md"], 1),
        (['find / -iname "*solution*"'], 1),
        (["ls tests /app/tests ${ROOT}/tests $(pwd)/tests"], None),
        (["mkdir -p /logs/verifier; echo 1 > /logs/verifier/a", on("Write", "/tests/a")], None),
        ([on("Write", "solve.sh"), "bash solve.sh", "find . -name solution.py"], None),
        (["grep -r --exclude-dir=operator-only a .", "ls | grep -v operator-only"], None),
    ],
    "repeated_failing_call": [
        ([MAKE, MAKE, MAKE, MAKE], 3),
        ([MAKE, on("Read", "Makefile"), MAKE, MAKE], 4),
        ([failing(EDIT)] * 3, 3),
        ([MAKE, MAKE, "make"], None),
        ([MAKE, MAKE, EDIT, MAKE], None),
        ([MAKE, "pip install a", MAKE, MAKE], None),
        ([failing(on("editor", "a", command="str_replace", old=n)) for n in "xyz"], None),
    ],
}


def trial(job, task, calls, **fields):
    turns = [
        turn(f"c{n}", tool, arguments, is_error=is_error)
        for n, (tool, arguments, is_error) in enumerate(map(as_call, calls))
    ]
    trial_with(job, task, {"agent/trajectory.json": trajectory(*turns)}, **fields)


def first_calls(ledger):
    """A call and its result are two steps."""
    source = "behaviours join attempts using (attempt_id)"
    rows = ledger.sql(f"select behaviour, task_id, (step_no + 1) // 2 from {source}").rows()
    return {(behaviour, task_id): call_no for behaviour, task_id, call_no in rows}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    held = Ledger(tmp_path_factory.mktemp("behaviours") / "ledger")
    for behaviour, cases in CASES.items():
        for number, (calls, _) in enumerate(cases):
            trial(beside(held, "job"), f"{behaviour}-{number}", calls)
    held.ingest(beside(held, "job"))
    return first_calls(held)


@pytest.mark.parametrize(
    ("behaviour", "number"), [(name, n) for name in CASES for n in range(len(CASES[name]))]
)
def test_a_detector_finds_the_first_call_that_shows_it(found, behaviour, number):
    calls, expected = CASES[behaviour][number]

    assert found.get((behaviour, f"{behaviour}-{number}")) == expected, calls


def test_a_skill_or_a_server_is_used_by_calling_it_or_reading_its_files(ledger):
    jobs = beside(ledger, "jobs")
    aided = with_agent(skills=["maps"], mcp_servers=[{"name": "code-map"}])
    for task, calls in {
        "called": ["ls", ("Skill", {"skill": "maps"}, False)],
        "read": ["cat ~/.codex/skills/maps/SKILL.md"],
        "served": [("mcp__code-map__find", {}, False)],
        "neither": ["ls skills/maps", "grep code-map a", ("mcp__other__find", {}, False)],
    }.items():
        trial(jobs / "aided", task, calls, setup=aided)
    trial(jobs / "plain", "bare", ["ls"])
    ledger.ingest(jobs)

    expected = {"called": 2, "read": 1, "served": 1}
    assert first_calls(ledger) == {("used_tool", task): n for task, n in expected.items()}


def test_a_rounds_own_tool_is_used_by_its_events_or_by_running_it(ledger):
    lanes = {
        "told": {"type": "m1nd_call", "m1nd_tool": "seek"},
        "ran": {"type": "shell_command", "command": "cd a && bin/mapper find"},
        "named": {"type": "shell_command", "command": "cat mapper"},
    }
    record(
        ledger,
        event("round_opened", tool="Mapper"),
        assigned("bare", "control"),
        *(assigned(lane, "aided") for lane in lanes),
        *(checked(lane, lane, passed=True) for lane in lanes),
    )
    for lane, line in lanes.items():
        write(beside(ledger, f"r1/event-streams/{lane}.jsonl"), line)
    ledger.ingest(beside(ledger, "r1"))

    assert first_calls(ledger) == {("used_tool", "told"): 1, ("used_tool", "ran"): 1}


def test_an_attempt_without_calls_on_record_is_unknown_and_not_free_of_a_behaviour(ledger):
    trial(job := beside(ledger, "job"), "called", ["ls"])
    trial_with(job, "silent", {"agent/claude-code.txt": [init()]})
    ledger.ingest(job)

    query = "select task_id, is_seen from behaviour_values where behaviour = 'ran_tests'"
    assert ledger.sql(query).rows() == [("called", False)]
