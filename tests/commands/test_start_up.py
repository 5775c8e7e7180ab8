import os
import subprocess
import sys

import pytest


def after(arguments, expression):
    """What the expression gives in a new process, once a command has run in it."""
    script = f"import sys; from ledger.cli import main; main(); print({expression})"
    environment = {k: v for k, v in os.environ.items() if k != "ARROW_DEFAULT_MEMORY_POOL"}
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.check_output(command, env=environment, text=True).splitlines()[-1]


def test_help_loads_no_engine_or_parser():
    loaded = after(["--help"], "*sys.modules").split()

    assert "typer" in loaded
    assert not {"duckdb", "pyarrow", "numpy", "polars", "pydantic_core"} & {*loaded}


def test_a_search_loads_no_statistics(samples):
    loaded = after(["search", "pytest", "--ledger", samples.path], "*sys.modules").split()

    assert "duckdb" in loaded
    assert not {"scipy", "numpy", "polars"} & {*loaded}


@pytest.mark.parametrize("command", ["ingest", "verify"])
def test_commands_that_pass_over_every_byte_return_freed_memory(command, ledger, tmp_path):
    (table := tmp_path / "m.csv").write_text("arm,task,passed\na,t1,1\n")
    ledger.ingest(table)
    arguments = [command, *[table] * (command == "ingest"), "--ledger", ledger.path]

    assert after(arguments, "sys.modules['pyarrow'].default_memory_pool().backend_name") == "system"
