"""Set up column_loops.py for a family, and run it in rounds that cores can share.

The rounds depend on the input alone. So any number of cores finds the same solution.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.column_loops import UNLISTED, Integers, Problem, Stack, advance
from anova_verify.model.bits import ball_size, to_array
from anova_verify.model.errors import within
from anova_verify.model.family import Family

MAX_ROWS, MAX_COLUMNS, MAX_MONOMIALS, MAX_PLACED = 20, 64, 2**12, 8
MAX_CANDIDATES = 2**22
MAX_REORDERED = 6
# Most searches end within their first steps, which are too few to load numba for.
FIRST_STEPS = 2**18
# A later round gives this many steps to each of at most this many parts.
PART_STEPS, MAX_PARTS = 2**19, 16


@dataclass
class Part:
    """The search that is left on a stack, without ever changing the columns before `floor`."""

    stack: Stack
    floor: int
    depth: int

    def split(self) -> "Part":
        """Keep the column in hand at the floor, and give away the untried candidates for it."""
        self.floor += 1
        return Part(Stack._make(map(np.copy, self.stack)), self.floor - 1, self.floor - 1)


class ColumnSearch:
    """Looks for a column of `rows` bits for each variable, such that the rows identify the family.

    Columns with few ones are tried first, or with `heavy` last. If points are given, the rows must
    be `among` them, unless the family is linear. Each column has at `least` so many zeros and ones.
    """

    def __init__(
        self,
        family: Family,
        rows: int,
        heavy: bool,
        among: Sequence[str] = (),
        least: tuple[int, int] = (0, 0),
    ) -> None:
        within("queries in a column search", rows, MAX_ROWS)
        within("columns in a column search", family.d, MAX_COLUMNS)
        within("monomials in a column search", family.monomial_count, MAX_MONOMIALS)
        self.inputs = family, rows, heavy, tuple(among), least
        self.rows, self.among = rows, () if is_linear(family) else among
        self.orders = _orders(family) if self.among else []
        self.parts: list[Part] = []
        self.steps = 0
        if family.size <= 1 << rows:  # Otherwise the members outnumber the answers.
            vectors = _vectors(rows, heavy, *least)
            within("candidates in a column search", family.d * len(vectors), MAX_CANDIDATES)
            self.problem = _problem(family, rows, vectors, self._allowed(family.d))
            self.parts = [Part(_first_stack(self.problem), self.problem.fixed, self.problem.fixed)]

    def run(self, session: Session) -> list[int] | None:
        """A solution, if there is one. If the monitor stops this, the next call goes on."""
        while self.parts:
            first = self.parts[0]
            if first.depth == self.problem.d:
                return self._in_allowed_order(first.stack.columns[:-1])
            if self.steps:
                session.tick(f"searching the columns for {self.rows} queries")
            self._round(session)
        return None

    def _round(self, session: Session) -> None:
        for part in self.parts[: MAX_PARTS - len(self.parts)]:
            if part.depth > part.floor:
                self.parts.append(part.split())
        budget = PART_STEPS if self.steps else FIRST_STEPS
        loops = advance.sized(budget)

        def run(part: Part) -> tuple[int, int]:
            return loops(self.problem, part.stack, part.floor, part.depth, budget)

        results = session.map(run, self.parts, threads=True)
        for part, (depth, steps) in zip(self.parts, results, strict=True):
            part.depth = depth
            self.steps += steps
        solved = [part for part in self.parts if part.depth == self.problem.d]
        self.parts = solved[:1] or [part for part in self.parts if part.depth >= part.floor]

    def _allowed(self, d: int) -> NDArray[np.bool_]:
        """For each order of the columns, the rows that it turns into allowed points."""
        allowed = np.zeros((len(self.orders), 1 << d if self.orders else 0), np.bool_)
        if self.orders:
            rows = (1 << np.array(self.orders)) @ to_array(sorted(set(self.among)), d).T
            np.put_along_axis(allowed, rows, True, axis=1)
        return allowed

    def _in_allowed_order(self, columns: Integers) -> list[int]:
        if self.orders:
            bits = columns >> np.arange(self.rows)[:, None] & 1
            works = self.problem.allowed[:, bits @ (1 << np.arange(len(columns)))].all(axis=1)
            columns = columns[list(self.orders[works.argmax()])]
        return [int(column) for column in columns]


def is_linear(family: Family) -> bool:
    """Whether the monomials are just the variables."""
    return family.monomials == tuple((i,) for i in range(family.d))


def is_symmetric(family: Family) -> bool:
    """Whether each variable is a member, and can be exchanged with any other."""
    complete = family.monomial_count == ball_size(family.d, family.max_degree) > 1
    return family.max_terms > 0 and (complete or is_linear(family))


def _orders(family: Family) -> list[tuple[int, ...]]:
    """The orders that a solution's columns may be put in: variable i takes column `order[i]`."""
    within("columns to reorder", family.d, MAX_PLACED)
    return list(permutations(range(family.d))) if is_symmetric(family) else [tuple(range(family.d))]


