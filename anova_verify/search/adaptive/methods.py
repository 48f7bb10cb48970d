"""The adaptive searches by name: the cheapest bounds first."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.adaptive_members import Listing, useful_points
from anova_verify.checker.core.rules.adaptive_tree import DecisionTree, read_tree
from anova_verify.checker.theorems.adaptive import flats_bound, must_ask_ball_bound
from anova_verify.model.bits import Bits, monomial_mask, to_string, to_strings
from anova_verify.model.errors import GaveUp, LimitError, Unfinished
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries, Queries, TableQueries
from anova_verify.runtime.run import tick
from anova_verify.search.adaptive.game import Game
from anova_verify.search.adaptive.must_ask import must_ask
from anova_verify.search.adaptive.trees import ordered_tree
from anova_verify.search.context import Context, Search
from anova_verify.search.ledger import Evidence
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.formulas import (
    constructed,
    counted,
    formula_bounds,
    table_formulas,
)
from anova_verify.search.one_shot.greedy import LocalSearch, first_set, repeated_plan
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.work import SECOND

# A family this small gets a tree even where a general rule would do, so that it can be run.
SMALL_MEMBERS = 2**16
# Members times points, up to which a tree takes about a second.
QUICK_VALUES = 2**26
SAMPLED_POINTS = 2**11
SETS_WORK = 4 * SECOND
# The minimax tries both ends of the open interval, and its middle.
AIMS = 0, 0.5, 1


def search(question: MinQueries, context: Context, formulas: bool = True) -> None:
    """Without `formulas`, none is used but counting."""

    @cache
    def use_formulas() -> None:
        # With wrong answers they give no more than a one-shot plan, which would keep a tree out.
        if formulas and not question.errors:
            _general_bounds(question, context)

    try:
        _explicit_bounds(question, context, use_formulas)
    except (LimitError, Unfinished) as limit:
        use_formulas()
        if formulas and isinstance(limit, LimitError):
            formula_bounds(question, context)
            _one_shot_sets(question, context)
        raise


def _explicit_bounds(
    question: MinQueries, context: Context, use_formulas: Callable[[], None]
) -> None:
    """Of two equal bounds the first is kept, so the formulas wait while a tree is quick."""
    family = question.family
    small = family.max_terms < SMALL_MEMBERS.bit_length() and family.size <= SMALL_MEMBERS
    if not small:
        use_formulas()
    counted(question, context)
    if not question.errors:
        must_ask(family, context)
    tick("listing the family")
    try:
        points = useful_points(question)
        quick = family.size * len(points) <= QUICK_VALUES
        if not quick:
            use_formulas()
        listing = Listing(question, points)
    except LimitError:
        if small and question.allowed is None and not question.errors:
            _tree_on_sample(question, context)
        raise
    if question.allowed is not None and context.upper == math.inf:
        _indistinguishable(listing.rows, context)
    if quick and not question.errors:
        context.submit("upper", *ordered_tree(points, listing.rows))
    _play(Game(question, points, listing), context, Method(use_formulas))


def _play(game: Game, context: Context, *others: Method) -> None:
    methods = [
        *(Method(partial(game.narrow, context, aim), exact=False) for aim in AIMS),
        Method(partial(game.certify, context)),
        *others,
    ]
    reason = take_turns(context.work, methods, game.first_turn, growth=2)
    raise GaveUp(reason or "the adversary's strategy is too large for a certificate")


def table_search(question: TableQueries, context: Context, plans: bool = True) -> None:
    """Of two equal bounds the first is kept, so one-shot `plans` wait while a tree is quick."""
    table_formulas(pairs := Pairs(question, context))
    table = question.table
    runs = 100 ** min(question.errors, 5)  # Roughly what each wrong answer multiplies a tree by.
    if plans and table.codes.size * table.arity * runs > 4 * QUICK_VALUES:
        repeated_plan(pairs)
    try:
        _play(Game(question, (), Listing(question)), context)
    except (LimitError, GaveUp):
        if plans:
            first_set(pairs)
        raise


def table_bounds(question: TableQueries, context: Context) -> None:
    table_formulas(pairs := Pairs(question, context))
    first_set(pairs)
    raise GaveUp("the general bounds do not meet")


def bounds(question: MinQueries, context: Context) -> None:
    """The bounds that list no family."""
    _general_bounds(question, context)
    if question.errors:
        _one_shot_sets(question, context)
    else:
        must_ask(question.family, context)
    raise GaveUp("the general bounds do not meet")


METHODS: dict[str, Search[MinQueries]] = {
    "auto": search,
    "bounds": bounds,
    "search": partial(search, formulas=False),
}
TABLE_METHODS: dict[str, Search[TableQueries]] = {
    "auto": table_search,
    "bounds": table_bounds,
    "search": partial(table_search, plans=False),
}


def tree_of(question: Queries, evidence: Evidence) -> DecisionTree | None:
    """The tree, if the upper bound rests on one."""
    proof = evidence.get("upper", {})
    if proof.get("rule") != "decision-tree":
        return None
    return read_tree(Field(proof), question)


def _one_shot_sets(question: MinQueries, context: Context) -> None:
    """Upper bounds, for a question that is too large for a tree."""
    family = question.family
    formula_is_least = family.monomial_count in (1 << family.d, difference_terms(family))
    if formula_is_least and question.allowed is None and not question.errors:
        return
    with suppress(LimitError), context.work.turn(SETS_WORK):
        LocalSearch(Differences(question, context)).run()


def _general_bounds(question: MinQueries, context: Context) -> None:
    family = question.family
    if question.errors:
        formula_bounds(question, context)
        return
    if family.monomial_count == 1 << family.d:
        context.submit("lower", {"rule": "must-ask-ball"}, must_ask_ball_bound(family))
    constructed(question, context)
    if question.allowed is None:
        context.submit("upper", {"rule": "flats"}, flats_bound(family))


def _indistinguishable(table: Bits, context: Context) -> None:
    """Two members with equal rows end the search: the adversary needs one step."""
    order = np.lexsort([np.arange(len(table)), *table.T])
    equal = np.flatnonzero((table[order[1:]] == table[order[:-1]]).all(axis=1))
    if len(equal):
        pair = order[equal[0] : equal[0] + 2]
        steps = {"sizes": packed_array([0, 2, 0]), "numbers": packed_array(pair)}
        context.submit("lower", {"rule": "adversary", **steps}, math.inf)


def _tree_on_sample(question: MinQueries, context: Context) -> None:
    """With too many points to list, a tree on some of them still bounds the optimum from above."""
    family = question.family
    count = min(SAMPLED_POINTS, QUICK_VALUES // 4 // family.size)
    if family.size * (count + family.monomial_count) <= QUICK_VALUES:
        tick("sampling points")
        sampled = replace(question, allowed=_sample(family, count))
        points = useful_points(sampled)
        game = Game(sampled, points, Listing(sampled, points))
        for aim in AIMS:
            with context.work.turn(game.first_turn):
                game.narrow(context, aim)
        if game.high < context.upper:
            context.submit("upper", *game.tree())


def _sample(family: Family, count: int) -> tuple[str, ...]:
    """Random points of many densities, and the monomials' points, which identify the family."""
    generator = np.random.default_rng(0)
    bits = generator.random((count, family.d)) < generator.uniform(0.2, 0.9, (count, 1))
    own = (to_string(monomial_mask(term), family.d) for term in family.allowed_monomials)
    return (*to_strings(bits.astype(np.uint8)), *own)
