"""Show that there is no such code, by Griesmer's bound or by Delsarte's linear programme."""

from collections.abc import Callable

import numpy as np

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.theorems.linear_codes import (
    MAX_LENGTH,
    contradicts,
    griesmer_length,
    krawtchouk,
    residual,
    shortened,
)
from anova_verify.model.no_code import NoCode
from anova_verify.search.work import Work

# Dual words heavier than this hardly strengthen the bound, and strain the floating point.
MOST_MULTIPLIERS = 40
MOST_DUAL_DISTANCE = 10
LP_WORK, ENTRY_WORK = 500_000, 1_000


def by_griesmer(question: NoCode) -> Proof | None:
    short = question.length < griesmer_length(question.dimension, question.distance)
    return {"rule": "griesmer"} if short else None


def by_weights(question: NoCode, work: Work) -> Proof | None:
    """The plain bounds, or else Delsarte's without the weights that they rule out."""
    length, dimension, distance = question.even
    if (proof := _plainly(question, work)) or dimension < 2 or length > MAX_LENGTH:
        return proof
    residuals = {
        weight: proof
        for weight in range(distance, min(2 * distance, length + 1), 2)
        if (proof := _plainly(residual(question, weight), work))
    }
    duals = {
        weight: proof
        for weight in range(1, min(dimension, MOST_MULTIPLIERS) + 1)
        if (proof := _plainly(shortened(question, weight), work))
    }
    return _delsarte(question, residuals, duals, work)


def by_dual_distance(
    question: NoCode, work: Work, classify: Callable[[NoCode], Proof | None]
) -> Proof | None:
    """The programme shows that some dual word is light, and a classification rules out each weight.

    Such a word leaves a long code with one check fewer, of which there are far fewer to extend.
    """
    for most in range(1, MOST_DUAL_DISTANCE + 1):
        if proof := _delsarte(question, {}, {weight: {} for weight in range(1, most + 1)}, work):
            lemmas = [classify(NoCode(*question.even, weight)) for weight in range(1, most + 1)]
            return proof | {"shortened": [], "dual_distances": lemmas} if all(lemmas) else None
    return None


def _plainly(question: NoCode, work: Work) -> Proof | None:
    return by_griesmer(question) or _delsarte(question, {}, {}, work)


def _delsarte(
    question: NoCode, residuals: dict[int, Proof], duals: dict[int, Proof], work: Work
) -> Proof | None:
    """The proof cites only those of the lemmas that its multipliers need."""
    length, _, distance = question.even
    if length > MAX_LENGTH:
        return None
    weights = [w for w in range(distance, length + 1, 2) if w not in residuals]
    multipliers = _multipliers(question, weights, set(duals), work) if weights else []
    if not contradicts(question, weights, multipliers):
        return None
    needed = [w for w in residuals if not contradicts(question, [w], multipliers)]
    negative = [j for j, y in enumerate(multipliers, 1) if y < 0]
    return {
        "rule": "delsarte",
        "residuals": [{"weight": w, "proof": residuals[w]} for w in needed],
        "shortened": [{"weight": j, "proof": duals[j]} for j in negative],
        "dual_distances": [],
        "multipliers": multipliers,
    }


def _multipliers(question: NoCode, weights: list[int], absent: set[int], work: Work) -> list[int]:
    from anova_verify.solvers.ilp import most_negative

    length, dimension, _ = question.even
    work.spend(LP_WORK + ENTRY_WORK * length**2)
    table, duals = krawtchouk(length), range(1, min(length // 2, MOST_MULTIPLIERS) + 1)
    columns = [[table[0][j] + (2**dimension - 1) * table[w][j] for w in weights] for j in duals]
    scales = [max(1, *map(abs, column)) for column in columns]
    matrix = np.array(columns, float).T / np.array(scales, float)
    shares = most_negative(matrix, np.array([j in absent for j in duals]))
    return [
        int(share * 2**40) * (max(scales) << 20) // scale >> 20
        for share, scale in zip(shares.tolist(), scales, strict=True)
    ]
