"""Learning a real function of low order from chosen queries: section 2.4 of the thesis."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.algebra.real_bounds import lattice_queries, magnitude
from anova_verify.learners.oracle import BATCH_CELLS, Asking
from anova_verify.learners.real import interactions
from anova_verify.learners.real.anchored import AnchoredLattice, AnchoredTables
from anova_verify.learners.real.anova_model import AnovaModel
from anova_verify.learners.real.axis import Axis
from anova_verify.learners.real.domain import (
    MAX_POINTS,
    coordinates,
    has_categories,
    mixed_axes,
    named,
)
from anova_verify.learners.real.inputs import (
    Integers,
    Names,
    Reals,
    box,
    check_names,
    finite,
    integers,
    outside,
    row_names,
)
from anova_verify.learners.real.oracle import Function, RealOracle
from anova_verify.learners.real.probes import probed
from anova_verify.learners.real.query_tree import QueryTree
from anova_verify.model.bits import MAX_D
from anova_verify.model.errors import InputError, brief, integer, within

MAX_REPEATS = 2**30


def learn_real(
    oracle: Function,
    d: int,
    order: int,
    resolution: int | Sequence[int],
    *,
    domain: Any = (0, 1),
    anchor: ArrayLike | None = None,
    repeats: int | Sequence[int] = 1,
    probes: int = 64,
    adaptive: bool = False,
    tolerance: float | None = None,
    **asking: Unpack[Asking],
) -> AnovaModel:
    """Learn a sum of functions of at most `order` variables each (Lemma 5, Proposition 6).

    The oracle maps an (n, d) array to n numbers. It is asked each of the A(d, order, resolution)
    lattice points that differ from the anchor in at most `order` coordinates.

    adaptive: find the sets of variables that interact, ask only their points, and interpolate.
        Then `resolution` may be a list, a set of numbers in `domain` lists a variable's categories,
        and (c, c) fixes it. The anchor is chosen, or else moved to the nearest lattice point.
    tolerance: with `adaptive`, the largest effect to ignore. By default a millionth of the
        function's standard deviation. For a noisy oracle, give some multiple of the noise.
    domain: one (low, high) pair, or one for each variable. A dictionary names the variables.
    anchor: a point of the domain, or one number for all coordinates; by default the lower corner.
        A coordinate between two lattice levels costs that variable one more level of queries.
    repeats: how often to ask each point, to average out noise. In a list, entry j is for the
        points that differ from the anchor in j coordinates.
    journal, batch_size, workers: how the oracle is asked; see `Asking`.
    probes: further points to ask, which measure `model.error`. Half are lattice points and half
        lie anywhere in the box. At resolution 1, as for binary variables, all are on the lattice.

    >>> model = learn_real(lambda x: x[:, 0] * x[:, 1] + x[:, 2], d=3, order=2, resolution=4)
    >>> model.queries, model([[0.5, 0.5, 1.0]]).tolist()
    (61, [1.25])
    """
    if not isinstance(adaptive, bool | np.bool):
        raise InputError(f"adaptive must be True or False, not {brief(adaptive)}")
    d = integer("d", d, 1, MAX_D)
    order = min(integer("order", order), d)
    probes = integer("probes", probes, 0, MAX_POINTS // d)
    counts = integers("repeats", repeats, order + 1, MAX_REPEATS)
    domain, given = named(domain)
    check_names("anchor", row_names(anchor), given)
    given = given or row_names(anchor)
    if given and len(given) != d:
        raise InputError(f"domain or anchor names {len(given)} variables, and d is {d}")
    names = given or tuple(f"x{i}" for i in range(d))
    plan: _Plain | _Adaptive
    if adaptive:
        check_names("resolution", row_names(resolution), given)
        plan = _Adaptive(mixed_axes(domain, resolution, names), anchor, counts, tolerance)
    elif tolerance is None and not has_categories(domain):
        plan = _Plain(names, domain, resolution, anchor, counts)
    else:
        raise InputError("a tolerance, and categories in domain, need adaptive=True")
    question = {"learner": "learn_real", "d": d, "order": order, "repeats": counts, **plan.question}
    ask = RealOracle(oracle, question, **asking)
    with ask.counted:
        model = plan.learn(ask)
        model = replace(
            model,
            repeats=counts,
            queries=ask.counted.queries,
            largest_answer=ask.largest,
            _named=bool(given),
        )
        return probed(model, ask, probes) if probes else model


class _Plain:
    """The thesis's plan: every point that differs from the anchor in few coordinates."""

    def __init__(
        self, names: Names, domain: Any, resolution: Any, anchor: Any, repeats: tuple[int, ...]
    ) -> None:
        d, order = len(names), len(repeats) - 1
        resolution = integer("resolution", resolution, 1)
        within("lattice levels", d * resolution, MAX_POINTS)
        within("points to query", lattice_queries(d, order, resolution), MAX_POINTS)
        low, high = box(domain, d)
        self.lattice = AnchoredLattice(low, high, resolution, _anchor(anchor, low, high))
        if between := int((self.lattice.counts > resolution).sum()):
            within("points to query", _queries(d, order, resolution, between), MAX_POINTS)
        self.axes = tuple(Axis(names[i], "nearest", x) for i, x in enumerate(self.lattice.levels))
        self.repeats = repeats
        self.question = {
            "resolution": resolution,
            "domain": np.c_[low, high].tolist(),
            "anchor": self.lattice.anchor.tolist(),
        }

    def learn(self, ask: RealOracle) -> AnovaModel:
        lattice, tree = self.lattice, QueryTree(self.lattice.counts, len(self.repeats) - 1)
        ask.counted.expected = int(np.diff(tree.starts) @ self.repeats)
        values = np.empty(tree.starts[-1])
        for length, count in enumerate(self.repeats):
            for numbers, moves in tree.batches(length, BATCH_CELLS // len(self.axes)):
                points = np.tile(lattice.anchor, (len(moves), 1))
                np.put_along_axis(points, tree.variable[moves], lattice.targets[moves], axis=1)
                values[numbers] = ask(points, count)
        tree.difference(values)
        tables = AnchoredTables(lattice, tree, values)
        return AnovaModel(self.axes, tables, tree.order, "lattice", _anchor=lattice.anchor)


class _Adaptive:
    """The plan that asks only the sets of variables that it finds to interact."""

    def __init__(
        self, axes: tuple[Axis, ...], anchor: Any, repeats: tuple[int, ...], tolerance: float | None
    ) -> None:
        magnitude("tolerance", 0 if tolerance is None else tolerance)
        if len(set(repeats)) > 1:
            raise InputError("with adaptive=True, repeats must be one integer")
        self.axes, self.repeats, self.tolerance = axes, repeats, tolerance
        levels = [coordinates(axis) for axis in axes]
        self.sizes = np.array([len(x) for x in levels])
        self._all_levels = np.concatenate(levels)
        self._first = np.cumsum(self.sizes) - self.sizes
        self.free, self.anchor = anchor is None, (self.sizes - 1) // 2
        if anchor is not None:
            point = _anchor(anchor, self._points(0 * self.sizes), self._points(self.sizes - 1))
            self.anchor = np.array([abs(x - point[i]).argmin() for i, x in enumerate(levels)])
        # Any answer at a point of the domain stays good, whatever the anchor and the tolerance.
        self.question = {
            "adaptive": True,
            "resolution": (self.sizes - 1).tolist(),
            "domain": [axis.labels or axis.levels[[0, -1]].tolist() for axis in axes],
        }

    def _points(self, levels: Integers) -> Reals:
        return np.asarray(self._all_levels[self._first + levels])

    def learn(self, ask: RealOracle) -> AnovaModel:
        order = len(self.repeats) - 1

        def tolerance(answers: Reals) -> float:
            default = interactions.RELATIVE_TOLERANCE * interactions.deviation(answers)
            # A table of k variables sums 2^k answers, and the rounding of many mostly cancels.
            gain = 4 * 2 ** min(order, 6) * len(self.axes) ** 0.5
            rounding = gain * ask.precision * ask.largest
            return float(max(default if self.tolerance is None else self.tolerance, rounding))

        f = interactions.LatticeFunction(
            lambda x: ask(self._points(x), self.repeats[0]), self.sizes
        )
        found = interactions.search(f, order, self.anchor, self.free, tolerance)
        kept = [key for key, t in found.tables.items() if abs(t).max() > found.tolerance or not key]
        tables = {key: found.tables[key] for key in sorted(kept, key=lambda key: (len(key), key))}
        return AnovaModel(self.axes, tables, order, "adaptive", _anchor=self._points(found.anchor))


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


def _queries(d: int, order: int, resolution: int, between: int) -> int:
    """A(d, k, s), when `between` of the variables have s + 1 moves."""
    return sum(
        math.comb(between, j)
        * (resolution + 1) ** j
        * (lattice_queries(d - between, order - j, resolution) if between < d else 1)
        for j in range(order + 1)
    )
