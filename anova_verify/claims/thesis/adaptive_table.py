"""The table of D(d, l), the fewest adaptive queries for sparsity l."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import anova_verify as av
from anova_verify.formats.tables import row

# A larger family gets the interval that the general bounds give.
MAX_MEMBERS = 2**18


def certified_cells(out: Path) -> list[av.Answer]:
    families = [av.Family(d, sparsity=sparsity) for d in range(3, 7) for sparsity in range(1, 9)]
    return [
        av.min_queries(
            family,
            adaptive=True,
            method="auto" if family.size <= MAX_MEMBERS else "bounds",
            out=out,
        )
        for family in families
    ]


def report_table(cells: Iterable[av.Answer]) -> dict[str, Any]:
    lines: dict[int, dict[str, object]] = {}
    for cell in map(row, cells):
        line = lines.setdefault(cell["d"], {"d": cell["d"]})
        thesis = f"[{cell['thesis_lower']}, {cell['thesis_upper']}]"
        ends = dict.fromkeys(str(cell[end] or "?") for end in ("lower", "upper"))
        line[f"l = {cell['sparsity']}"] = f"{'–'.join(ends)} {thesis}"
    return {
        "id": "adaptive-table",
        "title": "Adaptive queries",
        "caption": r"$D(d,l)$, the fewest adaptive queries for sparsity $l$, or a certified "
        r"interval for it. In brackets are the thesis's best lower bound and its upper bound, "
        r"which is the one-shot optimum. The certificates are in the folder “adaptive”.",
        "rows": list(lines.values()),
    }
