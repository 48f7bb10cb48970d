"""The bounds that need no search for a set. Adaptive questions start from them too."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from anova_verify.algebra.arrays import ball, pack_masks, unpack
from anova_verify.algebra.bch import Bch
from anova_verify.algebra.gf2 import row_reduce
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.one_shot import usable_points
from anova_verify.checker.core.session import Session
from anova_verify.checker.theorems.one_shot import (
    compressed_bound,
    counting_bound,
    griesmer_bound,
    sparse_radius,
)
from anova_verify.model.bits import (
    MAX_CELLS,
    Bits,
    ball_size,
    evaluation_matrix,
    monomial_mask,
    to_array,
    to_strings,
)
from anova_verify.model.errors import LimitError
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, MinQueries
from anova_verify.search import identifies
from anova_verify.search.context import checked_proofs
from anova_verify.search.driver import Best, Evidence, Finding
from anova_verify.search.evaluation import spanning_rows
from anova_verify.search.work import Work

MAX_WITNESS_BITS = MAX_CELLS // 4
MAX_REDUCED_CELLS = 2**24


def quick_bounds(question: MinQueries, best: Best) -> Iterator[Finding]:
    """Counting, the plans that a formula gives, and whether any set can work at all."""
    family = question.family
    yield from counted(question)
    if question.allowed is None and not question.errors:
        yield Finding("upper", family.monomial_count, {"rule": "monomial-points"})
        yield Finding("upper", ball_size(family.d, sparse_radius(family)), {"rule": "ball"})
        yield Finding("upper", compressed_bound(family), {"rule": "compressed-ball"})
    else:
        yield from feasibility(question, best)
    if not question.adaptive:
        if family.monomial_count == 1 << family.d:
            forced = ball_size(family.d, sparse_radius(family))
            yield Finding("lower", forced, {"rule": "forced-ball"})
        yield Finding("lower", griesmer_bound(question), {"rule": "griesmer"})


def counted(question: MinQueries) -> Iterator[Finding]:
    with suppress(LimitError):  # Too many members to count.
        yield Finding("lower", counting_bound(question), {"rule": "counting"})


def feasibility(question: MinQueries, best: Best, method: str = "auto") -> Iterator[Finding]:
    """`impossible` if nothing can identify the family; else a first set, if points are listed."""
    family = question.family
    if not family.max_terms:
        yield from offer(question, best, np.zeros((0, family.d), np.uint8), method)
        return
    if question.allowed is None:
        # No nonzero polynomial of degree k has fewer ones than a monomial of that degree.
        if 1 << family.d - family.max_degree <= 2 * question.errors:
            term = family.monomials[-1] if family.monomials else range(family.max_degree)
            yield Finding("lower", math.inf, {"rule": "rare-term", "terms": [list(term)]})
        return
    points = to_array(question.allowed, family.d)
    if not question.errors:
        # Either subset identifies the family if all the allowed points do.
        if family.monomial_count == 1 << family.d:
            yield from offer(
                question, best, points[(1 - points).sum(1) <= sparse_radius(family)], method
            )
        elif min(len(points), family.monomial_count) * family.monomial_count <= MAX_REDUCED_CELLS:
            yield from offer(
                question,
                best,
                basis(family, points[spanning_rows(points, family.allowed_monomials)]),
                method,
            )
    if best.upper == math.inf:
        yield from offer(question, best, points, method)
    if best.upper == math.inf:
        proof = examine(question, usable_points(question), method).proof
        yield Finding("lower", math.inf, {"rule": "indistinguishable", "identifies": proof})


def basis(family: Family, points: Bits) -> Bits:
    """The points whose answers do not follow from those at the points before them."""
    independent: Bits = points[row_reduce(evaluation_matrix(points, family.allowed_monomials).T)[1]]
    return independent


def examine(question: MinQueries, points: tuple[str, ...], method: str = "auto") -> Finding:
    """The proof that these points identify the family, or two members that they confuse."""
    asked = Identifies(question.family, points, question.errors)
    evidence = checked_proofs(asked, partial(identifies.search, method=method), Work()).evidence
    return next(Finding(side, None, proof) for side, proof in evidence.items())


def offer(
    question: MinQueries, best: Best, points: Bits, method: str = "auto"
) -> Iterator[Finding]:
    """The upper bound of these points, if it is better and they do identify the family."""
    if len(points) < best.upper:
        listed = tuple(sorted(to_strings(points)))
        verdict = examine(question, listed, method)
        if verdict.side == "proved":
            proof = {"rule": "query-set", "points": list(listed), "identifies": verdict.proof}
            yield Finding("upper", len(points), proof)


def witness(question: MinQueries, evidence: Evidence) -> object:
    """The points as bit strings, or for `impossible` two members. None if too large to list."""
    family, lower, upper = question.family, evidence.get("lower", {}), evidence.get("upper", {})
    if lower.get("rule") == "rare-term":
        return Polynomial(family.d, lower["terms"]), Polynomial(family.d)
    if lower.get("rule") == "indistinguishable":
        return tuple(Polynomial(family.d, lower["identifies"][key]) for key in ("first", "second"))
    if upper.get("rule") == "query-set":
        return tuple(upper["points"])
    if not upper:
        return None
    size = int(Session().upper(question, Field(upper)))
    if size * family.d > MAX_WITNESS_BITS:
        return None
    return to_strings(_formula_points(family, upper["rule"])) if size else ()


def _formula_points(family: Family, rule: str) -> Bits:
    d, degree = family.d, family.max_degree
    if rule == "ball":
        return ball(d, sparse_radius(family))
    if rule == "compressed-ball":
        code = Bch(d, degree * family.max_terms)
        light = 1 - ball(code.redundancy, degree)
        return (light.astype(np.float32) @ code.columns.T).astype(np.uint8) & np.uint8(1)
    if family.monomials is None:
        return ball(d, degree) ^ np.uint8(1)
    return unpack(pack_masks(map(monomial_mask, family.monomials), d), d)
