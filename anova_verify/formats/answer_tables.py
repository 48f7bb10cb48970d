"""A spreadsheet of any symbols as a `Table`, and a list of its queries.

A header that is taken for a member, or a column of names that is taken for a query, changes the
optimum. So where either is in doubt, the file is refused.
"""

import ast
import csv
import io
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Context, Decimal
from os import PathLike
from typing import NamedTuple

from anova_verify.algebra.table import Table
from anova_verify.formats.brackets import json_rows
from anova_verify.formats.header import counts, trimmed
from anova_verify.formats.source import Source, named
from anova_verify.model.errors import InputError, brief, many, within
from anova_verify.model.table import MAX_ANSWERS

_NUMBER = re.compile(
    r"[+-]?((0|[1-9]\d{0,30})(\.\d{0,30})?|\.\d{1,30})([eE][+-]\d{1,2})?"
).fullmatch
_MISSING = re.compile(r"|\?|NA|(?i:nan|n/a|<NA>|#N/A|#[A-Z/0]+[!?])").fullmatch
_RULE = re.compile(r"[-=:+| ]*---[-=:+| ]*|```\w*").fullmatch
_CORNERS = {"id", "index", "label", "member", "members", "name", "query", "unnamed: 0"}
# Words that may have been meant for the same answer.
_ALSO = {
    "true": ("1", "t", "yes"),
    "false": ("0", "f", "no"),
    "yes": ("1", "y"),
    "no": ("0", "n"),
}


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(
    path: str | PathLike[str] | Source,
    *,
    header: bool | None = None,
    labels: bool | None = None,
    transpose: bool | None = None,
) -> Table:
    """A row for each member and a column for each query, from text, a workbook or an array.

    `header` says whether the first row names the columns, and `labels` whether the first column
    names the rows. What has no name is numbered from 0.
    """
    source = path if isinstance(path, Source) else Source(path, header, transpose)
    if source.array:
        array = source.array[1]
        within("answers in a table", array.shape[0] * array.shape[1], MAX_ANSWERS)
        array = array.toarray() if hasattr(array, "toarray") else array
        table = _built(source, array.T if source.transpose else array)
    else:
        table = _from_rows(source, _rectangle(source, _rows(source)), labels)
    if source.transpose:
        source.notes.append("transposed")
    shape = f"{many(table.size, 'member')} x {_queries(len(table.queries))}"
    source.report(f"{shape}, with the {named('symbol', [*map(repr, table.symbol_names)])}")
    return table


def read_queries(source: Source, table: Table) -> list[object]:
    """The table's queries that a file names: any number on a line, or a plan's column `query`."""
    lines = [(n, line.strip()) for n, line in enumerate(source.text.split("\n"), 1) if line.strip()]
    if all(table.find("query", line) is not None for _, line in lines):
        rows = [Row(number, [line]) for number, line in lines]
    else:
        rows = _rows(source, single=set(table.query_names))
    heading = [cell.lower() for cell in rows[0].cells] if rows else []
    if "query" in heading and table.find("query", rows[0].cells[heading.index("query")]) is None:
        source.notes.append(f"line {rows[0].line} is the header")
        rows = [Row(line, cells[heading.index("query") :][:1]) for line, cells in rows[1:]]
    queries = []
    for line, cells in rows:
        for cell in filter(None, cells):
            # A plan puts an apostrophe before a name that a spreadsheet would run as a formula.
            place = table.find("query", cell)
            if place is None and (place := table.find("query", cell.removeprefix("'"))) is None:
                known = named("name", [*map(repr, table.query_names)])
                raise source.error(f"the table has no query {brief(cell)}, only the {known}", line)
            queries.append(table.queries[place])
    source.report(_queries(len(queries)))
    return queries


def _queries(count: int) -> str:
    return f"{count} {'query' if count == 1 else 'queries'}"


def _rows(source: Source, single: set[str] | None = None) -> list[Row]:
    """The lines that hold cells. A line that is among the names in `single` is one cell."""
    text = source.text
    if re.match(r"\s*\[\s*[\[(]", text):
        with source.parsing("nested list"):
            nested = ast.literal_eval(
                re.sub(r"\b(true|false)\b", lambda m: m[0].title(), text.strip())
            )
            return [Row(number, [*map(str, row)]) for number, row in enumerate(nested, 1)]
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        with source.parsing("JSON table"):
            frame = json_rows(source, json.loads(text))
            texts = (["" if cell is None else str(cell) for cell in row] for row in frame)
            return [Row(number, row) for number, row in enumerate(texts, 1)]
    lines = text.split("\n")
    comments = {n: line for n, line in enumerate(lines, 1) if re.match(r"#( |$)", line)}
    if comments:
        source.notes.append(f"comments on {named('line', list(comments))}")
    lines = ["" if n in comments or _RULE(line) else line for n, line in enumerate(lines, 1)]
    last = re.sub('"[^"]*"', "x", next((line for line in reversed(lines) if line.strip()), ""))
    separator = next((mark for mark in "\t;|," if mark in last.strip(" ").rstrip(";")), " ")
    first = next((n for n, line in enumerate(lines, 1) if line.strip()), len(lines))
    for number, comment in comments.items():
        cells = re.split(rf"{re.escape(separator)}(?! )", comment)
        if number > first and separator != " " and len(cells) == last.count(separator) + 1:
            cause = "this may be a row or a comment: remove the line, or the space after the #"
            raise source.error(cause, number)
    if separator == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader(
        io.StringIO("\n".join(lines)), delimiter=separator, skipinitialspace=True, strict=True
    )
    rows = []
    try:
        for cells in reader:
            whole = lines[reader.line_num - 1].strip()
            kept = [whole] if whole in (single or ()) else trimmed([cell.strip() for cell in cells])
            if kept:
                rows.append(Row(reader.line_num, kept))
    except csv.Error as error:
        raise source.error(f"a quotation mark is out of place ({error})", reader.line_num) from None
    return rows


