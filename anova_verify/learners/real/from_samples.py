"""From weighted samples to an `AnovaModel`."""

import math
from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from anova_verify.learners.real import decomposition
from anova_verify.learners.real.anova_model import AnovaModel
from anova_verify.learners.real.axis import Axis
from anova_verify.learners.real.bases import basis
from anova_verify.learners.real.columns import Column, labels_of
from anova_verify.learners.real.inputs import Integers, Names, Reals
from anova_verify.learners.real.selection import MOST_ENTRIES, Component, Selection
from anova_verify.model.errors import InputError

# A coarser lattice may add this share of the noise to the squared error.
COARSENING = 1e-3


def fit_model(
    columns: Sequence[Column],
    target: Reals,
    weights: Reals,
    order: int,
    given: Names = (),
    coded: Container[int] = (),
) -> AnovaModel:
    """`given` holds the user's names, and `coded` the columns whose numbers are categories."""
    names, order = given or tuple(f"x{i}" for i in range(len(columns))), min(order, len(columns))
    categorical = [x.dtype == object or i in coded for i, x in enumerate(columns)]
    for name, column in zip(names, columns, strict=True):
        if column.dtype != object and np.isinf(column).any():
            raise InputError(f"{name} holds infinity: use NaN for a missing value")
    samples = int(np.count_nonzero(weights))
    rows, weights = _distinct_rows(columns, target, weights)
    shares, size = weights / weights.sum(), float(abs(target[rows]).max()) or 1
    target = target[rows] / size
    mean = float(shares @ target)
    spread = math.sqrt(shares @ (target - mean) ** 2) if np.ptp(target) else 0
    bases = [basis(names[i], x[rows], weights, categorical[i]) for i, x in enumerate(columns)]
    fit = Selection(bases, (target - mean) / (spread or math.inf), weights, order)
    axes, kept = [], _lattices(fit)
    for found, levels, column in zip(bases, kept, columns, strict=True):
        axis: Axis = found.axis
        if axis.kind != "category":
            axis = replace(axis, levels=axis.levels[levels[:-1]])
        axes.append(replace(axis, moments=axis.mean_products(axis.locate(column[rows]), weights)))
    tables = {key: _table(fit, part, kept) * spread * size for key, part in fit.chosen.items()}
    tables[()] = np.asarray(tables[()] + mean * size)
    components = decomposition.orthogonal(axes, tables)
    return AnovaModel(tuple(axes), components, order, "samples", bool(given), samples=samples)


def _distinct_rows(
    columns: Sequence[Column], target: Reals, weights: Reals
) -> tuple[Integers, Reals]:
    """One of each set of equal rows, and weights that add up to the evidence that they carry.

    So a weight of 2 is the same as a copy, and neither copies nor large weights pass for new
    samples, which would make noise look like signal. Only where inputs and target are both so
    discrete that rows recur by chance do weights count as samples.
    """
    rows = np.flatnonzero(weights)
    inputs = np.zeros(len(rows), np.uint64)
    for column in columns:
        values = column[rows]
        if values.dtype == object:
            values = np.unique(list(map(repr, labels_of(values))), return_inverse=True)[1]
        inputs = _mixed(inputs, values)
    _, first, groups = np.unique(_mixed(inputs, target[rows]), True, True)
    merged = np.bincount(groups, weights[rows])
    # Kish's effective count, which a few very common rows must not bring down to a few.
    usual = np.minimum(merged / np.quantile(merged, 0.98), 1)
    effective = usual.sum() ** 2 / (usual @ usual)
    by_chance = np.mean(_recurs(inputs[first]) & _recurs(target[rows[first]]))
    return rows[first], merged * max(effective / merged.sum(), by_chance)


def _mixed(hashes: Column, values: Column) -> Column:
    for shift in (31, 29):
        hashes = (hashes ^ (values + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(shift)
    return hashes


def _recurs(values: Column) -> Column:
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return counts[places] > 1


def _lattices(fit: Selection) -> list[Integers]:
    """For each variable, the levels to keep: as few as carry its components, and the spare one."""
    energy = [np.zeros(len(found.tables)) for found in fit.bases]
    for key, part in fit.chosen.items():
        squares = fit.posterior.coefficients[part.columns] ** 2
        for i, picks in zip(key, part.terms[: part.size].T, strict=True):
            np.add.at(energy[i], picks, squares)
    allowed = COARSENING * max(fit.posterior.noise, 1e-4) / len(fit.chosen)
    kept = []
    for found, squares in zip(fit.bases, energy, strict=True):
        levels, every = found.axis.levels, np.arange(found.axis.size)
        chosen, tables = every, found.tables[squares > 0, :-1]
        masses = found.sums(fit.weights)[:-1] / fit.n
        while len(levels) and len(chosen) > 3:
            fewer = _halved(chosen)
            coarse = [np.interp(levels, levels[fewer[:-1]], t[fewer[:-1]]) for t in tables]
            if len(tables) and squares[squares > 0] @ (tables - coarse) ** 2 @ masses > allowed:
                break
            chosen = fewer
        kept.append(chosen)
    for key in fit.chosen:
        while math.prod(len(kept[i]) for i in key) > MOST_ENTRIES:
            numeric = [i for i in key if fit.bases[i].axis.kind != "category"]
            finest = max(numeric, key=lambda i: len(kept[i]))
            kept[finest] = _halved(kept[finest])
    return kept


def _halved(levels: Integers) -> Integers:
    """Every second level, with the last and the spare one."""
    return np.union1d(levels[:-2:2], levels[-2:])


def _table(fit: Selection, part: Component, kept: Sequence[Integers]) -> Reals:
    terms, coefficients = part.terms[: part.size], fit.posterior.coefficients[part.columns]
    if not part.variables:
        return np.asarray(coefficients[0])
    table = np.zeros(terms.max(axis=0) + 1)
    table[tuple(terms.T)] = coefficients
    for i in part.variables:
        table = np.tensordot(table, fit.bases[i].tables[: len(table), kept[i]], (0, 0))
    return table
