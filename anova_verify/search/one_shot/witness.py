"""What a one-shot answer shows the user: its points, or two members that nothing tells apart."""

from dataclasses import replace

import numpy as np

from anova_verify.algebra.arrays import ball, pack_masks, unpack
from anova_verify.algebra.bch import Bch
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.fields import Field, Proof
from anova_verify.checker.core.rules.reduction import gap, other_question
from anova_verify.checker.core.session import Session
from anova_verify.checker.theorems.one_shot import sparse_radius
from anova_verify.model.bits import MAX_CELLS, Bits, monomial_mask, to_strings
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.search.ledger import Evidence

MAX_WITNESS_BITS = MAX_CELLS // 4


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
    if upper["rule"] == "harder-question":
        return _from_harder(question, upper)
    if upper["rule"] == "repeated-queries":
        once = witness(replace(question, errors=0, repeats=None), {"upper": upper["proof"]})
        copies = 2 * question.errors + 1
        if not isinstance(once, tuple) or copies * len(once) * family.d > MAX_WITNESS_BITS:
            return None
        return once * copies
    size = int(Session().upper(question, Field(upper)))
    if size * family.d > MAX_WITNESS_BITS:
        return None
    return to_strings(_formula_points(family, upper["rule"])) if size else ()


def _from_harder(question: MinQueries, proof: Proof) -> tuple[str, ...] | None:
    """The set of a harder question, cut to these variables, less the points that it can spare."""
    harder = other_question(Field(proof))
    points = witness(harder, {"upper": proof["proof"]})
    if not isinstance(points, tuple):
        return None
    kept = [point[: question.family.d] for point in points[gap(question, harder) :]]
    return tuple(kept if question.errors else dict.fromkeys(kept))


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
