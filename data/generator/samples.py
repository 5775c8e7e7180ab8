"""The twelve sample rounds, and the flaws of each."""

from pathlib import Path

from data.generator.flaws import Flaw
from data.generator.rounds import write_round

# Chosen so that the samples show the usual case: few rounds resolve alone, and together they do.
FIRST_SEED = 121

SAMPLES: dict[str, tuple[Flaw, ...]] = {
    "sample-01": (),
    "sample-02": (Flaw.OLDER_FORM,),
    "sample-03": (Flaw.OFF_VOCABULARY_TYPES, Flaw.ONE_ARM_TIMINGS),
    "sample-04": (Flaw.OTHER_KEYS_AND_ZONES, Flaw.JUDGE_CHANGES_STATE),
    "sample-05": (Flaw.OVERWRITTEN_STREAM, Flaw.ONE_TIMESTAMP),
    "sample-06": (Flaw.MISSING_STREAM, Flaw.MISSED_KEY_FILE),
    "sample-07": (Flaw.TORN_LINE, Flaw.EXCLUDED_TASK),
    "sample-08": (Flaw.UNTESTED_PATCH, Flaw.DANGLING_EVENT_REF),
    "sample-09": (Flaw.INVALIDATED_TASK, Flaw.WORKSPACE_OFF_LOCK),
    "sample-10": (Flaw.CONTROL_USES_TOOL,),
    "sample-11": (Flaw.UNFINDABLE_KEY_FILE,),
    "sample-12": (),
}


def write_samples(out: Path) -> None:
    """Write each sample round to a folder of its name under `out`."""
    for seed, (round_id, flaws) in enumerate(SAMPLES.items(), start=FIRST_SEED):
        write_round(out / round_id, round_id, seed=seed, flaws=flaws)
