"""The one-shot searches for a table, by name."""

import math
from contextlib import suppress
from functools import cache, partial

from anova_verify.checker.theorems.tables import table_counting_bound
from anova_verify.model.errors import GaveUp, LimitError
from anova_verify.model.questions import TableQueries
from anova_verify.search.context import Context, Search
from anova_verify.search.one_shot.exhaustive import Exhaustive
from anova_verify.search.one_shot.greedy import Greedy, LocalSearch
from anova_verify.search.one_shot.hitting import HittingSet, by_clauses
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.one_shot.swaps import Swaps
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.work import SECOND

# The work after which it is worth loading numba, and OR-Tools.
WARM, LONG = SECOND / 250, 4 * SECOND


def feasible(question: TableQueries, context: Context) -> Pairs:
    """`impossible` if all queries together confuse two members, and else the counting bound."""
    pairs = Pairs(question, context)
    errors = 0 if question.repeats else question.errors
    if refuted := pairs.identification(list(range(pairs.width)), errors).get("refuted"):
        context.submit("lower", {"rule": "indistinguishable", "identifies": refuted}, math.inf)
    with suppress(LimitError):  # Too many wrong answers to count.
        context.submit("lower", {"rule": "counting"}, table_counting_bound(question))
    return pairs


def first_set(pairs: Pairs) -> LocalSearch:
    """Submit a greedy set. The result makes it smaller."""
    greedy = Greedy(pairs)
    points = greedy.complete()
    pairs.submit(points)
    return LocalSearch(greedy, points)


def repeated_plan(pairs: Pairs) -> None:
    """A plan for right answers, with each query 2E + 1 times. It is poor, but found at once."""
    plain = Pairs(TableQueries(pairs.question.table), pairs.context)
    with suppress(LimitError):
        pairs.submit(Greedy(plain).complete().repeat(pairs.demand, axis=0))


def on_supports(start: LocalSearch) -> list[Method]:
    """The compiled searches for a bound and for a plan. They serve small families too."""
    work = start.differences.context.work
    return [
        Method(Exhaustive(start.differences).run, 48),
        Method(Swaps(start).run, 8, exact=False, ready=lambda: work.spent > WARM),
    ]


def auto(question: TableQueries, context: Context) -> None:
    pairs = feasible(question, context)
    if question.repeats:
        repeated_plan(pairs)
    local_search = first_set(pairs)
    hitting_set = cache(partial(HittingSet, local_search.greedy))
    methods = [
        *on_supports(local_search),
        Method(local_search.run, 3, exact=False),
        Method(lambda: hitting_set().run(), 3, ready=lambda: context.work.spent > LONG),
    ]
    reason = take_turns(context.work, methods, first=SECOND / 500, growth=1.5)
    raise GaveUp(reason or "the table is too large for the exact methods")


def by_ilp(question: TableQueries, context: Context) -> None:
    HittingSet(first_set(feasible(question, context)).greedy).run()


def by_sat(question: TableQueries, context: Context) -> None:
    pairs = feasible(question, context)
    first_set(pairs)
    by_clauses(pairs)


METHODS: dict[str, Search[TableQueries]] = {"auto": auto, "ilp": by_ilp, "sat": by_sat}
