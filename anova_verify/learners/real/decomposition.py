"""The mathematics of a sum of tables: its values, orthogonal components and Sobol indices."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from anova_verify.learners.real.axis import Axis, Stencil
from anova_verify.learners.real.columns import Column
from anova_verify.learners.real.inputs import Names, Reals
from anova_verify.model.bits import Monomial

Tables = Mapping[Monomial, Reals]

# A table this small beside the others is the rounding of sums that cancel.
ROUNDING = 2.0**-44


@dataclass(frozen=True, eq=False, repr=False)
class Sobol:
    """Shares of the model's `variance`, for independent variables. They are estimates.

    `sets` gives each orthogonal component's share, largest first. `first[i]` is the share of
    variable i alone, and `total[i]` that of all the sets that hold it. A constant has shares 0.
    """

    names: Names
    first: Reals
    total: Reals
    sets: dict[Monomial, float]
    variance: float

    @property
    def ranking(self) -> list[int]:
        """The variables that matter, by falling total index."""
        return [int(i) for i in np.argsort(-self.total, kind="stable") if self.total[i] > 0]

    def label(self, variables: Monomial) -> str:
        return " × ".join(self.names[i] for i in variables)

    def table(self, most: int | None = None) -> str:
        """The indices of the `most` largest variables and interactions, as lines of text."""
        variables = [
            (self.names[i], f"{self.first[i]:.4f}  {self.total[i]:.4f}") for i in self.ranking
        ]
        sets = [(self.label(s), f"{share:.4f}") for s, share in self.sets.items() if len(s) > 1]
        parts = {("variable", " first   total"): variables, ("interaction", " share"): sets}
        rows = []
        for head, part in parts.items():
            rows += [head, *part[:most]] if part else []
            if hidden := len(part) - len(part[:most]):
                rows.append((f"and {hidden:,} more", ""))
        width = max((len(name) for name, _ in rows), default=0)
        lines = [f"{name:{width}}  {numbers}".rstrip() for name, numbers in rows]
        return "\n".join(lines) or "the model is constant"

    def __repr__(self) -> str:
        return self.table(10)


def coefficients(axes: Sequence[Axis], variables: Monomial, table: Reals) -> Reals:
    for along, i in enumerate(variables):
        table = axes[i].coefficients(table, along)
    return table


def read(table: Reals, stencils: Sequence[Stencil]) -> Reals:
    """A table of coefficients at the points, from a stencil for each of its axes."""
    total: Reals = np.zeros(())
    for corner in product(*(zip(*stencil, strict=True) for stencil in stencils)):
        term = table[tuple(places for places, _ in corner)]
        for _, weights in corner:
            term = term * weights
        total = total + term
    return total


def values(
    axes: Sequence[Axis], tables: Tables, columns: Sequence[Column]
) -> Iterator[tuple[slice, Monomial, Reals]]:
    """Each table at each point, for a few rows at a time."""
    ready = {key: coefficients(axes, key, table) for key, table in tables.items()}
    used = {i for key in ready for i in key}
    size = max(2**8, min(2**14, 2**20 // len(axes)))
    for start in range(0, len(columns[0]), size):
        rows = slice(start, start + size)
        stencils = {i: axes[i].locate(columns[i][rows]) for i in used}
        for key, table in ready.items():
            yield rows, key, read(table, [stencils[i] for i in key])


def significant(tables: Tables) -> dict[Monomial, Reals]:
    """The constant and the tables that are more than rounding, smallest sets first."""
    sizes = {key: float(abs(table).max()) for key, table in tables.items()}
    least = ROUNDING * max(sizes.values())
    kept = [key for key, size in sizes.items() if size > least or not key]
    return {key: tables[key] for key in sorted(kept, key=lambda key: (len(key), key))}


def orthogonal(axes: Sequence[Axis], tables: Tables) -> dict[Monomial, Reals]:
    """The same sum, as tables that have mean 0 over each of their variables.

    From the largest sets down, each table hands its mean over a variable to the set without it.
    """
    parts = significant(tables)
    for size in range(max(map(len, parts)), 0, -1):
        for key in [key for key in parts if len(key) == size]:
            for along, i in enumerate(key):
                mean, rest = axes[i].mean(parts[key], along), key[:along] + key[along + 1 :]
                parts[key] = parts[key] - np.expand_dims(mean, along)
                parts[rest] = np.asarray(parts.get(rest, 0) + mean)
    return significant(parts)


def sobol(axes: Sequence[Axis], components: Tables) -> Sobol:
    """The indices, from orthogonal components."""
    # Squares are taken at a scale at which they can neither overflow nor vanish.
    scale = max((float(abs(table).max()) for key, table in components.items() if key), default=1)
    variances = {}
    for key in filter(None, components):
        table = weighted = coefficients(axes, key, components[key] / scale)
        for along, i in enumerate(key):
            weighted = axes[i].weighted(weighted, along)
        variances[key] = float((table * weighted).sum())
    whole = sum(variances.values())
    ranked = sorted(variances, key=lambda key: -variances[key])
    sets = {key: variances[key] / whole for key in ranked if variances[key] > 0}
    first, total = np.zeros(len(axes)), np.zeros(len(axes))
    for key, share in sets.items():
        total[list(key)] += share
        first[key[0]] += share * (len(key) == 1)
    return Sobol(tuple(axis.name for axis in axes), first, total, sets, whole * scale * scale)
