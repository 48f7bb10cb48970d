"""The compiled minimax: can `budget` adaptive queries tell these members apart?

A member is a row of words: its values at the points, then its number. A state is a run of rows,
which a query partitions in place. The search keeps its own stack, so it can stop and go on.
Hashes stand in for sets. A collision could only spoil a proof, which the checker would reject.
They overflow on purpose, so these kernels are always compiled.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper, popcount

Array = NDArray[np.int64]

# DECIDE only answers. BUILD also records a tree, so it visits every state of it. PROVE stops at
# each lost state for the caller to note, and trusts only the losses that it has reported.
DECIDE, BUILD, PROVE = range(3)
# The result of a state: the height of a tree for it, or why there is none, or not yet known.
NO_QUERY, DISJOINT, RECALLED, OPEN, NEW = range(-1, -6, -1)
# A frame of the stack. ANSWER led to its state, and SPLIT is where its query cuts the rows.
START, END, ANSWER, KEY, POINT, SPLIT, FIRST_HEIGHT, TRIED = range(8)
# The control array.
LEVEL, RESULT, BUDGET, MODE, WORK, REPORTED, IN_ORDER = range(7)
# An entry of the memo.
OWNER, LOWER, UPPER, PROVED = range(4)

# A member's weight has a hash above these bits and 1 in them, so a sum of weights holds a count.
COUNT = 2**25 - 1
DONE = COUNT


@helper
def mix(value: int) -> int:
    value = (value + 1) * 0x2545F4914F6CDD1D
    value = (value ^ (value >> 29)) * 0x5851F42D4C957F2D
    return value ^ (value >> 32)


@helper
def add_up(rows: Array, start: int, end: int, sums: Array) -> None:
    """The weight of the members with value 1 at each point, and last the weight of all."""
    points = len(sums) - 1
    for point in range(points + 1):
        sums[point] = 0
    for row in range(start, end):
        weight = mix(rows[row, -1]) & ~COUNT | 1
        sums[points] += weight
        for word in range(rows.shape[1] - 1):
            values = rows[row, word]
            for bit in range(min(64, points - 64 * word)):
                sums[np.uint64(64 * word + bit)] += weight & -(values >> bit & 1)


add_up_all = Kernel(add_up)


@helper
def _partition(rows: Array, start: int, end: int, point: int) -> int:
    """Put the members with value 0 first, and return where they end. The loop has no branch."""
    split = start
    for row in range(start, end):
        value = rows[row, point >> 6] >> (point & 63) & 1
        for word in range(rows.shape[1]):
            rows[row, word], rows[split, word] = rows[split, word], rows[row, word]
        split += 1 - value
    return split


@helper
def _rank_queries(sums: Array, ranks: Array, left: int, in_order: int) -> tuple[int, int]:
    """Rank the queries by their larger half, unless they go `in_order`.

    Returns how many split the state, and how many of those counting does not rule out.
    """
    size, most = sums[-1] & COUNT, (1 << min(left, 31)) >> 1
    splitting = hopeful = 0
    for point in range(len(ranks)):
        larger = max(sums[point] & COUNT, size - (sums[point] & COUNT))
        splitting += larger < size
        hope = (larger < size) & (larger <= most)
        hopeful += hope
        ranks[point] = larger * (1 - in_order) if hope else DONE
    return splitting, hopeful


@helper
def _next_query(sums: Array, ranks: Array) -> int:
    """Take the first query of least rank, or -1. Those that cut the same halves go with it."""
    least = DONE
    for point in range(len(ranks)):
        least = min(least, ranks[point])
    if least == DONE:
        return -1
    best = 0
    while ranks[best] != least:
        best += 1
    ones, zeros = sums[best], sums[-1] - sums[best]
    for point in range(len(ranks)):
        ranks[point] = DONE if sums[point] == ones or sums[point] == zeros else ranks[point]
    return best


@helper
def _key(
    sums: Array, twins: Array, bits: Array, labels: Array, order: Array, scratch: Array
) -> int:
    """A hash of the state once interchangeable variables are sorted by how they look in it.

    `twins[i]` is the first variable of i's class, `bits[i]` is all ones at the points with
    variable i set, and `labels` are equal at points that a symmetry can exchange. Variable i goes
    to place `order[i]`. The points that no longer split determine the state.
    """
    if len(twins) == 0:
        return mix(sums[-1])
    points, size = len(labels), sums[-1] & COUNT
    for point in range(points):
        count = sums[point] & COUNT
        scratch[point] = (count * count + labels[point]) * (count ^ labels[point])
    for i in range(len(twins)):
        look = 0
        for point in range(points):
            look += scratch[point] & bits[i, point]
        scratch[points + i] = look
    for i in range(len(twins)):
        order[i] = twins[i]
        for j in range(len(twins)):
            mine, other = scratch[points + i], scratch[points + j]
            order[i] += (twins[j] == twins[i]) & ((other < mine) | ((other == mine) & (j < i)))
    key = 0
    for point in range(points):
        if sums[point] & COUNT == 0 or sums[point] & COUNT == size:
            image = 0
            for i in range(len(twins)):
                image |= (2 << order[i]) & bits[i, point]
            key += mix(labels[point] + image + (sums[point] != 0))
    return key


@helper
def _entry(memo: Array, key: int) -> int:
    """The key's place in the memo. A new key takes the less valuable of two."""
    place: int = key & (len(memo) - 2)
    if memo[place, OWNER] == key:
        return place
    if memo[place + 1, OWNER] == key:
        return place + 1
    worth = max(memo[place, LOWER], memo[place, UPPER])
    if max(memo[place + 1, LOWER], memo[place + 1, UPPER]) < worth:
        place += 1
    memo[place, OWNER] = key
    memo[place, LOWER] = memo[place, UPPER] = memo[place, PROVED] = 0
    return place


