"""Events that only the ledger's own readers and commands write."""

from __future__ import annotations

from typing import Literal

from ingest.fields import Amount, Count, Event, Integer, Maximum, Name, Number


class Document(Event):
    """A whole file. Its row holds the bytes; the events read from it follow."""

    event_type: Literal["document"] = "document"
    event_schema: str | None = None
    is_operator_only: bool | None = None
    edition: Name | None = None
    """As in `Source`."""


class AttemptSeen(Event):
    """Which attempt the results and usage of this lane and task in the same file belong to."""

    event_type: Literal["attempt_seen"] = "attempt_seen"
    lane_id: Name
    task_id: Name
    attempt_key: Name
    """The source's own id for it: the same in every copy, and free of the operator's labels."""
    edition: Name | None = None
    """Of one round's results with one key, those whose edition sorts later replace the others."""
    edition_key: Name | None = None
    """The id of a regrade itself, by which a further regrade names it."""
    task_digest: Name | None = None
    """Anything that changes when the task does."""
    ending: Literal["crashed", "refused", "limit"] | None = None
    """How the agent's run ended, if it is an outcome but neither finished nor timed out."""


class ConfigurationSeen(Event):
    """A way to set up an agent. It belongs to no round, since it bears on names in all of them."""

    event_type: Literal["configuration_seen"] = "configuration_seen"
    configuration: Name
    """A digest of the name and the settings."""
    name: Name
    settings: list[Name]
    """Each as KEY=VALUE."""
    scope: Name | None = None
    """The benchmark, if it brings settings of its own. Only those of one scope are told apart."""


class LaneConfigured(Event):
    """How a lane's agent was set up."""

    event_type: Literal["lane_configured"] = "lane_configured"
    lane_id: Name
    configuration: Name
    name: Name
    is_labelled: bool
    """A person named its arm, so the configuration does not."""
    settings: list[Name]
    """Those of its configuration, and of the machine that it ran on."""
    scope: Name | None = None


class AliasAssigned(Event):
    """A blind judge knows a lane, or a task, by another name."""

    event_type: Literal["alias_assigned"] = "alias_assigned"
    alias: Name
    lane_id: Name | None = None
    task_id: Name | None = None


class Correction(Event):
    """An operator changes how stored events count. `subject` and `value` depend on the action."""

    event_type: Literal["correction"] = "correction"
    action: Literal[
        "retract", "restore", "exclude", "include", "rename_arm", "tag", "untag", "synonym"
    ]
    lane_id: Name | None = None
    task_id: Name | None = None
    subject: Name | None = None
    """The arm that is renamed, the tag, or the event type that gets a meaning."""
    value: Name | None = None
    """The arm's new name, or the activity that the event type stands for."""
    reason: Name | None = None


class PriceSet(Event):
    """What a model costs in every round, in US dollars for a million tokens."""

    event_type: Literal["price_set"] = "price_set"
    model: Name
    input: Amount
    cache_write: Amount | None = None
    cached_input: Amount | None = None
    output: Amount


class TaskValidated(Event):
    """A task's check was tried on its own reference or starter. It says nothing of any arm."""

    event_type: Literal["task_validated"] = "task_validated"
    task_id: Name
    solution: Literal["reference", "starter"]
    passed: bool | None = None
    score: Number | None = None
    max_score: Maximum | None = None
    invalid_reason: Name | None = None


class Logged(Event):
    """Something in an agent's own log. Logs repeat themselves; the views count a thing once."""

    lane_id: Name
    task_id: Name | None = None
    log_format: Name
    """One of the `logs` that its format declares."""
    run_key: Name | None = None
    """The session or thread. Without it, the one that the file last opened."""
    ending: Literal["finished", "error", "limit", "cut_short", "unknown"] | None = None
    """How the run ended, if no later line says otherwise."""


class CallSeen(Logged):
    """The start or the end of a tool call. Those with one `event_id` in a run are one call."""

    event_type: Literal["call_seen"] = "call_seen"
    event_id: Name
    request_id: Name | None = None
    """The message that made it. Some providers give the calls of every run the same ids."""
    tool: Name | None = None
    command: str | None = None
    files: list[str] | None = None
    exit_code: Integer | None = None
    is_failed: bool | None = None
    starts_agent: bool | None = None
    """It starts a sub-agent whose work stands only in a log of its own."""


class UsageSeen(Logged):
    """Tokens: of the request `event_id`, or, with no id, a running total.

    Those without an id on one line are one total, split by model.
    """

    event_type: Literal["usage_seen"] = "usage_seen"
    model: Name | None = None
    """The model that spent them, where the log names it."""
    input_tokens: Count | None = None
    """Cache reads and cache writes included."""
    cached_input_tokens: Count | None = None
    cache_write_tokens: Count | None = None
    output_tokens: Count | None = None
    cost_usd: Amount | None = None
    is_lower_bound: bool | None = None

    total_id: Name | None = None
    """Tells a total from an equal one of another process."""
    series: Name | None = None
    """Totals in several files may be of one counter if they share this, or their run."""
    carries_on: bool | None = None
    """By the format's own rule, the total includes the one before it, or does not."""
    is_continued: bool | None = None
    """Another file goes on from here."""
    own_input_tokens: Count | None = None
    """What the line says was spent since the total before it. So with the next three."""
    own_cached_input_tokens: Count | None = None
    own_cache_write_tokens: Count | None = None
    own_output_tokens: Count | None = None


class RunSeen(Logged):
    """Where a run stands. The run, turn and model that it names hold for the lines after it."""

    event_type: Literal["run_seen"] = "run_seen"
    mark: Literal["opened", "started", "ended", "reset", "unmetered"] | None = None
    """A run `opened`, a turn `started` or `ended`, the totals were `reset`, or a request was made
    that the log does not count."""
    forked_from: Name | None = None
    """The run whose history it began with."""
    parent_key: Name | None = None
    """The run that it works for."""
    is_spawned: bool | None = None
    """A call of the parent's started it."""
    restarts_ids: bool | None = None
    """Its calls are numbered afresh from here."""
    turn_key: Name | None = None
    """The same in every copy of the turn."""
    model: Name | None = None
    seconds: Amount | None = None
    """How long the turn took."""


class ToolOffered(Logged):
    """The agent's program loaded something for the model to use, or failed to."""

    event_type: Literal["tool_offered"] = "tool_offered"
    tool: Name
    tool_kind: Literal["mcp_server", "skill", "plugin"]
    is_available: bool | None = None
    """None while it is still loading."""
