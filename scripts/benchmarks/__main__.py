"""Time features beside their peers, and print a Markdown table for each.

With no argument, each feature gets a few seconds. Name it, or pass --full, for all of its rows.
"""

import argparse
import importlib
import math
import multiprocessing
import os
import platform
import secrets
import sys
import time
from pathlib import Path

from benchmarks.timing import HEADER

FEATURES = sorted(
    path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef rows(" in path.read_text()
)
# In the quick run, a feature starts no further row after this many seconds.
QUICK_SECONDS = 4


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--full", action="store_true", help="every row of every feature")
    parser.add_argument("--long", action="store_true", help="add the cases that take minutes")
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="default: fresh")
    arguments = parser.parse_args()
    if unknown := set(arguments.features) - set(FEATURES):
        parser.error(f"no feature {', '.join(unknown)}; choose from {', '.join(FEATURES)}")
    budget = math.inf if arguments.features or arguments.full or arguments.long else QUICK_SECONDS
    print(
        f"Seed {arguments.seed}; {os.cpu_count()} cores ({platform.machine()}) at load "
        f"{os.getloadavg()[0]:.1f}; Python {platform.python_version()}.\n"
        "Each ratio is against a peer that ran on the same input in this run.\n"
        "A warm time leaves out imports and compiling, and a cold time includes what it needs.",
        flush=True,
    )
    failed = []
    for feature in arguments.features or FEATURES:
        # A process for each feature, so that none warms another, and a failure ends only one.
        process = multiprocessing.get_context("fork").Process(
            target=print_table, args=(feature, arguments.seed, arguments.long, budget)
        )
        process.start()
        process.join()
        if process.exitcode:
            failed.append(feature)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


def print_table(feature: str, seed: int, long: bool, budget: float) -> None:
    module = importlib.import_module(f"benchmarks.{feature}")
    print(f"\n### {feature}\n\n{getattr(module, 'HEADER', HEADER)}", flush=True)
    deadline = time.monotonic() + budget
    for row in module.rows(seed, long):
        print(row.markdown(), flush=True)
        if time.monotonic() > deadline:
            print(f"\nThe quick run stops here. `scripts/benchmark {feature}` gives every row.")
            return


if __name__ == "__main__":
    main()
