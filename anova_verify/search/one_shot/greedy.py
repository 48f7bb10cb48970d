"""Good sets without a proof: add the point that meets most missed differences, then swap points.

The members must be identifiable from the points that may be asked.
"""

from collections import Counter
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.subset_sums import sums_of
from anova_verify.model.bits import Bits
from anova_verify.model.errors import LimitError, within
from anova_verify.model.questions import TableQueries
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.pairs import Pairs, Points

Weights = NDArray[np.float64]

MAX_QUERIES = 2**12
# Up to this d every point is tried. Past it a point is improved a bit at a time.
LISTED_D = 8
TRIALS = 64
# The work of scoring a batch of points, and of each term of a difference at each of them.
BATCH_WORK, TERM_WORK = 60_000, 1


def first_set(differences: Differences | Pairs) -> Points:
    """Submit a greedy set."""
    if isinstance(differences, Differences):
        within("queries in a set to search for", int(differences.context.lower), MAX_QUERIES)
    points = completed(differences, differences.no_points)
    differences.submit(points)
    return points


def repeated_plan(pairs: Pairs) -> None:
    """A plan for right answers, with each query 2E + 1 times. It is poor, but found at once."""
    plain = Pairs(TableQueries(pairs.question.table), pairs.context)
    with suppress(LimitError):
        pairs.submit(completed(plain, plain.no_points).repeat(pairs.demand, axis=0))


def completed(differences: Differences | Pairs, points: Points) -> Points:
    """These points and as many more as it takes to identify the members."""
    while len(missed := differences.missed(points)):
        point, _ = _best_point(differences, points, missed, np.ones(len(missed)))
        points = np.vstack([points, point])
    return points


class LocalSearch:
    """Submits a greedy set, and makes it ever smaller. A turn starts from the smallest so far."""

    def __init__(self, differences: Differences | Pairs) -> None:
        self.differences, self.points = differences, first_set(differences)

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
            point, met = _best_point(self.differences, points, missed, weights, dropped)
            points = np.vstack([points, point])
            left.update(row.tobytes() for row in missed[met == 0])
            if met.all() and not len(self.differences.missed(points)):
                return points


def _best_point(
    differences: Differences | Pairs,
    asked: Points,
    missed: Indices,
    weights: Weights,
    start: Points | None = None,
) -> tuple[Points, Bits]:
    """A free point that meets much of the weight, and which differences it meets."""
    taken = set() if differences.question.repeats else {point.tobytes() for point in asked}

    def pick(points: Points, met: Bits) -> tuple[float, Points, Bits]:
        differences.context.work.spend(BATCH_WORK + TERM_WORK * missed.size * len(points))
        scores = weights @ met + differences.random.random(len(points)) / 2
        fresh = (i for i in np.argsort(-scores) if points[i].tobytes() not in taken)
        i = next(fresh, -1)
        return (int(scores[i]), points[i], met[:, i]) if i >= 0 else (-1, points[0], met[:, 0])

    if (
        isinstance(differences, Pairs)
        or differences.question.allowed is not None
        or differences.family.d <= LISTED_D
    ):
        return pick(differences.usable, differences.supports(missed))[1:]
    used, table = np.unique(missed, return_inverse=True)
    score, point, met, d = -1.0, asked[:0], asked[:0], differences.family.d
    while score < 0:
        points = _random_points(differences, missed)
        points[-1] = points[-1] if start is None else start
        while True:
            found = pick(points, sums_of(differences.values(points, used), table))
            rose = found[0] > score
            if found[0] >= score:
                score, point, met = found
            if not rose:
                break
            flips = differences.random.permutation(d)[:TRIALS]
            points = point ^ (flips[:, None] == np.arange(d))
    return point, met


def _random_points(differences: Differences, missed: Indices) -> Bits:
    """Points of every density, each with the lowest term of some difference set to 1."""
    d, random = differences.family.d, differences.random
    points = random.random((TRIALS, d + 2)) < np.linspace(0, 1, TRIALS)[:, None]
    lowest = differences.factors[random.choice(missed[:, 0], TRIALS)]
    np.put_along_axis(points, lowest, True, axis=1)
    return points[:, :d].astype(np.uint8)
