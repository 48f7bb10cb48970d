"""Odd-covering sets (Lemmas 3 and 4): the largest for a collection, and the worst case."""

import math
from collections.abc import Iterable
from functools import cache, partial, reduce
from itertools import combinations
from operator import or_
from typing import Any, Unpack, cast

import numpy as np

from anova_verify.checker.core.encodings.odd_cover import encode
from anova_verify.checker.core.linear import row_mask
from anova_verify.model.answer import Answer
from anova_verify.model.bits import Monomial, ball_size, mask_monomial, monomial_mask
from anova_verify.model.errors import InputError, SolverError
from anova_verify.model.questions import BallWeight, OddCover, WorstOddCover
from anova_verify.runtime.run import Options, tick
from anova_verify.search import ball
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence
from anova_verify.search.solve import choose, solve
from anova_verify.solvers.sat import Model

# Cases are listed for a collection of so many sets, up to so many literals for each set.
MANY_SETS, LITERALS_A_SET = 1000, 16


def odd_cover(sets: Iterable[Iterable[int]], d: int, **options: Unpack[Options]) -> Answer:
    """The size of the largest subset of 0 … d-1 that contains an odd number of the distinct sets.

    >>> answer = odd_cover([(0, 1), (0, 2)], d=4)
    >>> answer.lower, answer.upper
    (3, 3)
    """

    def witness(evidence: Evidence) -> Monomial | None:
        lower = evidence.get("lower", {})
        return tuple(lower["set"]) if lower.get("rule") == "odd-set" else None

    return solve(OddCover(d, cast(Any, sets)), _search, witness, **options)


def worst_odd_cover(d: int, sets: int, method: str = "auto", **options: Unpack[Options]) -> Answer:
    """The least `odd_cover` over all collections of 1 to `sets` distinct subsets of d elements.

    The witness is an extremal collection, or None if it is too large to list. `method="sat"` proves
    both sides by SAT, where "auto" cites the distance of the Reed-Muller code.

    >>> worst_odd_cover(6, 5, method="sat").upper
    4
    """
    question = WorstOddCover(d, sets)
    zeros = min(question.sets.bit_length() - 1, question.d)
    search = partial(_search_worst, zeros=zeros, method=method)
    choose(method, ball.METHODS)

    def witness(evidence: Evidence) -> list[Monomial] | None:
        return ball.indicator_terms(question.d, zeros) if "upper" in evidence else None

    return solve(question, search, witness, method, **options)


def construct_odd_cover(sets: Iterable[Iterable[int]], d: int) -> Monomial:
    """An odd-covering set of l distinct sets that omits at most ⌊log₂ l⌋ elements (Lemma 4).

    Split on an element and keep the smaller side, until an odd number of sets remain. Then undo
    the splits: at each, keeping or dropping that one element leaves an odd cover.

    >>> construct_odd_cover([(), (0,), (1,), (0, 1)], d=5)
    (2, 3, 4)
    """
    return _construct(OddCover(d, cast(Any, sets)))


def _construct(question: OddCover) -> Monomial:
    if not question.sets:
        raise InputError("the empty collection has no odd-covering set")
    masks = [monomial_mask(elements) for elements in question.sets]
    splits: list[tuple[int, list[int]]] = []
    while len(masks) % 2 == 0:
        difference = masks[0] ^ masks[1]
        element = difference & -difference
        splits.append((element, masks))
        having = [mask ^ element for mask in masks if mask & element]
        masks = min(having, [mask for mask in masks if not mask & element], key=len)
    omitted = 0
    for element, masks in reversed(splits):
        if sum(not mask & omitted for mask in masks) % 2 == 0:
            omitted |= element
    return mask_monomial((1 << question.d) - 1 ^ omitted)


def _search(question: OddCover, context: Context) -> None:
    if not question.sets:
        context.submit("lower", {"rule": "no-sets"}, math.inf)
    _submit_set(context, _construct(question))
    # One omitted element is the least for an even collection.
    if context.lower < question.d - 1:
        _try_to_exceed(question, context, question.d)  # So that a stopped run has an upper bound.
        _omit_fewer(question, context)
    while True:
        _try_to_exceed(question, context, int(context.lower))


def _submit_set(context: Context, chosen: Monomial) -> None:
    context.submit("lower", {"rule": "odd-set", "set": chosen}, len(chosen))


def _few_omissions(question: OddCover, used: list[int], size: int) -> list[Monomial]:
    """The ways to omit some `used` elements and keep more than `size`, as far as they are few.

    Among many sets the solver is slow to see that these cases are all there is to try.
    """
    omissions: list[Monomial] = []
    for count in range(question.d - size if len(question.sets) >= MANY_SETS else 0):
        if ball_size(len(used), count) * len(used) > LITERALS_A_SET * len(question.sets):
            break
        omissions += combinations(used, count)
    return omissions


def _omit_fewer(question: OddCover, context: Context) -> None:
    """Submit a largest odd-covering set, if it omits few elements."""

    @cache
    def holders(element: int) -> int:
        return row_mask([number for number, held in enumerate(question.sets) if element in held])

    for omitted in _few_omissions(question, _used(question), int(context.lower)):
        tick("omitting elements")
        if (len(question.sets) - reduce(or_, map(holders, omitted), 0).bit_count()) % 2:
            _submit_set(context, tuple(i for i in range(question.d) if i not in omitted))
            return


def _used(question: OddCover) -> list[int]:
    return sorted(set().union(*question.sets))


def _try_to_exceed(question: OddCover, context: Context, size: int) -> None:
    """Submit an odd-covering set of more than `size` elements, or the proof that there is none."""
    formula, inside = encode(question, size + 1)
    used = _used(question)
    cases = _few_omissions(question, used, size)
    lemmas = (np.where(np.isin(used, omitted), 1, -1) * inside[used] for omitted in cases)
    outcome = context.work.decide(formula, lemmas, split=inside[used].tolist())
    if not isinstance(outcome, Model):
        context.submit("upper", {"rule": "lrat", "bound": size, "refutation": outcome.proof}, size)
    elif outcome[inside].sum() > size:
        _submit_set(context, tuple(np.flatnonzero(outcome[inside]).tolist()))
    else:
        raise SolverError("the SAT solver's model does not meet its formula")


def _search_worst(question: WorstOddCover, context: Context, zeros: int, method: str) -> None:
    d, size = question.d, question.d - zeros
    weight = context.ask(BallWeight(d, zeros), ball.METHODS[method]).evidence["lower"]
    context.submit("lower", {"rule": "covered-in-ball", "ball": zeros, "weight": weight}, size)
    if method == "auto":
        context.submit("upper", {"rule": "indicator", "zeros": zeros}, size)
    extremal = OddCover(d, tuple(ball.indicator_terms(d, zeros) or ()))
    largest = context.ask(extremal, partial(_try_to_exceed, size=size), target=size + 1)
    if largest.lower > size:
        raise SolverError("the SAT solver reports a second point where an indicator is 1")
    proof = {"rule": "collection", "sets": extremal.sets, "largest": largest.evidence["upper"]}
    context.submit("upper", proof, size)
