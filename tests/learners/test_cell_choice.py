"""The cells that `LatticeRegressor` chooses by default."""

import numpy as np
import pytest

from anova_verify import LatticeRegressor
from anova_verify.learners.real.cell_choice import _left_out_error


def problem(n, d, f=lambda x: np.sin(6 * x[:, 0]) + x[:, 1]):
    random = np.random.default_rng([n, d])
    X, points = random.random((n, d)), random.random((1000, d))
    return X, f(X) + random.normal(0, 0.1, n), points, f(points)


def test_the_left_out_error_is_that_of_refitting():
    random = np.random.default_rng(0)
    labels, y = random.integers(0, 25, 40), random.normal(size=(2, 40))
    y -= y.mean(axis=1, keepdims=True)
    expected = 0
    for i in range(40):
        others = np.arange(40) != i
        cell = others & (labels == labels[i])
        expected += ((y[:, i] - y[:, cell if cell.any() else others].mean(axis=1)) ** 2).sum()
    assert _left_out_error(labels, y, (y**2).sum(axis=0)) == pytest.approx(expected)


@pytest.mark.parametrize("resolution", [None, 8])
@pytest.mark.parametrize(("scale", "shift"), [(0.05, 0), (1e-30, 0), ([1e9, 1e-3], [-5e9, 273])])
def test_units_do_not_matter(resolution, scale, shift):
    X, y, points, _ = problem(1000, 2)
    expected = LatticeRegressor(resolution).fit(X, y).predict(points)
    model = LatticeRegressor(resolution).fit(X * scale + shift, y * 1e-20)
    assert model.predict(points * scale + shift) * 1e20 == pytest.approx(expected)


@pytest.mark.parametrize("resolution", [None, 12])
@pytest.mark.parametrize("outlier", [50, -1e300])
def test_outliers_do_not_matter(resolution, outlier):
    X, y, points, truth = problem(2000, 2)
    X[:3] = outlier
    assert LatticeRegressor(resolution).fit(X, y).score(points, truth) > 0.93


def test_an_outlying_value_spoils_only_its_cell():
    X, y, points, truth = problem(2000, 2)
    y[0] = 1e6
    assert np.median(abs(LatticeRegressor().fit(X, y).predict(points) - truth)) < 0.1


def test_skewed_columns_and_rare_levels():
    X, y, points, truth = problem(3000, 2, lambda x: x[:, 0] + 5 * (x[:, 1] > 0.98))

    def recorded(x):
        return np.column_stack([10 ** (9 * x[:, 0]), x[:, 1] > 0.98])

    assert LatticeRegressor().fit(recorded(X), y).score(recorded(points), truth) > 0.98


@pytest.mark.parametrize("domain", [None, (0, 1)])
@pytest.mark.parametrize("d", [2, 12, 40])
def test_each_axis_gets_its_own_resolution(d, domain):
    X, y, points, truth = problem(2000, d)
    model = LatticeRegressor(domain=domain).fit(X, y)
    first, second, *idle = model.resolution_
    assert first > second > 1 and set(idle) <= {1}
    assert [len(edges) + 1 for edges in model.edges_] == model.resolution_.tolist()
    assert model.score(points, truth) > 0.95


@pytest.mark.parametrize(
    ("f", "least"),
    [
        (lambda x: x.sum(axis=1), 0.3),
        (lambda x: (x[:, 1] > 0.5) ^ (x[:, 5] > 0.5), 0.85),
        (lambda x: np.sin(60 * x[:, 3]), 0.9),
        (lambda x: 8 * (x[:, 3] - 0.5) ** 2, 0.95),
    ],
)
def test_twelve_variables(f, least):
    X, y, points, truth = problem(3000, 12, f)
    assert LatticeRegressor().fit(X, y).score(points, truth) > least


def test_classes_are_not_taken_for_amounts():
    # On both sides of x0 = 0.5 the mean label is about 1.
    X = np.random.default_rng(0).random((2000, 12))
    y = np.where(X[:, 0] < 0.5, 1, 2 * (X[:, 1] < 0.5))
    predicted = LatticeRegressor(aggregate="majority").fit(X[:1000], y[:1000]).predict(X[1000:])
    assert set(predicted) == {0, 1, 2} and (predicted == y[1000:]).mean() > 0.93
