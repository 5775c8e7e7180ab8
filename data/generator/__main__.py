"""Write the sample rounds: `python -m data.generator [OUT]`."""

import argparse
from pathlib import Path

from data.generator import SAMPLES, write_samples


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m data.generator", description="Write the synthetic sample rounds."
    )
    parser.add_argument(
        "out",
        nargs="?",
        type=Path,
        default=Path(__file__).parents[1] / "rounds",
        help="the folder that will hold them (default: data/rounds)",
    )
    out = parser.parse_args().out
    write_samples(out)
    print(f"Wrote {len(SAMPLES)} rounds to {out}")


if __name__ == "__main__":
    main()
