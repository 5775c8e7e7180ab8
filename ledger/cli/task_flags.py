"""The flags that the commands for hidden-check tasks share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

TasksDir = Annotated[str, Option(metavar="DIR", help="A folder of tasks, or stock for ours.")]
ResultsDir = Annotated[Path, Option(metavar="DIR", help="Where logs, diffs and results go.")]
System = Annotated[
    str | None, Option(metavar="NAME", help="Such as x86_64-linux; else this machine's.")
]
Tasks = Annotated[
    list[str] | None, Option("--task", metavar="GLOB", help="Only these tasks. Repeatable.")
]
Categories = Annotated[
    list[str] | None, Option("--category", metavar="NAME", help="Only this category. Repeatable.")
]
Difficulties = Annotated[
    list[str] | None,
    Option("--difficulty", metavar="LEVEL", help="easy, medium or hard. Repeatable."),
]
RealBuilds = Annotated[
    Literal["include", "exclude", "only"], Option(help="Tasks that are marked real_build.")
]
Solution = Annotated[Literal["agent", "reference", "starter"], Option(help="Who does the task.")]
AgentCmd = Annotated[
    str | None, Option(metavar="COMMAND", help="A shell command, run in the work folder.")
]
AgentTimeout = Annotated[float, Option(min=0.001, help="Seconds that the agent has for a task.")]
Arm = Annotated[
    str | None, Option(metavar="NAME", help="The arm; else named after the labels or the command.")
]
RoundId = Annotated[
    str | None, Option("--round", metavar="ID", help="The round; else named after the corpus.")
]
Label = Annotated[str | None, Option(metavar="TEXT", help="Recorded with the results.")]
Kind = Annotated[
    Literal["codex", "claude", "opencode", "pi"] | None, Option(help="Recorded with the results.")
]
Network = Annotated[
    Literal["enabled", "disabled", "unknown"], Option(help="Recorded, and not enforced.")
]
Jobs = Annotated[int | None, Option(min=1, help="Attempts at once; else one for each core.")]
Isolation = Annotated[bool, Option(help="Hide the tasks, results and ledger with bubblewrap.")]
KeepWorkdir = Annotated[bool, Option("--keep-workdir", help="Do not remove the work folders.")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
