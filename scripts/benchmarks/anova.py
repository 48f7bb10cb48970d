"""ANOVA models: queries beside SALib and a polynomial chaos, and fits beside interpret's EBM.

Times are CPU seconds.
"""

import resource
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import product

import numpy as np
from scipy.stats import qmc
from sklearn.linear_model import LassoLarsCV

import anova_verify as av
from benchmarks.anova_data import splits
from benchmarks.timing import Row, best_of

cpu = partial(best_of, clock=time.process_time)
# The exact first-order and total indices, from the variances of x0, x1 and their only pair.
_PARTS = np.array([(1 + np.pi**4 / 50) ** 2 / 2, 49 / 8, 8 * np.pi**8 / 22500])
ISHIGAMI = np.array([*_PARTS[:2], 0, _PARTS[0] + _PARTS[2], *_PARTS[1:]]) / _PARTS.sum()
ERROR, SEEDS = 0.005, 9


def rows(seed: int, long: bool) -> Iterator[Row]:
    random = np.random.default_rng(seed)
    yield from _sparse(random)
    yield _ishigami(seed)
    for name, (X, X_test, y, y_test) in splits():
        fit = partial(av.AnovaRegressor().fit, X, y)
        case, note = f"AnovaRegressor.fit, {name}", f"R² {fit().score(X_test, y_test):.3f}"
        if find_spec("interpret"):
            from interpret.glassbox import ExplainableBoostingRegressor

            peer = ExplainableBoostingRegressor(n_jobs=1)
            seconds = cpu(partial(peer.fit, X, y), repeat=1)
            note += f", EBM's {peer.score(X_test, y_test):.3f}"
            yield Row(case, cpu(fit), "EBM", seconds, ratio_target=20, note=note)
        else:
            yield Row(case, cpu(fit), note=note)
    for pairs in (0, 30)[: 1 + long]:
        yield _large(random, pairs)


def ishigami(x: np.ndarray) -> np.ndarray:
    return np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2


def _sparse(random: np.random.Generator) -> Iterator[Row]:
    terms = [(random.normal(), random.choice(60, 3, replace=False)) for _ in range(4)]
    pairs = random.permutation(50)[:20].reshape(10, 2)

    def cubic(x: np.ndarray) -> np.ndarray:
        return sum(weight * x[:, term].prod(axis=1) for weight, term in terms)

    def paired(x: np.ndarray) -> np.ndarray:
        return np.sin(2 * x[:, pairs].prod(axis=2)).sum(axis=1)

    for case, arguments, most in [
        ("four terms of order 3 in 60 bits", (cubic, 60, 3, 1), 400),
        ("ten pairs among 50 variables", (paired, 50, 2, 8), 2000),
    ]:
        learn = partial(av.learn_real, *arguments, adaptive=True)
        model = learn()
        note = f"{_asked(model, most)}; largest miss {model.error:.1e}"
        yield Row(f"adaptive learn_real, {case}", cpu(learn), note=note)


def _asked(model: av.AnovaModel, most: int) -> str:
    outcome = "met" if model.queries + model.checks <= most else "MISSED"
    return f"{model.queries:,} queries and {model.checks} probes ({most:,} {outcome})"


def _ishigami(seed: int) -> Row:
    learn = partial(av.learn_real, ishigami, 3, 2, 10, domain=(-np.pi, np.pi), adaptive=True)
    model = learn()
    error = abs(np.r_[model.sobol().first, model.sobol().total] - ISHIGAMI).max()
    needs = {"LARS polynomial chaos": _needed(_chaos, range(40, 501, 20), seed)}
    if find_spec("SALib"):
        needs["SALib's Saltelli sampling"] = _needed(_salib, [5 << k for k in range(6, 16)], seed)
    peers = ", ".join(f"{name} {count}" for name, count in needs.items())
    note = f"error {error:.4f} from {_asked(model, 500)}; for {ERROR}: {peers}"
    return Row("Ishigami's six indices", cpu(lambda: learn().sobol()), note=note)


def _needed(indices: Callable[[int, int], np.ndarray], counts: range | list[int], seed: int) -> str:
    """The first count of queries at which the median error over some seeds is small enough."""
    for count in counts:
        errors = [abs(indices(count, seed + k) - ISHIGAMI).max() for k in range(1, SEEDS + 1)]
        if np.median(errors) <= ERROR:
            return f"{count:,}"
    return f"over {counts[-1]:,}"


def _salib(count: int, seed: int) -> np.ndarray:
    from SALib.analyze.sobol import analyze
    from SALib.sample.sobol import sample

    problem = {"num_vars": 3, "names": list("abc"), "bounds": [[-np.pi, np.pi]] * 3}
    points = sample(problem, count // 5, calc_second_order=False, seed=seed)
    found = analyze(problem, ishigami(points), calc_second_order=False, num_resamples=2)
    return np.r_[found["S1"], found["ST"]]


def _chaos(count: int, seed: int, degree: int = 10) -> np.ndarray:
    """Legendre products chosen by cross-validated LARS, then fitted by least squares."""
    points = 2 * qmc.LatinHypercube(3, seed=seed).random(count) - 1
    powers = np.array([p for p in product(range(degree + 1), repeat=3) if 0 < sum(p) <= degree])
    norms = np.sqrt(2 * np.arange(degree + 1) + 1)
    legendre = np.polynomial.legendre.legvander(points, degree) * norms
    design, values = legendre[:, range(3), powers].prod(axis=2), ishigami(np.pi * points)
    with warnings.catch_warnings(action="ignore"):
        kept = LassoLarsCV().fit(design, values).coef_ != 0
    squares = np.linalg.lstsq(np.c_[design[:, kept], np.ones(count)], values)[0][:-1] ** 2
    holds = powers[kept] > 0
    alone = holds & (holds.sum(axis=1, keepdims=True) == 1)
    return np.r_[squares @ alone, squares @ holds] / max(squares.sum(), 1e-300)


def _large(random: np.random.Generator, pairs: int, n: int = 10**5) -> Row:
    X = random.random((n + 10**4, 100))
    y = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + X[:, 3:5] @ [10, 5]
    y += random.normal(size=len(X))
    case = "Friedman 1"
    if pairs:
        y += np.sin(6 * X).sum(1) + 2 * np.sin(4 * X[:, :pairs] * X[:, 50 : 50 + pairs]).sum(1)
        case += f" plus 100 main effects and {pairs} pairs"
    regressor = av.AnovaRegressor()
    seconds = cpu(partial(regressor.fit, X[:n], y[:n]), repeat=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    note = f"R² {regressor.score(X[n:], y[n:]):.3f} of {1 - 1 / y.var():.3f}; peak {peak:.0f} MB"
    return Row(f"AnovaRegressor.fit, {n:,} × 100, {case}", seconds, seconds_target=30, note=note)
