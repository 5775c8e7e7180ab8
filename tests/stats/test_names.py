"""Names that mean something: those of control arms, and those of metrics."""

import pytest

from ledger import UsageError
from queries.metrics import METRICS
from tests.events import assigned, checked, event, record, reported

CONTROLS = ["without", "Without-MCP", "withoutTool", "no tool", "NO_skill", "control2", "direct"]
OTHERS = ["north", "directory", "baseline-2", "uncontrolled"]


def test_the_comparison_and_the_audit_agree_on_which_names_are_controls(ledger):
    events = []
    for name in (*CONTROLS, *OTHERS):
        for lane, arm in (("a", name), ("b", "with")):
            events += [
                assigned(lane, arm, round_id=name),
                checked(lane, "t", round_id=name, score=1),
            ]
        events.append(event("tool_call", name, lane_id="a", tool="m1nd"))
    record(ledger, *events)

    def baseline(name):
        try:
            return ledger.compare(rounds=name)["baseline"][0]
        except UsageError:
            return None

    assert [name for name in (*CONTROLS, *OTHERS) if baseline(name) == name] == CONTROLS
    assert sorted(ledger.audit().filter(flag="control_used_tool")["round_id"]) == sorted(CONTROLS)


def test_no_dimension_can_take_the_name_of_a_metric(ledger):
    taken = [name for each in METRICS.values() for name in (each.name, each.alias) if name]
    record(
        ledger, assigned("a", "plain"), reported("a", "t", scores=dict.fromkeys([*taken, "x"], 1))
    )

    cells = ledger.sql("select metric, higher_is_better from metric_cells where metric <> 'score'")

    assert dict(cells.rows()) == dict.fromkeys(
        [*(f"{name}_dimension" for name in taken), "x"], True
    )


@pytest.mark.parametrize(
    ("metric", "expected"),
    [("agent_time", ("recorded", 30, False)), ("agent_time_dimension", ("check", 3, True))],
)
def test_a_dimension_and_the_metric_of_its_name_can_each_be_compared(ledger, metric, expected):
    for lane, arm, points in (("a", "control", 1), ("b", "tool", 4)):
        verdict = checked(lane, "t", scores={"agent_time": points}, agent_seconds=10 * points)
        record(ledger, assigned(lane, arm), verdict)

    found = ledger.compare(metrics=metric).select("scorer", "difference").row(0)
    direction = f"select distinct higher_is_better from metric_cells where metric = '{metric}'"

    assert (*found, ledger.sql(direction).item()) == expected


@pytest.mark.parametrize("name", ["time_to_context", "search_iterations"])
def test_a_dimension_answers_to_its_own_name_while_that_metric_has_no_values(ledger, name):
    for lane, arm, points in (("a", "control", 1), ("b", "tool", 4)):
        record(ledger, assigned(lane, arm), checked(lane, "t", scores={name: points}))

    found = ledger.compare(metrics=name, primary=name).select("metric", "difference").row(0)

    assert found == (f"{name}_dimension", 3)
