"""Mutation testing of the trusted part: which small changes to its source does no test notice?

    python -m scripts.mutate_checker [--seconds 3] [--again REPORT] [FILE ...] > REPORT

Each mutant runs in a fork of this process, against the tests that reach its line, the quickest
first, for at most --seconds; retry survivors with more. Messages, progress and costs are not
mutated. mutmut skips decorated functions, which is every rule, so this does the job itself.
"""

import argparse
import ast
import copy
import gc
import os
import resource
import signal
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).resolve().parent.parent
TRUSTED = [p for part in ("model", "checker") for p in (ROOT / "anova_verify" / part).rglob("*.py")]
TESTS = ["tests/checker", "tests/model", "tests/search", "tests/solvers/test_sat.py"]
# For each call, the first of its arguments that is only words.
UNCHECKED = {"require": 1, "reject": 0, "tick": 0, "reserve": 0, "brief": 0, "many": 0}
SWAPS = {
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.LtE, ast.GtE],
    ast.NotEq: [ast.Lt, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.BitOr],
}
NAMES = {"all": "any", "any": "all", "min": "max", "max": "min"}


def called(node: ast.AST) -> str:
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "attr", None) or getattr(function, "id", "")


def variants(node: ast.AST) -> Iterator[ast.AST]:
    def altered(**changes: object) -> ast.AST:
        vars(other := copy.copy(node)).update(changes)
        return other

    match node:
        case ast.Expr(ast.Call() as call) if called(call) != "tick":
            yield ast.Pass()
        case ast.Raise():
            yield ast.Pass()
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield from (
                    altered(ops=[*ops[:i], new(), *ops[i + 1 :]]) for new in SWAPS.get(type(op), [])
                )
            for i in range(len(ops) * (len(ops) > 1)):
                yield ast.Compare(
                    [node.left, *node.comparators][i], [ops[i]], [node.comparators[i]]
                )
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            yield from (altered(op=new()) for new in SWAPS.get(type(op), []))
        case ast.BoolOp(values=values):
            for i in range(len(values)):
                rest = values[:i] + values[i + 1 :]
                yield altered(values=rest) if len(rest) > 1 else rest[0]
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)) if value < 8:
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()) if name in NAMES:
            yield altered(id=NAMES[name])
        case ast.Attribute(attr=name) if name in NAMES:
            yield altered(attr=NAMES[name])


