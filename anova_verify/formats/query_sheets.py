"""A table's queries as CSV, with a column for the answers, and that sheet read back.

A spreadsheet may turn a name such as 1-2 into a date. So a query is known by its number, and its
name is only for the reader.
"""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass

from anova_verify.algebra.table import Table
from anova_verify.formats.source import Source
from anova_verify.formats.text import separator_of, whole_number
from anova_verify.model.errors import brief, many

HEADER = "number", "query", "answer"


@dataclass(frozen=True)
class Row:
    """The places of a query and of its answer's symbol: -1 for no symbol, None for a blank."""

    line: int
    query: int
    symbol: int | None
    text: str


def sheet_text(table: Table, rows: Iterable[tuple[int, str]], separator: str = ",") -> str:
    """The header, and a line for each query's place with its answer."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(HEADER)
    for query, answer in rows:
        name = " ".join(table.query_names[query].splitlines())
        # After an apostrophe a spreadsheet reads no formula.
        writer.writerow(
            [query + 1, "'" * name.startswith(("=", "+", "-", "@", "\t")) + name, answer]
        )
    return text.getvalue()


def read_query_sheet(source: Source, table: Table, errors: int) -> list[Row]:
    lines = source.text.split("\n")
    start, names, separator = _header(source, lines)
    reader = csv.DictReader(lines[start + 1 :], names, restval="", delimiter=separator)
    with source.parsing("CSV"):
        records = [(start + 1 + reader.line_num, cells) for cells in reader]
    rows = []
    for line_number, cells in records:
        number_text, name, answer = (cells.get(column, "").strip() for column in HEADER)
        if not (number_text or answer):
            continue
        number = whole_number(number_text)
        if number is None or not 1 <= number <= len(table.queries):
            span = f"from 1 to {len(table.queries)}"
            raise source.error(f"the number must be {span}, not {brief(number_text)}", line_number)
        if name and table.find("query", name) not in (None, number - 1):
            known = brief(table.query_names[number - 1])
            raise source.error(f"query {number} is {known}, not {brief(name)}", line_number)
        symbol = symbol_place(table, answer) if answer else None
        if symbol == -1 and not errors:
            raise source.error(f"{brief(answer)} is none of the table's answers", line_number)
        rows.append(Row(line_number, number - 1, symbol, answer))
    if not rows and table.size > 1:
        raise source.error("it has no rows of queries and answers")
    source.report(f"{many(len(rows), 'row')} of queries and answers")
    return rows


def _header(source: Source, lines: list[str]) -> tuple[int, list[str], str]:
    """Its place among the lines, its names, and the separator. Titles may stand above it."""
    for place, line in enumerate(lines):
        separator = separator_of(line)
        names = [name.strip(' "').lower() for name in line.split(separator)]
        if {"number", "answer"} <= set(names):
            return place, names, separator
    raise source.error("no header names the columns number and answer, as `plan` writes them")


def symbol_place(table: Table, text: str) -> int:
    """As written, or else the only symbol that a spreadsheet may have made this of."""
    if (place := table.find("symbol", text)) is not None:
        return place
    spellings = {text.casefold(), str(number) if (number := whole_number(text)) is not None else ""}
    alike = [
        i for i, name in enumerate(table.symbol_names) if name and name.casefold() in spellings
    ]
    return alike[0] if len(alike) == 1 else -1
