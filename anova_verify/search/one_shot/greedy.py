"""Good sets without a proof: add the point that meets most missed differences, then swap points."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.subset_sums import sums_of
from anova_verify.model.bits import Bits
from anova_verify.model.questions import MinQueries
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.pairs import Pairs, Points

Weights = NDArray[np.float64]

# Up to this d every point is tried. Past it a point is improved a bit at a time.
LISTED_D = 8
TRIALS = 64
# The work of scoring a batch of points, and of each term of a difference at each of them.
BATCH_WORK, TERM_WORK = 60_000, 1


class Greedy:
    """The members must be identifiable from the points that may be asked."""

    def __init__(self, differences: Differences | Pairs) -> None:
        self.differences, self.random = differences, differences.random

    def complete(self, start: Points | None = None) -> Points:
        """These points and as many more as it takes to identify the members."""
        points = self._none() if start is None else start
        while len(missed := self.differences.missed(points)):
            points = np.vstack([points, self.best_point(points, missed, np.ones(len(missed)))[0]])
        return points

    def _none(self) -> Points:
        if isinstance(self.differences, Pairs):
            return self.differences.usable[:0]
        return np.zeros((0, self.differences.family.d), np.uint8)

    def best_point(
        self, asked: Points, missed: Indices, weights: Weights, start: Points | None = None
    ) -> tuple[Points, Bits]:
        """A free point that meets much of the weight, and which differences it meets."""
        differences = self.differences
        taken = set() if differences.question.repeats else {point.tobytes() for point in asked}

        def pick(points: Points, met: Bits) -> tuple[float, Points, Bits]:
            differences.context.work.spend(BATCH_WORK + TERM_WORK * missed.size * len(points))
            scores = weights @ met + self.random.random(len(points)) / 2
            fresh = (i for i in np.argsort(-scores) if points[i].tobytes() not in taken)
            i = next(fresh, -1)
            return (int(scores[i]), points[i], met[:, i]) if i >= 0 else (-1, points[0], met[:, 0])

        if isinstance(differences, Pairs) or _are_listed(differences.question):
            return pick(differences.usable, differences.supports(missed))[1:]
        used, table = np.unique(missed, return_inverse=True)
        score, point, met, d = -1.0, asked[:0], asked[:0], differences.family.d
        while score < 0:
            points = self._seeds(differences, missed)
            points[-1] = points[-1] if start is None else start
            while True:
                found = pick(points, sums_of(differences.values(points, used), table))
                rose = found[0] > score
                if found[0] >= score:
                    score, point, met = found
                if not rose:
                    break
                flips = self.random.permutation(d)[:TRIALS]
                points = point ^ (flips[:, None] == np.arange(d))
        return point, met

    def _seeds(self, differences: Differences, missed: Indices) -> Bits:
        """Random points of every density, each with the lowest term of some difference set to 1."""
        d = differences.family.d
        points = self.random.random((TRIALS, d + 2)) < np.linspace(0, 1, TRIALS)[:, None]
        lowest = differences.factors[self.random.choice(missed[:, 0], TRIALS)]
        np.put_along_axis(points, lowest, True, axis=1)
        return points[:, :d].astype(np.uint8)


def _are_listed(question: MinQueries) -> bool:
    return question.allowed is not None or question.family.d <= LISTED_D


class LocalSearch:
    """Makes a working set ever smaller. Each turn starts from the smallest so far."""

    def __init__(self, greedy: Greedy, points: Points) -> None:
        self.greedy, self.differences, self.points = greedy, greedy.differences, points

    def run(self) -> None:
        differences = self.differences
        while True:
            differences.submit(self.points)
            if len(self.points) <= 1:
                return
            some = differences.random.permutation(len(self.points))[:8]
            rests = (np.delete(self.points, i, axis=0) for i in some)
            self.points = self._repair(min(rests, key=lambda rest: len(differences.missed(rest))))

    def _repair(self, points: Points) -> Points:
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
