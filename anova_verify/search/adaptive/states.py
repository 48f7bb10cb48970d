"""The states of the minimax: the members that are left, and how each query parts them.

A *cell* is an answer other than 0 to some query: query q has those from `first[q]` up to
`first[q + 1]`. A member is a row of words: a bit for each cell that it gives, then its *tag*, which
is its number and the answers that it has contradicted. A state is a run of rows, which a query
reorders in place.

Hashes stand in for sets, and overflow on purpose. A collision could only spoil a proof, which the
checker would reject.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper

Array = NDArray[np.int64]

# A frame of the stack. Its sums are in SLOT. The level below is after ANSWER to POINT, and without
# wrong answers the rows from SPLIT on wait for their turn.
START, END, SLOT, KEY, POINT, ANSWER, HEAVIEST, SPLIT, HEIGHT, TRIED, SYMMETRY = range(11)
# SYMMETRY: the caller may know some, has struck out the queries that they make equal, or has none.
UNKNOWN, USED, NONE = range(3)

# A member's weight has a hash above these bits and its gain in them, so a sum of weights holds a
# *load*. Without wrong answers that is the number of members.
COUNT = 2**25 - 1
DONE = COUNT
LIE = 2**32


@helper
def mix(value: int) -> int:
    value = (value + 1) * 0x2545F4914F6CDD1D
    value = (value ^ (value >> 29)) * 0x5851F42D4C957F2D
    return value ^ (value >> 32)


@helper
def add_up(rows: Array, start: int, end: int, gains: Array, sums: Array) -> None:
    """The weight of the members that give each cell, and last the weight of all."""
    cells = len(sums) - 1
    for cell in range(cells + 1):
        sums[cell] = 0
    for row in range(start, end):
        weight = mix(rows[row, -1]) & ~COUNT | gains[rows[row, -1] >> 32]
        sums[cells] += weight
        for word in range(rows.shape[1] - 1):
            values = rows[row, word]
            for bit in range(min(64, cells - 64 * word) if values else 0):
                sums[np.uint64(64 * word + bit)] += weight & -(values >> bit & 1)


add_up_all = Kernel(add_up)


@helper
def _weight(sums: Array, first: Array, query: int, answer: int) -> int:
    """Of the members that give this answer."""
    weight: int = sums[first[query] + answer - 1] if answer else sums[-1]
    for cell in range(first[query], first[query] if answer else first[query + 1]):
        weight -= sums[cell]
    return weight


@helper
def _gives(rows: Array, row: int, low: int, high: int, answer: int) -> int:
    """1 if the member gives this answer to the query with the cells from `low` up to `high`."""
    cell = low + max(answer - 1, 0)
    some: int = rows[row, cell >> 6] >> (cell & 63) & 1
    for cell in range(low + 1, low if answer else high):
        some |= rows[row, cell >> 6] >> (cell & 63) & 1
    return some if answer else 1 - some


@helper
def _swap(rows: Array, row: int, other: int) -> None:
    for word in range(rows.shape[1]):
        rows[row, word], rows[other, word] = rows[other, word], rows[row, word]


@helper
def _partition(rows: Array, start: int, end: int, low: int, high: int, answer: int) -> int:
    """Put the members that give the answer first, and return where they end."""
    split = start
    for row in range(start, end):
        gives = _gives(rows, row, low, high, answer)
        _swap(rows, row, split)
        split += gives
    return split


@helper
def contradict(rows: Array, frame: Array, first: Array, change: int) -> None:
    """Count the frame's answer against the members that do not give it, or take that back."""
    low, high = first[frame[POINT]], first[frame[POINT] + 1]
    for row in range(frame[START], frame[END]):
        rows[row, -1] += change * (1 - _gives(rows, row, low, high, frame[ANSWER]))


