"""Which line of a file names the columns, and the notes on the lines that hold no data."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import compress

from anova_verify.algebra.arrays import VARIABLE
from anova_verify.formats.source import Line, named
from anova_verify.formats.text import Text, cells_of, is_prose, separator_of, whole_number

# The lines that a header is compared with.
_SAMPLE = 100
# The names of a column that numbers the rows.
ID_NAMES = ("id", "index", "no", "no.", "row", "run", "sample", "unnamed: 0")


def counts(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, … or 1, 2, 3, …"""
    start = whole_number(cells[0]) if cells else None
    return start in (0, 1) and all(whole_number(c) == i for i, c in enumerate(cells, start or 0))


def find_header(text: Text, separator: str, bits: bool) -> tuple[Line | None, list[str]]:
    """The line that names the columns, and its names. It leaves the titles or the data."""
    source, sample = text.source, text.lines[:_SAMPLE]
    if source.header is False:
        return None, []
    rows = [trimmed(cells_of(line, separator if separator in line else None)) for line in sample]
    width = max(map(len, rows), default=0)
    for line in _candidates(text):
        bare = _uncommented(line.text) if line in text.comments else line.text
        names = trimmed(_names(bare, sample))
        variables = sum(bool(VARIABLE.fullmatch(name)) for name in names)
        fits = len(names) == width and (separator_of(bare) == separator or width == 1)
        # The last columns may have a name and be empty.
        fits |= len(names) > width and separator == separator_of(bare) != " "
        if fits or 2 * variables >= sum(map(bool, names)) > 0:
            return line, names
    if not rows:
        return None, []
    line, names = Line(text.numbers[0], sample[0]), trimmed(_names(sample[0], sample[1:]))
    # pandas has these names for an index that has become a column.
    filled = [name for name in names if name not in ("", "index", "Unnamed: 0")]
    corner = len(rows) > 1 and names[:1] != filled[:1] and any(rows[1][:1])
    if source.header or (counts(filled) and (corner or (bits and len(filled) > 2))):
        del text.numbers[0], text.lines[0]
        return line, names if len(names) >= max(map(len, rows[1:]), default=0) else []
    if counts(filled) and len(filled) > 1 and not text.bracketed:
        source.notes.append(f"line {line.number} is data (if it is a header, give --header)")
    return None, []


def _candidates(text: Text) -> list[Line]:
    """Lines that name variables, the last title, and a comment such as `numpy.savetxt` writes."""
    above = [line for line in text.comments if text.numbers and line.number < text.numbers[0]]
    comments = [line for line in above[-1:] if is_prose(_uncommented(line.text), text.is_data)]
    naming = [t for t in text.titles + comments if any(map(VARIABLE.fullmatch, cells_of(t.text)))]
    return sorted(naming, reverse=True) + text.titles[-1:] + comments


def _uncommented(line: str) -> str:
    return re.sub(r'^\s*("?)[#%]+ *', r"\1", line)


def _names(line: str, below: list[str]) -> list[str]:
    """R (in quotes) and pandas (aligned) print no name above the column that counts the rows."""
    names, rows = cells_of(line), list(map(cells_of, below))
    if not all(len(row) == len(names) + 1 for row in rows) or not counts([r[0] for r in rows]):
        return names
    aligned = line[:1] == " " != below[0][0] and (len(line) == len(below[0]) or counts(names))
    return ["", *names] if aligned or line[:1] == '"' == below[0][0] else names


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def set_aside(text: Text, header: Line | None, width: int) -> None:
    """Note each line that is no data. Under a header, `#4,1,0` is a row and no comment."""
    notes = text.source.notes
    text.note_titles(header)
    comments = []
    for line in text.comments:
        cells = cells_of(line.text)
        shaped = len(trimmed(cells[:])) <= width <= len(cells)
        row = shaped and width > 0 and len(cells[0]) > 1 and not cells[0].startswith("# ")
        if header and line.number > header.number and row and any(map(text.is_data, cells)):
            place = bisect(text.numbers, line.number)
            text.numbers.insert(place, line.number)
            text.lines.insert(place, line.text)
        elif line != header:
            comments.append(line.number)
    if comments:
        notes.append(f"comments on {named('line', comments)}")
    if header:
        again = [line == header.text for line in text.lines]
        # A header of numbers may well equal a row.
        if any(again) and header in text.titles:
            notes.append(f"the header again on {named('line', [*compress(text.numbers, again)])}")
            text.numbers = [n for n, same in zip(text.numbers, again, strict=True) if not same]
            text.lines = [line for line in text.lines if line != header.text]
        notes.append(f"line {header.number} is the header")
