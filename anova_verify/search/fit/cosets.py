"""Fit with the certified searches: decoding is finding a light vector in a coset of a code."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from anova_verify.algebra import gf2
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.answer import Certificate
from anova_verify.model.bits import MAX_CELLS, Bits, evaluation_matrix, to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import SolverError, within
from anova_verify.model.questions import Identifies
from anova_verify.search import identifies
from anova_verify.search.context import checked_proofs
from anova_verify.search.fit.observations import Observations
from anova_verify.search.null_weight.public import null_weight
from anova_verify.search.null_weight.search import search as null_weight_search
from anova_verify.search.work import Work


@dataclass(frozen=True)
class Coset:
    """`vector` plus any sum of `rows`, or without `generator` every x with rows @ x = `vector`."""

    rows: Bits
    vector: Bits
    generator: bool

    def question(self, shifted: bool = True) -> NullWeight:
        """For its lightest vector, or else for the lightest difference of two."""
        length, rows = self.rows.shape[1], to_strings(self.rows)
        vector = to_strings(self.vector[None])[0] if shifted else None
        if self.generator:
            return NullWeight(length, rows, generator=True, coset=vector)
        return NullWeight(length, rows, syndrome=vector)

    def zero_at(self, column: int) -> "Coset | None":
        """Its vectors that are 0 in this column, where one is known to be 1."""
        rows, vector = self.rows, self.vector
        if not self.generator:
            check = np.eye(1, rows.shape[1], column, np.uint8)
            return Coset(np.vstack([rows, check]), np.append(vector, 0), False)
        if not rows[:, column].any():
            return None
        pivot = rows[rows[:, column].argmax()]
        return Coset(rows ^ np.outer(rows[:, column], pivot), vector ^ vector[column] * pivot, True)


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
    work.spend(matrix.size * min(matrix.shape) / 16)  # For the eliminations.
    count = 0
    if observed.errors:
        for wrong in _two_light_vectors(Coset(matrix.T, answers, True), observed.errors, work):
            observed.consider(_corrected(observed, matrix, answers ^ wrong))
            count += 1
        return count == 0 or (count == 1 and gf2.rank(matrix) == matrix.shape[1])
    for terms in _two_light_vectors(Coset(matrix, answers, False), observed.family.max_terms, work):
        observed.consider(observed.polynomial(np.flatnonzero(terms)))
        count += 1
    return count < 2


def certify_closest(observed: Observations) -> tuple[Polynomial | None, Certificate]:
    """A member that is closer than the fits, if any, and a certificate for its wrong answers.

    The family has every sum of its monomials. With no fit, it only shows that too many are wrong.
    """
    within("matrix entries", len(observed.points) * observed.family.monomial_count, MAX_CELLS)
    matrix = evaluation_matrix(observed.points, observed.family.allowed_monomials)
    certify = partial(null_weight, matrix.T, generator=True, coset=observed.answers)
    if not observed.fits:
        return None, certify(at_least=observed.errors + 1).certificate
    start = min((np.flatnonzero(observed.misses(f)) for f in observed.fits), key=len)
    answer = certify(witness=start)
    if answer.witness is None or len(answer.witness) == len(start):
        return None, answer.certificate
    wrong = np.isin(np.arange(len(matrix)), answer.witness)
    return _corrected(observed, matrix, observed.answers ^ wrong), answer.certificate


def _corrected(observed: Observations, matrix: Bits, values: Bits) -> Polynomial:
    if (terms := gf2.solve(matrix, values)) is None:
        raise SolverError("the corrected answers fit no sum of the monomials")
    return observed.polynomial(np.flatnonzero(terms))


def _two_light_vectors(coset: Coset, most: int, work: Work) -> Iterator[Bits]:
    """Two vectors of weight at most `most`. If it gives fewer, it has proved that they are all."""
    if (first := _light_vector(coset.question(), most, work)) is None:
        return
    yield first
    # Another one lacks a column of the first, or else has them all and a light difference more.
    for column in np.flatnonzero(first).tolist():
        part = coset.zero_at(column)
        if part and (second := _light_vector(part.question(), most, work)) is not None:
            yield second
            return
    spare = most - int(first.sum())
    if spare and (step := _light_vector(coset.question(shifted=False), spare, work)) is not None:
        yield first ^ step


def _light_vector(question: NullWeight, most: int, work: Work) -> Bits | None:
    """A word with at most this weight, or None if it is proved that none exists."""
    weight = checked_proofs(question, null_weight_search, work, target=most + 1)
    if weight.lower > most:
        return None
    support = weight.evidence["upper"]["support"]
    return np.isin(np.arange(question.length), support).astype(np.uint8)
