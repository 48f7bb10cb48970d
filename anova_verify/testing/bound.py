"""The most queries that a learner under test may ask."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from anova_verify.algebra.table import Table
from anova_verify.learners.boolean.learner import query_bound
from anova_verify.model.answer import Answer
from anova_verify.model.errors import GaveUp, InputError, LimitError, OutOfBudget, integer
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries, TableQueries
from anova_verify.runtime.run import current, using
from anova_verify.testing.subjects import Subject
from anova_verify.testing.trial import Learner

# In seconds of counted work, so that the bound is the same on every machine.
SEARCH_SECONDS = 0.25
# Past these sizes a search's first steps take longer than that.
MOST_MONOMIALS, MOST_ANSWERS = 300, 2**16


@dataclass(frozen=True)
class Bound:
    """`optimal` if no learner does with fewer. A default bound has a `note` where one is due."""

    queries: int
    optimal: bool = False
    note: str | None = None


def bound_for(
    learner: Learner, subject: Subject, adaptive: bool, max_queries: int | Answer | None
) -> Bound:
    question = subject.question(adaptive)
    if isinstance(max_queries, Answer):
        if max_queries.question != question or max_queries.upper is None:
            raise InputError(f"max_queries must bound {question}, but it says: {max_queries}")
        return Bound(max_queries.upper, max_queries.status == "optimal")
    if max_queries is not None:
        return Bound(integer("max_queries", max_queries))
    family = subject.family
    ours, declared = query_bound(family, adaptive), _declared(learner, family, adaptive)
    queries = ours if declared is None else declared
    lower: float
    upper: float
    if isinstance(family, Family) and _plan_is_least(family, adaptive):
        lower = upper = ours
    elif _worth_a_search(family):
        lower, upper = _certified(question)
    else:
        note = f"The default bound of {queries:,} is not known to be the optimum."
        return Bound(queries, False, note)
    if math.isinf(lower):
        return Bound(queries, False, "Two members give the same answers, so no learner can pass.")
    if lower == queries:
        return Bound(queries, True)
    if lower == upper and declared is None:
        note = (
            f"The bound of {lower:,} is the certified optimum. For another, such as the {ours:,} "
            "that `learn` may ask, set max_queries."
        )
        return Bound(int(lower), True, note)
    known = f"{lower:,}" if lower == upper else f"from {lower:,} to {min(ours, upper):,}"
    verdict = "may not be" if lower < queries <= upper else "is not"
    note = (
        f"The default bound of {queries:,} {verdict} the optimum, which is {known}. To hold the "
        "learner to that, give an answer of min_queries as max_queries."
    )
    return Bound(queries, False, note)


def _declared(learner: Any, family: Family | Table, adaptive: bool) -> int | None:
    """What its `query_bound` says, if it has one. `dir` leaves out what a mock would make up."""
    learner = learner.func if isinstance(learner, partial) else learner
    if "query_bound" not in dir(learner):
        return None
    if not callable(learner.query_bound):
        raise InputError("a learner's query_bound must be a function of (family, adaptive)")
    return integer("the learner's query_bound", learner.query_bound(family, adaptive))


def _plan_is_least(family: Family, adaptive: bool) -> bool:
    """By counting, where any sum of the allowed terms is a member, or by Theorem 4."""
    every_sum = family.max_terms in (0, family.monomial_count)
    return every_sum or (_allows_every_term(family) and not adaptive)


def _allows_every_term(family: Family) -> bool:
    return family.monomial_count == 1 << family.d


def _worth_a_search(family: Family | Table) -> bool:
    if isinstance(family, Table):
        return family.numbers.size <= MOST_ANSWERS
    return family.monomial_count <= MOST_MONOMIALS or _allows_every_term(family)


@lru_cache(maxsize=32)
def _certified(question: MinQueries | TableQueries) -> tuple[float, float]:
    """The bounds that the checker accepts at once. An infinite lower one means impossible."""
    from anova_verify.search.context import Context
    from anova_verify.search.ledger import Ledger
    from anova_verify.search.min_queries import methods_for
    from anova_verify.search.work import SECOND, Work

    ledger, work = Ledger(question), Work()
    alone = replace(current(), cores=1, scheduler=None)
    with (
        using(alone),
        suppress(GaveUp, LimitError, OutOfBudget),
        work.turn(SEARCH_SECONDS * SECOND),
    ):
        Context(ledger, work, None).run(methods_for(question)["auto"])
    return ledger.lower, ledger.upper
