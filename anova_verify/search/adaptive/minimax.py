"""The compiled minimax: can `budget` adaptive queries tell these members apart?

A *cell* is an answer other than 0 to some query: query q has those from `first[q]` up to
`first[q + 1]`. A member is a row of words: a bit for each cell that it gives, then its *tag*, which
is its number and the answers that it has contradicted. A state is a run of rows, which a query
reorders in place. The search keeps its own stack, so it can stop and go on.

Hashes stand in for sets. A collision could only spoil a proof, which the checker would reject.
They overflow on purpose, so these kernels are always compiled.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper, popcount

Array = NDArray[np.int64]
Nodes = NDArray[np.int32]

# DECIDE only answers. BUILD also records a tree, so it visits every state of it. PROVE stops at
# each lost state for the caller to note, and trusts only the losses that it has reported.
DECIDE, BUILD, PROVE = range(3)
# The result of a state: the height of a tree for it, or why there is none, or not yet known.
NO_QUERY, DISJOINT, RECALLED, OPEN, NEW = range(-1, -6, -1)
# A frame of the stack. Its sums are in SLOT. The level below is after ANSWER to POINT, and without
# wrong answers the rows from SPLIT on wait for their turn.
START, END, SLOT, KEY, POINT, ANSWER, HEAVIEST, SPLIT, HEIGHT, TRIED, SYMMETRY = range(11)
# SYMMETRY: the caller may know some, has struck out the queries that they make equal, or has none.
UNKNOWN, USED, NONE = range(3)
# The control array. NODES counts those of the tree.
LEVEL, RESULT, BUDGET, MODE, WORK, PAUSE, IN_ORDER, NODES = range(8)
# PAUSE: why the caller is needed.
RUNNING, LOST, WANTS_SYMMETRY, FULL = range(4)
# An entry of the memo.
OWNER, LOWER, UPPER, PROVED = range(4)
# With some queries left, and by a member's contradictions: how many runs it has after an answer
# that it contradicts, and how many more after its own.
BASE, GAIN = range(2)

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
def _contradict(rows: Array, frame: Array, first: Array, change: int) -> None:
    """Count the frame's answer against the members that do not give it, or take that back."""
    low, high = first[frame[POINT]], first[frame[POINT] + 1]
    for row in range(frame[START], frame[END]):
        rows[row, -1] += change * (1 - _gives(rows, row, low, high, frame[ANSWER]))


