"""Mutate certificates of every rule, and judge by brute force whatever the checker accepts.

python -m scripts.fuzz_checker [--count 120000] [--first 0] [--lean]

With --lean, compare the verdicts of the two checkers instead.
"""

import argparse
import sys

from tests.support.fuzz import fuzz
from tests.support.second_checker import compare


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=120_000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--lean", action="store_true", help="compare with the Lean checker")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.first + arguments.count)
    fates, faults = (compare if arguments.lean else fuzz)(seeds)
    kind = "disagreements" if arguments.lean else "crashes, hangs and false statements"
    for seed, cause in faults:
        print(f"seed {seed}: {cause}")
    for fate, count in [*fates.most_common(), (kind, len(faults))]:
        print(f"{count:9,} {fate}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
