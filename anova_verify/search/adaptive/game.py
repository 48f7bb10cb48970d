"""The game between learner and adversary on a listed problem, played for trees and for proofs."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from anova_verify.algebra.groups import orbit_labels
from anova_verify.checker.core.fields import MAX_NUMBERS, Proof
from anova_verify.checker.core.rules.adaptive_adversary import MAX_STEP_BITS, MAX_STEPS
from anova_verify.checker.core.rules.adaptive_members import MAX_VALUES, Listing
from anova_verify.checker.core.rules.adaptive_tree import MAX_RUNS
from anova_verify.model.bits import to_array
from anova_verify.model.errors import GaveUp, LimitError, within
from anova_verify.model.questions import MinQueries, Queries
from anova_verify.runtime.run import tick
from anova_verify.search.adaptive import minimax as m
from anova_verify.search.adaptive import states as s
from anova_verify.search.adaptive.memo import enlarged
from anova_verify.search.adaptive.strategy import Path, Strategy
from anova_verify.search.adaptive.trees import shared_tree
from anova_verify.search.context import Context
from anova_verify.search.symmetry import Symmetries, twin_classes

# The memo grows with the work done, by an entry for so much.
MEMO_ENTRIES, ENTRY_WORK = 2**22, 64
RECENT_NODES = 2**20
MAX_STACK = 2**27
# Slices of work start small, so that a small game never loads numba.
FIRST_SLICE, SLICE = 2**15, 2**25
# The minimax holds an image of a point in one word.
MAX_SYMMETRIC_D = 60
# A state with fewer queries left to try is not worth a search for its symmetries.
FEW_QUERIES = 6
# The work after which a game looks for symmetries, and that of finding a state's orbits.
HARD_WORK, ORBITS_WORK = 2**25, 500_000


class Game:
    """`low` and `high` are true bounds on the optimum, which may be ahead of the certified ones.

    What the minimax learns about a state is kept for every later budget. A family's states are
    kept up to its interchangeable variables. Otherwise a state tries one query of each orbit.
    """

    def __init__(self, question: Queries, points: tuple[str, ...], listing: Listing) -> None:
        tick("preparing the minimax")
        size, width, errors = listing.size, len(listing.arities), question.errors
        self._errors, self._arity = errors, listing.arity
        self._first = np.append(0, np.maximum(listing.arities - 1, 1).cumsum()).astype(np.int64)
        cells = int(self._first[-1])
        within("members times answers", size * cells, MAX_VALUES)
        self.low = 0
        self.high = min(width * (2 * errors + 1), size * (errors + 1) - 1) if size > 1 else 0
        # The largest budget at which the runs can be counted and checked, and the stack fits.
        budgets = range(min(self.high, MAX_STACK // (cells + 1)) + 1)
        too_many = bisect_left(budgets, True, key=lambda n: size * self._runs(n, errors) > MAX_RUNS)
        self._reach = too_many - 1
        # About enough work for a tree that needs no second try.
        self.first_turn = max(32 * size * cells, SLICE)
        self._tried_to_prove = self._work = 0
        self._memo = np.zeros((2, 4), np.int64)
        self._root_sums: s.Array | None = None

        family = question.family if isinstance(question, MinQueries) else None
        self._points = points if family else None
        self._d = family.d if family else 0
        self._rows = _member_rows(listing, self._first, packed=family is not None)
        # With every monomial allowed, an even split far from all ones is mostly a waste.
        self._in_order = bool(family and family.monomial_count == 1 << family.d and not errors)
        classes, self._symmetries = [], None
        if errors or not isinstance(question, MinQueries):
            self._symmetries = Symmetries(question, points)
        elif self._d <= MAX_SYMMETRIC_D:
            classes = twin_classes(question)
        self._twins = _twin_arrays(points, self._d, classes)
        movable = list(chain.from_iterable(classes))
        self._strategy = Strategy(family.d if family else None, movable, self._symmetries)

    def narrow(self, context: Context, aim: float) -> None:
        """Decide the budget this far into the open interval, again and again until that closes."""
        self.low = int(max(self.low, context.lower))
        self.high = int(min(self.high, context.upper))
        while self.low < self.high:
            budget = min(self.low + int(aim * (self.high - self.low)), self.high - 1, self._reach)
            if budget < self.low:
                return
            for work in self._play(m.DECIDE, budget):
                context.work.spend(work)
            if (height := int(self._stack.control[m.RESULT])) >= 0:
                self.high = height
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
        return shared_tree(self._points, self._nodes[: self._stack.control[m.NODES] + 1])

    def adversary(self, known: int) -> tuple[Proof, int] | None:
        """A proof of `low`, or of the best bound above `known` that fits the checker's limits."""
        longest, bits = 2 * self.low + 2 + self._d, len(self._rows) * (self._errors + 1)
        most = min(MAX_STEPS, MAX_STEP_BITS // bits, MAX_NUMBERS // longest)
        proved, count, strategy = None, 0, self._strategy
        for bound in range(known + 1, self.low + 1):
            strategy.start_over()
            for _ in self._play(m.PROVE, bound - 1):
                if self._stack.control[m.PAUSE] == m.LOST:
                    strategy.note_loss(self._stack, path := self._path(), path in self._struck)
                if len(strategy) > most:
                    break
            if len(strategy) > most:
                break
            proved, count = bound, len(strategy)
        return None if proved is None else (strategy.proof(count), proved)

    def _play(self, mode: int, budget: int) -> Iterator[int]:
        """Play from the root. Yields the work done, after each slice and at each reported loss."""
        problem = m.Problem(self._rows, self._first, *self._volumes(budget), *self._twins)
        self._stack = stack = self._first_stack(problem, mode, budget)
        self._struck: set[Path] = set()  # The paths after which orbits were used.
        building = mode == m.BUILD
        capacity = MAX_NUMBERS // (self._arity + 1) if building else 2
        self._nodes = np.zeros((capacity, self._arity + 2), np.int32)
        runs_bits = (len(self._rows) * self._runs(budget, self._errors)).bit_length()
        recent = np.zeros(min(RECENT_NODES, 4 << runs_bits) if building else 1, np.int32)
        note = f"{('trying', 'building a tree of', 'refuting')[mode]} {budget} queries"
        control = stack.control
        while True:
            if control[m.WORK] <= 0:
                tick(note)
                control[m.WORK] = min(FIRST_SLICE + self._work // 2, SLICE)
                self._grow_memo()
                play = m.play.sized(self._work + FIRST_SLICE)
            before = int(control[m.WORK])
            with np.errstate(over="ignore"):
                play(problem, stack, self._memo, self._nodes, recent)
            if control[m.PAUSE] == m.FULL:
                raise LimitError(f"too many nodes in the tree: the limit is {capacity:,}")
            if control[m.PAUSE] == m.WANTS_SYMMETRY:
                self._keep_one_query_of_each_orbit()
            self._work += (work := before - int(control[m.WORK]))
            if control[m.LEVEL] < 0:
                return
            yield work

    def _runs(self, queries: int, errors: int) -> int:
        """The most ways to answer with up to so many wrong answers."""
        return sum(math.comb(queries, e) * (self._arity - 1) ** e for e in range(errors + 1))

    def _volumes(self, budget: int) -> tuple[s.Array, s.Array]:
        """The `volumes` and `rooms` of `minimax.Problem`."""
        volumes = np.zeros((budget + 2, 2, self._errors + 1), np.int64)
        volumes[:, m.GAIN] = not self._errors
        rooms = np.full(budget + 2, -1, np.int64)
        for left in range(1, budget + 1):
            runs = [self._runs(left - 1, e) for e in range(self._errors, -2, -1)]
            volumes[left] = runs[1:], [a - b for a, b in pairwise(runs)]
            rooms[left] = min(self._arity ** min(left - 1, 40), 2**40)
        return volumes, rooms

    def _first_stack(self, problem: m.Problem, mode: int, budget: int) -> m.Stack:
        rows, cells, width, levels = self._rows, self._first[-1], len(self._first) - 1, budget + 2
        rows[:, -1] &= s.LIE - 1  # An earlier play may have been left half way.
        if self._errors or self._root_sums is None:
            self._root_sums = np.empty(cells + 1, np.int64)
            add_up = s.add_up_all.sized(8 * len(rows) * cells)
            with np.errstate(over="ignore"):
                add_up(rows, 0, len(rows), problem.volumes[budget, m.GAIN], self._root_sums)
        stack = m.Stack(
            control=np.array([0, m.NEW, budget, mode, 0, 0, self._in_order, 0], np.int64),
            frames=np.zeros((levels, s.SYMMETRY + 1), np.int64),
            sums=np.empty((levels, 2, cells + 1), np.int64),
            ranks=np.empty((levels, width), np.int64),
            signs=np.empty((levels, width), np.int64),
            orders=np.empty((levels, len(problem.twins)), np.int64),
            children=np.empty((levels, self._arity), np.int64),
            picks=np.empty(levels, np.int64),
            scratch=np.empty(cells + len(problem.twins), np.int64),
            words=np.empty((2, rows.shape[1] - 1), np.int64),
        )
        # Symmetries cost time to find and to check, so an easy game does without.
        hard = self._symmetries and self._work > HARD_WORK + 100 * self._symmetries.check_work
        stack.frames[0, [s.END, s.SYMMETRY]] = len(rows), s.UNKNOWN if hard else s.NONE
        stack.sums[0, 0] = self._root_sums
        return stack

    def _grow_memo(self) -> None:
        wanted = (self._work + FIRST_SLICE) // ENTRY_WORK
        if len(self._memo) < min(wanted, MEMO_ENTRIES):
            self._memo = enlarged(self._memo, min(2 << wanted.bit_length(), MEMO_ENTRIES))

    def _path(self) -> Path:
        """The answers that led to the state at which the minimax stopped."""
        above = self._stack.frames[: self._stack.control[m.LEVEL]]
        return tuple((self._arity * above[:, s.POINT] + above[:, s.ANSWER]).tolist())

    def _keep_one_query_of_each_orbit(self) -> None:
        """The minimax has tried one query here, in vain."""
        path, frames = self._path(), self._stack.frames
        frame, ranks = frames[len(path)], self._stack.ranks[len(path)]
        waiting = np.flatnonzero(ranks < s.DONE)
        frame[s.SYMMETRY] = s.USED
        if self._symmetries is None or len(waiting) < FEW_QUERIES:
            return
        self._stack.control[m.WORK] -= ORBITS_WORK
        elements = self._symmetries.fixing(path).elements
        for level in range(len(path) + 1):
            if not self._symmetries.fixing(path[:level]).elements:
                frames[level, s.SYMMETRY] = s.NONE
        orbits = orbit_labels([*map(self._symmetries.query_images, elements)], len(ranks))
        _, firsts = np.unique(orbits[waiting], return_index=True)
        ranks[np.delete(waiting, firsts)] = s.DONE
        ranks[orbits == orbits[frame[s.POINT]]] = s.DONE
        self._struck.add(path)


def _member_rows(listing: Listing, first: s.Array, packed: bool) -> s.Array:
    """A family's listing has its answers `packed` as bits already."""
    rows = np.zeros((listing.size, -(-first[-1] // 64) + 1), np.int64)
    rows[:, -1] = np.arange(listing.size)
    if packed:
        rows.view(np.uint8)[:, : listing.rows.shape[1]] = listing.rows
    else:
        members, queries = np.nonzero(listing.rows)
        cells = first[queries] + listing.rows[members, queries] - 1
        np.bitwise_or.at(rows, (members, cells >> 6), 1 << (cells & 63))
    return rows


def _twin_arrays(
    points: tuple[str, ...], d: int, classes: list[list[int]]
) -> tuple[s.Array, s.Array, s.Array]:
    """The `twins`, `bits` and `labels` of `memo.symmetric_key`."""
    movable, bits = list(chain.from_iterable(classes)), to_array(points, d)
    firsts = np.array([movable.index(twins[0]) for twins in classes for _ in twins], np.int64)
    weights = np.random.default_rng(0).integers(2**62, size=d + 1)
    for twins in classes:
        weights[twins] = weights[twins[0]]
    labels = np.einsum("pi,i->p", bits, weights[:-1]) + weights[-1]
    return firsts, np.ascontiguousarray(-bits[:, movable].T.astype(np.int64)), labels
