"""`anova-verify plan`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from anova_verify.cli.asking import FamilyLearner, Strategy, TableLearner, learner_for
from anova_verify.cli.options import Json, Problem
from anova_verify.cli.parameters import option
from anova_verify.cli.printing import say, say_json


def command(
    *,
    problem: Problem,
    strategy: Strategy,
    out: Annotated[
        Path | None, option("A new file. Default: standard output.", metavar="FILE")
    ] = None,
    as_json: Json = False,
) -> None:
    """A CSV of queries that identify a family or a table, with an empty column for the answers.

    Example: anova-verify plan -d 8 --degree 2 --out plan.csv
    """
    from anova_verify.formats.plans import write_plan

    learner = learner_for(problem, strategy)
    listing = as_json and out is None
    if isinstance(learner, TableLearner):
        text, record = _table_plan(learner, listing)
    else:
        text, record = _family_plan(learner, listing)
    if out is not None:
        write_plan(out, text)
        record["path"] = out
    if as_json:
        say_json(record)
    elif out is None:
        sys.stdout.writelines(text)
    else:
        count = record["queries"]
        say(f"wrote {count:,} {'query' if count == 1 else 'queries'} to {out}")
        if strategy.adaptive:
            say("  fill them in; `learn` with the same options then adds the next round")


def _family_plan(learner: FamilyLearner, listing: bool) -> tuple[Iterable[str], dict[str, Any]]:
    """The CSV, and the JSON record, which holds the queries if `listing`."""
    from anova_verify.formats.plans import plan_rows, plan_text
    from anova_verify.formats.rounds import first_round
    from anova_verify.model.bits import to_strings

    family, strategy = learner.family, learner.strategy
    if learner.points is not None:
        points = learner.points
    elif strategy.adaptive:
        points = first_round(learner.learn, family.d)
    else:
        points = plan_rows(family, learner.errors, strategy.noise)
    listed = {"points": to_strings(points)} if listing else {}
    return plan_text(points), {"d": family.d, "queries": len(points), **listed}


def _table_plan(learner: TableLearner, listing: bool) -> tuple[Iterable[str], dict[str, Any]]:
    from anova_verify.formats.query_sheets import sheet_text

    table, queries = learner.table, learner.needed([])
    listed = {"names": [table.query_names[query] for query in queries]} if listing else {}
    text = sheet_text(table, [(query, "") for query in queries])
    return [text], {"queries": len(queries), **listed}
