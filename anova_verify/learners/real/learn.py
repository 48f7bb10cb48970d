"""Learning a real function of low order from chosen queries: section 2.4 of the thesis."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.algebra.real_bounds import lattice_queries, magnitude, reconstruction_weights
from anova_verify.learners.journal import Question
from anova_verify.learners.oracle import BATCH_CELLS, Asking, Counted, Kind
from anova_verify.learners.real import interactions
from anova_verify.learners.real.anchored import AnchoredLattice, AnchoredTables
from anova_verify.learners.real.anova_model import AnovaModel
from anova_verify.learners.real.axis import Axis
from anova_verify.learners.real.domain import (
    MAX_POINTS,
    coordinates,
    has_categories,
    lattice_probes,
    mixed_axes,
    named,
    uniform_probes,
)
from anova_verify.learners.real.inputs import (
    Integers,
    Names,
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

MAX_REPEATS = 2**30


def learn_real(
    oracle: Oracle,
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
    if not callable(oracle):
        raise InputError(f"oracle must be a function, not {brief(oracle)}")
    d = integer("d", d, 1, MAX_D)
    order = min(integer("order", order), d)
    probes = integer("probes", probes, 0, MAX_POINTS // d)
    counts = _repeats(repeats, order)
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
    ask = _Asker(oracle, question, asking)
    with ask.counted:
        model = plan.learn(ask)
        facts: dict[str, Any] = {"queries": ask.counted.queries, "largest_answer": ask.largest}
        model = replace(model, repeats=counts, _named=bool(given), **facts)
        return _probed(model, ask, probes) if probes else model


class _Asker:
    """The user's oracle. It notes the size and the precision of the answers."""

    def __init__(self, oracle: Oracle, question: Question, asking: Asking) -> None:
        kind = Kind("finite numbers", np.float64, np.copy, self._read)
        self.counted = Counted(oracle, question, kind, **asking)
        self.largest, self._single, self._all_fit_single = 0.0, False, True

    def _read(self, reply: Any, points: Reals) -> Reals:
        answers = reals("the oracle's answer", reply)
        if answers.shape not in ((len(points),), (len(points), 1)):
            raise InputError(
                f"the oracle must return one number for each row of an array of shape "
                f"{points.shape}, and returned shape {answers.shape}"
            )
        self._single |= np.asarray(reply).dtype == np.float32
        return answers.flatten()

    @property
    def precision(self) -> float:
        """The relative rounding of an answer. A journal keeps no types, so there values tell."""
        single = self._single or (self.counted.resumed and self._all_fit_single)
        return float(np.finfo(np.float32 if single else np.float64).eps)

    def __call__(self, points: Reals, repeats: int = 1) -> Reals:
        """The mean of `repeats` answers for each point."""
        total, most = np.zeros(len(points)), max(BATCH_CELLS // points.size, 1)
        for done in range(0, repeats, most):
            copies = min(most, repeats - done)
            answers = self.counted(np.tile(points, (copies, 1)) if copies > 1 else points)
            with np.errstate(over="ignore"):
                self._all_fit_single &= bool((answers.astype(np.float32) == answers).all())
            total += (answers.reshape(copies, -1) / repeats).sum(axis=0)
        self.largest = max(self.largest, float(abs(total).max()))
        return total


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
            within("points to query", _points(d, order, resolution, between), MAX_POINTS)
        self.axes = tuple(Axis(names[i], "nearest", x) for i, x in enumerate(self.lattice.levels))
        self.repeats = repeats
        self.question = {
            "resolution": resolution,
            "domain": np.c_[low, high].tolist(),
            "anchor": self.lattice.anchor.tolist(),
        }

    def learn(self, ask: _Asker) -> AnovaModel:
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

    def learn(self, ask: _Asker) -> AnovaModel:
        order = len(self.repeats) - 1

        def tolerance(answers: Reals) -> float:
            default = interactions.RELATIVE_TOLERANCE * answers.std()
            rounding = 2 ** (order + 2) * len(self.axes) ** 0.5 * ask.precision * ask.largest
            return float(max(default if self.tolerance is None else self.tolerance, rounding))

        f = interactions.LatticeFunction(
            lambda x: ask(self._points(x), self.repeats[0]), self.sizes
        )
        found = interactions.search(f, order, self.anchor, self.free, tolerance)
        kept = [key for key, t in found.tables.items() if abs(t).max() > found.tolerance or not key]
        tables = {key: found.tables[key] for key in sorted(kept, key=lambda key: (len(key), key))}
        return AnovaModel(self.axes, tables, order, "adaptive", _anchor=self._points(found.anchor))


def _probed(model: AnovaModel, ask: _Asker, probes: int) -> AnovaModel:
    """The model, with its misses at points that played no part in making it."""
    random = np.random.default_rng(0)
    discrete = all(len(axis.levels) <= 2 for axis in model.axes)
    anywhere = 0 if discrete and model.method == "lattice" else probes // 2
    uniform = uniform_probes(model.axes, anywhere, random)
    on_lattice = lattice_probes(model.axes, np.asarray(model.anchor), probes - anywhere, random)
    errors, rounding = _misses(model, ask, np.vstack([uniform, on_lattice]))
    return replace(
        model,
        checks=probes,
        error=float(errors.max()),
        lattice_error=float(errors[0 if discrete else anywhere :].max()),
        rms_error=math.hypot(*errors[:anywhere]) / anywhere**0.5 if anywhere else None,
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
    points = lattice_probes(model.axes, model.anchor, probes, random)
    errors, rounding = _misses(model, _Asker(oracle, {}, {"batch_size": probes}), points)
    if tolerance is None:
        tolerance = float(rounding + 6 * noise * math.hypot(1, gain))
    worst = errors.argmax()
    return OrderCheck(
        bool(errors[worst] <= tolerance), points[worst], float(errors[worst]), tolerance
    )


def _misses(model: AnovaModel, ask: _Asker, points: Reals) -> tuple[Reals, float]:
    """The model's error at each point, and how much of it the rounding of answers can explain."""
    errors = abs(ask(points) - model(points))
    weights = reconstruction_weights(model.d, model.order)
    gain = 1 + sum(math.comb(model.d, j) * abs(weight) for j, weight in enumerate(weights))
    return errors, 16 * gain * ask.precision * max(ask.largest, model.largest_answer)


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
