"""Learn any family exactly, with the smallest plan that we can decode."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import Words, as_vector, pack, unpack, word_count
from anova_verify.algebra.bch import Bch
from anova_verify.algebra.bounds import low_degree_queries, sparse_queries
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean import compressed, listed, low_degree, sparse
from anova_verify.learners.oracle import Counted, Oracle, ask
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import InputError, NoFitError, brief, integer, within
from anova_verify.model.family import Family

MAX_QUERIES = 2**24
MAX_PLAN_WORDS = 2**25


class Learned(Polynomial):
    """A polynomial, with the number of `queries` that `learn` asked to find it."""

    queries: int


@dataclass(frozen=True)
class _Scheme:
    """A plan, not yet built. It identifies a family that holds the one asked about."""

    size: int
    points: Callable[[], Words]
    decode: Callable[[Bits], Polynomial]


def plan_size(family: Family) -> int:
    """The number of queries in `plan(family)`, however large."""
    return _smallest(family).size


def plan(family: Family) -> Bits:
    """One-shot queries that identify every member, a row each.

    >>> plan(Family(3, degree=1)).tolist()
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    """
    scheme = _affordable(family)
    within("queries in a plan held as one array", scheme.size, MAX_CELLS // family.d)
    return unpack(scheme.points(), family.d)


def decode(family: Family, answers: Any) -> Polynomial:
    """The member with these answers at the rows of `plan(family)`, or NoFitError."""
    scheme = _affordable(family)
    bits = as_vector(answers, scheme.size, "the answers")
    try:
        return _member(family, scheme.decode(bits))
    except NoFitError:
        raise _no_fit(family) from None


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
    _require_family(family)
    within("extra queries", integer("extra", extra), most_queries(family.d))
    seed = integer("seed", seed)
    if not isinstance(adaptive, bool):
        raise InputError(f"adaptive must be True or False, not {brief(adaptive)}")
    if adaptive:
        from anova_verify.learners.boolean.adaptive import learn as learn_adaptively

        found = _member(family, learn_adaptively(counted, family))
    else:
        found = decode(family, ask(counted, _affordable(family).points(), family.d))
    if extra:
        points = _random_points(np.random.default_rng(seed), extra, family.d)
        if wrong := np.count_nonzero(ask(counted, points, family.d) ^ ask(found, points, family.d)):
            raise NoFitError(
                f"{_no_fit(family)}: the only candidate is wrong at {wrong:,} of the "
                f"{extra:,} extra queries"
            )
    learned = Learned.from_masks(family.d, found.masks)
    vars(learned).update(queries=counted.queries)
    return learned


def _smallest(family: Family) -> _Scheme:
    _require_family(family)
    d, degree, terms = family.d, family.max_degree, family.max_terms

    def scheme(size: int, module: Any, *arguments: object) -> _Scheme:
        return _Scheme(size, partial(module.points, *arguments), partial(module.decode, *arguments))

    if terms == 0:
        return scheme(0, listed, d, ())
    if family.monomials is None:
        schemes = [scheme(low_degree_queries(d, degree), low_degree, d, degree)]
    else:
        schemes = [scheme(len(family.monomials), listed, d, family.monomials)]
    schemes.append(scheme(sparse_queries(d, terms), sparse, d, terms))
    if 0 < 2 * degree * terms < d:
        code = Bch(d, degree * terms)
        schemes.append(
            scheme(low_degree_queries(code.redundancy, degree), compressed, code, degree)
        )
    return min(schemes, key=lambda candidate: candidate.size)


def _affordable(family: Family) -> _Scheme:
    scheme = _smallest(family)
    within("queries in the smallest plan that we know", scheme.size, most_queries(family.d))
    return scheme


def most_queries(d: int) -> int:
    """The limit on the queries of one call of `learn`."""
    return min(MAX_QUERIES, MAX_PLAN_WORDS // word_count(d))


def _require_family(family: object) -> None:
    if not isinstance(family, Family):
        raise InputError(f"family must be a Family, not {brief(family)}")


def _member(family: Family, f: Polynomial) -> Polynomial:
    if not f.belongs_to(family):
        raise _no_fit(family)
    return f


def _no_fit(family: Family) -> NoFitError:
    return NoFitError(f"the answers fit none of the {family}")


def _random_points(generator: np.random.Generator, count: int, d: int) -> Words:
    """Half are uniform. The others have fewer zeros, since long terms vanish at most points."""
    halvings = np.maximum(1, generator.integers(-d.bit_length(), d.bit_length() + 1, count))
    zeros = np.tile(pack(np.ones(d, np.uint8)), (count, 1))
    for done in range(halvings.max()):
        rows = np.flatnonzero(halvings > done)
        zeros[rows] &= generator.integers(0, 2**64, (len(rows), zeros.shape[1]), np.uint64)
    return ~zeros
