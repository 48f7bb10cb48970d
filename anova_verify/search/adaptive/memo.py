"""What the minimax remembers of the states that it has decided."""

import numpy as np

from anova_verify.checker.replay.compiled import helper
from anova_verify.search.adaptive.states import COUNT, Array, mix

# An entry: the state's key, bounds on its queries, and the lower bound that has a written proof.
OWNER, LOWER, UPPER, PROVED = range(4)


def enlarged(memo: Array, size: int) -> Array:
    """The same entries among `size`, which is a larger power of two."""
    larger, used = np.zeros((size, 4), np.int64), np.flatnonzero(memo[:, OWNER])
    larger[memo[used, OWNER] & (size - 2) | used & 1] = memo[used]
    return larger


@helper
def memo_entry(memo: Array, key: int) -> int:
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
def remember(memo: Array, key: int, result: int, left: int, proving: bool) -> None:
    entry = memo_entry(memo, key)
    if result >= 0:
        memo[entry, UPPER] = min(result, memo[entry, UPPER] or result)
    else:
        memo[entry, LOWER] = max(memo[entry, LOWER], left + 1)
        memo[entry, PROVED] = left + 1 if proving else memo[entry, PROVED]


@helper
def symmetric_key(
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
