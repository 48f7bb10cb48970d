"""Test a model from queries at points that played no part in making it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anova_verify.algebra.real_bounds import magnitude, reconstruction_weights
from anova_verify.learners.real.anova_model import AnovaModel
from anova_verify.learners.real.axis import Axis
from anova_verify.learners.real.domain import MAX_POINTS, coordinates
from anova_verify.learners.real.inputs import Reals
from anova_verify.learners.real.interactions import root_mean_square
from anova_verify.learners.real.oracle import Function, RealOracle
from anova_verify.model.errors import InputError, integer


def probed(model: AnovaModel, oracle: RealOracle, probes: int) -> AnovaModel:
    """The model, with its misses at the probes."""
    random = np.random.default_rng(0)
    discrete = all(len(axis.levels) <= 2 for axis in model.axes)
    uniform = 0 if discrete and model.method == "lattice" else probes // 2
    points = [
        _anywhere(model.axes, uniform, random),
        _on_lattice(model.axes, np.asarray(model.anchor), probes - uniform, random),
    ]
    errors, rounding = _misses(model, oracle, np.vstack(points))
    return replace(
        model,
        checks=probes,
        error=float(errors.max()),
        lattice_error=float(errors[0 if discrete else uniform :].max()),
        rms_error=root_mean_square(errors[:uniform]) if uniform else None,
        _rounding=rounding,
    )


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
    oracle: Function,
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

    >>> from anova_verify import learn_real
    >>> product = lambda x: x.prod(axis=1)
    >>> check_order(learn_real(product, d=3, order=2, resolution=4), product).passed
    False
    """
    if not (isinstance(model, AnovaModel) and model.anchor is not None and callable(oracle)):
        raise InputError("check_order takes a model from learn_real, then an oracle")
    probes = integer("probes", probes, 1, MAX_POINTS // model.d)
    magnitude("noise", noise)
    magnitude("tolerance", 0 if tolerance is None else tolerance)
    if noise and tolerance is not None:
        raise InputError("give noise or tolerance, not both: noise only sets the tolerance")
    # Each table of an adaptive model is a signed sum of at most 2^k answers.
    tables = () if model.method == "lattice" else model.components
    gain = sum(2 ** (len(key) / 2) for key in tables) or model.noise_gain
    random = np.random.default_rng(integer("seed", seed))
    points = _on_lattice(model.axes, model.anchor, probes, random)
    errors, rounding = _misses(model, RealOracle(oracle, {}, batch_size=probes), points)
    if tolerance is None:
        tolerance = float(rounding + 6 * noise * math.hypot(1, gain))
    worst = errors.argmax()
    return OrderCheck(
        bool(errors[worst] <= tolerance), points[worst], float(errors[worst]), tolerance
    )


def _misses(model: AnovaModel, oracle: RealOracle, points: Reals) -> tuple[Reals, float]:
    """The model's error at each point, and how much of it the rounding of answers can explain."""
    errors = abs(oracle(points) - model(points))
    # The sizes of the weights with which answers enter a prediction, added up.
    if model.method == "lattice":
        weights = reconstruction_weights(model.d, model.order)
        gain = 1 + sum(math.comb(model.d, j) * abs(weight) for j, weight in enumerate(weights))
    else:
        gain = 1 + sum(2 ** len(key) for key in model.components)
    return errors, 16 * gain * oracle.precision * max(oracle.largest, model.largest_answer)


def _on_lattice(
    axes: Sequence[Axis], anchor: Reals, count: int, random: np.random.Generator
) -> Reals:
    """Lattice points at which terms of high order show: the farthest corner, then random ones.

    A component is 0 where one of its variables is at the anchor, so most coordinates move.
    Later points leave up to half in place, or terms could cancel at every probe.
    """
    levels = [coordinates(axis) for axis in axes]
    moves = [x[x != at] if len(x) > 1 else x for x, at in zip(levels, anchor, strict=True)]
    counts, shape = np.array([len(x) for x in moves]), (count, len(axes))
    first = np.cumsum(counts) - counts
    points = np.concatenate(moves)[first + random.integers(counts, size=shape)]
    low, high = np.array([(x[0], x[-1]) for x in levels]).T
    points[0] = np.where(anchor - low > high - anchor, low, high)
    stays = random.random(shape) < np.linspace(0, 0.5, count)[:, None]
    return np.where(stays, anchor, points)


def _anywhere(axes: Sequence[Axis], count: int, random: np.random.Generator) -> Reals:
    """Points anywhere in the domain. A binary or categorical variable stays on its levels."""
    points = random.random((count, len(axes)))
    for column, levels, axis in zip(points.T, map(coordinates, axes), axes, strict=True):
        if len(axis.levels) > 2:
            column[:] = levels[0] + (levels[-1] - levels[0]) * column
        else:
            column[:] = levels[(column * len(levels)).astype(int)]
    return points
