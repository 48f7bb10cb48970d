"""Close in on the least weight: find a light vector, then prove that none is lighter."""

import math
from bisect import bisect
from collections.abc import Callable, Generator
from functools import cache

import numpy as np

from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.replay.enumeration import LighterVector
from anova_verify.model.bits import to_array
from anova_verify.model.errors import Unfinished
from anova_verify.model.questions import NullWeight
from anova_verify.runtime.run import current, tick
from anova_verify.search.findings import Best, Finding
from anova_verify.search.null_weight.hunt import Hunter, short_sums
from anova_verify.search.null_weight.plans import Plan, Planner
from anova_verify.search.null_weight.space import Space

Wrap = Callable[[Finding], Finding | None]

# Costs are in about nanoseconds. A proof that costs more than FIRST_STAGE is approached through
# weaker ones, each allowed GROWTH times the last, so that a stopped run has a bound to show.
FIRST_STAGE = 5e8
GROWTH = 12
HUNT_SHARE = 0.08
LAST_HUNT = 5e9

MAX_WORK = 10**13


def improvements(
    question: NullWeight,
    best: Best,
    method: str,
    at_least: int | None,
    wrap: Wrap,
    staged: bool = True,
) -> Generator[Finding, None, None]:
    """Yield what `wrap` makes of each better bound.

    A lower bound is a conjecture until it is checked. If the replay meets a lighter vector, the
    caller throws in that `LighterVector`, and the search goes on from it. Unless `staged`,
    no lower bound short of the goal is proved.
    """
    space = Space(to_array(question.rows, question.length), question.generator)
    if not space.dimension:
        yield from _wrapped(wrap, Finding("lower", math.inf, {"rule": "zero-dimension"}))
        return
    prove = _Refuter(question) if method == "sat" else _Replayer(space, method)
    support = short_sums(space.code, space.length + 1, 1)[0]
    lower, upper = int(best.lower), min(best.upper, len(support))
    yield from _wrapped(wrap, _upper(support))
    while lower < min(upper, at_least or upper) and upper >= (at_least or 0):
        try:
            goal = int(min(upper, at_least or upper))
            finding = prove(lower if staged else goal - 1, goal)
            yield from _wrapped(wrap, finding)
            lower = int(finding.proof["weight"])
        except LighterVector as met:
            upper = len(met.support)
            yield from _wrapped(wrap, _upper(met.support))


def _wrapped(wrap: Wrap, finding: Finding) -> Generator[Finding, None, None]:
    if wrapped := wrap(finding):
        yield wrapped


def _upper(support: list[int]) -> Finding:
    return Finding("upper", len(support), {"rule": "null-vector", "support": support})


class _Replayer:
    """Gives a lower bound between `lower` and `goal` for the checker to replay."""

    def __init__(self, space: Space, method: str) -> None:
        self._plan, self._hunter = cache(Planner(space, method).plan), Hunter(space)
        self._stage = FIRST_STAGE

    def __call__(self, lower: int, goal: int) -> Finding:
        run = current()
        left = 1e9 * run.remaining
        plan = self._next_plan(lower, goal, min(self._stage, left / 4, MAX_WORK / 2), left)
        budget = HUNT_SHARE * plan.cost if plan else LAST_HUNT
        if plan and left < math.inf and plan.cost > 4 * left * run.jobs:
            budget = math.inf  # The proof cannot finish in time, but the upper bound may improve.
        if support := self._hunter.lighter(goal, budget):
            raise LighterVector(support)
        if plan is None:
            raise Unfinished(
                f"proving that every vector of the code weighs more than {lower} is past the limits"
            )
        self._stage = max(self._stage, GROWTH * plan.cost)
        return Finding("lower", plan.proof["weight"], plan.proof)

    def _next_plan(self, lower: int, goal: int, stage: float, left: float) -> Plan | None:
        plan = self._plan
        if final := plan(goal, stage):
            return final
        weights = range(lower + 1, goal)
        reach = bisect(weights, False, key=lambda weight: plan(weight, stage) is None)
        step = plan(lower + reach, stage) if reach else plan(lower + 1, MAX_WORK / 2)
        return step and (plan(goal, min(3 * step.cost, left / 2, MAX_WORK / 2)) or step)


class _Refuter:
    """Gives a lower bound by SAT. It doubles the bound, so that a stopped run has one to show."""

    def __init__(self, question: NullWeight) -> None:
        self._question = question

    def __call__(self, lower: int, goal: int) -> Finding:
        from anova_verify.solvers.sat import Model, decide

        weight = min(goal, max(5, 2 * lower - 1))
        formula, vector = light_vector(self._question, weight, tick)
        outcome = decide(formula, split=vector[:12])
        if isinstance(outcome, Model):
            raise LighterVector(np.flatnonzero(outcome[vector]))
        proof = {"rule": "null-weight-lrat", "weight": weight, "refutation": outcome.proof}
        return Finding("lower", weight, proof)
