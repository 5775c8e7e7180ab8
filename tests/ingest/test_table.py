import pytest

CLEAN = "model,trial,task,passed,score,max_score\na,1,t1,true,7.5,10\nb,1,t1,false,2,10\n"
RESULT = [("a", "a/1", "t1", True, 7.5), ("b", "b/1", "t1", False, 2.0)]
OUTCOMES = "select arm, lane_id, task_id, is_success, score from outcomes order by all"


@pytest.fixture
def ingest(ledger, tmp_path):
    """Ingest a table, and give what was wrong with it."""

    def run(text, name="results.csv", **flags):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        report = ledger.ingest(tmp_path / name, **flags)
        return "\n".join(map(str, report.problems))

    return run


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",1,", ",1.0,"),
        "\ufeffsep=;\r\n" + CLEAN.replace(",", ";").replace(".", ",").replace("\n", ";\r\n"),
        "Results, May\n\n" + CLEAN.replace(",", " \t ").replace("true", "YES") + "\t\t\n",
        CLEAN.replace("model,trial,task", "Agent,Epoch,Task ID").replace("false", "0"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(ledger, ingest, text):
    assert ingest(text) == ""
    assert ledger.sql(OUTCOMES).rows() == RESULT


def test_an_error_or_a_blank_is_not_a_zero(ledger, ingest):
    ingest("arm,task,passed,error,cost\na,t1,,,\na,t2,false,quota,\na,t3,no,,0.5\n")

    found = ledger.sql("select is_valid, is_error from outcomes order by task_id")
    assert found.rows() == [(False, True), (False, True), (True, False)]
    assert ledger.sql("select task_id, cost_usd from token_usage").rows() == [("t3", 0.5)]


def test_a_blank_score_is_not_filled_in_from_the_verdict(ledger, ingest):
    ingest(CLEAN.replace("false,2", "false,"))

    assert ledger.sql("select arm from outcomes where is_valid").rows() == [("a",)]


def test_each_scorer_has_an_outcome_and_tokens_count_once(ledger, ingest):
    rows = "".join(f"a,t,{scorer},1,50\n" for scorer in ("check", "judge", "self"))

    assert ingest("arm,task,scorer,pass,input_tokens\n" + rows) == ""
    found = ledger.sql("select scorer from outcomes where is_valid and is_success order by all")
    assert found.rows() == [("check",), ("judge",), ("self",)]
    assert ledger.sql("select input_tokens from token_usage").rows() == [(50,)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('arm,task,score\na,t,"1,234"\n', '"1,234", which could be thousands or decimals'),
        ("arm;task;score\na;t;1.234\n", "write 1234 for thousands"),
        ('arm,task,pass,note\na,t,1,"oh\na,u,0,\n', "quote on line 2 that never closes"),
        ("arm,task,score\na,t,1,5\n", "more cells than the header"),
        ("arm,task,passed\na,t,maybe\n", "write true or false"),
        ("arm,task,passed\n,t,1\n", "has no arm"),
        ("arm,score\na,1\n", "has no task column"),
        (CLEAN.encode("utf-16"), "is not UTF-8"),
    ],
)
def test_what_cannot_be_read_is_named(ingest, text, message):
    assert message in ingest(text)


def test_a_repeated_row_is_named_and_deleting_it_is_a_revision(ledger, ingest):
    assert "repeats lane a/1 and task t1 of line 2" in ingest(CLEAN + "a,1,t1,false,0,10\n")
    assert ledger.sql(OUTCOMES).rows() == RESULT

    assert ingest(CLEAN) == ""
    assert ledger.sql("select count(*) from problems").rows() == [(0,)]


def test_new_flags_revise_the_same_bytes_and_then_hold(ledger, ingest):
    ingest(CLEAN)

    ingest(CLEAN, columns={"score": "max_score", "max_score": "max_score"})
    ingest(CLEAN, design="lanes")
    ingest(CLEAN)

    assert ledger.sql("select score from outcomes").rows() == [(10,), (10,)]
    assert ledger.sql("select design from rounds").rows() == [("lanes",)]


def test_a_table_is_shared_among_the_rounds_that_it_names(ledger, ingest):
    ingest("round,arm,task,passed\nr1,a,t,1\nr2,a,t,0\n")

    found = ledger.sql("select round_id, is_success from outcomes order by all")
    assert found.rows() == [("r1", True), ("r2", False)]


def test_two_tables_meet_in_a_given_round(ledger, ingest):
    ingest("task,passed\nt,1\n", name="a.csv", round_id="r", arm="a")
    ingest("task,passed\nt,1\n", name="b.csv", round_id="r", arm="b")

    found = ledger.sql("select round_id, arm from outcomes order by all")
    assert found.rows() == [("r", "a"), ("r", "b")]


def test_a_long_cell_costs_no_result(ledger, ingest):
    assert ingest(f"arm,task,passed,log\na,t,1,{'1' * 200_000}x\n") == ""
    assert ledger.sql("select is_success from outcomes").rows() == [(True,)]


def test_tokens_that_are_all_zero_are_unknown(ledger, ingest):
    rows = "a,t1,1,0,0,0\na,t2,1,0,0,2\na,t3,1,9,0,0\n"
    ingest("arm,task,passed,input_tokens,output_tokens,cost\n" + rows)

    query = "select task_id, input_tokens, output_tokens, cost_usd from token_usage order by all"
    assert ledger.sql(query).rows() == [("t2", None, None, 2), ("t3", 9, 0, 0)]


def test_a_judge_who_gave_no_score_does_not_exclude_the_check(ledger, ingest):
    ingest("arm,task,scorer,score,max_score\na,t,check,1,1\na,t,judge,,10\n")

    assert ledger.sql("select scorer from outcomes where is_valid").rows() == [("check",)]
