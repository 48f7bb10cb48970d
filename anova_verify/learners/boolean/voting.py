"""Right answers from an oracle that gives some wrong ones: ask again, and count the votes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.learners.oracle import BATCH_CELLS
from anova_verify.model.bits import Bits
from anova_verify.model.errors import InputError, NoFitError, brief, integer

# A third each for the learner's random points, its votes, and the votes of its checks.
FAILURE_PROBABILITY = 1e-12
# No run has more check points than this.
MOST_CHECKS = 2**26


@dataclass(frozen=True)
class Faults:
    """At most `errors` answers are wrong, or each is with a probability of at most `noise`."""

    errors: int = 0
    noise: float = 0

    def __post_init__(self) -> None:
        noise = self.noise
        if isinstance(noise, bool) or not (isinstance(noise, Real) and 0 <= noise < 0.5):
            raise InputError(f"noise must be a probability below 0.5, not {brief(noise)}")
        vars(self).update(errors=integer("errors", self.errors), noise=float(noise))
        if self.errors and noise:
            raise InputError("give errors or noise, not both")

    def copies(self, points: int) -> int:
        """How many answers at each of so many points make every majority right.

        By Chernoff's bound a majority of n is wrong with probability at most (4p(1 − p))^(n/2).
        """
        if not self.noise:
            return 2 * self.errors + 1
        gain = -math.log(4 * self.noise * (1 - self.noise)) / 2
        return math.ceil(_surprise(points) / max(gain, 1e-300)) | 1

    def lead(self, points: int) -> int:
        """Under noise, the lead in votes that settles each of so many points.

        As in the gambler's ruin, a wrong answer ever leads by m with probability (p / (1 − p))^m.
        """
        return math.ceil(_surprise(points) / (math.log1p(-self.noise) - math.log(self.noise)))


def _surprise(points: int) -> float:
    return math.log(3 * max(points, 1)) - math.log(FAILURE_PROBABILITY)


class Voting:
    """An oracle whose answers are right, for at most `points` points. `outvoted` were not.

    In one shot every point is asked equally often. Adaptively it is asked until it is settled.
    """

    def __init__(
        self, oracle: Callable[[Bits], Bits], faults: Faults, points: int, adaptive: bool
    ) -> None:
        self._oracle, self._faults, self._points, self._adaptive = oracle, faults, points, adaptive
        self.settled = self.outvoted = 0

    def __call__(self, points: Bits) -> Bits:
        self.settled += len(points)
        if self._faults == Faults():
            return self._oracle(points)
        votes = np.zeros((len(points), 2), np.intp)
        if not self._adaptive:
            self._vote(points, votes, np.full(len(points), self._faults.copies(self._points)))
        return self._settle(points, votes, self._points, ask_again=self._adaptive)

    def disagreements(self, points: Bits, expected: Bits) -> int:
        """At how many points the right answer is another. Only a surprise is asked again."""
        answers = self._oracle(points)
        surprises = answers != expected
        if self._faults == Faults():
            return int(surprises.sum())
        votes = np.eye(2, dtype=np.intp)[answers[surprises]]
        settled = self._settle(points[surprises], votes, MOST_CHECKS, ask_again=True)
        return int((settled != expected[surprises]).sum())

    def _settle(self, points: Bits, votes: Indices, among: int, *, ask_again: bool) -> Bits:
        """The majority at each point, which is one `among` so many that must all be right."""
        while True:
            most, fewest = votes.max(axis=1), votes.min(axis=1)
            wrong = self.outvoted + int(fewest.sum())
            if self._faults.noise:
                needed = self._faults.lead(among) - (most - fewest)
            elif wrong <= self._faults.errors:
                # More answers agree than can be wrong, given the wrong ones at other points.
                needed = self._faults.errors - (wrong - fewest) + 1 - most
            else:
                raise NoFitError(
                    f"the answers contradict each other: at least {wrong:,} are wrong, and errors "
                    f"is {self._faults.errors:,}"
                )
            if not (ask_again and (needed > 0).any()):
                self.outvoted = wrong
                return np.asarray(votes.argmax(axis=1), np.uint8)
            self._vote(points, votes, needed.clip(0))

    def _vote(self, points: Bits, votes: Indices, counts: Indices) -> None:
        """Ask each point so many more times, in passes, so that its repeats lie far apart."""
        passes = max(BATCH_CELLS // max(np.count_nonzero(counts) * points.shape[1], 1), 1)
        for done in range(0, int(counts.max(initial=0)), passes):
            open_rows = np.flatnonzero(counts > done)
            numbers = np.arange(done, min(done + passes, counts.max()))
            rows = open_rows[np.nonzero(counts[open_rows] > numbers[:, None])[1]]
            np.add.at(votes, (rows, self._oracle(points[rows])), 1)
