"""The variables of `learn_real`: ranges, categories and fixed values, with their lattice points."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np

from anova_verify.learners.real.axis import Axis
from anova_verify.learners.real.inputs import Names, Reals, finite, row_names, steps
from anova_verify.model.errors import InputError, brief, integer, within

MAX_POINTS = 2**25


def named(domain: Any) -> tuple[Any, Names]:
    """The domain by position, and the names that a dictionary or a data frame gives."""
    if isinstance(domain, Mapping):
        return list(domain.values()), tuple(map(str, domain))
    return domain, row_names(domain) if getattr(domain, "ndim", 0) == 2 else ()


def has_categories(domain: Any) -> bool:
    entries = domain if isinstance(domain, list | tuple) else [domain]
    return any(isinstance(entry, Set) for entry in entries)


def mixed_axes(domain: Any, resolution: Any, names: Names) -> tuple[Axis, ...]:
    """An axis for each name. A set lists categories, and (c, c) fixes a variable at c."""
    d = len(names)
    if isinstance(domain, Set):
        domain = [domain] * d
    elif not isinstance(domain, list | tuple) or not any(map(np.iterable, domain)):
        sides = finite("domain", domain)
        domain = [sides] * d if sides.shape == (2,) else np.atleast_1d(sides)
    if len(domain) != d:
        raise InputError(f"domain must be one (low, high) pair or set, or {d} of them")
    given = np.asarray(resolution, object)
    if given.shape not in ((), (d,)):
        raise InputError(f"resolution must be one integer or {d}, not {brief(resolution)}")
    counts = [integer("resolution", count, 1) for count in np.broadcast_to(given, d)]
    within("lattice levels", sum(counts), MAX_POINTS)
    return tuple(map(_axis, names, domain, counts))


def _axis(name: str, entry: Any, resolution: int) -> Axis:
    if isinstance(entry, Set):
        codes = np.unique(finite(f"the categories of {name} (give each a number)", list(entry)))
        if not len(codes):
            raise InputError(f"{name} needs at least one category")
        return Axis(name, "category", np.zeros(0), tuple(codes.tolist()))
    side = finite(f"the domain of {name}", entry)
    if side.shape != (2,) or side[0] > side[1]:
        raise InputError(f"{name} needs a (low, high) pair or a set, not {brief(entry)}")
    if side[0] == side[1]:
        return Axis(name, "nearest", side[:1])
    steps(side[:1], side[1:], resolution)
    levels = np.linspace(side[0], side[1], resolution + 1)
    return Axis(name, "cubic" if resolution > 1 else "nearest", levels)


def coordinates(axis: Axis) -> Reals:
    """What the oracle is given for each level."""
    return np.array(axis.labels, float) if axis.kind == "category" else axis.levels


def lattice_probes(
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


def uniform_probes(axes: Sequence[Axis], count: int, random: np.random.Generator) -> Reals:
    """Points anywhere in the domain. A binary or categorical variable stays on its levels."""
    points = random.random((count, len(axes)))
    for column, levels, axis in zip(points.T, map(coordinates, axes), axes, strict=True):
        if len(axis.levels) > 2:
            column[:] = levels[0] + (levels[-1] - levels[0]) * column
        else:
            column[:] = levels[(column * len(levels)).astype(int)]
    return points