@helper
def _disjoint(rows: Array, sums: Array, left: int, picks: Array, words: Array) -> bool:
    """Seek a centre, and more than `left` members that differ from it on disjoint points.

    The centre is the member nearest to the majority. Their numbers go to `picks`.
    """
    free = 0
    for word in range(words.shape[1]):
        words[0, word] = words[1, word] = 0
    for point in range(len(sums) - 1):
        count = sums[point] & COUNT
        words[0, point >> 6] |= (2 * count > len(rows)) << (point & 63)
        free += 0 < count < len(rows)
    for picked in range(left + 2):
        best, least = -1, COUNT
        for row in range(len(rows)):
            distance = shared = 0
            for word in range(words.shape[1]):
                difference = rows[row, word] ^ words[0, word]
                distance += popcount(np.uint64(difference))
                shared |= difference & words[1, word]
            if distance < least and shared == 0 and (distance > 0 or picked == 0):
                best, least = row, distance
        if picked > 0 and least * (left + 2 - picked) > free:
            return False
        picks[picked] = rows[best, -1]
        free -= least if picked else 0
        for word in range(words.shape[1]):
            if picked:
                words[1, word] |= rows[best, word] ^ words[0, word]
            else:
                words[0, word] = rows[best, word]
    return True


@Kernel
def play(
    control: Array,
    rows: Array,
    frames: Array,
    sums: Array,
    ranks: Array,
    orders: Array,
    twins: Array,
    bits: Array,
    labels: Array,
    memo: Array,
    picks: Array,
    cuts: NDArray[np.int16],
) -> None:
    """Go on until the root has its result (the level is then -1), the work is spent, or, in the
    mode PROVE, a state is lost. `cuts[i]` gets the point and height of the node between rows i and
    i + 1."""
    level, result, mode = control[LEVEL], control[RESULT], control[MODE]
    points = len(labels)
    scratch = np.empty(points + len(twins), np.int64)
    words = np.empty((2, rows.shape[1] - 1), np.int64)
    while level >= 0 and control[WORK] > 0:
        frame, left = frames[level], control[BUDGET] - level
        own, start, end = sums[level, frame[ANSWER]], frame[START], frame[END]
        if result == NEW:
            frame[KEY] = frame[TRIED] = 0
            result = OPEN
            if end - start == 1:
                result = 0
                continue
            control[WORK] -= 8 * points
            splitting, hopeful = _rank_queries(own, ranks[level], left, control[IN_ORDER])
            enough = min(splitting, end - start - 1)
            if hopeful == 0:
                result = NO_QUERY
            elif enough <= left:
                result = OPEN if mode == BUILD else enough
            else:
                frame[KEY] = _key(own, twins, bits, labels, orders[level], scratch) | 1
                entry = _entry(memo, frame[KEY])
                if memo[entry, PROVED if mode == PROVE else LOWER] > left:
                    result = RECALLED
                elif 0 < memo[entry, UPPER] <= left and mode != BUILD:
                    result = memo[entry, UPPER]
        elif result == OPEN:
            # A proof wants this bound first. A search tries its best query first.
            if frame[KEY] and frame[TRIED] == (0 if mode == PROVE else 1):
                control[WORK] -= 16 * (end - start) * rows.shape[1]
                if _disjoint(rows[start:end], own, left, picks, words):
                    result = DISJOINT
                    continue
            point = _next_query(own, ranks[level])
            if point < 0:
                result = NO_QUERY
                continue
            control[WORK] -= (end - start + 16) * (points + 16) // 4
            split = _partition(rows, start, end, point)
            frame[POINT], frame[SPLIT], frame[FIRST_HEIGHT] = point, split, -1
            frame[TRIED] += 1
            level, result = level + 1, NEW
            larger = 1 if end - split > split - start else 0
            _descend(frames, level, 1 - larger)
            add_up(rows, frames[level, START], frames[level, END], sums[level, 1 - larger])
            for point in range(points + 1):
                sums[level, larger, point] = own[point] - sums[level, 1 - larger, point]
            _descend(frames, level, larger)
        elif result < 0 and mode == PROVE and not control[REPORTED]:
            control[REPORTED] = 1
            break
        else:
            control[REPORTED] = 0
            if frame[KEY] and result != RECALLED:
                entry = _entry(memo, frame[KEY])
                if result >= 0:
                    memo[entry, UPPER] = min(result, memo[entry, UPPER] or result)
                else:
                    memo[entry, LOWER] = max(memo[entry, LOWER], left + 1)
                    memo[entry, PROVED] = left + 1 if mode == PROVE else memo[entry, PROVED]
            if level > 0 and result >= 0 and frames[level - 1, FIRST_HEIGHT] < 0:
                frames[level - 1, FIRST_HEIGHT], result = result, NEW
                _descend(frames, level, 1 - frame[ANSWER])
                continue
            level -= 1
            if level >= 0 and result < 0:
                result = OPEN
            elif level >= 0:
                result = 1 + max(result, frames[level, FIRST_HEIGHT])
                cuts[frames[level, SPLIT] - 1, 0] = frames[level, POINT]
                cuts[frames[level, SPLIT] - 1, 1] = result
    control[LEVEL], control[RESULT] = level, result


@helper
def _descend(frames: Array, level: int, answer: int) -> None:
    """Make this level's state the half of the state above that gives `answer`."""
    frames[level, ANSWER] = answer
    frames[level, START] = frames[level - 1, SPLIT if answer else START]
    frames[level, END] = frames[level - 1, END if answer else SPLIT]
