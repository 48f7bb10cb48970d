"""Satisfiable exactly when some difference of two members is 1 on at most 2E listed points."""

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Numbers
from anova_verify.checker.core.session import Monitor
from anova_verify.model.bits import Bits, evaluation_matrix, to_array
from anova_verify.model.errors import within
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies

MAX_COEFFICIENTS = 2**18


def difference_terms(family: Family) -> int:
    """The most terms in the sum of two members."""
    return min(2 * family.max_terms, family.monomial_count)


def unknown_sum(
    formula: Formula, family: Family, points: Bits, tick: Monitor
) -> tuple[Numbers, list[int]]:
    """Literals for the allowed monomials' coefficients, and for the sum's values at the points."""
    within("monomials in a formula", family.monomial_count, MAX_COEFFICIENTS)
    matrix = evaluation_matrix(points, family.allowed_monomials) == 1
    formula.reserve(16 * int(matrix.sum()))
    coefficients = formula.variables(family.monomial_count)
    values = []
    for row in matrix:
        tick("encoding")
        values.append(formula.parity(coefficients[row]))
    return coefficients, values


def light_difference(question: Identifies, tick: Monitor) -> tuple[Formula, Numbers]:
    """The formula, and the literals of the difference's coefficients."""
    formula, family = Formula(), question.family
    points = to_array(question.points, family.d)
    coefficients, values = unknown_sum(formula, family, points, tick)
    formula.clause(coefficients)
    formula.count(coefficients, 0, difference_terms(family))
    formula.count(values, 0, 2 * question.errors)
    return formula, coefficients
