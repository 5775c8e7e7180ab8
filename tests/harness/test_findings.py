"""How a lane is asked for findings, and what the stock battery expects of them."""

import json

import pytest

from ledger.harness.rounds.battery import load
from ledger.harness.rounds.prompts import TEMPLATES
from ledger.harness.rounds.result_check import check_result
from tests.events import assigned, event, record, reported

RIGHT = {
    "safe_change_plan": {
        "type-tests-assert-void": "index.test-d.ts asserts void twice, so tsd will fail.",
        "declared-type-is-void": "index.d.ts must declare clearQueue as () => number.",
        "count-before-emptying": "Capture queue.size first: it is 0 after the queue is drained.",
        "both-branches-return": "The early return without rejectOnClear must give the count too.",
        "running-calls-not-counted": "Calls that are already running are not counted.",
        "readme-describes-it": "Update the clearQueue section of readme.md.",
    },
    "bounded_refactor_plan": {
        "promise-keeps-async-context": "Keep the promise in enqueue, for AsyncLocalStorage.",
        "setter-drains-in-a-microtask": "The concurrency setter drains in a loop, in a microtask.",
        "capacity-test-is-repeated": "activeCount < concurrency is duplicated in enqueue.",
        "slot-freed-on-failure": "next() must decrement activeCount even if the call throws.",
        "count-rises-on-dequeue": "resumeNext increments activeCount synchronously.",
    },
    "code_review_diff": {
        "no-test-sets-both": "No test sets both homepage and repository, so the suite passes.",
        "changelog-calls-it-a-fallback": "CHANGELOG.md has repository as a fallback for homepage.",
        "repository-printed-beside-homepage": "Repository is now printed even with a homepage.",
    },
    "docs_drift_check": {
        "lazy-group-is-only-an-example": "LazyGroup is an example in docs/complex.md.",
        "help-and-completion-load-commands": "--help calls get_command for every subcommand.",
        "built-in-group-only-looks-up": "Group.get_command only reads self.commands.",
        "needs-a-subclass": "Laziness takes a subclass that overrides get_command.",
    },
}
WRONG = {
    "safe_change_plan": "Make clearQueue return a number in index.js, and add tests.",
    "bounded_refactor_plan": "Move the scheduling into a helper, and run npm test.",
    "code_review_diff": "The homepage and repository lines read better now. I would merge it.",
    "docs_drift_check": "The README is wrong: Click cannot load subcommands lazily.",
}


def matches(ledger, findings):
    """The id that each finding matches under the stock key, by task."""
    lines = [assigned("a", "plain")]
    for task in load("stock").tasks:
        if expected := task.answer_key.model_dump()["expected_findings"]:
            lines.append(event("answer_key", task_id=task.task_id, expected_findings=expected))
            lines.append(reported("a", task.task_id, findings=findings(task)))
    record(ledger, *lines)
    found = {}
    query = "select task_id, expected_id from finding_matches order by finding_no"
    for task_id, expected_id in ledger.sql(query).rows():
        found.setdefault(task_id, []).append(expected_id)
    return found


def test_the_stock_key_tells_right_findings_apart_and_takes_no_vague_one(ledger):
    found = matches(ledger, lambda task: [*RIGHT[task.task_id].values(), WRONG[task.task_id]])

    assert found == {task_id: [*right, None] for task_id, right in RIGHT.items()}
    assert ledger.sql("select distinct finding_recall from finding_recalls").rows() == [(1,)]


def test_a_lane_that_repeats_what_it_was_given_finds_nothing(ledger):
    def given(task):
        supplied = [path.read_text() for path in task.payload_files]
        own = [
            task.task_id,
            task.title,
            task.prompt,
            task.expected_evidence,
            task.payload,
            supplied,
        ]
        return [{"all": own}, TEMPLATES.loader.get_source(TEMPLATES, "lane.md.j2")[0]]

    assert matches(ledger, given) == {task_id: [None, None] for task_id in RIGHT}


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"mode": "review", "findings": []}, None),
        ({"mode": "review", "findings": ["A typo", {"title": "A crash"}]}, None),
        ({"mode": "review"}, None),
        ({"mode": "patch", "findings": None}, None),
        ({"mode": "review", "findings": None}, "findings is still null. List each finding"),
        ({"mode": "patch", "findings": "A typo"}, 'findings is "A typo". List each finding'),
        ({"mode": "docs", "findings": ["A typo", {"title": ""}]}, "findings[1] is"),
    ],
)
def test_check_result_wants_a_list_of_findings(tmp_path, fields, said):
    scores = dict.fromkeys(load("stock").dimensions, 1)
    task = {"task_id": "t", "final_state": "success", "scores": scores, **fields}
    path = tmp_path / "a.json"
    result = {"schema": "m1nd-real-world-agent-lane-result-v0", "lane_id": "a"}
    path.write_text(json.dumps(result | {"task_results": [task]}))

    faults = [str(fault) for fault in check_result(path)]

    assert [said in fault for fault in faults] == ([True] if said else [])
