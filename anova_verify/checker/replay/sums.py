"""What the enumerations of light words share: tables of sums, and the words that they meet.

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
from anova_verify.model.bits import Bits
from anova_verify.model.errors import Rejected, within

Words = NDArray[np.int64]

MAX_COUNT = 2**22
MOST_JOBS = 64


class LighterVector(Rejected):
    """An enumeration met a vector that refutes the stated bound."""

    counterexample: list[int]

    def __init__(self, support: Iterable[int]) -> None:
        word = sorted(map(int, support))
        super().__init__(f"a vector of weight {len(word)} exists, on the columns {word[:40]}", word)

    def __reduce__(self) -> tuple[Any, ...]:
        return LighterVector, (self.counterexample,)


class Tally:
    """Is told of each word that an enumeration meets. A word lighter than `weight` is an error."""

    def __init__(self, weight: int) -> None:
        self.weight = weight
        self.words: set[tuple[int, ...]] = set()

    def meet(self, support: Iterable[int]) -> None:
        word = tuple(sorted(map(int, support)))
        if len(word) < self.weight:
            raise LighterVector(word)
        self.words.add(word)
        within("lightest words to count", len(self.words), MAX_COUNT)


def limbs_of(bits: Bits) -> Words:
    """Each row packed into 64-bit limbs, at least one. The result has a column for each row."""
    count, width = bits.shape
    packed = np.zeros((count, 8 * (max(width - 1, 0) // 64 + 1)), np.uint8)
    packed[:, : -(-width // 8)] = np.packbits(bits, axis=1)
    return np.ascontiguousarray(packed.view(np.int64).T)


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
