"""Points at which an oracle just outside the family differs from the member that was learned.

The difference vanishes on the plan, so it is one of three kinds, and each has its points:

- It has a low degree m. Then it is 1 on at least 2^−m of all points: half the checks are uniform.
- Its terms are long, and vanish at nearly all uniform points. A term of m variables often survives
  when each is zero with chance 1/m: a quarter of the checks have few zeros, at every such scale.
- It is a multiple of a term that the decoder made up to explain the answers: a quarter of the
  checks keep the variables of a learned term, and draw the others.

Two plans can leave a difference that is 1 at too few points to draw: that of a list of monomials,
and that of `cells`. For those we know where to look, just below some terms.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice

import numpy as np

from anova_verify.algebra.arrays import Words, ball, pack, pack_masks
from anova_verify.algebra.bounds import sparse_ball
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.bits import ball_size, monomial_mask
from anova_verify.model.family import Family

LEAST_CHECKS = 256
# The limit on the points below terms, unless one term has more variables.
MOST_BELOW = 4096

_promised: ContextVar[Family | None] = ContextVar("promised", default=None)


@contextmanager
def promising(family: Family) -> Iterator[None]:
    """In this block every oracle is a member by construction, so by default none is checked."""
    token = _promised.set(family)
    try:
        yield
    finally:
        _promised.reset(token)


def default_points(
    found: Polynomial, family: Family, queries: int, seed: int, by_cells: bool
) -> Words:
    """The checks of a result that took so many queries. Where the cube is as cheap, all of it."""
    promised = _promised.get()
    if queries >= 1 << family.d or (promised is not None and _contains(family, promised)):
        return found.masks[:0]
    # Half of these miss a difference of one degree too many with a chance below e^−8.
    for_degree = 32 << family.max_degree
    count = max(LEAST_CHECKS, for_degree if for_degree <= queries else 0)
    if 1 << family.d <= count:
        return np.arange(1 << family.d, dtype=np.uint64)[:, None]
    points = [random_points(found, count, seed)]
    if family.monomials is not None:
        points.append(_below_listed_terms(family))
    if by_cells and found.sparsity == family.max_terms - 1:
        points.append(_below_shortest_term(found, sparse_ball(family.max_terms)))
    return np.concatenate(points)


def random_points(found: Polynomial, count: int, seed: int) -> Words:
    """The three kinds take turns. The first point is all ones, where any one more term shows."""
    generator, words = np.random.default_rng(seed), found.masks.shape[1]

    def uniform(rows: int) -> Words:
        return generator.integers(0, 2**64, (rows, words), np.uint64)

    points = uniform(count)
    few_zeros, on_terms = points[0::4], points[2::4]
    # Each pass halves the zeros, down to about one in a point.
    scales = max(found.d.bit_length() - 1, 1)
    passes = 1 + np.arange(len(few_zeros)) % scales
    for done in range(scales):
        rows = np.flatnonzero(passes > done)
        few_zeros[rows] |= uniform(len(rows))
    points[:1] = ~np.uint64(0)
    if found.sparsity:
        terms = generator.choice(found.sparsity, min(found.sparsity, len(on_terms)), replace=False)
        on_terms |= found.masks[np.resize(terms, len(on_terms))]
    # The bits past d stay zero, as in any packed row.
    points[:, -1] &= ~np.uint64(0) >> np.uint64(-found.d % 64)
    return points


def _below_listed_terms(family: Family) -> Words:
    """The unlisted sets that are a listed term less one variable, from the longest terms on.

    The plan takes an unlisted term M for a sum of listed terms that hold M. Take a shortest of
    those, less a variable outside M: at that point M is 1, and they are all 0.
    """
    masks = ((term, monomial_mask(term)) for term in reversed(family.allowed_monomials))
    places = ((term, mask, i) for term, mask in masks for i in range(len(term)))
    unlisted = {
        mask ^ 1 << term[i]
        for term, mask, i in islice(places, max(MOST_BELOW, family.d))
        if not family.allows(term[:i] + term[i + 1 :])
    }
    return pack_masks(sorted(unlisted), family.d)


def _below_shortest_term(found: Polynomial, radius: int) -> Words:
    """The points whose ones are the shortest term, less at most `radius` = j + 1 variables.

    At sparsity 2^j the adaptive learner asks ball j, where only a difference of at least 2^(j+1)
    terms vanishes. So one term too many gets past it only if `found` has 2^j − 1 terms, all wrong.
    With the variables outside one of them at 0 the difference is still not zero, and by Lemma 4
    it shows on this ball. Past the limit, the radius shrinks.
    """
    term = found.monomials[0]
    while radius > 1 and ball_size(len(term), radius) > MOST_BELOW:
        radius -= 1
    points = np.zeros((ball_size(len(term), radius), found.d), np.uint8)
    points[:, list(term)] = ball(len(term), radius)
    return pack(points)


def _contains(family: Family, other: Family) -> bool:
    """Whether every member of the other family is one of this."""
    if family == other:
        return True
    if family.d != other.d or family.max_terms < other.max_terms:
        return False
    if family.monomials is None:
        return other.max_degree <= family.max_degree
    return other.monomial_count <= family.monomial_count and all(
        map(family.allows, other.allowed_monomials)
    )
