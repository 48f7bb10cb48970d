"""Bounds on the least number of queries. docs/rules/one-shot.md proves each rule.

A one-shot set identifies the family exactly when every *difference*, a nonzero sum of at most
`difference_terms` allowed monomials, is 1 on more than 2E of its points.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial

import numpy as np

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.encodings.min_queries import is_symmetry, query_matrix
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.session import Bound, Session, rule
from anova_verify.checker.replay.columns import MAX_COLUMNS, MAX_PLACED, ColumnSearch
from anova_verify.model.bits import (
    MAX_CELLS,
    Bits,
    ball_size,
    evaluation_matrix,
    to_array,
    to_string,
)
from anova_verify.model.errors import within
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries

MAX_ERRORS = 1000
MAX_CUBE = 2**16


def usable_points(question: MinQueries) -> tuple[str, ...]:
    """The allowed points in the question's order, or all points in that of a truth table."""
    if question.allowed is not None:
        return question.allowed
    within("points to choose from", 1 << question.family.d, MAX_CUBE)
    return tuple(to_string(mask, question.family.d) for mask in range(1 << question.family.d))


def counting_bound(question: MinQueries) -> int:
    """The least n for which the members, with all their wrong answers, fit in 2^n answers."""
    family, errors = question.family, question.errors
    if not errors and family.max_terms == family.monomial_count:
        return family.monomial_count
    within("wrong answers", errors, MAX_ERRORS)
    size = family.size
    lengths = range(2 * size.bit_length() + 10 * errors)
    return bisect_left(lengths, True, key=lambda n: size * ball_size(n, errors) <= 1 << n)


def griesmer_bound(question: MinQueries) -> int:
    terms, spare = difference_terms(question.family), 2 * question.errors
    return terms + sum(spare >> i for i in range(min(terms, spare.bit_length())))


def sparse_radius(family: Family) -> int:
    """The most zeros of a point whose indicator is as short as a difference."""
    return difference_terms(family).bit_length() - 1


def compressed_bound(family: Family) -> Bound:
    """A(r, degree), for the redundancy r of a BCH code that corrects a member's variables."""
    weight, bits = family.max_degree * family.max_terms, family.d.bit_length()
    if not 0 < 2 * weight < family.d:
        return math.inf
    roots = {(odd << i) % (2**bits - 1) for odd in range(1, 2 * weight, 2) for i in range(bits)}
    return ball_size(len(roots), family.max_degree)


def subfamily(family: Family, variables: Sequence[int]) -> Family:
    """The members that use these variables alone, which are numbered anew in this order."""
    place = {variable: i for i, variable in enumerate(variables)}
    inside = (term for term in family.monomials or () if place.keys() >= set(term))
    listed = None if family.monomials is None else [[place[i] for i in term] for term in inside]
    return Family(len(place), degree=family.degree, sparsity=family.sparsity, monomials=listed)


def projected(question: MinQueries, variables: Sequence[int]) -> tuple[str, ...]:
    """The allowed points on these variables alone, where the column search can use them."""
    points = question.allowed if len(variables) <= MAX_PLACED else None
    return tuple("".join(point[i] for i in variables) for point in points or ())


def code_family(family: Family) -> Family:
    """The family with a variable of its own in place of each monomial."""
    within("columns in a column search", count := family.monomial_count, MAX_COLUMNS)
    return Family(count, sparsity=family.sparsity, monomials=[[i] for i in range(count)])


