"""The former names of anova_verify.checker.replay.compiled."""

from collections.abc import Callable

from anova_verify.checker.replay.compiled import Kernel, P, R, read_only

__all__ = ["Tiered", "kernel", "read_only"]

Tiered = Kernel


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    return Kernel(function).compiled
