"""Mutation testing of the trusted part: which small changes to its source does no test notice?

    python -m scripts.mutate_checker [FILE ...] [--seconds 2] [--again REPORT] > REPORT

Each mutant runs in a fork of this process, against the tests that reach its line, the quickest
first, for about --seconds of CPU; retry survivors with more. Kernels run as plain Python. The
report has a line for each mutant, which starts with its fate:

    killed      a test failed that passes, in the same kind of fork, with no mutant
    hung        such a test took five times its usual CPU time, and half a second more
    survived    every test that reaches it passed
    lasted      every test for which there was time passed
    unreached   no test reaches it in this process
    broken      the fork ended in another way, which shows nothing

No maintained tool that we tried serves. mutmut 3.10 skips decorated functions, which is every rule.
cosmic-ray 8.9, pytest-gremlins 1.19 and fermut 0.12 cannot drop a call such as `require(...)`, and
the first two start pytest anew for each of thousands of mutants.
"""

import argparse
import ast
import gc
import os
import re
import resource
import signal
import sys
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import coverage
import pytest
from _pytest.runner import runtestprotocol

from scripts.mutations import install, mutations, shown

ROOT = Path(__file__).resolve().parent.parent
TRUSTED = [p for part in ("model", "checker") for p in (ROOT / "anova_verify" / part).rglob("*.py")]
# These test other processes, which no mutant reaches.
ELSEWHERE = "not test_hostile and not test_compiled"
SLOWEST_TEST = 8  # CPU seconds, while its lines are traced
FATES = {0: "survived", 10: "lasted", 11: "killed", -signal.SIGVTALRM: "hung"}

Change = tuple[str, str]  # A file, and a line of it with the change marked. Its number may move.


def leave_out(*_: object) -> None:
    pytest.skip("too slow")


