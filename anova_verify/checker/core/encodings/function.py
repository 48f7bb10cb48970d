"""One unknown Boolean function, with its coefficients tied to its values by a butterfly."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Numbers
from anova_verify.model.bits import monomial_mask, to_mask, to_string
from anova_verify.model.errors import integer
from anova_verify.model.questions import MAX_FUNCTION_D, BallWeight, NoFunction, Parity


@dataclass(frozen=True)
class Encoding:
    """The Möbius transform, a variable at a time, from the counted side to the other.

    That side is the values if only the weight is bound, else the coefficients: the transform is
    its own inverse. `stages[m]` has each of its runs of 2^m entries transformed, and `counts` is
    its totalizer, whose nodes are those same runs. Each array is indexed by mask.
    """

    formula: Formula
    coefficients: Numbers
    stages: list[Numbers]
    counts: list[Numbers]


def encode(question: NoFunction) -> Encoding:
    """Satisfiable exactly when some function meets the question's constraints."""
    formula, d = Formula(), question.d
    stages = [formula.variables(2**d)]
    for m in range(d):
        # g + xm·h is g where xm = 0, and g + h where xm = 1.
        g, h = stages[-1].reshape(-1, 2, 2**m).transpose(1, 0, 2)
        stages.append(np.hstack([g, formula.xor(g, h)]).ravel())
    by_weight = question.weight and not question.sparsity
    coefficients, values = (stages[-1], stages[0]) if by_weight else (stages[0], stages[-1])

    def at(points: Iterable[str]) -> Numbers:
        return values[[to_mask(point) for point in points]]

    def holds(parity: Parity) -> int:
        listed = coefficients[[monomial_mask(m) for m in parity.monomials]]
        odd = formula.parity([formula.parity(at(parity.points)), formula.parity(listed)])
        return odd if parity.total else -odd

    formula.add(-at(question.zeros))
    formula.add(at(question.ones))
    for parity in question.all_of:
        formula.add(holds(parity))
    if question.any_of:
        formula.clause([holds(parity) for parity in question.any_of])
    if question.degree:
        least, most = (min(end, d + 1) for end in question.degree)
        sizes = np.bitwise_count(np.arange(2**d))
        formula.add(-coefficients[sizes > most])
        if least:
            formula.clause(coefficients[sizes >= least])
    counts = formula.count(values, *question.weight) if question.weight else []
    if question.sparsity:
        counts = formula.count(coefficients, *question.sparsity)
    return Encoding(formula, coefficients, stages, counts)


def lighter_than(question: BallWeight, bound: int) -> NoFunction:
    """No nonzero polynomial of fewer than `bound` terms vanishes on the ball."""
    d = integer("d, for a formula on all 2^d coefficients,", question.d, 1, MAX_FUNCTION_D)
    ball = [to_string(mask, d) for mask in range(2**d) if d - mask.bit_count() <= question.ball]
    return NoFunction(d, sparsity=(1, bound - 1), zeros=tuple(ball))
