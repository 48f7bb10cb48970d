"""The least weight, by enumeration. docs/rules/null-weight.md has the proofs."""

from collections.abc import Sequence
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import Indices, Tick, echelon, masks
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.rules.null_weight import read_columns
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.replay import clusters, column_sums, information_sets
from anova_verify.checker.replay.systematic import Code, systematic
from anova_verify.model.bits import Bits, to_array
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import within

MAX_DEPTH = 64


def most_sets(rows: int, length: int) -> int:
    """How many information sets a proof may use: their systematic forms must fit in memory."""
    return min(64, 2**29 // ((rows + 32) * length))


def code_of(session: Session, question: NullWeight, pivots: ArrayLike = ()) -> Code:
    matrix = to_array(question.rows, question.length)
    return systematic(matrix, question.generator, pivots, session.tick)


def _claim(session: Session, question: NullWeight, code: Code, proof: Field) -> tuple[int, int]:
    """The stated bound, and the largest weight below it that a vector could have."""
    weight = proof["weight"].integer(1, question.length)
    return weight, weight - 1 - (weight - 1) % code.divisor(session.tick)


def orbits_of(permutation: Indices) -> Indices:
    """For each column, the least column of its cycle."""
    least = np.arange(len(permutation))
    for _ in range(len(permutation).bit_length()):
        least, permutation = np.minimum(least, least[permutation]), permutation[permutation]
    return least


def is_automorphism(matrix: Bits, permutation: Indices, tick: Tick) -> bool:
    """Whether the permutation keeps the row space, and so its dual."""
    return echelon(masks(matrix), tick) == echelon(masks(matrix[:, permutation]), tick)


def _orbits(session: Session, question: NullWeight, proof: Field) -> Indices:
    """The orbits of the proof's automorphism."""
    if (field := proof.get("automorphism")) is None:
        return np.arange(question.length)
    permutation = np.array(read_columns(question, field), np.intp)
    field.require(len(permutation) == question.length, "expected a permutation of all the columns")
    matrix = to_array(question.rows, question.length)
    kept = is_automorphism(matrix, permutation, session.tick)
    field.require(kept, "the permutation is no automorphism")
    return orbits_of(permutation)


def most_load(sets: Sequence[Indices], orbits: Indices, weight: int) -> int:
    """At least the mean, over the powers of the automorphism, of a vector's weights on the sets.

    The weights are added over the sets, and the mean is rounded down.
    """
    counts = np.bincount(orbits[np.concatenate(sets)], minlength=len(orbits))
    loads = -(-(counts[orbits] << 30) // np.bincount(orbits)[orbits])
    return int(np.sort(loads)[::-1][:weight].sum()) >> 30


@rule(NullWeight, "lower", "zero-dimension", basis="replay", handles="length rows generator")
def zero_dimension(session: Session, question: NullWeight, proof: Field) -> Bound:
    dimension = len(code_of(session, question).information)
    proof.require(dimension == 0, f"the space has dimension {dimension}, not 0")
    return inf


@rule(NullWeight, "lower", "information-sets", basis="replay", handles="length rows generator")
def by_information_sets(session: Session, question: NullWeight, proof: Field) -> Bound:
    items = list(proof["sets"].items())
    proof.require(len(items) > 0, "expected an information set")
    within("information sets", len(items), most_sets(len(question.rows), question.length))
    codes = [code_of(session, question, read_columns(question, item["pivots"])) for item in items]
    weight, heaviest = _claim(session, question, codes[0], proof)
    k = len(codes[0].information)
    depths = [item["depth"].integer(0, min(k, heaviest, MAX_DEPTH)) for item in items]
    orbits = _orbits(session, question, proof)
    load = most_load([code.information for code in codes], orbits, heaviest)
    proof.require(
        k in depths or sum(depths) + len(depths) > load,
        f"the depths are too small to meet every vector of weight up to {heaviest}",
    )
    information_sets.scan(session, codes, depths, heaviest)
    return weight


@rule(NullWeight, "lower", "column-sums", basis="replay", handles="length rows generator")
def by_column_sums(session: Session, question: NullWeight, proof: Field) -> Bound:
    code = code_of(session, question)
    weight, heaviest = _claim(session, question, code, proof)
    column_sums.scan(session, code, heaviest)
    return weight


@rule(NullWeight, "lower", "clusters", basis="replay", handles="length rows")
def by_clusters(session: Session, question: NullWeight, proof: Field) -> Bound:
    weight, heaviest = _claim(session, question, code_of(session, question), proof)
    if heaviest:
        checks = to_array(question.rows, question.length)
        clusters.scan(session, checks, _orbits(session, question, proof), heaviest)
    return weight
