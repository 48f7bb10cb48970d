"""The bounds that need no search for a set. Adaptive questions start from them too."""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.session import Bound
from anova_verify.checker.theorems.one_shot import (
    compressed_bound,
    counting_bound,
    griesmer_bound,
    sparse_radius,
)
from anova_verify.checker.theorems.tables import table_counting_bound
from anova_verify.model.bits import ball_size, to_array
from anova_verify.model.errors import LimitError
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.search.context import Context
from anova_verify.search.evaluation import spanning_rows
from anova_verify.search.one_shot.codes import constructions, is_code
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.one_shot.sets import identification, independent_points, submit_set

MAX_REDUCED_CELLS = 2**24


def constructed(question: MinQueries, context: Context) -> None:
    """The formulas, and at degree 1 known codes."""
    formula_bounds(question, context)
    if is_code(question):
        for points in sorted(constructions(question.family), key=len):
            submit_set(question, context, points)


def table_formulas(pairs: Pairs) -> None:
    """`impossible` if all queries together confuse two members, and else the counting bound."""
    question, context = pairs.question, pairs.context
    errors = 0 if question.repeats else question.errors
    if refuted := pairs.identification(list(range(pairs.width)), errors).get("refuted"):
        context.submit("lower", {"rule": "indistinguishable", "identifies": refuted}, math.inf)
    with suppress(LimitError):  # Too many wrong answers to count.
        context.submit("lower", {"rule": "counting"}, table_counting_bound(question))


def formula_bounds(question: MinQueries, context: Context) -> None:
    """Counting, the plans that a formula gives, and whether any set can work at all."""
    family = question.family
    counted(question, context)
    if question.allowed is None and not question.errors:
        context.submit("upper", *_best_formula(family))
    else:
        feasibility(question, context)
    if question.allowed is None and question.repeats:
        proof, size = _best_formula(family)
        copies = 2 * question.errors + 1
        context.submit("upper", {"rule": "repeated-queries", "proof": proof}, copies * size)
    if not question.adaptive:
        if family.monomial_count == 1 << family.d:
            forced = ball_size(family.d, sparse_radius(family))
            context.submit("lower", {"rule": "forced-ball"}, forced)
        context.submit("lower", {"rule": "griesmer"}, griesmer_bound(question))


def _best_formula(family: Family) -> tuple[Proof, Bound]:
    sizes = {
        "monomial-points": family.monomial_count,
        "ball": ball_size(family.d, sparse_radius(family)),
        "compressed-ball": compressed_bound(family),
    }
    name = min(sizes, key=sizes.__getitem__)
    return {"rule": name}, sizes[name]


def counted(question: MinQueries, context: Context) -> None:
    with suppress(LimitError):  # Too many members to count.
        context.submit("lower", {"rule": "counting"}, counting_bound(question))


def feasibility(question: MinQueries, context: Context, method: str = "auto") -> None:
    """`impossible` if nothing can identify the family; else a first set, if points are listed."""
    family = question.family
    if not family.max_terms:
        submit_set(question, context, np.zeros((0, family.d), np.uint8), method)
        return
    if question.allowed is None:
        # No nonzero polynomial of degree k has fewer ones than a monomial of that degree.
        if 1 << family.d - family.max_degree <= 2 * question.errors and not question.repeats:
            term = family.monomials[-1] if family.monomials else range(family.max_degree)
            context.submit("lower", {"rule": "rare-term", "terms": [list(term)]}, math.inf)
        return
    points = to_array(question.allowed, family.d)
    if question.repeats:
        # Points that tell all members apart will do, since each may be asked 2E + 1 times.
        apart = identification(replace(question, errors=0), context, question.allowed, method)
        if refuted := apart.get("refuted"):
            context.submit("lower", {"rule": "indistinguishable", "identifies": refuted}, math.inf)
        return
    if not question.errors:
        # Either subset identifies the family if all the allowed points do.
        if family.monomial_count == 1 << family.d:
            in_ball = (1 - points).sum(axis=1) <= sparse_radius(family)
            submit_set(question, context, points[in_ball], method)
        elif min(len(points), family.monomial_count) * family.monomial_count <= MAX_REDUCED_CELLS:
            spanning = points[spanning_rows(points, family.allowed_monomials)]
            submit_set(question, context, independent_points(family, spanning), method)
    if context.upper == math.inf:
        submit_set(question, context, points, method)
    if context.upper == math.inf:
        refutation = identification(question, context, question.allowed, method)["refuted"]
        context.submit("lower", {"rule": "indistinguishable", "identifies": refutation}, math.inf)
