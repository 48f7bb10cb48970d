"""Figures of an ANOVA model. They need no display, and users' names in them stay plain text."""

from collections.abc import Callable, Sequence
from io import BytesIO
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from anova_verify.learners.real import decomposition
from anova_verify.learners.real.axis import Axis, Stencil
from anova_verify.learners.real.decomposition import Tables
from anova_verify.learners.real.inputs import Reals
from anova_verify.model.bits import Monomial

BLUE, LIGHT, RED = "#0072b2", "#a6d3ee", "#d55e00"
MOST_BARS, MOST_CATEGORIES, MOST_NODES, LONGEST_NAME = 15, 12, 14, 28
_STYLE: Any = {"font.size": 9, "text.parse_math": False, "text.usetex": False}


class _Shown(Figure):
    def _repr_png_(self) -> bytes:
        """A notebook shows the figure, even if pyplot was never loaded."""
        picture = BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def _short(name: object) -> str:
    text = f"{name:g}" if isinstance(name, float) else str(name)
    text = "".join(c if c.isprintable() else " " for c in text)
    return text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"


class _Ticks:
    """The places at which a variable is drawn: many numbers, or its commonest categories."""

    def __init__(self, axis: Axis) -> None:
        self.title = _short(axis.name)
        self.labels: list[str] = []
        self.stencil: Stencil
        if axis.kind != "category" and len(axis.levels) > 1 and not _is_discrete(axis):
            even = np.linspace(axis.levels[0], axis.levels[-1], 121)
            self.places = np.union1d(even, axis.levels if axis.kind == "linear" else [])
            self.stencil = axis.locate(self.places)
            return
        other = "(other)" if axis.kind == "category" else None
        labels = [*axis.labels, *axis.levels.tolist(), other]
        commonest = np.argsort(-axis.masses, kind="stable")[:MOST_CATEGORIES]
        shown = np.sort(commonest[axis.masses[commonest] > 0])
        if len(shown) < np.count_nonzero(axis.masses):
            self.title += f" (the {len(shown)} commonest)"
        self.labels = ["(missing)" if labels[a] is None else _short(labels[a]) for a in shown]
        self.places = np.arange(len(shown), dtype=float)
        self.stencil = shown[None], np.ones((1, len(shown)))

    def mark(self, ruler: Any) -> None:
        ruler.set_label_text(self.title)
        if self.labels:
            slanted = ruler.axis_name == "x" and len(self.labels) * max(map(len, self.labels)) > 28
            style = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
            ruler.set_ticks(self.places, self.labels, parse_math=False, **style)


def _is_discrete(axis: Axis) -> bool:
    """Whether the variable takes a few levels and nothing between them."""
    if axis.moments is None:
        return len(axis.levels) == 2
    return len(axis.levels) <= 6 and not axis.moments[1:].any()


