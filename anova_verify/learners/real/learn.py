"""Learning a real function of low order from chosen queries: section 2.4 of the thesis."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.algebra.real_bounds import lattice_queries, magnitude, reconstruction_weights
from anova_verify.learners.real.anova_model import AnchoredLattice, AnovaModel
from anova_verify.learners.real.inputs import (
    Reals,
    box,
    check_names,
    finite,
    outside,
    reals,
    row_names,
)
from anova_verify.learners.real.query_tree import QueryTree
from anova_verify.model.bits import MAX_D
from anova_verify.model.errors import InputError, brief, integer, within

Oracle = Callable[[Reals], ArrayLike]

MAX_POINTS = 2**25
MAX_REPEATS = 2**30
BATCH_COORDINATES = 2**20


def learn_real(
    oracle: Oracle,
    d: int,
    order: int,
    resolution: int,
    *,
    domain: ArrayLike = (0, 1),
    anchor: ArrayLike | None = None,
    repeats: int | Sequence[int] = 1,
    batch_size: int | None = None,
    probes: int = 64,
) -> AnovaModel:
    """Learn a sum of functions of at most `order` variables each (Lemma 5, Proposition 6).

    The oracle maps an (n, d) array to n numbers. It is asked each of the A(d, order, resolution)
    lattice points that differ from the anchor in at most `order` coordinates.

    domain: one (low, high) pair, or one for each variable.
    anchor: a point of the domain, or one number for all coordinates; by default the lower corner.
        A coordinate between two lattice levels costs that variable one more level of queries.
    repeats: how often to ask each point, to average out noise. In a list, entry j is for the
        points that differ from the anchor in j coordinates.
    batch_size: the most points in one call of the oracle; by default 8 MB of them.
    probes: further points to ask, which measure `model.error`. Half are lattice points and half
        lie anywhere in the box. At resolution 1, as for binary variables, all are on the lattice.

    >>> model = learn_real(lambda x: x[:, 0] * x[:, 1] + x[:, 2], d=3, order=2, resolution=4)
    >>> model.queries, model([[0.5, 0.5, 1.0]]).tolist()
    (61, [1.25])
    """
    if not callable(oracle):
        raise InputError(f"oracle must be a function, not {brief(oracle)}")
    d = integer("d", d, 1, MAX_D)
    order = min(integer("order", order), d)
    resolution = integer("resolution", resolution, 1)
    within("lattice levels", d * resolution, MAX_POINTS)
    within("points to query", lattice_queries(d, order, resolution), MAX_POINTS)
    size = BATCH_COORDINATES // d if batch_size is None else integer("batch_size", batch_size, 1)
    probes = integer("probes", probes, 0, MAX_POINTS // d)
    counts = _repeats(repeats, order)
    low, high = box(domain, d)
    names = row_names(domain) if np.ndim(domain) == 2 else ()
    check_names("anchor", row_names(anchor), names)
    lattice = AnchoredLattice(low, high, resolution, _anchor(anchor, low, high))
    between = int((lattice.counts > resolution).sum())
    if between:
        within("points to query", _points(d, order, resolution, between), MAX_POINTS)
    tree = QueryTree(lattice.counts, order)
    values = np.empty(tree.starts[-1])
    for length, count in enumerate(counts):
        for numbers, moves in tree.batches(length, size):
            points = np.tile(lattice.anchor, (len(moves), 1))
            np.put_along_axis(points, tree.variable[moves], lattice.targets[moves], axis=1)
            values[numbers] = _average(oracle, points, count, size)
    largest = float(max(values.max(), -values.min()))
    tree.difference(values)
    queries = int(np.diff(tree.starts) @ counts)
    model = AnovaModel(lattice, tree, values, counts, queries, largest, names or row_names(anchor))
    if not probes:
        return model
    random = np.random.default_rng(0)
    off_lattice = probes // 2 if resolution > 1 else 0
    anywhere = random.uniform(low, high, (off_lattice, d))
    points = np.vstack([lattice.probes(probes - off_lattice, random), anywhere])
    errors, rounding = _misses(model, oracle, points, size)
    error, on_lattice = float(errors.max()), float(errors[: probes - off_lattice].max())
    return replace(model, checks=probes, error=error, lattice_error=on_lattice, _rounding=rounding)


@dataclass(frozen=True, eq=False)
class OrderCheck:
    """The outcome of `check_order`: the probe that the model missed most, and by how much."""

    passed: bool
    point: Reals
    error: float
    tolerance: float

    def __bool__(self) -> bool:
        return self.passed


def check_order(
    model: AnovaModel,
    oracle: Oracle,
    *,
    probes: int = 32,
    noise: float = 0,
    tolerance: float | None = None,
    seed: int = 0,
) -> OrderCheck:
    """Ask a few random lattice points, at which a function of the model's order equals the model.

    A failure shows a term of higher order. A pass is evidence only: a term that vanishes on most
    of the lattice can escape. The default tolerance allows for the rounding of the answers, and
    for six standard deviations if each answer has independent noise of deviation `noise`.

    >>> product = lambda x: x.prod(axis=1)
    >>> check_order(learn_real(product, d=3, order=2, resolution=4), product).passed
    False
    """
    if not (isinstance(model, AnovaModel) and callable(oracle)):
        raise InputError("check_order takes a model from learn_real, then an oracle")
    probes = integer("probes", probes, 1, MAX_POINTS // model.d)
    magnitude("noise", noise)
    magnitude("tolerance", 0 if tolerance is None else tolerance)
    if noise and tolerance is not None:
        raise InputError("give noise or tolerance, not both: noise only sets the tolerance")
    points = model._lattice.probes(probes, np.random.default_rng(integer("seed", seed)))
    errors, rounding = _misses(model, oracle, points, probes)
    if tolerance is None:
        tolerance = float(rounding + 6 * noise * math.hypot(1, model.noise_gain))
    worst = errors.argmax()
    return OrderCheck(
        bool(errors[worst] <= tolerance), points[worst], float(errors[worst]), tolerance
    )


def _misses(model: AnovaModel, oracle: Oracle, points: Reals, size: int) -> tuple[Reals, float]:
    """The model's error at each point, and how much of it the rounding of answers can explain."""
    answers, precision = np.empty(len(points)), float(np.finfo(np.float64).eps)
    for start in range(0, len(points), size):
        batch = points[start : start + size]
        reply = oracle(batch.copy())
        answers[start : start + size] = _answers(reply, batch)
        if np.asarray(reply).dtype == np.float32:
            precision = float(np.finfo(np.float32).eps)
    weights = reconstruction_weights(model.d, model.order)
    gain = 1 + sum(math.comb(model.d, j) * abs(weight) for j, weight in enumerate(weights))
    scale = max(float(abs(answers).max()), model.largest_answer)
    return abs(answers - model(points)), 16 * gain * precision * scale


