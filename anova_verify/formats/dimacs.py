"""A formula in DIMACS and its accepted refutation in text LRAT, for an outside checker.

The proof has unit propagation alone, in the strict form that every checker takes: definitions join
the formula, and a tree of cubes becomes one proof.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

import numpy as np

from anova_verify.checker.core.cnf import TRUE, Formula
from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.lrat import Clauses, Cube, assume, define


class Refutation:
    def __init__(self, formula: Formula, refutation: Field) -> None:
        self._root, self._flat = refutation, formula.flat()
        self._top, self._notes = formula.variable_count, []
        if field := refutation.get("definitions"):
            self._notes.append(
                f"Clauses 1 to {_count(self._flat)} are the formula. The others define each "
                f"variable past {self._top} as the negation of one clause."
            )
            self._flat = np.concatenate([self._flat, define(self._top, field.array())])
            self._top += _count(field.array())
        # Lean's checker counts the variables that occur, so the last one must. This clause is true.
        self._padding = [] if np.abs(self._flat).max() == self._top else [(TRUE, self._top)]
        self._size = _count(self._flat) + len(self._padding)

    def dimacs(self, comments: Iterable[str] = ()) -> str:
        lines = [f"c {comment}" for comment in (*comments, *self._notes)]
        lines.append(f"p cnf {self._top} {self._size}")
        lines += (_line(*clause, 0) for clause in (*_split(self._flat), *self._padding))
        return "\n".join(lines) + "\n"

    def lrat(self) -> str:
        lines: list[str] = []

        def emit(clause: Cube, hints: list[int]) -> int:
            number = self._size + len(lines) + 1
            lines.append(_line(number, *dict.fromkeys(clause), 0, *hints, 0))
            return number

        def refute(node: Field, cube: Cube) -> int:
            """Derive the clause that rules out this cube, and return its number."""
            if not (split := node.get("split")):
                return self._lift(cube, node["steps"].array(), emit)
            variable = split.integer(1)
            if variable in cube or -variable in cube:
                return refute(node["true" if variable in cube else "false"], cube)
            true = refute(node["true"], (*cube, variable))
            false = refute(node["false"], (*cube, -variable))
            return emit(tuple(-literal for literal in cube), [true, false])

        refute(self._root, ())
        return "\n".join(lines) + "\n"

    def _lift(self, cube: Cube, steps: Numbers, emit: Callable[[Cube, list[int]], int]) -> int:
        """Emit each step with the cube's negation added. Returns the number of the last.

        Strict checkers refuse a hint that is already true or follows the conflict, so those go.
        """
        clauses = Clauses(assume(self._flat, cube))
        excluded = tuple(-literal for literal in cube)
        renamed: dict[int, int] = {}
        parts = _split(steps)
        for number, (clause, hints) in enumerate(zip(parts, parts, strict=True), len(clauses.ends)):
            clauses[number] = clause
            false = {*clause, *excluded}
            if any(-literal in false for literal in clause):
                continue
            needed = []
            for hint in hints:
                if not any(-literal in false for literal in clauses[hint]):
                    needed.append(renamed.get(hint, hint))
                    if not (unit := set(clauses[hint]) - false):
                        break
                    false.add(-unit.pop())
            renamed[number] = emit((*clause, *excluded), needed)
            if not clause:
                break
        return renamed[number]


def _count(flat: Numbers) -> int:
    return len(flat) - int(np.count_nonzero(flat))


def _split(flat: Numbers) -> Iterator[Cube]:
    numbers = iter(flat.data)
    for _ in range(_count(flat)):
        yield tuple(takewhile(bool, numbers))


def _line(*numbers: int) -> str:
    return " ".join(map(str, numbers))
