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
    return _decided(interval(left) <= interval(right), left, right)


def below(left: Any, right: Any) -> bool:
    return _decided(interval(left) < interval(right), left, right)


def _decided(outcome: bool | None, left: Any, right: Any) -> bool:
    """mpmath gives None where the intervals allow both answers."""
    if outcome is None:
        raise GaveUp(f"interval arithmetic cannot separate {left} from {right}")
    return outcome
