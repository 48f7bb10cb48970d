"""The partition of a box into the cells of a lattice."""

import numpy as np

from anova_verify.checker.replay.compiled import Kernel
from anova_verify.learners.real.inputs import Integers, Reals, steps

# Labels are added up as floats, which is exact below this.
_WORD = 2**53
# Rows at a time: the kernel's buffers stay in the first cache.
_BLOCK = 128


class Grid:
    """Axis i of a box, cut into `counts[i]` equal cells. Calling it labels each point's cell.

    The edges are those of `numpy.linspace`. A cell holds its lower edge, the last one the upper
    edge too, and a point outside the box goes to the nearest cell. A label is the cell's position
    in mixed radix, in as many words as that takes, so it cannot overflow.
    """

    def __init__(self, low: Reals, high: Reals, counts: Integers) -> None:
        self.low, self.high, self.counts = low, high, counts
        # An axis of one cell adds nothing to a label, and may have no width.
        step = np.where(counts > 1, steps(low, high, counts), 1.0)
        self._words, strides = np.zeros(len(counts), np.int64), np.zeros(len(counts))
        word, stride = 0, 1
        for axis, count in enumerate(counts.tolist()):
            if stride * count > _WORD:
                word, stride = word + 1, 1
            self._words[axis], strides[axis] = word, stride
            stride *= count
        self._axes = np.array([low, high, step, counts - 1, strides])

    @property
    def edges(self) -> list[Reals]:
        """For each axis, the edges between its cells."""
        sides = zip(self.low, self.high, self.counts, strict=True)
        return [np.linspace(low, high, count + 1)[1:-1] for low, high, count in sides]

    def __call__(self, points: Reals) -> Integers:
        return self.locate(points, strict=False)[0]

    def locate(self, points: Reals, *, strict: bool) -> tuple[Integers, bool]:
        """The labels, and whether they are complete: `strict` stops at NaN or an outside point."""
        labels = np.empty((len(points), self._words[-1] + 1), np.int64)
        with np.errstate(all="ignore"):
            label = _label.sized(10 * points.size)
            return labels, label(points, self._axes, self._words, labels, strict)


@Kernel
def _label(points: Reals, axes: Reals, words: Integers, labels: Integers, strict: bool) -> bool:
    n, d = points.shape
    column, total = np.empty(_BLOCK), np.zeros(_BLOCK)
    for start in range(0, n, _BLOCK):
        size = min(_BLOCK, n - start)
        for axis in range(d):
            low, high, step = axes[0, axis], axes[1, axis], axes[2, axis]
            scale, last, stride = 1 / step, axes[3, axis], axes[4, axis]
            # Gathered apart, so that the loop after it is vectorised for any layout of `points`.
            for row in range(size):
                column[row] = points[np.uint64(start + row), axis]
            inside = 0
            for row in range(size):
                x = column[row]
                inside += (low <= x) & (x <= high)
                # Rounding can put a quotient on the wrong side of an edge, so find the nearest
                # edge and compare with it.
                edge = np.rint((x - low) * scale)
                cell = edge - 1 if x < edge * step + low else edge
                total[row] += min(max(cell, 0.0), last) * stride
            if strict and inside < size:
                return False
            if axis == d - 1 or words[axis + 1] != words[axis]:
                word = words[axis]
                for row in range(size):
                    labels[np.uint64(start + row), word] = np.int64(total[row])
                    total[row] = 0
    return True
