"""Numbers from 0 for the occupied cells of a partition, whose labels are rows of integers.

Time and memory are linear in the samples, however many cells the partition has. An index has the
`count` of its numbers and the `width` of a label. `find` gives each label's number, or −1 if it has
none. Indices in the kernels are unsigned, which spares numba a test for negative ones.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, popcount
from anova_verify.learners.real.inputs import Integers

Slots = NDArray[np.int32]

# 2^64 over the golden ratio: the top bits of its multiples spread consecutive labels evenly.
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Direct:
    """For small labels, which are their own numbers. So some empty cells have a number too."""

    width = 1

    def __init__(self, largest: int) -> None:
        self.count = largest + 1

    def find(self, labels: Integers) -> Integers:
        return np.where(labels[:, 0].view(np.uint64) < self.count, labels[:, 0], -1)


class Ranked:
    """For labels from 0 to `largest`: a cell's number is the count of occupied ones before it.

    Word w has a bit for each of the 32 labels from 32w on, and above those the count before them.
    """

    width = 1

    def __init__(self, labels: Integers, largest: int) -> None:
        self._words = np.zeros(largest // 32 + 1, np.int64)
        _mark.sized(2 * len(labels))(labels, self._words)
        counts = np.bitwise_count(self._words).cumsum(dtype=np.int64)
        self._words[1:] |= counts[:-1] << 32
        self.count = int(counts[-1])

    def find(self, labels: Integers) -> Integers:
        numbers = np.empty(len(labels), np.int64)
        _rank.sized(4 * len(labels))(labels, self._words, numbers)
        return numbers


class Hashed:
    """For any labels: cells are numbered as they are added, up to `room` of them."""

    def __init__(self, width: int, room: int) -> None:
        self.width, self.count = width, 0
        self.labels = np.zeros((room, width), np.int64)
        self._slots = np.full(2 * room + 1, -1, np.int32)

    def find(self, labels: Integers, *, add: bool = False) -> Integers:
        numbers = np.empty(len(labels), np.int64)
        # numba wants them writable even if nothing is added, and joblib may load them read-only.
        slots, known = np.require(self._slots, None, "W"), np.require(self.labels, None, "W")
        with np.errstate(over="ignore"):  # The hash is meant to wrap around.
            added = _probe.sized(10 * labels.size)(labels, slots, known, numbers, add)
        if add:
            self.count = added
        return numbers


CellIndex = Direct | Ranked | Hashed


def index_cells(labels: Integers) -> tuple[CellIndex, Integers]:
    """An index of the cells with these labels, and the number of each row's cell."""
    n, width = labels.shape
    # Read as unsigned, a negative label is large.
    largest = int(labels.view(np.uint64).max())
    if width == 1 and largest < 2 * n:
        return Direct(largest), labels[:, 0]
    if width == 1 and largest < 64 * n:
        ranked = Ranked(labels, largest)
        return ranked, ranked.find(labels)
    hashed = Hashed(width, n)
    numbers = hashed.find(labels, add=True)
    if hashed.count < n // 4:  # The model keeps the index, so give up the room to spare.
        distinct, hashed = hashed.labels[: hashed.count], Hashed(width, hashed.count)
        hashed.find(distinct, add=True)
    return hashed, numbers


@Kernel
def _mark(labels: Integers, words: Integers) -> None:
    for row in range(len(labels)):
        label = labels[row, 0]
        words[np.uint64(label >> 5)] |= 1 << (label & 31)


@Kernel
def _rank(labels: Integers, words: Integers, numbers: Integers) -> None:
    for row in range(len(labels)):
        label = labels[row, 0]
        word = words[np.uint64(label >> 5)] if 0 <= label < 32 * len(words) else 0
        bit = 1 << (label & 31)
        numbers[row] = (word >> 32) + popcount(word & (bit - 1)) if word & bit else -1


@Kernel
def _probe(labels: Integers, slots: Slots, known: Integers, numbers: Integers, add: bool) -> int:
    """Probe linearly. With `add`, new labels fill `known` from its start, and are counted."""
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
