"""Numbers for the occupied cells of a partition: a table whose keys are rows of integers.

Time and memory are linear in the samples, however many cells the partition has.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel
from anova_verify.learners.real.inputs import Integers

Slots = NDArray[np.int32]

# 2^64 over the golden ratio: the top bits of its multiples spread consecutive labels evenly.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class CellIndex:
    """Finds rows among `labels`, whose rows are distinct."""

    def __init__(self, labels: Integers) -> None:
        self.labels = labels
        size = _direct_size(labels, 4 * len(labels))
        self._direct = size is not None
        if size is not None:
            self._slots = np.full(size + 1, -1, np.int32)
            self._slots[labels[:, 0]] = np.arange(len(labels), dtype=np.int32)
        else:
            self._slots = _free_slots(len(labels))
            # Distinct rows are added in order, each onto itself.
            _look_up(labels, self._slots, labels, True)

    def find(self, labels: Integers) -> Integers:
        """The place of each row, or −1 for the label of an empty cell."""
        if self._direct:
            # Every label out of range goes to the last slot, which is free.
            return np.asarray(self._slots[labels[:, 0].clip(-1, len(self._slots) - 1)], np.int64)
        # numba wants them writable though nothing is added, and joblib may load them read-only.
        slots, known = np.require(self._slots, None, "W"), np.require(self.labels, None, "W")
        return _look_up(labels, slots, known, False)[0]


def number_cells(labels: Integers) -> tuple[Integers | None, Integers, int]:
    """A number for each row, the same for equal rows, as (row of each number, numbers, count).

    Small labels are their own numbers. Then some numbers may go unused, and no rows are listed.
    """
    if (size := _direct_size(labels, len(labels))) is not None:
        return None, labels[:, 0], size
    known = np.empty(labels.shape, np.int64)
    numbers, count = _look_up(labels, _free_slots(len(labels)), known, True)
    return known[:count].copy(), numbers, count


def _direct_size(labels: Integers, limit: int) -> int | None:
    """The size of a table that the labels can index without hashing, if it is within `limit`."""
    # Read as unsigned, a negative label is large.
    if labels.shape[1] == 1 and (largest := int(labels.view(np.uint64).max())) < limit:
        return largest + 1
    return None


def _free_slots(keys: int) -> Slots:
    return np.full(2 * keys + 1, -1, np.int32)


def _look_up(labels: Integers, slots: Slots, known: Integers, add: bool) -> tuple[Integers, int]:
    numbers = np.empty(len(labels), np.int64)
    with np.errstate(over="ignore"):  # The hash is meant to wrap around.
        return numbers, _probe.sized(10 * labels.size)(labels, slots, known, numbers, add)


@Kernel
def _probe(labels: Integers, slots: Slots, known: Integers, numbers: Integers, add: bool) -> int:
    """Probe linearly. With `add`, new labels go into `known` from its start; returns their count.

    Indices are unsigned, which spares numba a test for negative ones.
    """
    width, size, half = labels.shape[1], np.uint64(len(slots)), np.uint64(32)
    count = 0
    for row in range(len(labels)):
        head = labels[row, 0]
        mixed = np.uint64(head) * _GOLDEN
        for word in range(1, width):
            mixed = (mixed ^ (mixed >> half) ^ np.uint64(labels[row, word])) * _GOLDEN
        slot = ((mixed >> half) * size) >> half
        number = slots[slot]
        while number >= 0:
            if known[np.uint32(number), 0] == head:
                word = 1
                while word < width and known[number, word] == labels[row, word]:
                    word += 1
                if word == width:
                    break
            slot = (slot + np.uint64(1)) % size
            number = slots[slot]
        if number < 0 and add:
            for word in range(width):
                known[count, word] = labels[row, word]
            number = np.int32(count)
            slots[slot] = number
            count += 1
        numbers[row] = number
    return count
