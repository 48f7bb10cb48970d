"""The variables of `learn_real`: ranges, categories and fixed values."""

from collections.abc import Mapping, Set
from typing import Any

import numpy as np

from anova_verify.learners.real.axis import Axis
from anova_verify.learners.real.inputs import Names, Reals, finite, integers, row_names, steps
from anova_verify.model.errors import InputError, brief, within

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
    counts = integers("resolution", resolution, d)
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