def _vectors(rows: int, heavy: bool, zeros: int, ones: int) -> Integers:
    """The columns with at least so many zeros and ones, in the order of the search."""
    weights = np.bitwise_count(np.arange(1 << rows)).astype(np.int64)
    vectors = np.argsort(rows - weights if heavy else weights, kind="stable")
    return vectors[(ones <= weights[vectors]) & (weights[vectors] <= rows - zeros)]


def _problem(family: Family, rows: int, vectors: Integers, allowed: NDArray[np.bool_]) -> Problem:
    d, width = family.d, max(family.max_degree - 1, 0)
    lasts, rest, factors = [-1], [0], [(d,) * width]  # Member 0 is zero.
    short = [(0, 0)] if family.max_terms else []  # Members with room for a term, and their terms.
    for term in sorted(family.allowed_monomials, key=_by_last_variable):
        for member, terms in list(short):
            if terms + 1 < family.max_terms:
                short.append((len(rest), terms + 1))
            lasts.append(max(term, default=-1))
            rest.append(member)
            factors.append((term[:-1] + (d,) * width)[:width])
    rank = np.zeros(1 << rows, np.int64)
    rank[vectors] = np.arange(len(vectors))
    fixed = min(rows, d) if is_linear(family) else 0
    return Problem(
        d=d,
        rows=rows,
        fixed=fixed,
        symmetric=is_symmetric(family),
        reordered=min(d - fixed - 2, MAX_REORDERED),  # Near the leaves it would not pay.
        vectors=vectors,
        rank=rank,
        starts=np.searchsorted(lasts, range(d + 1)),
        rest=np.array(rest, np.int64),
        factors=np.array(factors, np.int64),
        allowed=allowed,
    )


def _by_last_variable(term: tuple[int, ...]) -> tuple[int, list[int]]:
    """Terms with recent variables come first among those, since they clash soonest."""
    return max(term, default=-1), [-variable for variable in reversed(term)]


def _first_stack(problem: Problem) -> Stack:
    """The fixed columns are unit vectors. Members with no other variable have their answers."""
    d, starts, members = problem.d, problem.starts, len(problem.rest)
    stack = Stack(
        columns=np.full(d + 1, (1 << problem.rows) - 1, np.int64),
        apart=np.zeros(d, np.int64),
        candidates=np.zeros((d, len(problem.vectors)), np.int64),
        listed=np.full(d, UNLISTED, np.int64),
        tried=np.zeros(d, np.int64),
        viable=np.zeros(d, np.int64),
        answers=np.zeros(members, np.int64),
        cofactors=np.zeros(members, np.int64),
        owner=np.zeros(1 << problem.rows, np.int64),
        seen=np.zeros(1 << problem.rows, np.bool_),
    )
    stack.columns[: problem.fixed] = 1 << np.arange(problem.fixed)
    for member in range(1, starts[problem.fixed]):
        last = np.searchsorted(starts, member, "right") - 1  # The constant's is -1: all ones.
        answer = stack.answers[problem.rest[member]] ^ stack.columns[last]
        stack.answers[member], stack.owner[answer] = answer, member
    return stack
