"""The one-shot searches by name, for families and tables. `auto` lets the methods take turns."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.replay.one_shot import has_halves
from anova_verify.model.errors import GaveUp, LimitError
from anova_verify.model.questions import MinQueries, TableQueries
from anova_verify.search.context import Context, Search
from anova_verify.search.one_shot.clauses import by_query_matrix, by_supports
from anova_verify.search.one_shot.code_bounds import CodeBounds
from anova_verify.search.one_shot.codes import is_code
from anova_verify.search.one_shot.columns import FEW_VARIABLES, Relaxation, relaxations
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.exhaustive import Exhaustive
from anova_verify.search.one_shot.formulas import constructed, counted, feasibility, table_formulas
from anova_verify.search.one_shot.greedy import LocalSearch, first_set, repeated_plan
from anova_verify.search.one_shot.hitting import MAX_POINTS, HittingSet
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.one_shot.swaps import Swaps
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.work import SECOND

FEW_ROWS = 7
# The work after which it is worth loading numba, a solver, and a solver for a table.
NUMBA_WORK, SOLVER_WORK, TABLE_SOLVER_WORK = SECOND / 250, SECOND / 2, 4 * SECOND


def auto(question: MinQueries, context: Context) -> None:
    constructed(question, context)
    if is_code(question):
        take_turns(context.work, _for_codes(question, context), first=SECOND / 16, growth=2)
    else:
        first = SECOND / 500 if question.errors else SECOND / 8
        take_turns(context.work, _for_any_family(question, context), first, growth=2)
    raise GaveUp("the question is too large for the exact methods")


def _for_codes(question: MinQueries, context: Context) -> list[Method]:
    if context.lower <= FEW_ROWS:
        # Its first steps count as no work, and settle most small codes with no solver.
        with suppress(LimitError), context.work.turn(0):
            Relaxation(question, None).refute(context)
    codes = CodeBounds(question, context)
    codes.griesmer()
    return [
        Method(codes.classify, 2),
        Method(codes.delsarte, 8, exact=False),
        Method(codes.quadratic_residue, 4, exact=False),
        Method(codes.quasi_cyclic, 8, exact=False),
        Method(codes.classify_by_dual_distance, 8),
        Method(_lazily(lambda: LocalSearch(Differences(question, context))), 0.5, exact=False),
    ]


def _for_any_family(question: MinQueries, context: Context) -> list[Method]:
    local_search = LocalSearch(differences := Differences(question, context))
    exchanges = Method(local_search.run, 1, exact=False)
    columns, solvers = _by_columns(question, context), _by_solvers(differences)
    if question.errors and differences.width <= MAX_POINTS:
        rest = [replace(m, share=m.share / 4, after=SOLVER_WORK) for m in columns + solvers]
        return [*_on_supports(local_search), exchanges, *rest]
    after = 0 if question.errors else SOLVER_WORK
    return [exchanges, *columns, *(replace(method, after=after) for method in solvers)]


def _by_columns(question: MinQueries, context: Context) -> list[Method]:
    methods = []
    for relaxation in relaxations(question):
        refute = partial(relaxation.refute, context, auto)
        methods.append(Method(refute, 32 if relaxation.exact else 8))
        if relaxation.exact:
            methods.append(Method(partial(relaxation.find, context), 2, exact=False))
        if relaxation.exact and question.allowed is None and has_halves(relaxation.family):
            methods.append(Method(partial(relaxation.exchange, context), 4, exact=False))
    return methods


def _by_solvers(differences: Differences) -> list[Method]:
    question, context, family = differences.question, differences.context, differences.family
    codes = CodeBounds(question, context)
    by_codes = [Method(codes.delsarte, 2, exact=False), Method(codes.classify, 1, exact=False)]
    sat = [Method(partial(by_query_matrix, question, context), 36 if question.errors else 4)]
    if question.repeats:  # The formula's rows are distinct.
        sat = []
    ilp = _lazily(partial(HittingSet, differences))
    if question.errors and differences.width <= MAX_POINTS:
        return [*by_codes, Method(ilp, 8), *sat]
    # Few points and high degrees leave a difference little to spare: a strong LP.
    suits_columns = family.monomials is None and family.d <= FEW_VARIABLES
    if question.allowed is not None or family.max_degree > (3 if suits_columns else 2):
        return [*by_codes, Method(ilp, 48), *sat]
    return [*by_codes, *sat, Method(ilp, 2)]


def _on_supports(local_search: LocalSearch) -> list[Method]:
    """The searches among listed queries, for a bound and for a plan."""
    differences = local_search.differences
    swaps = _lazily(lambda: Swaps(differences, local_search.points))
    return [
        Method(_lazily(partial(Exhaustive, differences)), 48),
        Method(swaps, 8, exact=False, after=NUMBA_WORK),
    ]


def _lazily(make: Callable[[], Any]) -> Callable[[], object]:
    """The method `run` of what is made in its first turn, and kept for the later ones."""
    made = cache(make)
    return lambda: made().run()


def by_ilp(question: MinQueries, context: Context) -> None:
    """No formula plays a part, so this can test the formulas."""
    family = question.family
    sparse = difference_terms(family) < family.monomial_count == 1 << family.d
    method = "sat" if sparse else "matrix"
    counted(question, context)
    feasibility(question, context, method)
    HittingSet(Differences(question, context, method)).run()


def by_sat(question: MinQueries, context: Context) -> None:
    counted(question, context)
    feasibility(question, context)
    first_set(differences := Differences(question, context))
    if question.repeats:  # The rows of a query matrix are distinct.
        by_supports(differences)
    else:
        by_query_matrix(question, context)


def table_auto(question: TableQueries, context: Context) -> None:
    table_formulas(pairs := Pairs(question, context))
    if question.repeats:
        repeated_plan(pairs)
    local_search = LocalSearch(pairs)
    methods = [
        *_on_supports(local_search),
        Method(local_search.run, 3, exact=False),
        Method(_lazily(partial(HittingSet, pairs)), 3, after=TABLE_SOLVER_WORK),
    ]
    reason = take_turns(context.work, methods, first=SECOND / 500, growth=1.5)
    raise GaveUp(reason or "the table is too large for the exact methods")


def table_by_ilp(question: TableQueries, context: Context) -> None:
    table_formulas(pairs := Pairs(question, context))
    first_set(pairs)
    HittingSet(pairs).run()


def table_by_sat(question: TableQueries, context: Context) -> None:
    table_formulas(pairs := Pairs(question, context))
    first_set(pairs)
    by_supports(pairs)


METHODS: dict[str, Search[MinQueries]] = {"auto": auto, "ilp": by_ilp, "sat": by_sat}
TABLE_METHODS: dict[str, Search[TableQueries]] = {
    "auto": table_auto,
    "ilp": table_by_ilp,
    "sat": table_by_sat,
}