def mutations(node: ast.AST, inside: bool = False) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Put each variant in place in turn, and yield it with the node that it stands for."""
    for name, value in ast.iter_fields(node):
        wordy = isinstance(node, ast.FunctionDef) and node.name.endswith(("__str__", "cost"))
        if wordy or name in ("decorator_list", "annotation", "returns", "defaults", "exc"):
            continue
        children = value if isinstance(value, list) else [value]
        for i, child in enumerate(
            children[: UNCHECKED.get(called(node)) if name == "args" else None]
        ):
            if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr):
                for variant in variants(child) if inside else ():
                    changed = [*children[:i], ast.copy_location(variant, child), *children[i + 1 :]]
                    setattr(node, name, changed if isinstance(value, list) else variant)
                    yield child, variant
                    setattr(node, name, value)
                yield from mutations(child, inside or isinstance(child, ast.FunctionDef))


def install(tree: ast.Module, path: Path, functions: list[FunctionType]) -> None:
    """Give the live functions of this file their mutated code."""

    def walk(code: CodeType) -> Iterator[tuple[tuple[str, int], CodeType]]:
        yield (code.co_qualname, code.co_firstlineno), code
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                yield from walk(inner)

    codes = dict(walk(compile(ast.fix_missing_locations(tree), str(path), "exec")))
    for function in functions:
        old = function.__code__
        if old.co_filename == str(path) and "<locals>" not in old.co_qualname:
            function.__code__ = codes.get((old.co_qualname, old.co_firstlineno), old)


def cpu() -> float:
    return time.process_time() + sum(os.times()[2:4])


def passes(test: pytest.Item) -> bool:
    return not any(report.failed for report in runtestprotocol(test, log=False))


class Mutator:
    def __init__(self, files: list[Path], seconds: float, only: set[str] | None) -> None:
        self.sources = {path: path.read_text() for path in files}
        self.seconds, self.only = seconds, only
        self.reaching: defaultdict[tuple[str, int], set[pytest.Item]] = defaultdict(set)
        self.cost: dict[pytest.Item, float] = {}

    def trace(self, test: pytest.Item) -> None:
        names = set(map(str, self.sources))

        def tracer(frame, event, argument):
            if frame.f_code.co_filename in names:
                self.reaching[frame.f_code.co_filename, frame.f_lineno].add(test)
                return tracer
            return None

        threading.settrace(tracer)
        sys.settrace(tracer)
        start, passed = cpu(), passes(test)
        sys.settrace(None)
        threading.settrace(None)
        if not passed:
            pytest.exit(f"{test.nodeid} fails with no mutant", 2)
        self.cost[test] = cpu() - start

    def in_order(self, tests: set[pytest.Item], recent: list[pytest.Item]) -> list[pytest.Item]:
        """Those that killed a neighbour first. Then each test function gets an equal share."""
        spent: Counter[str] = Counter()
        turn = {}
        for test in sorted(tests, key=self.cost.get):
            spent[function := test.nodeid.partition("[")[0]] += self.cost[test]
            turn[test] = spent[function]
        return sorted(tests, key=lambda test: (test not in recent, turn[test]))

    def killer(self, tree: ast.Module, path: Path, tests: list[pytest.Item]) -> int | None:
        """The place of the test that fails or hangs, if any."""
        ours, theirs = os.pipe()
        if not (child := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_AS, (2**33, 2**33))
                install(tree, path, self.functions)
                start = cpu()
                for test in tests:
                    os.write(theirs, b".")
                    signal.setitimer(signal.ITIMER_VIRTUAL, 2 + 5 * self.cost[test])
                    signal.alarm(120)
                    if not passes(test):
                        os._exit(1)
                    if cpu() - start > self.seconds:
                        break
                os._exit(0)
            finally:
                os._exit(1)
        os.close(theirs)
        with open(ours, "rb") as pipe:
            begun = len(pipe.read())
        return max(begun - 1, 0) if os.waitpid(child, 0)[1] else None

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for test in session.items:
            self.trace(test)
        self.functions = [item for item in gc.get_objects() if type(item) is FunctionType]
        gc.freeze()
        fates: Counter[str] = Counter()
        for path, source in self.sources.items():
            tree, killers = ast.parse(source), []
            for node, variant in mutations(tree):
                line = source.splitlines()[node.lineno - 1].strip()
                change = f"{ast.unparse(node)[:70]} -> {ast.unparse(variant)[:70]}"
                if self.only is not None and f"{change} | {line}" not in self.only:
                    continue
                lines = range(node.lineno, node.end_lineno + 1)
                tests = set().union(*(self.reaching[str(path), number] for number in lines))
                order = self.in_order(tests, killers[-5:])
                if order and (place := self.killer(tree, path, order)) is not None:
                    killers.append(order[place])
                    fates["killed"] += 1
                else:
                    fates[fate := "survived" if order else "unreached"] += 1
                    where = f"{path.relative_to(ROOT)}:{node.lineno}"
                    print(f"{fate} {where} {change} | {line}", flush=True)
        print(", ".join(f"{count} {fate}" for fate, count in fates.items()))
        return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=TRUSTED)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--again", type=Path, help="try only the survivors in an earlier report")
    parser.add_argument("--tests", nargs="+", default=TESTS)
    arguments = parser.parse_args()
    lines = arguments.again and arguments.again.read_text().splitlines()
    only = None if lines is None else {line.split(" ", 2)[-1] for line in lines}
    mutator = Mutator(sorted(path.resolve() for path in arguments.files), arguments.seconds, only)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    options = ["-qq", "--tb=no", "--capture=sys", "-p", "no:cacheprovider", "-k", "not hostile"]
    sys.exit(pytest.main([*options, *arguments.tests], plugins=[mutator]))


if __name__ == "__main__":
    main()
