"""Rows in brackets, as JSON, Python, numpy, MATLAB, Magma, GAP, SageMath and C write them.

Each innermost pair of brackets is a row, however its lines are broken. One reader serves all of
these languages, since `json` and `ast` give no line numbers and know neither numpy's nor MATLAB's
print. JSON objects go to `json`.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from anova_verify.formats.source import Line, Source, named, tabbed
from anova_verify.model.errors import brief

ONE_A_FILE = "Save each in a file of its own"

_ASSIGNMENT = r"[A-Za-z_][^=\n]*=[ \t]*"
# Only calls that change no entry: `transpose(…)` must not pass for its argument.
_CALL = r"\b(?:\w+\.)?(?:array|matrix|tensor|vector|sbox|c|list|set|frozenset|logical|sparse|GF2?)"
OPENING = re.compile(
    rf"""\s*({_ASSIGNMENT})?({_CALL})?[\[{{(][\s\[{{(]*
    ($|[-+\d"'\]}})]|x_?\d|true|false|np\.|Z\(|{_CALL}\()""",
    re.IGNORECASE | re.VERBOSE,
)
_DECORATION = re.compile(
    rf"""^[ \t]*{_ASSIGNMENT}(?=({_CALL})?[\[{{(]) | GF\(2\), | {_CALL}(?=\()
    | ,\s*(dtype|shape|order)=(\([^)]*\)|[^,)]*) | \*\s*Z\(2\)(\^0)?""",
    re.IGNORECASE | re.VERBOSE | re.MULTILINE,
)
# The name of a whole array. `H[0] = [1, 0]` and `H(1, :) = [1 0]` give a row of one.
_NAME = re.compile(r"\b([A-Za-z_][\w.]*)(?:\[\w*\]\[\w*\]|\[\])?[ \t]*:?=\s*[\w.]*[\[{(]")
_COLUMN = re.compile(r"\w[\[(] *: *,[^=]*=")
_NUMPY_SCALAR = re.compile(r"np\.(?:u?int\d+|float\d+)\(([^()]*)\)|np\.(True|False)_")
_QUOTED_ROWS = re.compile(r"""(\s*["'][01]{2,}["']\s*,?)+\s*""")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


@dataclass
class Rows:
    """Lines of cells and their numbers.

    `folded`: line breaks alone may have been meant as rows. `nested`: they come from a JSON object
    of objects, whose outer keys were taken for the columns. `arrays` counts the outermost brackets,
    and `names` has the line and the name of each assignment.
    """

    numbers: list[int] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    folded: bool = False
    nested: bool = False
    arrays: int = 1
    names: list[Line] = field(default_factory=list)


@dataclass(eq=False)
class _Open:
    closer: str
    line: int
    lists: int = 0
    # Whether a table lies inside.
    holds: bool = False


def bracket_rows(source: Source, numbers: list[int], lines: list[str]) -> Rows:
    text = "\n".join(lines)
    if re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:', text):
        with source.parsing("JSON"):
            # JSON Lines has a record on each line.
            records = len(lines) > 1 and all(re.fullmatch(r"\s*\{.*\}\s*", line) for line in lines)
            value = list(map(json.loads, lines)) if records else json.loads(text)
            lines = tabbed(json_rows(source, value)).splitlines()
        source.notes.append("lines count the rows of the JSON object")
        return Rows(list(range(1, len(lines) + 1)), lines, nested=_nested(value))
    for number, line in zip(numbers, lines, strict=True) if ":" in text else ():
        if _COLUMN.search(line):
            raise source.error("this sets a column: write the rows instead", number)
    names = _assigned(text, numbers)
    text = _DECORATION.sub(lambda match: "\n" * match[0].count("\n"), text)
    text = _NUMPY_SCALAR.sub(r"\1\2", text).replace("Z(2)^0", "1").replace("Z(2)", "1")
    *pieces, last = re.split(r"([\[\]{}()])", text)
    rows, stack, at = Rows(names=names), [_Open("", 0)], 0
    tables: list[_Open] = []
    starts: list[int] = []
    for piece, bracket in zip([*pieces[::2], last], [*pieces[1::2], ""], strict=True):
        inner = stack[-1]
        if bracket and bracket == inner.closer and not inner.lists:
            found = _innermost(source, piece, numbers[at])
            rows.folded = _folded(piece) and len(found) == 1 and len(stack) == 2
            tables += [inner] * (len(found) > 1)
            for offset, line in found:
                rows.numbers.append(numbers[at + offset])
                rows.lines.append(line)
        elif len(stack) == 1:
            _outside(source, piece, numbers[at : at + piece.count("\n") + 1], bracket, rows)
        elif bracket and piece.strip(", \t\n"):
            raise _stray(source, piece.strip(", \t\n"), numbers[at])
        at += piece.count("\n")
        if bracket in _CLOSERS:
            inner.lists += 1
            stack.append(_Open(_CLOSERS[bracket], numbers[at]))
            continue
        if bracket != inner.closer:
            cause = "is never closed" if inner.closer else "closes nothing"
            raise source.error(f"a bracket {cause}", inner.line or numbers[at])
        stack.pop()
        # A list of one row is a table too, but a call such as `array([1, 0])` is a row.
        if bracket and inner.lists > (bracket != "]") and not (inner.lists == 1 and inner.holds):
            tables.append(inner)
        if stack:
            stack[-1].holds |= inner.holds or inner in tables[-1:]
            starts += [inner.line] * (len(stack) == 1)
        if len(tables) > 1:
            raise _several(source, [table.line for table in tables])
    if tables and len(starts) > 1:
        raise _several(source, starts)
    rows.arrays = len(starts)
    rows.folded &= len(rows.lines) == 1
    return rows


def _assigned(text: str, numbers: list[int]) -> list[Line]:
    names, at, previous = [], 0, 0
    for match in _NAME.finditer(text) if "=" in text else ():
        at, previous = at + text.count("\n", previous, match.start()), match.start()
        if match[1] not in ("shape", "dtype"):
            names.append(Line(numbers[at], match[1]))
    return names


def _several(source: Source, lines: list[int]) -> Exception:
    places = named("line", sorted(set(lines)))
    return source.error(f"the brackets hold several tables, from {places}. {ONE_A_FILE}")


def _innermost(source: Source, piece: str, line: int) -> list[tuple[int, str]]:
    """The rows inside one pair of brackets, each with the number of line breaks before it."""
    if ";" in piece:
        # As in MATLAB: a line break ends a row too, unless three dots continue it.
        parts = re.finditer(r"(\.\.\.[ \t]*\n|[^;\n])+", piece)
        found = [(part.start(), re.sub(r"\.\.\.[ \t]*\n", " ", part[0])) for part in parts]
    elif _QUOTED_ROWS.fullmatch(piece):
        found = [(part.start(), part[0]) for part in re.finditer("[01]+", piece)]
    else:
        found = [(0, piece)]
    rows, offset, previous = [], 0, 0
    for start, row in found:
        if "..." in row:
            raise _stray(source, "...", line)
        offset, previous = offset + piece.count("\n", previous, start), start
        if row.strip() or len(found) == 1:
            rows.append((offset, _with_commas(row)))
    return rows


def _with_commas(row: str) -> str:
    row = " ".join(re.sub(r"""["']""", "", row).replace("|", " ").split()).removesuffix(",")
    return row if "," in row or "*" in row else row.replace(" ", ",")


def _folded(piece: str) -> bool:
    """Whether there are several lines of equal length, and no comma leads from one to the next."""
    lines = piece.strip().split("\n")
    lengths = {len(line.split()) for line in lines}
    return len(lines) > 1 and len(lengths) == 1 and not lines[0].rstrip().endswith(",")


def _outside(source: Source, piece: str, numbers: list[int], bracket: str, rows: Rows) -> None:
    """Plain lines are rows too, and cells may follow a row's brackets, as in `(0, 1), 1`."""
    for number, line in zip(numbers, piece.split("\n"), strict=True):
        if not (line := line.strip(",;\t ")):
            continue
        if (bracket and number == numbers[-1]) or line in ("'", ".'", ".T"):
            raise _stray(source, line, number)
        if rows.lines and number == numbers[0]:
            rows.lines[-1] += "," + _with_commas(line)
        else:
            rows.numbers.append(number)
            rows.lines.append(_with_commas(line))


def _stray(source: Source, text: str, line: int) -> Exception:
    if "..." in text:
        return source.error("the print leaves entries out, at '...': save the whole array", line)
    hint = f". If there are several arrays: {ONE_A_FILE.lower()}" * text.endswith(("=", ":"))
    return source.error(f"{brief(text)} stands outside the brackets of the rows{hint}", line)


def _nested(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(inner, dict) for inner in value.values())


def _under_header(source: Source, names: Any, rows: Any, labels: Any = None) -> list[Any]:
    """Keys are names even where they look like data, as 0 and 1 do."""
    source.header = True
    if labels is None:
        return [names, *rows]
    return [["", *names], *([label, *row] for label, row in zip(labels, rows, strict=True))]


def json_rows(source: Source, value: Any) -> list[Any]:
    """Records, columns or split parts, as pandas writes them, or the one list in an object."""
    if isinstance(value, list):
        names = list(dict.fromkeys(name for record in value for name in record))
        return _under_header(source, names, [map(record.get, names) for record in value])
    if "columns" in value and "data" in value:
        return _under_header(source, value["columns"], value["data"], value.get("index"))
    if _nested(value):
        keys = dict.fromkeys(key for column in value.values() for key in column)
        rows = [[column.get(key) for column in value.values()] for key in keys]
        return _under_header(source, value, rows, keys)
    lists = {name: item for name, item in value.items() if isinstance(item, list)}
    if len(lists) != 1:
        raise source.error(f"save one list alone, not {len(lists)}: {', '.join(lists)}")
    ((name, items),) = lists.items()
    source.notes.append(f"the list is {name!r}")
    if others := [repr(key) for key in value if key != name]:
        source.notes.append(f"ignored: {named('key', others)}")
    if all(isinstance(item, int | float) for item in items):
        return [items]
    if all(isinstance(item, dict) for item in items):
        return json_rows(source, items)
    return [item if isinstance(item, list) else [item] for item in items]
