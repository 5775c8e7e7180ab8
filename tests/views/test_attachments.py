from tests.agent_logs import write
from tests.events import assigned, checked, judged, record, reported
from tests.ingest import nixbench_runs
from tests.ingest.harbor_jobs import write_regrade
from tests.ingest.inspect_logs import header, sample, write_eval
from tests.views.transcripts import beside, ctrf, trial_with

JUNIT = """<?xml version="1.0"?>
<testsuites><testsuite>
  <testcase classname="cart" name="adds"/>
  <testcase classname="cart" name="totals"><failure message="1 != 2">line 7</failure></testcase>
  <testcase classname="cart" name="loads"><error message="no module"/></testcase>
  <testcase name="slow"><skipped/></testcase>
</testsuite></testsuites>
"""


def of_attempts(ledger, view, columns):
    source = f"{view} join (select attempt_id, task_id from attempts) using (attempt_id)"
    return ledger.sql(f"select task_id, {columns} from {source} order by all").rows()


def test_ctrf_gives_each_test_once_and_a_shared_name_fails_if_one_does(ledger):
    report = ctrf(adds="passed", later="pending", totals="passed")
    failure = {"name": "totals", "status": "failed", "message": "1 != 2", "trace": "line 7"}
    report["results"]["tests"].append(failure)
    files = {"verifier/ctrf-report.json": report, "verifier/junit.xml": JUNIT}
    ledger.ingest(trial_with(beside(ledger, "job"), "t", files))

    assert of_attempts(ledger, "test_results", "test, status, message") == [
        ("t", "adds", "passed", None),
        ("t", "later", "skipped", None),
        ("t", "totals", "failed", "1 != 2\nline 7"),
    ]


def test_junit_counts_an_error_as_a_failure(ledger):
    ledger.ingest(trial_with(beside(ledger, "job"), "t", {"verifier/junit.xml": JUNIT}))

    assert of_attempts(ledger, "test_results", "test, status, message") == [
        ("t", "cart::adds", "passed", None),
        ("t", "cart::loads", "failed", "no module"),
        ("t", "cart::totals", "failed", "1 != 2\nline 7"),
        ("t", "slow", "skipped", None),
    ]


def test_a_broken_report_and_the_agents_own_give_no_tests(ledger):
    job = beside(ledger, "job")
    trial_with(job, "cut", {"verifier/junit.xml": JUNIT[:99], "verifier/ctrf.json": '{"resu'})
    trial_with(job, "own", {"agent/ctrf.json": ctrf(adds="passed")})
    trial_with(job, "whole", {"verifier/ctrf.json": ctrf(adds="failed")})
    ledger.ingest(job)

    assert of_attempts(ledger, "test_results", "test, status") == [("whole", "adds", "failed")]


def test_each_step_of_a_trial_keeps_its_own_report(ledger):
    files = {
        "steps/one/verifier/ctrf.json": ctrf(adds="failed"),
        "steps/two/verifier/junit.xml": '<testsuite><testcase name="adds"/></testsuite>',
    }
    ledger.ingest(trial_with(beside(ledger, "job"), "t", files))

    found = of_attempts(ledger, "test_results", "test, status")
    assert found == [("t", "one/adds", "failed"), ("t", "two/adds", "passed")]


def test_a_regrade_brings_its_own_tests(ledger):
    jobs = beside(ledger, "jobs")
    first = trial_with(jobs / "first", "t", {"verifier/ctrf.json": ctrf(adds="passed")})
    again = write_regrade(jobs / "again", first, 2, 0)
    write(again / "verifier/ctrf.json", ctrf(adds="failed"))
    ledger.ingest(jobs)

    assert of_attempts(ledger, "test_results", "test, status") == [("t", "adds", "failed")]


def test_nixbench_lists_its_criteria_and_notes_once_though_two_files_hold_them(ledger):
    detail = {"criteria": {"builds": True, "pure": False}, "notes": ["reads $HOME"]}
    results = [
        nixbench_runs.result("t1", False, score_detail=detail),
        nixbench_runs.result("t2", True, passed_criteria=["builds"]),
    ]
    nixbench_runs.write_run(run := beside(ledger, "results/run-1"), results)
    for name in ("diff.patch", "check.log"):
        write(run / "t1" / name, "text\n")
    ledger.ingest(run.parent)

    assert of_attempts(ledger, "test_results", "test, status") == [
        ("t1", "builds", "passed"),
        ("t1", "pure", "failed"),
        ("t2", "builds", "passed"),
    ]
    assert of_attempts(ledger, "attempt_notes", "author, note") == [
        ("t1", "check", "- reads $HOME")
    ]
    assert of_attempts(ledger, "attempt_files", "part") == [
        *(("t1", "check_log"), ("t1", "diff"), ("t1", "other"), ("t2", "other"))
    ]


def test_a_trial_owns_the_files_of_its_folder_and_its_exception_is_a_note(ledger):
    job, fault = beside(ledger, "job"), {"exception_type": "Oops", "exception_message": "no disk"}
    trial_with(job, "t1", {"verifier/test-stdout.txt": "1 passed\n", "agent/a/b.diff": "+\n"})
    trial_with(job, "t2", {"verifier/ctrf.json": ctrf()}, exception_info=fault)
    ledger.ingest(job)

    parts = [row for row in of_attempts(ledger, "attempt_files", "part") if row[1] != "other"]
    assert parts == [("t1", "check_log"), ("t1", "diff"), ("t2", "test_report")]
    assert of_attempts(ledger, "attempt_notes", "author, note") == [
        ("t2", "check", "Oops: no disk")
    ]


def test_inspects_explanations_and_errors_are_notes(ledger):
    scores = {"match": {"value": "I", "explanation": "attachment://k"}}
    samples = (
        sample("t1", scores=scores, attachments={"k": "It said 3."}),
        sample("t2", scores={}, error={"message": "sandbox died"}),
        sample("t3"),
    )
    ledger.ingest(write_eval(beside(ledger, "logs/a.eval"), header(), *samples))

    assert of_attempts(ledger, "attempt_notes", "author, note") == [
        ("t1", "check", "match: It said 3."),
        ("t2", "check", "sandbox died"),
    ]


def test_a_second_verdict_replaces_the_note_of_the_first(ledger):
    own = reported("a", "t", final_state="success", notes="Easy.")
    record(
        ledger, assigned("a", "plain"), own, judged("a", "t", final_state="success", notes="Ok.")
    )

    record(ledger, judged("a", "t", final_state="failed", notes="Wrong file."))

    assert of_attempts(ledger, "attempt_notes", "author, note") == [
        ("t", "judge", "Wrong file."),
        ("t", "self", "Easy."),
    ]


def test_a_round_folder_gives_a_lanes_diff_to_each_task_and_a_check_log_to_one(ledger):
    record(ledger, *(checked(lane, t, passed=True) for lane in "ab" for t in ("t1", "t2")))
    folder = beside(ledger, "r1")
    write(folder / "event-streams/a.jsonl", {"type": "search"})
    for name in ("lane-diffs/a/shop.patch", "operator-only/check-logs/a/t2.log"):
        write(folder / name, "text\n")
    ledger.ingest(folder)

    found = of_attempts(ledger, "attempt_files", "part")
    assert found == [("t1", "diff"), ("t2", "check_log"), ("t2", "diff")]


def test_the_judges_notes_of_a_real_round_reach_every_attempt(real):
    query = "select author, count(distinct attempt_id) from attempt_notes group by all order by all"

    assert real.sql(query).rows() == [("judge", 60), ("self", 60), ("task", 60)]
