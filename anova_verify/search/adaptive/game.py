"""The game between learner and adversary on a listed problem, played for trees and for proofs."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from anova_verify.algebra.groups import enough_for_orbits, orbit_labels
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import MAX_NUMBERS, Proof
from anova_verify.checker.core.rules.adaptive_adversary import MAX_STEP_BITS, MAX_STEPS
from anova_verify.checker.core.rules.adaptive_members import MAX_VALUES, Listing
from anova_verify.checker.core.rules.adaptive_tree import MAX_RUNS
from anova_verify.checker.core.symmetry import orbit
from anova_verify.model.bits import to_array
from anova_verify.model.errors import GaveUp, LimitError, within
from anova_verify.model.questions import MinQueries, Queries
from anova_verify.runtime.run import tick
from anova_verify.search.adaptive import minimax as m
from anova_verify.search.adaptive.trees import shared_tree
from anova_verify.search.context import Context
from anova_verify.search.symmetry import Symmetries, twin_classes

MEMO_ENTRIES = 2**22
RECENT_NODES = 2**20
MAX_STACK = 2**27
SLICE = 2**25
# The minimax holds an image of a point in one word.
MAX_SYMMETRIC_D = 60
# A state with fewer queries left to try is not worth a search for its symmetries.
FEW_QUERIES = 6
HARD_WORK = 2**25


class Game:
    """`low` and `high` are true bounds on the optimum, which may be ahead of the certified ones.

    What the minimax learns about a state is kept for every later budget. A family's states are
    kept up to its interchangeable variables. Otherwise a state tries one query of each orbit.
    """

    def __init__(self, question: Queries, points: tuple[str, ...], listing: Listing) -> None:
        self._question, self._points, self._arity = question, points, listing.arity
        size, width, errors = listing.size, len(listing.arities), question.errors
        self._first = np.append(0, np.maximum(listing.arities - 1, 1).cumsum()).astype(np.int64)
        self._cells = cells = int(self._first[-1])
        within("members times answers", size * cells, MAX_VALUES)
        self.low, self.high = 0, min(width * (2 * errors + 1), size * (errors + 1) - 1)
        if size == 1:
            self.high = 0
        # The largest budget at which the runs can be counted and checked, and the stack fits.
        budgets = range(min(self.high, MAX_STACK // (cells + 1)) + 1)
        self._reach = (
            bisect_left(budgets, True, key=lambda n: size * self._runs(n, errors) > MAX_RUNS) - 1
        )
        self._tried_to_prove = self._work = 0
        # About enough work for a tree that needs no second try.
        self.first_turn = max(32 * size * cells, SLICE // 2)
        self._rows = np.zeros((size, -(-cells // 64) + 1), np.int64)
        self._rows[:, -1] = np.arange(size)
        self._in_order, self._d, classes = False, 0, []
        if isinstance(question, MinQueries):
            self._rows.view(np.uint8)[:, : listing.rows.shape[1]] = listing.rows
            self._d = question.family.d
            # With every monomial allowed, an even split far from all ones is mostly a waste.
            self._in_order = question.family.monomial_count == 1 << self._d and not errors
            if self._d <= MAX_SYMMETRIC_D and not errors:
                classes = twin_classes(question)
        else:
            members, queries = np.nonzero(listing.rows)
            given = self._first[queries] + listing.rows[members, queries] - 1
            np.bitwise_or.at(self._rows, (members, given >> 6), 1 << (given & 63))
        self._root_sums: m.Array | None = None
        states = 4 << min(cells * (2 * errors + 1), size * (errors + 1))
        self._memo = np.zeros((min(MEMO_ENTRIES, states), 4), np.int64)
        self._label_points(classes)
        by_orbits = errors or not isinstance(question, MinQueries)
        self._symmetries = Symmetries(question, points) if by_orbits else None

        self._steps: list[list[int]] = []
        self._proved: dict[tuple[int, int], int] = {}
        self._orders: dict[int, list[int]] = {}
        self._listed: list[Any] = []

    def _label_points(self, classes: list[list[int]]) -> None:
        """What the minimax needs to see two states as one, once twin variables are exchanged."""
        self._movable = list(chain.from_iterable(classes))
        firsts = [self._movable.index(twins[0]) for twins in classes for _ in twins]
        self._twins = np.array(firsts, np.int64)
        bits = to_array(self._points, self._d)
        self._bits = np.ascontiguousarray(-bits[:, self._movable].T.astype(np.int64))
        weights = np.random.default_rng(0).integers(2**62, size=self._d + 1)
        for twins in classes:
            weights[twins] = weights[twins[0]]
        self._labels = np.einsum("pi,i->p", bits, weights[:-1]) + weights[-1]

    def _runs(self, queries: int, errors: int) -> int:
        """The most ways to answer with up to so many wrong answers."""
        return sum(math.comb(queries, e) * (self._arity - 1) ** e for e in range(errors + 1))

    def narrow(self, context: Context, aim: float) -> None:
        """Decide the budget this far into the open interval, again and again until that closes."""
        self.low = int(max(self.low, context.lower))
        self.high = int(min(self.high, context.upper))
        while self.low < self.high:
            budget = min(self.low + int(aim * (self.high - self.low)), self.high - 1, self._reach)
            if budget < self.low:
                return
            for _ in self._play(m.DECIDE, budget):
                context.work.spend(SLICE)
            if self._control[m.RESULT] >= 0:
                self.high = int(self._control[m.RESULT])
            else:
                self.low = budget + 1

    def certify(self, context: Context) -> None:
        """Submit what the minimax has gained since the last turn, and wait for more."""
        if self.high < context.upper and self.high <= self._reach:
            context.submit("upper", *self.tree())
        if self.low > max(self._tried_to_prove, context.lower):
            self._tried_to_prove = self.low
            if strategy := self.adversary(int(context.lower)):
                context.submit("lower", *strategy)
        if self.low > self._reach:
            raise GaveUp(f"a tree of {self.low} queries has more runs than the checker replays")
        if self.low < self.high:
            context.work.spend(math.inf)

    def tree(self) -> tuple[Proof, int]:
        """A tree of at most `high` queries."""
        for _ in self._play(m.BUILD, self.high):
            pass
        points = self._points if isinstance(self._question, MinQueries) else None
        return shared_tree(points, self._nodes[: self._control[m.NODES] + 1])

    def adversary(self, known: int) -> tuple[Proof, int] | None:
        """A proof of `low`, or of the best bound above `known` that fits the checker's limits."""
        longest, bits = 2 * self.low + 2 + self._d, len(self._rows) * (self._question.errors + 1)
        most = min(MAX_STEPS, MAX_STEP_BITS // bits, MAX_NUMBERS // longest)
        proved, count = None, 0
        for bound in range(known + 1, self.low + 1):
            # For each path of answers, the further ones after which the learner has lost.
            losing: dict[tuple[int, ...], list[int]] = {}
            for _ in self._play(m.PROVE, bound - 1):
                if self._control[m.PAUSE] == m.LOST:
                    self._note_loss(losing)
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
        if isinstance(self._question, MinQueries):
            return proof, proved
        return proof | {"symmetries": self._listed[:]}, proved

    def _play(self, mode: int, budget: int) -> Iterator[None]:
        """Play from the root, and pause after each slice of work or reported loss."""
        levels, width, errors = budget + 2, len(self._first) - 1, self._question.errors
        volumes, rooms = np.zeros((levels, 2, errors + 1), np.int64), np.full(levels, -1)
        volumes[:, m.GAIN] = not errors
        for left in range(1, budget + 1):
            runs = [self._runs(left - 1, e) for e in range(errors, -2, -1)]
            volumes[left] = runs[1:], -np.diff(runs)
            rooms[left] = min(self._arity ** min(left - 1, 40), 2**40)
        self._struck: set[tuple[int, ...]] = set()  # The paths after which orbits were used.
        self._rows[:, -1] &= m.LIE - 1  # An earlier play may have been left half way.
        if errors or self._root_sums is None:
            self._root_sums = np.empty(self._cells + 1, np.int64)
            gains = volumes[budget, m.GAIN]
            m.add_up_all.compiled(self._rows, 0, len(self._rows), gains, self._root_sums)
        self._control = np.array([0, m.NEW, budget, mode, SLICE, 0, self._in_order, 0], np.int64)
        self._frames = np.zeros((levels, m.SYMMETRY + 1), np.int64)
        self._frames[0, m.END] = len(self._rows)
        # Symmetries cost time to find and to check, so an easy game does without.
        hard = self._symmetries and self._work > HARD_WORK + 100 * self._symmetries.check_work
        self._frames[0, m.SYMMETRY] = m.UNKNOWN if hard else m.NONE
        self._sums = np.empty((levels, 2, self._cells + 1), np.int64)
        self._sums[0, 0] = self._root_sums
        self._ranks, signs = np.empty((2, levels, width), np.int64)
        self._places = np.empty((levels, len(self._twins)), np.int64)
        self._picks, children = (
            np.empty(levels, np.int64),
            np.empty((levels, self._arity), np.int64),
        )
        building = mode == m.BUILD
        capacity = MAX_NUMBERS // (self._arity + 1) if building else 2
        self._nodes = np.zeros((capacity, self._arity + 2), np.int32)
        runs_bits = (len(self._rows) * self._runs(budget, errors)).bit_length()
        recent = np.zeros(min(RECENT_NODES, 4 << runs_bits) if building else 1, np.int32)
        problem = self._rows, self._first, volumes, rooms
        stack = self._frames, self._sums, self._ranks, signs, self._places
        memory = self._twins, self._bits, self._labels, self._memo, self._picks
        note = f"{('trying', 'building a tree of', 'refuting')[mode]} {budget} queries"
        while True:
            tick(note)
            m.play.compiled(self._control, *problem, *stack, *memory, children, self._nodes, recent)
            if self._control[m.LEVEL] < 0:
                return
            if self._control[m.PAUSE] == m.FULL:
                raise LimitError(f"too many nodes in the tree: the limit is {capacity:,}")
            if self._control[m.PAUSE] == m.WANTS_SYMMETRY:
                self._keep_one_query_of_each_orbit()
                continue
            self._work += SLICE - int(self._control[m.WORK])
            yield
            self._control[m.WORK] = SLICE

    def _path(self) -> tuple[int, ...]:
        """The answers that led to the state at which the minimax stopped."""
        above = self._frames[: self._control[m.LEVEL]]
        return tuple((self._arity * above[:, m.POINT] + above[:, m.ANSWER]).tolist())

    def _keep_one_query_of_each_orbit(self) -> None:
        """The minimax has tried one query here, in vain."""
        path = self._path()
        frame, ranks = self._frames[len(path)], self._ranks[len(path)]
        waiting = np.flatnonzero(ranks < m.DONE)
        frame[m.SYMMETRY] = m.USED
        if self._symmetries is None or len(waiting) < FEW_QUERIES:
            return
        self._control[m.WORK] -= 500_000
        elements = self._symmetries.fixing(path).elements
        for level in range(len(path) + 1):
            if not self._symmetries.fixing(path[:level]).elements:
                self._frames[level, m.SYMMETRY] = m.NONE
        orbits = orbit_labels([*map(self._symmetries.query_images, elements)], len(ranks))
        _, firsts = np.unique(orbits[waiting], return_index=True)
        ranks[np.delete(waiting, firsts)] = m.DONE
        ranks[orbits == orbits[frame[m.POINT]]] = m.DONE
        self._struck.add(path)

    def _note_loss(self, losing: dict[tuple[int, ...], list[int]]) -> None:
        """Add the step for the state at which the minimax stopped."""
        level, reason, budget = self._control[:3].tolist()
        frame, left, path = self._frames[level].tolist(), budget - level, self._path()
        key, weight = frame[m.KEY], self._sums.item(level, frame[m.SLOT], -1)
        state, lost = (weight & ~m.COUNT, frame[m.END] - frame[m.START]), losing.pop(path, [])
        if path and self._symmetries:
            losing.setdefault(path[:-1], []).append(path[-1])
        if key and reason != m.RECALLED:
            self._orders[key] = self._places[level].tolist()
        if self._proved.get(state, -1) >= left:
            return
        self._proved[state] = left
        members = self._picks[: left + 2].tolist() if reason == m.DISJOINT else []
        symmetry = []
        if reason == m.RECALLED:
            symmetry = list(range(self._d))
            ours = dict(zip(self._places[level].tolist(), self._movable, strict=True))
            for variable, place in zip(self._movable, self._orders[key], strict=True):
                symmetry[variable] = ours[place]
        if reason == m.NO_QUERY and self._symmetries and path in self._struck:
            self._note_orbits(self._symmetries, path, lost)
        self._steps += [list(path), members, symmetry]

    def _note_orbits(self, symmetries: Symmetries, path: tuple[int, ...], lost: list[int]) -> None:
        """A step for each image of a losing answer, with the symmetry that leads back to one."""
        count, elements = self._arity * symmetries.width, symmetries.fixing(path).elements
        places = enough_for_orbits([element[:count] for element in elements], count)
        back = [symmetries.written(np.argsort(elements[place])) for place in places]
        if not isinstance(self._question, MinQueries):
            self._listed += back
            back = [[i] for i in range(len(self._listed) - len(back), len(self._listed))]
        for answer in lost:
            for image, (_, number) in orbit(answer, [elements[i] for i in places]).items():
                if image != answer:
                    self._steps += [[*path, image], [], back[number]]
