"""`anova-verify audit`: do the thesis's claims hold?"""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from click.exceptions import Exit

from anova_verify.cli.options import Json, Search
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import INTERNAL, UNKNOWN, say

if TYPE_CHECKING:
    from anova_verify.claims.outcome import Outcome

COLOURS = {"holds": "green", "refuted": "red", "argued": "blue", "unknown": "yellow"}


def command(
    *,
    ids: Annotated[Sequence[str], argument("Claims such as theorem-4. Default: all.")] = (),
    max_d: Annotated[
        int | None, option("The top of each range of d, up to that claim's limit.", metavar="N")
    ] = None,
    as_json: Json = False,
    search: Search,
) -> None:
    """Test the thesis's claims. Write the verdicts, the certificates and an HTML report.

    Example: anova-verify audit theorem-4 --max-d 6
    """
    from anova_verify.claims.thesis.audit import audit_and_report

    with search.running():
        outcomes, report = audit_and_report(ids, max_d)
        if as_json:
            say("\n".join(json.dumps(outcome.as_json()) for outcome in outcomes))
        else:
            say(_table(outcomes))
            say(f"\n{_summary(outcomes)}")
            if max_d:
                say(f"Each range of d stops at {max_d}, or sooner at that claim's own limit.")
            say(f"Each claim in words, with its evidence: {report}")
    if faults := [outcome.id for outcome in outcomes if outcome.fault]:
        names = ", ".join(faults)
        print(f"internal error: a fault in anova-verify, not the thesis: {names}", file=sys.stderr)
        raise Exit(INTERNAL)
    if any(outcome.verdict == "unknown" for outcome in outcomes):
        raise Exit(UNKNOWN)


def _table(outcomes: list[Outcome]) -> str:
    """Findings first. In a terminal the last column wraps, and in a pipe a claim has one line."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    fixed = [Column(name, no_wrap=True) for name in ("claim", "verdict", "evidence")]
    last = Column("title: range, or counterexample", overflow="fold")
    table = Table(*fixed, last, box=None, pad_edge=False)
    for outcome in sorted(outcomes, key=lambda outcome: not outcome.is_finding):
        detail = Text(f"{outcome.title}: {outcome.detail.replace(' = ', '=')}")
        verdict = Text(outcome.verdict, COLOURS[outcome.verdict])
        table.add_row(outcome.id, verdict, outcome.evidence, detail)
    console = Console(width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def _summary(outcomes: list[Outcome]) -> str:
    counts = Counter[str](outcome.verdict for outcome in outcomes)
    tally = ", ".join(f"{verdict}: {counts[verdict]}" for verdict in COLOURS if counts[verdict])
    files = {path for outcome in outcomes for path in outcome.files()}
    findings = sum(outcome.is_finding for outcome in outcomes)
    first = f" Findings, listed first: {findings}." if findings else ""
    return f"Claims: {len(outcomes)} ({tally}).{first} Certificates checked: {len(files)}."
