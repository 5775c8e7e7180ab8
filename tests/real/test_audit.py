def test_the_real_round_raises_its_known_flaws_and_nothing_else(real):
    flags = real.audit().to_dicts()

    assert [(row["flag"], row["lane_id"], row["task_id"]) for row in flags] == [
        ("one_arm_timings", None, None),
        ("shared_timestamp", "m1nd-2", None),
        ("judge_changed_state", "m1nd-2", "code_review_diff"),
        ("judge_changed_state", "m1nd-2", "repo_architecture_audit"),
        ("missed_key_file", "m1nd-2", "repo_architecture_audit"),
        ("unfound_key_file", None, "docs_drift_check"),
    ]
    details = {row["flag"]: row["detail"] for row in flags}
    assert details["one_arm_timings"].startswith("no_m1nd reported timings")
    assert details["shared_timestamp"].startswith("21 events share one timestamp")
    assert "src/click/parser.py" in details["missed_key_file"]
    assert "docs/complex.rst" in details["unfound_key_file"]


def test_a_flag_about_a_task_points_at_a_line_that_names_it(real, shared):
    flags = [row for row in real.audit().to_dicts() if row["task_id"]]

    assert len(flags) == 4
    for row in flags:
        lines = (shared / "rounds/real-world-v2" / row["source_path"]).read_text().splitlines()
        assert row["task_id"] in lines[row["line_no"] - 1]


def test_a_sibling_protocol_is_audited_by_its_streams_alone(ledger, shared):
    ledger.ingest(shared / "rounds" / "bughunt-tempo")

    assert [(row["flag"], row["lane_id"]) for row in ledger.audit().to_dicts()] == [
        ("rewritten_stream", "audit-03"),
        ("shared_timestamp", "audit-03"),
        ("shared_timestamp", "audit-05"),
        ("shared_timestamp", "audit-06"),
        ("shared_timestamp", "audit-08"),
    ]
