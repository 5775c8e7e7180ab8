import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ledger import LedgerError
from tests.events import assigned, record, reported


@pytest.fixture
def save(tmp_path):
    def write(report):
        path = tmp_path / "report.json"
        path.write_text(json.dumps(report))
        return path

    return write


@pytest.fixture
def scored(ledger):
    record(
        ledger,
        *(assigned(lane, lane[0]) for lane in ("a1", "a2", "b1")),
        *(reported(lane, "t1", score=7, max_score=10) for lane in ("a1", "a2", "b1")),
    )
    return ledger


def test_the_protocols_published_report_reproduces(real, shared, cli):
    published = shared / "rounds/real-world-v2/published-report.json"

    done = cli("reproduce", published, "--ledger", real.path, "--format", "json")

    answer = json.loads(done.stdout)
    assert (done.returncode, answer["differences"]) == (0, [])
    assert answer["compared"] > 300


def test_a_changed_figure_is_listed_with_both_values_and_fails_the_command(scored, save, cli):
    report = scored.report_document("r1")
    report["arms"]["a"]["lanes"] = 3

    done = cli("reproduce", save(report))

    assert done.returncode == 1
    assert "1 differs" in done.stdout
    assert done.stdout.splitlines()[-1].split() == ["arms.a.lanes", "3", "2"]


def test_removed_and_added_arms_lanes_and_counts_are_differences(samples, save):
    report = samples.report_document("sample-03")
    report["arms"]["ledger"] = report["arms"].pop("with_tool")
    report["arms"]["without_tool"]["failure_classes"]["reason"] = 2
    del report["lanes"][0]["event_type_counts"]["lane_assigned"]
    report["lanes"][-1] = report["lanes"][1]

    assert set(samples.reproduce(save(report)).rows()) == {
        ("arms.ledger", "(present)", "(absent)"),
        ("arms.with_tool", "(absent)", "(present)"),
        ("arms.without_tool.failure_classes.reason", "2", "(absent)"),
        ("lanes[control-1].event_type_counts.lane_assigned", "(absent)", "1"),
        ("lanes[control-2 #2]", "(present)", "(absent)"),
        ("lanes[tool-3]", "(absent)", "(present)"),
    }


def test_a_report_is_recomputed_with_the_corrections_up_to_the_head_it_cites(scored, save):
    scored.exclude("r1", lane_id="a2", reason="quota")
    scored.rename_arm("b", "control")
    report = save(scored.report_document("r1"))
    scored.retract("r1", reason="later")

    assert scored.reproduce(report).rows() == []


def test_an_unknown_head_is_announced_and_the_latest_is_used(scored, save, caplog):
    report = scored.report_document("r1")
    report["ledger"]["head"] = "f" * 64

    assert scored.reproduce(save(report)).rows() == []
    assert "which this ledger does not have" in caplog.text


def test_the_report_of_all_rounds_reproduces_but_for_a_removed_row(samples, save, cli):
    rows = json.loads(cli("report", "--ledger", samples.path, "--format", "json").stdout)

    assert samples.reproduce(save(rows[1:])).rows() == [
        ("[sample-01/with_tool]", "(absent)", "(present)")
    ]


def test_figures_come_from_the_raw_bytes_and_not_from_the_typed_columns(scored, save, tmp_path):
    for path in (tmp_path / "ledger").glob("shelf=facts/*.parquet"):
        table = pq.ParquetFile(path).read()
        arms = pa.array([arm and "b" for arm in table["arm"].to_pylist()], table["arm"].type)
        pq.write_table(table.set_column(table.schema.get_field_index("arm"), "arm", arms), path)

    differences = scored.reproduce(save(scored.report_document("r1")))

    assert ("arms.b.lanes", "3", "1") in differences.rows()


@pytest.mark.parametrize(
    "report",
    [[], {}, {"round_id": "r1"}, {"round_id": "r1", "arms": {}}, [{"round_id": "r1", "arm": "a"}]],
    ids=json.dumps,
)
def test_a_file_with_no_figures_is_refused(scored, save, report):
    with pytest.raises(LedgerError, match="no figures"):
        scored.reproduce(save(report))
