"""Kill a table with SIGKILL at random moments, resume it, and compare with an undisturbed run.

python scripts/kill_and_resume.py [--kills 20] [--seed 0] [-- ARGUMENTS OF anova-verify]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

import anova_verify as av
from anova_verify.runtime.store import LOCK

TABLE = "min-queries -d 4..9 --degree 1..2 --sparsity 1 --method sat"


def answers(command: list[str]) -> list[tuple[object, ...]]:
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    return [(row["status"], row["lower"], row["upper"]) for row in map(json.loads, lines)]


def killed_after(command: list[str], seconds: float) -> bool:
    """Whether the run was still going. Only the parent is killed: its children must follow."""
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as parent:
        with suppress(psutil.TimeoutExpired):
            parent.wait(seconds)
            return False
        children = parent.children(recursive=True)
        parent.kill()
    for child in psutil.wait_procs(children, timeout=5)[1]:
        with suppress(psutil.NoSuchProcess):
            if child.status() != psutil.STATUS_ZOMBIE:
                sys.exit(f"a child outlived the run: {child.cmdline()}")
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("table", nargs="*", default=TABLE.split())
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    command = [sys.executable, "-m", "anova_verify", *arguments.table, "--json", "--out"]
    with tempfile.TemporaryDirectory() as scratch:
        start = time.monotonic()
        expected = answers([*command, f"{scratch}/calm"])
        duration = time.monotonic() - start
        kills = tables = 0
        while kills < arguments.kills:
            # A table that finishes before its kill is compared, and a new one begins.
            out = Path(scratch, str(tables := tables + 1))
            while kills < arguments.kills and killed_after(
                [*command, str(out)], rng.uniform(0, duration / 2)
            ):
                kills += 1
                for path in out.glob("*.json"):
                    av.check(path)
            if answers([*command, str(out)]) != expected:
                sys.exit("the resumed table differs")
            av.check(out)
            if strays := set(out.iterdir()) - {*out.glob("*.json"), out / LOCK}:
                sys.exit(f"files were left over: {strays}")
    print(f"{kills} kills over {tables} tables of {len(expected)} cells: same answers, all checked")


if __name__ == "__main__":
    main()
