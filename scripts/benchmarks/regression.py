"""The real-valued learners: `learn_real` against its targets, the cell mean against its peers."""

from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.stats import binned_statistic_dd

import anova_verify as av
from benchmarks.timing import Row, best_of


def rows(seed: int, long: bool) -> Iterator[Row]:
    random = np.random.default_rng(seed)
    for d, order, resolution in [(50, 2, 8), (20, 3, 8), *[(160, 2, 8)] * long]:
        yield from _learn_real(random, d, order, resolution)
    for n, d, resolution in [
        (10**6, 3, 10),
        (10**6, 3, 100),
        (10**6, 7, 10),
        *[(10**7, 3, 10)] * long,
    ]:
        yield from _lattice(random, n, d, resolution)
    for n, d in [(10**4, 10), (10**6, 10)]:
        yield _chosen_cells(random, n, d)


def _learn_real(random: np.random.Generator, d: int, order: int, resolution: int) -> Iterator[Row]:
    weights = random.normal(size=d) / d**0.5

    def smooth(points: np.ndarray) -> np.ndarray:
        return (np.sin(3 * points) @ weights) ** order

    learn = partial(av.learn_real, smooth, d, order, resolution)
    model, points = learn(), random.integers(0, resolution + 1, (10**5, d)) / resolution
    error = abs(model(points) - smooth(points)).max()
    if error > 1e-9:
        raise RuntimeError(f"learn_real is off by {error}")
    case = f"d = {d}, order {order}, resolution {resolution}"
    yield Row(
        f"learn_real, {case}", best_of(learn), note=f"{model.queries:,} queries, oracle included"
    )
    yield Row(
        f"predict 100,000 points, {case}",
        best_of(lambda: model(points)),
        seconds_target=1 if d == 50 else None,
        note=f"largest error {error:.1e}",
    )


def _chosen_cells(random: np.random.Generator, n: int, d: int) -> Row:
    X = random.random((n + 10**4, d))
    y = np.sin(6 * X[:, 0]) + X[:, 1] * X[:, 2] + random.normal(0, 0.1, len(X))
    fit = partial(av.LatticeRegressor().fit, X[:n], y[:n])
    note = f"held-out R² {fit().score(X[n:], y[n:]):.3f}"
    return Row(f"LatticeRegressor.fit, {n:,} points, d = {d}, defaults", best_of(fit), note=note)


def _lattice(random: np.random.Generator, n: int, d: int, resolution: int) -> Iterator[Row]:
    X, y = random.random((n, d)), random.normal(size=n)
    case = f"LatticeRegressor.fit, {n:,} points, d = {d}, resolution {resolution}"
    fit = partial(av.LatticeRegressor(resolution, domain=(0, 1)).fit, X, y)
    predicted, seconds = fit().predict(X[:1000]), best_of(fit, repeat=7)

    def scipy() -> np.ndarray:
        return binned_statistic_dd(X, y, bins=resolution, range=[(0, 1)] * d).statistic

    def boost() -> np.ndarray:
        import boost_histogram as bh

        axis = bh.axis.Regular(resolution, 0, 1, underflow=False, overflow=False)
        histogram = bh.Histogram(*[axis] * d, storage=bh.storage.Mean())
        return histogram.fill(*X.T, sample=y).view().value

    cells = tuple((X[:1000] * resolution).astype(int).T)
    if find_spec("boost_histogram"):
        np.testing.assert_allclose(predicted, boost()[cells], atol=1e-12)
        yield Row(case, seconds, "boost-histogram", best_of(boost, repeat=7), ratio_target=2)
    else:
        yield Row(case, seconds, note="boost-histogram is not installed")
    if resolution**d <= n:
        np.testing.assert_allclose(predicted, scipy()[cells], atol=1e-12)
        yield Row(case, seconds, "scipy binned_statistic_dd", best_of(scipy), ratio_target=2)
