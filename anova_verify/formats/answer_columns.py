"""Which column of a table holds the answers."""

import re

from anova_verify.formats.grid import Grid
from anova_verify.formats.source import named

_ANSWER_NAMES = (
    r"answers?\b.*",
    r"(f\(|out\b|output|outcome|value|result|response|label|target|class\b).*",
    r"y|f",
)


def answer_columns(names: list[str]) -> list[int]:
    """The columns whose names most clearly mean the answer."""
    for pattern in _ANSWER_NAMES:
        if found := [j for j, name in enumerate(names) if re.fullmatch(pattern, name.lower())]:
            return found
    return []


def answer_column(grid: Grid, variables: list[int]) -> int:
    """The column that --answer gives, or else the only one that can be meant."""
    others = [j for j in range(grid.width) if j not in variables]
    if grid.source.answer is not None:
        return grid.find("--answer", grid.source.answer, others)
    if not grid.names:
        return grid.width - 1
    found = answer_columns(grid.names)
    if variables:
        found = found or [j for j in others if not grid.wordy(j) and j > max(variables)]
    elif len(found) == 1 and len(grid.names[found[0]]) == 1 and 0 < found[0] < grid.width - 1:
        # In `x,y,z,g` the y is a variable.
        found = []
    if len(found) != 1:
        choices = named("column", [*map(grid.name, found or others)]) if others else "no column"
        raise grid.error(
            f"the answer may be in {choices}: name exactly one column answer, or give --answer"
        )
    return found[0]
