"""Close in on the least weight: find a light vector, then prove that none is lighter."""

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import partial

from anova_verify.checker.core.rules.null_weight_reductions import relaxed
from anova_verify.checker.replay.sums import LighterVector
from anova_verify.model.bits import MAX_CELLS
from anova_verify.model.codes import CssDistance, NullWeight
from anova_verify.model.errors import GaveUp
from anova_verify.model.sparse import Sparse
from anova_verify.runtime.run import tick
from anova_verify.search.context import Context
from anova_verify.search.null_weight.bch import bch_proof, may_be_cyclic
from anova_verify.search.null_weight.goals import Goal, goal_of
from anova_verify.search.null_weight.hunt import Hunter, first_vector, suits_beliefs
from anova_verify.search.null_weight.plans import Plan
from anova_verify.search.null_weight.relaxations import relaxations
from anova_verify.search.null_weight.space import Space
from anova_verify.search.portfolio import Method, take_turns
from anova_verify.search.work import SECOND

METHODS = ("auto", "information-sets", "column-sums", "clusters", "sat")

FIRST_TURN = SECOND / 250
HUNT_SHARE = 0.06
RELAXED_SHARE = 0.5
# In a turn of at least FIRST_STAGE that cannot afford the last proof, a share goes to a weaker one,
# so that a stopped run has a bound to show.
FIRST_STAGE = SECOND / 4
STAGE_SHARE = 1 / 12
LONGEST_PROOF = 10_000 * SECOND
# A shorter matrix is not worth relaxing.
RELAXED_LENGTH = 200
# With fewer checks than this, an enumeration is about as quick as the BCH bound.
BCH_REDUNDANCY = 25


def search(
    question: NullWeight | CssDistance,
    context: Context,
    method: str = "auto",
    witness: Sequence[int] | None = None,
) -> None:
    """`witness` is the support of a word to start from."""
    goal = goal_of(question, method)
    if not goal.spaces[0].question.count:
        goal.submit_everywhere(context, "nonzero", 1)
    elif plan := goal.plan(1 - goal.extra, math.inf):
        context.submit("lower", plan.proof, plan.bound)
    if witness is not None:
        goal.submit_vector(context, list(witness))
    words = []
    for space in goal.spaces:
        words.append(word := first_vector(space))
        if word:
            goal.submit_vector(context, word)
    if context.upper == math.inf and _is_empty(goal.spaces[0]):
        goal.submit_everywhere(context, "zero-dimension", math.inf)
    if method == "sat":
        _prove_by_sat(goal, context)
    relaxed_proofs = []
    if method == "auto" and not goal.by_cycles:
        if all(map(_suits_bch, goal.spaces, words)):
            _prove_by_bch(goal, context)
        if isinstance(question, NullWeight) and _suits_relaxing(question):
            observables = Sparse.from_rows(question.observables or (), question.length)
            relaxed_proofs = [
                partial(_prove_relaxed, question, sums, goal, context)
                for sums in relaxations(question.matrix, observables)
            ]
    _close_in(goal, context, relaxed_proofs)


def _close_in(goal: Goal, context: Context, relaxed_proofs: Sequence[Callable[[], None]]) -> None:
    """Give turns to a hunt in each space, to the relaxations, and to the proof itself."""
    # A first vector from cycles or beliefs is often the lightest. So a proof goes first.
    believed = all(space.small and suits_beliefs(space) for space in goal.spaces)
    hunting = not (goal.by_cycles or believed)

    def hunt(side: int, hunter: Hunter) -> None:
        while side < goal.distinct(context.work.left / HUNT_SHARE):
            below = _sought(goal, context) + goal.extra
            goal.submit_vector(context, hunter.lighter(below, context.work))

    def prove() -> None:
        nonlocal hunting
        hunting = True
        _prove(goal, context)

    methods = [
        Method(partial(hunt, side, Hunter(space)), HUNT_SHARE, exact=False, ready=lambda: hunting)
        for side, space in enumerate(goal.spaces)
    ]
    methods += [Method(proof, RELAXED_SHARE, exact=False) for proof in relaxed_proofs]
    space = goal.spaces[0]
    first = FIRST_TURN + (4 * space.elimination_cost if space.small else FIRST_STAGE)
    raise GaveUp(take_turns(context.work, [*methods, Method(prove)], first))


