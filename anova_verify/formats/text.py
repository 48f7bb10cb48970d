"""Any file as numbered lines of cells, with its comments and titles set apart."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import compress, count

from anova_verify.formats.brackets import OPENING, Rows, bracket_rows
from anova_verify.formats.source import Line, Source
from anova_verify.model.errors import brief

IsData = Callable[[str], object]

# The characters at the top of a file in which it may say what it is.
HEAD = 100_000

_SEPARATORS = ";,\t|"
_BLANK = _SEPARATORS + ' "\xa0\f\x1a'
# A spreadsheet's error value, such as #N/A or #REF!, is a bad cell and no comment.
_COMMENT = re.compile(r'[\s"]*(%|//|```|#(?!N/A|[A-Z/0]+[!?]))')
_LAST_COMMENT = re.compile(r'\s(# |% |//)[^"]*$|/\*.*?\*/')
_RULE = re.compile(r"(?=.*(---|===))[-=|:+\s]*")
_OPEN_QUOTE = re.compile(rf'(^|[{_SEPARATORS}])"[^"]*$')
_DECIMAL = re.compile(r"\+?[0-9]{1,40}(\.[0-9]{0,40})?(e[+-]?[0-9]{1,2})?", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r'(?<![^;\t"])( *[+-]?\d+),(\d+(?:[eE][+-]?\d+)? *)(?![^;\t"])')
# A value, a missing value, or bits typed with a stray letter or with letters that look like bits.
looks_like_value = re.compile(
    r"[+−-]?\.?\d.*|[+−.-]|[01OoIl]{2,}|.[01]{3,}"
    r"|(?i:true|false|yes|no|nan?|n/a|none|null|-?inf)|#N/A|#[A-Z/0]+[!?]"
).fullmatch


@dataclass
class Text:
    """`lines` hold the data. `is_data` tells a word that may be meant as data from a name.

    `endings` are the comments that end a line. `brackets` has no array in a file without them.
    """

    source: Source
    is_data: IsData
    titles: list[Line]
    comments: list[Line]
    numbers: list[int]
    lines: list[str]
    endings: list[Line]
    brackets: Rows = field(default_factory=lambda: Rows(arrays=0))

    @property
    def bracketed(self) -> bool:
        return self.brackets.arrays > 0

    def note_titles(self, header: Line | None = None) -> None:
        titles = (title for title in self.titles if title != header)
        self.source.notes += [f"line {t.number} is a title, {brief(t.text)}" for t in titles]


def whole_number(word: str) -> int | None:
    """The number that a word such as `12`, `12.0` or `1.2E+01` spells, if it is whole."""
    if _DECIMAL.fullmatch(word) and (value := Decimal(word)) == int(value):
        return int(value)
    return None


def words_of(line: str) -> list[str]:
    """What stands between separators of any kind and quotes."""
    return re.findall(rf"[^\s{_SEPARATORS}\"]+", line)


def separator_of(line: str) -> str:
    """The commonest mark between the line's cells, or a space."""
    if line.isalnum():
        return " "
    line = re.sub('"[^"]*"', "x", line)
    inner = line.strip(_BLANK)
    if not any(mark in inner for mark in _SEPARATORS + " "):
        inner = line.strip(" ")
    mark = max(_SEPARATORS, key=inner.count)
    return mark if mark in inner else " "


def cells_of(line: str, separator: str | None = None) -> list[str]:
    """The line as a row of a table. Empty cells keep their places."""
    separator = separator or separator_of(line)
    if separator == " ":
        line = line.strip().rstrip(";,")
    elif separator != ";":
        line = line.rstrip("; ")
    if '"' in line and len(line) < csv.field_size_limit():
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.replace('"', "").split(None if separator == " " else separator)
    cells = list(map(str.strip, cells))
    return [cell.strip("'") for cell in cells] if "'" in line else cells


def read_text(source: Source, is_data: IsData = looks_like_value, top: str | None = None) -> Text:
    """The lines of the file, or of its `top` alone."""
    whole = source.text if top is None else top
    text = _content(source, whole, is_data)
    _split_titles(text)
    if any(bracket in whole for bracket in "[{(") and any(map(OPENING.match, text.lines)):
        text.brackets = bracket_rows(source, text.numbers, text.lines)
        text.numbers, text.lines = text.brackets.numbers, text.brackets.lines
        _split_titles(text)
    return text


