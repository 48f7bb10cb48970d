"""The game between learner and adversary on a listed family, played for trees and for proofs."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from anova_verify.checker.core.fields import MAX_NUMBERS, Proof
from anova_verify.checker.core.rules.adaptive_adversary import MAX_STEP_BITS, MAX_STEPS
from anova_verify.checker.writing import packed_array
from anova_verify.model.bits import Bits, to_array
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import tick
from anova_verify.search.adaptive import minimax as m
from anova_verify.search.adaptive.trees import shared_tree
from anova_verify.search.context import Context
from anova_verify.search.symmetry import twin_classes

MEMO_ENTRIES = 2**22
SLICE = 2**25
# The minimax holds an image of a point in one word.
MAX_SYMMETRIC_D = 60


class Game:
    """`low` and `high` are true bounds on the optimum, which may be ahead of the certified ones.

    What the minimax learns about a state is kept, up to symmetry, for every later budget.
    """

    def __init__(self, question: MinQueries, points: Sequence[str], table: Bits) -> None:
        self._points, self._d = points, question.family.d
        self.low, self.high = 0, min(len(points), len(table) - 1)
        self._tried_to_prove = 0
        # About enough work for a tree that needs no second try.
        self.first_turn = max(32 * len(table) * len(points), SLICE // 2)
        # With every monomial allowed, an even split far from the all-ones point is mostly a waste.
        self._in_order = question.family.monomial_count == 1 << self._d
        self._rows = np.zeros((len(table), -(-len(points) // 64) + 1), np.int64)
        self._rows.view(np.uint8)[:, : table.shape[1]] = table
        self._rows[:, -1] = np.arange(len(table))
        self._root_sums = np.empty(len(points) + 1, np.int64)
        m.add_up_all.compiled(self._rows, 0, len(table), self._root_sums)
        self._cuts = np.zeros((len(table) - 1, 2), np.int16)
        self._memo = np.zeros((min(MEMO_ENTRIES, 4 << min(len(points), len(table))), 4), np.int64)

        classes = twin_classes(question) if self._d <= MAX_SYMMETRIC_D else []
        self._movable = list(chain.from_iterable(classes))
        firsts = [self._movable.index(twins[0]) for twins in classes for _ in twins]
        self._twins = np.array(firsts, np.int64)
        bits = to_array(points, self._d)
        self._bits = np.ascontiguousarray(-bits[:, self._movable].T.astype(np.int64))
        weights = np.random.default_rng(0).integers(2**62, size=self._d + 1)
        for twins in classes:
            weights[twins] = weights[twins[0]]
        self._labels = np.einsum("pi,i->p", bits, weights[:-1]) + weights[-1]

        self._steps: list[list[int]] = []
        self._proved: dict[int, int] = {}
        self._orders: dict[int, list[int]] = {}

    def narrow(self, context: Context, aim: float) -> None:
        """Decide the budget this far into the open interval, again and again until that closes."""
        self.low = int(max(self.low, context.lower))
        self.high = int(min(self.high, context.upper))
        while self.low < self.high:
            budget = min(self.low + int(aim * (self.high - self.low)), self.high - 1)
            for _ in self._play(m.DECIDE, budget):
                context.work.spend(SLICE)
            if self._control[m.RESULT] >= 0:
                self.high = int(self._control[m.RESULT])
            else:
                self.low = budget + 1

    def certify(self, context: Context) -> None:
        """Submit what the minimax has gained since the last turn, and wait for more."""
        if self.high < context.upper:
            context.submit("upper", *self.tree())
        if self.low > max(self._tried_to_prove, context.lower):
            self._tried_to_prove = self.low
            if strategy := self.adversary(int(context.lower)):
                context.submit("lower", *strategy)
        if self.low < self.high:
            context.work.spend(math.inf)

    def tree(self) -> tuple[Proof, int]:
        """A tree of at most `high` queries."""
        for _ in self._play(m.BUILD, self.high):
            pass
        return shared_tree(self._points, *self._cuts.T)

    def adversary(self, known: int) -> tuple[Proof, int] | None:
        """A proof of `low`, or of the best bound above `known` that fits the checker's limits."""
        longest = 2 * self.low + 1 + self._d
        most = min(MAX_STEPS, MAX_STEP_BITS // len(self._rows), MAX_NUMBERS // longest)
        proved, count = None, 0
        for bound in range(known + 1, self.low + 1):
            for _ in self._play(m.PROVE, bound - 1):
                if self._control[m.REPORTED]:
                    self._note_loss()
                if len(self._steps) > 3 * most:
                    break
            if len(self._steps) > 3 * most:
                break
            proved, count = bound, len(self._steps)
        if proved is None:
            return None
        sizes = np.fromiter(map(len, self._steps[:count]), np.int32)
        numbers = np.fromiter(chain.from_iterable(self._steps[:count]), np.int32)
        proof = {
            "rule": "adversary",
            "sizes": packed_array(sizes),
            "numbers": packed_array(numbers),
        }
        return proof, proved

    def _play(self, mode: int, budget: int) -> Iterator[None]:
        """Play from the root, and pause after each slice of work or reported loss."""
        levels, points = budget + 2, len(self._points)
        self._control = np.array([0, m.NEW, budget, mode, SLICE, 0, self._in_order], np.int64)
        self._frames = np.zeros((levels, 8), np.int64)
        self._frames[0, m.END] = len(self._rows)
        self._sums = np.empty((levels, 2, points + 1), np.int64)
        self._sums[0, 0] = self._root_sums
        self._places = np.empty((levels, len(self._twins)), np.int64)
        self._picks = np.empty(levels, np.int64)
        ranks = np.empty((levels, points), np.int64)
        stack = self._control, self._rows, self._frames, self._sums, ranks, self._places
        rest = self._twins, self._bits, self._labels, self._memo, self._picks, self._cuts
        note = f"{('trying', 'building a tree of', 'refuting')[mode]} {budget} queries"
        while True:
            tick(note)
            m.play.compiled(*stack, *rest)
            if self._control[m.LEVEL] < 0:
                return
            yield
            self._control[m.WORK] = SLICE

    def _note_loss(self) -> None:
        """Add the step for the state at which the minimax stopped."""
        level, reason, budget = self._control[:3].tolist()
        frames, left = self._frames[: level + 1].tolist(), budget - level
        key, state = frames[-1][m.KEY], self._sums.item(level, frames[-1][m.ANSWER], -1)
        if key and reason != m.RECALLED:
            self._orders[key] = self._places[level].tolist()
        if self._proved.get(state, -1) >= left:
            return
        self._proved[state] = left
        answers = [2 * frames[i][m.POINT] + frames[i + 1][m.ANSWER] for i in range(level)]
        members = self._picks[: left + 2].tolist() if reason == m.DISJOINT else []
        symmetry = []
        if reason == m.RECALLED:
            symmetry = list(range(self._d))
            ours = dict(zip(self._places[level].tolist(), self._movable, strict=True))
            for variable, place in zip(self._movable, self._orders[key], strict=True):
                symmetry[variable] = ours[place]
        self._steps += [answers, members, symmetry]
