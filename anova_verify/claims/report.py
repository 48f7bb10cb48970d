"""The files that an audit leaves beside its certificates."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from anova_verify.claims.claim import Claim
from anova_verify.claims.outcome import Outcome, plain
from anova_verify.claims.thesis.adaptive_table import certified_cells, report_table
from anova_verify.claims.thesis.figures import all_hold, figures
from anova_verify.claims.thesis.sections import thesis_claims
from anova_verify.formats.report import page
from anova_verify.formats.tables import table
from anova_verify.model.errors import InputError
from anova_verify.runtime import store

MAX_ROWS = 60


def paths(outcomes: Sequence[Outcome], folder: Path) -> tuple[Path, Path]:
    """The report and the verdicts. A selection does not replace those of other claims."""
    verdicts = folder / "verdicts.jsonl"
    earlier = verdicts.read_text(errors="replace") if verdicts.is_file() else ""
    others = thesis_claims().keys() - {outcome.id for outcome in outcomes}
    if any(f'"id": "{name}"' in earlier for name in others):
        return folder / "selection.html", folder / "selection.jsonl"
    return folder / "report.html", verdicts


def write(claims: Sequence[Claim], outcomes: Sequence[Outcome], folder: Path) -> None:
    """The verdicts, the plots and the report. Paths start at `folder`, so that it can be moved."""
    lines = (json.dumps(outcome.as_json(folder)) + "\n" for outcome in outcomes)
    report, verdicts = paths(outcomes, folder)
    _save(verdicts, "".join(lines))
    by_id = {outcome.id: outcome for outcome in outcomes}
    tables = []
    if all_hold(by_id, "adaptive-lower", "adaptive-upper"):
        cells = certified_cells(folder / "adaptive")
        _save(folder / "adaptive" / "table.csv", table(cells, "csv") + "\n")
        tables.append(report_table(cells))
    entries = [_entry(*pair, folder) for pair in zip(claims, outcomes, strict=True)]
    plots = list(figures(by_id))
    for plot in plots:
        _save(folder / f"{plot['id']}.svg", plot["svg"])
    _save(report, page(entries, plots, tables))


def _save(path: Path, text: str) -> None:
    try:
        with store.locked(path.parent):
            store.replace_file(path, text.encode())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def _entry(claim: Claim, outcome: Outcome, folder: Path) -> dict[str, Any]:
    shows_values = any(row.keys() - claim.grid.keys() for row in outcome.rows)
    return outcome.as_json() | {
        "source": claim.source,
        "statement": claim.statement,
        "proof": claim.proof,
        "rows": plain(outcome.rows[:MAX_ROWS]) if shows_values and len(outcome.rows) > 1 else [],
        "certificates": [
            {"path": path, "statement": str(answer), "rules": answer.rules}
            for path, answer in outcome.files(folder).items()
        ],
    }
