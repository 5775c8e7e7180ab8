"""Take what tells a reader to type something out of the sentences that the commands print.

Each hint is listed, since a sentence may also quote a user's own options, which must stay.
"""

from __future__ import annotations

import re

HINTS = {
    r"; --errors fail scores them 0": "",
    r", whatever --errors says": "",
    r"--without-task left out": "A filter left out",
    r"--arm keeps the baseline, (.*), too\.": r"The baseline, \1, is kept too.",
    r"; --real-builds only compares them, or include pools them": "",
    r"; --scorer picks other scores": "",
    r" --task or --metric success compares like with like\.": "",
    r"; --arm picks arms to rank together": "",
    r" A smaller --k includes them\.": "",
    r" --k \d+ gives it for the arms that have enough trials\.": "",
    r" If the rounds were fixed beforehand, --fixed-rounds narrows them\.": "",
    r"(needs more tasks), or --fixed-rounds": r"\1",
    r" Use --round to look at the rerun alone, or at the other rounds without it\.": "",
    r"; `roundledger audit` lists them, and --arm picks an arm's": "",
    r"; if not, --model compares on one": "",
    r" `rename-arm` or `ingest --arm` gives each part a name of its own\.": "",
    r" --task and --round choose what is compared\.": "",
    r"; judge again with `roundledger run-round FOLDER --judge AGENT`": "",
    r"; `ingest --distinct` declares separate runs, and `retract` takes a round of copies out": "",
    r" `roundledger rank` sets the arms of .* puts files in one round\.": "",
    r" `roundledger rounds` lists them\.": "",
    r" `roundledger report` shows what each round has\.": "",
}


def without_hints(text: str) -> str:
    for hint, instead in HINTS.items():
        text = re.sub(hint, instead, text)
    return text
