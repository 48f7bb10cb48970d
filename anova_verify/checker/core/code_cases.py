"""The cases of a classification of linear codes, which docs/rules/codes.md defines."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Numbers
from anova_verify.model.errors import InputError, within
from anova_verify.model.no_code import NoCode

MAX_REDUNDANCY, MAX_LENGTH, MAX_THINNED = 22, 62, 2**10


class Shape:
    """The matrices to rule out. Of their columns, `outer` many are at least `boundary`."""

    def __init__(self, question: NoCode) -> None:
        self.length, dimension, self.distance = question.even
        self.redundancy = self.length - dimension
        if self.distance < 4 or self.redundancy < 1:
            raise InputError("a classification needs checks, and a distance of 3 or more")
        within("checks in a classification", self.redundancy, MAX_REDUNDANCY)
        within("columns in a classification", self.length, MAX_LENGTH)
        self.outer = question.dual_distance or 0
        self.boundary = 1 << self.redundancy - (self.outer > 0)


class CodeCase:
    """Some columns of a parity-check matrix, the unit vectors first.

    Every matrix that has these columns takes all its others from `live`, which ascends.
    """

    def __init__(
        self, shape: Shape, columns: Numbers, live: Numbers, parent: "CodeCase | None"
    ) -> None:
        self.shape, self.columns, self.parent = shape, columns, parent
        outer = int(np.count_nonzero(columns >= shape.boundary))
        self.inner_needed = shape.length - shape.outer - (len(columns) - outer)
        self.outer_needed = shape.outer - outer
        self.live = live if self.inner_needed > 0 else live[live >= shape.boundary]
        # For each live vector, the least to which the symmetries in use are known to take it.
        self.orbits = self.live

    @staticmethod
    def first(shape: Shape) -> "CodeCase":
        vectors = np.arange(1 << shape.redundancy, dtype=np.int32)
        weights = np.bitwise_count(vectors)
        units = vectors[1 << np.arange(shape.redundancy)]
        live = vectors[(weights % 2 == 1) & (weights >= shape.distance - 1)]
        return CodeCase(shape, units, live, None)

    @property
    def lacks_vectors(self) -> bool:
        inner = int(self.live.searchsorted(np.int32(self.shape.boundary)))
        return inner < self.inner_needed or len(self.live) - inner < self.outer_needed

    @cached_property
    def fewest(self) -> NDArray[np.uint8]:
        """For each vector, the fewest columns that sum to it."""
        if self.parent is None:
            return np.bitwise_count(np.arange(1 << len(self.columns)))
        before = self.parent.fewest
        shifted = before[np.arange(len(before)) ^ self.columns[-1]]
        fewest: NDArray[np.uint8] = np.minimum(before, shifted + 1)
        return fewest

    def fits(self, columns: Numbers) -> NDArray[np.bool_]:
        """Whether each live vector can join the case together with a further column."""
        fits: NDArray[np.bool_] = self.fewest[self.live ^ columns] >= self.shape.distance - 2
        return fits

    def extended(self, column: int) -> "CodeCase":
        columns = np.append(self.columns, np.int32(column))
        return CodeCase(self.shape, columns, self.live[self.fits(columns[-1:])], self)

    def are_live(self, vectors: Numbers) -> NDArray[np.bool_]:
        return self.live.searchsorted(vectors, "right") > self.live.searchsorted(vectors)

    def strike(self, vectors: Numbers) -> None:
        """Drop these live vectors, and the others of their orbits."""
        struck = self.orbits[self.live.searchsorted(vectors)]
        kept = ~np.isin(self.orbits, struck)
        self.live, self.orbits = self.live[kept], self.orbits[kept]

    def thin(self) -> None:
        """Drop the live vectors that fit too few others, until none does."""
        within("vectors to thin out", len(self.live), MAX_THINNED)
        others = self.shape.length - len(self.columns) - 1
        while (few := self.fits(self.live[:, None]).sum(axis=1) < others).any():
            self.live, self.orbits = self.live[~few], self.orbits[~few]

    def use_symmetries(self, maps: Numbers) -> None:
        """Find the orbits under these maps, and drop each that is not live throughout."""
        vectors = np.append(np.int32(0), self.live)  # Place 0 stands for all that are not live.
        places = np.zeros(1 << maps.shape[1], np.int32)
        places[vectors] = np.arange(len(vectors))
        half = maps.shape[1] // 2  # A table for each half of the bits is quick to make.
        lows = mapped(np.arange(1 << half, dtype=np.int32), maps[:, :half])
        highs = mapped(np.arange(len(places) >> half, dtype=np.int32), maps[:, half:])
        moves = places[lows[:, vectors % (1 << half)] ^ highs[:, vectors >> half]]
        least, total = np.arange(len(vectors), dtype=np.int32), -1
        while total != (total := least.sum()):
            for move in moves:
                least = np.minimum(least, least[move])
            least = least[least]
        self.live, self.orbits = vectors[least > 0], vectors[least[least > 0]]


def mapped(vectors: Numbers, images: Numbers) -> Numbers:
    """The vectors under the linear map that takes unit vector i to `images[..., i]`."""
    bits = vectors[..., None] >> np.arange(images.shape[-1], dtype=np.int32) & 1
    sums: Numbers = np.bitwise_xor.reduce(bits * images[..., None, :], axis=-1)
    return sums
