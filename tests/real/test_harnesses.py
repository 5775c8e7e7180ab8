import json
import shutil

import pytest

SPENT = "select sum(input_tokens), sum(cached_input_tokens), sum(output_tokens) from token_usage"


def calls_by_name(ledger):
    return dict(ledger.sql("select tool, count(*) from tool_calls group by tool").rows())


@pytest.mark.parametrize("name", ["baseline.eval", "with_search.eval"])
def test_an_inspect_log_gives_what_inspects_own_readers_do(ledger, shared, name):
    folder = shared / "transcripts/inspect"
    expected = json.loads((folder / "expected.json").read_text())["logs"][name]

    assert ledger.ingest(folder / name).problems == []

    samples = ledger.sql("""
        select outcomes.arm, task_id, score, is_error, count(tool)
        from outcomes left join tool_calls using (lane_id, task_id)
        group by outcomes.arm, task_id, lane_id, score, is_error order by task_id, lane_id
    """)
    assert samples.rows() == [
        (expected["arm"], s["id"], {"C": 1, "I": 0}.get(s["score"]), s["errored"], s["tool_calls"])
        for s in expected["samples"]
    ]
    assert calls_by_name(ledger) == expected["tool_calls_by_name"]
    assert len(ledger.sql("from tool_calls where is_failed")) == expected["failed_calls"]
    (usage,) = expected["model_usage"].values()
    cached = usage["input_tokens_cache_read"]
    spent = (usage["input_tokens"] + cached, cached, usage["output_tokens"])
    assert ledger.sql(SPENT).row(0) == spent


def test_two_inspect_logs_compare_with_only_a_baseline(ledger, shared):
    ledger.ingest(shared / "transcripts/inspect")

    assert ledger.compare("baseline").filter("is_headline")["arm"].unique().to_list() == [
        "with_search"
    ]


def test_a_harbor_trial_gives_its_stated_figures(ledger, shared):
    folder = shared / "transcripts/harbor"
    expected = json.loads((folder / "expected.json").read_text())["samples"]["trial"]

    assert ledger.ingest(folder).problems == []

    assert ledger.sql("select task_id, score, is_valid from outcomes").rows() == [
        (expected["task"], expected["rewards"]["reward"], True)
    ]
    assert calls_by_name(ledger) == expected["tool_calls_by_name"]
    failed = ledger.sql("select call_id from tool_calls where is_failed")["call_id"]
    assert failed.to_list() == expected["failed_call_ids"]
    tokens = [expected["tokens"][key] for key in ("input_total", "input_cached", "output")]
    assert list(ledger.sql(SPENT).row(0)) == tokens
    assert ledger.sql("select cost_usd from token_usage").item() == expected["cost_usd"]


def test_the_native_stream_of_that_trial_corrects_its_totals(ledger, shared, tmp_path):
    trial = shutil.copytree(
        shared / "transcripts/harbor/trial", tmp_path / "trial", copy_function=shutil.copyfile
    )
    (trial / "agent").chmod(0o755)
    shutil.copy(shared / "transcripts/claude-code/stream.jsonl", trial / "agent/claude-code.txt")

    ledger.ingest(trial)

    assert ledger.sql(SPENT).row(0) == (64241, 57775, 606)
    assert calls_by_name(ledger) == {"Read": 1, "Write": 1}
