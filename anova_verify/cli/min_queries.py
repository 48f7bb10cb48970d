"""`anova-verify min-queries`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from operator import call
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from anova_verify.cli.common import (
    FAILED,
    UNKNOWN,
    FirstVariable,
    Graph,
    Header,
    Jobs,
    Json,
    Labels,
    Monomials,
    Out,
    Scheduler,
    TableFile,
    TimeLimit,
    Transpose,
    finish,
    listed_terms,
    require_one_problem,
    say,
    searching,
    shared_first,
    show,
)
from anova_verify.model.errors import InputError, brief, within

if TYPE_CHECKING:
    from anova_verify.model.answer import Answer

MAX_CELLS = 2_000
VERDICTS = {True: "{} queries suffice", False: "{} queries do not suffice", None: "{} is left open"}


def _ranged(help: str, *names: str, metavar: str) -> Any:
    help += " A range such as 2..6, or a list such as 1,2,4, makes a table."
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Family")


def command(
    d: Annotated[str | None, _ranged("The number of variables.", "-d", metavar="D")] = None,
    degree: Annotated[str | None, _ranged("The largest degree.", metavar="K")] = None,
    sparsity: Annotated[str | None, _ranged("The most terms.", metavar="L")] = None,
    graph: Graph = None,
    monomials: Monomials = None,
    table_file: TableFile = None,
    adaptive: Annotated[
        bool, typer.Option("--adaptive", help="A query may depend on earlier answers.")
    ] = False,
    allowed: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask only these points, one a line.")
    ] = None,
    errors: Annotated[str, _ranged("Up to E answers may be wrong.", metavar="E")] = "0",
    repeats: Annotated[
        bool, typer.Option("--repeats", help="A one-shot plan may ask a query again.")
    ] = False,
    at_most: Annotated[
        int | None,
        typer.Option(metavar="N", help="Stop once N queries are shown to suffice, or not to."),
    ] = None,
    witness: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Start from these points, one a line.")
    ] = None,
    method: Annotated[
        str, typer.Option(help="auto; one-shot: ilp or sat; adaptive: bounds or search.")
    ] = "auto",
    form: Annotated[
        Literal["text", "csv", "latex"] | None,
        typer.Option("--format", case_sensitive=False, help="Print a table in this form."),
    ] = None,
    thesis: Annotated[
        bool, typer.Option("--thesis/--no-thesis", help="Show the thesis's bounds in a table.")
    ] = True,
    out: Out = None,
    time_limit: TimeLimit = None,
    cell_limit: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", help="A time limit for each cell.", rich_help_panel="Search"
        ),
    ] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    header: Header = None,
    labels: Labels = None,
    transpose: Transpose = None,
    first_variable: FirstVariable = None,
    as_json: Json = False,
) -> None:
    """The fewest queries that identify every member of a family or a table."""
    from anova_verify.formats.answer_tables import read_queries, read_table
    from anova_verify.formats.lists import read_points
    from anova_verify.formats.source import Source
    from anova_verify.formats.tables import PARAMETERS, suffice, table, thesis_bounds
    from anova_verify.model.family import Family
    from anova_verify.model.questions import MinQueries, TableQueries
    from anova_verify.search.min_queries import min_queries

    if as_json and form:
        raise InputError("give --json or --format, not both")
    require_one_problem(table_file, d, degree, sparsity, graph, monomials)
    axes = _values("-d", d), _values("--degree", degree), _values("--sparsity", sparsity)
    wrong = _values("--errors", errors)
    within("cells in a table", prod(map(len, axes)) * len(wrong), MAX_CELLS)
    files = {name: path for name, path in {"allowed": allowed, "witness": witness}.items() if path}
    families: list[Any]
    listed: dict[str, Any] = {}
    if table_file:
        families = [read_table(Source(table_file, header, transpose), labels=labels)]
        listed = {name: read_queries(Source(path), families[0]) for name, path in files.items()}
    else:
        terms = listed_terms(Family(min(axes[0])).d, graph, monomials, header, first_variable)
        families = [Family(n, degree=k, sparsity=most, **terms) for n, k, most in product(*axes)]
        first = shared_first(first_variable, graph, monomials)
        for name, path in files.items():
            if len(axes[0]) > 1:
                raise InputError(f"the points of --{name} have one length, so -d cannot be a range")
            source = Source(path, header, transpose, first_variable=first)
            listed[name] = read_points(source, families[0].d)
    search = partial(
        min_queries, adaptive=adaptive, method=method, at_most=at_most, time_limit=cell_limit
    )
    cells = [
        partial(search, f, errors=e, repeats=repeats, **listed) for e, f in product(wrong, families)
    ]
    ranged = re.search(r"\.\.|,", f"{d} {degree} {sparsity} {errors}")
    as_table = not as_json and (form or ranged)
    answers = []
    with searching(out, time_limit, jobs, scheduler):
        for answer in _answers(cells):
            answers.append(answer)
            has_tree = adaptive and not isinstance(answer.witness, tuple)
            extra: dict[str, Any] = {"witness": None} if has_tree else {}
            if as_json and isinstance(question := answer.question, MinQueries):
                extra |= {name: getattr(question.family, name) for name in PARAMETERS}
                extra |= {"errors": question.errors} | (thesis_bounds(question) if thesis else {})
            elif as_json and isinstance(question := answer.question, TableQueries):
                extra["errors"] = question.errors
            if at_most is not None:
                holds = suffice(answer, at_most)
                extra["at_most"] = holds if as_json else VERDICTS[holds].format(at_most)
            if not as_table:
                show(answer, as_json, **extra)
        if as_table:
            say(table(answers, form or "text", thesis=thesis, at_most=at_most))
    if at_most is None:
        finish(answers)
        return
    verdicts = {suffice(answer, at_most) for answer in answers}
    if verdicts != {True}:  # One cell that needs more refutes the inequality.
        raise typer.Exit(FAILED if False in verdicts else UNKNOWN)


def _answers(cells: Sequence[Callable[[], "Answer"]]) -> Iterator["Answer"]:
    """In order. From the first open cell on they wait, since any other cell may narrow it."""
    from anova_verify.model.questions import MinQueries
    from anova_verify.runtime.cases import each
    from anova_verify.search.share import share_bounds

    answers: list[Answer] = []
    shown = 0
    for answer in each(call, cells):
        answers.append(answer)
        if shown == len(answers) - 1 and answer.status != "unknown":
            shown += 1
            yield answer
    of_families = isinstance(answers[0].question, MinQueries)
    yield from (share_bounds(answers) if of_families else answers)[shown:]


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
