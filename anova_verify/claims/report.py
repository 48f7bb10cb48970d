"""The files that a run of claims leaves beside its certificates: verdicts, and a report."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from anova_verify.checker.wording import basis_words
from anova_verify.claims.claim import Claim
from anova_verify.claims.outcome import Outcome, plain
from anova_verify.formats import output
from anova_verify.formats.report import Record, page

MAX_ROWS = 60


@dataclass
class Exhibits:
    """The report's figures and tables, and their own files by path from the report's folder."""

    figures: list[Record] = field(default_factory=list)
    tables: list[Record] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    cut_short: bool = False


def write(
    claims: Sequence[Claim], outcomes: Sequence[Outcome], exhibits: Exhibits, folder: Path
) -> Path:
    """Write all, and return the report's path. Paths start at `folder`, so that it can be moved.

    No file of the user's is replaced, and none of ours by one that says less.
    """
    records = {outcome.id: outcome.as_json(folder) for outcome in outcomes}
    report, verdicts = _names(records, exhibits.cut_short, folder)
    output.write(verdicts, "".join(json.dumps(record) + "\n" for record in records.values()))
    for name, text in exhibits.files.items():
        path = output.free_name(folder / name)
        if report == "report.html" or not path.exists():
            output.write(path, text)
    entries = [_entry(*pair, folder) for pair in zip(claims, outcomes, strict=True)]
    html = page(entries, exhibits.figures, exhibits.tables)
    return output.write(output.free_name(folder / report), html)


def _names(records: Mapping[str, Record], cut_short: bool, folder: Path) -> tuple[str, Path]:
    """The first names for the report and the verdicts under which nothing better is saved."""
    report, stem, number = "report", "verdicts", 0
    while True:
        verdicts = output.free_name(folder / f"{stem}.jsonl")
        if not verdicts.exists() or (not cut_short and _covers(records, verdicts)):
            return f"{report}.html", verdicts
        number += 1
        report = stem = f"selection-{number}" if number > 1 else "selection"


def _covers(records: Mapping[str, Record], verdicts: Path) -> bool:
    """Whether `records` say at least as much about each claim as this file of ours does."""
    saved = map(json.loads, verdicts.read_text("utf-8").splitlines())
    return all(old["id"] in records and _worth(records[old["id"]]) >= _worth(old) for old in saved)


def _worth(record: Record) -> tuple[int, int]:
    """A counterexample says most. Then comes a verdict, and then the number of cases."""
    if record["verdict"] == "refuted":
        return 2, 0
    return int(record["verdict"] != "unknown"), record["cases"]


def _entry(claim: Claim, outcome: Outcome, folder: Path) -> dict[str, Any]:
    shows_values = any(row.keys() - claim.grid.keys() for row in outcome.rows)
    return outcome.as_json() | {
        "title": claim.title,
        "source": claim.source,
        "statement": claim.statement,
        "finding": outcome.finding,
        "is_finding": outcome.is_finding,
        "proof": claim.proof,
        "lean": claim.lean,
        "rows": plain(outcome.rows[:MAX_ROWS]) if shows_values and len(outcome.rows) > 1 else [],
        "bases": Counter(map(basis_words, outcome.files().values())),
        "certificates": [
            {
                "path": path,
                "statement": str(answer),
                "basis": basis_words(answer),
                "rules": answer.rules,
            }
            for path, answer in outcome.files(folder).items()
        ],
    }
