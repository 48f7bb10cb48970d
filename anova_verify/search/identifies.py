"""Whether given queries tell all members of a family apart, also if some answers are wrong."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import chain, combinations, islice
from operator import xor
from typing import Any, Unpack

import numpy as np

from anova_verify.algebra import gf2
from anova_verify.algebra.arrays import as_bits
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.encodings.identifies import difference_terms, light_difference
from anova_verify.checker.core.fields import MAX_VALUES, Proof
from anova_verify.checker.core.rules.identifies import null_question, reliable_points, values
from anova_verify.checker.replay.pairs import close_pair, pair_work
from anova_verify.checker.theorems.identifies import term_point_count
from anova_verify.model.answer import Answer
from anova_verify.model.bits import (
    Monomial,
    ball_size,
    evaluation_matrix,
    mask_monomial,
    monomial_mask,
    to_array,
    to_mask,
    to_strings,
)
from anova_verify.model.family import Family
from anova_verify.model.questions import BallWeight, Identifies
from anova_verify.runtime.run import tick
from anova_verify.search import ball
from anova_verify.search.driver import Best, Evidence, Finding, Options, choose, follow, solve
from anova_verify.search.evaluation import some_monomials, spanning_rows
from anova_verify.search.null_weight import decide, light_vectors
from anova_verify.search.null_weight import search as null_search

METHODS = ("auto", "matrix", "sat")
# Work is in about nanoseconds.
QUICK_PAIRS = 10**7
MOST_PAIRS = 10**11
MOST_SAMPLED = 2**12


def identifies(
    family: Family, points: Any, errors: int = 0, method: str = "auto", **options: Unpack[Options]
) -> Answer:
    """Whether the answers at these points name the member, even if `errors` of them are wrong.

    If not, the witness is two members that differ on at most twice that many points. The method
    "matrix" relies on no theorem about balls or degrees, and "sat" proves by LRAT alone.

    >>> answer = identifies(Family(2, degree=1), ["00", "10"])
    >>> answer.status, [str(member) for member in answer.witness]
    ('refuted', ['x1', '0'])
    """
    choose(method, dict.fromkeys(METHODS))
    d = Identifies(family, (), errors).family.d
    question = Identifies(family, to_strings(as_bits(points, d, "the points")), errors)

    def witness(evidence: Evidence) -> tuple[Polynomial, Polynomial] | None:
        proof = evidence.get("refuted")
        return (Polynomial(d, proof["first"]), Polynomial(d, proof["second"])) if proof else None

    return solve(question, partial(search, method=method), witness, method, **options)


def search(question: Identifies, best: Best, method: str = "auto") -> Iterator[Finding]:
    """Try each argument, the cheapest first. Run it with `solve` or `follow`."""
    family, reliable = question.family, reliable_points(question)
    if not family.max_terms:
        yield _proved("all-pairs")
        return
    if method == "auto":
        yield from _by_term_points(family, reliable)
    if method != "matrix":
        yield from _by_ball(family, reliable, method)
    yield from _by_unasked_point(question, reliable)
    yield from _by_sample(question)
    if method != "sat":
        yield from _by_matrix(question, reliable)
    yield from _by_sat(question)


def _proved(rule: str, **fields: object) -> Finding:
    return Finding("proved", None, {"rule": rule, **fields})


def _refuted(family: Family, difference: Iterable[Monomial]) -> Finding:
    terms = [list(term) for term in difference]
    first, second = terms[: family.max_terms], terms[family.max_terms :]
    return Finding("refuted", None, {"rule": "two-members", "first": first, "second": second})


def _refuted_by_columns(family: Family, columns: Iterable[int]) -> Finding:
    return _refuted(family, (family.allowed_monomials[j] for j in columns))


def _by_term_points(family: Family, reliable: list[str]) -> Iterator[Finding]:
    for bit in (1, 0) if family.monomials is None else (1,):
        if term_point_count(family, reliable, bit) == family.monomial_count:
            yield _proved("term-points", bit=bit)


def _by_ball(family: Family, reliable: list[str], method: str) -> Iterator[Finding]:
    d, terms = family.d, difference_terms(family)
    radius = min(terms.bit_length() - 1, d)
    if sum(point.count("0") <= radius for point in reliable) == ball_size(d, radius):
        for found in follow(BallWeight(d, radius), ball.METHODS[method]):
            if found.side == "lower" and (found.bound or 0) > terms:
                yield _proved("contains-ball", ball=radius, weight=found.proof)


def _by_unasked_point(question: Identifies, reliable: list[str]) -> Iterator[Finding]:
    """Try the allowed terms of the indicator of a point that is not asked, or too seldom.

    The point with the most ones has the fewest such terms. With all monomials allowed, this
    succeeds whenever the ball is incomplete.
    """
    family, asked = question.family, set(map(to_mask, reliable))
    d, degree, most = family.d, family.max_degree, difference_terms(family)
    if family.monomials is None:
        tops = chain.from_iterable(combinations(range(d), k) for k in range(degree, -1, -1))
    else:
        tops = chain(reversed(family.monomials))
    mask = next((mask for mask in map(monomial_mask, tops) if mask not in asked), None)
    if mask is None:
        return
    ones, zeros = mask_monomial(mask), mask_monomial(mask ^ (1 << d) - 1)
    if family.monomials is None:
        count = ball_size(len(zeros), degree - len(ones))
        if count > most or count * (degree + 1) > MAX_VALUES:
            return
        more = (extra for k in range(degree - len(ones) + 1) for extra in combinations(zeros, k))
        terms = [tuple(sorted(ones + extra)) for extra in more]
    else:
        terms = list(filter(set(ones).issubset, family.monomials))
    weight = reduce(xor, values(question, terms, tick)).bit_count()
    if len(terms) <= most and weight <= 2 * question.errors:
        yield _refuted(family, terms)


def _by_sample(question: Identifies) -> Iterator[Finding]:
    """Far more monomials than points: a few of them may hold a difference that vanishes."""
    family, points = question.family, list(dict.fromkeys(question.points[2 * question.errors :]))
    count = len(points) + 1024
    if len(points) <= MOST_SAMPLED and family.monomial_count > 4 * count:
        monomials = some_monomials(family, count)
        matrix = evaluation_matrix(to_array(points, family.d), monomials)
        for support in light_vectors(matrix, min(difference_terms(family), count) + 1)[:1]:
            yield _refuted(family, (monomials[j] for j in support))


def _by_matrix(question: Identifies, reliable: list[str]) -> Iterator[Finding]:
    family = question.family
    if len(reliable) == len(set(question.points)):
        yield from _by_null_weight(family, reliable)
        return
    # A member with more terms than this has too many sub-sums to compare.
    work = pair_work(question) if family.max_terms < 20 else math.inf
    if work > QUICK_PAIRS:
        yield from _by_distance(question)
    if work <= MOST_PAIRS:
        if pair := close_pair(question, tick):
            first, second = (next(islice(family.members(), i, None)) for i in pair)
            yield _refuted(family, sorted(set(first) ^ set(second)))
        else:
            yield _proved("all-pairs")


def _spanning(family: Family, points: Sequence[str]) -> list[str]:
    rows = spanning_rows(to_array(points, family.d), family.allowed_monomials)
    return [points[i] for i in rows]


def _by_null_weight(family: Family, reliable: list[str]) -> Iterator[Finding]:
    points = _spanning(family, reliable)
    return decide(
        null_question(points, family),
        difference_terms(family) + 1,
        lambda proof: _proved("null-weight", points=points, weight=proof),
        partial(_refuted_by_columns, family),
    )


def _by_distance(question: Identifies) -> Iterator[Finding]:
    """The members' answers lie in a linear code, and fill it unless the sparsity is limited."""
    family, terms = question.family, difference_terms(question.family)
    points = _spanning(family, list(dict.fromkeys(question.points)))
    independent: Proof = {}
    for found in follow(null_question(points, family), partial(null_search, at_least=terms + 1)):
        if found.side == "upper" and len(found.proof["support"]) <= terms:
            yield _refuted_by_columns(family, found.proof["support"])
        elif found.side == "lower":
            independent = found.proof
    code = null_question(question.points, family, generator=True)
    for found in follow(code, partial(null_search, at_least=2 * question.errors + 1)):
        if found.side == "lower" and (found.bound or 0) > 2 * question.errors:
            yield _proved(
                "answer-distance", points=points, weight=independent, distance=found.proof
            )
        elif found.side == "upper" and len(found.proof["support"]) <= 2 * question.errors:
            word = np.isin(np.arange(code.length), found.proof["support"]).astype(np.uint8)
            solution = gf2.solve(to_array(code.rows, code.length).T, word)
            if solution is not None and solution.sum() <= terms:
                yield _refuted_by_columns(family, np.flatnonzero(solution))


def _by_sat(question: Identifies) -> Iterator[Finding]:
    from anova_verify.solvers import sat

    formula, coefficients = light_difference(question, tick)
    outcome = sat.decide(formula, split=coefficients[:12])
    if isinstance(outcome, sat.Model):
        yield _refuted_by_columns(question.family, np.flatnonzero(outcome[coefficients]))
    else:
        yield _proved("difference-lrat", refutation=outcome.proof)
