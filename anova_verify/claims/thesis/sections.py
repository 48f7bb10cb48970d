"""The list of the thesis's claims."""

from importlib import import_module

from anova_verify.claims.claim import Claim

# The modules of this package that hold claims, in the order of the thesis.
MODULES = (
    "examples",
    "expansions",
    "named_functions",
    "majority_mod3",
    "low_degree",
    "sparse",
    "sparse_adaptive",
    "adaptive",
    "real_functions",
    "conclusions",
    "regression",
    "structure",
)


def thesis_claims() -> dict[str, Claim]:
    """Each claim by its id, in the order of the modules and of their definitions."""
    modules = [import_module(f"anova_verify.claims.thesis.{name}") for name in MODULES]
    values = [value for module in modules for value in vars(module).values()]
    return {value.id: value for value in values if isinstance(value, Claim)}
