import pickle
from functools import reduce

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.integers import as_integers
from anova_verify.learners.boolean import decode

# Ways in which people read each row as a number.
MASKS = {
    "shifts": lambda x, d: [sum(b << i for i, b in enumerate(row)) for row in x],
    "powers": lambda x, d: [sum(row[i] * 2**i for i in range(d)) for row in x],
    "entries": lambda x, d: [sum(x[n, i] << i for i in range(d)) for n in range(len(x))],
    "horner": lambda x, d: [reduce(lambda m, b: 2 * m + b, row[::-1], 0) for row in x],
    "text": lambda x, d: [int("".join(map(str, row[::-1])), 2) for row in x],
    "negated": lambda x, d: [2**d - 1 - sum(b << i for i, b in enumerate(1 - row)) for row in x],
    "columns": lambda x, d: sum(x[:, i] << i for i in range(d)),
    "horner on columns": lambda x, d: reduce(lambda m, b: 2 * m + b, x.T[::-1]),
    "shifted array": lambda x, d: (x << np.arange(d)).sum(axis=1),
    "product": lambda x, d: x @ [2**i for i in range(d)],
    "weighted": lambda x, d: (x * [2**i for i in range(d)]).sum(axis=1),
}


@pytest.mark.parametrize("d", [9, 33, 53, 54, 63, 64, 65, 130])
@pytest.mark.parametrize("way", MASKS)
def test_an_oracle_may_read_a_row_as_a_number(way, d):
    def oracle(points):
        return [(mask >> d - 1 ^ mask >> 8 ^ mask) & 1 for mask in MASKS[way](points, d)]

    family, f = av.Family(d, degree=1), av.Polynomial(d, [(0,), (8,), (d - 1,)])
    assert av.learn(oracle, family, extra=8) == f == decode(family, oracle(av.plan(family)))
    ones = as_integers(np.ones((1, d), np.uint8))
    assert list(MASKS[way](ones, d)) == [2**d - 1]


@pytest.mark.parametrize(
    "points",
    [as_integers(np.ones((2, 300), np.uint8)), av.plan(av.Family(300, sparsity=1))[[0, 0]]],
)
def test_other_arithmetic_is_as_on_integers(points):
    assert (
        (1 - 2 * points == -1).all() and (-points == -1).all() and (points @ points.T == 300).all()
    )
    assert sum(points[0]) == points.sum() // 2 == points[0].dot(points[1]) == 300
    assert (points / 2).dtype == float and not (~(points == 1)[0, 0])
    assert type(points == 1) is np.ndarray and (pickle.loads(pickle.dumps(points)) == 1).all()
    assert (points.astype(np.uint8) + ord("0"))[0].tobytes() == b"1" * 300
    assert sum(b << i for i, b in enumerate(points.astype(int)[0])) == 2**300 - 1
    total = np.zeros(2, int)
    total += points[:, 0]
    total ^= points[:, 1] & points[:, 2]
    assert not total.any() and np.packbits(points[0])[0] == 255
    hashed = points[:, 0].astype(np.uint64) * np.uint64(2**63 + 1) * np.uint64(2)
    assert hashed.tolist() == [2, 2]


def test_a_tree_learner_asks_in_integers(tmp_path):
    family = av.Family(10, monomials=[(8,), (9,)])
    learner = av.TreeLearner(av.min_queries(family, adaptive=True, method="search", out=tmp_path))
    found = learner(lambda points: [mask >> 9 for mask in MASKS["shifts"](points, 10)])
    assert str(found) == "x9"
