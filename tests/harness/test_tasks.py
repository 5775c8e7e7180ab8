"""The rules of one attempt, and of validation, on tasks that need only a shell."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ledger import UsageError
from ledger.harness.execution import sandbox
from tests.harness.shell_tasks import CHECK, SOLVE, task

HELPER = (
    f'{sys.executable} "$NIXBENCH_EVALUATOR_EXIT" '
    '"$NIXBENCH_TASK_DIR/metadata.toml" "$NIXBENCH_SCORE_FILE"'
)
CRITERIA = """[
    {id = "works", points = 8, required = true, failure_class = "wrong-value"},
    {id = "tidy", points = 2, required = false, failure_class = "formatting"},
]"""

isolated = pytest.mark.skipif(not sandbox.is_available(), reason="bubblewrap cannot run here")


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def attempt(ledger, command=SOLVE, **options):
    (folder,) = ledger.run_all(agent_cmd=command, **options)["result_dir"]
    return json.loads(Path(folder, "result.json").read_text())


def scoring(payload):
    return f"printf '%s' '{payload}' > \"$NIXBENCH_SCORE_FILE\"\n"


def rubric(works, tidy):
    return scoring(json.dumps({"schema_version": 2, "criteria": {"works": works, "tidy": tidy}}))


@pytest.mark.parametrize(
    ("check", "outcome", "score", "reason"),
    [
        (CHECK, "pass", 10, None),
        (scoring("1"), "pass", 1, None),
        (scoring('{"score": 99}') + "exit 1", "fail", 10, None),
        (scoring("true"), None, 0, "invalid-score-payload"),
        (scoring('{"score": 1, "other": 1e999}'), None, 0, "invalid-score-payload"),
        (
            'echo 5 > five; ln -s "$PWD/five" "$NIXBENCH_SCORE_FILE"',
            None,
            0,
            "invalid-score-payload",
        ),
        ("no-such-program", None, 0, "evaluator-error"),
    ],
)
def test_exit_and_score_file_decide_whatever_the_agent_exits_with(
    ledger, check, outcome, score, reason
):
    task(check=check)

    result = attempt(ledger, f"{SOLVE}; exit 3")

    assert (result["task_outcome"], result["score"], result["invalid_reason"]) == (
        outcome,
        score,
        reason,
    )


@pytest.mark.parametrize(
    ("check", "command", "expected"),
    [
        (rubric(True, False) + HELPER, SOLVE, ("pass", 8, ["formatting"])),
        (rubric(False, True) + HELPER, SOLVE, ("fail", 2, ["wrong-value"])),
        (rubric(False, True), SOLVE, ("exit-criteria-disagreement", 2, [])),
        (rubric(1, True) + HELPER, SOLVE, ("evaluator-error", 0, [])),
        ("true", SOLVE, ("invalid-score-payload", 0, [])),
        (rubric(True, True), "exit 3", ("agent-process-error", 10, [])),
        pytest.param(
            rubric(True, True), "ln -s .. up", ("workspace-escape", 10, []), marks=isolated
        ),
    ],
    ids=["optional", "required", "disagreement", "not-boolean", "no-file", "crash", "escape"],
)
def test_criteria_give_the_score_and_the_failure_classes(ledger, check, command, expected):
    task(check=check, criteria=CRITERIA)

    result = attempt(ledger, command)

    verdict = result["task_outcome"] or result["invalid_reason"]
    assert (verdict, result["score"], result["failure_classes"]) == expected


def test_an_agent_that_times_out_fails_even_with_the_right_answer(ledger):
    task(check="true")

    result = attempt(ledger, "sleep 60", agent_timeout_seconds=0.1)

    assert (result["task_outcome"], result["failure_classes"]) == ("agent-timeout", ["timeout"])
    assert (result["passed"], result["score"], result["agent"]["returncode"]) == (False, 0, 124)


def test_a_plain_nix_error_gives_its_class(ledger):
    task(check="echo \"error: attribute 'x' missing\"; exit 1")

    assert attempt(ledger)["failure_classes"] == ["missing-attr"]


def test_the_diff_applies_to_the_starter(ledger):
    starter = task() / "starter"

    result = attempt(ledger)

    subprocess.run(["git", "apply", result["diff_path"]], cwd=starter, check=True)
    assert (starter / "answer").read_text() == "right\n"
    assert (result["patch_lines"], result["files_changed"]) == (2, ["answer"])


@isolated
def test_the_agent_sees_no_tasks_results_ledger_or_other_attempts(ledger, tmp_path):
    root = task()
    kept = attempt(ledger, keep_workdir=True)["workdir"]
    places = f"{root.parent} {tmp_path}/results {ledger.path} {kept}"

    result = attempt(
        ledger, f"find {places} -type f 2>/dev/null; echo $NIXBENCH_SCORE_FILE$NIXBENCH_TASK_ID"
    )

    assert Path(kept, "answer").exists()
    assert Path(result["agent"]["log_path"]).read_text() == "one\n"


@isolated
def test_a_solution_cannot_borrow_the_reference_while_it_is_evaluated(ledger):
    task(check="sh answer | grep -q right")

    result = attempt(ledger, "echo 'cat $NIXBENCH_TASK_DIR/reference/answer' > answer")

    assert result["task_outcome"] == "fail"


def test_a_changed_evaluator_measures_nothing_even_without_isolation(ledger):
    root = task()

    result = attempt(ledger, f"echo true > {root}/tests/check.sh", isolate=False)

    assert (result["invalid_reason"], result["is_isolated"]) == ("evaluator-changed", False)


def test_a_starter_counts_as_rejected_only_where_the_reference_passes(ledger):
    task("a-sound")
    task("b-rejects-all", "exit 1")
    task("c-accepts-all", "true")
    task("d-hangs", "sleep 60", timeout_seconds="1")

    rows = ledger.validate(solution="starter")

    assert rows.select("verdict", "ok").rows() == [
        ("rejected", True),
        ("unproven: the reference does not pass", False),
        ("passes unsolved", False),
        ("invalid: evaluator-timeout", False),
    ]


def test_a_reference_is_run_again_only_in_another_environment(ledger, monkeypatch):
    task(check=f'test -z "$BROKEN" && {CHECK}')
    ledger.validate()

    assert ledger.validate(solution="starter")["ok"].all()
    assert len(list(Path("results").glob("*/one"))) == 2
    monkeypatch.setenv("BROKEN", "1")
    assert not ledger.validate(solution="starter")["ok"].any()


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"name": '" "'}, "has name"),
        ({"id": '"One"'}, "has id"),
        ({"max_score": None}, "lacks max_score"),
        ({"timeout_seconds": "true"}, "has timeout_seconds"),
        ({"systems": '["any", "any"]'}, "more than once in systems"),
        ({"evaluator": '"../check.sh"'}, "has evaluator"),
        ({"criteria": CRITERIA, "max_score": "5"}, "criteria worth 10"),
        ({"criteria": CRITERIA.replace("true", "false")}, r"criteria\[0\].required"),
    ],
)
def test_a_malformed_task_names_its_file_and_key(ledger, keys, complaint):
    task(**keys)

    with pytest.raises(UsageError, match=f"one/metadata.toml .*{complaint}"):
        ledger.list_tasks()
