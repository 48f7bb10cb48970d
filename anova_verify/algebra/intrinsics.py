"""The former home of `popcount`."""

from anova_verify.checker.replay.compiled import popcount

__all__ = ["popcount"]
