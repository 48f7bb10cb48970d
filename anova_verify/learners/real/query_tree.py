"""The lattice points that differ from an anchor in few coordinates, and a value for each.

A *move* sets one variable to one level other than its anchor's. Moves are numbered by variable,
then level. A point is an increasing list of moves of distinct variables, and its parent is the
list without the last move. Points are numbered by length, then in dictionary order, so the child
of point p by move m has the number `base[p] + m`. Point 0 is the anchor.
"""

from collections.abc import Iterator

import numpy as np

from anova_verify.checker.replay.compiled import Kernel
from anova_verify.learners.real.inputs import Integers, Reals
from anova_verify.model.bits import ball_size


class QueryTree:
    """The points of at most `order` moves, where variable i has `counts[i]` moves."""

    def __init__(self, counts: Integers, order: int) -> None:
        self.order = order
        first_move = np.r_[0, np.cumsum(counts)]
        self.variable = np.repeat(np.arange(len(counts)), counts)
        # The points of j moves have the numbers from starts[j] up to starts[j + 1].
        self.starts = [0, 1]
        self.base = np.zeros(0, np.int64)
        first_free = np.zeros(1, np.int64)
        for length in range(order):
            children = len(self.variable) - first_free
            base = self.starts[-1] + np.cumsum(children) - children - first_free
            self.base = np.r_[self.base, base]
            self.starts.append(self.starts[-1] + int(children.sum()))
            if length + 1 < order:
                moves = np.arange(*self.starts[-2:]) - np.repeat(base, children)
                first_free = first_move[self.variable[moves] + 1]

    def batches(self, length: int, size: int) -> Iterator[tuple[Integers, Integers]]:
        """The points of `length` moves, in batches: their numbers, and their moves as rows."""
        for numbers in self._chunks(length, size):
            moves, points = np.empty((len(numbers), length), np.int64), numbers
            for place in reversed(range(length)):
                points, moves[:, place] = self._parents(points, place)
            yield numbers, moves

    def _chunks(self, length: int, size: int) -> Iterator[Integers]:
        first, end = self.starts[length : length + 2]
        return (np.arange(start, min(start + size, end)) for start in range(first, end, size))

    def _parents(self, numbers: Integers, length: int) -> tuple[Integers, Integers]:
        """The parents, which have `length` moves, and the last moves."""
        first, end = self.starts[length : length + 2]
        # base[p] + (the count of moves) is one past the last child of p.
        parents = first + np.searchsorted(
            self.base[first:end], numbers - len(self.variable), "right"
        )
        return parents, numbers - self.base[parents]

    def find(self, moves: Integers) -> Integers:
        """The number of the point for each row of moves."""
        numbers = np.zeros(len(moves), np.int64)
        for column in moves.T:
            numbers = self.base[numbers] + column
        return numbers

    def difference(self, values: Reals) -> None:
        """Replace each f(x_S) by the component Σ (−1)^|S∖T| f(x_T), over the subsets T of S.

        It takes differences of differences, one move at a time from the last. Each subtracts
        numbers of like size, and none is multiplied by one of Lemma 5's large weights.
        """
        # For each point that can be a parent, the point that is left without the move at `place`.
        shorter = np.empty(len(self.base), np.int64)
        for place in reversed(range(self.order)):
            for length in range(place + 1, self.order + 1):
                for numbers in self._chunks(length, 2**16):
                    parents, last = self._parents(numbers, length - 1)
                    others = parents if length == place + 1 else self.base[shorter[parents]] + last
                    values[numbers] -= values[others]
                    if length < self.order:
                        shorter[numbers] = others

    def sums(self, values: Reals, moves: Integers) -> Reals:
        """For each row, a move or −1 for each variable, the sum of `values` over its subsets."""
        totals = np.zeros(len(moves))
        if self.order:
            steps = 2 * len(moves) * ball_size(moves.shape[1], self.order)
            _sum_subsets.sized(steps)(values, self.base, moves, self.order, totals)
        return totals + float(values[0])


@Kernel
def _sum_subsets(values: Reals, base: Integers, moves: Integers, order: int, totals: Reals) -> None:
    """Walk each row's nonempty subsets depth first. Subtotals by depth keep the sums short."""
    # Unsigned indices spare numba a test for negative ones.
    chosen = np.empty(moves.shape[1], np.uint64)
    point, place, subtotal = np.zeros(order, np.int64), np.zeros(order, np.int64), np.zeros(order)
    for row in range(len(moves)):
        count = 0
        for variable in range(moves.shape[1]):
            chosen[count] = max(moves[row, variable], 0)
            count += moves[row, variable] >= 0
        depth, place[0], subtotal[0] = 0, 0, 0.0
        while True:
            offset, total = base[point[depth]], subtotal[depth]
            if depth == order - 1:
                children = values[offset:]
                for move in chosen[place[depth] : count]:
                    total += children[move]
            elif place[depth] < count:
                child = offset + np.int64(chosen[place[depth]])
                place[depth] += 1
                depth += 1
                point[depth], place[depth], subtotal[depth] = child, place[depth - 1], values[child]
                continue
            if depth == 0:
                totals[row] = total
                break
            depth -= 1
            subtotal[depth] += total
