"""Random searches for light vectors. They prove nothing about the vectors that they miss."""

from functools import partial

import numpy as np

from anova_verify.algebra.arrays import unpack
from anova_verify.checker.replay.enumeration import Table, table_of
from anova_verify.checker.replay.systematic import Code
from anova_verify.runtime.jobs import pieces
from anova_verify.runtime.run import current, tick
from anova_verify.search.null_weight.space import Space

# Efforts are in about nanoseconds. A smaller one than COMPILED does not repay loading numba.
COMPILED = 5_000_000
SLICE = 100_000_000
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


class Hunter:
    """Keeps count of its effort, so that all its hunts together stay within the latest budget."""

    def __init__(self, space: Space) -> None:
        self._space, self._effort = space, 0.0
        self._walkers: list[Code] = []

    def lighter(self, below: int, budget: float) -> list[int] | None:
        """The support of the first vector lighter than `below` that it meets."""
        space = self._space
        while self._effort + space.elimination_cost <= budget:
            tick(f"looking for a vector lighter than {below}")
            if budget < COMPILED:
                self._effort += 2 * space.elimination_cost
                found = short_sums(space.random_code(), below, 1)
            else:
                found = self._walk(below, budget - self._effort)
            if found:
                return min(found, key=len)
        return None

    def _walk(self, below: int, budget: float) -> list[list[int]]:
        space = self._space
        k, r = space.dimension, space.redundancy
        round_cost = (2 + min(k, r) // 5) * (50 + k * (r // 64 + 2) // 3) + 2 * k * min(k, 500)
        rounds = 1 + int(min(budget / 4 + COMPILED / 10, SLICE) // round_cost)
        count = current().jobs if budget > 4 * SLICE else 1
        codes = (self._walkers + [space.code] * count)[:count]
        starts = list(zip(codes, space.random.integers(2**31, size=count).tolist(), strict=True))
        ends = [end for _, end in pieces(partial(_stroll, below, rounds), starts, threads=True)]
        self._effort += count * rounds * round_cost
        self._walkers = [code for code, _ in ends]
        return [support for _, support in ends if support]


def _stroll(below: int, rounds: int, start: tuple[Code, int]) -> tuple[Code, list[int]]:
    from anova_verify.search.null_weight.walk import walk

    code, seed = start
    rows, information, rest = _rows(code), code.information.copy(), code.rest.copy()
    found = walk(rows, information, rest, below, rounds, seed)
    code = Code(information, rest, unpack(rows.T[:-1], len(rest)))
    return code, code.support(found[found < len(information)]) if len(found) else []


def _rows(code: Code) -> Table:
    """The packed parity rows, and then a row of zeros that stands for no row."""
    return table_of(np.vstack([code.parity, np.zeros(len(code.rest), np.uint8)]))