def _rectangle(source: Source, rows: list[Row]) -> list[Row]:
    """Without titles and empty columns, and with a cell for each digit of rows such as `0110`."""
    if not rows:
        raise source.error("there is no table in it")
    while len(rows) > 2 and _is_title(rows[0].cells, rows[-1].cells):
        title = rows.pop(0)
        source.notes.append(f"line {title.line} is a title, {brief(' '.join(title.cells).strip())}")
    filled = {place for _, cells in rows for place, cell in enumerate(cells) if cell}
    rows = [Row(line, [c for j, c in enumerate(cells) if j in filled]) for line, cells in rows]
    runs = all(len(cells) <= 2 and re.fullmatch("[01]{2,}", cells[-1]) for _, cells in rows)
    if runs and not any(len(cells) == 2 and cells[0].isdigit() for _, cells in rows):
        rows = [Row(line, [*cells[:-1], *cells[-1]]) for line, cells in rows]
    width = max(len(cells) for _, cells in rows[1:] or rows)
    within("answers in a table", (len(rows) - 1) * (width - 1), MAX_ANSWERS)
    # R and pandas print no name above the column of names.
    first = rows[0].cells
    names = (
        counts(first) or not any(map(_NUMBER, first)) if source.header is None else source.header
    )
    if len(first) == width - 1 and names:
        rows[0] = Row(rows[0].line, ["", *first])
    longest = max(rows, key=lambda row: len(row.cells))
    for line, cells in rows:
        if len(cells) < len(longest.cells):
            cause = f"the row ends after {len(cells)} cells, but line {longest.line} has"
            advice = "fill each empty cell, with a symbol such as 0 for no mark"
            raise source.error(f"{cause} {len(longest.cells)}: {advice}", line)
    return rows


