"""Three ways to a number of queries: the solver, a learner, and a search with no pruning."""

import random
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from itertools import chain
from operator import xor

import anova_verify as av
from anova_verify.algebra.arrays import cube
from anova_verify.claims.claim import Disagreement
from anova_verify.model.bits import (
    evaluation_matrix,
    mask_monomial,
    monomial_mask,
    to_mask,
    to_strings,
)
from anova_verify.runtime.run import tick

RANDOM_TARGETS = 8


def value(answer: av.Answer) -> int:
    """The optimum of a question that has one."""
    if answer.lower is None or answer.lower != answer.upper:
        raise Disagreement(f"an optimum was expected. {answer}")
    return answer.lower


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

    found = av.learn(oracle, family, adaptive=adaptive)
    if found != target:
        raise Disagreement(f"our learner returns {found} for the target {target}")
    return sum(map(len, batches))


def truth_tables(family: av.Family) -> list[int]:
    """Bit x of each member's table is its value at the point with mask x."""
    matrix = evaluation_matrix(cube(family.d), family.allowed_monomials)
    columns = map(to_mask, to_strings(matrix.T))
    tables = dict(zip(family.allowed_monomials, columns, strict=True))
    return [reduce(xor, map(tables.__getitem__, terms), 0) for terms in family.members()]


def least_depth(d: int, tables: Iterable[int]) -> int:
    """The fewest adaptive queries that tell the truth tables apart, by trying every strategy."""

    @cache
    def depth(remaining: frozenset[int]) -> int:
        tick()
        sides = (frozenset(t for t in remaining if t >> x & 1) for x in range(2**d))
        splits = (side for side in sides if 0 < len(side) < len(remaining))
        return min((1 + max(depth(side), depth(remaining - side)) for side in splits), default=0)

    return depth(frozenset(tables))
