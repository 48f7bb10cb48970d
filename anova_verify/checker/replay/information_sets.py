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
from anova_verify.checker.replay.sums import LighterVector, Words, share, subset, sums
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.errors import within

Keys = NDArray[np.uint16]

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


def scan(session: Session, codes: Sequence[Code], depths: Sequence[int], heaviest: int) -> None:
    """No pattern of at most its depth, on any set, may give a word of weight up to `heaviest`."""
    k, r = codes[0].parity.shape
    levels = sorted((size, i) for i, depth in enumerate(depths) for size in range(1, depth + 1))
    within("patterns to try", sum(comb(k, size) for size, _ in levels), MAX_PATTERNS)
    splits = [split_of(k, r, size, heaviest - size) for size, _ in levels]
    steps = 4 * PAIRS_A_STEP * sum(split.steps for split in splits)
    for (size, i), split in zip(levels, splits, strict=True):
        scan_level(session, codes[i], size, heaviest - size, split, steps)


def scan_level(
    session: Session, code: Code, size: int, slack: int, split: Split, job_steps: int
) -> None:
    """No pattern of `size` rows may be light."""
    (k, r), tail, head_size = code.parity.shape, split.tail, size - split.tail
    packed = np.zeros((k, 8 * (r // 64 + 1)), np.uint8)
    packed[:, : -(-r // 8)] = np.packbits(code.parity, axis=1)
    rows = np.ascontiguousarray(packed.view(np.int64).T)
    windows = code.parity[:, : split.windows * split.width].reshape(k, split.windows, split.width)
    row_keys = np.ascontiguousarray((windows @ 2 ** np.arange(split.width)).T, np.uint16)

    last = k - head_size  # No head starts after this row.
    tails, tail_keys = sums(rows[:, :last], tail), sums(row_keys[:, :last], tail)
    below = np.array([comb(m, tail) for m in range(last + 1)])
    heads = comb(k - tail, head_size)
    at_once = max(1, heads * split.windows * STEPS_A_PIECE // split.steps)
    grouped, ends = np.empty_like(tails), np.empty((last + 2, 2**split.width), np.int32)

    def scan_piece(keys: Keys, piece: int) -> None:
        first = subset(piece * at_once, head_size, k - tail)
        head = np.array([*(tail + row for row in first), k + 1])
        count = min(at_once, heads - piece * at_once)
        weights = np.empty(tails.shape[1], np.int64)
        place = _compare.sized(job_steps)(
            rows, keys, grouped, ends, tail, head, count, slack, weights
        )
        if place >= 0:  # Of the tails with this sum, the first lies below the head too.
            original = (tails == grouped[:, [place]]).all(axis=0).argmax()
            raise LighterVector(code.support([*subset(int(original), tail, k), *head[:-1]]))

    for keys, keys_of_tails in zip(row_keys, tail_keys, strict=True):
        _group.sized(job_steps)(tails, keys_of_tails, below, grouped, ends)
        share(session, partial(scan_piece, keys), -(-heads // at_once), f"sums of {size} rows")


@Kernel
def _group(tails: Words, keys: Keys, below: Words, grouped: Words, ends: NDArray[np.int32]) -> None:
    """Group the tails by their key, which is their value on the window.

    Those with a given key that lie below row m go to the places ends[0, key] to ends[m + 1, key].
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
            ends[m + 1, key] += 1
            place += 1


@Kernel
def _compare(
    rows: Words,
    keys: Keys,
    grouped: Words,
    ends: NDArray[np.int32],
    lowest: int,
    head: Words,
    count: int,
    slack: int,
    weights: Words,
) -> int:
    """Compare `count` heads, from this one on, with each tail below that has the same key.

    The result is the place of a tail that makes `head` light, or -1. `head` ends with a sentinel.
    """
    for _ in range(count):
        key = 0
        for j in range(len(head) - 1):
            key ^= keys[head[j]]
        start, stop = ends[0, key], ends[head[0] + 1, key]
        for limb in range(len(rows)):
            word = 0
            for j in range(len(head) - 1):
                word ^= rows[limb, head[j]]
            least, run = slack + 1, grouped[limb, start:stop]
            for i in range(len(run)):
                weights[i] = popcount(run[i] ^ word) + (weights[i] if limb else 0)
                least = min(least, weights[i])
            if least > slack:
                break
        else:
            while weights[stop - start - 1] > slack:
                stop -= 1
            return int(stop - 1)
        _advance(head, lowest)
    return -1


@helper
def _advance(head: Words, lowest: int) -> None:
    """Move to the next set of rows from `lowest` on."""
    j = 0
    while head[j] + 1 == head[j + 1]:
        head[j] = lowest + j
        j += 1
    head[j] += 1
