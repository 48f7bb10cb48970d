"""`anova-verify identifies`."""

from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli import common
from anova_verify.cli.common import D, Degree, Graph, Json, Monomials, Sparsity


def command(
    file: Annotated[Path, typer.Argument(help="The queries: a row of bits a line, or a plan.")],
    d: D,
    degree: Degree = None,
    sparsity: Sparsity = None,
    graph: Graph = None,
    monomials: Monomials = None,
    errors: Annotated[int, typer.Option(metavar="E", help="Answers that can be wrong.")] = 0,
    method: Annotated[str, typer.Option(help="auto, matrix or sat.")] = "auto",
    out: common.Out = None,
    time_limit: common.TimeLimit = None,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    header: common.Header = None,
    transpose: common.Transpose = None,
    first_variable: common.FirstVariable = None,
    as_json: Json = False,
) -> None:
    """Whether these queries tell all members of a family apart."""
    from anova_verify.formats.lists import read_points
    from anova_verify.formats.source import Source
    from anova_verify.search.identifies import identifies

    family = common.family_from(d, degree, sparsity, graph, monomials, header, first_variable)
    first = common.shared_first(first_variable, graph, monomials)
    points = read_points(Source(file, header, transpose, first_variable=first), d)
    with common.searching(out, time_limit, jobs, scheduler):
        answer = identifies(family, points, errors, method)
        common.show(answer, as_json)
    common.finish([answer])