class Plots:
    """The figures for a model's axes and orthogonal components."""

    def __init__(self, axes: Sequence[Axis], components: Tables) -> None:
        self.axes, self.components = axes, components
        self.sobol = decomposition.sobol(axes, components)

    def largest(self, size: int, most: int) -> list[Monomial]:
        return [key for key in self.sobol.sets if len(key) == size][:most]

    def indices(self) -> Figure:
        bars = min(len(self.sobol.ranking), MOST_BARS)
        return _single(self._bars, 5.2, max(2.2, 1.2 + 0.24 * bars))

    def graph(self) -> Figure:
        return _single(self._graph, 5.2, 3.8)

    def component(self, variables: Monomial) -> Figure:
        size = (3.4, 2.6) if len(variables) == 1 else (5.2, 3.8)
        return _single(lambda panel: self._component(panel, variables), *size)

    def overview(self) -> Figure:
        """The bars, the graph, the largest pair, and the six largest main effects."""
        pairs, mains = self.largest(2, 1), self.largest(1, 6)
        rows = -(-len(mains) // 3)
        with rc_context(_STYLE):
            figure = _Shown(figsize=(12, 3.6 + 2.6 * rows), layout="constrained")
            grid = figure.add_gridspec(1 + rows, 3, height_ratios=[3.6] + [2.6] * rows)
            self._bars(figure.add_subplot(grid[0]))
            self._graph(figure.add_subplot(grid[1]))
            for place, key in [*enumerate(pairs, 2), *enumerate(mains, 3)]:
                self._component(figure.add_subplot(grid[place]), key)
        return figure

    def _bars(self, panel: Any) -> None:
        shown = self.sobol.ranking[:MOST_BARS]
        places = -np.arange(len(shown))
        panel.barh(places, self.sobol.total[shown], color=LIGHT, label="total")
        panel.barh(places, self.sobol.first[shown], color=BLUE, label="first-order")
        panel.set_yticks(places, [_short(self.axes[i].name) for i in shown], parse_math=False)
        panel.set(title="Sobol indices", xlabel="share of the variance")
        if shown:
            panel.figure.legend(loc="outside upper left", ncols=2, frameon=False)
        panel.spines[["top", "right"]].set_visible(False)

    def _graph(self, panel: Any) -> None:
        """A node's area follows its total index, and an edge's width the sets that hold it."""
        edges: dict[tuple[int, int], float] = {}
        for key, share in self.sobol.sets.items():
            for pair in combinations(key, 2):
                edges[pair] = edges.get(pair, 0) + share
        strongest = sorted(edges, key=lambda pair: -edges[pair])
        nodes = [*dict.fromkeys([i for pair in strongest for i in pair] + self.sobol.ranking)]
        nodes = nodes[:MOST_NODES]
        angles = 2 * np.pi * (np.arange(len(nodes)) + 0.25) / max(len(nodes), 1)
        at = dict(zip(nodes, np.c_[np.cos(angles), np.sin(angles)], strict=True))
        for a, b in strongest:
            if a in at and b in at:
                width = 0.5 + 5 * edges[a, b] / edges[strongest[0]]
                panel.plot(*np.c_[at[a], at[b]], color=RED, alpha=0.7, linewidth=width, zorder=1)
        for i, (x, y) in at.items():
            panel.scatter(x, y, 20 + 400 * self.sobol.total[i], BLUE, zorder=2)
            side = "left" if x > 0 else "right"
            panel.text(1.22 * x, 1.22 * y, _short(self.axes[i].name), ha=side, va="center")
        title = "Interactions" if edges else "No interactions"
        panel.set(title=title, xlim=(-1.6, 1.6), ylim=(-1.35, 1.35), aspect="equal")
        panel.set_axis_off()

    def _component(self, panel: Any, variables: Monomial) -> None:
        key = tuple(sorted(variables))
        table = self.components.get(key, np.zeros([self.axes[i].size for i in key]))
        table = decomposition.coefficients(self.axes, key, table)
        kind = "Main effect" if len(key) == 1 else "Interaction"
        panel.set_title(f"{kind}: {self.sobol.sets.get(key, 0):.1%} of the variance", size=9)
        if len(key) == 1:
            _main_effect(panel, self.axes[key[0]], table)
        else:
            x, y = (_Ticks(self.axes[i]) for i in variables)
            _heat_map(panel, x, y, table if key == variables else table.T)


def _single(draw: Callable[[Any], None], width: float, height: float) -> Figure:
    with rc_context(_STYLE):
        figure = _Shown(figsize=(width, height), layout="constrained")
        draw(figure.add_subplot())
    return figure


def _main_effect(panel: Any, axis: Axis, table: Reals) -> None:
    ticks = _Ticks(axis)
    values = decomposition.read(table, [ticks.stencil])
    panel.axhline(0, color="#bbbbbb", linewidth=0.8)
    if ticks.labels:
        panel.bar(ticks.places, values, color=BLUE)
    else:
        panel.plot(ticks.places, values, color=BLUE)
        if axis.spare and axis.masses[-1]:
            panel.axhline(table[-1], color=RED, linestyle="--", label="missing")
            panel.legend(frameon=False)
    ticks.mark(panel.xaxis)
    panel.set_ylabel("effect")
    panel.spines[["top", "right"]].set_visible(False)


def _heat_map(panel: Any, x: _Ticks, y: _Ticks, table: Reals) -> None:
    across = x.stencil[0][:, None, :], x.stencil[1][:, None, :]
    up = y.stencil[0][:, :, None], y.stencil[1][:, :, None]
    values = decomposition.read(table, [across, up])
    reach = abs(values).max() or 1
    colours = {"cmap": "RdBu_r", "vmin": -reach, "vmax": reach}
    mesh = panel.pcolormesh(x.places, y.places, values, rasterized=True, **colours)
    panel.figure.colorbar(mesh, ax=panel, label="effect")
    x.mark(panel.xaxis)
    y.mark(panel.yaxis)
