"""The options and the output that commands share. Loading this imports nothing heavy."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from anova_verify.model.answer import Answer
    from anova_verify.model.family import Family

FAILED, BAD_INPUT, UNKNOWN, INTERNAL, INTERRUPTED, CLOSED_PIPE = 1, 2, 3, 4, 130, 141
DEFAULT_OUT = Path("anova-verify-out")
WITNESS_CHARACTERS = 2000


def _option(panel: str, help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False
    )


D = Annotated[int, _option("Family", "The number of variables.", "-d", metavar="D")]
Degree = Annotated[int | None, _option("Family", "The largest degree.", metavar="K")]
Sparsity = Annotated[int | None, _option("Family", "The most terms.", metavar="L")]
Graph = Annotated[
    Path | None, _option("Family", "Allow only this graph's cliques.", metavar="EDGELIST")
]
Monomials = Annotated[
    Path | None, _option("Family", "Allow only these monomials, one a line.", metavar="FILE")
]
OptionalD = Annotated[int | None, _option("Family", "The number of variables.", "-d", metavar="D")]
TableFile = Annotated[
    Path | None,
    _option(
        "Family", "Instead of -d: members in rows, queries in columns.", "--table", metavar="FILE"
    ),
]
Labels = Annotated[
    bool | None, _option("Files", "Does a table's first column hold names?", "--labels/--no-labels")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Header = Annotated[
    bool | None, _option("Files", "Is the first row a header?", "--header/--no-header")
]
Transpose = Annotated[
    bool | None, _option("Files", "Exchange rows and columns.", "--transpose/--no-transpose")
]
AnswerColumn = Annotated[
    str | None, _option("Files", "Its name, or its number from 1.", "--answer", metavar="COLUMN")
]
FirstVariable = Annotated[
    int | None,
    typer.Option(min=0, max=1, metavar="0|1", help="Its number in files.", rich_help_panel="Files"),
]
Out = Annotated[
    Path | None,
    _option(
        "Search", f"Keep certificates here, and resume. Default: {DEFAULT_OUT}.", metavar="DIR"
    ),
]
TimeLimit = Annotated[
    float | None, _option("Search", "Stop with the bounds certified by then.", metavar="SECONDS")
]
Jobs = Annotated[int | None, _option("Search", "Cores to use. Default: all.", metavar="N")]
Scheduler = Annotated[
    str | None, _option("Search", "Send jobs to this Dask cluster.", metavar="ADDRESS")
]


def listed_terms(
    d: int,
    graph: Path | None,
    monomials: Path | None,
    header: bool | None = None,
    first_variable: int | None = None,
) -> dict[str, Any]:
    """The keywords of `Family` that come from files."""
    from anova_verify.formats.lists import read_graph, read_sets
    from anova_verify.formats.source import Source

    readers = {"graph": (read_graph, graph), "monomials": (read_sets, monomials)}
    return {
        keyword: read(Source(path, header, first_variable=first_variable), d)
        for keyword, (read, path) in readers.items()
        if path is not None
    }


def family_from(
    d: int,
    degree: int | None,
    sparsity: int | None,
    graph: Path | None,
    monomials: Path | None,
    header: bool | None = None,
    first_variable: int | None = None,
) -> Family:
    from anova_verify.model.family import Family

    terms = listed_terms(Family(d).d, graph, monomials, header, first_variable)
    return Family(d, degree=degree, sparsity=sparsity, **terms)


def require_one_problem(table: Path | None, d: object, *family: object) -> None:
    """A command is about a table, or about a family with its `d` and further options."""
    from anova_verify.model.errors import InputError

    if table is None and d is None:
        raise InputError("give a family with -d D, or a table with --table FILE")
    if table is not None and any(option is not None for option in (d, *family)):
        raise InputError(
            "--table does not go with -d, --degree, --sparsity, --graph or --monomials"
        )


def shared_first(first_variable: int | None, *lists: Path | None) -> int | None:
    """Lists count from 0 by default, and then a header beside them must not count from 1."""
    return 0 if first_variable is None and any(lists) else first_variable


@contextmanager
def searching(
    out: Path | None, time_limit: float | None, jobs: int | None, scheduler: str | None
) -> Iterator[None]:
    """Apply the search options. Print inside it: a certificate left unsaved is an error after."""
    from anova_verify.model.errors import InputError
    from anova_verify.runtime.run import running

    out = out or DEFAULT_OUT
    with running(out=out, time_limit=time_limit, jobs=jobs, scheduler=scheduler) as run:
        try:
            tempfile.TemporaryFile(dir=out).close()
        except OSError as error:
            raise InputError(f"cannot write to the folder {out}: {error.strerror}") from None
        yield
    if unsaved := sum(bool(a.rules) and a.certificate.path is None for a in run.answers):
        raise InputError(f"{unsaved} of the certificates could not be written to {out}")


def say(text: str) -> None:
    """A line of standard output, clear of any progress line."""
    from anova_verify.runtime.run import current

    if progress := current().progress:
        progress.clear()
    print(text, flush=True)


def plain(value: Any) -> Any:
    """What JSON holds for a polynomial (its monomials), a path, an array or a fraction."""
    if hasattr(value, "monomials"):
        return value.monomials
    return value.tolist() if hasattr(value, "tolist") else str(value)


def show(answer: Answer, as_json: bool, **extra: Any) -> None:
    """Print the answer. `extra` adds keys, or replaces one such as `witness`."""
    from anova_verify.checker.wording import basis_words
    from anova_verify.model.questions import Optimum

    bounds = {"lower": answer.lower, "upper": answer.upper}
    details = {
        "witness": answer.witness,
        **extra,
        "reason": answer.reason,
        "basis": answer.basis if as_json else basis_words(answer) or None,
        "digest": answer.digest,
        "certificate": answer.certificate.path,
    }
    if as_json:
        head = {"status": answer.status} | (bounds if isinstance(answer.question, Optimum) else {})
        say(json.dumps(head | details, default=plain))
        return
    say(f"{answer.status}: {answer}")
    if answer.digest in str(answer):
        del details["digest"]
    for key, value in details.items():
        if value is not None:
            items = value if isinstance(value, list | tuple) else [value]
            text = ", ".join(map(str, items[:WITNESS_CHARACTERS])) or "(empty)"
            if len(text) > WITNESS_CHARACTERS:
                text = text[:WITNESS_CHARACTERS] + " ... (--json gives all of it)"
            say(f"  {key}: {text}")


def finish(answers: Iterable[Answer]) -> None:
    """Exit with 3 if any answer is unknown, else with 1 if any is refuted."""
    statuses = {answer.status for answer in answers}
    if "unknown" in statuses:
        raise typer.Exit(UNKNOWN)
    if "refuted" in statuses:
        raise typer.Exit(FAILED)
