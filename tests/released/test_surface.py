from pathlib import Path

import pytest

from tests.released.surface import facts

RELEASES = sorted(Path(__file__).parent.glob("*.txt"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_all_that_a_release_offered_is_still_offered(release):
    promised = set(release.read_text(encoding="utf-8").splitlines())

    assert len(promised) > 1000
    assert sorted(promised - set(facts())) == []
