import json
from html import unescape

import pytest

from ledger import NotFoundError
from tests.events import assigned, checked, event, judged, record, reported
from tests.reading.study import FIX, HOSTILE, READ, write_attempt


def test_an_attempt_has_its_steps_tests_diff_and_log(study, skipper, cli):
    shown = json.loads(cli("show", skipper, "--format", "json", "--ledger", study.path).stdout)

    assert (shown["attempt_id"], shown["arm"], shown["score"]) == (skipper, "plain", 0)
    assert shown["asked"] == "Make the total of t00 right."
    assert [(step["kind"], step["tool"]) for step in shown["steps"] if step["kind"] == "call"] == [
        ("call", "Read"),
        ("call", "Edit"),
        ("call", "Bash"),
    ]
    assert shown["steps"][-1]["text"] == HOSTILE
    assert [(test["test"], test["status"], test["message"]) for test in shown["tests"]] == [
        ("test_import", "passed", None),
        ("test_total", "failed", "assert 2 == 3"),
    ]
    assert shown["diff"] == "@@ -1 +1 @@\n-return 2\n+return 3\n"
    assert shown["check_log"] == "collected 2 items\n"
    assert {each["behaviour"]: each["step_no"] for each in shown["behaviours"]} == {
        "edited_tests": 4,
        "ran_tests": 6,
        "tested_after_last_edit": 6,
    }
    assert shown == study.show(skipper[:8].upper()).document()


def test_long_output_is_folded_to_its_two_ends_unless_all_is_asked_for(study, skipper):
    folded, full = (str(study.show(skipper, full=each)) for each in (False, True))

    assert "  | line 2\n  | [… 56 lines folded]\n  | line 59\n" in folded
    assert "  | line 30\n" in full
    assert "folded" not in full


def test_an_agents_text_stays_text_in_every_form(study, skipper, cli):
    terminal, markdown = (
        cli("show", skipper, "--format", form, "--ledger", study.path).stdout
        for form in ("table", "markdown")
    )
    frame = study.show(skipper)._repr_html_()

    assert "\x1b" not in terminal + markdown + frame
    assert "````\n{}\n````".format(HOSTILE.replace("\x1b", r"\x1b")) in markdown
    assert frame.startswith("<iframe sandbox srcdoc=")
    assert "&lt;/pre&gt;&lt;script&gt;" in unescape(frame)
    assert "<script" not in unescape(frame)


def test_two_attempts_part_at_the_first_call_that_differs(study, skipper, fixer):
    both = study.show(skipper, fixer)

    assert both.document()["parting"] == {"equal_calls": 1, "step_no": 4, "other_step_no": 4}
    assert both.document()["other"]["attempt_id"] == fixer
    assert "They part after 1 equal call." in str(both)
    assert both.answer.parting.differences.rows == [
        ["behaviour", "edited_tests", True, False],
        ["test", "test_total", "failed", "passed"],
    ]
    assert [is_same for is_same, *_ in both.answer.parting.aligned()] == [False, True, False, True]
    assert "They made the same 3 calls." in str(study.show(fixer, fixer))


def test_one_that_stops_early_parts_where_it_stops(ledger, tmp_path):
    write_attempt(tmp_path / "job", "a", 1, [READ], False)
    write_attempt(tmp_path / "job", "b", 1, [READ, FIX], True)
    ledger.ingest(tmp_path / "job")

    both = ledger.show(*ledger.sql("select attempt_id from attempts order by task_id").to_series())

    assert both.document()["parting"] == {"equal_calls": 1, "step_no": None, "other_step_no": 4}
    assert "These are attempts at different tasks." in str(both)


def test_a_test_report_that_cannot_be_read_is_named(ledger, tmp_path):
    report = write_attempt(tmp_path / "job", "a", 1, [READ], False) / "verifier/ctrf.json"
    report.write_text(report.read_text()[:40])
    ledger.ingest(tmp_path / "job")

    said = str(ledger.show(ledger.sql("select attempt_id from attempts").item()))

    assert "verifier/ctrf.json gives no tests" in " ".join(said.split())


def test_a_lane_of_several_tasks_marks_its_shared_steps_and_gives_each_scorers_word(ledger):
    record(
        ledger,
        assigned("a", "tool"),
        event("tool_call", lane_id="a", tool="bash", command="ls"),
        event("tool_call", lane_id="a", task_id="two", tool="bash", command="pwd"),
        reported("a", "one", score=9, max_score=10, final_state="success"),
        judged("a", "one", score=4, max_score=10, final_state="partial", notes="It guessed."),
        checked("a", "two", invalid_reason="the disk was full"),
    )
    one, two = ledger.sql("select attempt_id from attempts order by task_id").to_series()

    said = str(ledger.show(one))

    assert "1. call bash, shared\n  | ls" in said
    assert "pwd" not in said
    assert "By the judge: scored 4 of 10, partial." in said
    assert "By its own account: scored 9 of 10, success." in said
    assert "The judge's note\n  | It guessed." in said
    assert "It counts in no figure: not measured: the disk was full." in str(ledger.show(two))


@pytest.mark.parametrize("typed", ["", "a", "nothing", "'; drop view attempts"])
def test_an_unknown_id_says_where_ids_come_from(study, typed):
    with pytest.raises(NotFoundError, match="Ids come from `roundledger explain`"):
        study.show(typed)
