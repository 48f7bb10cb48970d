"""Learn any family exactly."""

import numpy as np

from anova_verify.algebra.arrays import Words, pack
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean.adaptive import learn as learn_adaptively
from anova_verify.learners.boolean.plans import (
    decode,
    most_queries,
    no_fit,
    packed_plan,
    require_family,
)
from anova_verify.learners.oracle import Counted, Oracle, ask
from anova_verify.model.errors import InputError, NoFitError, brief, integer, within
from anova_verify.model.family import Family


class Learned(Polynomial):
    """A polynomial, with the number of `queries` that `learn` asked to find it."""

    queries: int


def learn(
    oracle: Oracle, family: Family, adaptive: bool = False, *, extra: int = 0, seed: int = 0
) -> Learned:
    """The member that the oracle computes. Raises NoFitError if no member gives its answers.

    A minimal plan cannot always notice an oracle outside the family: it may agree with a member
    on every query. `extra` more queries, drawn at random from `seed`, test the result.

    >>> f = Polynomial(100, [(3, 70), (99,)])
    >>> found = learn(f, Family(100, degree=2, sparsity=2))
    >>> found == f, found.queries
    (True, 407)
    """
    counted = Counted(oracle)
    require_family(family)
    within("extra queries", integer("extra", extra), most_queries(family.d))
    seed = integer("seed", seed)
    if not isinstance(adaptive, bool):
        raise InputError(f"adaptive must be True or False, not {brief(adaptive)}")
    if adaptive:
        found = learn_adaptively(counted, family)
    else:
        found = decode(family, ask(counted, packed_plan(family), family.d))
    if extra:
        points = _random_points(np.random.default_rng(seed), extra, family.d)
        if wrong := np.count_nonzero(ask(counted, points, family.d) ^ ask(found, points, family.d)):
            raise NoFitError(
                f"{no_fit(family)}: the only candidate is wrong at {wrong:,} of the "
                f"{extra:,} extra queries"
            )
    learned = Learned.from_masks(family.d, found.masks)
    vars(learned).update(queries=counted.queries)
    return learned


def _random_points(generator: np.random.Generator, count: int, d: int) -> Words:
    """Half are uniform. The others have fewer zeros, since long terms vanish at most points."""
    halvings = np.maximum(1, generator.integers(-d.bit_length(), d.bit_length() + 1, count))
    zeros = np.tile(pack(np.ones(d, np.uint8)), (count, 1))
    for done in range(halvings.max()):
        rows = np.flatnonzero(halvings > done)
        zeros[rows] &= generator.integers(0, 2**64, (len(rows), zeros.shape[1]), np.uint64)
    return ~zeros
