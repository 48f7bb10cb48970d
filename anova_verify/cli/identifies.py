"""`anova-verify identifies`."""

from pathlib import Path
from typing import Annotated, Any

from anova_verify.cli.options import Json, Problem, Search
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import finish, show, verdict_of


def command(
    *,
    file: Annotated[Path, argument("The queries: a row of bits or a name a line, or a plan.")],
    problem: Problem,
    errors: Annotated[int, option("Up to E answers may be wrong.", metavar="E")] = 0,
    method: Annotated[str, option("auto, matrix or sat.", metavar="NAME")] = "auto",
    search: Search,
    as_json: Json = False,
) -> None:
    """Whether these queries tell all members of a family or a table apart.

    Example: anova-verify identifies points.txt -d 6 --degree 2 --sparsity 1
    """
    from anova_verify.formats.lists import read_points
    from anova_verify.formats.source import Source
    from anova_verify.search.identifies import identifies

    family: Any = problem.read()
    if problem.table:
        from anova_verify.formats.answer_tables import read_queries

        points: Any = read_queries(Source(file), family)
    else:
        points = read_points(problem.points_source(file), family.d)
    with search.running():
        answer = identifies(family, points, errors, method)
        show(answer, as_json)
    finish([verdict_of(answer)])
