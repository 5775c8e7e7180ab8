"""A score is Inspect's own, or ingest says why ours differs."""

import math

import pytest

from ingest.discovery import find
from ingest.source import Given
from tests.ingest.inspect_logs import header, sample, scores, write_eval


def figures(scorer="match", name=None, reducer=None, **metrics):
    stated = {key: {"value": value} for key, value in metrics.items()}
    return {"scorer": scorer, "name": name or scorer, "reducer": reducer, "metrics": stated}


def found(path, **given):
    (source,) = find(path, Given(**given))
    return source


def test_letters_words_and_numbers_are_scores_out_of_one(ledger, tmp_path):
    values = ["C", "P", "I", "N", True, 0.25, "Yes", "0.75", math.nan]
    samples = [sample(number, value) for number, value in enumerate(values)]

    assert ledger.ingest(write_eval(tmp_path / "a.eval", header(), *samples)).problems == []

    assert [score for _, score, _ in scores(ledger)] == [1, 0.5, 0, 0, 1, 0.25, 1, 0.75, None]


@pytest.mark.parametrize(("metric", "score"), [("accuracy", 0), ("frequency", None)])
def test_an_odd_value_is_zero_only_where_inspects_mean_took_it_so(ledger, tmp_path, metric, score):
    head = header() | {"results": {"scores": [figures(**{metric: 0})]}}
    log = write_eval(tmp_path / "a.eval", head, sample("a", "c"), sample("b", [1, 1]))

    ledger.ingest(log)

    assert [value for _, value, _ in scores(ledger)] == [score, score]
    assert '2 of 2 scores, such as "c"' in found(log).notes[0]


def test_a_sample_scored_in_spite_of_an_error_counts_unless_it_was_cancelled(ledger, tmp_path):
    crashed = sample("a", "I", error={"message": "RuntimeError('boom')"})
    cancelled = sample("b", "I", error={"message": "CancelledError('by scope')"})

    ledger.ingest(write_eval(tmp_path / "a.eval", header(), crashed, cancelled))

    assert scores(ledger) == [("a", 0, False), ("b", 0, True)]


def test_a_crash_a_refusal_and_a_limit_are_endings(ledger, tmp_path):
    samples = [
        sample("a", error={"message": "boom"}),
        sample("b", output={"choices": [{"stop_reason": "content_filter"}]}),
        sample("c", limit={"type": "token"}),
        sample("d"),
    ]
    ledger.ingest(write_eval(tmp_path / "a.eval", header(), *samples))

    endings = "select body ->> 'ending' from current_facts where kind = 'attempt_seen'"
    assert ledger.sql(f"{endings} order by task_id").to_series().to_list() == [
        "crashed",
        "refused",
        "limit",
        None,
    ]


def test_a_sample_that_was_stopped_early_is_not_missing(ledger, tmp_path):
    stopping = {"early_stops": [{"id": "b", "epoch": 1}]}
    head = header(dataset={"sample_ids": ["a", "b"]})
    head["results"] = {"total_samples": 2, "early_stopping": stopping}
    log = write_eval(tmp_path / "a.eval", head, sample("a"))

    ledger.ingest(log)

    assert scores(ledger) == [("a", 1, False)]
    assert found(log).totals.attempt_count == 1


def test_a_log_kept_without_samples_says_so_and_adds_no_errors(ledger, tmp_path):
    log = write_eval(tmp_path / "a.eval", header(dataset={"sample_ids": ["a"]}))

    ledger.ingest(log)

    assert scores(ledger) == []
    assert "holds no samples" in found(log).notes[0]


@pytest.fixture
def several(tmp_path):
    marks = {"style": {"value": 0.1}, "rubric": {"value": {"speed": 0.2, "proof": 0.3}}}
    head = header()
    head["results"] = {
        "headline": {"scorer": "rubric", "score": "proof", "metric": "mean"},
        "scores": [figures("style", mean=0.1), figures("rubric", "proof", mean=0.3)],
    }
    return write_eval(tmp_path / "a.eval", head, sample("a", scores=marks))


@pytest.mark.parametrize(
    ("name", "score"), [(None, 0.3), ("style", 0.1), ("speed", 0.2), ("rubric/speed", 0.2)]
)
def test_the_headline_is_the_score_unless_another_is_picked(ledger, several, name, score):
    ledger.ingest(several, score=name)

    assert scores(ledger) == [("a", score, False)]


@pytest.mark.parametrize("name", ["stile", "rubric"])
def test_a_name_that_picks_no_one_score_is_a_problem_that_lists_them(ledger, several, name):
    (problem,) = ledger.ingest(several, score=name).problems

    assert "one of style, rubric/speed, rubric/proof" in problem


def test_the_other_scores_are_named_and_totals_follow_the_choice(several):
    assert "--score picks another" in found(several).notes[0]
    assert found(several).totals.mean_score == 0.3
    assert found(several, score="style").totals.mean_score == 0.1


def test_marks_above_one_have_no_scale_until_one_is_given(ledger, tmp_path):
    log = write_eval(tmp_path / "a.eval", header(), sample("a", 1), sample("b", 10))
    verdicts = "select score, max_score, is_success from outcomes where is_valid order by task_id"

    ledger.ingest(log)
    assert ledger.sql(verdicts).rows() == [(1, None, None), (10, None, None)]
    assert "--max-score" in found(log).notes[0]

    ledger.ingest(log, max_score=10)
    assert ledger.sql(verdicts).rows() == [(1, 10, False), (10, 10, True)]


def test_grades_stay_out_of_one_whatever_scale_is_given(ledger, tmp_path):
    ledger.ingest(write_eval(tmp_path / "a.eval", header(), sample("a")), max_score=10)

    assert ledger.sql("select max_score, is_success from outcomes").rows() == [(1, True)]


@pytest.mark.parametrize(
    ("stated", "method"),
    [
        (figures(reducer="max", accuracy=1), "the max of each sample's 2 epochs"),
        (figures(f1=1), "its metric f1"),
    ],
)
def test_totals_say_what_the_logs_figure_is_if_it_is_no_mean(tmp_path, stated, method):
    head = header(config={"epochs": 2}) | {"results": {"scores": [stated]}}
    log = write_eval(tmp_path / "a.eval", head, sample("a"), sample("a", "I", epoch=2))

    assert (found(log).totals.mean_score, found(log).totals.method) == (1, method)
