import json
import shutil


def write(path, document):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document))
    return path


def write_trial(job, task, number=1, reward=1, fault=None, has_ended=True, **fields):
    name = f"{task}__{number}"
    config = {
        "trial_name": name,
        "job_id": job.name,
        "task": {"path": f"tasks/{task}", "source": "suite"},
        "agent": {"import_path": "agents:Coder"},
    }
    result = {
        "trial_name": name,
        "task_name": task,
        "config": config,
        "agent_info": {"name": "coder", "model_info": {"name": "m"}},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
        "exception_info": fault and {"exception_type": fault},
        "finished_at": f"2026-01-01T00:00:0{number}",
    }
    write(job / "result.json", {"n_total_trials": 1})
    write(job / "config.json", {"job_name": job.name})
    write(job / name / "config.json", config)
    if has_ended:
        write(job / name / "result.json", result | fields)
    return job / name


def trajectory(*steps, **fields):
    return {"schema_version": "ATIF-v1.6", "agent": {"name": "coder"}, "steps": steps, **fields}


def step(*call_ids, **fields):
    calls = [{"tool_call_id": each, "function_name": "Bash"} for each in call_ids]
    return {"tool_calls": calls, "metrics": {"prompt_tokens": 10}, **fields}


def test_a_timeout_keeps_its_reward_and_an_infrastructure_failure_is_an_error(ledger, tmp_path):
    job = tmp_path / "job"
    write_trial(job, "a", fault="AgentTimeoutError")
    write_trial(job, "b", reward=0, fault="ApiRateLimitError")
    write_trial(job, "c", reward=None, fault="EnvironmentStartTimeoutError")
    write_trial(job, "d", reward=0, fault="OtherError", reward_valid=True)
    write_trial(job, "e", has_ended=False)

    summary = ledger.ingest(job)

    assert (summary.problems, summary.warnings) == ([], [])
    assert ledger.sql(
        "select arm, score, exclusion_reason from outcomes order by task_id"
    ).rows() == [
        ("coder+m", 1, None),
        ("coder+m", 0, "not measured: ApiRateLimitError"),
        ("coder+m", None, "not measured: EnvironmentStartTimeoutError"),
        ("coder+m", 0, None),
        ("coder+m", None, "not measured: the trial never ended"),
    ]


def test_a_run_that_ends_in_the_providers_refusal_is_an_error_not_a_zero(ledger, tmp_path):
    def failed(message):
        return {"type": "turn.failed", "error": {"message": message}}

    logs = {
        "a": ("codex.txt", [failed("Quota exceeded. Check your plan.")]),
        "b": ("codex.txt", [failed("Rate limit reached"), {"type": "turn.completed"}]),
        "c": ("codex.txt", [failed("Codex ran out of room in the context window.")]),
        "d": ("claude-code.txt", [{"type": "result", "is_error": True, "result": "Overloaded"}]),
        "e": ("claude-code.txt", [{"type": "result", "result": "I added a rate limit."}]),
    }
    for task, (name, lines) in logs.items():
        log = write(write_trial(tmp_path / "job", task, reward=0) / "agent" / name, None)
        log.write_text("\n".join([*map(json.dumps, lines), "a warning on stderr\n"]))

    ledger.ingest(tmp_path / "job")

    errors = ledger.sql("select task_id, exclusion_reason from outcomes where is_error order by 1")
    assert errors.rows() == [
        ("a", "not measured: quota exceeded"),
        ("d", "not measured: overloaded"),
    ]


def test_a_result_replaces_the_trial_that_had_not_ended(ledger, tmp_path):
    ledger.ingest(write_trial(tmp_path / "job", "a", has_ended=False))

    ledger.ingest(write_trial(tmp_path / "job", "a"))

    assert ledger.sql("select arm, score from outcomes").rows() == [("coder+m", 1)]


def test_a_lane_is_the_nth_attempt_in_a_job_however_the_trials_arrive(ledger, tmp_path):
    for job, task, number in (("j1", "a", 1), ("j1", "a", 2), ("j1", "b", 3), ("j2", "a", 1)):
        write_trial(tmp_path / "jobs" / job, task, number)

    ledger.ingest(tmp_path / "jobs/j1/a__2/result.json")
    ledger.ingest(tmp_path / "jobs")

    assert ledger.sql("select round_id, lane_id, task_id from outcomes order by all").rows() == [
        ("suite", "coder+m-j1-1", "a"),
        ("suite", "coder+m-j1-1", "b"),
        ("suite", "coder+m-j1-2", "a"),
        ("suite", "coder+m-j2-1", "a"),
    ]
    assert ledger.ingest(shutil.copytree(tmp_path / "jobs", tmp_path / "copy")).appended == 0


