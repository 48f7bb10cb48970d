"""Whether given queries tell all members of a family apart, also if some answers are wrong."""

import math
from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import chain, combinations, islice
from operator import xor
from typing import Any, Unpack

import numpy as np

from anova_verify.algebra import gf2
from anova_verify.algebra.arrays import as_bits
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.table import Table
from anova_verify.checker.core.encodings.identifies import difference_terms, light_difference
from anova_verify.checker.core.fields import MAX_VALUES, Proof
from anova_verify.checker.core.rules.identifies import null_question, reliable_points, values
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
from anova_verify.model.codes import NullWeight
from anova_verify.model.family import Family
from anova_verify.model.questions import BallWeight, Identifies
from anova_verify.runtime.run import Options, tick
from anova_verify.search import ball
from anova_verify.search.context import Context
from anova_verify.search.evaluation import some_monomials, spanning_rows
from anova_verify.search.ledger import Evidence, Ledger
from anova_verify.search.solve import choose, solve
from anova_verify.search.table_identifies import table_identifies
from anova_verify.solvers.sat import Model

METHODS = ("auto", "matrix", "sat")
# The work of comparing all pairs of members: below the first it comes before other arguments.
QUICK_PAIRS = 10**7
MOST_PAIRS = 10**11
MOST_SAMPLED = 2**12


def identifies(
    family: Family | Table,
    points: Any,
    errors: int = 0,
    method: str = "auto",
    **options: Unpack[Options],
) -> Answer:
    """Whether the answers at these points name the member, even if `errors` of them are wrong.

    If not, the witness is two members that differ on at most twice that many points. The method
    "matrix" relies on no theorem about balls or degrees, and "sat" proves by LRAT alone. For a
    table, the points are its queries, and the rows are simply compared.

    >>> answer = identifies(Family(2, degree=1), ["00", "10"])
    >>> answer.status, [str(member) for member in answer.witness]
    ('refuted', ['x1', '0'])
    """
    if isinstance(family, Table):
        return choose(method, {"auto": table_identifies})(family, points, errors, **options)
    choose(method, dict.fromkeys(METHODS))
    d = Identifies(family, (), errors).family.d
    question = Identifies(family, to_strings(as_bits(points, d, "the points")), errors)
    chosen = partial(search, method=method)
    return solve(question, chosen, partial(witness, question), method, **options)


def witness(question: Identifies, evidence: Evidence) -> tuple[Polynomial, Polynomial] | None:
    d, proof = question.family.d, evidence.get("refuted")
    return (Polynomial(d, proof["first"]), Polynomial(d, proof["second"])) if proof else None


def search(question: Identifies, context: Context, method: str = "auto") -> None:
    """Try each argument, the cheapest first. The first that applies ends the search."""
    family, reliable = question.family, reliable_points(question)
    if not family.max_terms:
        context.submit("proved", {"rule": "all-pairs"})
    if method == "auto" and len(reliable) >= family.monomial_count:
        _by_term_points(family, context, reliable)
    if method != "matrix":
        _by_ball(family, context, reliable, method)
    _by_unasked_point(question, context, reliable)
    _by_sample(question, context)
    if method != "sat":
        _by_matrix(question, context, reliable)
    _by_sat(question, context)


def _refute(family: Family, context: Context, difference: Iterable[Monomial]) -> None:
    terms = [list(term) for term in difference]
    first, second = terms[: family.max_terms], terms[family.max_terms :]
    context.submit("refuted", {"rule": "two-members", "first": first, "second": second})


def _refute_by_columns(family: Family, context: Context, columns: Iterable[int]) -> None:
    _refute(family, context, (family.allowed_monomials[j] for j in columns))


def _by_term_points(family: Family, context: Context, reliable: list[str]) -> None:
    for bit in (1, 0) if family.monomials is None else (1,):
        if term_point_count(family, reliable, bit) == family.monomial_count:
            context.submit("proved", {"rule": "term-points", "bit": bit})


