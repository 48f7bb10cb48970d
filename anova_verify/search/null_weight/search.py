"""Close in on the least weight: find a light vector, then prove that none is lighter."""

import math
from bisect import bisect
from typing import Any, Unpack

import numpy as np

from anova_verify.algebra.arrays import as_matrix
from anova_verify.algebra.gf2 import row_reduce
from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.replay.sums import LighterVector
from anova_verify.model.answer import Answer
from anova_verify.model.bits import to_array, to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import GaveUp, InputError, OutOfTime, integer
from anova_verify.runtime.run import Options, tick
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence
from anova_verify.search.null_weight.hunt import Hunter, short_sums
from anova_verify.search.null_weight.plans import Plan, Planner
from anova_verify.search.null_weight.space import Space
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.solve import choose, solve
from anova_verify.search.work import SECOND
from anova_verify.solvers.sat import Model

METHODS = ("auto", "information-sets", "column-sums", "clusters", "sat")

FIRST_TURN = SECOND / 250
HUNT_SHARE = 0.06
# In a turn of at least FIRST_STAGE that cannot afford the last proof, a share goes to a weaker one,
# so that a stopped run has a bound to show.
FIRST_STAGE = SECOND / 4
STAGE_SHARE = 1 / 12
LONGEST_PROOF = 10_000 * SECOND


def null_weight(
    matrix: Any,
    generator: bool = False,
    method: str = "auto",
    at_least: int | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The least weight of a nonzero vector in the null space, or with `generator` the row space.

    The witness is the support of such a vector. With `at_least`, the search stops once it has
    proved that bound or met a lighter vector: compare `.lower` with it.

    >>> answer = null_weight([[1, 1, 0], [0, 1, 1]])
    >>> answer.status, answer.lower, answer.witness
    ('optimal', 3, (0, 1, 2))
    """
    bits = as_matrix(matrix, "the matrix")
    question = NullWeight(bits.shape[1], to_strings(bits), generator)
    choose(method, dict.fromkeys(METHODS))
    if method == "clusters" and generator:
        raise InputError("the method clusters needs a matrix of checks, not of generators")
    target = None if at_least is None else integer("at_least", at_least, 1)
    return solve(question, lambda q, c: search(q, c, method), _witness, method, target, **options)


def sizes(matrix: Any, generator: bool) -> dict[str, Any]:
    """The length, the matrix's rank and the space's dimension, if the time limit allows."""
    bits = as_matrix(matrix, "the matrix")
    length = bits.shape[1]
    try:
        rank = len(row_reduce(bits, tick)[1])
    except OutOfTime:
        return {"length": length, "rank": None, "dimension": None}
    return {"length": length, "rank": rank, "dimension": rank if generator else length - rank}


def search(question: NullWeight, context: Context, method: str = "auto") -> None:
    context.submit("lower", {"rule": "nonzero"}, 1)
    space = Space(to_array(question.rows, question.length), question.generator)
    if not space.dimension:
        context.submit("lower", {"rule": "zero-dimension"}, math.inf)
    _submit_vector(context, short_sums(space.code, space.length + 1, 1)[0])
    if method == "sat":
        _prove_by_sat(question, context)
    hunter, planner = Hunter(space), Planner(space, method)

    def hunt() -> None:
        while True:
            _submit_vector(context, hunter.lighter(_goal(context), context.work))

    methods = [Method(hunt, HUNT_SHARE, exact=False), Method(lambda: _prove(planner, context))]
    raise GaveUp(take_turns(context.work, methods, FIRST_TURN + 4 * space.elimination_cost))


def _goal(context: Context) -> int:
    """The lower bound that would end the search."""
    return int(min(context.upper, context.target or math.inf))


def _submit_vector(context: Context, support: list[int]) -> None:
    context.submit("upper", {"rule": "null-vector", "support": support}, len(support))


def _prove(planner: Planner, context: Context) -> None:
    """Have the checker replay a plan. Its bound is a guess, which a lighter vector may refute."""
    while True:
        try:
            plan = _affordable(planner, context)
        except LighterVector as met:
            _submit_vector(context, met.counterexample)
            continue
        if plan:
            context.work.spend(plan.cost)
            if support := context.submit("lower", plan.proof, plan.proof["weight"]):
                _submit_vector(context, support)
                continue
        context.work.spend(math.inf)


def _affordable(planner: Planner, context: Context) -> Plan | None:
    """The plan that ends the search if this turn can pay for it, else perhaps a weaker one."""
    lower, goal = int(context.lower), _goal(context)
    left = min(context.work.left, LONGEST_PROOF)
    if (plan := planner.plan(goal, left)) or left < FIRST_STAGE:
        return plan
    if context.top:
        stage = min(STAGE_SHARE * context.work.left, LONGEST_PROOF)
        weights = range(lower + 1, goal)
        if reach := bisect(weights, False, key=lambda w: planner.plan(w, stage) is None):
            return planner.plan(lower + reach, stage)
    least = goal if context.target and not context.top else lower + 1
    if planner.plan(least, LONGEST_PROOF) is None:
        raise GaveUp(f"proving that every vector weighs at least {least} is past the limits")
    return None


def _prove_by_sat(question: NullWeight, context: Context) -> None:
    """It doubles the bound, so that a stopped run has one to show."""
    while True:
        weight = min(_goal(context), max(5, 2 * int(context.lower) - 1))
        formula, vector = light_vector(question, weight, tick)
        outcome = context.work.decide(formula, split=vector[:12])
        if isinstance(outcome, Model):
            _submit_vector(context, np.flatnonzero(outcome[vector]).tolist())
        else:
            proof = {"rule": "null-weight-lrat", "weight": weight, "refutation": outcome.proof}
            context.submit("lower", proof, weight)


def _witness(evidence: Evidence) -> tuple[int, ...] | None:
    return tuple(evidence["upper"]["support"]) if "upper" in evidence else None
