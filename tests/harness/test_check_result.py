import json

import pytest

from ledger.harness.rounds.result_check import check_result

SCHEMA = "m1nd-real-world-agent-lane-result-v0"
CELLS = [{"primary_lane_id": "entry-1", "task_id": task} for task in ("find", "fix")]
VERDICT = {
    "adjudicated_final_state": "success",
    "adjudicated_scores": {"proof": 2},
    "comparability_class": "comparable",
}


def task(task_id="find", **changes):
    return {"task_id": task_id, "final_state": "success", "scores": {"proof": 2}} | changes


def save(path, document):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document))
    return path


@pytest.fixture
def result(tmp_path):
    plan = {
        "round_id": "r1",
        "dimensions": {"proof": 2},
        "lanes": [{"lane_id": "a-1", "arm": "a"}],
        "task_matrix": [{"task": {"task_id": "find"}}, {"task": {"task_id": "fix"}}],
    }
    save(tmp_path / "round.json", plan)
    save(tmp_path / "event-streams" / "a-1.jsonl", {"event_id": "e-1", "proof_ref": "ran"})
    sound = {"schema": SCHEMA, "round_id": "r1", "lane_id": "a-1", "arm": "a"}
    sound["task_results"] = [task(), task("fix")]
    return lambda **changes: save(tmp_path / "lane-results" / "a-1.json", sound | changes)


@pytest.fixture
def judged(tmp_path):
    """What a sandboxed judge sees: its packet and its result."""
    packet = {"blind": True, "dimensions": {"proof": 2}, "adjudication_templates": CELLS}
    save(tmp_path / "operator-only" / "judge-input.json", packet)
    path = tmp_path / "lane-results" / "judge-1.json"
    return lambda *verdicts: save(
        path, {"schema": SCHEMA, "lane_id": "judge-1", "adjudications": verdicts}
    )


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"final_state": "succes"}, '.final_state is "succes". Did you mean success?'),
        ({"scores": {"proof": 3}}, ".scores.proof is 3. Give a whole number from 0 to 2."),
        ({"scores": {"proof": True}}, ".scores.proof is true."),
        ({"scores": {"proof": 1, "flair": 1}}, ".scores.flair is no dimension"),
        ({"files_opened": 3}, ".files_opened is 3. Make it a list."),
        ({"event_refs": ["e-1", "ran", "a-1.jsonl#L1", "a-1.jsonl:2"]}, ".event_refs[3] is"),
    ],
)
def test_a_fault_in_a_task_is_placed_and_explained(result, changes, said):
    (fault,) = check_result(result(task_results=[task(**changes), task("fix")]))

    assert str(fault).startswith(f"task_results[0]{said}")


def test_wrong_ids_and_tasks_are_all_reported(result):
    faults = check_result(result(schema="mine", lane_id="b", task_results=[task(), task("fx")]))

    places = ["schema", "lane_id", "task_results[1].task_id", "task_results"]
    assert [fault.where for fault in faults] == places


def test_the_template_fails_and_a_filled_result_passes(cli, result):
    blank = [task(name, scores={"proof": 0}) for name in ("find", "fix")]

    done = cli("check-result", result(task_results=blank), "--json")

    assert done.returncode == 1
    assert json.loads(done.stdout)["faults"][0]["problem"] == "is still the template"
    assert cli("check-result", result()).returncode == 0


def test_a_judge_is_checked_against_its_packet_alone(judged):
    assert check_result(judged(*(cell | VERDICT for cell in CELLS))) == []

    (fault,) = check_result(judged(CELLS[0] | VERDICT))
    assert fault.problem == "lacks entry-1 on fix"


def test_a_judges_own_key_is_given_its_right_name(judged):
    own = CELLS[1] | VERDICT
    own["scores"] = own.pop("adjudicated_scores")

    (fault,) = check_result(judged(CELLS[0] | VERDICT, own))

    assert fault.fix == "Rename scores to adjudicated_scores."


def test_the_real_rounds_results_pass(shared):
    results = (shared / "rounds" / "real-world-v2" / "lane-results").glob("*.json")

    assert [check_result(path) for path in results] == [[]] * 7
