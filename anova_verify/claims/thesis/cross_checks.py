"""A claim's number again, from our solver and our learner, so that a flaw in either shows."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import anova_verify as av
from anova_verify.claims.claim import Disagreement, agree
from anova_verify.model.bits import mask_monomial, monomial_mask
from anova_verify.runtime.run import current, using

RANDOM_TARGETS = 8


def require(holds: object, failure: str) -> None:
    """Like `agree`, for a condition that only a flaw in the toolkit can break."""
    if not holds:
        raise Disagreement(failure)


def exact_value(answer: av.Answer) -> int:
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