class Mutator:
    """A plugin that takes the place of pytest's loop over the tests."""

    def __init__(self, files: list[Path], seconds: float, only: set[Change] | None) -> None:
        self.files, self.seconds, self.only = files, seconds, only
        self.reaching: defaultdict[tuple[Path, int], set[pytest.Item]] = defaultdict(set)
        self.cost: dict[pytest.Item, float] = {}
        self.functions: list[FunctionType] = []
        self.caches: list[Any] = []

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.caches = [
            item
            for item in gc.get_objects()
            if type(item) is type(cache(len)) and item.__module__.startswith("anova_verify")
        ]
        self.trace(session.items)
        self.functions = [item for item in gc.get_objects() if type(item) is FunctionType]
        gc.freeze()
        self.control(set().union(*self.reaching.values()))
        fates: Counter[str] = Counter()
        for path in self.files:
            fates.update(self.mutate(path))
        print(", ".join(f"{count} {fate}" for fate, count in fates.items()), file=sys.stderr)
        return True

    def trace(self, tests: list[pytest.Item]) -> None:
        """Find the tests that reach each line."""
        quick = {}
        tracer = coverage.Coverage(data_file=None, include=list(map(str, self.files)))
        signal.signal(signal.SIGVTALRM, leave_out)
        with tracer.collect():
            for number, test in enumerate(tests):
                tracer.switch_context(str(number))
                signal.setitimer(signal.ITIMER_VIRTUAL, SLOWEST_TEST)
                if not self.passes(test):
                    pytest.exit(f"{test.nodeid} fails with no mutant", 2)
                if signal.setitimer(signal.ITIMER_VIRTUAL, 0)[0]:
                    quick[str(number)] = test
                else:
                    print(f"left out, as too slow in plain Python: {test.nodeid}", file=sys.stderr)
        signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
        for path in self.files:
            for line, numbers in tracer.get_data().contexts_by_lineno(str(path)).items():
                self.reaching[path, line] = {quick[number] for number in numbers if number in quick}

    def passes(self, test: pytest.Item) -> bool:
        for cached in self.caches:  # What the original worked out would hide a mutant.
            cached.cache_clear()
        return not any(report.failed for report in runtestprotocol(test, log=False))

    def control(self, tests: set[pytest.Item]) -> None:
        """Run and time each test as a mutant's fork will, but with no mutant."""
        for test in tests:
            start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
            if self.run([test])[0] != "survived":
                pytest.exit(f"{test.nodeid} fails in a fork with no mutant", 2)
            self.cost[test] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start

    def mutate(self, path: Path) -> list[str]:
        source = path.read_text()
        tree, name = ast.parse(source), path.relative_to(ROOT)
        fates, killers = [], []
        for node, variant in mutations(tree):
            change = shown(source, node, variant)
            if self.only is not None and (str(name), change) not in self.only:
                continue
            lines = range(node.lineno, node.end_lineno + 1)
            tests = set().union(*(self.reaching[path, line] for line in lines))
            fate = "unreached"
            if tests:
                fate, last = self.run(self.in_order(tests, killers[-8:]), (tree, path))
                if fate == "killed" and last not in killers[-8:]:
                    killers.append(last)
            fates.append(fate)
            print(f"{fate} {name}:{node.lineno} {change}", flush=True)
        return fates

    def in_order(self, tests: set[pytest.Item], recent: list[pytest.Item]) -> list[pytest.Item]:
        """Each test function gets an equal share, and tests that killed a neighbour go sooner."""
        spent: Counter[str] = Counter()
        turn = {}
        for test in sorted(tests, key=self.cost.get):
            spent[function := test.nodeid.partition("[")[0]] += self.cost[test]
            turn[test] = self.cost[test] / 20 if test in recent else spent[function]
        return sorted(tests, key=turn.get)

    def run(
        self, tests: list[pytest.Item], mutant: tuple[ast.Module, Path] | None = None
    ) -> tuple[str, pytest.Item]:
        """The fate of a fork that runs these tests, and the last test that it began."""
        ours, theirs = os.pipe()
        if not (child := os.fork()):
            code = 1
            try:
                if sys.platform == "linux":  # macOS has no such limit.
                    resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
                if mutant:
                    install(*mutant, self.functions)
                code = self.in_fork(tests, theirs)
            finally:
                os._exit(code)
        os.close(theirs)
        with open(ours, "rb") as pipe:
            begun = len(pipe.read())
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return FATES.get(code, "broken"), tests[begun - 1]

    def in_fork(self, tests: list[pytest.Item], pipe: int) -> int:
        """The exit code for the fate. A byte goes down the pipe as each test begins."""
        for test in tests:
            if test in self.cost:
                if time.process_time() + self.cost[test] > self.seconds and test is not tests[0]:
                    return 10
                signal.setitimer(signal.ITIMER_VIRTUAL, 0.5 + 5 * self.cost[test])
            os.write(pipe, b".")
            signal.alarm(600)  # A deadlock uses no CPU time.
            if not self.passes(test):
                return 11
        return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(TRUSTED))
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--again", type=Path, help="try only what an earlier report did not kill")
    parser.add_argument("--tests", nargs="+", default=["tests/checker", "tests/model"])
    arguments = parser.parse_args()
    only = None
    if arguments.again:
        report = re.findall(r"^(\w+) (\S+):\d+ (.*)$", arguments.again.read_text(), re.MULTILINE)
        only = {(name, change) for fate, name, change in report if fate != "killed"}
    mutator = Mutator([path.resolve() for path in arguments.files], arguments.seconds, only)
    # Machine code, fresh or from numba's cache, would hide a mutant of a kernel.
    sys.modules["numba"] = None
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    options = [
        "-qq",
        "--tb=no",
        "-Wignore",
        "--capture=sys",
        "-p",
        "no:cacheprovider",
        "-k",
        ELSEWHERE,
    ]
    sys.exit(pytest.main([*options, *arguments.tests], plugins=[mutator]))


if __name__ == "__main__":
    main()