@helper
def _rank_queries(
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
def _next_query(ranks: Array, signs: Array) -> int:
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
def _heaviest(sums: Array, first: Array, query: int) -> int:
    best, most = 0, -1
    for answer in range(first[query + 1] - first[query] + 1):
        weight = _weight(sums, first, query, answer)
        if weight and weight & COUNT > most:
            best, most = answer, weight & COUNT
    return best


@helper
def _next_answer(sums: Array, first: Array, frame: Array) -> int:
    """After the heaviest come the other answers that some member gives, in order. Then -1."""
    query, done = frame[POINT], -1 if frame[ANSWER] == frame[HEAVIEST] else frame[ANSWER]
    for answer in range(done + 1, first[query + 1] - first[query] + 1):
        if answer != frame[HEAVIEST] and _weight(sums, first, query, answer):
            return answer
    return -1


@helper
def _descend(
    rows: Array, frames: Array, sums: Array, first: Array, gains: Array, level: int
) -> int:
    """Make the next level the state after this level's answer. Returns the rows added up."""
    frame, child, own = frames[level], frames[level + 1], sums[level, frames[level, SLOT]]
    start, end, query, answer = frame[START], frame[END], frame[POINT], frame[ANSWER]
    child[SYMMETRY] = NONE if frame[SYMMETRY] == NONE else UNKNOWN
    if len(gains) > 1:
        _contradict(rows, frame, first, LIE)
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


@helper
def _node(control: Array, nodes: Nodes, recent: Nodes, frame: Array, children: Array) -> int:
    """The number of the frame's node: a new one, unless an equal one is remembered.

    A row of `nodes` is the height, the query and the children. An answer that no member gives leads
    where the heaviest does, since it leaves less to tell apart.
    """
    key = frame[POINT]
    for answer in range(len(children)):
        if children[answer] < 0:
            children[answer] = children[frame[HEAVIEST]]
        key = mix(key) + children[answer]
    place = mix(key) & (len(recent) - 1)
    known = recent[place] > 0 and nodes[recent[place], 1] == frame[POINT]
    for answer in range(len(children)):
        known = known and nodes[recent[place], 2 + answer] == children[answer]
    if not known:
        control[NODES] += 1
        recent[place] = new = control[NODES]
        nodes[new, 0], nodes[new, 1] = 1 + frame[HEIGHT], frame[POINT]
        for answer in range(len(children)):
            nodes[new, 2 + answer] = children[answer]
    return int(recent[place])


@helper
def _key(
    sums: Array, twins: Array, bits: Array, labels: Array, order: Array, scratch: Array
) -> int:
    """A hash of the state once interchangeable variables are sorted by how they look in it.

    `twins[i]` is the first variable of i's class, `bits[i]` is all ones at the points with
    variable i set, and `labels` are equal at points that a symmetry can exchange. Variable i goes
    to place `order[i]`. The points that no longer split determine the state.
    """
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
    first: Array,
    volumes: Array,
    rooms: Array,
    frames: Array,
    sums: Array,
    ranks: Array,
    signs: Array,
    orders: Array,
    twins: Array,
    bits: Array,
    labels: Array,
    memo: Array,
    picks: Array,
    children: Array,
    nodes: Nodes,
    recent: Nodes,
) -> None:
    """Go on until the root has its result (the level is then -1), the work is spent, or there is a
    PAUSE. With `left` queries, `rooms[left]` runs fit after each answer."""
    level, result, mode = control[LEVEL], control[RESULT], control[MODE]
    cells, errors = sums.shape[2] - 1, volumes.shape[2] - 1
    simple = errors == 0 and len(first) == cells + 1
    scratch = np.empty(cells + len(twins), np.int64)
    words = np.empty((2, rows.shape[1] - 1), np.int64)
    reported, control[PAUSE] = control[PAUSE] == LOST, RUNNING
    while level >= 0 and control[WORK] > 0:
        frame, left = frames[level], control[BUDGET] - level
        own, start, end = sums[level, frame[SLOT]], frame[START], frame[END]
        if result == NEW:
            frame[KEY] = frame[TRIED] = 0
            result = OPEN
            if end - start == 1:
                result = 0
                continue
            control[WORK] -= (8 if simple else 3) * cells
            most, lives = rooms[left], end - start
            for row in range(start, end if errors else start):
                most -= volumes[left, BASE, rows[row, -1] >> 32]
                lives += errors - (rows[row, -1] >> 32)
            splitting, hopeful = _rank_queries(
                own, first, ranks[level], signs[level], most, control[IN_ORDER]
            )
            # Each query that splits costs some member a life.
            enough = lives - 1 if errors else min(splitting, lives - 1)
            if hopeful == 0:
                result = NO_QUERY
            elif enough <= left:
                result = OPEN if mode == BUILD else enough
            else:
                key = mix(own[-1] & ~COUNT | end - start)
                if len(twins):
                    key = _key(own, twins, bits, labels, orders[level], scratch)
                frame[KEY] = key | 1
                entry = _entry(memo, frame[KEY])
                if memo[entry, PROVED if mode == PROVE else LOWER] > left:
                    result = RECALLED
                elif 0 < memo[entry, UPPER] <= left and mode != BUILD:
                    result = memo[entry, UPPER]
        elif result == OPEN:
            # A proof wants this bound first. A search tries its best query first.
            if simple and frame[KEY] and frame[TRIED] == (0 if mode == PROVE else 1):
                control[WORK] -= 16 * (end - start) * rows.shape[1]
                if _disjoint(rows[start:end], own, left, picks, words):
                    result = DISJOINT
                    continue
            if frame[TRIED] == 1 and frame[SYMMETRY] == UNKNOWN and left > 2:
                control[PAUSE] = WANTS_SYMMETRY
                break
            query = _next_query(ranks[level], signs[level])
            if query < 0:
                result = NO_QUERY
                continue
            frame[POINT], frame[HEIGHT] = query, 0
            frame[ANSWER] = frame[HEAVIEST] = _heaviest(own, first, query)
            frame[TRIED] += 1
            for answer in range(children.shape[1] if mode == BUILD else 0):
                children[level, answer] = -1
            _descend(rows, frames, sums, first, volumes[left - 1, GAIN], level)
            control[WORK] -= (end - start + 16) * (cells + 16) // 4
            level, result = level + 1, NEW
        elif result < 0 and mode == PROVE and not reported:
            control[PAUSE] = LOST
            break
        elif control[NODES] + 1 == len(nodes):
            control[PAUSE] = FULL
            break
        else:
            reported, node = False, 0
            if frame[KEY] and result != RECALLED:
                _remember(memo, frame[KEY], result, left, mode)
            if mode == BUILD and result > 0:
                node = _node(control, nodes, recent, frame, children[level])
            level -= 1
            if level < 0:
                control[NODES] = node
                break
            frame = frames[level]
            if errors:
                _contradict(rows, frame, first, -LIE)
            if result < 0:
                result = OPEN
                continue
            children[level, frame[ANSWER]], frame[HEIGHT] = node, max(result, frame[HEIGHT])
            answer = _next_answer(sums[level, frame[SLOT]], first, frame)
            if answer < 0:
                result = 1 + frame[HEIGHT]
                continue
            frame[ANSWER] = answer
            added = _descend(rows, frames, sums, first, volumes[left, GAIN], level)
            control[WORK] -= added * cells // 4
            level, result = level + 1, NEW
    control[LEVEL], control[RESULT] = level, result


@helper
def _remember(memo: Array, key: int, result: int, left: int, mode: int) -> None:
    entry = _entry(memo, key)
    if result >= 0:
        memo[entry, UPPER] = min(result, memo[entry, UPPER] or result)
    else:
        memo[entry, LOWER] = max(memo[entry, LOWER], left + 1)
        memo[entry, PROVED] = left + 1 if mode == PROVE else memo[entry, PROVED]
