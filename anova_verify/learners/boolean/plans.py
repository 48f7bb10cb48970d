"""The smallest one-shot plan that we can decode, for any family."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, overload

from anova_verify.algebra.arrays import Words, as_vector, unpack, word_count
from anova_verify.algebra.bch import Bch
from anova_verify.algebra.bounds import low_degree_queries, sparse_queries
from anova_verify.algebra.integers import Widening
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.table import Table
from anova_verify.learners.boolean import compressed, listed, low_degree, sparse
from anova_verify.learners.boolean.table_learner import table_plan
from anova_verify.learners.oracle import values_at
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import InputError, NoFitError, brief, within
from anova_verify.model.family import Family

MAX_QUERIES = 2**24
MAX_PLAN_WORDS = 2**25


@dataclass(frozen=True)
class _Scheme:
    """A plan, not yet built. It identifies a family that holds the one asked about."""

    size: int
    points: Callable[[], Words]
    decode: Callable[[Bits], Polynomial]


def plan_size(family: Family) -> int:
    """The number of queries in `plan(family)`, however large."""
    return _smallest(family).size


@overload
def plan(family: Family) -> Bits: ...
@overload
def plan(family: Table) -> list[Any]: ...
def plan(family: Family | Table) -> Bits | list[Any]:
    """One-shot queries that identify every member: a row each, or a list of a table's queries.

    >>> plan(Family(3, degree=1)).tolist()
    [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    """
    if isinstance(family, Table):
        return [family.queries[query] for query in table_plan(family)]
    scheme = _affordable(family)
    within("queries in a plan held as one array", scheme.size, MAX_CELLS // family.d)
    points: Bits = unpack(scheme.points(), family.d).view(Widening)
    return points


def learn_in_one_shot(oracle: Callable[[Bits], Bits], family: Family) -> Polynomial:
    scheme = _affordable(family)
    return _member(family, scheme, values_at(oracle, scheme.points(), family.d))


def decode(family: Family, answers: Any) -> Polynomial:
    """The member with these answers at the rows of `plan(family)`, or NoFitError."""
    scheme = _affordable(family)
    return _member(family, scheme, as_vector(answers, scheme.size, "the answers"))


def _member(family: Family, scheme: _Scheme, answers: Bits) -> Polynomial:
    try:
        found = scheme.decode(answers)
    except NoFitError:
        raise no_fit(family) from None
    if not found.belongs_to(family):
        raise no_fit(family)
    return found


def most_queries(d: int) -> int:
    """The limit on the queries of one call of `learn`."""
    return min(MAX_QUERIES, MAX_PLAN_WORDS // word_count(d))


def require_family(family: object) -> None:
    if not isinstance(family, Family):
        raise InputError(f"family must be a Family, not {brief(family)}")


def no_fit(family: Family) -> NoFitError:
    return NoFitError(f"the answers fit none of the {family}")


def _smallest(family: Family) -> _Scheme:
    require_family(family)
    d, degree, terms = family.d, family.max_degree, family.max_terms

    def scheme(size: int, module: Any, *arguments: object) -> _Scheme:
        return _Scheme(size, partial(module.points, *arguments), partial(module.decode, *arguments))

    if terms == 0:
        return scheme(0, listed, d, ())
    if family.monomials is None:
        # These points are also the terms, so they are built once for both uses.
        points = cache(partial(low_degree.points, d, degree))
        size = low_degree_queries(d, degree)
        schemes = [_Scheme(size, points, lambda bits: low_degree.decode(d, degree, bits, points()))]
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
