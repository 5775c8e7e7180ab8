"""Find the samples and notebooks, in an installed package or in a checkout."""

from pathlib import Path


def bundled(relative: str) -> Path:
    package = Path(__file__).parent
    installed = package / "_bundled" / relative
    return installed if installed.exists() else package.parent / relative
