from itertools import product

import numpy as np
import pytest

from anova_verify.model.errors import OutOfBudget
from anova_verify.solvers.ilp import least_cover


def rows_of(seed, height, width, density):
    rows = np.random.default_rng(seed).random((height, width)) < density
    return rows[rows.any(axis=1)].astype(np.uint8)


@pytest.mark.parametrize("seed", range(3))
def test_the_least_cover_is_that_of_brute_force(seed):
    rows = rows_of(seed, 25, 10, 0.3)
    least = min(sum(x) for x in product((0, 1), repeat=10) if (rows @ x).all())
    cover = least_cover(rows, 1, 0, effort=10)
    assert (cover.sum(), (rows @ cover).all()) == (least, True)


def test_effort_is_counted_and_not_timed():
    rows = rows_of(0, 300, 150, 0.05)
    first, second = (least_cover(rows, 1, 0, effort=0.1).tolist() for _ in range(2))
    assert first == second
    with pytest.raises(OutOfBudget):
        least_cover(rows, 1, 0, effort=0)
