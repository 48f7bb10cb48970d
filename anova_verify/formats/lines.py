"""The lines of a user's text file, without comments and titles, and the cells of each line."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, compress
from os import PathLike

from anova_verify.model.errors import InputError, brief
from anova_verify.runtime.run import tick

File = str | PathLike[str]

BITS = re.compile("[01]+")
_SEPARATORS = ";,\t|"
_BLANK = _SEPARATORS + ' "\xa0'
# A spreadsheet's error value, such as #N/A or #REF!, is a bad cell and no comment.
_COMMENT = re.compile(r'[\s"]*(%|//|```|#(?!N/A|[A-Z/0]+[!?]))')
_LAST_COMMENT = re.compile(r'\s(# |//)[^"]*$')
_OPEN_QUOTE = re.compile(rf'(^|[{_SEPARATORS}])"[^"]*$')
_ASSIGNMENT = re.compile(r"^\s*[A-Za-z_][^=]*=\s*(?=[\[{(]|0[xX])")
_NEXT_LIST = re.compile(r"(?<=[\]})])[\s,;]*(?=[\[{(])")
_BRACKETS = str.maketrans("[]{}()", " " * 6)
_WORD = re.compile(rf"[^\s{_SEPARATORS}\"']+")
_NAME = re.compile(r"(?!(true|false|nan?|n/a|none|null|inf)$|#)\W*[^\W\d]", re.IGNORECASE)
# Bits after a label, or typed with a stray letter or with letters that look like bits.
_NEARLY_BITS = re.compile(r"\s*((.|\S+\W+)[01]{2,}|[01OoIl]{2,})\s*")
_DECIMAL = re.compile(r"[0-9]{1,40}(\.[0-9]{0,40})?(e[+-]?[0-9]{1,2})?", re.IGNORECASE)
_VALUE = re.compile(rf"[+-]?{_DECIMAL.pattern}|0x[0-9a-f]+|true|false", re.IGNORECASE)


def whole_number(word: str) -> int | None:
    """The number that a word such as `12`, `12.0` or `1.2E+01` spells, if it is whole."""
    if _DECIMAL.fullmatch(word) and (value := Decimal(word)) == int(value):
        return int(value)
    return None


@dataclass(slots=True)
class Line:
    path: File
    number: int
    text: str

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.number}: {cause}")

    @property
    def words(self) -> list[str]:
        """What stands between separators of any kind, quotes and brackets."""
        return _WORD.findall(self.text.translate(_BRACKETS))

    @property
    def separator(self) -> str:
        inner = self.text.strip(_BLANK)
        return next((mark for mark in _SEPARATORS if mark in inner), " ")

    @property
    def names(self) -> list[str]:
        """The line as the header of a table."""
        return [cell.strip().lower() for cell in self.cells(self.separator)]

    def cells(self, separator: str) -> list[str]:
        """The line as a row of a table. Empty cells keep their places."""
        if '"' not in self.text:
            return self.text.split(None if separator == " " else separator)
        try:
            return next(csv.reader([self.text], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise self.error(str(error)) from None

    def lists(self) -> list["Line"]:
        """The inner lists of `name = [[0, 1], [2]]`, without brackets. A plain line is one list."""
        parts = _NEXT_LIST.split(_ASSIGNMENT.sub("", self.text))
        return [Line(self.path, self.number, part.translate(_BRACKETS)) for part in parts]

    def bit(self, cell: str, place: str) -> str:
        """The digit for a cell that spells 0 or 1, as `1`, `1.0` and `TRUE` do."""
        if cell in ("0", "1"):
            return cell
        word = cell.strip().strip("'").lower()
        if word in ("0", "1", "false", "true"):
            return "01"[word in ("1", "true")]
        if not word.isdigit() and (value := whole_number(word.removeprefix("+"))) in (0, 1):
            return str(value)
        raise self.error(f"{place} must be 0 or 1, not {brief(cell.strip()) if word else 'empty'}")

    def bits(self, cells: Sequence[str], first_column: int = 1) -> str:
        """A row of bits from its cells: one bit in each, or runs of bits such as `1110 100`."""
        row = "".join(cells)
        if len(row) == len(cells) and all(cells) and BITS.fullmatch(row):
            return row
        runs = [cell.strip().strip("'") for cell in cells]
        # Beside single bits, a cell such as 10 is a number.
        if len(runs) == 1 or min(map(len, runs)) > 1:
            row = "".join(runs)
            if row.isdigit():
                cells = row
                if BITS.fullmatch(row):
                    return row
        return "".join(self.bit(cell, f"column {j}") for j, cell in enumerate(cells, first_column))


def unreadable(path: File, error: OSError) -> InputError:
    return InputError(f"cannot read {path}: {error.strerror}")


def all_lines(path: File) -> Iterator[Line]:
    """Every line of a UTF-8 file. A quoted cell with line breaks stays in one line."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            numbered = enumerate(file, 1)
            for number, text in numbered:
                if not number % 2**14:
                    tick(f"reading line {number:,}")
                if "\0" in text:
                    raise InputError(f"{path} is not UTF-8 text: save it as CSV or text in UTF-8")
                if '"' in text and text.count('"') % 2 and _OPEN_QUOTE.search(text):
                    text += _rest_of_cell(Line(path, number, text), numbered)
                yield Line(path, number, text.rstrip("\n\x1a"))
    except OSError as error:
        raise unreadable(path, error) from None


