"""The one-shot searches for a table, by name."""

import math
from contextlib import suppress
from functools import cache, partial

from anova_verify.checker.theorems.tables import table_counting_bound
from anova_verify.model.errors import GaveUp, LimitError
from anova_verify.model.questions import TableQueries
from anova_verify.search.context import Context, Search
from anova_verify.search.one_shot.exhaustive import exhaustive_methods
from anova_verify.search.one_shot.greedy import Greedy, LocalSearch
from anova_verify.search.one_shot.hitting import HittingSet, by_clauses
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.work import SECOND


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


def auto(question: TableQueries, context: Context) -> None:
    pairs = feasible(question, context)
    local_search = first_set(pairs)
    hitting_set = cache(partial(HittingSet, local_search.greedy))
    methods = [
        *exhaustive_methods(pairs, 8),
        Method(local_search.run, 2, exact=False),
        # OR-Tools takes most of a second to load.
        Method(lambda: hitting_set().run(), 1, ready=lambda: context.work.spent > 4 * SECOND),
    ]
    reason = take_turns(context.work, methods, first=SECOND / 200, growth=1.5)
    raise GaveUp(reason or "the table is too large for the exact methods")


def by_ilp(question: TableQueries, context: Context) -> None:
    HittingSet(first_set(feasible(question, context)).greedy).run()


def by_sat(question: TableQueries, context: Context) -> None:
    pairs = feasible(question, context)
    first_set(pairs)
    by_clauses(pairs)


METHODS: dict[str, Search[TableQueries]] = {"auto": auto, "ilp": by_ilp, "sat": by_sat}
