def test_nine_models_compare_on_their_shared_tasks(shared, ledger):
    assert ledger.ingest(shared / "rounds/nixbench-tasks.csv").problems == []

    assert ledger.sql("select count(*) from outcomes where is_valid").rows() == [(249,)]
    compared = ledger.compare("gpt55")
    assert compared["arm"].n_unique() == 8
    assert set(compared["method"]) == {"M3"}


def test_totals_per_run_are_refused_with_the_reason(shared, cli):
    result = cli("ingest", shared / "rounds/nixbench-trials.csv")

    assert result.returncode != 0
    assert "has no task column" in result.stdout + result.stderr
