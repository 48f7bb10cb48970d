from fractions import Fraction

import numpy as np
import pytest

from anova_verify.algebra.arrays import cube
from anova_verify.algebra.transforms import fourier, fourier_terms, mobius
from anova_verify.checker.replay import compiled
from anova_verify.model.errors import InputError


def by_axes(table, matrix):
    """The same 2 x 2 matrix applied to every variable."""
    values = table.astype(np.int64)
    for i in range(len(table).bit_length() - 1):
        values = (np.array(matrix) @ values.reshape(-1, 2, 1 << i)).ravel()
    return values


@pytest.mark.parametrize("d", range(7))
def test_transforms_meet_their_definitions(d):
    table = np.random.default_rng(d).integers(0, 2, 1 << d)
    points = cube(d).astype(int)
    for mask, chosen in enumerate(points.astype(bool)):
        assert mobius(table)[mask] == table[~points[:, ~chosen].any(axis=1)].sum() % 2
        assert fourier(table)[mask] == (2 * table - 1) @ (2 * points[:, chosen] - 1).prod(axis=1)


@pytest.mark.parametrize("d", [7, 8, 11, 12, 13, 14, 16, 17, 18, 19])
def test_blocked_transforms_agree_with_a_plain_product(d):
    random = np.random.default_rng(d).integers(0, 2, 1 << d)
    for table in (random, np.ones(1 << d, int)):
        assert np.array_equal(mobius(table), by_axes(table, [[1, 0], [1, 1]]) % 2)
        assert np.array_equal(fourier(table), by_axes(2 * table - 1, [[1, 1], [-1, 1]]))


def test_interpreted_and_compiled_kernels_agree(monkeypatch):
    table = np.random.default_rng(0).integers(0, 2, 1 << 13)
    results = []
    for steps in (10**18, 0):
        monkeypatch.setattr(compiled, "INTERPRETED_STEPS", steps)
        results.append((mobius(table).tolist(), fourier(table).tolist()))
    assert results[0] == results[1]


def test_fourier_terms_of_majority():
    half = Fraction(1, 2)
    assert fourier_terms("00010111") == {(0,): half, (1,): half, (2,): half, (0, 1, 2): -half}


@pytest.mark.parametrize(
    ("table", "message"), [([0, 1, 1], "power of two"), ([], "power of two"), ([1, -1], "not -1")]
)
def test_what_is_no_table_is_refused(table, message):
    for transform in (mobius, fourier):
        with pytest.raises(InputError, match=message):
            transform(table)
