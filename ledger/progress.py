"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with how many things are done, and how many there are."""
Tell = Callable[[str], None]
"""Called with a sentence for whoever is waiting."""


def silent(*_: object) -> None:
    """Stands in for either."""
