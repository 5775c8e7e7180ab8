import json
from collections import Counter

import pytest

SAMPLES = [
    ("claude-code", "stream.jsonl"),
    ("claude-code", "session.jsonl"),
    ("codex", "exec.jsonl"),
    ("codex", "rollout.jsonl"),
]


@pytest.mark.parametrize(("agent", "name"), SAMPLES)
def test_a_real_transcript_gives_its_expected_figures(ledger, shared, agent, name):
    folder = shared / "transcripts" / agent
    expected = json.loads((folder / "expected.json").read_text())["samples"][name]

    summary = ledger.ingest(folder / name)

    assert not summary.problems
    calls = ledger.sql("select tool, call_id, is_failed from tool_calls").rows()
    assert len(calls) == expected["tool_calls"]
    assert Counter(tool for tool, _, _ in calls) == expected["tool_calls_by_name"]
    assert [call_id for _, call_id, failed in calls if failed] == expected["failed_call_ids"]
    assert sum(failed is None for _, _, failed in calls) == expected["unfinished_calls"]
    tokens = expected["tokens"]
    assert ledger.sql(
        "select input_tokens, cached_input_tokens, output_tokens, cost_usd from token_usage"
    ).rows() == [
        (tokens["input_total"], tokens["input_cached"], tokens["output"], expected["cost_usd"])
    ]
