"""One-shot query sets as formulas. docs/rules/one-shot.md proves the symmetry breaking."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from anova_verify.checker.core.cnf import FALSE, TRUE, Formula
from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Numbers
from anova_verify.model.bits import ball_size, to_array
from anova_verify.model.errors import within
from anova_verify.model.questions import MinQueries

MAX_DIFFERENCES = 2**18


def query_matrix(
    question: MinQueries, rows: int, swaps: Sequence[tuple[int, ...]]
) -> tuple[Formula, Numbers]:
    """Satisfiable exactly when some `rows` distinct allowed points identify the family.

    Each swap (i, j) must be a symmetry, with i < j. Also returns the points, a row each.
    """
    family, formula = question.family, Formula()
    count, terms = family.monomial_count, difference_terms(family)
    within("monomials", count, MAX_DIFFERENCES)
    within("terms in a difference", terms, 18)
    within("differences", ball_size(count, terms), MAX_DIFFERENCES)
    formula.reserve(rows * (16 * ball_size(count, terms) + 16 * family.d * (len(swaps) + 1)))
    matrix = formula.variables(rows, family.d)
    _ascending(formula, matrix[:-1], matrix[1:], strictly=True)
    earlier, later = (matrix.T[[swap[k] for swap in swaps]] for k in (0, 1))
    _ascending(formula, earlier, later, strictly=False)
    if question.allowed is not None:
        chosen = formula.variables(rows, len(question.allowed))
        formula.add(*chosen.T)
        for column, bits in zip(matrix.T, to_array(question.allowed, family.d).T, strict=True):
            formula.add(-chosen, np.where(bits, column[:, None], -column[:, None]))
    values = formula.variables(count, rows)
    for value, monomial in zip(values, family.allowed_monomials, strict=True):
        factors = matrix.T[list(monomial)]
        formula.add(-value, factors)
        formula.add(value, *-factors)
    sums = np.full((1, rows), FALSE, np.int32)
    place: dict[tuple[int, ...], int] = {(): 0}
    for size in range(1, terms + 1):
        chosen_terms = list(combinations(range(count), size))
        shorter = sums[[place[chosen[:-1]] for chosen in chosen_terms]]
        sums = formula.xor(shorter, values[[chosen[-1] for chosen in chosen_terms]])
        place = {chosen: i for i, chosen in enumerate(chosen_terms)}
        _at_least(formula, sums, 2 * question.errors + 1)
    return formula, matrix


def _ascending(formula: Formula, low: Numbers, high: Numbers, strictly: bool) -> None:
    """Each row of `low` comes before that of `high` in dictionary order, or equals it."""
    tied = formula.variables(len(low), low.shape[1] + 1)  # True while the rows agree.
    formula.add(tied[:, 0])
    formula.add(-tied[:, :-1], -low, high)
    formula.add(-tied[:, :-1], -low, tied[:, 1:])
    formula.add(-tied[:, :-1], high, tied[:, 1:])
    formula.add(-tied[:, -1], FALSE if strictly else TRUE)


def _at_least(formula: Formula, literals: Numbers, least: int) -> None:
    """Each row has that many true literals."""
    if least == 1:
        formula.add(*literals.T)
        return
    # reached[row, r, c] needs c true literals among the first r.
    reached = formula.variables(len(literals), literals.shape[1] + 1, least + 1)
    formula.add(-reached[:, 0, 1:])
    formula.add(-reached[:, 1:, 1:], reached[:, :-1, 1:], literals[:, :, None])
    formula.add(-reached[:, 1:, 1:], reached[:, :-1, :-1])
    formula.add(reached[:, -1, -1])
