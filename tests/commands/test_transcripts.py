import re

import pytest

from tests import reference
from tests.commands.transcript import TRANSCRIPTS, play


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
def test_commands_print_what_was_reviewed(path):
    assert play(path) == path.read_text(encoding="utf-8"), "if intended, run `make transcripts`"


def test_every_command_is_in_a_transcript():
    text = "".join(path.read_text(encoding="utf-8") for path in TRANSCRIPTS)

    played = re.findall(r"(?m)^\$ roundledger ([\w-]+)(?!.*--help)", text)

    assert reference.commands().keys() - set(played) == set()


def test_every_command_but_lab_has_a_twin_in_python():
    assert [name for name in reference.commands() if not reference.twins_of(name)] == ["lab"]
