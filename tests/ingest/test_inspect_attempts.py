"""Each of Inspect's samples counts once, in its right arm."""

import json

import pytest

from tests.ingest.inspect_logs import arms, at, call, header, sample, scores, write_eval

SPENT = {"lab/m": {"input_tokens": 10}}
either_order = pytest.mark.parametrize("step", [1, -1])


def done(task_id, value="C", **fields):
    ran = {"uuid": f"u-{task_id}", "completed_at": at(1), "model_usage": SPENT}
    return sample(task_id, value, **ran | fields)


def tokens(ledger):
    return ledger.sql("select sum(input_tokens) from token_usage").item()


def flagged(ledger, flag):
    return not ledger.sql(f"from evidence_flags where flag = '{flag}'").is_empty()


def plan(*steps, **config):
    return {"plan": {"steps": list(steps) or [{"solver": "generate"}], "config": config}}


@either_order
def test_a_retry_replaces_the_log_that_it_continues(ledger, tmp_path, step):
    kept, failed = done("a", events=[call("1")]), done("b", scores={}, error="down", uuid="old")
    logs = [
        write_eval(tmp_path / "logs/1.eval", header(created=at(0)), kept, failed),
        write_eval(tmp_path / "logs/2.eval", header(created=at(1)), kept, done("b")),
    ]
    for log in logs[::step]:
        ledger.ingest(log)

    assert scores(ledger) == [("a", 1, False), ("b", 1, False)]
    assert (len(ledger.sql("from tool_calls")), tokens(ledger)) == (1, 20)
    assert ledger.ingest(tmp_path / "logs").appended == 0


@either_order
@pytest.mark.parametrize(
    ("change", "is_error"),
    [
        ({"events": [{"event": "score", "timestamp": at(2)}]}, False),
        ({"events": [{"event": "score_edit", "timestamp": "2025-12-31T23:00:02-01:00"}]}, False),
        ({"invalidation": {"timestamp": at(2)}}, True),
    ],
)
def test_a_rescoring_or_an_edit_replaces_the_original(ledger, tmp_path, change, is_error, step):
    for name, each in zip("12"[::step], [done("a"), done("a", "I", **change)], strict=True):
        write_eval(tmp_path / f"logs/{name}.eval", header(), each)

    ledger.ingest(tmp_path / "logs")

    assert scores(ledger) == [("a", 0, is_error)]


def test_a_log_and_its_conversion_to_json_are_one(ledger, tmp_path):
    write_eval(tmp_path / "logs/a.eval", header(), done("a"))
    (tmp_path / "logs/a.json").write_text(json.dumps(header() | {"samples": [done("a")]}))

    ledger.ingest(tmp_path / "logs")

    assert (scores(ledger), tokens(ledger)) == ([("a", 1, False)], 10)
    assert ledger.ingest(tmp_path / "logs").appended == 0


@either_order
def test_a_merged_log_stands_in_the_place_of_its_shards(ledger, tmp_path, step):
    logs = [write_eval(tmp_path / f"{task}.eval", header(task), done(task)) for task in "ab"]
    merged = header("whole", shards={"selection": "none"})
    logs.append(write_eval(tmp_path / "whole.eval", merged, done("a"), done("b")))
    for log in logs[::step]:
        ledger.ingest(log)

    assert ledger.sql("select lane_id from outcomes").rows() == [("lab/m-whole",)] * 2
    assert tokens(ledger) == 20
    assert ledger.sql("select flag from evidence_flags").rows() == []


def test_each_setting_that_inspect_counts_makes_an_arm(ledger, tmp_path):
    heads = {
        "": header("1") | plan(),
        "+message_limit=5": header("2", config={"message_limit": 5}) | plan(),
        "+task_version=2": header("3", task_version=2) | plan(),
        "+model.variant=x": header("4", model_args={"variant": "x"}) | plan(),
        "+role.critic=lab/c": header("5", model_roles={"critic": {"model": "lab/c"}}) | plan(),
        "+reasoning_effort=high": header("6") | plan(reasoning_effort="high"),
        "+plan=react": header("7") | plan({"solver": "react"}),
        '+generate.prompt=""': header("8") | plan({"solver": "generate", "params": {"prompt": ""}}),
    }
    for number, head in enumerate(heads.values()):
        write_eval(tmp_path / f"logs/{number}.eval", head, sample("a"))

    ledger.ingest(tmp_path / "logs")

    assert arms(ledger) == sorted(f"lab/m{suffix}" for suffix in heads)


def test_defaults_and_transport_settings_make_no_arm(ledger, tmp_path):
    older = header("1") | plan({"solver": "react", "params": {"attempts": 2}}, seed=None)
    resolved = {"params": {"attempts": 2, "prompt": "x"}, "params_passed": {"attempts": 2}}
    newer = header(
        "2",
        task_version=0,
        task_args={"hint": False},
        task_args_passed={},
        model_generate_config={"cache_prompt": True, "max_connections": 9},
        config={"epochs": 1, "max_samples": 4, "token_limit_type": "all"},
    ) | plan({"solver": "react", **resolved}, batch=True)
    for name, head in (("older", older), ("newer", newer)):
        write_eval(tmp_path / f"logs/{name}.eval", head, sample("a"))

    ledger.ingest(tmp_path / "logs")

    assert arms(ledger) == ["lab/m"]


@pytest.mark.parametrize("arm", [None, "ours"])
def test_a_model_is_one_arm_in_tasks_that_bring_their_own_plans(ledger, tmp_path, arm):
    for task in ("quiz", "agentic"):
        head = header(task, task=task) | plan({"solver": task})
        write_eval(tmp_path / f"logs/{task}.eval", head, sample("a"))

    ledger.ingest(tmp_path / "logs", arm=arm)

    assert arms(ledger) == [arm or "lab/m"]
    assert not flagged(ledger, "arm_changed")


@pytest.mark.parametrize(
    ("edit", "given", "arm"),
    [
        ({"metadata_set": {"arm": "fixed"}}, None, "fixed"),
        ({"metadata_remove": ["arm"]}, None, "lab/m"),
        ({"metadata_set": {"arm": "fixed"}}, "ours", "ours"),
    ],
)
def test_an_edited_arm_outranks_the_first_but_not_the_operators(ledger, tmp_path, edit, given, arm):
    first = header(metadata={"arm": "typo"})
    edited = first | {"log_updates": [{"edits": [edit], "provenance": {"timestamp": at(9)}}]}

    ledger.ingest(write_eval(tmp_path / "edited.eval", edited, done("a")), arm=given)
    ledger.ingest(write_eval(tmp_path / "first.eval", first, done("a")))

    assert arms(ledger) == [arm]


@pytest.mark.parametrize(("target", "is_changed"), [("B", False), ("A", True)])
def test_a_task_changes_with_its_words_and_not_their_form(ledger, tmp_path, target, is_changed):
    plain = sample("a", input="Which?", choices=["yes", "no"], target="A")
    messages = [{"id": "random", "role": "user", "content": [{"text": "attachment://x"}]}]
    shuffled = {"choices": ["no", "yes"], "target": [target], "attachments": {"x": "Which?"}}
    write_eval(tmp_path / "logs/1.eval", header("1"), plain)
    write_eval(
        tmp_path / "logs/2.eval", header("2", model="n"), sample("a", input=messages, **shuffled)
    )

    ledger.ingest(tmp_path / "logs")

    assert flagged(ledger, "task_changed") == is_changed