def dual_bound(
    supports: Bits, weights: list[int], scale: int, demand: int, decided: dict[int, bool]
) -> int:
    """A bound on the size of any set that follows `decided` and meets each support so often."""
    costs: list[int] = (scale - np.array(weights, np.int64) @ supports).tolist()
    least = sum(cost for point, cost in enumerate(costs) if decided.get(point, cost < 0))
    return -(-(demand * sum(weights) + least) // scale)


@rule(MinQueries, "upper", "query-set")
def query_set(session: Session, question: MinQueries, proof: Field) -> Bound:
    points = proof["points"].points(question.family.d)
    proof.require(len(set(points)) == len(points), "a point is listed twice")
    allowed = points if question.allowed is None else question.allowed
    proof.require(set(points) <= set(allowed), "a point is not allowed")
    session.proved(Identifies(question.family, points, question.errors), proof["identifies"])
    return len(points)


@rule(MinQueries, "upper", "monomial-points")
def monomial_points(session: Session, question: MinQueries, proof: Field) -> Bound:
    _unrestricted(question, proof)
    return question.family.monomial_count


@rule(MinQueries, "upper", "ball")
def ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    _unrestricted(question, proof)
    return ball_size(question.family.d, sparse_radius(question.family))


@rule(MinQueries, "upper", "compressed-ball")
def compressed_ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    _unrestricted(question, proof)
    bound = compressed_bound(question.family)
    proof.require(bound < math.inf, "expected members that use fewer than half the variables")
    return bound


@rule(MinQueries, "lower", "counting")
def counting(session: Session, question: MinQueries, proof: Field) -> Bound:
    return counting_bound(question)


@rule(MinQueries, "lower", "indistinguishable")
def indistinguishable(session: Session, question: MinQueries, proof: Field) -> Bound:
    everything = Identifies(question.family, usable_points(question), question.errors)
    session.refuted(everything, proof["identifies"])
    return math.inf


@rule(MinQueries, "lower", "rare-term")
def rare_term(session: Session, question: MinQueries, proof: Field) -> Bound:
    family, terms = question.family, proof["terms"].monomials(question.family.d)
    proof.require(len(terms) == 1 and family.has(terms), "expected a member with one term")
    rare = 1 << family.d - len(terms[0]) <= 2 * question.errors
    proof.require(rare, f"the term is 1 on more than {2 * question.errors} points")
    return math.inf


@rule(MinQueries, "lower", "griesmer")
def griesmer(session: Session, question: MinQueries, proof: Field) -> Bound:
    _one_shot(question, proof)
    return griesmer_bound(question)


@rule(MinQueries, "lower", "forced-ball")
def forced_ball(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = _one_shot(question, proof)
    proof.require(family.monomial_count == 1 << family.d, "some monomials are not allowed")
    return ball_size(family.d, sparse_radius(family))


@rule(MinQueries, "lower", "forced-points")
def forced_points(session: Session, question: MinQueries, proof: Field) -> Bound:
    supports = _supports(session, question, proof)
    most = 2 * question.errors + 1
    proof.require(np.all(supports.sum(axis=1) <= most), f"a difference has over {most} points")
    return int(supports.any(axis=0).sum())


@rule(MinQueries, "lower", "dual-weights")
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
        session.spend(3 * (len(rows) + 10) * width)
        session.tick("checking dual weights")
        proved = dual_bound(supports[rows], weights, scale, demand, decided)
        node.require(proved >= bound, f"the weights prove {proved}, not {bound}")
    proof.require(not branches, "a branch of the tree is missing")
    return bound


@rule(MinQueries, "lower", "column-search")
def column_search(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = _one_shot(question, proof)
    variables = [item.integer(0, family.d - 1) for item in proof["variables"].items()]
    proof.require(0 < len(set(variables)) == len(variables), "expected distinct variables")
    among = projected(question, variables)
    search = ColumnSearch(subfamily(family, variables), proof["queries"].integer(1), False, among)
    return _replay(session, search, proof) + 2 * question.errors


@rule(MinQueries, "lower", "code-search")
def code_search(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = code_family(_one_shot(question, proof))
    search = ColumnSearch(family, proof["queries"].integer(1), heavy=True)
    return _replay(session, search, proof) + 2 * question.errors


@rule(MinQueries, "lower", "query-matrix")
def no_query_matrix(session: Session, question: MinQueries, proof: Field) -> Bound:
    d = _one_shot(question, proof).d
    proof.require(question.family.max_terms, "expected a family with a nonzero member")
    rows = proof["queries"].integer(
        1, 1 << d if question.allowed is None else len(question.allowed)
    )
    swaps = proof["swaps"].monomials(d)
    for swap in swaps:
        session.spend(
            1000 * d * (len(question.allowed or ()) + len(question.family.monomials or ()))
        )
        session.tick("checking symmetries")
        proof.require(len(swap) == 2 and is_symmetry(question, *swap), f"{swap} is no symmetry")
    check_refutation(session, query_matrix(question, rows, swaps)[0], proof["refutation"])
    return rows + 1


def _one_shot(question: MinQueries, proof: Field) -> Family:
    proof.require(not question.adaptive, "this rule is for one-shot queries only")
    return question.family


def _unrestricted(question: MinQueries, proof: Field) -> None:
    free = question.allowed is None and not question.errors
    proof.require(free, "this rule needs every point allowed and no wrong answers")


def _supports(session: Session, question: MinQueries, proof: Field) -> Bits:
    """The value of each of the proof's differences at each usable point."""
    family, items = _one_shot(question, proof), proof["differences"].items()
    points = to_array(usable_points(question), family.d)
    within("values of differences", len(items) * len(points), MAX_CELLS // 8)
    supports = np.zeros((len(items), len(points)), np.uint8)
    for row, item in zip(supports, items, strict=True):
        terms = item.monomials(family.d)
        short = 0 < len(terms) <= difference_terms(family)
        item.require(short and all(map(family.allows, terms)), "expected a difference of members")
        session.spend(points.size * (len(terms) + 1))
        session.tick("evaluating differences")
        row[:] = np.bitwise_xor.reduce(evaluation_matrix(points, terms), axis=1)
    return supports


def _replay(session: Session, search: ColumnSearch, proof: Field) -> int:
    budgets = [item.integer() for item in proof["work"].items()]
    proof.require(budgets, "expected the work of at least one part")
    session.spend(sum(budgets))

    def spend(part: int, work: int) -> None:
        budgets[part] -= work
        proof.require(budgets[part] >= 0, "the search takes more work than is stated")
        session.tick(f"replaying the search for {search.rows} queries")

    def replay(part: int) -> None:
        found = search.run(partial(spend, part), part, len(budgets))
        proof.require(found is None, f"the columns {found} need only {search.rows} queries")

    session.map(replay, range(len(budgets)), threads=True)
    return search.rows + 1
