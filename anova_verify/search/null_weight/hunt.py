"""Random searches for light vectors. They prove nothing about the vectors that they miss."""

from functools import partial

import numpy as np

from anova_verify.algebra.arrays import Words, pack, unpack
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.bits import Bits
from anova_verify.runtime.jobs import map_jobs
from anova_verify.runtime.run import tick
from anova_verify.search.null_weight.space import Space
from anova_verify.search.null_weight.walk import walk
from anova_verify.search.work import SECOND, Work

# A turn shorter than WALKING does not repay loading numba. A walker stops after a STROLL of work.
WALKING = SECOND / 500
STROLL = SECOND / 10
MOST_WALKERS = 16
MOST_PAIRS = 2**17


def short_sums(code: Code, below: int, most: int) -> list[list[int]]:
    """The supports of the `most` lightest sums of one or two rows, if lighter than `below`."""
    rows, k = _rows(code), len(code.information)
    if k * k * len(rows) <= 2 * MOST_PAIRS:
        first, second = np.nonzero(np.arange(k)[:, None] < np.arange(k + 1))
    else:
        first, second = np.arange(k), np.full(k, k)
    ones = np.bitwise_count(rows.take(first, axis=1) ^ rows.take(second, axis=1))
    weights = ones.sum(axis=0, dtype=np.intp) + 1 + (second < k)
    light = np.flatnonzero(weights < below)
    light = light[np.argsort(weights[light], kind="stable")[:most]]
    return [code.support([row for row in (first[i], second[i]) if row < k]) for i in light]


def light_vectors(matrix: Bits, below: int) -> list[tuple[int, ...]]:
    """Supports of null vectors lighter than `below`, lightest first. It may miss any of them."""
    space = Space(matrix, generator=False)
    codes = [space.code, *(space.random_code() for _ in range(3))]
    found = {tuple(support) for code in codes for support in short_sums(code, below, 200)}
    return sorted(found, key=lambda support: (len(support), support))


class Hunter:
    """Its walkers go on from where the last turn left them."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._walkers: list[Code] = []

    def lighter(self, below: int, work: Work) -> list[int]:
        """The support of a vector lighter than `below`, unless the turn ends first."""
        space = self._space
        while True:
            tick(f"looking for a vector lighter than {below}")
            if work.left < WALKING and not self._walkers:
                work.spend(2 * space.elimination_cost)
                found = short_sums(space.random_code(), below, 1)
            else:
                found = self._walk(below, work)
            if found:
                return min(found, key=len)

    def _walk(self, below: int, work: Work) -> list[list[int]]:
        space = self._space
        k, r = space.dimension, space.redundancy
        round_cost = (2 + min(k, r) // 5) * (50 + k * (r // 64 + 2) // 3) + 2 * k * min(k, 500)
        rounds = 1 + int(min(work.left / 4 + WALKING / 4, STROLL) // round_cost)
        count = max(1, int(min(work.left / (2 * STROLL), MOST_WALKERS)))
        work.spend(count * rounds * round_cost)
        codes = (self._walkers + [space.code] * count)[:count]
        starts = zip(codes, space.random.integers(2**31, size=count).tolist(), strict=True)
        ends = list(map_jobs(partial(_stroll, below, rounds), starts, threads=True))
        self._walkers[:count] = [code for code, _ in ends]
        return [support for _, support in ends if support]


def _stroll(below: int, rounds: int, start: tuple[Code, int]) -> tuple[Code, list[int]]:
    code, seed = start
    rows, information, rest = _rows(code), code.information.copy(), code.rest.copy()
    found = walk.compiled(rows, information, rest, below, rounds, seed)
    code = Code(information, rest, unpack(rows.T[:-1], len(rest)))
    return code, code.support(found[found < len(information)]) if len(found) else []


def _rows(code: Code) -> Words:
    """The packed parity rows, limb by limb, and then a row of zeros that stands for no row."""
    rows = np.vstack([code.parity, np.zeros(len(code.rest), np.uint8)])
    return np.ascontiguousarray(pack(rows).T)
