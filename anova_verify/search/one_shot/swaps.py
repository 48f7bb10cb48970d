"""A compiled local search on listed supports: exchange queries, and weigh what stays unmet."""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.rules.hitting_sets import copies
from anova_verify.checker.replay.compiled import Kernel, helper
from anova_verify.model.bits import Bits
from anova_verify.model.errors import within
from anova_verify.runtime.run import tick
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.pairs import Pairs, Points
from anova_verify.search.one_shot.supports import Supports

Array = NDArray[np.int64]

FIRST_ROWS, MAX_ENTRIES = 2**11, 2**24
SLICE = 2**18
# For each query: how often it is asked, the weight of the unmet rows that it meets, that of the
# rows that it meets and that have nothing to spare, and the step at which it last changed.
TIMES, GAIN, LOSS, CHANGED = range(4)
# For each row: how many more queries it needs, and its weight. Then a list of the unmet rows.
NEED, WEIGHT, UNMET = range(3)


@helper
def _add(scores: Array, kind: int, support: Bits, weight: int) -> None:
    for query in range(len(support)):
        scores[kind, query] += weight * support[query]


@helper
def _change(rows: Bits, columns: Bits, needs: Array, scores: Array, query: int, by: int) -> int:
    """Ask a query once more or once less. Returns the work."""
    scores[TIMES, query] += by
    work = len(rows)
    for row in range(len(rows)):
        needs[NEED, row] -= by * columns[query, row]
        lower = needs[NEED, row] - (by < 0)  # The lesser of its old need and its new.
        if columns[query, row] & (lower >= -1) & (lower <= 0):
            _add(scores, LOSS if lower else GAIN, rows[row], -by * needs[WEIGHT, row])
            work += 8 + rows.shape[1] // 2
    return work


@helper
def _best(scores: Array, kind: int, among: Array | Bits, most: int, step: int) -> int:
    """The query of most gain or least loss, and longest unchanged, asked at most so often."""
    best, top, sign = -1, 0, 1 if kind == GAIN else -1
    for query in range(len(among)):
        if among[query] and scores[TIMES, query] <= most:
            # A query that has just changed comes last.
            score = sign * scores[kind, query] - 2**50 * (scores[CHANGED, query] >= step - 1)
            older = score == top and scores[CHANGED, query] < scores[CHANGED, best]
            if best < 0 or score > top or older:
                best, top = query, score
    return best


@Kernel
def exchange(
    rows: Bits, columns: Bits, needs: Array, scores: Array, excess: int, most: int, step: int
) -> bool:
    """Whether `excess` fewer queries, each at most `most` times, meet all rows within a slice."""
    unmet, work = needs[UNMET], SLICE
    while work > 0:
        step, count = step + 1, 0
        if excess >= 0:
            query = _best(scores, LOSS, scores[TIMES], most, step)
            work -= _change(rows, columns, needs, scores, query, -1)
            scores[CHANGED, query], excess = step, excess - 1
        for row in range(len(rows)):
            unmet[count] = row
            count += needs[NEED, row] > 0
        if excess < 0 and count:
            row = unmet[(step * 7919 + step // 61) % count]
            query = _best(scores, GAIN, rows[row], most - 1, step)
            work -= _change(rows, columns, needs, scores, query, 1)
            scores[CHANGED, query], excess = step, excess + 1
        work -= len(rows) + 4 * rows.shape[1]
        done = excess <= 0
        for place in range(count):
            row = unmet[place]
            if needs[NEED, row] > 0:
                needs[WEIGHT, row], done = needs[WEIGHT, row] + 1, False
                _add(scores, GAIN, rows[row], 1)
                _add(scores, LOSS, rows[row], 1)
                work -= rows.shape[1]
        if done:
            return True
    return False


class Swaps:
    """Starts from a plan. Rows that a solution has missed are added."""

    def __init__(self, differences: Differences | Pairs, plan: Points) -> None:
        within("entries in the listed supports", FIRST_ROWS * differences.width, MAX_ENTRIES)
        self.differences = differences
        self._supports = Supports(differences, differences.lightest(FIRST_ROWS))
        places = {point.tobytes(): i for i, point in enumerate(differences.usable)}
        asked = [places[point.tobytes()] for point in plan]
        times = np.bincount(asked, minlength=differences.width)
        self._begin(self._supports.rows, times.clip(0, copies(differences.question)))

    def run(self) -> None:
        differences, context = self.differences, self.differences.context
        most = copies(differences.question)
        while context.upper > 1:
            tick(f"seeking a plan of {context.upper - 1} queries")
            context.work.spend(SLICE)
            times, step = self._scores[TIMES], self._scores[CHANGED].max()
            state = self._supports.rows, self._columns, self._needs, self._scores
            if not exchange.compiled(*state, times.sum() + 1 - int(context.upper), most, step):
                continue
            points = np.repeat(differences.usable, times, axis=0)
            if self._supports.add(differences.missed(points)):
                self._begin(self._supports.rows, times)
                within("entries in the listed supports", self._columns.size, MAX_ENTRIES)
                context.work.spend(4 * self._columns.size)
            else:
                differences.submit(points)

    def _begin(self, rows: Bits, times: Array) -> None:
        self._columns = np.ascontiguousarray(rows.T)
        needs = self.differences.demand - times[times > 0] @ self._columns[times > 0]
        self._needs = np.array([needs, np.ones_like(needs), np.zeros_like(needs)])
        gains, losses = rows[needs > 0].sum(axis=0), rows[needs >= 0].sum(axis=0)
        self._scores = np.array([times, gains, losses, np.full_like(times, -2)], np.int64)
