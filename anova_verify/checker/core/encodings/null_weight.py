"""Satisfiable exactly when the question has a word lighter than `weight`."""

from anova_verify.checker.core.cnf import FALSE, Formula
from anova_verify.checker.core.fields import Numbers
from anova_verify.checker.core.session import Monitor
from anova_verify.checker.core.words import observables_of
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import within

MAX_SUMS = 2**16


def light_vector(question: NullWeight, weight: int, tick: Monitor) -> tuple[Formula, Numbers]:
    """The formula, and the literals of the vector's entries."""
    within("rows and columns to encode", len(question.rows) + question.length, MAX_SUMS)
    formula, matrix = Formula(), question.matrix
    formula.reserve(16 * len(matrix.items))
    vector = formula.variables(question.length)
    if question.generator:
        inputs, sums, totals = formula.variables(len(matrix)), matrix.transposed, vector.tolist()
    else:
        inputs, sums, totals = vector, matrix, [FALSE] * len(matrix)
    for terms, total in zip(sums.lists(), totals, strict=True):
        tick("encoding")
        formula.add(-formula.parity([total, *inputs[list(terms)]]))
    if (observables := observables_of(question, tick)) is None:
        formula.clause(vector)
    else:
        formula.clause([formula.parity(vector[list(row)]) for row in observables.lists()])
    formula.count(vector, 0, weight - 1)
    return formula, vector
