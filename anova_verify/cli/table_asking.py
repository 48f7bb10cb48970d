"""`plan --table` and `learn --table`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from anova_verify.cli import asking
from anova_verify.cli.common import FAILED, say
from anova_verify.model.errors import InputError, NoFitError, integer, many

if TYPE_CHECKING:
    from anova_verify.algebra.table import Table
    from anova_verify.formats.query_sheets import Row
    from anova_verify.formats.source import Source
    from anova_verify.learners.boolean.certified_tree import TreeLearner
    from anova_verify.learners.boolean.table_learner import Ask
    from anova_verify.learners.oracle import Asking
    from anova_verify.learners.program import Program

KEYS = "member", "unique", "other", "wrong_lines", "reason"


@dataclass(frozen=True)
class TableJob:
    """A table, and how to ask: a certificate's `queries` or `tree`, or else as `learn` does."""

    table: Table
    errors: int
    adaptive: bool
    queries: list[int] | None = None
    tree: TreeLearner | None = None

    def learn(self, ask: Ask) -> int:
        from anova_verify.learners.boolean.table_learner import learn_table, table_decode

        table = self.table
        if self.queries is not None:
            return table_decode(table, self.queries, ask(self.queries), self.errors)
        if self.tree is None:
            return learn_table(ask, table, self.adaptive, self.errors, repeats=True)

        def oracle(query: Any) -> Any:
            symbol = ask([table.place("query", query)])[0]
            return table.symbols[symbol] if symbol >= 0 else object()

        return table.place("member", self.tree(oracle, table))

    def needed(self, rows: list[Row]) -> list[int]:
        """The queries to ask next, given these answers."""
        import numpy as np

        from anova_verify.formats.rounds import NextRound, Recorded

        known = np.array([(row.query, row.symbol) for row in rows], np.int64).reshape(-1, 2)
        recorded = Recorded(known[:, :1], known[:, 1])
        try:
            self.learn(lambda queries: recorded(np.array(queries)[:, None]).tolist())
        except NextRound as stop:
            return [int(query) for query in stop.points[:, 0]]
        return []


def refuse(*options: object) -> None:
    if any(option is not None for option in options):
        raise InputError("--table goes with no family, --noise, --extra, --answer or --out DIR")


def chosen(
    source: Source,
    labels: bool | None,
    certificate: Path | None,
    errors: int | None,
    adaptive: bool,
) -> TableJob:
    from anova_verify.formats.answer_tables import read_table
    from anova_verify.formats.query_sheets import read_certified_queries
    from anova_verify.learners.boolean.certified_tree import TreeLearner

    table = read_table(source, labels=labels)
    if certificate is None:
        return TableJob(table, integer("errors", errors or 0), adaptive)
    proved: object
    queries, tree = None, TreeLearner(certificate) if adaptive else None
    if tree is None:
        proved, queries, most = read_certified_queries(certificate)
    else:
        proved, most = tree.family, tree.errors
    if proved != table:
        raise InputError(f"{certificate} is not about the table in {source}")
    errors = most if errors is None else integer("errors with this certificate", errors, 0, most)
    return TableJob(table, errors, adaptive, queries, tree)


def plan(job: TableJob, out: Path | None, as_json: bool) -> None:
    from anova_verify.formats.plans import write_plan
    from anova_verify.formats.query_sheets import sheet_text

    queries = job.needed([])
    text = sheet_text(job.table, [(query, "") for query in queries])
    if out is not None:
        write_plan(out, [text])
    if as_json:
        names = [job.table.query_names[query] for query in queries]
        say(
            json.dumps({"queries": len(names), **({"path": str(out)} if out else {"names": names})})
        )
    else:
        noun = "query" if len(queries) == 1 else "queries"
        say(f"wrote {len(queries):,} {noun} to {out}" if out else text.removesuffix("\n"))


def from_program(job: TableJob, program: Program, how: Asking, as_json: bool) -> None:
    from anova_verify.formats.query_sheets import symbol_place
    from anova_verify.learners.boolean.table_oracle import asking_table

    table = job.table

    def oracle(queries: list[Any]) -> list[Any]:
        lines = program.exchange([" ".join(str(query).splitlines()).encode() for query in queries])
        places = [symbol_place(table, line) for line in lines]
        return [line if i < 0 else table.symbols[i] for line, i in zip(lines, places, strict=True)]

    with (
        asking.keeping_answers(),
        asking_table(oracle, table, job.adaptive, job.errors, **how) as ask,
    ):
        member = job.learn(ask)
    _show(table, [member], [], as_json)


def from_sheet(job: TableJob, source: Source, next_file: Path | None, as_json: bool) -> None:
    from anova_verify.formats.plans import write_plan
    from anova_verify.formats.query_sheets import read_query_sheet, sheet_text
    from anova_verify.formats.rounds import append_round
    from anova_verify.formats.source import named

    table, listed = job.table, read_query_sheet(source, job.table, job.errors)
    rows = [row for row in listed if row.symbol is not None]
    wrong = table.numbers[:, [row.query for row in rows]] != [row.symbol for row in rows]
    fitting = (wrong.sum(axis=1) <= job.errors).nonzero()[0].tolist()
    if not fitting:
        despite = f", even with {job.errors} of them wrong" if job.errors else ""
        raise NoFitError(f"the answers fit none of the {table}{despite}")
    if len(fitting) > 1 and len(rows) < len(listed):
        blank = named("line", [row.line for row in listed if row.symbol is None])
        raise InputError(f"{source}: the answer is missing on {blank}")
    if len(fitting) > 1 and job.adaptive:
        new = [(query, "") for query in job.needed(rows)]
        if next_file is None:
            append_round(source, lambda separator: sheet_text(table, new, separator))
        else:
            write_plan(next_file, [sheet_text(table, [(r.query, r.text) for r in rows] + new)])
        asking.next_round(len(new), next_file or source, KEYS, as_json)
    _show(table, fitting, [rows[i].line for i in wrong[fitting[0]].nonzero()[0]], as_json)


def _show(table: Table, fitting: list[int], wrong: list[int], as_json: bool) -> None:
    from anova_verify.formats.source import named

    member, *others = (table.member_names[place] for place in fitting[:2])
    if as_json:
        values = member, not others, others[0] if others else None, wrong, None
        say(json.dumps(dict(zip(KEYS, values, strict=True))))
    elif others:
        rest = many(len(fitting) - 1, "other member")
        say(f"{member}\n  not the only fit: the answers also fit {rest}, such as {others[0]}")
    else:
        corrected = f"\n  corrected the answer on {named('line', wrong)}" if wrong else ""
        say(f"{member}\n  the only fit among the {table}{corrected}")
    if others:
        raise typer.Exit(FAILED)
