"""`AnovaModel`: a sum of tables on few variables each, from queries or from samples."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.algebra.real_bounds import nearest_point_bound, reconstruction_weights
from anova_verify.learners.real import decomposition, model_file
from anova_verify.learners.real.anchored import AnchoredTables
from anova_verify.learners.real.axis import Axis, Interpolation
from anova_verify.learners.real.columns import Column, read_columns
from anova_verify.learners.real.decomposition import Sobol, Tables
from anova_verify.learners.real.inputs import (
    Names,
    Reals,
    check_names,
    column_names,
    reading,
    reals,
    rows,
    variable_number,
)
from anova_verify.learners.real.model_file import Method
from anova_verify.model.errors import InputError, NoFitError, brief

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from anova_verify.learners.real.model_plots import Plots


@dataclass(frozen=True, eq=False, repr=False)
class AnovaModel:
    """A sum of functions of at most `order` variables each. Call it on an (n, d) array.

    `components[0, 3][a, b]` is a term's value at x0 = levels[0][a] and x3 = levels[3][b].
    A number outside the levels counts as the nearest of them. All results are estimates in
    floating point, and have no certificate.

    `queries` counts the answers that it was built from, and `checks` the probes asked after them.
    `error` is its largest miss at a probe, and `lattice_error` that at a probe on the lattice,
    which is only rounding if the order is right and the answers exact. `rms_error` is the root
    mean square miss at the probes that are uniform in the domain. Each is None if not measured.
    """

    axes: tuple[Axis, ...]
    components: Tables
    order: int
    method: Method
    _named: bool = False
    _anchor: Reals | None = None
    samples: int = 0
    queries: int = 0
    repeats: tuple[int, ...] = ()
    largest_answer: float = 0
    checks: int = 0
    error: float | None = None
    lattice_error: float | None = None
    rms_error: float | None = None
    _rounding: float = 0

    @property
    def d(self) -> int:
        return len(self.axes)

    @property
    def names(self) -> Names:
        """The variables' names: the user's, or else x0, x1, …"""
        return tuple(axis.name for axis in self.axes)

    @property
    def resolution(self) -> int | tuple[int, ...]:
        """The steps along each axis: one number if it is the same for all."""
        steps = tuple(axis.size - axis.spare - 1 for axis in self.axes)
        return steps[0] if len(set(steps)) == 1 else steps

    @property
    def levels(self) -> Any:
        """Entry i holds the levels of variable i. It is an array if they are numbers, as many."""
        levels = [axis.labels or axis.levels.copy() for axis in self.axes]
        even = isinstance(self.resolution, int) and not any(axis.labels for axis in self.axes)
        return np.array(levels) if even else levels

    @property
    def anchor(self) -> Reals | None:
        """The point at which a model from queries has only its constant. Samples give none."""
        return None if self._anchor is None else self._anchor.copy()

    def __call__(self, points: ArrayLike) -> Reals:
        """One prediction for each row; for a single point of d coordinates, one number."""
        table, single = self._points(points)
        if isinstance(self.components, AnchoredTables):
            predictions = self.components.at_nearest(table)
        else:
            columns = self._columns(table)
            predictions = np.zeros(len(columns[0]))
            for part, _, values in decomposition.values(self.axes, self.components, columns):
                predictions[part] += values
        return predictions[0] if single else predictions

    def _points(self, points: Any) -> tuple[Any, bool]:
        """The points as rows, and whether they are a single point."""
        check_names("points", column_names(points), self.names if self._named else ())
        if self.method != "samples":
            array = reals("points", points)
            single = array.shape == (self.d,)
            return rows("points", array[None] if single else array, self.d), single
        with reading("points"):
            single = np.shape(points) == (self.d,)
        return [list(points)] if single else points, single

    def _columns(self, table: Any) -> list[Column]:
        columns = read_columns("points", table)
        if len(columns) != self.d:
            raise InputError(f"points must have {self.d} columns, not {len(columns)}")
        return columns

    @cached_property
    def orthogonal(self) -> Tables:
        """The components that have mean 0 over each of their variables. They too sum to the model.

        Variables are independent: uniform for queries, and each as in its column for samples.
        """
        return decomposition.orthogonal(self.axes, self.components)

    @property
    def mean(self) -> float:
        return float(self.orthogonal[()])

    def sobol(self) -> Sobol:
        """The shares of the variance: `first` and `total` by variable, and `sets`."""
        return decomposition.sobol(self.axes, self.orthogonal)

    def shapley(self, points: ArrayLike) -> Reals:
        """For each point, d numbers that add up to its prediction less `mean`.

        Each orthogonal component is shared equally among its variables.
        """
        table, single = self._points(points)
        columns = self._columns(table)
        shares = np.zeros((self.d, len(columns[0])))
        for part, variables, values in decomposition.values(self.axes, self.orthogonal, columns):
            for i in variables:
                shares[i, part] += values / len(variables)
        return shares[:, 0] if single else shares.T

    def interpolated(self, kind: Interpolation = "cubic") -> "AnovaModel":
        """The same tables, read between the levels in another way. Binary variables stay binary."""
        if kind not in get_args(Interpolation):
            raise InputError(f"kind must be 'nearest', 'linear' or 'cubic', not {brief(kind)}")
        if self.method == "samples":
            raise InputError("a model from samples was fitted with its linear interpolation")
        axes = tuple(replace(a, kind=kind) if len(a.levels) > 2 else a for a in self.axes)
        tables = decomposition.significant(self.components)
        return replace(self, axes=axes, components=tables, error=None, rms_error=None)

    def plot(self, *what: str | int) -> "Figure":
        """A matplotlib figure: an overview, the effect of a variable, or the heat map of a pair.

        Give variables by name or number. `plot_indices` and `plot_graph` draw the other parts.
        """
        variables = tuple(variable_number("plot", v, self.names, self.d) for v in what)
        if len(variables) > 2 or len(set(variables)) < len(variables):
            raise InputError(f"plot takes one variable or two different ones, not {brief(what)}")
        return self._plots().component(variables) if variables else self._plots().overview()

    def plot_indices(self) -> "Figure":
        """Bars of the first-order and total indices."""
        return self._plots().indices()

    def plot_graph(self) -> "Figure":
        """The graph that joins the variables that interact."""
        return self._plots().graph()

    def _plots(self) -> "Plots":
        from anova_verify.learners.real.model_plots import Plots

        return Plots(self.axes, self.orthogonal)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a JSON file, which `AnovaModel.load` of this and every later release opens."""
        model_file.write(path, vars(self))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "AnovaModel":
        """Read what `save` wrote. Nothing in the file is run."""
        return cls(**model_file.read(path))

    def _require_thesis(self, what: str) -> None:
        if self.method != "lattice" or any(axis.kind != "nearest" for axis in self.axes):
            raise InputError(f"{what} holds only for the nearest-point model of plain learn_real")

    def error_bound(self, lipschitz: float) -> float:
        """Proposition 6: the largest error in the domain, for exact answers and the right order.

        `lipschitz` is the function's constant in the 2-norm. The bound is that times half the
        diagonal of a cell, which on the unit cube is M√d / 2s. If the probes contradict the bound
        or what it assumes, there is none to give, and this raises `NoFitError`.
        """
        self._require_thesis("error_bound")
        cell = [(axis.levels[-1] - axis.levels[0]) / (axis.size - 1) for axis in self.axes]
        bound = nearest_point_bound(1, 1, lipschitz=lipschitz) * math.hypot(*cell)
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
        self._require_thesis("noise_gain")
        weights = reconstruction_weights(self.d, self.order)
        variance = sum(
            math.comb(self.d, j) * weight**2 / repeats
            for j, (weight, repeats) in enumerate(zip(weights, self.repeats, strict=True))
        )
        # At order d nothing is reconstructed, and the least repeated point is the worst.
        return math.sqrt(max(variance, 1 / min(self.repeats)))

    def summary(self) -> str:
        """How the model was made, and its largest indices."""
        sobol = self.sobol()
        spread = f"mean {self.mean:.4g}, standard deviation {math.sqrt(sobol.variance):.4g}"
        lines = [repr(self), spread, sobol.table(10)]
        if self.method == "adaptive":
            lines.append("A narrow peak can escape the search and the probes: error is no bound.")
        return "\n".join(lines)

    def __str__(self) -> str:
        # The thesis's model may have millions of tables, which printing must not go through.
        return repr(self) if self.method == "lattice" else self.summary()

    def __repr__(self) -> str:
        facts = [f"d={self.d}", f"order={self.order}"]
        if self.method == "lattice":
            facts.append(f"resolution={self.resolution}")
        else:
            facts.append(f"components={len(self.components) - 1}")
        if self.method == "samples":
            facts.append(f"samples={self.samples}")
        else:
            facts += [f"queries={self.queries}", f"checks={self.checks}"]
            facts.append("error not measured" if self.error is None else f"error={self.error:.3g}")
        if self.lattice_error is not None:
            facts.append(f"lattice_error={self.lattice_error:.3g}")
        return f"AnovaModel({', '.join(facts)})"
