"""The stages of the adaptive search, cheapest first. Only the minimax loads numba."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.adaptive_members import useful_points, value_table
from anova_verify.checker.core.rules.adaptive_tree import DecisionTree, read_tree
from anova_verify.checker.theorems.adaptive import flats_bound, must_ask_ball_bound
from anova_verify.checker.writing import packed_array
from anova_verify.model.bits import Bits, monomial_mask, to_string, to_strings
from anova_verify.model.errors import LimitError, Unfinished
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import tick
from anova_verify.search.adaptive.must_ask import must_ask
from anova_verify.search.adaptive.trees import ordered_tree
from anova_verify.search.driver import Best, Evidence, Finding
from anova_verify.search.one_shot.methods import constructed
from anova_verify.search.one_shot.quick import counted

if TYPE_CHECKING:
    from anova_verify.search.adaptive.game import Game

# A family this small gets a tree even where a general rule would do, so that it can be run.
SMALL_MEMBERS = 2**16
# Members times points, up to which a tree takes about a second.
QUICK_VALUES = 2**26
SAMPLED_POINTS = 2**11


def search(question: MinQueries, best: Best, general: bool = True) -> Iterator[Finding]:
    """Without `general`, no formula is used but counting."""
    # The general bounds come once, from the first place that reaches them.
    formulas = _general_bounds(question, best) if general else iter(())
    try:
        yield from _stages(question, best, formulas)
    except (LimitError, Unfinished):
        yield from formulas
        raise


def _stages(question: MinQueries, best: Best, formulas: Iterator[Finding]) -> Iterator[Finding]:
    family = question.family
    small = family.max_terms < SMALL_MEMBERS.bit_length() and family.size <= SMALL_MEMBERS
    if not small:
        yield from formulas
    best.old(counted(question, best) if counted.__code__.co_argcount > 1 else counted(question))
    yield from must_ask(family)
    tick("listing the family")
    try:
        points = useful_points(question)
        quick = family.size * len(points) <= QUICK_VALUES
        if not quick:
            yield from formulas
        table = value_table(family, points)
    except LimitError:
        if small and question.allowed is None:
            yield from _tree_on_sample(question, best)
        raise
    if question.allowed is not None and best.upper == math.inf:
        yield from _indistinguishable(table)
    if quick:
        yield ordered_tree(points, table)
    game = _game(question, points, table)
    yield from game.round(best)
    yield from formulas
    while game.low < min(game.high, best.upper):
        yield from game.round(best)
    raise Unfinished("the adversary's strategy is too large for a certificate")


def bounds(question: MinQueries, best: Best) -> Iterator[Finding]:
    """The bounds that list no family."""
    yield from _general_bounds(question, best)
    yield from must_ask(question.family)
    raise Unfinished("the general bounds do not meet")


METHODS = {"auto": search, "bounds": bounds, "search": partial(search, general=False)}


def witness(evidence: Evidence) -> DecisionTree | None:
    """The tree, if the upper bound rests on one."""
    proof = evidence.get("upper", {})
    if proof.get("rule") != "decision-tree":
        return None
    return read_tree(Field(proof), max(map(len, proof["points"]), default=0))


def _game(question: MinQueries, points: Sequence[str], table: Bits) -> "Game":
    from anova_verify.search.adaptive.game import Game

    tick("preparing the minimax")
    return Game(question, points, table)


def _general_bounds(question: MinQueries, best: Best) -> Iterator[Finding]:
    family = question.family
    if family.monomial_count == 1 << family.d:
        yield Finding("lower", must_ask_ball_bound(family), {"rule": "must-ask-ball"})
    best.old(constructed(question, best))
    if question.allowed is None:
        yield Finding("upper", flats_bound(family), {"rule": "flats"})


def _indistinguishable(table: Bits) -> Iterator[Finding]:
    """Two members with equal rows end the search: the adversary needs one step."""
    order = np.lexsort([np.arange(len(table)), *table.T])
    equal = np.flatnonzero((table[order[1:]] == table[order[:-1]]).all(axis=1))
    if len(equal):
        pair = order[equal[0] : equal[0] + 2]
        steps = {"sizes": packed_array([0, 2, 0]), "numbers": packed_array(pair)}
        yield Finding("lower", math.inf, {"rule": "adversary", **steps})


def _tree_on_sample(question: MinQueries, best: Best) -> Iterator[Finding]:
    """With too many points to list, a tree on some of them still bounds the optimum from above."""
    family = question.family
    count = min(SAMPLED_POINTS, QUICK_VALUES // 4 // family.size)
    if family.size * (count + family.monomial_count) <= QUICK_VALUES:
        tick("sampling points")
        sampled = replace(question, allowed=_sample(family, count))
        points = useful_points(sampled)
        game = _game(sampled, points, value_table(family, points))
        game.narrow(best)
        if game.high < best.upper:
            yield game.tree()


def _sample(family: Family, count: int) -> tuple[str, ...]:
    """Random points of many densities, and the monomials' points, which identify the family."""
    generator = np.random.default_rng(0)
    bits = generator.random((count, family.d)) < generator.uniform(0.2, 0.9, (count, 1))
    own = (to_string(monomial_mask(term), family.d) for term in family.allowed_monomials)
    return (*to_strings(bits.astype(np.uint8)), *own)