def _rest_of_cell(start: Line, numbered: Iterator[tuple[int, str]]) -> str:
    parts = []
    for _, text in numbered:
        parts.append(text)
        if text.count('"') % 2:
            return "".join(parts)
    raise start.error("a quotation mark is never closed")


def content(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines that hold more than separators and comments."""
    for line in lines:
        if "#" in line.text or "/" in line.text or "%" in line.text or "`" in line.text:
            if _COMMENT.match(line.text):
                continue
            line.text = _LAST_COMMENT.sub("", line.text)
        if line.text.strip(_BLANK).strip():
            yield line


def split_titles(
    lines: Iterable[Line], data: re.Pattern[str] | None = None
) -> tuple[list[Line], Iterator[Line]]:
    """The titles and headers at the top, and the content below them.

    A title starts with a name, and names are at least half of its words. A line that matches
    `data` is none. Nor is one with a number in a cell and the shape of the header above it or of
    the row below it: a first row with a note or a slip in it must never be skipped.
    """
    rest = content(lines)
    titles: list[Line] = []
    for line in rest:
        names = [bool(_NAME.match(word)) for word in line.words]
        titled = any(names[:1]) and 2 * sum(names) >= len(names)
        listing = _ASSIGNMENT.match(line.text) or _NEARLY_BITS.fullmatch(line.text)
        above = titles[-1] if titles else None
        if above and not titled and _is_row(above, line.separator, len(line.words)):
            return titles[:-1], chain([above, line], rest)
        if above and above.separator != " " and above.names.count("") < 2:
            titled = titled and not _is_row(line, above.separator, len(above.names))
        if not titled or listing or (data and data.fullmatch(line.text)):
            return titles, chain([line], rest)
        titles.append(line)
    return titles, rest


def _is_row(line: Line, separator: str, width: int) -> bool:
    cells = [cell.strip() for cell in line.cells(separator)]
    return len(cells) == width and any(_VALUE.fullmatch(cell) for cell in cells)


def without_notes(titles: list[Line], lines: Iterable[Line]) -> Iterable[Line]:
    """The rows under a header, without the columns that hold words alone."""
    if not titles or titles[-1].separator == " ":
        return lines
    rows = [(line, line.cells(titles[-1].separator)) for line in lines]
    if any(len(cells) != len(titles[-1].names) for _, cells in rows):
        return [line for line, _ in rows]
    columns = zip(*(cells for _, cells in rows), strict=True)
    kept = [any(map(_VALUE.search, column)) for column in columns]
    return [Line(x.path, x.number, ",".join(compress(cells, kept))) for x, cells in rows]
