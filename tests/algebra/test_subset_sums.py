from functools import reduce
from itertools import combinations
from operator import xor

import numpy as np
import pytest

from anova_verify.algebra import subset_sums


@pytest.mark.parametrize("size", range(1, 8))
def test_every_set_with_the_sum_is_met_once(size):
    generator = np.random.default_rng(size)
    keys = generator.integers(0, 2**64, 4, np.uint64)
    vectors = generator.integers(0, 2, (11, 4), np.uint8)
    words = subset_sums.fingerprints(vectors, keys)
    for target in range(3):
        sets = map(list, combinations(range(11), size))
        wanted = [s for s in sets if (vectors[s].sum(axis=0) % 2 == vectors[target]).all()]
        assert sorted(subset_sums.sums_equal_to(words[target], words, size)) == wanted


def test_sums_come_in_the_order_of_the_table():
    values = np.array([3, 9, 20, 77, 130, 0])
    table = subset_sums.subset_table(5, 3)
    sets = [tuple(row[row < 5]) for row in table]
    assert sorted(sets) == sorted(s for size in range(4) for s in combinations(range(5), size))
    wanted = [reduce(xor, values[list(s)], 0) for s in sets]
    assert np.concatenate(subset_sums.over_subsets(values[:5], 3)).tolist() == wanted
    assert subset_sums.sums_of(values, table).tolist() == wanted


def test_rows_with_a_word_in_common_are_paired():
    sums = np.array([[5, 6], [7, 8], [9, 5], [1, 2], [5, 8]], np.uint64)
    assert subset_sums.matching_rows(sums).tolist() == [[0, 2], [2, 4], [1, 4]]
