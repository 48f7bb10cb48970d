"""The old home of two names, until their users import them from the new ones."""

from anova_verify.search.one_shot.formulas import counted
from anova_verify.search.one_shot.witness import witness

__all__ = ["counted", "witness"]
