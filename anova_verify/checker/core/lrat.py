"""Refutations of a formula: hinted unit propagation (LRAT without RAT steps), under case splits."""

from collections.abc import Iterator
from functools import partial
from itertools import islice, takewhile

import numpy as np

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.session import Monitor, Session
from anova_verify.model.errors import within

Cube = tuple[int, ...]
MAX_STEPS = 2**22
MAX_WIDTH = 2**20


def check_refutation(session: Session, formula: Formula, refutation: Field) -> None:
    """Return only if the formula has no model."""
    clauses = formula.flat()
    if field := refutation.get("definitions"):
        definitions = field.array()
        formula.reserve(4 * len(definitions))
        field.require(len(definitions) and definitions[-1] == 0, "the last clause has no end")
        top = formula.variable_count
        field.require(
            -top <= definitions.min() and definitions.max() <= top,
            "a definition uses a variable that the formula does not have",
        )
        clauses = np.concatenate([clauses, define(top, definitions)])
    leaves = cubes(refutation, formula.variable_count)
    session.map(partial(_replay, clauses, session.tick), leaves)
    session.refutation_seen(formula, refutation)


def define(top: int, definitions: Numbers) -> Numbers:
    """Clauses that make the new variable `top + i` true exactly when the i-th clause is false."""
    ends = definitions == 0
    names = (top + 1 + np.cumsum(ends) - ends).astype(np.int32)
    long = np.insert(definitions, np.flatnonzero(ends), names[ends])
    short = np.column_stack([-names, -definitions, np.zeros_like(names)])[~ends]
    return np.concatenate([long, short.ravel()])


def assume(clauses: Numbers, cube: Cube) -> Numbers:
    """The clauses, then a unit clause for each literal of the cube."""
    return np.append(clauses, np.array([(literal, 0) for literal in cube], np.int32))


def cubes(node: Field, top: int, cube: Cube = ()) -> Iterator[tuple[Cube, Field]]:
    """Each leaf of the tree of case splits, with the assumptions on the way to it."""
    if split := node.get("split"):
        variable = split.integer(1, top)
        yield from cubes(node["true"], top, (*cube, variable))
        yield from cubes(node["false"], top, (*cube, -variable))
    else:
        yield cube, node["steps"]


class Clauses(dict[int, tuple[int, ...]]):
    """Clauses by number, from 1. One of the formula's own is unpacked when first cited."""

    def __init__(self, flat: Numbers) -> None:
        self.flat = flat
        self.ends = np.append(-1, np.flatnonzero(flat == 0))

    def __missing__(self, number: int) -> tuple[int, ...]:
        if not 0 < number < len(self.ends):
            raise KeyError(number)
        self[number] = tuple(self.flat[self.ends[number - 1] + 1 : self.ends[number]].tolist())
        return self[number]


def _replay(formula: Numbers, tick: Monitor, leaf: tuple[Cube, Field]) -> None:
    """A step is `literals 0 hints 0`: with the literals false, the hints must reach a conflict."""
    cube, steps = leaf
    clauses = Clauses(assume(formula, cube))
    array = steps.array()
    count, odd = divmod(len(array) - int(np.count_nonzero(array)), 2)
    steps.require(count and not odd and array[-1] == 0, "the proof is cut off inside a step")
    within("steps in one refutation", count, MAX_STEPS)
    numbers = iter(array.data)
    for step in range(1, count + 1):
        if step % 512 == 0:
            tick(f"checking step {step:,} of {count:,}")
        clause = tuple(islice(takewhile(bool, numbers), MAX_WIDTH))
        if len(clause) == MAX_WIDTH:
            steps.reject(f"step {step} has {MAX_WIDTH:,} literals or more")
        try:
            _propagate(clauses, set(clause), takewhile(bool, numbers))
        except KeyError as error:
            steps.reject(f"step {step} cites clause {error}, which does not exist at that point")
        except ValueError as error:
            steps.reject(f"step {step}: {error}")
        if not clause:
            return
        clauses[len(clauses.ends) - 1 + step] = clause
    steps.reject("the proof ends without reaching the empty clause")


def _propagate(clauses: Clauses, false: set[int], hints: Iterator[int]) -> None:
    for hint in hints:
        unit = 0
        for literal in clauses[hint]:
            if literal not in false:
                if unit and unit != literal:
                    raise ValueError(f"clause {hint} has two literals that are not false")
                unit = literal
        if not unit:
            for _ in hints:
                pass
            return
        false.add(-unit)
    raise ValueError("its hints reach no conflict")
