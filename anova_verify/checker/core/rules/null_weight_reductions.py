"""Bounds on the least weight from a derived question. docs/rules/null-weight.md has the proofs."""

from math import inf

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.rules.null_weight import null_vector
from anova_verify.checker.core.session import Bound, Counted, Monitor, Session
from anova_verify.checker.core.words import SUBSPACE, moves_into, read_permutation, row_span
from anova_verify.model.codes import CssDistance, NullWeight
from anova_verify.model.errors import within
from anova_verify.model.sparse import Rows, Sparse, checked_rows


def with_coset_column(question: NullWeight) -> NullWeight:
    """Its words are the question's, each with a 1 in one more column."""
    length = question.length
    if question.coset is not None:
        matrix = question.matrix.above(Sparse.from_rows([question.coset], length))
        matrix = matrix.beside(np.arange(len(matrix)) == len(matrix) - 1)
    else:
        matrix = question.matrix.beside([bit == "1" for bit in question.syndrome or ""])
    last = ((length,),)
    return NullWeight(
        length + 1, matrix.rows(), question.generator, observables=last, count=question.count
    )


@rule(NullWeight, "lower", "coset-column", basis="proof", handles="generator syndrome coset count")
def by_coset_column(session: Session, question: NullWeight, proof: Field) -> Bound:
    given = question.syndrome is not None or question.coset is not None
    proof.require(given, "the question has no syndrome and no coset")
    session.tick("adding the coset's column")
    bound = session.lower(with_coset_column(question), proof["proof"])
    return Counted(bound - 1, bound.count) if isinstance(bound, Counted) else max(0, bound - 1)


def extended(question: NullWeight) -> NullWeight:
    """Its words are the question's, each with its parity in one more column."""
    length = question.length

    def widened(rows: Rows, parity: bool) -> Sparse:
        matrix = Sparse.from_rows(rows, length)
        return matrix.beside(matrix.weights % 2 * parity)

    matrix = widened(question.rows, question.generator)
    if not question.generator:
        matrix = matrix.above(Sparse.from_rows([range(length + 1)], length + 1))
    outside, observables = question.outside, question.observables
    return NullWeight(
        length + 1,
        matrix.rows(),
        question.generator,
        None if outside is None else widened(outside, True).rows(),
        None if observables is None else widened(observables, False).rows(),
    )


@rule(NullWeight, "lower", "extended", basis="proof", handles=SUBSPACE)
def by_extension(session: Session, question: NullWeight, proof: Field) -> Bound:
    session.tick("extending the code")
    within("extensions in a row", 1 + (proof["proof"]["rule"].text() == "extended"), 1)
    return max(0, session.lower(extended(question), proof["proof"]) - 1)


def relaxed(question: NullWeight, sums: Sparse) -> NullWeight | None:
    """Only these sums of the checks, and each distinct nonzero column once. None if none is."""
    observables = Sparse.from_rows(question.observables or (), question.length)
    both = sums.times(question.matrix).above(observables)
    columns = [column for column in dict.fromkeys(both.transposed.lists()) if column]
    if not columns:
        return None
    rows = tuple(Sparse.from_rows(columns, len(both)).transposed.lists())
    return NullWeight(len(columns), rows[: len(sums)], observables=rows[len(sums) :])


@rule(NullWeight, "lower", "relaxation", basis="proof", handles="observables")
def by_relaxation(session: Session, question: NullWeight, proof: Field) -> Bound:
    proof.require(question.observables is not None, "the question has no observables")
    session.tick("relaxing")
    checks = len(question.rows)
    sums = proof["sums"].read(lambda value: checked_rows("sums", value, checks))
    proof.require(all(isinstance(row, tuple) for row in sums), "expected lists of rows")
    derived = relaxed(question, Sparse.from_rows(sums, checks))
    return inf if derived is None else session.lower(derived, proof["proof"])


def is_duality(question: CssDistance, permutation: Indices, tick: Monitor) -> bool:
    """Whether it maps each row space into the other. Their dimensions are then equal."""
    hx, hz = question.sides["Z"], question.sides["X"]
    return all(
        moves_into(source.matrix, permutation, row_span(target, tick), tick)
        for source, target in ((hx, hz), (hz, hx))
    )


@rule(CssDistance, "lower", "both-sides", basis="proof")
def both_sides(session: Session, question: CssDistance, proof: Field) -> Bound:
    if (field := proof.get("duality")) is None:
        return min(session.lower(side, proof[name]) for name, side in question.sides.items())
    exchanged = is_duality(question, read_permutation(question.length, field), session.tick)
    field.require(exchanged, "the permutation does not exchange the row spaces of HX and HZ")
    return session.lower(question.sides["X"], proof["X"])


@rule(CssDistance, "upper", "logical-operator", basis="proof")
def logical_operator(session: Session, question: CssDistance, proof: Field) -> Bound:
    side = proof["side"].text()
    proof.require(side in question.sides, "the side must be X or Z")
    return null_vector(session, question.sides[side], proof)
