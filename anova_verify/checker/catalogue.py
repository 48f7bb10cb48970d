"""Every rule. Importing this module imports theirs, which fills the table."""

from importlib import import_module
from pkgutil import iter_modules

from anova_verify.checker import replay, theorems
from anova_verify.checker.core import rules
from anova_verify.checker.core.registry import RULES

__all__ = ["RULES"]

for package in (rules, theorems, replay):
    for module in iter_modules(package.__path__, f"{package.__name__}."):
        import_module(module.name)
