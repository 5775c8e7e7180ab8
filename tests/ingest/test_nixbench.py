from ingest.discovery import find
from ingest.source import Given, LeftOut
from tests.ingest.nixbench_runs import result, write, write_run


def test_a_run_counts_once_whichever_of_its_files_there_are(ledger, tmp_path):
    results = [result("a", True), result("b", False)]
    write_run(tmp_path / "results/1", results, series="fast")
    write_run(tmp_path / "results/2", results, with_files=False, series="fast")
    write_run(tmp_path / "results/3", results[:1], with_summary=False)

    assert ledger.ingest(tmp_path / "results").problems == []

    assert len(ledger.sql("from events where kind = 'check_result'")) == 5
    rates = "select arm, attempt_count, pass_count from check_rates where grouped_by = 'all'"
    assert ledger.sql(rates).rows() == [("fast", 5, 3)]
    trials = "select trial_count, left_out_count, mean from check_studies where estimate ^@ 'pass'"
    assert ledger.sql(trials).rows() == [(2, 1, 1)]


def test_a_broken_evaluator_is_not_the_agents_failure(ledger, tmp_path):
    newer = {"measurement_status": "invalid", "invalid_reason": "agent-transport-error"}
    write_run(tmp_path / "1", [result("a", False, returncode=127), result("b", False, **newer)])

    ledger.ingest(tmp_path / "1")

    assert ledger.sql("select exclusion_reason from outcomes order by task_id").rows() == [
        ("not measured: evaluator-error",),
        ("not measured: agent-transport-error",),
    ]


def test_a_study_without_its_runs_is_read_from_its_observations(ledger, tmp_path):
    seen = {
        "task_id": "a",
        "measurement_status": "valid",
        "passed": True,
        "score": 70,
        "max_score": 100,
    }
    metadata = {"corpus_id": "set", "corpus_digest": "f" * 64, "model": "m"}
    trials = [{"run_id": "r", "observations": [seen]}]
    write(tmp_path / "s/summary.json", {"study_id": "s", "metadata": metadata, "trials": trials})

    ledger.ingest(tmp_path / "s/summary.json")

    found = ledger.sql("select round_id, arm, lane_id, score from outcomes")
    assert found.rows() == [("set-ffffffffffff", "m", "r", 70)]


def test_validation_tells_of_the_corpus_and_makes_no_arm(ledger, tmp_path):
    def tried(solution, **passes):
        results = [result(task, passed, solution_mode=solution) for task, passed in passes.items()]
        write_run(tmp_path / "results" / solution, results)

    tried("reference", good=True, hard=False, easy=True)
    tried("starter", good=False, hard=False, easy=True)
    ledger.ingest(tmp_path / "results")

    health = "select task_id, starter_is_rejected, concern from corpus_health order by task_id"
    assert ledger.sql(health).rows() == [
        ("easy", False, "starter_passes"),
        ("good", True, None),
        ("hard", None, "reference_fails"),
    ]
    assert ledger.sql("from lanes").is_empty()


def test_real_builds_are_reported_and_compared_apart(ledger, tmp_path):
    for arm, passed in (("x", True), ("y", False)):
        results = [result("a", True), result("b", True), result("slow", passed, real_build=True)]
        write_run(tmp_path / "results" / arm, results, arm=arm)
    ledger.ingest(tmp_path / "results")

    assert ledger.compare("y")["difference"][0] == 0
    assert ledger.compare("y", real_builds="only")["difference"][0] == 100
    rates = "from check_rates where grouped_by = 'all' and arm = 'y' order by is_real_build"
    assert ledger.sql(rates)["pass_rate"].to_list() == [1, 0]


def test_runs_of_different_tasks_are_not_whole_trials(ledger, tmp_path):
    for task in "ab":
        write_run(tmp_path / "results" / task, [result(task, True)], arm="x")
    ledger.ingest(tmp_path / "results")

    counts = ledger.sql("select distinct trial_count, left_out_count from check_studies")
    assert counts.rows() == [(0, 2)]


def test_commits_meet_in_a_round_unless_they_have_other_numbers_of_tasks(ledger, tmp_path):
    for commit, tasks in (("c1", "ab"), ("c2", "ab"), ("c3", "abc")):
        results = [result(task, True) for task in tasks]
        write_run(tmp_path / "results" / commit, results, corpus_revision=commit)

    ledger.ingest(tmp_path / "results")

    assert ledger.sql("select round_id, count(*) from lanes group by all order by all").rows() == [
        ("nixbench-2-tasks", 2),
        ("nixbench-3-tasks", 1),
    ]


def test_a_study_without_runs_or_observations_states_what_is_missing(tmp_path):
    trials = [{"run_id": name, "task_count": 2, "score": 100} for name in "12"]
    write(tmp_path / "studies/s/summary.json", {"study_id": "s", "trials": trials})
    (tmp_path / "1").mkdir()

    (study,) = find(tmp_path / "studies/s", Given())

    assert (study.totals.attempt_count, study.totals.mean_score) == (2, 50)
    assert "no results for 1 of its 2 trials" in study.notes[0]


def test_what_lies_deep_in_a_run_is_counted_as_left_out(tmp_path):
    write_run(tmp_path / "1", [result("a", True)])
    write(tmp_path / "1/a/work/build/out.json", {})

    left_out = [each.origin for each in find(tmp_path / "1", Given()) if isinstance(each, LeftOut)]

    assert left_out == [str(tmp_path / "1/a/work/build/out.json")]