def _is_empty(space: Space) -> bool:
    """Whether there is no word, if that is cheap to see. The two sides of a code agree in this."""
    return len(space.question.rows) * space.length <= MAX_CELLS and not space.has_word()


def _sought(goal: Goal, context: Context) -> int:
    """The lower bound that would end the search."""
    return int(min(context.upper, context.target or math.inf, goal.length + 1))


def _suits_bch(space: Space, word: list[int]) -> bool:
    if space.question.count or not word:
        return False
    many_checks = len(space.question.rows) >= BCH_REDUNDANCY
    return space.generator or (many_checks and may_be_cyclic(space, word))


def _prove_by_bch(goal: Goal, context: Context) -> None:
    proofs = []
    for space in goal.spaces:
        if (proof := bch_proof(space, BCH_REDUNDANCY)) is None:
            return
        proofs.append(proof)
    bound = min(proof["weight"] for proof in proofs) - goal.extra
    context.submit("lower", goal.lower_proof(proofs), bound)


def _prove(goal: Goal, context: Context) -> None:
    """Have the checker replay a plan. Its bound is a guess, which a lighter vector may refute."""
    while True:
        try:
            plan = _affordable(goal, context)
        except LighterVector as met:
            goal.submit_vector(context, met.counterexample)
            continue
        if plan:
            context.work.spend(plan.cost)
            if support := context.submit("lower", plan.proof, plan.bound):
                goal.submit_vector(context, support)
                continue
        context.work.spend(math.inf)


def _affordable(goal: Goal, context: Context) -> Plan | None:
    """The plan that ends the search if this turn can pay for it, else perhaps a weaker one."""
    lower, sought = int(context.lower), min(_sought(goal, context), goal.length)
    if sought <= lower:
        raise GaveUp("no vector was found, and the matrix is too large to show that there is none")
    left = min(context.work.left, LONGEST_PROOF)
    if (plan := goal.plan(sought, left)) or left < FIRST_STAGE:
        return plan
    if context.top:
        stage = min(STAGE_SHARE * context.work.left, LONGEST_PROOF)
        weights = range(lower + 1, sought)
        if reach := bisect(weights, False, key=lambda w: goal.plan(w, stage) is None):
            return goal.plan(lower + reach, stage)
    least = sought if context.target and not context.top else lower + 1
    if goal.plan(least, LONGEST_PROOF) is None:
        raise GaveUp(f"proving that every vector weighs at least {least} is past the limits")
    return None


def _suits_relaxing(question: NullWeight) -> bool:
    plain = not question.generator and not question.count
    return plain and bool(question.observables) and question.length >= RELAXED_LENGTH


def _prove_relaxed(question: NullWeight, sums: Sparse, goal: Goal, context: Context) -> None:
    """Each turn starts again. It ends once the relaxation has given all that it can."""
    tick("relaxing")
    if derived := relaxed(question, sums):
        found = context.ask(derived, search, _sought(goal, context))
        proof = {"rule": "relaxation", "sums": sums.lists(), "proof": found.evidence["lower"]}
        context.submit("lower", proof, found.lower)


def _prove_by_sat(goal: Goal, context: Context) -> None:
    """It doubles the bound, so that a stopped run has one to show."""
    while context.lower < goal.length:
        weight = min(_sought(goal, context), goal.length, max(5, 2 * int(context.lower) - 1))
        try:
            plan = goal.refute(weight, context.work)
        except LighterVector as met:
            goal.submit_vector(context, met.counterexample)
        else:
            context.submit("lower", plan.proof, plan.bound)
    raise GaveUp("no vector was found")
