"""A table in Parquet is the same table."""

from datetime import timedelta
from decimal import Decimal
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ingest import limits
from ledger import Ledger

SECRET = "ghp_" + "a1B2" * 9
OUTCOMES = "select lane_id, task_id, is_success, score from outcomes order by all"
RESULT = [("a/1", "t1", True, 0.1), ("b/1", "t1", False, 1.234)]
FRAME = pl.DataFrame(
    {
        "model": pl.Series(["a", "b"], dtype=pl.Categorical),
        "trial": [1.0, 1.0],
        "task": ["t1", "t1"],
        "passed": [True, False],
        "score": pl.Series([0.1, 1.234], dtype=pl.Float32),
        "seconds": [timedelta(seconds=1.5), None],
        "input_tokens": [Decimal("12.000"), None],
        "tags": [["x"], []],
    }
)


def test_typed_columns_read_as_their_text_would(ledger, tmp_path):
    FRAME.write_parquet(tmp_path / "results.parquet")

    assert ledger.ingest(tmp_path / "results.parquet").problems == []
    assert ledger.sql(OUTCOMES).rows() == RESULT
    assert ledger.sql("select sum(agent_seconds) from lane_runs").rows() == [(1.5,)]
    assert ledger.sql("select input_tokens from token_usage").rows() == [(12,)]


@pytest.mark.parametrize("compression", ["zstd", "uncompressed"])
def test_a_masked_file_can_be_exported_and_ingested_again(ledger, tmp_path, compression):
    leaky = FRAME.with_columns(log=pl.lit(f"saw {SECRET}"), more=pl.lit([SECRET]))
    leaky.write_parquet(tmp_path / "results.parquet", compression=compression)

    assert ledger.ingest(tmp_path / "results.parquet").masked == 4
    ledger.export("results", out=tmp_path / "out")

    exported = pl.read_parquet(tmp_path / "out/results.parquet")
    assert exported.select("log", "more").row(0) == ("saw [masked:github]", ["[masked:github]"])
    assert ledger.ingest(tmp_path / "out").appended == 0
    other = Ledger(tmp_path / "other")
    other.ingest(tmp_path / "out")
    assert other.sql(OUTCOMES).rows() == RESULT


def test_an_export_that_kept_its_secrets_is_masked_whole_when_it_comes_back(ledger, tmp_path):
    leaky = FRAME.rename({"score": "mark"}).with_columns(log=pl.lit(f"saw {SECRET}"))
    leaky.write_parquet(tmp_path / "results.parquet", compression="uncompressed")
    ledger.ingest(tmp_path / "results.parquet", score="mark", keep_secrets=True)
    ledger.export("results", out=tmp_path / "out")

    other = Ledger(tmp_path / "other")

    assert other.ingest(tmp_path / "out").masked == 2
    assert other.sql(OUTCOMES).rows() == RESULT


def test_other_parquet_in_a_folder_is_skipped(ledger, tmp_path):
    (folder := tmp_path / "in").mkdir()
    FRAME.write_parquet(folder / "results.parquet")
    ledger.ingest(folder)
    for number, own in enumerate(Path(ledger.path).rglob("*.parquet")):
        (folder / f"own-{number}.parquet").write_bytes(own.read_bytes())
    pl.DataFrame({"instance_id": ["t"], "difficulty": ["hard"]}).write_parquet(folder / "a.parquet")
    (folder / "cut.parquet").write_bytes((folder / "results.parquet").read_bytes()[:-9])

    summary = ledger.ingest(folder)

    assert (summary.ok, summary.appended) == (True, 0)
    for cause in ("is part of a ledger", "has no verdict", "is not a whole Parquet file"):
        assert cause in "\n".join(summary.warnings)


def test_a_small_file_that_unpacks_past_the_limit_is_refused(ledger, tmp_path):
    log = pa.DictionaryArray.from_arrays([0] * 100_000, ["x" * limits.MIB])
    names = dict.fromkeys(("arm", "task", "passed"), pa.repeat("1", len(log)))
    pq.write_table(pa.table(names | {"log": log}), tmp_path / "results.parquet")

    assert "limit of 128 MiB" in ledger.ingest(tmp_path / "results.parquet").problems[0]
