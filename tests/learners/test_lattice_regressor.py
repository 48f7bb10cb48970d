"""`LatticeRegressor` against scipy, brute force and scikit-learn's conventions."""

import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binned_statistic_dd
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from anova_verify import InputError, LatticeRegressor


@pytest.fixture(params=[-1, 10**18], ids=["compiled", "interpreted"])
def tier(request, monkeypatch):
    monkeypatch.setattr(
        "anova_verify.checker.replay.compiled.Kernel.sized",
        lambda kernel, steps: kernel.plain if steps <= request.param else kernel.compiled,
    )


def spread(values):
    return np.ptp(values) if len(values) else np.nan


def cell_means(cells, values, asked):
    return [
        values[inside].mean() if (inside := (cells == cell).all(axis=1)).any() else values.mean()
        for cell in asked
    ]


@pytest.mark.usefixtures("tier")
@pytest.mark.parametrize("aggregate", ["mean", "median", spread])
@pytest.mark.parametrize("domain", [(0, 1), (-0.7, 2.3), (1e6, 1e6 + 0.1)])
@pytest.mark.parametrize("bins", [[10], [7, 3], [10, 49, 10]])
def test_agrees_with_scipy_also_on_edges(bins, domain, aggregate):
    random, d = np.random.default_rng(bins), len(bins)
    columns = []
    for count in bins:
        edges = np.linspace(*domain, count + 1)
        near = [edges, np.nextafter(edges[1:], -np.inf), np.nextafter(edges[:-1], np.inf)]
        columns.append(random.choice(np.r_[*near, random.uniform(*domain, 20)], 400))
    points, y = np.column_stack(columns), random.normal(size=300)
    options = {"bins": bins, "range": [domain] * d}
    table = binned_statistic_dd(points[:300], y, aggregate, **options)
    cells = binned_statistic_dd(points, None, "count", expand_binnumbers=True, **options).binnumber
    expected = np.nan_to_num(table.statistic, nan=y.mean())[tuple(cells.reshape(d, -1) - 1)]
    model = LatticeRegressor(bins, domain=domain, aggregate=aggregate).fit(points[:300], y)
    assert model.predict(points) == pytest.approx(expected, abs=1e-13)
    assert model.n_occupied_cells_ == np.isfinite(table.statistic).sum()


@pytest.mark.parametrize("order", ["C", "F"])
def test_the_default_domain(order):
    random = np.random.default_rng(0)
    X, y = np.asarray(random.uniform(0.2, 0.9, (3000, 2)), order=order), random.normal(size=3000)
    X[-1] = 1.5, -1
    model, table = LatticeRegressor(4).fit(X, y), binned_statistic_dd(X, y, bins=4)
    assert model.domain_.tolist() == [[edges[0], edges[-1]] for edges in table.bin_edges]
    assert model.predict(X) == pytest.approx(np.pad(table.statistic, 1).ravel()[table.binnumber])


@pytest.mark.usefixtures("tier")
def test_edges_outside_points_and_constant_columns():
    model = LatticeRegressor(2).fit([[0, 0.3, 7], [2, 0.1 + 0.2, 7], [4, 0.3, 7]], [1e18, 2, 4])
    points = [[-1e308, 0, 0], [2, 0.3, 7], [4, 0.3, 7], [1e308, 9, 9]]
    assert model.predict(points).tolist() == [1e18, 3, 3, 3]
    assert model.predict(np.empty((0, 3))).shape == (0,)


@pytest.mark.usefixtures("tier")
@pytest.mark.parametrize(("d", "q"), [(9, 10), (40, 10), (64, 2), (65, 2), (130, 2), (3, 2**40)])
def test_cells_that_differ_in_one_coordinate_stay_apart(d, q):
    X = np.vstack([np.eye(d), np.zeros(d), np.ones(d), 1 - np.eye(d)[:3]])
    y = np.arange(len(X)) ** 2
    model = LatticeRegressor(q).fit(X[:-3], y[:-3])
    assert model.predict(X).tolist() == [*y[:-3], *[y[:-3].mean()] * 3]


def test_only_occupied_cells_take_memory():
    X = np.random.default_rng(0).random((100, 9))
    LatticeRegressor(10).fit(X, X[:, 0])
    tracemalloc.start()
    model = LatticeRegressor(10).fit(X, X[:, 0])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50_000
    assert len(pickle.dumps(model)) < 5000


@pytest.mark.parametrize("q", [1, 3])
def test_parallelepipeds(q):
    random, basis = np.random.default_rng(q), np.array([[1, 0], [0.5, 0.75**0.5]])
    X, y = random.uniform(-2, 2, (300, 2)), random.normal(size=300)
    points = random.uniform(-1.5, 1.5, (200, 2))
    cells, asked = (np.floor(q * np.linalg.solve(basis.T, part.T).T) for part in (X, points))
    model = LatticeRegressor(q, basis=basis).fit(X, y)
    assert model.predict(points) == pytest.approx(cell_means(cells, y, asked))


def test_the_default_resolution_is_consistent():
    random, errors = np.random.default_rng(0), []
    points = random.random((1000, 2))
    for n in (81, 4096, 160_000):
        X = random.random((n, 2))
        model = LatticeRegressor().fit(X, X.sum(axis=1) + random.choice([-1, 1], n))
        errors.append(abs(model.predict(points) - points.sum(axis=1)).mean())
    assert errors[0] > 2 * errors[1] > 4 * errors[2]


@pytest.mark.parametrize("model", [LatticeRegressor(), LatticeRegressor(5, aggregate="median")])
def test_estimator_checks(model):
    assert len(check_estimator(model, on_skip=None)) > 40


