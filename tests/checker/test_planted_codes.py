"""A bound that is one too high must meet the code's one light word, wherever that lies."""

import numpy as np
import pytest

from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.information_sets import scan_level, split_of
from anova_verify.checker.replay.sums import LighterVector, Tally
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import Rejected
from tests.support.certificates import accepted, stating


def claim(matrix, generator, weight, **proof):
    question = NullWeight(matrix.shape[1], to_strings(matrix), generator)
    answer = {"status": "unknown", "lower": weight, "upper": None}
    return accepted(stating(question, answer, lower={"weight": weight, **proof}))


def met(matrix, generator, weight, **proof):
    with pytest.raises(LighterVector) as rejection:
        claim(matrix, generator, weight, **proof)
    return rejection.value.counterexample


def plant(vectors, chosen):
    """Make the chosen vectors add up to zero."""
    vectors[chosen[0]] ^= np.bitwise_xor.reduce(vectors[chosen])


def places(random, count, size):
    """The first few, the last few, and two random choices."""
    drawn = [sorted(random.choice(count, size, replace=False).tolist()) for _ in range(2)]
    return [list(range(size)), list(range(count - size, count)), *drawn]


@pytest.mark.parametrize(
    ("k", "r", "size", "slack", "even"),
    [
        (370, 64, 2, 1, True),
        (75, 65, 3, 3, True),
        (80, 63, 5, 2, True),
        (100, 65, 5, 4, True),
        (80, 64, 5, 1, False),
        (50, 129, 6, 1, True),
    ],
)
def test_information_sets_as_the_checker_splits_them(k, r, size, slack, even):
    """The word has a one in every window but one. Without `even`, the buckets are lopsided."""
    random, split = np.random.default_rng([k, r]), split_of(k, r, size, slack)
    width = max(split.width, 1)
    for rows, clear in zip(places(random, k, size), [0, slack, slack // 2, slack], strict=True):
        parity = random.integers(2, size=(k, r), dtype=np.uint8)
        parity[:, :width] &= even
        plant(parity, rows)
        ones = np.delete(np.arange(slack + 1), clear) * width
        parity[rows[0], ones] ^= 1
        code = Code(np.arange(k), k + np.arange(r), parity)
        with pytest.raises(LighterVector) as rejection:
            scan_level(Session(), code, size, slack, split, 10**9, Tally(99))
        assert rejection.value.counterexample == [*rows, *(k + ones)]


def test_a_word_that_only_the_second_set_meets():
    generators = np.random.default_rng(0).integers(2, size=(6, 80), dtype=np.uint8)
    plant(generators, [0, 1])
    generators[:, :12] = np.hstack([np.eye(6), np.triu(np.ones((6, 6)))])
    sets = [{"depth": 1, "pivots": list(range(6))}, {"depth": 2, "pivots": list(range(6, 12))}]
    assert claim(generators, True, 3, rule="information-sets", sets=sets).lower == 3
    assert met(generators, True, 4, rule="information-sets", sets=sets) == [0, 1, 6]


def test_a_word_that_needs_every_row():
    generators = np.array([[1, 0, 1, 1, 1, 1], [0, 1, 1, 1, 1, 1]], np.uint8)
    shallow, deep = ([{"depth": depth, "pivots": [0, 1]}] for depth in (1, 2))
    assert met(generators, True, 3, rule="information-sets", sets=deep) == [0, 1]
    with pytest.raises(Rejected, match="depths are too small"):
        claim(generators, True, 3, rule="information-sets", sets=shallow)


def test_there_is_always_a_window_more_than_the_slack():
    splits = {(r, slack): split_of(300, r, 5, slack) for r in (0, 20, 200) for slack in range(30)}
    for (r, slack), split in splits.items():
        assert split.width == 0 or (split.windows > slack and split.windows * split.width <= r)
    assert any(split.width for split in splits.values())


@pytest.mark.parametrize(("length", "weight"), [(400, 4), (200, 5), (100, 6), (400, 6), (50, 8)])
def test_column_sums_in_many_slices(length, weight):
    random = np.random.default_rng(length)
    for support in places(random, length, weight):
        columns = random.integers(2, size=(length, 65), dtype=np.uint8)
        plant(columns, support)
        assert met(columns.T, False, weight + 1, rule="column-sums") == support


def test_clusters_with_columns_in_256_checks():
    """Any two of the columns fail 256 checks, which the third mends."""
    checks = np.array([[0, 1, 1, 0], [1, 0, 1, 0], [1, 1, 0, 0], [0, 0, 0, 1]], np.uint8)
    matrix = np.repeat(checks, 128, axis=0)
    assert met(matrix, False, 4, rule="clusters") == [0, 1, 2]


def symmetric_code(random):
    """Rows that a permutation keeps. Its cycles differ in length, and their columns are mixed."""
    cycles = np.split(
        random.permutation(12), [[6, 9], [4, 8, 10, 11], [5, 10, 11]][random.integers(3)]
    )
    permutation = np.empty(12, np.intp)
    for cycle in cycles:
        permutation[cycle] = np.roll(cycle, 1)
    rows = [random.integers(2, size=(2, 12), dtype=np.uint8)]
    while len(rows) < len(cycles[0]):
        rows.append(rows[-1][:, permutation])
    return np.vstack(rows), permutation.tolist()


def weights(matrix, generator):
    """The weight of every word, from all 2^12 vectors."""
    vectors = np.arange(2**12)[:, None] >> np.arange(12) & 1
    if generator:
        words = vectors[:, : len(matrix)] @ matrix % 2
    else:
        words = vectors[~(vectors @ matrix.T % 2).any(axis=1)]
    return words.sum(axis=1)[words.any(axis=1)]


@pytest.mark.parametrize("generator", [False, True])
def test_no_choice_of_sets_proves_too_much_under_a_symmetry(generator):
    random = np.random.default_rng(0)
    for _ in range(40):
        matrix, permutation = symmetric_code(random)
        too_high = int(weights(matrix, generator).min(initial=12)) + 1
        if too_high > 12:
            continue
        if not generator:
            assert (
                len(met(matrix, False, too_high, rule="clusters", automorphism=permutation))
                < too_high
            )
        for depths in [(0,), (1,), (2,), (0, 1), (1, 1), (0, 2)]:
            sets = [{"depth": n, "pivots": random.permutation(12).tolist()} for n in depths]
            with pytest.raises(Rejected, match=r"exists|depth"):
                claim(
                    matrix,
                    generator,
                    too_high,
                    rule="information-sets",
                    sets=sets,
                    automorphism=permutation,
                )
