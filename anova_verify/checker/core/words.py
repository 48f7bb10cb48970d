"""Which vectors a question about the least weight counts. docs/rules/null-weight.md has more."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TypeVar, cast

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import Indices, Span, packed_rows, row_mask, triangular
from anova_verify.checker.core.session import Monitor
from anova_verify.model.bits import to_mask
from anova_verify.model.codes import NullWeight
from anova_verify.model.sparse import Rows, Sparse

# The optional fields of a question whose words are a code less a subspace.
SUBSPACE = "generator outside observables"
# With more entries than this, what is derived from a question is too large to keep with it.
MOST_KEPT = 2**24

T = TypeVar("T")


def once(derive: Callable[[NullWeight, Monitor], T]) -> Callable[[NullWeight, Monitor], T]:
    """Like `cached_property`, for a function of a question that ticks. Never change its result."""

    @wraps(derive)
    def derived(question: NullWeight, tick: Monitor) -> T:
        if (len(question.rows) + len(question.outside or ())) * question.length > MOST_KEPT:
            return derive(question, tick)
        if derive.__name__ not in vars(question):
            vars(question)[derive.__name__] = derive(question, tick)
        return cast(T, vars(question)[derive.__name__])

    return derived


@once
def row_span(question: NullWeight, tick: Monitor) -> Span:
    return Span(question.rows, question.length, tick)


@once
def outside_span(question: NullWeight, tick: Monitor) -> Span:
    return Span(question.outside or (), question.length, tick)


def read_columns(length: int, field: Field) -> list[int]:
    columns = [item.integer(0, length - 1) for item in field.items()]
    field.require(len(set(columns)) == len(columns), "a column is listed twice")
    return columns


def read_permutation(length: int, field: Field) -> Indices:
    permutation = np.array(read_columns(length, field), np.intp)
    field.require(len(permutation) == length, "expected a permutation of all the columns")
    return permutation


def flaw(question: NullWeight, support: Sequence[int], tick: Monitor) -> str | None:
    """Why the vector on these distinct columns is no word, or None if it is one."""
    vector = row_mask(support)
    if question.generator:
        shift = to_mask(question.coset) if question.coset else 0
        if not row_span(question, tick).holds(vector ^ shift):
            return f"the vector is not in the {'coset' if question.coset else 'space'}"
    else:
        if _product(question.rows, support) != (question.syndrome or "0" * len(question.rows)):
            other = "has another syndrome" if question.syndrome else "is not in the space"
            return f"the vector {other}"
    if question.outside is not None and outside_span(question, tick).holds(vector):
        return "the vector is in the row space of `outside`"
    if question.observables is not None and "1" not in _product(question.observables, support):
        return "the vector flips no observable"
    if not support and question.syndrome is None and question.coset is None:
        return "the vector is zero"
    return None


def _product(rows: Rows, support: Sequence[int]) -> str:
    """A bit for each row: whether it has an odd number of ones in these columns."""
    vector, columns = row_mask(support), set(support)
    shared = (
        (to_mask(row) & vector).bit_count() if isinstance(row, str) else len(columns & set(row))
        for row in rows
    )
    return "".join(str(count % 2) for count in shared)


@once
def observables_of(question: NullWeight, tick: Monitor) -> Sparse | None:
    """Rows L such that a vector x of the code is a word just if Lx != 0. None stands for L = I."""
    length = question.length
    if question.observables is not None:
        return Sparse.from_rows(question.observables, length)
    if question.outside is None:
        return None
    # Add rows of `outside` to x until it is zero on their pivots. What is left is zero just if x
    # is in their span, and each of its entries is an observable.
    outside = outside_span(question, tick)
    free = set(range(length)) - set(outside.basis)
    if not question.generator and question.overlap is None:
        # What is left then passes the checks, which give some of its entries from the others.
        others = ~outside.pivots
        free -= set(triangular((row_mask(row) & others for row in question.rows), tick))
    pivots = np.array(list(outside.basis), np.intp)
    basis, observables = packed_rows(outside.basis.values(), length), []
    for column in sorted(free):
        tick("finding the observables")
        having = (basis[:, column // 8] & 1 << column % 8).nonzero()
        observables.append(sorted([column, *pivots[having].tolist()]))
    return Sparse.from_rows(observables, length)


def moves_into(matrix: Sparse, permutation: Indices, span: Span, tick: Monitor) -> bool:
    """Whether each row is in the span, once column j of the matrix is its column permutation[j]."""
    for row in matrix.moved(permutation).lists():
        tick("checking a symmetry")
        if not span.holds(row_mask(row)):
            return False
    return True
