"""Learn a member of any family exactly, and test the result."""

from collections.abc import Callable
from typing import Any, Unpack, overload

from anova_verify.algebra.arrays import Words, unpack
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.table import Table
from anova_verify.learners.boolean import plans, spot_checks
from anova_verify.learners.boolean.adaptive import Method, best_method
from anova_verify.learners.boolean.table_learner import learn_table
from anova_verify.learners.boolean.table_oracle import asking_table, one_at_a_time
from anova_verify.learners.boolean.voting import FAILURE_PROBABILITY, Faults, Voting
from anova_verify.learners.journal import Question
from anova_verify.learners.oracle import BATCH_CELLS, Asking, Counted, Oracle
from anova_verify.model.errors import InputError, NoFitError, brief, integer, within
from anova_verify.model.family import Family


class Learned(Polynomial):
    """A polynomial, with the numbers of `queries` that found it and of `checks` that tested it.

    Of their answers, `resumed` came from a journal and `outvoted` were wrong. For an oracle as it
    was described, the learner fails with at most `failure_probability`, over `seed` and the noise.
    """

    queries: int
    checks: int
    resumed: int
    outvoted: int
    failure_probability: float
    seed: int


@overload
def learn(
    oracle: Oracle,
    family: Family,
    adaptive: bool = False,
    *,
    errors: int = 0,
    noise: float = 0,
    extra: int | None = None,
    seed: int = 0,
    **asking: Unpack[Asking],
) -> Learned: ...
@overload
def learn(
    oracle: Callable[[Any], Any],
    family: Table,
    adaptive: bool = False,
    *,
    errors: int = 0,
    **asking: Unpack[Asking],
) -> Any: ...
def learn(
    oracle: Callable[[Any], Any],
    family: Family | Table,
    adaptive: bool = False,
    *,
    errors: int = 0,
    noise: float = 0,
    extra: int | None = None,
    seed: int = 0,
    **asking: Unpack[Asking],
) -> Any:
    """The member that the oracle computes. Raises NoFitError if no member gives its answers.

    A family's oracle maps rows of bits to bits. A table's takes one query and gives its symbol.

    adaptive: let later queries depend on earlier answers, where that saves some.
    errors: at most so many answers are wrong. Or else,
    noise: each answer is wrong with at most this probability, whatever the others are.
    extra: an oracle outside the family may agree with a member on a whole plan. So the result is
        tested at this many further points, drawn from `seed`; by default at least 256.
    journal, batch_size, workers: see `Asking`.

    >>> f = Polynomial(100, [(3, 70), (99,)])
    >>> found = learn(f, Family(100, degree=2, sparsity=2))
    >>> found == f, found.queries, found.checks
    (True, 407, 256)
    """
    seed, faults = integer("seed", seed), Faults(errors, noise)
    if not isinstance(adaptive, bool):
        raise InputError(f"adaptive must be True or False, not {brief(adaptive)}")
    if isinstance(family, Table):
        if noise or extra:
            raise InputError("noise and extra are for a Family. For a table, give errors")
        asking["batch_size"] = 1
        with asking_table(one_at_a_time(oracle), family, adaptive, faults.errors, **asking) as ask:
            return family.members[learn_table(ask, family, adaptive, faults.errors, repeats=True)]
    plans.require_family(family)
    if isinstance(oracle, Polynomial) and oracle.d != family.d:
        raise InputError(
            f"the oracle is a polynomial with d = {oracle.d}, and the family has d = {family.d}: "
            "give the polynomial the same d"
        )
    most = plans.most_queries(family.d)
    if extra is not None:
        within("extra queries", integer("extra", extra), most)
    method = best_method(family, adaptive)
    what = (
        "queries in the smallest plan that we know" if method.name == "plan" else "adaptive queries"
    )
    within(what, method.queries, most)
    repeated = method.queries * faults.copies(method.queries)
    within("queries with their repeats", repeated, plans.MAX_QUERIES)

    with Counted(oracle, question_of(family, adaptive, faults), **asking) as counted:
        counted.expected = None if adaptive else repeated
        voting = Voting(counted, faults, method.queries, adaptive)
        found = method.learn(voting, seed)
        queries = counted.queries
        if extra != 0:
            points = _check_points(found, method, voting.settled, extra, seed)
            _check(voting, found, family, points)
    learned = Learned.from_masks(family.d, found.masks)
    vars(learned).update(
        queries=queries,
        checks=counted.queries - queries,
        resumed=counted.resumed,
        outvoted=voting.outvoted,
        failure_probability=FAILURE_PROBABILITY if method.draws_points or noise else 0.0,
        seed=seed,
    )
    return learned


def query_bound(family: Family | Table, adaptive: bool) -> int:
    """The most queries that `learn` asks of a faultless oracle, before its checks."""
    if isinstance(family, Table):
        return len(family.queries)
    return best_method(family, adaptive).queries


# `learn` promises this and no optimum, so the harness holds it to this.
vars(learn)["query_bound"] = query_bound


def question_of(family: Family, adaptive: bool, faults: Faults) -> Question:
    """Journals store these fields, so their names and meanings are fixed."""
    return {
        "learner": "learn",
        "d": family.d,
        "degree": family.degree,
        "sparsity": family.sparsity,
        "monomials": family.monomials,
        "adaptive": adaptive or None,
        "errors": faults.errors or None,
        "noise": faults.noise or None,
    }


def _check_points(
    found: Polynomial, method: Method, asked: int, extra: int | None, seed: int
) -> Words:
    if extra is not None:
        return spot_checks.random_points(found, extra, seed)
    return spot_checks.default_points(found, method.family, asked, seed, method.name == "cells")


def _check(voting: Voting, found: Polynomial, family: Family, points: Words) -> None:
    wrong, step = 0, BATCH_CELLS // family.d
    for start in range(0, len(points), step):
        batch = unpack(points[start : start + step], family.d)
        wrong += voting.disagreements(batch, found(batch))
    if wrong:
        raise NoFitError(
            f"{plans.no_fit(family)}: the only candidate is wrong at {wrong:,} of the "
            f"{len(points):,} extra queries. Allow a higher degree or more terms"
        )
