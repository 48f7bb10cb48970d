"""Fit with the certified searches: decoding is finding a light vector in a coset of a code."""

import numpy as np

from anova_verify.algebra import gf2
from anova_verify.model.bits import Bits, to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.questions import Identifies
from anova_verify.search import identifies
from anova_verify.search.context import checked_proofs
from anova_verify.search.fit.observations import Observations
from anova_verify.search.null_weight.search import search as null_weight_search
from anova_verify.search.work import Work


def by_identifying(observed: Observations, work: Work) -> bool:
    """The fit in hand is the only one if the points identify the family."""
    question = Identifies(observed.family, to_strings(observed.points), observed.errors)
    evidence = checked_proofs(question, identifies.search, work).evidence
    if members := identifies.witness(question, evidence):
        observed.consider(observed.fits[0] + members[0] + members[1])
    return "proved" in evidence


def by_null_weight(observed: Observations, work: Work) -> bool:
    """Find the wrong answers, or if there are none the terms, as a light vector."""
    if not observed.listable:
        return False
    matrix, answers = observed.matrix, observed.answers[observed.rows]
    height, width = matrix.shape
    work.spend(width**2 * (height if observed.errors else width) / 16)  # For the eliminations.
    if observed.errors:
        vectors, complete = _light_coset(matrix.T, answers, observed.errors, work)
        solutions = [gf2.solve(matrix, answers ^ wrong) for wrong in vectors]
        complete = complete and (not vectors or gf2.rank(matrix) == width)
    elif (start := gf2.solve(matrix, answers)) is None:
        return True
    else:
        most = observed.family.max_terms
        vectors, complete = _light_coset(gf2.null_space(matrix), start, most, work)
        solutions = list(vectors)
    for solution in solutions:
        if solution is not None:
            observed.consider(observed.polynomial(np.flatnonzero(solution)))
    return complete


def _light_coset(basis: Bits, start: Bits, most: int, work: Work) -> tuple[list[Bits], bool]:
    """Vectors of `start` + the row space, and whether every one up to weight `most` is there."""

    def inside(vector: Bits) -> bool:
        return gf2.solve(basis.T, vector) is not None

    found: Bits | None = np.zeros_like(start)
    if not inside(start):
        found = _light_vector(np.vstack([basis, start]), most, work)
        if found is not None and inside(found):
            return [], False
    if found is None:
        return [], True
    # Another such vector would be at most this far from the first.
    step = _light_vector(basis, int(found.sum()) + most, work)
    return ([found], True) if step is None else ([found, found ^ step], False)


def _light_vector(rows: Bits, most: int, work: Work) -> Bits | None:
    """A nonzero sum of rows with at most this weight, or None if it is proved that none exists."""
    length = rows.shape[1]
    code = NullWeight(length, to_strings(rows), generator=True)
    weight = checked_proofs(code, null_weight_search, work, target=most + 1)
    if weight.lower > most:
        return None
    return np.isin(np.arange(length), weight.evidence["upper"]["support"]).astype(np.uint8)