def test_a_truncated_result_is_named_and_does_not_stop_the_job(ledger, tmp_path):
    (write_trial(tmp_path / "job", "a") / "result.json").write_text('{"trial_name": "a')
    write_trial(tmp_path / "job", "b")

    (problem,) = ledger.ingest(tmp_path / "job").problems

    assert "a__1/result.json" in problem
    assert ledger.sql("select task_id from outcomes").rows() == [("b",)]


def test_the_steps_of_a_trial_add_up(ledger, tmp_path):
    steps = [
        {"verifier_result": {"rewards": {"reward": r}}, "agent_result": {"n_input_tokens": 5}}
        for r in (1, 0)
    ]

    ledger.ingest(write_trial(tmp_path / "job", "a", reward=None, step_results=steps))

    assert ledger.sql("select score from outcomes").item() == 0.5
    assert ledger.sql("select input_tokens, cost_usd from token_usage").rows() == [(10, None)]


def test_the_agents_own_log_wins_over_harbors_figures(ledger, tmp_path):
    trial = write_trial(tmp_path / "job", "a", agent_result={"n_input_tokens": 999})
    write(trial / "agent/trajectory.json", trajectory(step("1", "2")))
    command = {"id": "i", "type": "command_execution", "command": "ls", "status": "completed"}
    lines = [
        {"type": "thread.started", "thread_id": "t"},
        {"type": "item.completed", "item": command},
        {"type": "turn.completed", "usage": {"input_tokens": 7, "output_tokens": 1}},
    ]
    log = "".join(f"{json.dumps(line)}\n" for line in lines)
    (trial / "agent/codex.txt").write_text(log)
    (trial / "agent/command-1").mkdir()
    (trial / "agent/command-1/stdout.txt").write_text(f"bash: no job control\n{log}")

    ledger.ingest(trial)

    assert ledger.sql("select task_id, command from tool_calls").rows() == [("a", "ls")]
    assert ledger.sql("select input_tokens from token_usage").rows() == [(7,)]
    assert ledger.ingest(trial).appended == 0


def test_zeros_that_stand_for_unmeasured_tokens_are_not_figures(ledger, tmp_path):
    for task, prompt, completion in (("a", 16, 20), ("b", 0, 0)):
        stated = {"n_input_tokens": 0, "n_output_tokens": prompt + completion}
        trial = write_trial(tmp_path / "job", task, agent_result=stated)
        final = {"total_prompt_tokens": prompt, "total_completion_tokens": completion}
        write(trial / "agent/trajectory.json", trajectory(final_metrics=final))

    ledger.ingest(tmp_path / "job")

    spent = ledger.sql("select task_id, input_tokens, output_tokens from token_usage")
    assert spent.rows() == [("a", 16, 20)]


def test_the_configured_model_names_the_arm_where_the_agent_states_none(ledger, tmp_path):
    for number, model in enumerate(("lab/large", "small")):
        config = {"agent": {"name": "codex", "model_name": model}}
        info = {"name": "codex", "model_info": None}
        write_trial(tmp_path / "job", "a", number, config=config, agent_info=info)

    ledger.ingest(tmp_path / "job")

    arms = ledger.sql("select arm from outcomes order by arm")
    assert arms.rows() == [("codex+large",), ("codex+small",)]


def test_a_bare_trajectory_counts_no_copied_step_and_guesses_no_failure(ledger, tmp_path):
    failed = {"source_call_id": "2", "extra": {"tool_result_is_error": True}}
    document = trajectory(
        step("0", is_copied_context=True),
        step("1", "2", observation={"results": [failed]}),
        subagent_trajectories=[trajectory(step("1"))],
    )

    ledger.ingest(write(tmp_path / "run.json", document), task_id="a")

    assert ledger.sql("select arm, task_id, is_failed from tool_calls order by seq").rows() == [
        ("coder", "a", None),
        ("coder", "a", True),
        ("coder", "a", None),
    ]
    assert ledger.sql("select input_tokens from token_usage").item() == 20
