"""Inputs for the questions about a subspace or a coset."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse

from anova_verify.algebra.gf2 import null_space
from anova_verify.model.bits import Bits
from anova_verify.model.sparse import Sparse


def planted_cases(count: int, seed: int) -> Iterator[tuple[Bits, dict[str, Any]]]:
    """A matrix, and the keywords of `null_weight`.

    The code has two planted light vectors. The lighter is in the subspace, if there is one.
    """
    random = np.random.default_rng(seed)
    for case in range(count):
        length, generator = int(random.integers(8, 15)), case % 3 == 0
        planted = np.zeros((2, length), np.uint8)
        for vector, weight in zip(planted, sorted(random.integers(1, 6, 2)), strict=True):
            vector[random.choice(length, weight, replace=False)] = 1
        checks = _sums(null_space(planted), int(random.integers(4, length + 3)), random)
        basis = null_space(checks)
        inside = np.vstack([planted[:1], _sums(basis, int(random.integers(3)), random)])
        vector = random.integers(2, size=length, dtype=np.uint8)
        syndrome = checks @ vector % 2 if case % 5 else random.integers(2, size=len(checks))
        given = [
            {"outside": inside},
            {"observables": _sums(null_space(inside), int(random.integers(1, 4)), random)},
            {"outside": planted[:1]},
            {"coset": vector} if generator else {"syndrome": syndrome},
        ][case % 4]
        yield basis if generator else checks, {"generator": generator, **given}


def small_css(random: np.random.Generator) -> tuple[Bits, Bits]:
    length = int(random.integers(6, 15))
    hx = random.integers(2, size=(random.integers(2, length // 2 + 1), length), dtype=np.uint8)
    return hx, _sums(null_space(hx), length - len(hx) - int(random.integers(2)), random)


def _sums(rows: Bits, count: int, random: np.random.Generator) -> Bits:
    return np.asarray((random.random((count, len(rows))) < 0.4) @ rows % 2, np.uint8)


def repeat_accumulate(length: int, random: np.random.Generator) -> Any:
    """Checks of rate 1/2 in the shape of DVB-S2's: columns of weight 8 and 3, then a staircase."""
    half = length // 2
    weights = np.where(np.arange(half) < 0.4 * half, 8, 3)
    rows = np.append(random.permutation(weights.sum()) % half, [*range(half), *range(1, half)])
    stairs = half + np.append(np.arange(half), np.arange(half - 1))
    ones = Sparse.from_ones(half, length, rows, np.append(np.arange(half).repeat(weights), stairs))
    return scipy.sparse.csr_array((np.ones(len(ones.items)), ones.items, ones.edges), ones.shape)
