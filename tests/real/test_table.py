import polars as pl
import pytest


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


def counted(frame):
    return frame.group_by("arm", "task").agg(passes=pl.sum("passed"), trials=pl.len())


@pytest.mark.parametrize(
    "reshape",
    [
        lambda frame: frame.pivot("arm", index=["task", "trial"], values="passed"),
        lambda frame: frame.pivot("task", index=["arm", "trial"], values="passed"),
        counted,
    ],
    ids=["a column for each arm", "a column for each task", "passes of trials"],
)
def test_a_reshaped_study_gives_its_own_counts(shared, ledger, tmp_path, reshape):
    study = pl.read_csv(shared / "rounds/metr.csv")
    reshape(study).write_parquet(tmp_path / "metr.parquet")

    assert ledger.ingest(tmp_path / "metr.parquet").problems == []
    found = ledger.sql("select arm, success_count, valid_count from arm_scores order by arm")
    assert found.rows() == study.group_by("arm").agg(pl.sum("passed"), pl.len()).sort("arm").rows()
