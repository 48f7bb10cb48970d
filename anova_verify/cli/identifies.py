"""`anova-verify identifies`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from anova_verify.cli import common
from anova_verify.cli.common import (
    Degree,
    Graph,
    Json,
    Labels,
    Monomials,
    OptionalD,
    Sparsity,
    TableFile,
)


def command(
    file: Annotated[
        Path, typer.Argument(help="The queries: a row of bits or a name a line, or a plan.")
    ],
    d: OptionalD = None,
    degree: Degree = None,
    sparsity: Sparsity = None,
    graph: Graph = None,
    monomials: Monomials = None,
    table: TableFile = None,
    errors: Annotated[int, typer.Option(metavar="E", help="Answers that can be wrong.")] = 0,
    method: Annotated[str, typer.Option(help="auto, matrix or sat.")] = "auto",
    out: common.Out = None,
    time_limit: common.TimeLimit = None,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    header: common.Header = None,
    labels: Labels = None,
    transpose: common.Transpose = None,
    first_variable: common.FirstVariable = None,
    as_json: Json = False,
) -> None:
    """Whether these queries tell all members of a family or a table apart."""
    from anova_verify.formats.answer_tables import read_queries, read_table
    from anova_verify.formats.lists import read_points
    from anova_verify.formats.source import Source
    from anova_verify.search.identifies import identifies

    common.require_one_problem(table, d, degree, sparsity, graph, monomials)
    family: Any
    points: Any
    if table:
        family = read_table(Source(table, header, transpose), labels=labels)
        points = read_queries(Source(file), family)
    elif d is not None:
        family = common.family_from(d, degree, sparsity, graph, monomials, header, first_variable)
        first = common.shared_first(first_variable, graph, monomials)
        points = read_points(Source(file, header, transpose, first_variable=first), d)
    with common.searching(out, time_limit, jobs, scheduler):
        answer = identifies(family, points, errors, method)
        common.show(answer, as_json)
    common.finish([answer])
