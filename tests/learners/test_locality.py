"""`learn_local` against Definition 3, followed one point at a time."""

import statistics

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor

from anova_verify import InputError
from anova_verify.checker.replay.compiled import Kernel
from anova_verify.learners.real.cell_index import index_cells
from anova_verify.learners.real.locality import learn_local

REFERENCE = {
    "mean": statistics.fmean,
    "median": statistics.median,
    "majority": lambda values: min(statistics.multimode(values)),
    np.max: max,
}


def thirds(points, values, depth):
    """Depends on the data, and leaves some cells empty."""
    if len(values) < 8:
        return None
    centre = points.mean(axis=0)
    return lambda x: np.floor((x - centre) * 3 * (depth + 1))


def by_definition(point, X, y, aggregate, max_depth):
    empty = REFERENCE["majority" if aggregate == "majority" else "mean"](y.tolist())
    for depth in range(max_depth):
        if (partition := thirds(X, y, depth)) is None:
            break
        inside = (partition(X) == partition(point[None])).all(axis=1)
        X, y = X[inside], y[inside]
    return REFERENCE[aggregate](y.tolist()) if len(y) else empty


@pytest.mark.parametrize("aggregate", REFERENCE)
@pytest.mark.parametrize(
    ("n", "d", "max_depth"), [(5, 1, 9), (200, 1, 9), (200, 2, 1), (200, 2, 3)]
)
def test_nested_partitions(n, d, max_depth, aggregate):
    random = np.random.default_rng([n, d])
    X, y, points = (
        random.random((n, d)),
        random.integers(0, 4, n),
        random.uniform(-0.2, 1.2, (80, d)),
    )
    model = learn_local(X, y, thirds, aggregate=aggregate, max_depth=max_depth)
    expected = [by_definition(point, X, y, aggregate, max_depth) for point in points]
    assert model(points) == pytest.approx(expected)
    both = learn_local(X, np.column_stack([y, 2 * y]), thirds, max_depth=max_depth)(points)
    assert both[:, 1] == pytest.approx(
        [2 * by_definition(p, X, y, "mean", max_depth) for p in points]
    )


def test_columns_in_another_order_are_refused():
    table = pd.DataFrame({"a": [0, 1], "b": [1, 0]})
    model = learn_local(table, [1, 2], lambda *cell: lambda x: x[:, 0], max_depth=1)
    assert model(table).tolist() == [1, 2]
    with pytest.raises(InputError, match="names in points"):
        model(table[["b", "a"]])


def test_voronoi_cells_give_the_nearest_neighbour_rule():
    random = np.random.default_rng(0)
    X, y, points = random.random((50, 3)), random.random(50), random.random((200, 3))

    def voronoi(samples, values, depth):
        return lambda x: ((x[:, None] - samples) ** 2).sum(axis=2).argmin(axis=1)

    expected = KNeighborsRegressor(1).fit(X, y).predict(points)
    assert np.array_equal(learn_local(X, y, voronoi, max_depth=1)(points), expected)


@pytest.mark.parametrize(
    ("split", "message"),
    [
        (None, "split must be a function"),
        (lambda *cell: 3, "must return a function or None"),
        (lambda *cell: lambda x: x[:, 0], "whole-number labels"),
        (lambda *cell: lambda x: [1], "for 2 points"),
        (lambda *cell: lambda x: np.eye(len(x)), "gave 2 labels a point, and now 1"),
    ],
)
def test_bad_splits(split, message):
    with pytest.raises(InputError, match=message):
        learn_local([[0.5], [1]], [1, 2], split, max_depth=1)([[0]])


@pytest.mark.parametrize(
    ("low", "high", "width"), [(0, 300, 1), (0, 9000, 1), (-9, 9, 1), (0, 2**62, 1), (0, 9, 3)]
)
@pytest.mark.parametrize("compiled", [False, True])
def test_each_index_of_cells_agrees_with_a_dictionary(low, high, width, compiled, monkeypatch):
    monkeypatch.setattr(Kernel, "sized", lambda k, _: k.compiled if compiled else k.plain)
    random = np.random.default_rng(width)
    labels = random.integers(low, high, (200, width))
    index, numbers = index_cells(labels)
    known = dict(zip(map(tuple, labels.tolist()), numbers.tolist(), strict=True))
    assert (
        len(set(known.values())) == len(known) and 0 <= min(numbers) <= max(numbers) < index.count
    )
    asked = np.vstack([labels, labels + 1, -labels, labels + 2 * abs(high) // 3, labels ^ 32])
    for label, number in zip(asked.tolist(), index.find(asked).tolist(), strict=True):
        assert number == known[tuple(label)] if tuple(label) in known else number not in numbers
