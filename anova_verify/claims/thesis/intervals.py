"""Comparisons of real numbers that rounding cannot turn into a wrong verdict."""

from typing import Any

from mpmath import iv

from anova_verify.algebra.real_bounds import Enclosure, magnitude
from anova_verify.model.errors import GaveUp


def interval(value: Any) -> Any:
    """An interval of mpmath around an enclosure, or another number that is not negative."""
    if isinstance(value, Enclosure):
        return iv.mpf([value.lower, float(value)])
    return magnitude("value", value)


def at_most(left: Any, right: Any) -> bool:
    return not below(right, left)


def below(left: Any, right: Any) -> bool:
    """By their ends, since mpmath's releases differ on comparing intervals that overlap."""
    first, second = interval(left), interval(right)
    if first.b < second.a:
        return True
    if first.a >= second.b:
        return False
    raise GaveUp(f"interval arithmetic cannot separate {left} from {right}")
