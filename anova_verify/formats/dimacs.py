"""A formula in DIMACS and its accepted refutation in standard text LRAT, for an outside checker.

Definitions become RAT steps and a tree of cubes becomes one proof, so the pair stands alone.
"""

from collections.abc import Callable, Iterator
from itertools import count, takewhile
from typing import TextIO

import numpy as np

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.lrat import Clauses, Cube, assume, define


def write_dimacs(file: TextIO, formula: Formula) -> None:
    flat = formula.flat()
    file.write(f"p cnf {formula.variable_count} {np.count_nonzero(flat == 0)}\n")
    file.writelines(f"{' '.join(map(str, clause))} 0\n" for clause in _split(flat))


def write_lrat(file: TextIO, formula: Formula, refutation: Field) -> None:
    flat = formula.flat()
    numbers = count(int(np.count_nonzero(flat == 0)) + 1)

    def emit(clause: Cube, hints: list[int]) -> int:
        number = next(numbers)
        file.write(" ".join(map(str, [number, *dict.fromkeys(clause), 0, *hints, 0])) + "\n")
        return number

    if field := refutation.get("definitions"):
        added = define(formula.variable_count, field.array())
        flat = np.concatenate([flat, added])
        defined: dict[int, int] = {}
        for clause in _split(added):
            # The pivot comes first. Its only RAT candidate gives a tautology, which needs no hint.
            if clause[-1] > formula.variable_count:
                defined[clause[-1]] = emit(clause[::-1], [])
            else:
                emit(clause, [-defined[-clause[0]]])

    def refute(node: Field, cube: Cube) -> int:
        """Derive the clause that rules out this cube, and return its number."""
        if not (split := node.get("split")):
            return _lift(flat, cube, node["steps"].array(), emit)
        variable = split.integer(1)
        if variable in cube or -variable in cube:
            return refute(node["true" if variable in cube else "false"], cube)
        true = refute(node["true"], (*cube, variable))
        false = refute(node["false"], (*cube, -variable))
        return emit(tuple(-literal for literal in cube), [true, false])

    refute(refutation, ())


def _split(flat: Numbers) -> Iterator[Cube]:
    numbers = iter(flat.data)
    for _ in range(len(flat) - np.count_nonzero(flat)):
        yield tuple(takewhile(bool, numbers))


def _lift(flat: Numbers, cube: Cube, steps: Numbers, emit: Callable[[Cube, list[int]], int]) -> int:
    """Emit each step with the cube's negation added. Returns the number of the last.

    Strict checkers refuse a hint that is already true or follows the conflict, so those go.
    """
    clauses = Clauses(assume(flat, cube))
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
