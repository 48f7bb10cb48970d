"""What the claims share: a number of queries by the solver, by a learner, and by brute force."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import chain
from operator import xor
from typing import Any

import numpy as np
from numpy.typing import NDArray

import anova_verify as av
from anova_verify.algebra.arrays import cube
from anova_verify.claims.claim import Claim, Disagreement, Result, agree
from anova_verify.model.bits import (
    evaluation_matrix,
    mask_monomial,
    monomial_mask,
    to_mask,
    to_strings,
)
from anova_verify.runtime.run import current, tick, using

RANDOM_TARGETS = 8


def corrected(printed: Claim, statement: str, test: Callable[..., Result], **rest: Any) -> Claim:
    """The companion that repairs a claim which is false as printed."""
    name, title = f"{printed.id}-corrected", f"{printed.title}, corrected"
    return replace(
        printed, id=name, statement=statement, test=test, title=title, finding="", **rest
    )


def value(answer: av.Answer) -> int:
    """The optimum of a question that has one."""
    if answer.lower is None or answer.lower != answer.upper:
        raise Disagreement(f"an optimum was expected. {answer}")
    return answer.lower


def compare_with_search(optimum: int, family: av.Family, **options: Any) -> None:
    """Compare a brute-force optimum with the certified one, and keep that out of the evidence.

    The checker's lower bounds may count members, which is the very claim under test.
    """
    with using(replace(current(), answers=[])):
        certified = av.min_queries(family, **options)
    if certified.status != "unknown":
        agree(brute_force=optimum, solver=certified.lower)


def learner_queries(family: av.Family, adaptive: bool = False) -> int:
    """The most queries that our learner asks, counted at the oracle, for seeded targets.

    The targets are 0, the first and the last allowed terms, and random members.
    """
    generator, most = random.Random(0), family.max_terms
    allowed: Sequence[int] = range(2**family.d)
    if family.monomial_count < len(allowed):
        allowed = list(map(monomial_mask, family.allowed_monomials))
    drawn = (
        generator.sample(allowed, generator.randint((most + 1) // 2, most))
        for _ in range(RANDOM_TARGETS)
    )
    extremes = [(), allowed[:most], allowed[len(allowed) - most :]]
    return max(_queries(family, masks, adaptive) for masks in chain(extremes, drawn))


def _queries(family: av.Family, masks: Iterable[int], adaptive: bool) -> int:
    target = av.Polynomial(family.d, map(mask_monomial, masks))
    batches = []

    def oracle(points: object) -> object:
        batches.append(target(points))
        return batches[-1]

    found = av.learn(oracle, family, adaptive=adaptive, extra=0)
    if found != target:
        raise Disagreement(f"our learner returns {found} for the target {target}")
    return sum(map(len, batches))


def truth_tables(family: av.Family) -> list[int]:
    """Bit x of each member's table is its value at the point with mask x."""
    matrix = evaluation_matrix(cube(family.d), family.allowed_monomials)
    columns = map(to_mask, to_strings(matrix.T))
    tables = dict(zip(family.allowed_monomials, columns, strict=True))
    return [reduce(xor, map(tables.__getitem__, terms), 0) for terms in family.members()]


def least_depth(d: int, tables: Sequence[int]) -> int:
    """The fewest adaptive queries that tell the truth tables apart, by trying every strategy."""
    # A set of tables is a mask with a bit for each.
    ones = [sum((table >> x & 1) << i for i, table in enumerate(tables)) for x in range(2**d)]

    @cache
    def depth(remaining: int) -> int:
        tick()
        splits = {remaining & at_point for at_point in ones} - {0, remaining}
        return min((1 + max(depth(side), depth(remaining ^ side)) for side in splits), default=0)

    return depth((1 << len(tables)) - 1)


def meets_all(d: int, tables: Sequence[int]) -> NDArray[np.bool]:
    """For every set of points, by its mask: is each of the tables 1 somewhere in the set?"""
    meets = np.ones(2**2**d, bool)
    meets[[len(meets) - 1 - table for table in tables]] = False
    # A set that misses a table still misses it with one point fewer.
    for x in range(2**d):
        without, with_point = meets.reshape(-1, 2, 2**x).swapaxes(0, 1)
        without &= with_point
    return meets
