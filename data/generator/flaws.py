"""What can go wrong in a round."""

from enum import StrEnum, auto


class Flaw(StrEnum):
    # In what the lanes and the judge did; see `model`.
    CONTROL_USES_TOOL = auto()
    EXCLUDED_TASK = auto()
    INVALIDATED_TASK = auto()
    JUDGE_CHANGES_STATE = auto()
    MISSED_KEY_FILE = auto()
    UNTESTED_PATCH = auto()

    # In how it was recorded; see `damage`, which applies them in this order.
    DANGLING_EVENT_REF = auto()
    OFF_VOCABULARY_TYPES = auto()
    ONE_TIMESTAMP = auto()
    OTHER_KEYS_AND_ZONES = auto()
    OVERWRITTEN_STREAM = auto()
    TORN_LINE = auto()
    MISSING_STREAM = auto()
    ONE_ARM_TIMINGS = auto()
    UNFINDABLE_KEY_FILE = auto()
    WORKSPACE_OFF_LOCK = auto()
    OLDER_FORM = auto()