def _by_ball(family: Family, context: Context, reliable: list[str], method: str) -> None:
    d = family.d
    radius = min(difference_terms(family).bit_length() - 1, d)
    if sum(point.count("0") <= radius for point in reliable) == ball_size(d, radius):
        weight = context.ask(BallWeight(d, radius), ball.METHODS[method]).evidence["lower"]
        context.submit("proved", {"rule": "contains-ball", "ball": radius, "weight": weight})


def _by_unasked_point(question: Identifies, context: Context, reliable: list[str]) -> None:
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
        _refute(family, context, terms)


def _by_sample(question: Identifies, context: Context) -> None:
    """Far more monomials than points: a few of them may hold a difference that vanishes."""
    family, points = question.family, list(dict.fromkeys(question.points[2 * question.errors :]))
    count = len(points) + 1024
    if len(points) <= MOST_SAMPLED and family.monomial_count > 4 * count:
        from anova_verify.search.null_weight.hunt import light_vectors

        monomials = some_monomials(family, count)
        matrix = evaluation_matrix(to_array(points, family.d), monomials)
        if supports := light_vectors(matrix, min(difference_terms(family), count) + 1):
            _refute(family, context, (monomials[j] for j in supports[0]))


def _by_matrix(question: Identifies, context: Context, reliable: list[str]) -> None:
    family = question.family
    if len(reliable) == len(set(question.points)):
        context.submit("proved", {"rule": "null-weight", **_separation(family, context, reliable)})
    work = _pair_work(question)
    if work > QUICK_PAIRS:
        _by_distance(question, context)
    if work <= MOST_PAIRS:
        context.work.spend(work)
        close = context.submit("proved", {"rule": "all-pairs"})
        first, second = (next(islice(family.members(), i, None)) for i in close)
        _refute(family, context, sorted(set(first) ^ set(second)))


def _pair_work(question: Identifies) -> float:
    family = question.family
    if family.max_terms >= 20:  # One such member has too many sub-sums to compare.
        return math.inf
    return (family.size + 4000) * family.size * (len(question.points) // 64 + 1)


def _weight(context: Context, code: NullWeight, target: int) -> Ledger:
    """Most plans are settled without this search, which is slow to import."""
    from anova_verify.search.null_weight.search import search

    return context.ask(code, search, target)


def _separation(family: Family, context: Context, points: Sequence[str]) -> Proof:
    """The proof that no two members agree on all these points. Two that do refute the question."""
    rows = spanning_rows(to_array(points, family.d), family.allowed_monomials)
    spanning, terms = [points[i] for i in rows], difference_terms(family)
    weight = _weight(context, null_question(spanning, family), terms + 1)
    if weight.upper <= terms:
        _refute_by_columns(family, context, weight.evidence["upper"]["support"])
    return {"points": spanning, "weight": weight.evidence["lower"]}


def _by_distance(question: Identifies, context: Context) -> None:
    """The members' answers lie in a linear code, and fill it unless the sparsity is limited."""
    family, enough = question.family, 2 * question.errors + 1
    separation = _separation(family, context, list(dict.fromkeys(question.points)))
    code = null_question(question.points, family, generator=True)
    distance = _weight(context, code, enough)
    if distance.lower >= enough:
        proof = {"rule": "answer-distance", **separation, "distance": distance.evidence["lower"]}
        context.submit("proved", proof)
    word = np.isin(np.arange(code.length), distance.evidence["upper"]["support"]).astype(np.uint8)
    solution = gf2.solve(code.matrix.bits().T, word)
    if solution is not None and solution.sum() <= difference_terms(family):
        _refute_by_columns(family, context, np.flatnonzero(solution))


def _by_sat(question: Identifies, context: Context) -> None:
    formula, coefficients = light_difference(question, tick)
    outcome = context.work.decide(formula, split=coefficients[:12])
    if isinstance(outcome, Model):
        _refute_by_columns(question.family, context, np.flatnonzero(outcome[coefficients]))
    else:
        context.submit("proved", {"rule": "difference-lrat", "refutation": outcome.proof})
