"""Answers to `min_queries` as a table, with the thesis's bounds beside each value."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from typing import Any

from anova_verify.algebra.bounds import (
    counting_queries,
    indicator_queries,
    low_degree_queries,
    sparse_queries,
)
from anova_verify.model.answer import Answer
from anova_verify.model.errors import InputError, LimitError, brief
from anova_verify.model.questions import MinQueries, Queries

Row = dict[str, Any]
PARAMETERS = ("d", "degree", "sparsity")
SYMBOLS = {"d": "d", "degree": "k", "sparsity": "l"}
# The rest of a cell's question, with the words for each part.
SETTINGS = {
    "mode": "{} queries",
    "errors": "wrong answers: {}",
    "allowed": "allowed points: {}",
    "monomials": "monomials: {}",
    "table": "table: {}",
}
THESIS = ("thesis_lower", "thesis_upper")
VERDICTS = {True: "yes", False: "no", None: "open"}


def table(
    answers: Iterable[Answer],
    form: str = "text",
    *,
    thesis: bool = True,
    at_most: int | None = None,
) -> str:
    """The answers as `text`, `csv` or `latex`. An open cell shows its certified interval, and why.

    Each form says which question each cell answers. `thesis` adds the thesis's bounds, and
    `at_most` whether so many queries suffice.
    """
    if form not in FORMS:
        raise InputError(f"the format must be one of {', '.join(FORMS)}, not {brief(form)}")
    rows = [row(answer, thesis, at_most) for answer in answers]
    if not rows:
        raise InputError("a table needs at least one answer")
    if len({cell["table"] is None for cell in rows}) > 1:
        raise InputError("answers about families and about tables need a table each")
    return FORMS[form](rows)


def suffice(answer: Answer, queries: int) -> bool | None:
    """Whether so many queries are enough. None if the certified bounds leave it open."""
    if answer.lower is None or answer.lower > queries:
        return False
    return True if answer.upper is not None and answer.upper <= queries else None


def row(answer: Answer, thesis: bool = True, at_most: int | None = None) -> Row:
    if not isinstance(answer, Answer) or not isinstance(question := answer.question, Queries):
        raise InputError(f"a table holds answers of min_queries, not {brief(answer)}")
    one_shot = "repeatable one-shot" if question.repeats else "one-shot"
    family = getattr(question, "family", None)
    return {
        **{name: getattr(family, name, None) for name in PARAMETERS},
        "status": answer.status,
        "lower": answer.lower,
        "upper": answer.upper,
        **(thesis_bounds(question) if thesis and isinstance(question, MinQueries) else {}),
        "mode": "adaptive" if question.adaptive else one_shot,
        "errors": question.errors,
        "allowed": _listed(getattr(question, "allowed", None)),
        "monomials": _listed(getattr(family, "monomials", None)),
        "table": None if isinstance(question, MinQueries) else _listed(question.table.rows),
        **({} if at_most is None else {f"at_most_{at_most}": VERDICTS[suffice(answer, at_most)]}),
        "reason": answer.reason,
    }


def _listed(items: tuple[object, ...] | None) -> str | None:
    """A short name for a list, which tells it from another of the same length."""
    if items is None:
        return None
    return f"{len(items)} (list {sha256(repr(items).encode()).hexdigest()[:6]})"


def thesis_bounds(question: MinQueries) -> Row:
    """Below, counting (Theorem 3, Proposition 5) and Theorem 5. Above, Theorems 2 and 4.

    Theorem 5 needs every monomial. The upper bounds need every point, and no wrong answers.

    >>> from anova_verify import Family
    >>> thesis_bounds(MinQueries(Family(5, sparsity=4)))
    {'thesis_lower': 16, 'thesis_upper': 26}
    """
    family = question.family
    d, terms = family.d, family.max_terms
    lower, upper = [], [low_degree_queries(d, family.max_degree)]
    with suppress(LimitError):
        lower.append(counting_queries(family))
    if terms:
        upper.append(sparse_queries(d, terms))
        if family.monomial_count == 1 << d:
            lower.append(indicator_queries(d, terms))
    free = question.allowed is None and not question.errors
    return {"thesis_lower": max(lower, default=None), "thesis_upper": min(upper) if free else None}


def _value(cell: Row, between: str, at_least: str) -> str:
    if cell["status"] == "impossible":
        return "impossible"
    if cell["status"] == "optimal":
        return str(cell["lower"])
    if cell["upper"] is None:
        return f"{at_least}{cell['lower']}" if cell["lower"] else "unknown"
    return f"{cell['lower']}{between}{cell['upper']}"


def _shown(value: object) -> str:
    return "-" if value is None else str(value)


def _varies(name: str, rows: list[Row]) -> bool:
    return len({cell[name] for cell in rows}) > 1


def _text(rows: list[Row]) -> str:
    names = [name for name in PARAMETERS if any(cell[name] is not None for cell in rows)]
    settings = [name for name in SETTINGS if any(cell[name] for cell in rows)]
    queries = "queries"
    if not _varies("mode", rows):
        settings.remove("mode")
        queries = f"{rows[0]['mode']} queries"
    beside = [name for name in rows[0] if name.startswith(("thesis_", "at_most_"))] + settings
    lines = [[*names, queries, *(name.replace("_", " ") for name in beside)]]
    for cell in rows:
        values = [*map(cell.get, names), _value(cell, " to ", "at least ")]
        values += map(cell.get, beside)
        lines.append(list(map(_shown, values)))
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    reasons = [cell["reason"] or "" for cell in rows]
    heading = "open because" if any(cell["status"] == "unknown" for cell in rows) else "because"
    notes = [heading if any(reasons) else "", *reasons]
    return "\n".join(
        "  ".join([*map(str.rjust, line, widths), note]).rstrip()
        for line, note in zip(lines, notes, strict=True)
    )


def _csv(rows: list[Row]) -> str:
    text = io.StringIO()
    names = [name for name in rows[0] if name != "table" or rows[0]["table"]]
    writer = csv.DictWriter(text, names, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().removesuffix("\n")


def _heading(cell: Row, names: list[str]) -> str:
    """These parts of the cell's question, in LaTeX."""
    numbers = [f"${SYMBOLS[n]} = {cell[n]}$" for n in names if n in SYMBOLS and cell[n] is not None]
    words = [SETTINGS[n].format(cell[n]) for n in names if n in SETTINGS and cell[n]]
    return ", ".join(numbers + words)