def _repeats(repeats: int | Sequence[int], order: int) -> tuple[int, ...]:
    given = np.asarray(repeats, object)
    if given.shape not in ((), (order + 1,)):
        raise InputError(f"repeats must be one integer or {order + 1}, not {brief(repeats)}")
    return tuple(integer("repeats", r, 1, MAX_REPEATS) for r in np.broadcast_to(given, order + 1))


def _anchor(anchor: ArrayLike | None, low: Reals, high: Reals) -> Reals:
    point = low if anchor is None else finite("anchor", anchor)
    if point.shape not in ((), low.shape):
        raise InputError(f"anchor must be one number or {len(low)}, not of shape {point.shape}")
    point = np.full(len(low), point)
    if (beyond := outside(point, low, high, anchor)).any():
        i = beyond.argmax()
        raise InputError(
            f"anchor is outside the domain: x{i} is {point[i]}, not from {low[i]} to {high[i]}"
        )
    return np.clip(point, low, high)


def _points(d: int, order: int, resolution: int, between: int) -> int:
    """A(d, k, s), when `between` of the variables have s + 1 moves."""
    return sum(
        math.comb(between, j)
        * (resolution + 1) ** j
        * (lattice_queries(d - between, order - j, resolution) if between < d else 1)
        for j in range(order + 1)
    )


def _average(oracle: Oracle, points: Reals, repeats: int, size: int) -> Reals:
    """The mean of `repeats` answers for each point, asking at most `size` at a time."""
    n = len(points)
    total = np.zeros(n)
    for done in range(0, repeats, size // n):
        copies = min(size // n, repeats - done)
        # The oracle gets a copy, so it may keep or change its argument.
        answers = _answers(oracle(np.tile(points, (copies, 1))), points, copies)
        total += (answers.reshape(copies, n) / repeats).sum(axis=0)
    return total


def _answers(reply: ArrayLike, points: Reals, copies: int = 1) -> Reals:
    answers, asked = reals("the oracle's answer", reply), copies * len(points)
    if answers.shape not in ((asked,), (asked, 1)):
        raise InputError(
            f"the oracle must return one number for each row of an array of shape "
            f"{(asked, points.shape[1])}, and returned shape {answers.shape}"
        )
    if not np.isfinite(answers).all():
        row = np.isfinite(answers).argmin()
        raise InputError(
            f"the oracle must return finite numbers, and gave {answers.flat[row]} at "
            f"{np.array2string(points[row % len(points)], threshold=20)}"
        )
    return answers.ravel()
