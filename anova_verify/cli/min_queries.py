"""`anova-verify min-queries`."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from anova_verify.cli.common import (
    FirstVariable,
    Graph,
    Header,
    Jobs,
    Json,
    Monomials,
    Out,
    Scheduler,
    TimeLimit,
    Transpose,
    finish,
    listed_terms,
    say,
    searching,
    shared_first,
    show,
)
from anova_verify.model.errors import InputError, brief, within

MAX_CELLS = 2_000


def _ranged(help: str, *names: str, metavar: str) -> Any:
    help += " A range such as 2..6, or a list such as 1,2,4, makes a table."
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Family")


def command(
    d: Annotated[str, _ranged("The number of variables.", "-d", metavar="D")],
    degree: Annotated[str | None, _ranged("The largest degree.", metavar="K")] = None,
    sparsity: Annotated[str | None, _ranged("The most terms.", metavar="L")] = None,
    graph: Graph = None,
    monomials: Monomials = None,
    adaptive: Annotated[
        bool, typer.Option("--adaptive", help="A query may depend on earlier answers.")
    ] = False,
    allowed: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask only these points, one a line.")
    ] = None,
    errors: Annotated[
        int, typer.Option(metavar="E", help="One-shot: up to E answers may be wrong.")
    ] = 0,
    method: Annotated[
        str, typer.Option(help="auto; one-shot: ilp or sat; adaptive: bounds or search.")
    ] = "auto",
    form: Annotated[
        Literal["text", "csv", "latex"] | None,
        typer.Option("--format", case_sensitive=False, help="Print a table in this form."),
    ] = None,
    out: Out = None,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    header: Header = None,
    transpose: Transpose = None,
    first_variable: FirstVariable = None,
    as_json: Json = False,
) -> None:
    """The fewest queries that identify every member of a family."""
    from anova_verify.formats.lists import read_points
    from anova_verify.formats.source import Source
    from anova_verify.formats.tables import table, thesis_bounds
    from anova_verify.model.family import Family
    from anova_verify.model.questions import MinQueries
    from anova_verify.runtime.cases import each
    from anova_verify.search.min_queries import min_queries

    if as_json and form:
        raise InputError("give --json or --format, not both")
    axes = _values("-d", d), _values("--degree", degree), _values("--sparsity", sparsity)
    within("cells in a table", prod(map(len, axes)), MAX_CELLS)
    terms = listed_terms(Family(min(axes[0])).d, graph, monomials, header, first_variable)
    families = [Family(n, degree=k, sparsity=most, **terms) for n, k, most in product(*axes)]
    if allowed and len(axes[0]) > 1:
        raise InputError("the points of --allowed have one length, so -d cannot be a range")
    first = shared_first(first_variable, graph, monomials)
    source = allowed and Source(allowed, header, transpose, first_variable=first)
    points = source and read_points(source, families[0].d)
    search = partial(min_queries, adaptive=adaptive, allowed=points, errors=errors, method=method)
    ranged = re.search(r"\.\.|,", f"{d} {degree} {sparsity}")
    as_table = not as_json and (form or ranged)
    answers = []
    with searching(out, time_limit, jobs, scheduler):
        for family, answer in zip(families, each(search, families), strict=True):
            answers.append(answer)
            extra: dict[str, Any] = {"witness": None} if adaptive else {}
            if as_json and isinstance(answer.question, MinQueries):
                extra |= {"d": family.d, "degree": family.degree, "sparsity": family.sparsity}
                extra |= thesis_bounds(answer.question)
            if not as_table:
                show(answer, as_json, **extra)
        if as_table:
            say(table(answers, form or "text"))
    finish(answers)


def _values(option: str, text: str | None) -> Sequence[Any]:
    """The numbers that an option names, in the order given and each once.

    >>> _values("-d", "2..4, 8")
    [2, 3, 4, 8]
    """
    if text is None:
        return [None]
    values: dict[int, None] = {}
    for part in text.split(","):
        ends = re.fullmatch(r"\s*(-?[0-9]{1,4000})\s*(?:\.\.\s*([0-9]{1,4000})\s*)?", part)
        if ends is None:
            raise InputError(f"{option} must be an integer or a range like 2..6, not {brief(text)}")
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if first > last:
            raise InputError(f"{option}: the range {brief(part.strip())} is empty")
        within("cells in a table", len(values) + last - first + 1, MAX_CELLS)
        values |= dict.fromkeys(range(first, last + 1))
    return list(values)