def _latex(rows: list[Row]) -> str:
    """A grid, with a column for each value of the last parameter that varies.

    The corner holds the settings that all cells share, and each line is headed by the rest.
    """
    across = ([name for name in PARAMETERS if _varies(name, rows)] or ["d"])[-1]
    shared = [name for name in SETTINGS if not _varies(name, rows)]
    down = [name for name in (*PARAMETERS, *SETTINGS) if name not in (across, *shared)]
    # A question that is answered twice gets a second line.
    grid: dict[tuple[str, int], dict[str, str]] = {}
    seen: Counter[tuple[str, str]] = Counter()
    thesis = THESIS[0] in rows[0]
    comments = []
    for cell in rows:
        unnamed = "queries" if cell["table"] else f"any ${SYMBOLS[across]}$"
        name, column = _heading(cell, down), _heading(cell, [across]) or unnamed
        seen[name, column] += 1
        line = grid.setdefault((name, seen[name, column]), {})
        line[column] = _value(cell, "--", r"$\geq$ ")
        if thesis:
            line[column] += " [{}, {}]".format(*(_shown(cell[bound]) for bound in THESIS))
        if cell["reason"]:
            place = ", ".join(filter(None, [name, column])).replace("$", "")
            state = "open" if cell["status"] == "unknown" else cell["status"]
            comments.append(f"% {place} is {state}: {' '.join(cell['reason'].split())}.")
    columns = list(dict.fromkeys(column for _, column in seen))
    body = [[name, *(line.get(at, "") for at in columns)] for (name, _), line in grid.items()]
    corner = _heading(rows[0], shared)
    head, *lines = (" & ".join(line) + r" \\" for line in [[corner, *columns], *body])
    beside = ", then [the thesis's bounds]" if thesis else ""
    return "\n".join(
        [
            f"% The fewest queries, or a certified interval{beside}.",
            "% d: variables; k: degree; l: sparsity.",
            *comments,
            rf"\begin{{tabular}}{{l{'r' * len(columns)}}}",
            head,
            r"\hline",
            *lines,
            r"\end{tabular}",
        ]
    )


FORMS: dict[str, Callable[[list[Row]], str]] = {"text": _text, "csv": _csv, "latex": _latex}
