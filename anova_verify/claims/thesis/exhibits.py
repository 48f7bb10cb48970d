"""The report's plots and its table. Each appears if the claims that it draws on stand."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.claims.outcome import Outcome
from anova_verify.claims.report import Exhibits
from anova_verify.claims.thesis.cross_checks import learner_queries
from anova_verify.formats.plots import BLUE, GREEN, GREY, RED, Curve, plot
from anova_verify.formats.tables import row, table
from anova_verify.model.errors import Unfinished
from anova_verify.runtime.run import tick

Outcomes = Mapping[str, Outcome]

DIMENSIONS = (2, 3, 4, 5, 6, 8, 11, 16, 23, 32)
HIERARCHY_CLAIMS = ("theorem-2", "theorem-3", "theorem-4", "one-shot-tight", "theorem-5")
# In the table, a larger family gets the interval that the general bounds give.
MAX_MEMBERS = 2**18


def exhibits(outcomes: Sequence[Outcome], folder: Path) -> Exhibits:
    by_id, made = {outcome.id: outcome for outcome in outcomes}, Exhibits()
    try:
        for figure in figures(by_id):
            made.figures.append(figure)
            made.files[f"{figure['id']}.svg"] = figure["svg"]
        if all_stand(by_id, "adaptive-lower", "adaptive-upper"):
            cells = _adaptive_cells(folder / "adaptive")
            tick()  # Raises if the time limit may have left a cell open.
            made.tables.append(_adaptive_table(cells))
            made.files["adaptive/table.csv"] = table(cells, "csv") + "\n"
    except Unfinished:
        made.cut_short = True
    return made


def _adaptive_cells(out: Path) -> list[av.Answer]:
    families = [av.Family(d, sparsity=sparsity) for d in range(3, 7) for sparsity in range(1, 9)]
    methods = {family: "auto" if family.size <= MAX_MEMBERS else "bounds" for family in families}
    return [av.min_queries(f, adaptive=True, method=methods[f], out=out) for f in families]


def _adaptive_table(cells: Sequence[av.Answer]) -> dict[str, Any]:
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


def figures(outcomes: Outcomes) -> Iterator[dict[str, str]]:
    if all_stand(outcomes, *HIERARCHY_CLAIMS):
        yield {
            "id": "hierarchy",
            "title": "The learning hierarchy",
            "caption": r"Queries against $d$. Rings are the optima found below, and dots count "
            r"the queries that the learners ask on seeded targets. Adaptivity gains a factor of "
            r"order $d$ at sparsity 2, and nothing at sparsity 3 or at a bounded degree.",
            "svg": hierarchy(outcomes),
        }
    if all_stand(outcomes, "proposition-8"):
        yield {
            "id": "regression",
            "title": "Regression error",
            "caption": r"The worst mean absolute error of the cell mean on $[0,1]$, over every "
            r"1-Lipschitz function and noise of size at most 1, with $n^{1/3}$ cells. It lies "
            r"between the dot and the ring, below the bound of Proposition 8 and the sharper one.",
            "svg": _regression(outcomes["proposition-8"]),
        }


def hierarchy(outcomes: Outcomes) -> str:
    """The bounds, the certified optima and the learners' counted queries against d, as SVG."""

    def optima(name: str, parameter: str, value: int) -> dict[int, float]:
        rows = (case for case in outcomes[name].rows if case["d"] >= DIMENSIONS[0])
        return {case["d"]: case["optimum"] for case in rows if case[parameter] == value}

    panels = {
        "degree 2": _panel(
            {"degree": 2},
            one_shot=optima("theorem-2", "k", 2),
            adaptive=optima("theorem-3", "k", 2),
            upper={d: bounds.low_degree_queries(d, 2) for d in DIMENSIONS},
            lower={},
        )
    }
    for sparsity in (2, 3):
        panels[f"sparsity {sparsity}"] = _panel(
            {"sparsity": sparsity},
            one_shot=optima("one-shot-tight", "j", 1),
            adaptive=optima("theorem-5", "sparsity", sparsity),
            upper={d: bounds.sparse_queries(d, sparsity) for d in DIMENSIONS},
            lower={d: bounds.indicator_queries(d, sparsity) for d in DIMENSIONS},
        )
    return plot(panels, "variables d", "queries")


def _panel(restriction: Mapping[str, Any], **points: Mapping[int, float]) -> list[Curve]:
    families = [av.Family(d, **restriction) for d in DIMENSIONS]
    counting = {family.d: bounds.counting_queries(family) for family in families}
    asked = [
        {family.d: learner_queries(family, adaptive) for family in families}
        for adaptive in (False, True)
    ]
    return [
        Curve("one-shot bound (Theorems 2, 4)", "solid", BLUE, points["upper"]),
        Curve("adaptive lower bound (Theorem 5)", "dashed", RED, points["lower"]),
        Curve("counting bound (Proposition 5)", "dashed", GREY, counting),
        Curve("one-shot optimum", "large ring", BLUE, points["one_shot"]),
        Curve("adaptive optimum", "ring", RED, points["adaptive"]),
        Curve("one-shot learner", "large dot", BLUE, asked[0]),
        Curve("adaptive learner", "dot", RED, asked[1]),
    ]


def _regression(outcome: Outcome) -> str:
    cases = [c for c in outcome.rows if c["d"] == c["epsilon"] == c["M"] == c["z0"] == 1]

    def column(name: str) -> dict[int, float]:
        return {case["n"]: case[name] for case in cases}

    curves = [
        Curve("bound (3.5)", "solid", BLUE, column("bound")),
        Curve("sharper bound", "solid", GREEN, column("sharper bound")),
        Curve("worst error, at most", "ring", RED, column("risk to")),
        Curve("worst error, at least", "dot", RED, column("risk from")),
    ]
    return plot({"": curves}, "samples n", "mean absolute error")


def all_stand(outcomes: Outcomes, *names: str) -> bool:
    return all(name in outcomes and outcomes[name].verdict in ("holds", "argued") for name in names)