def test_grid_search_over_a_pipeline_and_score():
    random = np.random.default_rng(0)
    X, weights = random.uniform(-50, 50, (600, 1)), random.random(600)
    y = np.sin(X[:, 0] / 10) + random.normal(0, 0.2, 600)
    pipeline = make_pipeline(StandardScaler(), LatticeRegressor())
    search = GridSearchCV(pipeline, {"latticeregressor__resolution": [1, 20, 5000]}).fit(X, y)
    assert repr(search.best_estimator_[-1]) == "LatticeRegressor(resolution=20)"
    outputs = np.column_stack([y, X[:, 0], np.zeros(600)])
    model = LatticeRegressor().fit(X, outputs)
    expected = r2_score(outputs, model.predict(X), sample_weight=weights)
    assert model.score(X, outputs, weights) == pytest.approx(expected)


@pytest.mark.parametrize("names", [["a", "b"], [0, 1]])
def test_columns_in_another_order_are_refused(names):
    table = pd.DataFrame([[0.1, 0.9], [0.9, 0.1]], columns=names)
    model = LatticeRegressor(2).fit(table, pd.Series([1, 2]))
    assert model.predict(table).tolist() == [1, 2]
    with pytest.raises(InputError, match="names"):
        model.predict(table[names[::-1]])
    with pytest.raises(InputError, match="names in resolution"):
        LatticeRegressor(pd.Series({"b": 1, "a": 2})).fit(table, [1, 2])


DAYS = np.array(["2020-01-01", "NaT"], "M8[ns]")


@pytest.mark.parametrize(
    "X",
    [
        DAYS[:, None],
        (DAYS - DAYS[0])[:, None],
        [[DAYS[0], 0.5], [DAYS[1], 0.5]],
        [[pd.NaT], [0.5]],
        pd.DataFrame({"day": DAYS, "x": [0.1, 0.2]}),
        pd.DataFrame({"day": pd.to_datetime(DAYS, utc=True)}),
        pd.DataFrame({"day": pd.Categorical(DAYS)}),
    ],
)
def test_dates_are_refused(X):
    model = LatticeRegressor().fit(np.ones(np.shape(X)), [1, 2])
    for call in (lambda: model.fit(X, [1, 2]), lambda: model.predict(X)):
        with pytest.raises(InputError, match="dates or durations"):
            call()


@pytest.mark.parametrize("short", [np.float32, np.float16])
def test_a_bound_in_lower_precision_is_in_the_domain(short):
    for high in (0.1, 0.3, 0.7):
        X = np.array([[-high], [high]])
        for points, domain in [(X.astype(short), X[:, 0]), (X, X[:, 0].astype(np.float32))]:
            model = LatticeRegressor(2, domain=domain).fit(points, [1, 2])
            assert model.predict(points).tolist() == [1, 2]
    with pytest.raises(InputError, match="outside the domain"):
        LatticeRegressor(2, domain=(0, 0.1)).fit([[0.1 + 1e-12]], [1])


def test_majority_predicts_a_class_in_an_empty_cell():
    model = LatticeRegressor(4, domain=(0, 1), aggregate="majority")
    assert model.fit([[0], [0.1], [1]], [7, 7, 2]).predict([[0.5], [1]]).tolist() == [7, 2]


def test_only_an_estimator_loads_scikit_learn():
    script = (
        "import sys, anova_verify as av; av.learn_local\n"
        "av.learn_real(lambda x: x[:, 0], 2, 1, 2); assert 'sklearn' not in sys.modules\n"
        "av.LatticeRegressor(2).fit([[0], [1]], [1, 2]); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.usefixtures("tier")
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[0, 0], [1, np.nan]]}, r"X\[1, 1\] is NaN"),
        ({"X": [[0, -np.inf], [1, 1]], "domain": (0, 1)}, r"X\[0, 1\] is infinity"),
        ({"X": [[0, np.nan], [1, 1]], "basis": np.eye(2)}, r"X\[0, 1\] is NaN"),
        ({"X": np.ma.masked_equal([[0, 0], [1, -9]], -9)}, "masked"),
        ({"X": [0, 1]}, "Reshape your data"),
        ({"X": [[0, 0], [1]]}, "inhomogeneous"),
        ({"X": [[-1e308, 0], [1e308, 0]]}, "floats cannot cut"),
        ({"X": np.empty((0, 2)), "y": []}, "0 sample"),
        ({"y": [1, np.inf]}, r"y\[1\] is infinity"),
        ({"y": [np.nan, 1], "aggregate": "median"}, r"y\[0\] is NaN"),
        ({"y": [1e308, 1e308]}, "too large"),
        ({"y": [1, 2, 3]}, r"shape \(2,\)"),
        ({"y": DAYS}, "dates"),
        ({"y": [1, None]}, "NaN"),
        ({"resolution": 0}, "resolution must be from 1"),
        ({"resolution": 2.5}, "must be an integer"),
        ({"resolution": [1, 2, 3]}, "one integer or 2"),
        ({"domain": (0, 0.5)}, "sample 1 is outside the domain"),
        ({"basis": [[1, 1], [2, 2]]}, "singular"),
        ({"basis": np.eye(3)}, r"shape \(2, 2\)"),
        ({"basis": 1e-30 * np.eye(2)}, "cells from the origin"),
        ({"aggregate": "sum"}, "aggregate must be"),
        ({"aggregate": lambda values: [1, 2]}, "aggregate must return"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(change, message):
    params = {"X": [[0, 0], [1, 1]], "y": [1, 2], **change}
    X, y = params.pop("X"), params.pop("y")
    model = LatticeRegressor(2).fit([[0], [1]], [5, 6]).set_params(**params)
    with pytest.raises(InputError, match=message):
        model.fit(X, y)
    assert model.predict([[0], [1]]).tolist() == [5, 6]
