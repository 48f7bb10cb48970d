"""Certified small-case answers and fast learners for GF(2) polynomials and ANOVA models."""

from anova_verify._lazy import load as __getattr__  # noqa: F401
from anova_verify._lazy import names as __dir__

__all__ = __dir__()
