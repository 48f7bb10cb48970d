"""Members whose answers are close. `codes` has a row of numbered answers for each member."""

from collections.abc import Iterator

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.checker.core.fields import Numbers
from anova_verify.checker.core.session import Monitor

BLOCK_PAIRS = 2**18


def distance_blocks(codes: Numbers, tick: Monitor) -> Iterator[tuple[int, Numbers]]:
    """For some members from `start` on, on how many queries each differs from each before it.

    Other entries of a block are larger than any distance.
    """
    columns = np.ascontiguousarray(codes.T, np.min_scalar_type(codes.max(initial=0)))
    (size, width), start = codes.shape, 1
    while start < size:
        end = min(size, start + max(1, BLOCK_PAIRS // (start + 512)))
        distances = np.zeros((end - start, end), np.min_scalar_type(width + 1))
        for column in columns:
            tick("comparing members")
            distances += (column[start:end, None] != column[:end]).view(np.uint8)
        distances[np.arange(start, end)[:, None] <= np.arange(end)] = width + 1
        yield start, distances
        start = end


def close_pairs(
    codes: Numbers, most: int, enough: int, random: np.random.Generator, tick: Monitor
) -> Indices:
    """Up to `enough` random pairs that differ on at most `most` queries. None only if none does."""
    order = random.permutation(len(codes))
    if not most:
        hashes = codes @ random.integers(2**63, size=codes.shape[1])
        order = order[np.argsort(hashes[order], kind="stable")]
        places = np.flatnonzero(hashes[order[1:]] == hashes[order[:-1]])
        pairs = np.column_stack([order[places], order[places + 1]])
        pairs = pairs[random.permutation(len(pairs))[:enough]]
        return pairs.compress((codes[pairs[:, 0]] == codes[pairs[:, 1]]).all(axis=1), axis=0)
    found = [np.zeros((0, 2), np.intp)]
    for start, distances in distance_blocks(codes[order], tick):
        found.append(np.argwhere(distances <= min(most, codes.shape[1])) + np.array([start, 0]))
        if sum(map(len, found)) >= enough:
            break
    pairs = np.concatenate(found)
    return order[pairs[random.choice(len(pairs), min(enough, len(pairs)), replace=False)]]


def closest_pairs(codes: Numbers, count: int, tick: Monitor) -> Indices:
    """The `count` pairs that differ on fewest queries, the closest first."""
    pairs, apart = np.zeros((0, 2), np.intp), np.zeros(0, np.int32)
    for start, distances in distance_blocks(codes, tick):
        near = distances <= (apart[-1] if len(apart) == count else codes.shape[1])
        pairs = np.concatenate([pairs, np.argwhere(near) + np.array([start, 0])])
        apart = np.concatenate([apart, distances[near]])
        best = np.argsort(apart, kind="stable")[:count]
        pairs, apart = pairs[best], apart[best]
    return pairs
