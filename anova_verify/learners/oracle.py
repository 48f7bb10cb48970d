"""Oracles: callables from an (n, d) array of points to n answers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import Words, as_vector, unpack
from anova_verify.algebra.integers import Integers, as_integers
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.bits import Bits
from anova_verify.model.errors import InputError, brief

Oracle = Callable[[Integers], Any]

# 8 MB of int64, which stays in the last cache.
BATCH_CELLS = 2**20


class Counted:
    """A user's Boolean oracle: it gets integers, its answers are checked, its `queries` counted."""

    def __init__(self, oracle: Oracle) -> None:
        if not callable(oracle):
            raise InputError(f"the oracle must be callable, not {brief(oracle)}")
        self._oracle = oracle
        self.queries = 0

    def __call__(self, points: Bits) -> Bits:
        self.queries += len(points)
        # A polynomial would only turn the integers back into bits.
        answers = self._oracle(points if type(self._oracle) is Polynomial else as_integers(points))
        return as_vector(answers, len(points), "the oracle's answers").copy()


def ask(oracle: Callable[[Bits], Bits], points: Words, d: int) -> Bits:
    """The answers at packed points, which are unpacked a batch at a time."""
    answers = np.empty(len(points), np.uint8)
    step = BATCH_CELLS // max(d, 1)
    for start in range(0, len(points), step):
        answers[start : start + step] = oracle(unpack(points[start : start + step], d))
    return answers
