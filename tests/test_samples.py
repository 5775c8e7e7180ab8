import json
import math
import re
from datetime import datetime
from pathlib import Path
from statistics import mean, stdev

import pytest

from data.generator import SAMPLES, Flaw, write_round, write_samples

DATA = Path(__file__).parents[1] / "data"
ROUNDS = DATA / "rounds"
CLEAN_ROUNDS = [round_id for round_id, flaws in SAMPLES.items() if not flaws]


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def document(path):
    return json.loads(path.read_bytes())


def lanes(folder):
    """Each lane's result, with the events of its stream."""
    for path in sorted(folder.glob("lane-results/*.json")):
        result = document(path)
        lines = (folder / result["event_log_path"]).read_bytes().splitlines()
        yield result, [json.loads(line) for line in lines]


def verdicts(folder):
    return document(folder / "lane-results/judge-1.json").get("adjudications", [])


def test_the_committed_samples_are_what_the_generator_writes(tmp_path):
    write_samples(tmp_path)

    assert files(ROUNDS) == files(tmp_path), "run `python -m data.generator`"


@pytest.mark.parametrize("round_id", SAMPLES)
def test_every_round_is_marked_synthetic(round_id):
    assert document(ROUNDS / round_id / "round.json")["synthetic"] is True


def test_every_flaw_has_a_sample_and_the_readme_says_which():
    readme = (DATA / "README.md").read_text(encoding="utf-8")

    listed = re.findall(r"^\| `(sample-\d+)` \| `(\w+)`", readme, re.MULTILINE)

    assert listed == [(round_id, flaw) for round_id, flaws in SAMPLES.items() for flaw in flaws]
    assert {flaw for _, flaw in listed} == set(Flaw)


@pytest.mark.parametrize("flaw", Flaw)
def test_every_flaw_leaves_a_mark(tmp_path, flaw):
    write_round(tmp_path / "clean", "r", seed=1)
    write_round(tmp_path / "flawed", "r", seed=1, flaws=[flaw])

    assert files(tmp_path / "flawed") != files(tmp_path / "clean")


@pytest.mark.parametrize("round_id", CLEAN_ROUNDS)
def test_a_clean_stream_opens_with_the_harness_and_moves_forward(round_id):
    for result, events in lanes(ROUNDS / round_id):
        times = [datetime.fromisoformat(event["timestamp"]) for event in events]

        assert (events[0]["event_source"], events[0]["event_type"]) == ("harness", "lane_assigned")
        assert times == sorted(set(times))
        assert any("m1nd_tool" in event for event in events) == (result["arm"] == "with_tool")


@pytest.mark.parametrize("round_id", CLEAN_ROUNDS)
def test_a_clean_result_is_backed_by_its_stream_the_key_and_the_judge(round_id):
    folder = ROUNDS / round_id
    answers = document(folder / "operator-only/answer-key.json")["tasks"]
    key_files = {task["task_id"]: task["answer_key"]["expected_files"] for task in answers}
    judged = {(v["primary_lane_id"], v["task_id"]): v for v in verdicts(folder)}

    for result, events in lanes(folder):
        for task in result["task_results"]:
            own = [event for event in events if event.get("task_id") == task["task_id"]]
            verdict = judged[result["lane_id"], task["task_id"]]
            gap = sum(task["scores"].values()) - sum(verdict["adjudicated_scores"].values())

            assert set(task["event_refs"]) <= {event["event_id"] for event in own}
            assert set(key_files[task["task_id"]]) <= set(task["files_opened"])
            assert verdict["adjudicated_final_state"] == task["final_state"]
            assert abs(gap) <= 2
            if task["requires_code_change"]:
                assert [event["event_type"] for event in own[-2:]] == ["patch_write", "test_run"]
                assert own[-1]["exit_code"] == 0


def test_the_judged_rounds_together_resolve_the_true_effect():
    def arm_mean(round_verdicts, prefix):
        return mean(
            sum(verdict["adjudicated_scores"].values())
            for verdict in round_verdicts
            if verdict["primary_lane_id"].startswith(prefix) and not verdict["exclusion_reason"]
        )

    judged = filter(None, (verdicts(ROUNDS / round_id) for round_id in SAMPLES))
    differences = [arm_mean(each, "tool") - arm_mean(each, "control") for each in judged]

    # The 95% interval that stays valid when one looks after every round.
    count = len(differences)
    r = 0.25 / (0.25 + count)
    q = (r * 0.05**2) ** (1 / count)
    half_width = math.sqrt((count - 1) * (1 - q) / (q - r) / count) * stdev(differences)
    assert 0 < mean(differences) - half_width < 1 < mean(differences) + half_width


def test_streams_are_filled_to_exactly_the_length_asked_for(tmp_path):
    write_round(tmp_path, "r", seed=1, task_count=10, events_per_lane=100)

    assert [len(events) for _, events in lanes(tmp_path)] == [100] * 7


@pytest.mark.parametrize("size", [{"task_count": 0}, {"task_count": 11}, {"events_per_lane": 5}])
def test_an_impossible_size_is_refused_before_anything_is_written(tmp_path, size):
    with pytest.raises(ValueError, match=next(iter(size))):
        write_round(tmp_path, "r", seed=1, **size)

    assert files(tmp_path) == {}
