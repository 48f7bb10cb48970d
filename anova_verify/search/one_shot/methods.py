"""The one-shot searches by name. `auto` lets all the methods take turns."""

from contextlib import suppress
from functools import cache, partial

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.replay.one_shot import has_halves
from anova_verify.model.errors import GaveUp, LimitError, within
from anova_verify.model.questions import MinQueries
from anova_verify.search.context import Context, Search
from anova_verify.search.one_shot.code_bounds import CodeBounds
from anova_verify.search.one_shot.codes import constructions, is_code
from anova_verify.search.one_shot.columns import FEW_VARIABLES, Relaxation, relaxations
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.formulas import counted, feasibility, formula_bounds
from anova_verify.search.one_shot.greedy import Greedy, LocalSearch
from anova_verify.search.one_shot.hitting import MAX_POINTS, HittingSet, by_clauses
from anova_verify.search.one_shot.matrices import query_matrices
from anova_verify.search.one_shot.sets import submit_set
from anova_verify.search.one_shot.tables import on_supports
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.work import SECOND

MAX_QUERIES = 2**12
FEW_ROWS = 7
SETS_WORK = 4 * SECOND


def constructed(question: MinQueries, context: Context) -> None:
    """The bounds that need no search: formulas, and at degree 1 known codes."""
    formula_bounds(question, context)
    if is_code(question):
        for points in sorted(constructions(question.family), key=len):
            submit_set(question, context, points)


def first_set(question: MinQueries, context: Context) -> LocalSearch:
    """Submit a greedy set. The result makes it smaller."""
    within("queries in a set to search for", int(context.lower), MAX_QUERIES)
    greedy = Greedy(Differences(question, context))
    points = greedy.complete()
    submit_set(question, context, points)
    return LocalSearch(greedy, points)


def good_sets(question: MinQueries, context: Context) -> None:
    """One-shot sets as upper bounds, for an adaptive question that is too large for a tree."""
    family = question.family
    formula_is_least = family.monomial_count in (1 << family.d, difference_terms(family))
    if formula_is_least and question.allowed is None and not question.errors:
        return
    with suppress(LimitError), context.work.turn(SETS_WORK):
        first_set(question, context).run()


def auto(question: MinQueries, context: Context) -> None:
    constructed(question, context)
    codes = CodeBounds(question, context)
    if is_code(question):
        take_turns(context.work, _for_codes(codes), first=SECOND / 16, growth=2)
    elif question.errors:
        take_turns(context.work, _for_any_family(codes), first=SECOND / 500, growth=2)
    else:  # A column search starts afresh in each turn, so the turns are long.
        take_turns(context.work, _for_any_family(codes))
    raise GaveUp("the question is too large for the exact methods")


def _for_codes(codes: CodeBounds) -> list[Method]:
    question, context = codes.question, codes.context
    if context.lower <= FEW_ROWS:
        # Lean confirms a column search too, so its first steps, which count as no work, go first.
        with suppress(LimitError), context.work.turn(0):
            Relaxation(question, None).refute(context)
    codes.griesmer()
    local_search = cache(partial(first_set, question, context))
    return [
        Method(codes.classify, 2),
        Method(codes.delsarte, 8, exact=False),
        Method(codes.quadratic_residue, 4, exact=False),
        Method(codes.quasi_cyclic, 8, exact=False),
        Method(codes.classify_by_dual_distance, 8),
        Method(lambda: local_search().run(), 0.5, exact=False),
    ]


def _for_any_family(codes: CodeBounds) -> list[Method]:
    question, context = codes.question, codes.context
    local_search = first_set(question, context)
    methods = [Method(local_search.run, 1, exact=False)]
    for relaxation in relaxations(question):
        methods.append(
            Method(partial(relaxation.refute, context, auto), 32 if relaxation.exact else 8)
        )
        if relaxation.exact:
            methods.append(Method(partial(relaxation.find, context), 2, exact=False))
        if relaxation.exact and question.allowed is None and has_halves(relaxation.family):
            methods.append(Method(partial(relaxation.exchange, context), 4, exact=False))
    methods += [Method(codes.delsarte, 2, exact=False), Method(codes.classify, 1, exact=False)]
    sat = [Method(partial(query_matrices, question, context), 36 if question.errors else 4)]
    if question.repeats:  # The formula's rows are distinct.
        sat = []
    hitting_set = cache(partial(HittingSet, local_search.greedy))
    if question.errors and local_search.differences.width <= MAX_POINTS:
        # The compiled searches settle most of these before a solver is loaded.
        methods += [Method(lambda: hitting_set().run(), 8), *sat]
        for method in methods[1:]:
            method.share, method.ready = method.share / 4, lambda: context.work.spent > SECOND
        return [*on_supports(local_search), *methods]
    # Few points and high degrees leave a difference little to spare: a strong LP.
    family = question.family
    suits_columns = family.monomials is None and family.d <= FEW_VARIABLES
    if question.allowed is not None or family.max_degree > (3 if suits_columns else 2):
        methods += [Method(lambda: hitting_set().run(), 48), *sat]
    else:
        methods += [*sat, Method(lambda: hitting_set().run(), 2)]
    return methods


def by_ilp(question: MinQueries, context: Context) -> None:
    """No formula plays a part, so this can test the formulas."""
    family = question.family
    sparse = difference_terms(family) < family.monomial_count == 1 << family.d
    method = "sat" if sparse else "matrix"
    counted(question, context)
    feasibility(question, context, method)
    HittingSet(Greedy(Differences(question, context)), method).run()


def by_sat(question: MinQueries, context: Context) -> None:
    counted(question, context)
    feasibility(question, context)
    submit_set(question, context, Greedy(Differences(question, context)).complete())
    if question.repeats:  # The rows of a query matrix are distinct.
        by_clauses(Differences(question, context))
    query_matrices(question, context)


METHODS: dict[str, Search[MinQueries]] = {"auto": auto, "ilp": by_ilp, "sat": by_sat}
