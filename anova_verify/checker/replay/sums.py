"""What the enumerations of light words share: tables of sums, and their one rejection.

Sets of one size are ordered by their greatest member, then by the next, and so on. So the sets
within the first m things come first, and there are comb(m, size) of them.
"""

from bisect import bisect
from collections.abc import Callable, Iterable
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.session import Session
from anova_verify.model.errors import Rejected

Words = NDArray[np.int64]

MOST_JOBS = 64


class LighterVector(Rejected):
    """An enumeration met a vector that refutes the stated bound."""

    counterexample: list[int]

    def __init__(self, support: Iterable[int]) -> None:
        self.counterexample = sorted(map(int, support))
        super().__init__(self.counterexample)

    def __str__(self) -> str:
        support = self.counterexample
        return f"a vector of weight {len(support)} exists, on the columns {support[:40]}"


def sums(vectors: NDArray[Any], size: int) -> NDArray[Any]:
    """The sum of each set of `size` vectors, in order. Both arrays have a column for a vector."""
    if size < 2:
        return vectors.copy() if size else np.zeros((len(vectors), 1), vectors.dtype)
    shorter = sums(vectors[:, :-1], size - 1)
    parts = [shorter[:, : comb(m, size - 1)] ^ last[:, None] for m, last in enumerate(vectors.T)]
    return np.concatenate(parts, axis=1)


def subset(place: int, size: int, count: int) -> list[int]:
    """The set at this place in the order, among those of `size` out of `count` things."""
    members = []
    for left in range(size, 0, -1):
        members.append(bisect(range(count), place, key=lambda m: comb(m, left)) - 1)
        place -= comb(members[-1], left)
    return members[::-1]


def share(session: Session, scan: Callable[[int], object], pieces: int, note: str) -> None:
    """Scan every piece. The jobs do not depend on the cores, so neither does the first find."""
    jobs = min(pieces, MOST_JOBS)

    def job(first: int) -> None:
        for piece in range(first, pieces, jobs):
            session.tick(note)
            scan(piece)

    session.map(job, range(jobs), threads=True)
