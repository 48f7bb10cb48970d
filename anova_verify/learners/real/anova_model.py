"""The model that `learn_real` returns: an anchored ANOVA decomposition on a lattice."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.algebra.real_bounds import nearest_point_bound, reconstruction_weights
from anova_verify.learners.real.inputs import (
    Integers,
    Names,
    Reals,
    check_names,
    column_names,
    reals,
    rows,
    steps,
)
from anova_verify.learners.real.query_tree import QueryTree
from anova_verify.model.bits import Monomial, ball_size, monomial
from anova_verify.model.errors import InputError, NoFitError


class AnchoredLattice:
    """The s-scaled lattice of a box, seen as moves away from an anchor (see `QueryTree`).

    `levels[i]` holds the s + 1 lattice coordinates of variable i, and `moves[i]` the move to each,
    or −1 at the anchor. An anchor between two levels leaves its variable s + 1 moves.
    """

    def __init__(self, low: Reals, high: Reals, resolution: int, anchor: Reals) -> None:
        self.step = steps(low, high, resolution)
        self.levels = np.linspace(low, high, resolution + 1, axis=1)
        # An anchor such as 0.3 means the level 3 × 0.1, though the floats differ.
        rounding = 2 * np.spacing(np.maximum(abs(low), abs(high)))
        variables, closest = np.arange(len(low)), self.nearest(anchor)
        level = self.levels[variables, closest]
        # So does the float32 0.3, where that precision can tell the levels apart.
        with np.errstate(over="ignore"):
            single = (level.astype(np.float32) == anchor) & (abs(level - anchor) < self.step / 1000)
        anchor = np.where(single, level, anchor)
        on_level = abs(level - anchor) <= rounding
        self.levels[variables[on_level], closest[on_level]] = anchor[on_level]
        self.anchor = anchor
        moved = self.levels != anchor[:, None]
        self.counts = moved.sum(axis=1)
        self.moves = np.where(moved, np.cumsum(moved).reshape(moved.shape) - 1, -1)
        self.targets = self.levels[moved]

    def nearest(self, points: Reals) -> Integers:
        """The number of the nearest level, for each coordinate."""
        low, high = self.levels[:, 0], self.levels[:, -1]
        return np.asarray(np.rint((np.clip(points, low, high) - low) / self.step), np.int64)

    def probes(self, count: int, random: np.random.Generator) -> Reals:
        """Lattice points at which terms of high order show: the farthest corner, then random ones.

        A component is 0 where one of its variables is at the anchor, so most coordinates move.
        Later points leave up to half in place, or terms could cancel at every probe.
        """
        shape = count, len(self.anchor)
        first = np.cumsum(self.counts) - self.counts
        points = self.targets[first + random.integers(self.counts, size=shape)]
        low, high = self.levels[:, 0], self.levels[:, -1]
        points[0] = np.where(self.anchor - low > high - self.anchor, low, high)
        stays = random.random(shape) < np.linspace(0, 0.5, count)[:, None]
        return np.where(stays, self.anchor, points)


@dataclass(frozen=True, eq=False, repr=False)
class AnovaModel:
    """A function of order at most `order`, known on a lattice. Call it on an (n, d) array.

    It predicts the value at the nearest lattice point, also for a point outside the domain.

    `queries` counts the answers that it was built from, and `checks` the probes asked after them.
    `error` is its largest miss at a probe, and `lattice_error` that at a probe on the lattice,
    which is only rounding if the order is right and the answers exact. Both are None unprobed.
    """

    _lattice: AnchoredLattice
    _tree: QueryTree
    _values: Reals
    repeats: tuple[int, ...]
    queries: int
    largest_answer: float
    _names: Names
    checks: int = 0
    error: float | None = None
    lattice_error: float | None = None
    _rounding: float = 0

    @property
    def d(self) -> int:
        return len(self._lattice.levels)

    @property
    def order(self) -> int:
        return self._tree.order

    @property
    def resolution(self) -> int:
        return len(self._lattice.levels[0]) - 1

    @property
    def levels(self) -> Reals:
        """Row i holds the lattice coordinates of variable i."""
        return self._lattice.levels.copy()

    @property
    def anchor(self) -> Reals:
        return self._lattice.anchor.copy()

    @property
    def components(self) -> Mapping[Monomial, Reals]:
        """For each set of at most `order` variables, its component at their lattice levels.

        `components[0, 3][a, b]` is at x0 = levels[0, a] and x3 = levels[3, b]. A component is 0
        where one of its variables is at the anchor, and the model is the sum of them all.
        """
        return _Components(self._lattice, self._tree, self._values)

    def __call__(self, points: ArrayLike) -> Reals:
        """One prediction for each row; for a single point of d coordinates, one number."""
        array = reals("points", points)
        check_names("points", column_names(points), self._names)
        if array.shape == (self.d,):
            return self(array[None])[0]  # type: ignore[no-any-return]
        array = rows("points", array, self.d)
        predictions = np.empty(len(array))
        moves = self._lattice.moves
        offsets = np.arange(self.d) * moves.shape[1]
        size = max(1, 2**15 // self.d)
        for start in range(0, len(array), size):
            nearest = self._lattice.nearest(array[start : start + size]) + offsets
            predictions[start : start + size] = self._tree.sums(self._values, moves.take(nearest))
        return predictions

    def error_bound(self, lipschitz: float) -> float:
        """Proposition 6: the largest error in the domain, for exact answers and the right order.

        `lipschitz` is the function's constant in the 2-norm. The bound is that times half the
        diagonal of a cell, which on the unit cube is M√d / 2s. If the probes contradict the bound
        or what it assumes, there is none to give, and this raises `NoFitError`.
        """
        bound = nearest_point_bound(1, 1, lipschitz=lipschitz) * math.hypot(*self._lattice.step)
        if self.error is None or self.lattice_error is None:
            return bound
        # An oracle may be a little less exact than its floats, as a numerical solver is.
        if self.lattice_error > max(self._rounding, bound / 1000):
            raise NoFitError(
                f"no bound holds: the model is off by {self.lattice_error:.3g} at a lattice point, "
                f"so the function has an order above {self.order} or its answers are noisy"
            )
        if self.error > bound + self._rounding:
            raise NoFitError(
                f"the bound would be {bound:.3g}, but the model is off by {self.error:.3g} at a "
                f"probe: the Lipschitz constant is above {lipschitz}, "
                f"or the order above {self.order}"
            )
        return max(bound, self.error)

    @property
    def noise_gain(self) -> float:
        """The largest standard deviation of a prediction, for independent noise of deviation 1."""
        weights = reconstruction_weights(self.d, self.order)
        variance = sum(
            math.comb(self.d, j) * weight**2 / repeats
            for j, (weight, repeats) in enumerate(zip(weights, self.repeats, strict=True))
        )
        # At order d nothing is reconstructed, and the least repeated point is the worst.
        return math.sqrt(max(variance, 1 / min(self.repeats)))

    def __repr__(self) -> str:
        measured = "error not measured"
        if self.checks:
            measured = f"error={self.error:.3g}, lattice_error={self.lattice_error:.3g}"
        return (
            f"AnovaModel(d={self.d}, order={self.order}, resolution={self.resolution}, "
            f"queries={self.queries}, checks={self.checks}, {measured})"
        )


@dataclass(frozen=True, eq=False, repr=False)
class _Components(Mapping[Monomial, Reals]):
    """Each table is made when it is asked for."""

    lattice: AnchoredLattice
    tree: QueryTree
    entries: Reals

    def __getitem__(self, variables: Iterable[int]) -> Reals:
        try:
            chosen = monomial(variables, len(self.lattice.levels))
        except InputError:
            raise KeyError(variables) from None
        # The axes follow the key, so (3, 0) must not silently mean (0, 3).
        if len(chosen) > self.tree.order or (isinstance(variables, tuple) and chosen != variables):
            raise KeyError(variables)
        table = np.zeros((self.lattice.levels.shape[1],) * len(chosen))
        moves = np.empty((*table.shape, len(chosen)), np.int64)
        for axis, column in enumerate(np.ix_(*self.lattice.moves[list(chosen)])):
            moves[..., axis] = column
        moved = (moves >= 0).all(axis=-1)
        table[moved] = self.entries[self.tree.find(moves[moved])]
        return table

    def __iter__(self) -> Iterator[Monomial]:
        variables = range(len(self.lattice.levels))
        return chain.from_iterable(combinations(variables, j) for j in range(self.tree.order + 1))

    def __len__(self) -> int:
        return ball_size(len(self.lattice.levels), self.tree.order)