@helper
def rank_queries(
    sums: Array, first: Array, ranks: Array, signs: Array, most: int, in_order: int
) -> tuple[int, int]:
    """Rank the queries by their largest load, unless they go `in_order`.

    Those that part the members alike get one sign. Returns how many split the state, and how many
    of those have no load above `most`.
    """
    total, splitting, hopeful = sums[-1], 0, 0
    if len(first) == len(sums):  # Two answers each: this loop becomes vector instructions.
        for query in range(len(ranks)):
            ones, zeros = sums[query], total - sums[query]
            signs[query] = max(ones, zeros)
            ranks[query] = max(ones & COUNT, zeros & COUNT) if (ones != 0) & (zeros != 0) else DONE
    else:
        for query in range(len(ranks)):
            rest, sign, largest = total, 0, 0
            for cell in range(first[query], first[query + 1] + 1):
                weight = sums[cell] if cell < first[query + 1] else rest
                if weight:
                    rest, sign = rest - weight, sign + mix(weight)
                    largest = DONE if weight == total else max(largest, weight & COUNT)
            signs[query], ranks[query] = sign, largest
    for query in range(len(ranks)):
        splitting += ranks[query] < DONE
        hope = ranks[query] <= min(most, DONE - 1)
        hopeful += hope
        ranks[query] = ranks[query] * (1 - in_order) if hope else DONE
    return splitting, hopeful


@helper
def next_query(ranks: Array, signs: Array) -> int:
    """Take the first query of least rank, or -1. Those with the same sign go with it."""
    least = DONE
    for query in range(len(ranks)):
        least = min(least, ranks[query])
    if least == DONE:
        return -1
    best = 0
    while ranks[best] != least:
        best += 1
    sign = signs[best]
    for query in range(len(ranks)):
        ranks[query] = DONE if signs[query] == sign else ranks[query]
    return best


@helper
def heaviest_answer(sums: Array, first: Array, query: int) -> int:
    best, most = 0, -1
    for answer in range(first[query + 1] - first[query] + 1):
        weight = _weight(sums, first, query, answer)
        if weight and weight & COUNT > most:
            best, most = answer, weight & COUNT
    return best


@helper
def next_answer(sums: Array, first: Array, frame: Array) -> int:
    """After the heaviest come the other answers that some member gives, in order. Then -1."""
    query, done = frame[POINT], -1 if frame[ANSWER] == frame[HEAVIEST] else frame[ANSWER]
    for answer in range(done + 1, first[query + 1] - first[query] + 1):
        if answer != frame[HEAVIEST] and _weight(sums, first, query, answer):
            return answer
    return -1


@helper
def descend(rows: Array, frames: Array, sums: Array, first: Array, gains: Array, level: int) -> int:
    """Make the next level the state after this level's answer. Returns the rows added up."""
    frame, child, own = frames[level], frames[level + 1], sums[level, frames[level, SLOT]]
    start, end, query, answer = frame[START], frame[END], frame[POINT], frame[ANSWER]
    child[SYMMETRY] = NONE if frame[SYMMETRY] == NONE else UNKNOWN
    if len(gains) > 1:
        contradict(rows, frame, first, LIE)
        split = start
        for row in range(start, end):
            alive = rows[row, -1] >> 32 < len(gains)
            _swap(rows, row, split)
            split += alive
        child[START], child[END], child[SLOT] = start, split, 0
    else:
        rest = start if answer == frame[HEAVIEST] else frame[SPLIT]
        split = rest + (_weight(own, first, query, answer) & COUNT)
        if split < end:
            _partition(rows, rest, end, first[query], first[query + 1], answer)
        # The sums of a large part follow from those of the rest, which may be the next part.
        rest_is_summed = rest > start == child[START] and 2 * (rest - start) >= end - start
        frame[SPLIT] = child[END] = split
        child[START], child[SLOT] = rest, rest_is_summed and split == end
        if child[SLOT]:
            return 0
        if rest == start and 2 * (split - start) >= end - start:
            add_up(rows, split, end, gains, sums[level + 1, 1])
            for cell in range(len(own)):
                sums[level + 1, 0, cell] = own[cell] - sums[level + 1, 1, cell]
            return int(end - split)
    add_up(rows, child[START], split, gains, sums[level + 1, 0])
    return int(split - child[START])
