"""Learners of polynomials over GF(2)."""

from anova_verify.learners.boolean.plans import decode, plan_size

__all__ = ["decode", "plan_size"]
