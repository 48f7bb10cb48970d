"""The names that have moved to `learner` and `plans`."""

from anova_verify.learners.boolean.learner import learn
from anova_verify.learners.boolean.plans import decode, plan, plan_size

__all__ = ["decode", "learn", "plan", "plan_size"]
