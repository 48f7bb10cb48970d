"""A problem listed in full: the answer of every member to every query that is worth asking.

A family is a table too, with two answers to each query. It may be large, so its bits are packed.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Field
from anova_verify.model.bits import Bits, evaluation_matrix, monomial_mask, to_array, to_string
from anova_verify.model.errors import LimitError, within
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries, Queries, TableQueries

MAX_MEMBERS = 2**24
MAX_POINTS = 2**14
MAX_VALUES = 2**30
MAX_LIES = 100


class Listing:
    """The answers to a query are numbered from 0. A family's queries are the given `points`."""

    def __init__(self, question: Queries, points: Sequence[str] = ()) -> None:
        within("wrong answers", question.errors, MAX_LIES)
        self.rows: NDArray[Any]
        self._packed = not isinstance(question, TableQueries)
        if isinstance(question, TableQueries):
            self.rows, self.arities = question.table.codes, question.table.arities
        else:
            self.rows = value_table(question.family, points)
            self.arities = np.full(len(points), 2, np.int32)
        self.size, self.arity = len(self.rows), int(self.arities.max(initial=2))

    def answers(self, members: NDArray[Any], queries: NDArray[Any]) -> NDArray[Any]:
        """Of each member to the query beside it, as numpy broadcasts them."""
        if not self._packed:
            return np.asarray(self.rows.take(members * self.rows.shape[1] + queries))
        byte = self.rows.take(members * self.rows.shape[1] + (queries >> 3))
        return np.asarray(byte >> (queries & 7).astype(np.uint8) & np.uint8(1))

    def column(self, query: int) -> NDArray[Any]:
        """Every member's answer to one query."""
        return column(self.rows, query) if self._packed else self.rows[:, query]


def counted_queries(spare: Sequence[int], arity: int) -> int:
    """The least n for which the members' runs fit among the `arity`^n sequences of answers.

    `spare[e]` members may still give at least e wrong answers.
    """

    def fits(n: int) -> bool:
        runs = sum(count * comb(n, e) * (arity - 1) ** e for e, count in enumerate(spare))
        return bool(runs <= arity**n)

    return bisect_left(range(2 * spare[0].bit_length() + 10 * len(spare)), True, key=fits)


def require_adaptive(question: Queries, proof: Field) -> None:
    proof.require(question.adaptive, "this rule is for adaptive queries")


def useful_points(question: MinQueries) -> tuple[str, ...]:
    """The allowed points or, if all are allowed, the unions of allowed monomials.

    Every member takes the same value at a point as at the union of the monomials that are 1 there.
    """
    if question.allowed is not None:
        return _fewest_zeros_first(question.allowed)
    within("monomials in a family to list", question.family.monomial_count, MAX_POINTS)
    d, unions = question.family.d, {0}
    for mask in map(monomial_mask, question.family.allowed_monomials):
        if mask not in unions:
            unions |= {union | mask for union in unions}
            if len(unions) > MAX_POINTS:
                limit = f"the limit is {MAX_POINTS:,}"
                raise LimitError(f"too many points to list: up to 2^{d}, and {limit}")
    return _fewest_zeros_first(to_string(union, d) for union in unions)


def _fewest_zeros_first(points: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(points, key=lambda point: (point.count("0"), point)))


def value_table(family: Family, points: Sequence[str]) -> Bits:
    """A row for each of `family.members()`, with point p in bit p % 8 of byte p // 8."""
    within("points to list", len(points), MAX_POINTS)
    within("monomials in a family to list", family.monomial_count, MAX_POINTS)
    within("members to list", family.size, MAX_MEMBERS)
    within("values of members to list", family.size * len(points), MAX_VALUES)
    matrix = evaluation_matrix(to_array(points, family.d), family.allowed_monomials)
    terms = np.packbits(matrix.T, axis=1, bitorder="little")
    table = np.zeros((family.size, terms.shape[1]), np.uint8)
    end = 1
    for others in range(family.max_terms):
        shorter = table[:end]
        for first, values in enumerate(terms):
            # The members made of `others` later monomials are the last rows of `shorter`.
            count = comb(len(terms) - 1 - first, others)
            table[end : end + count] = shorter[len(shorter) - count :] ^ values
            end += count
    return table


def column(table: Bits, point: int) -> Bits:
    """Every member's value at one point."""
    return table[:, point >> 3] >> np.uint8(point & 7) & np.uint8(1)