def _is_title(cells: list[str], last: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    if len(filled) == 1:
        return len(last) > 2 and not _NUMBER(filled[0]) and not filled[0].isdigit()
    # A title that spaces have cut into words.
    words = all(cell[0].isalpha() and cell not in last for cell in filled)
    return words and len(cells) not in (len(last), len(last) - 1) and all(map(_NUMBER, last[1:]))


def _from_rows(source: Source, rows: list[Row], labels: bool | None) -> Table:
    spelling = {word: _symbol(word) for word in {cell for _, cells in rows for cell in cells}}
    grid = [[spelling[cell] for cell in cells] for _, cells in rows]
    settled = labels is not None
    header, corner = source.header, rows[0].cells[0].lower()
    top, side = grid[0], [cells[0] for cells in grid]
    if corner in _CORNERS | {""} and header is not False and len(grid) > 1:
        header, labels = True, True if labels is None else labels
    if header is None:
        worded = len(top) > 1 and not _NUMBER(top[0]) and top[0] not in side[1:]
        below = {cell for cells in grid[1:] for cell in cells[worded:]}
        header = _are_names(top[worded:], below, symmetric=top == side) if below else None
    if header is None:
        cause = "this may be a member or the names of the queries: give --header or --no-header"
        raise source.error(cause, rows[0].line)
    if header and labels is None and _is_long_form(grid[1:]):
        cause = "this may be a row for each member and query: pivot it to a row for each member"
        raise source.error(f"{cause} or, if each column is a query, give --no-labels")
    if labels is None:
        beside = {cell for cells in grid[header:] for cell in cells[1:]}
        labels = len(top) > 1 and _are_names(side[header:], beside, symmetric=top == side)
    if labels is None:
        cause = "the first column may be a query or the names of the members"
        raise source.error(f"{cause}: give --labels or --no-labels")
    source.notes.append(f"line {rows[0].line} is the header" if header else "no header")
    source.notes.append("the first column has names" if labels else "no column of names")

    if header and not settled and not source.transpose and (stray := _name_columns(grid, labels)):
        plainly = top[stray[0]].lower() in _CORNERS or (labels and stray[0] == 1)
        if len(stray) > 1 or not plainly or (labels and not counts(side[1:])):
            cause = f"the column {brief(top[stray[-1]])} looks like more names"
            flag = "--labels" if labels else "--no-labels"
            raise source.error(
                f"{cause}: move it to the front, delete it or, if it is a query, give {flag}"
            )
        source.notes[-1] = f"the column {brief(top[stray[0]])} has names"
        order = [stray[0], *(j for j in range(labels, len(top)) if j != stray[0])]
        rows = [Row(line, [cells[j] for j in order]) for line, cells in rows]
        grid, labels = [[cells[j] for j in order] for cells in grid], True

    answers = [cells[labels:] for cells in grid[header:]]
    across = rows[0].cells[labels:] if header else None
    down = [cells[0] for _, cells in rows[header:]] if labels else None
    if "" in (*(across or ()), *(down or ())):
        unnamed = (line for line, cells in rows[header:] if not cells[0])
        line = rows[0].line if "" in (across or ()) else next(unnamed)
        raise source.error("a row or a column has no name: give each one name", line)
    columns = [f"column {j + 1}" if not header else brief(name) for j, name in enumerate(grid[0])]
    _require_clear(source, answers, [line for line, _ in rows[header:]], columns[labels:])
    if source.transpose:
        return _built(source, list(zip(*answers, strict=True)), across, down)
    return _built(source, answers, down, across)


def _is_long_form(rows: list[list[str]]) -> bool:
    """Whether the first two of three columns are not bits, and hold each pair exactly once."""
    if len(rows[0]) != 3:
        return False
    members, queries, _ = map(set, zip(*rows, strict=True))
    pairs = {(member, query) for member, query, _ in rows}
    full = len(pairs) == len(rows) == len(members) * len(queries)
    return full and min(len(members), len(queries)) > 1 and members | queries != {"0", "1"}


def _name_columns(grid: list[list[str]], labels: bool) -> list[int]:
    """The columns of distinct cells that are headed as names, or hold words of their own."""
    counted, found = Counter(cell for cells in grid[1:] for cell in cells[labels:]), []
    for place, (name, *cells) in enumerate(zip(*grid, strict=True)):
        words = not any(_NUMBER(cell) or _MISSING(cell) for cell in cells)
        own = len(cells) > 2 and words and all(counted[cell] == 1 for cell in cells)
        if place >= labels and (own or (name.lower() in _CORNERS and len({*cells}) == len(cells))):
            found.append(place)
    return found


def _are_names(cells: Sequence[str], symbols: set[str], symmetric: bool) -> bool | None:
    """Whether these cells name rows or columns, whose answers are `symbols`. None if in doubt."""
    distinct, strange = set(cells), set(cells) - symbols
    words = [cell for cell in strange if not _NUMBER(cell) and not _MISSING(cell)]
    if len(words) == len(distinct) == len(cells):
        return True
    if not strange:
        return None if len(cells) > 2 and counts(cells) and not symmetric else False
    # Names that are repeated by mistake are still mostly distinct.
    if len(cells) > 2 and 3 * len(distinct) > 2 * len(cells):
        return None
    return None if words and 2 * len(words) > len(cells) else False


def _symbol(word: str) -> str:
    """A number is one symbol, however it is written."""
    plain = unicodedata.normalize("NFKC", word).replace("\u2212", "-")
    return f"{Decimal(plain).normalize(Context(prec=100)):zf}" if _NUMBER(plain) else word


def _require_clear(
    source: Source, answers: list[list[str]], lines: list[int], names: list[str]
) -> None:
    """A missing answer, or a second spelling of one, would tell members apart."""
    for name, column in zip(names, zip(*answers, strict=True), strict=False):
        spelt: dict[str, str] = {}
        for word in dict.fromkeys(column):
            if _MISSING(word):
                cause = f"{name} has no answer{f', but {word}' * bool(word)}"
                raise source.error(cause, lines[column.index(word)])
            loose = _loosely(word)
            spellings = {spelt.setdefault(key, word) for key in (loose, *_ALSO.get(loose, ()))}
            for other in sorted(spellings - {word}):
                cause = f"{name} has both {brief(other)} and {brief(word)}"
                advice = "spell one answer one way, and two answers with different letters"
                raise source.error(f"{cause}: {advice}", lines[column.index(word)])


def _loosely(word: str) -> str:
    """Without what people vary unawares: case, wide letters, a full stop, a decimal comma."""
    plain = unicodedata.normalize("NFKC", word).casefold()
    if _NUMBER(number := plain.replace(",", ".")):
        return _symbol(number)
    return re.sub(r"(?<=[^\W\d]{2})\.$", "", plain)


def _built(source: Source, answers: object, *names: list[str] | None) -> Table:
    try:
        return Table(answers, *names)
    except InputError as error:
        raise type(error)(f"{source}: {error}") from None
