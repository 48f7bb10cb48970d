"""The names that searches written as generators import."""

from anova_verify.runtime.run import Options
from anova_verify.search.findings import Best, Evidence, Finding, Search, follow
from anova_verify.search.solve import choose, solve

__all__ = ["Best", "Evidence", "Finding", "Options", "Search", "choose", "follow", "solve"]