def _content(source: Source, whole: str, is_data: IsData) -> Text:
    """The lines that hold more than separators, rules and comments."""
    # R prints a matrix with the labels [,1] and [1,].
    if "[,1]" in whole[:HEAD]:
        whole = re.sub(r"(?m)^ *\[(\d+),\]", r'"\1"', whole)
        whole = re.sub(r"(?m)(?:^ +)?\[,(\d+)\]", r'"V\1"', whole)
    lines = whole.split("\n")
    if '"' in whole:
        _join_quoted(source, lines)
    endings = []
    if any(mark in whole for mark in "#%/"):
        for i, line in enumerate(lines):
            if _LAST_COMMENT.search(line) and not _COMMENT.match(line):
                endings += [Line(i + 1, match[0]) for match in _LAST_COMMENT.finditer(line)]
                lines[i] = _LAST_COMMENT.sub("", line)
    kept = [line[:1].isdigit() for line in lines]
    comments = []
    for i in [i for i, plain in enumerate(kept) if not plain]:
        if _COMMENT.match(lines[i]):
            comments.append(Line(i + 1, lines[i]))
        else:
            kept[i] = bool(lines[i].strip(_BLANK).strip()) and not _RULE.fullmatch(lines[i])
    numbers = list(compress(count(1), kept))
    return Text(source, is_data, [], comments, numbers, list(compress(lines, kept)), endings)


def read_decimal_commas(text: Text) -> None:
    """Between semicolons or tabs, or in quotes, `1,0` is a number, as much of Europe writes it."""
    top = "\n".join(line.strip(";\t ") for line in text.lines[:2])
    if text.bracketed or not any(mark in top for mark in ';\t"'):
        return
    lines = [_DECIMAL_COMMA.sub(r"\1.\2", line) if "," in line else line for line in text.lines]
    if lines == text.lines:
        return
    if len(lines) == 1 and not text.titles and ";" in top:
        cause = "write 1.0 if these are decimal commas, or put brackets around rows that end with ;"
        raise text.source.error(cause, text.numbers[0])
    text.lines = lines
    text.source.notes.append("a comma within a number is a decimal comma")


def _join_quoted(source: Source, lines: list[str]) -> None:
    """Move a quoted cell with line breaks into its first line, and leave the others empty."""
    start = None
    for i, line in enumerate(lines):
        odd = line.count('"') % 2
        if start is None:
            start = i if odd and _OPEN_QUOTE.search(line) and not _COMMENT.match(line) else None
        elif odd:
            lines[start : i + 1] = [" ".join(lines[start : i + 1]), *[""] * (i - start)]
            start = None
    if start is not None:
        raise source.error("a quotation mark is never closed", start + 1)


def _split_titles(text: Text) -> None:
    """Titles are the lines of words at the top, but for those that resemble the row below."""
    lines, is_data = text.lines, text.is_data
    first = next((i for i, line in enumerate(lines) if not is_prose(line, is_data)), len(lines))
    while first and _resembles(lines[first - 1], lines[min(first, len(lines) - 1)], is_data):
        first -= 1
    text.titles += map(Line, text.numbers[:first], lines[:first])
    del text.numbers[:first], lines[:first]


def is_prose(line: str, is_data: IsData) -> bool:
    """Whether no cell is data, or else the line starts with a name and has more names than data."""
    # As in Magma's "[7, 4, 3] Linear Code over GF(2)".
    if re.match(r"\s*\[[\d,\s]+\][^\[\]]*\bcode\b", line, re.IGNORECASE):
        return True
    words = words_of(line)
    if not words or OPENING.match(line) or (is_data(words[0]) and not words[0][0].isalpha()):
        return False
    data = sum(bool(is_data(word.strip("([{}])'"))) for word in words)
    names = sum(w == "=" or (len(w) > 1 and w[0].isalpha() and not is_data(w)) for w in words)
    return names >= data or not any(map(is_data, cells_of(line)))


def _resembles(line: str, below: str, is_data: IsData) -> bool:
    """A first row with a label, a note or a slip in it must never pass for a title."""
    cells, others = cells_of(line), cells_of(below)
    values = [cell for cell in cells if is_data(cell)]
    if not values or not others or line.lstrip().startswith("["):
        return False
    expected = sum(bool(is_data(cell)) for cell in others)
    same_shape = len(cells) == len(others) and len(values) >= expected - 1
    label, other_label = (re.sub(r"\d+", "", row[0]) for row in (cells, others))
    same_label = label == other_label and label[:1].isalpha()
    same_run = any(len(v) == len(others[0]) > 2 and not v.strip("01") for v in values)
    return same_shape or same_label or same_run
