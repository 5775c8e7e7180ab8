"""The turns of a model that does the tiny battery, and does it well only with the tool."""

import re
import shlex
import sys
from pathlib import Path

from tests.harness.clis.turns import Fail, Say, Shell, Spawn, UseSkill, UseTool, Wait

ERRAND = "Count the lines of money.py."
RATE_LIMIT = Fail(429, "rate_limit_error", "Rate limit reached. Please try again later.")
LOCATE = UseTool("codemap", "locate", {"what": "rounding"})


def acting(behaviour):
    agents = Path(__file__).parent.with_name("agents.py")
    return Shell(f'{shlex.join([sys.executable, str(agents), behaviour])} < "$ROUNDLEDGER_PROMPT"')


TURNS = {
    "tool-1": [LOCATE, Spawn(ERRAND), Wait(), acting("good")],
    "tool-2": [LOCATE, UseSkill("map-reading"), acting("good")],
    "control-1": [acting("sloppy")],
    "control-2": [acting("sloppy")],
    "judge-1": [acting("judges")],
    "sub-agent": [Shell("wc -l tally/money.py")],
}


def speaker(request):
    lane = re.search(r"^# Lane (\S+)", request.prompt, re.MULTILINE)
    return lane[1] if lane else "sub-agent" if ERRAND in request.prompt else None


class Tiny:
    """The first session of tool-2 meets a rate limit after one paid turn."""

    def __init__(self):
        self.limited = None

    def __call__(self, request):
        who, done = speaker(request), len(request.results)
        if who == "tool-2":
            self.limited = self.limited or request.session
            if done and request.session == self.limited:
                return RATE_LIMIT
        turns = TURNS.get(who, [])
        return turns[done] if done < len(turns) else Say("Done.")
