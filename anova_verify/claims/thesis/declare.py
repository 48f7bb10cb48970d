"""A claim of the thesis is written as its sentence, and under that the test of one case."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from anova_verify.claims.claim import Claim, Test
from anova_verify.claims.grid import Grid


def claim(name: str, statement: str, grid: Grid, **fields: Any) -> Callable[[Test], Claim]:
    """Turn a test into a `Claim`. The test's parameters with defaults are for the false twins."""
    return lambda test: Claim(name, statement, test, grid, **fields)


def corrected(printed: Claim, statement: str, **fields: Any) -> Callable[[Test], Claim]:
    """Turn a test into the companion that repairs a claim which is false as printed."""
    name, title = f"{printed.id}-corrected", f"{printed.title}, corrected"
    fields |= {"id": name, "title": title, "statement": statement, "finding": ""}
    return lambda test: replace(printed, test=test, **fields)
