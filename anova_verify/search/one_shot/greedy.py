"""Good sets without a proof: add the point that meets most missed differences, then swap points."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.subset_sums import sums_of
from anova_verify.checker.core.rules.one_shot import usable_points
from anova_verify.model.bits import Bits, to_array
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.sets import submit_set

# Up to this d every point is tried. Past it a point is improved a bit at a time.
LISTED_D = 8
TRIALS = 64
# The work of scoring a batch of points, and of each term of a difference at each of them.
BATCH_WORK, TERM_WORK = 60_000, 1


class Greedy:
    """The family must be identifiable from the points that may be asked."""

    def __init__(self, differences: Differences) -> None:
        self.differences, self.random = differences, differences.random
        question = differences.question
        self.d = question.family.d
        self.listed: tuple[Bits, Bits] | None = None
        if question.allowed is not None or self.d <= LISTED_D:
            points = to_array(usable_points(question), self.d)
            self.listed = points, differences.values(points)

    def complete(self, start: Bits | None = None) -> Bits:
        """These points and as many more as it takes to identify the family."""
        points = np.zeros((0, self.d), np.uint8) if start is None else start
        while len(missed := self.differences.missed(points)):
            points = np.vstack([points, self.best_point(points, missed, np.ones(len(missed)))[0]])
        return points

    def best_point(
        self, asked: Bits, missed: Indices, weights: NDArray[np.float64], start: Bits | None = None
    ) -> tuple[Bits, Bits]:
        """A new point that meets much of the weight, and which differences it meets."""
        taken = {point.tobytes() for point in asked}

        def pick(points: Bits, met: Bits) -> tuple[float, Bits, Bits]:
            self.differences.context.work.spend(BATCH_WORK + TERM_WORK * missed.size * len(points))
            scores = weights @ met + self.random.random(len(points)) / 2
            fresh = (i for i in np.argsort(-scores) if points[i].tobytes() not in taken)
            i = next(fresh, -1)
            return (int(scores[i]), points[i], met[:, i]) if i >= 0 else (-1, points[0], met[:, 0])

        if self.listed:
            return pick(self.listed[0], sums_of(self.listed[1], missed))[1:]
        used, table = np.unique(missed, return_inverse=True)
        score, point, met = -1.0, asked[:0], asked[:0]
        while score < 0:
            points = self._seeds(missed)
            points[-1] = points[-1] if start is None else start
            while True:
                found = pick(points, sums_of(self.differences.values(points, used), table))
                rose = found[0] > score
                if found[0] >= score:
                    score, point, met = found
                if not rose:
                    break
                flips = self.random.permutation(self.d)[:TRIALS]
                points = point ^ (flips[:, None] == np.arange(self.d))
        return point, met

    def _seeds(self, missed: Indices) -> Bits:
        """Random points of every density, each with the lowest term of some difference set to 1."""
        points = self.random.random((TRIALS, self.d + 2)) < np.linspace(0, 1, TRIALS)[:, None]
        lowest = self.differences.factors[self.random.choice(missed[:, 0], TRIALS)]
        np.put_along_axis(points, lowest, True, axis=1)
        return points[:, : self.d].astype(np.uint8)


class LocalSearch:
    """Makes a working set ever smaller. Each turn starts from the smallest so far."""

    def __init__(self, greedy: Greedy, points: Bits) -> None:
        self.greedy, self.differences, self.points = greedy, greedy.differences, points

    def run(self) -> None:
        differences = self.differences
        while True:
            submit_set(differences.question, differences.context, self.points)
            if len(self.points) <= 1:
                return
            some = differences.random.permutation(len(self.points))[:8]
            rests = (np.delete(self.points, i, axis=0) for i in some)
            self.points = self._repair(min(rests, key=lambda rest: len(differences.missed(rest))))

    def _repair(self, points: Bits) -> Bits:
        """Exchange points until they work. A difference weighs more each time it stays missed."""
        left: Counter[bytes] = Counter()
        while True:
            place = self.differences.random.integers(max(1, len(points) - 1))
            dropped, points = points[place], np.delete(points, place, axis=0)
            missed = self.differences.missed(points)
            if not len(missed):
                return points
            weights = np.array([1.0 + left[row.tobytes()] for row in missed])
            point, met = self.greedy.best_point(points, missed, weights, dropped)
            points = np.vstack([points, point])
            left.update(row.tobytes() for row in missed[met == 0])
            if met.all() and not len(self.differences.missed(points)):
                return points
