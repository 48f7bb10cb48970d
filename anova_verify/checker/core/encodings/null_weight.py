"""Satisfiable exactly when the space has a nonzero vector lighter than `weight`."""

from anova_verify.checker.core.cnf import FALSE, Formula
from anova_verify.checker.core.fields import Numbers
from anova_verify.checker.core.linear import Tick
from anova_verify.model.bits import to_array
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import within

MAX_SUMS = 2**16


def light_vector(question: NullWeight, weight: int, tick: Tick) -> tuple[Formula, Numbers]:
    """The formula, and the literals of the vector's entries."""
    within("rows and columns to encode", len(question.rows) + question.length, MAX_SUMS)
    formula, matrix = Formula(), to_array(question.rows, question.length) == 1
    formula.reserve(16 * int(matrix.sum()))
    vector = formula.variables(question.length)
    if question.generator:
        inputs, sums, totals = formula.variables(len(matrix)), matrix.T, vector.tolist()
    else:
        inputs, sums, totals = vector, matrix, [FALSE] * len(matrix)
    for terms, total in zip(sums, totals, strict=True):
        tick("encoding")
        formula.add(-formula.parity([total, *inputs[terms]]))
    formula.clause(vector)
    formula.count(vector, 0, weight - 1)
    return formula, vector
