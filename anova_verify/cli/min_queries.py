"""`anova-verify min-queries`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from operator import call
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from anova_verify.cli import options
from anova_verify.cli.options import Files, Json, Problem, Search
from anova_verify.cli.parameters import OPTIONS, option
from anova_verify.cli.printing import finish, say, show, verdict_of
from anova_verify.model.errors import InputError, brief, within

if TYPE_CHECKING:
    from anova_verify.model.answer import Answer

MAX_CELLS = 2_000
VERDICTS = {True: "{} queries suffice", False: "{} queries do not suffice", None: "{} is left open"}


def _ranged(help: str, flag: str, metavar: str, panel: str = options.FAMILY) -> Any:
    return option(f"{help} Or a range, as 2..6 or 1,2,4.", flag, metavar=metavar, panel=panel)


def command(
    *,
    d: Annotated[str | None, _ranged("The number of variables.", "-d", "D")] = None,
    degree: Annotated[str | None, _ranged("The largest degree.", "--degree", "K")] = None,
    sparsity: Annotated[str | None, _ranged("The most terms.", "--sparsity", "L")] = None,
    graph: options.Graph = None,
    monomials: options.Monomials = None,
    table: options.TableFile = None,
    adaptive: Annotated[
        bool, option("A query may depend on earlier answers.", "--adaptive")
    ] = False,
    allowed: Annotated[
        Path | None, option("Ask only these queries, one a line.", metavar="FILE")
    ] = None,
    errors: Annotated[
        str, _ranged("Up to E answers may be wrong.", "--errors", "E", OPTIONS)
    ] = "0",
    repeats: Annotated[bool, option("A one-shot plan may ask a query again.", "--repeats")] = False,
    at_most: Annotated[
        int | None, option("Stop once N queries are shown to suffice, or not to.", metavar="N")
    ] = None,
    witness: Annotated[
        Path | None, option("Start from these queries, one a line.", metavar="FILE")
    ] = None,
    method: Annotated[
        str, option("auto; one-shot: ilp or sat; adaptive: bounds or search.", metavar="NAME")
    ] = "auto",
    form: Annotated[
        Literal["text", "csv", "latex"] | None,
        option("Print the results as a table.", "--format"),
    ] = None,
    thesis: Annotated[
        bool,
        option(
            "Show the thesis's bounds beside the results (the default).", "--thesis/--no-thesis"
        ),
    ] = True,
    search: Search,
    cell_limit: Annotated[
        float | None,
        option("With ranges: a time limit for each case.", metavar="SECONDS", panel=options.SEARCH),
    ] = None,
    files: Files,
    labels: options.Labels = None,
    as_json: Json = False,
) -> None:
    """The fewest queries that identify every member of a family or a table.

    Example: anova-verify min-queries -d 2..5 --sparsity 2
    """
    from anova_verify.formats import tables
    from anova_verify.search.min_queries import min_queries

    if as_json and form:
        raise InputError("give --json or --format, not both")
    axes = _values("-d", d), _values("--degree", degree), _values("--sparsity", sparsity)
    wrong = _values("--errors", errors)
    within("cells in a table", prod(map(len, axes)) * len(wrong), MAX_CELLS)
    smallest = Problem(
        min(axes[0]), min(axes[1]), min(axes[2]), graph, monomials, table, files, labels
    )
    families, queries = _read(smallest, axes, {"allowed": allowed, "witness": witness})
    solve = partial(
        min_queries, adaptive=adaptive, method=method, at_most=at_most, time_limit=cell_limit
    )
    cells = [
        partial(solve, f, errors=e, repeats=repeats, **queries) for e, f in product(wrong, families)
    ]
    ranged = re.search(r"\.\.|,", f"{d} {degree} {sparsity} {errors}")
    with search.running():
        if not as_json and (form or ranged):
            answers = list(_answers(cells))
            say(tables.table(answers, form or "text", thesis=thesis, at_most=at_most))
        else:
            answers = []
            for answer in _answers(cells):
                answers.append(answer)
                _show(answer, thesis, at_most, as_json)
    finish(verdict_of(a) if at_most is None else tables.suffice(a, at_most) for a in answers)


def _read(
    smallest: Problem, axes: Sequence[Sequence[Any]], lists: dict[str, Path | None]
) -> tuple[list[Any], dict[str, Any]]:
    """The table or else the families, and the queries in each of the `lists` that is given."""
    from anova_verify.formats.answer_tables import read_queries
    from anova_verify.formats.lists import read_points
    from anova_verify.formats.source import Source
    from anova_verify.model.family import Family

    given = {name: path for name, path in lists.items() if path}
    if smallest.table:
        table: Any = smallest.read()
        return [table], {name: read_queries(Source(path), table) for name, path in given.items()}
    if given and len(axes[0]) > 1:
        raise InputError(f"the points of --{min(given)} have one length, so -d cannot be a range")
    terms = smallest.listed_terms()
    families = [Family(d, degree=k, sparsity=most, **terms) for d, k, most in product(*axes)]
    d = families[0].d
    return families, {
        name: read_points(smallest.points_source(path), d) for name, path in given.items()
    }


def _show(answer: "Answer", thesis: bool, at_most: int | None, as_json: bool) -> None:
    from anova_verify.formats.tables import PARAMETERS, suffice, thesis_bounds

    question: Any = answer.question
    has_tree = question.adaptive and not isinstance(answer.witness, tuple)
    extra: dict[str, Any] = {"witness": None} if has_tree else {}
    if as_json:
        if family := getattr(question, "family", None):
            extra |= {name: getattr(family, name) for name in PARAMETERS}
        extra["errors"] = question.errors
        extra |= thesis_bounds(question) if family and thesis else {}
    if at_most is not None:
        holds = suffice(answer, at_most)
        extra["at_most"] = holds if as_json else VERDICTS[holds].format(at_most)
    show(answer, as_json, **extra)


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


def _values(flag: str, text: str | None) -> Sequence[Any]:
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
            raise InputError(f"{flag} must be an integer or a range like 2..6, not {brief(text)}")
        first, last = int(ends[1]), int(ends[2] or ends[1])
        if first > last:
            raise InputError(f"{flag}: the range {brief(part.strip())} is empty")
        within("cells in a table", len(values) + last - first + 1, MAX_CELLS)
        values |= dict.fromkeys(range(first, last + 1))
    return list(values)
