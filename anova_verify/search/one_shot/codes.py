"""At degree 1, a query set is the parity-check matrix of a code with a column for each monomial."""

from collections.abc import Iterator, Sequence

import numpy as np

from anova_verify.algebra.arrays import pack_masks, unpack
from anova_verify.algebra.bch import Bch
from anova_verify.algebra.gf2 import row_reduce
from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.model.bits import Bits
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import tick

MAX_LEXICODE_STEPS = 2**26


def is_code(question: MinQueries) -> bool:
    """Whether the checks of any good enough code make a plan."""
    return question.family.max_degree == 1 and question.allowed is None and not question.errors


def constructions(family: Family) -> Iterator[Bits]:
    """The query sets of a BCH code and, where it is quick to find, of a lexicographic code."""
    length = family.monomial_count
    yield points_of(family, Bch(length, family.max_terms).columns.T)
    if columns := _lexicode(length, difference_terms(family)):
        yield points_of(family, checks_of(columns))


def checks_of(columns: Sequence[int]) -> Bits:
    height = max(columns).bit_length()
    return unpack(pack_masks(columns, height), height).T


def points_of_even(family: Family, checks: Bits) -> Bits:
    """Deleting the first coordinate of a code saves the one check that holds it."""
    return points_of(family, row_reduce(checks)[0][1:, 1:])


def points_of(family: Family, checks: Bits) -> Bits:
    """The points whose matrix has the same null space as the first columns of these checks."""
    rows = row_reduce(checks[:, : family.monomial_count])[0]
    if family.allows(()):
        rows[1:] ^= rows[0]  # The constant's column was the first unit vector. Now it is all ones.
    points = np.zeros((len(rows), family.d), np.uint8)
    for term, column in zip(family.allowed_monomials, rows.T, strict=True):
        points[:, list(term)] = column[:, None]
    return points


def _lexicode(length: int, terms: int) -> list[int]:
    """Each column is the least vector that is no sum of fewer than `terms` earlier ones."""
    columns: list[int] = []
    fewest = np.zeros(1, np.int32)  # For each vector, the fewest columns that sum to it.
    while len(columns) < length:
        tick()
        if len(fewest) * length > MAX_LEXICODE_STEPS:
            return []
        column = int(np.argmax(fewest >= terms)) or len(fewest)
        columns.append(column)
        if column == len(fewest):
            fewest = np.append(fewest, fewest + 1)
        else:
            fewest = np.minimum(fewest, fewest[np.arange(len(fewest)) ^ column] + 1)
    return columns
