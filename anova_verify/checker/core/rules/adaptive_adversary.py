"""A lower bound on adaptive queries: an adversary's strategy, as a list of steps.

A step names some answers, and bounds the queries still needed for the members that give them.
A set of members is an integer with a bit for each. Answer 2p + v says that point p has value v.
"""

import math
from functools import reduce
from operator import and_

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.rules.adaptive_members import (
    column,
    require_adaptive,
    useful_points,
    value_table,
)
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.symmetry import is_symmetry, renamed_point
from anova_verify.model.errors import within
from anova_verify.model.questions import MinQueries

MAX_STEPS = 2**21
MAX_STEP_BITS = 2**31


@rule(
    MinQueries,
    "lower",
    "adversary",
    basis="proof",
    handles=f"{FAMILY} adaptive allowed",
    theorem="theorem-3",
)
def adversary(session: Session, question: MinQueries, proof: Field) -> Bound:
    require_adaptive(question, proof)
    sizes, numbers = proof["sizes"].array(), proof["numbers"].array()
    steps = len(sizes) // 3
    within("steps of the adversary", steps, MAX_STEPS)
    whole = len(sizes) == 3 * steps and sizes.sum(dtype=np.int64) == len(numbers)
    proof.require(whole, "`sizes` must cut `numbers` into three lists for each step")
    proof.require(((sizes >= 0) & (sizes <= 2**15)).all(), "a list has 0 to 32,768 numbers")
    proof.require((numbers >= 0).all(), "a number is negative")
    game = _Game(session, question, proof)
    within("members times steps", len(game.table) * steps, MAX_STEP_BITS)
    lists = (
        numbers[end - size : end].tolist() for size, end in zip(sizes, sizes.cumsum(), strict=True)
    )
    for answers, members, symmetry in zip(lists, lists, lists, strict=True):
        session.tick("checking the adversary")
        state = game.state(answers)
        if members:
            bound = game.disjoint_differences(state, members)
        elif symmetry:
            bound = game.bound(game.state(game.renamed(answers, tuple(symmetry))))
        else:
            bound = game.after_best_query(state)
        game.bounds[state] = max(bound, game.bound(state))
    return game.bound(game.everyone)


class _Game:
    def __init__(self, session: Session, question: MinQueries, proof: Field) -> None:
        self.question, self.require = question, proof.require
        self.points = useful_points(question)
        self.places = {point: place for place, point in enumerate(self.points)}
        self.table = value_table(question.family, self.points)
        self.everyone = (1 << len(self.table)) - 1
        self.giving: list[int] = []
        for point in range(len(self.points)):
            session.tick("listing the family")
            ones = np.packbits(column(self.table, point), bitorder="little")
            members = int.from_bytes(ones.tobytes(), "little")
            self.giving += [self.everyone ^ members, members]
        self.bounds: dict[int, Bound] = {}
        self.symmetries: set[tuple[int, ...]] = set()

    def state(self, answers: list[int]) -> int:
        self.require(len(set(answers)) == len(answers), "a step lists an answer twice")
        self.require(max(answers, default=-1) < len(self.giving), "an answer is at no point")
        return reduce(and_, map(self.giving.__getitem__, answers), self.everyone)

    def bound(self, state: int) -> Bound:
        """What an earlier step showed, or else counting."""
        return self.bounds.get(state) or max(state.bit_count() - 1, 0).bit_length()

    def after_best_query(self, state: int) -> Bound:
        halves = {state & ones for ones in self.giving[1::2]} - {0, state}
        worst = (max(self.bound(half), self.bound(state ^ half)) for half in halves)
        return 1 + min(worst, default=math.inf) if state.bit_count() > 1 else 0

    def disjoint_differences(self, state: int, members: list[int]) -> Bound:
        """No query tells the first member from two of the others."""
        self.require(len(set(members)) == len(members), "a step lists a member twice")
        self.require(all(state >> i & 1 for i in members), "a listed member gives other answers")
        differences = self.table[members[1:]] ^ self.table[members[0]]
        shared = differences[1:] & np.bitwise_or.accumulate(differences)[:-1]
        self.require(not shared.any(), "two differences share a point")
        return len(differences) if differences.any(axis=1).all() else math.inf

    def renamed(self, answers: list[int], symmetry: tuple[int, ...]) -> list[int]:
        """The answers once variable `symmetry[i]` is renamed i."""
        if symmetry not in self.symmetries:
            self.require(is_symmetry(self.question, symmetry), "the list is no symmetry")
            self.symmetries.add(symmetry)
        places = (self.places[renamed_point(self.points[a >> 1], symmetry)] for a in answers)
        return [2 * place + (a & 1) for place, a in zip(places, answers, strict=True)]
