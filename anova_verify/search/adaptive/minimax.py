"""The minimax: can `budget` adaptive queries tell these members apart?

It keeps its own stack, so it can stop and go on.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.replay.compiled import Kernel, helper, popcount
from anova_verify.search.adaptive.memo import (
    LOWER,
    PROVED,
    UPPER,
    memo_entry,
    remember,
    symmetric_key,
)
from anova_verify.search.adaptive.states import (
    ANSWER,
    COUNT,
    END,
    HEAVIEST,
    HEIGHT,
    KEY,
    LIE,
    POINT,
    SLOT,
    START,
    SYMMETRY,
    TRIED,
    UNKNOWN,
    Array,
    contradict,
    descend,
    heaviest_answer,
    mix,
    next_answer,
    next_query,
    rank_queries,
)

Nodes = NDArray[np.int32]

# DECIDE only answers. BUILD also records a tree, so it visits every state of it. PROVE stops at
# each lost state for the caller to note, and trusts only the losses that it has reported.
DECIDE, BUILD, PROVE = range(3)
# The result of a state: the height of a tree for it, or why there is none, or not yet known.
NO_QUERY, DISJOINT, RECALLED, OPEN, NEW = range(-1, -6, -1)
# The control array. NODES counts those of the tree.
LEVEL, RESULT, BUDGET, MODE, WORK, PAUSE, IN_ORDER, NODES = range(8)
# PAUSE: why the caller is needed.
RUNNING, LOST, WANTS_SYMMETRY, FULL = range(4)
# With some queries left, and by a member's contradictions: how many runs it has after an answer
# that it contradicts, and how many more after its own.
BASE, GAIN = range(2)


class Problem(NamedTuple):
    rows: Array
    first: Array
    volumes: Array  # [queries left, BASE or GAIN, contradictions]
    rooms: Array  # With so many queries left, the runs that fit after each answer.
    twins: Array  # These three are for `symmetric_key`.
    bits: Array
    labels: Array


class Stack(NamedTuple):
    """From `frames` to `children`, each has a row for each level."""

    control: Array
    frames: Array
    sums: Array  # [level, SLOT, cell]
    ranks: Array  # For each query. It is DONE if it is not to be tried.
    signs: Array
    orders: Array  # Where `symmetric_key` has put each twin.
    children: Array  # For each answer, the node of its subtree.
    picks: Array  # For DISJOINT, the members.
    scratch: Array  # Room for `symmetric_key`,
    words: Array  # and for `_disjoint`.


@Kernel
def play(problem: Problem, stack: Stack, memo: Array, nodes: Nodes, recent: Nodes) -> None:
    """Go on until the WORK is spent, there is a PAUSE, or the root has its result (LEVEL is -1)."""
    rows, first, volumes, rooms, twins, bits, labels = problem
    control, frames, sums, ranks, signs, orders, children, picks, scratch, words = stack
    level, result, mode = control[LEVEL], control[RESULT], control[MODE]
    cells, errors = sums.shape[2] - 1, volumes.shape[2] - 1
    simple = errors == 0 and len(first) == cells + 1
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
            splitting, hopeful = rank_queries(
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
                    key = symmetric_key(own, twins, bits, labels, orders[level], scratch)
                frame[KEY] = key | 1
                entry = memo_entry(memo, frame[KEY])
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
            query = next_query(ranks[level], signs[level])
            if query < 0:
                result = NO_QUERY
                continue
            frame[POINT], frame[HEIGHT] = query, 0
            frame[ANSWER] = frame[HEAVIEST] = heaviest_answer(own, first, query)
            frame[TRIED] += 1
            for answer in range(children.shape[1] if mode == BUILD else 0):
                children[level, answer] = -1
            descend(rows, frames, sums, first, volumes[left - 1, GAIN], level)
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
                remember(memo, frame[KEY], result, left, mode == PROVE)
            if mode == BUILD and result > 0:
                node = _node(control, nodes, recent, frame, children[level])
            level -= 1
            if level < 0:
                control[NODES] = node
                break
            frame = frames[level]
            if errors:
                contradict(rows, frame, first, -LIE)
            if result < 0:
                result = OPEN
                continue
            children[level, frame[ANSWER]], frame[HEIGHT] = node, max(result, frame[HEIGHT])
            answer = next_answer(sums[level, frame[SLOT]], first, frame)
            if answer < 0:
                result = 1 + frame[HEIGHT]
                continue
            frame[ANSWER] = answer
            added = descend(rows, frames, sums, first, volumes[left, GAIN], level)
            control[WORK] -= added * cells // 4
            level, result = level + 1, NEW
    control[LEVEL], control[RESULT] = level, result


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
                distance += popcount(difference)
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
