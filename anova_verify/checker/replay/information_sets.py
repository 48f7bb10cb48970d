"""Try every pattern of a few ones on an information set. docs/rules/null-weight.md has the proof.

A pattern is a set of rows of the parity matrix. It is *light* if their sum has at most `slack`
ones. Its lowest rows are its *tail*, whose sums are kept in a table, and the others its *head*.

A light sum is zero on one of any slack + 1 disjoint *windows* of columns, and there its tail and
its head agree. So for each window, a head need only be compared with the tails that agree with it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from math import comb

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.compiled import Kernel, helper, popcount
from anova_verify.checker.replay.sums import Tally, Words, limbs_of, share, subset, sums
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.errors import within

Keys = NDArray[np.uint16]
Places = NDArray[np.int32]

MAX_PATTERNS = 2**55

# These change the time, and never the verdict.
TABLE_WORDS = 2**24
PAIRS_A_STEP = 64
STEPS_A_PIECE = 2**19


@dataclass(frozen=True, order=True)
class Split:
    """The rows in a tail and the columns in a window. A single window of none skips nothing."""

    steps: int
    tail: int
    windows: int
    width: int


def split_of(k: int, r: int, size: int, slack: int) -> Split:
    """The split with the fewest steps. A step is a head, two tails, or a run of pairs."""
    splits, limbs = [], r // 64 + 1
    for tail in range(size):
        tails, heads = comb(k - size + tail, tail), comb(k - tail, size - tail)
        width = min(r // (slack + 1), (tails // k).bit_length(), 16)
        for windows, bits in ((1, 0), (slack + 1, width)):
            if tail <= 1 or tails * (limbs + windows) <= TABLE_WORDS:
                pairs = (comb(k, size) >> bits) * min(limbs, 1 + slack // 20)
                steps = windows * (tails // 2 + heads + pairs // PAIRS_A_STEP)
                splits.append(Split(steps, tail, windows, bits))
    return min(splits)


def scan(
    session: Session, codes: Sequence[Code], depths: Sequence[int], heaviest: int, tally: Tally
) -> None:
    """Meet each word of weight up to `heaviest` that has at most its depth of ones on a set."""
    k, r = codes[0].parity.shape
    levels = sorted((size, i) for i, depth in enumerate(depths) for size in range(1, depth + 1))
    within("patterns to try", sum(comb(k, size) for size, _ in levels), MAX_PATTERNS)
    splits = [split_of(k, r, size, heaviest - size) for size, _ in levels]
    # Python pays for each pair that it compares, however they fall into runs.
    steps = sum(
        20 * split.steps + 2 * split.windows * (comb(k, size) >> split.width)
        for (size, _), split in zip(levels, splits, strict=True)
    )
    if _compare.counted(steps) is _compare.plain:
        steps = 0
    for (size, i), split in zip(levels, splits, strict=True):
        scan_level(session, codes[i], size, heaviest - size, split, steps, tally)


def scan_level(
    session: Session, code: Code, size: int, slack: int, split: Split, job_steps: int, tally: Tally
) -> None:
    """Meet each light pattern of `size` rows that is a word."""
    k, tail, head_size = len(code.parity), split.tail, size - split.tail
    rows = limbs_of(code.parity)
    weighed = len(rows)  # Any further limbs hold the observables.
    if code.flips is not None:
        rows = np.vstack([rows, limbs_of(code.flips)])
    windows = code.parity[:, : split.windows * split.width].reshape(k, split.windows, split.width)
    row_keys = np.ascontiguousarray((windows @ 2 ** np.arange(split.width)).T, np.uint16)

    last = k - head_size  # No head starts after this row.
    tails, tail_keys = sums(rows[:, :last], tail), sums(row_keys[:, :last], tail)
    below = np.array([comb(m, tail) for m in range(last + 1)])
    heads = comb(k - tail, head_size)
    at_once = max(1, heads * split.windows * STEPS_A_PIECE // split.steps)
    grouped, origins = np.empty_like(tails), np.empty(tails.shape[1], np.int32)
    ends = np.empty((last + 2, 2**split.width), np.int32)
    compare = partial(_compare.sized(job_steps), rows, weighed, grouped, ends, tail, slack)

    def scan_piece(keys: Keys, piece: int) -> None:
        first = subset(piece * at_once, head_size, k - tail)
        head = np.array([*(tail + row for row in first), k + 1])
        weights = np.empty(tails.shape[1], np.int64)
        count, place = compare(keys, head, min(at_once, heads - piece * at_once), 0, weights)
        while count:
            tally.meet(code.support([*subset(int(origins[place]), tail, k), *head[:-1]]))
            session.tick("counting")
            count, place = compare(keys, head, count, place + 1, weights)

    for keys, keys_of_tails in zip(row_keys, tail_keys, strict=True):
        _group.sized(job_steps)(tails, keys_of_tails, below, grouped, origins, ends)
        share(session, partial(scan_piece, keys), -(-heads // at_once), f"sums of {size} rows")


@Kernel
def _group(
    tails: Words, keys: Keys, below: Words, grouped: Words, origins: Places, ends: Places
) -> None:
    """Group the tails by their key, which is their value on the window.

    Those with a given key that lie below row m go to the places ends[0, key] to ends[m + 1, key].
    `origins` says where each came from.
    """
    for key in range(ends.shape[1]):
        ends[1, key] = 0
    for key in keys:
        ends[1, key] += 1
    start = 0
    for key in range(ends.shape[1]):
        ends[0, key] = start
        start += ends[1, key]
    place = 0
    for m in range(len(below)):
        for key in range(ends.shape[1]):
            ends[m + 1, key] = ends[m, key]
        while place < below[m]:
            key = keys[place]
            for limb in range(len(tails)):
                grouped[limb, ends[m + 1, key]] = tails[limb, place]
            origins[ends[m + 1, key]] = place
            ends[m + 1, key] += 1
            place += 1


@Kernel
def _compare(
    rows: Words,
    weighed: int,
    grouped: Words,
    ends: Places,
    lowest: int,
    slack: int,
    keys: Keys,
    head: Words,
    count: int,
    resume: int,
    weights: Words,
) -> tuple[int, int]:
    """Compare `count` heads, from this one on, with each tail below that has the same key.

    It stops at a tail that makes `head` a light word, and returns the heads left and the tail's
    place. The first head skips the places below `resume`. `head` ends with a sentinel.
    """
    for left in range(count, 0, -1):
        key = 0
        for j in range(len(head) - 1):
            key ^= keys[head[j]]
        start, stop = max(ends[0, key], resume), ends[head[0] + 1, key]
        for limb in range(weighed):
            word, least, run = _sum(rows, limb, head), slack + 1, grouped[limb, start:stop]
            for i in range(len(run)):
                weights[i] = popcount(run[i] ^ word) + (weights[i] if limb else 0)
                least = min(least, weights[i])
            if least > slack:
                break
        else:
            for place in range(start, stop):
                if weights[place - start] <= slack:
                    is_word = weighed == len(rows)
                    for limb in range(weighed, len(rows)):
                        is_word |= grouped[limb, place] != _sum(rows, limb, head)
                    if is_word:
                        return left, place
        _advance(head, lowest)
        resume = 0
    return 0, 0


@helper
def _sum(rows: Words, limb: int, head: Words) -> int:
    """One limb of the sum of the head's rows."""
    word = 0
    for j in range(len(head) - 1):
        word ^= rows[limb, head[j]]
    return word


@helper
def _advance(head: Words, lowest: int) -> None:
    """Move to the next set of rows from `lowest` on."""
    j = 0
    while head[j] + 1 == head[j + 1]:
        head[j] = lowest + j
        j += 1
    head[j] += 1
