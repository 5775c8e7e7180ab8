"""What the notebooks share: finding the ledger and showing results, through the public API."""

import atexit
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import altair as alt
import polars as pl

from ledger import Ledger, NotFoundError, UsageError

# Pictures, unlike interactive charts, need no network and show on a repository page.
alt.renderers.enable("png")
alt.data_transformers.disable_max_rows()
# What a comparison left out belongs with its answer, and is no error.
logging.getLogger("roundledger").addHandler(logging.StreamHandler(sys.stdout))
pl.Config(
    tbl_rows=30,
    tbl_hide_column_data_types=True,
    tbl_hide_dataframe_shape=True,
    fmt_str_lengths=160,
    float_precision=2,
)


def open_ledger() -> Ledger:
    """The ledger at ROUNDLEDGER_PATH, else a temporary one of the sample rounds."""
    ledger = Ledger(os.environ.get("ROUNDLEDGER_PATH") or samples())
    rounds = ledger.rounds().filter(~pl.col("is_retracted"))
    say(f"Rounds in the ledger: {len(rounds)}.")
    if synthetic := rounds["is_synthetic"].sum():
        say(f"Synthetic rounds, which are invented and say nothing about real agents: {synthetic}.")
    return ledger


@cache
def samples() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="roundledger-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    demo = [sys.executable, "-m", "ledger", "demo", "--ledger", str(folder / "ledger")]
    subprocess.run(demo, check=True, capture_output=True)
    return folder / "ledger"


def latest_round(ledger: Ledger) -> str:
    rounds = ledger.rounds().filter(~pl.col("is_retracted"))
    if rounds.is_empty():
        raise NotFoundError("The ledger has no round yet. `roundledger ingest` adds one.")
    return rounds.sort("created_at", "first_commit", "round_id")["round_id"][-1]


def quoted(text: str) -> str:
    """Text as an SQL literal."""
    return "'" + text.replace("'", "''") + "'"


def comparison(ledger: Ledger, baseline: str | None, **options) -> pl.DataFrame | None:
    """`Ledger.compare`, or None, with the reason, where there is nothing to compare."""
    try:
        return ledger.compare(baseline, **options)
    except UsageError as error:
        say(f"No verdict. {str(error).replace('--baseline', 'BASELINE in the first cell')}")
    except NotFoundError as error:
        say(f"No verdict. {error}")
    return None


def say(*sentences: str) -> None:
    for sentence in sentences:
        print(textwrap.fill(sentence, 100))
