"""Bounds on the least number of queries. docs/rules/one-shot.md proves each rule.

A one-shot set identifies the family exactly when every *difference*, a nonzero sum of at most
`difference_terms` allowed monomials, is 1 on more than 2E of its points.
"""

import math

import numpy as np

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.encodings.min_queries import query_matrix
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.symmetry import exchange, is_symmetry
from anova_verify.model.bits import (
    MAX_CELLS,
    Bits,
    evaluation_matrix,
    to_array,
    to_string,
)
from anova_verify.model.errors import within
from anova_verify.model.questions import Identifies, MinQueries

MAX_CUBE = 2**16


def usable_points(question: MinQueries) -> tuple[str, ...]:
    """The allowed points in the question's order, or all points in that of a truth table."""
    if question.allowed is not None:
        return question.allowed
    within("points to choose from", 1 << question.family.d, MAX_CUBE)
    return tuple(to_string(mask, question.family.d) for mask in range(1 << question.family.d))


def dual_bound(
    supports: Bits, weights: list[int], scale: int, demand: int, decided: dict[int, bool]
) -> int:
    """A bound on the size of any set that follows `decided` and meets each support so often."""
    costs: list[int] = (scale - np.array(weights, np.int64) @ supports).tolist()
    least = sum(cost for point, cost in enumerate(costs) if decided.get(point, cost < 0))
    return -(-(demand * sum(weights) + least) // scale)


@rule(MinQueries, "upper", "query-set", basis="proof", handles=f"{FAMILY} adaptive allowed errors")
def query_set(session: Session, question: MinQueries, proof: Field) -> Bound:
    points = proof["points"].points(question.family.d)
    proof.require(len(set(points)) == len(points), "a point is listed twice")
    allowed = points if question.allowed is None else question.allowed
    proof.require(set(points) <= set(allowed), "a point is not allowed")
    session.proved(Identifies(question.family, points, question.errors), proof["identifies"])
    return len(points)


@rule(
    MinQueries,
    "lower",
    "indistinguishable",
    basis="proof",
    handles=f"{FAMILY} adaptive allowed errors",
)
def indistinguishable(session: Session, question: MinQueries, proof: Field) -> Bound:
    everything = Identifies(question.family, usable_points(question), question.errors)
    session.refuted(everything, proof["identifies"])
    return math.inf


@rule(MinQueries, "lower", "forced-points", basis="proof", handles=f"{FAMILY} allowed errors")
def forced_points(session: Session, question: MinQueries, proof: Field) -> Bound:
    supports = _supports(session, question, proof)
    most = 2 * question.errors + 1
    proof.require(np.all(supports.sum(axis=1) <= most), f"a difference has over {most} points")
    return int(supports.any(axis=0).sum())


@rule(MinQueries, "lower", "dual-weights", basis="proof", handles=f"{FAMILY} allowed errors")
def dual_weights(session: Session, question: MinQueries, proof: Field) -> Bound:
    supports, bound = _supports(session, question, proof), proof["bound"].integer()
    height, width = supports.shape
    scale, demand = proof["scale"].integer(1, 2**20), 2 * question.errors + 1
    branches: list[dict[int, bool]] = [{}]  # Each open branch: whether a point is asked.
    for node in proof["tree"].items():
        node.require(branches, "the tree is already complete")
        decided = branches.pop()
        if split := node.get("point"):
            point = split.integer(0, width - 1)
            node.require(point not in decided and len(decided) < 1000, "cannot split here")
            branches += [decided | {point: False}, decided | {point: True}]
            continue
        rows = [row.integer(0, height - 1) for row in node["rows"].items()]
        weights = [weight.integer(0, 2**36) for weight in node["weights"].items()]
        node.require(len(rows) == len(weights) <= height, "expected a weight for each row")
        session.tick("checking dual weights")
        proved = dual_bound(supports[rows], weights, scale, demand, decided)
        node.require(proved >= bound, f"the weights prove {proved}, not {bound}")
    proof.require(not branches, "a branch of the tree is missing")
    return bound


@rule(MinQueries, "lower", "query-matrix", basis="proof", handles=f"{FAMILY} allowed errors")
def no_query_matrix(session: Session, question: MinQueries, proof: Field) -> Bound:
    d = question.family.d
    proof.require(question.family.max_terms, "expected a family with a nonzero member")
    rows = proof["queries"].integer(
        1, 1 << d if question.allowed is None else len(question.allowed)
    )
    swaps = proof["swaps"].monomials(d)
    for swap in swaps:
        session.tick("checking symmetries")
        symmetric = len(swap) == 2 and is_symmetry(question, exchange(d, *swap))
        proof.require(symmetric, f"{swap} is no symmetry")
    check_refutation(session, query_matrix(question, rows, swaps)[0], proof["refutation"])
    return rows + 1


def _supports(session: Session, question: MinQueries, proof: Field) -> Bits:
    """The value of each of the proof's differences at each usable point."""
    family, items = question.family, proof["differences"].items()
    points = to_array(usable_points(question), family.d)
    within("values of differences", len(items) * len(points), MAX_CELLS // 8)
    supports = np.zeros((len(items), len(points)), np.uint8)
    for row, item in zip(supports, items, strict=True):
        terms = item.monomials(family.d)
        short = 0 < len(terms) <= difference_terms(family)
        item.require(short and all(map(family.allows, terms)), "expected a difference of members")
        session.tick("evaluating differences")
        row[:] = np.bitwise_xor.reduce(evaluation_matrix(points, terms), axis=1)
    return supports
