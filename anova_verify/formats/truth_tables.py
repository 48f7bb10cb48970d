"""Whole Boolean functions: truth tables and S-boxes. An ambiguous file is refused."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from anova_verify.algebra.arrays import pack, unpack
from anova_verify.formats.answer_columns import answer_column, answer_columns
from anova_verify.formats.blocks import require_one_box, require_one_heading
from anova_verify.formats.cells import BLANK
from anova_verify.formats.grid import BIT_WORDS, Grid, is_run, read_grid, without_ids
from anova_verify.formats.header import counts
from anova_verify.formats.pla import is_pla, read_pla
from anova_verify.formats.source import Source, named
from anova_verify.formats.text import (
    Text,
    looks_like_value,
    read_decimal_commas,
    read_text,
    whole_number,
)
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import brief, many, within

Layout = Literal["values", "boxes", "rows", "truth"]
MAX_OUTPUTS = 64

_HEX = re.compile(r"(0x)?([0-9a-f]+)", re.IGNORECASE)
_PREFIXED = re.compile(r"0x[0-9a-f]+|0b[01]+", re.IGNORECASE)
_SIGN = re.compile(r"([+−-]?)(1(\.0*)?)?")


@dataclass(frozen=True)
class Tables:
    """For each function in the file, a truth table for each output, f(0) first."""

    boxes: list[Bits]
    reading: str

    @property
    def d(self) -> int:
        return int(self.boxes[0].shape[1]).bit_length() - 1


def read_tables(
    source: Source, layout: Layout | None = None, minus_one: int | None = None
) -> Tables:
    """The functions in a file. For a table of ±1, `minus_one` is the bit that −1 stands for."""
    if is_pla(source):
        tables = Tables([read_pla(source)], "a PLA")
    else:
        layout = layout or ("truth" if source.suffix == ".truth" else None)
        tables = _from_text(_text(source), layout, minus_one)
    lengths = sorted({box.shape[1] for box in tables.boxes})
    if len(lengths) > 1 or lengths[0].bit_count() != 1:
        hint = ". If the first is a header, give --header" * ((lengths[0] - 1).bit_count() == 1)
        raise source.error(
            f"a table's length must be one power of two, not {' and '.join(map(brief, lengths))} "
            f"(read as {tables.reading}){hint}"
        )
    outputs = many(sum(map(len, tables.boxes)), "output")
    boxes = f" in {len(tables.boxes)} boxes" * (len(tables.boxes) > 1)
    source.report(f"{outputs}{boxes}, of {many(tables.d, 'variable')}")
    return tables


def _text(source: Source) -> Text:
    """Over bits alone, `f` and `a,b,c` are headers. Elsewhere they may be hexadecimal."""
    labelled = re.match(r'("")?[,;\t]', source.text)
    cells = re.sub(r"(?m)^[^,;\t\n]*", "", source.text) if labelled else source.text
    digits = source.hex or re.search(r"(?<![\w.])[2-9]", cells)
    letters = re.compile("[0-9a-f]+" if digits else "[0-9a-f]{3,}|[a-f]{2}", re.IGNORECASE)
    text = read_text(source, lambda word: looks_like_value(word) or letters.fullmatch(word))
    if "=" in source.text:
        text.lines = [re.sub(r"^[^=]*=\s*(?=0[xX])", "", line) for line in text.lines]
    read_decimal_commas(text)
    return text


def _from_text(text: Text, layout: Layout | None, minus_one: int | None) -> Tables:
    source = text.source
    grid = read_grid(text).oriented()
    if not grid.codes.size:
        raise source.error("it has no values")
    if layout is None and minus_one is None and (tables := _listed_points(grid)):
        return tables
    grid = _value_cells(grid.without_notes(), layout)
    gaps = (grid.codes[:, :-1] == BLANK) & (grid.codes[:, 1:] != BLANK)
    gaps = gaps.any(axis=1) | (grid.codes[:, 0] == BLANK)
    if gaps.any():
        raise grid.error("a cell is empty", int(gaps.argmax()))
    words = grid.vocabulary()
    guessed, layout = layout is None, layout or _layout(grid, words, text.bracketed)
    if layout in ("rows", "truth"):
        return _tables_in_rows(grid, words, layout, minus_one)
    values = _values(grid, words, minus_one)
    filled = grid.codes != BLANK
    if guessed and layout == "values":
        require_one_heading(text)
        require_one_box(grid, values)
    lists = [values[filled]] if layout == "values" else map(np.extract, filled, values)
    boxes = []
    for box in lists:
        outputs = max(int(box.max()).bit_length(), 1)
        within("bits in the tables", outputs * int(filled.sum()), MAX_CELLS)
        boxes.append(unpack(box[:, None], outputs).T)
    reading = f"a list of values{' a row' * (layout == 'boxes')}, f(0) first"
    several = any(len(box) > 1 for box in boxes)
    return Tables(boxes, reading + "; output j is bit j of each value" * several)


def _listed_points(grid: Grid) -> Tables | None:
    """A header over a row for each point: the variables, and a column for each output."""
    source, variables = grid.source, grid.variables(None)
    if not variables:
        d = len(grid.codes).bit_length() - 1
        if not (grid.names and len(grid.codes) == 1 << d and 0 < d < grid.width):
            return None
        if counts(grid.names) or not all(_is_bit(grid.words[c]) for c in grid.codes[:, -d:].flat):
            return None
        grid = without_ids(grid)
        answers = [answer_column(grid, [])] if grid.width == d + 1 else range(d, grid.width)
        variables = [j for j in range(grid.width) if j not in answers]
        source.notes.append(f"the variables are {', '.join(map(grid.name, variables))}")
    d = len(variables)
    others = [j for j in range(grid.width) if j not in variables]
    if source.answer or not others or "answer" in map(str.lower, grid.names):
        outputs = grid.take([answer := answer_column(grid, variables)])
        grid.ignore([j for j in others if j != answer])
    else:
        outputs = without_ids(grid.take(others))
    if len(grid.codes) != 1 << d or not outputs.width:
        raise source.error(
            f"a truth table of {d} variables has answers in {brief(1 << d)} rows, not "
            f"{len(grid.codes) * bool(outputs.width):,}; `anova-verify learn` fits any table"
        )
    table = np.full((1 << d, outputs.width), BLANK, np.uint8)
    table[pack(grid.take(variables).bits())[:, 0]] = outputs.bits(blank=True)
    if BLANK in table:
        point = format((table == BLANK).any(axis=1).argmax(), f"0{d}b")[::-1]
        raise source.error(f"there is no answer for the point {point}")
    source.notes.append(named("output", outputs.names))
    return Tables([table.T], "a row for each point")


def _value_cells(grid: Grid, layout: Layout | None) -> Grid:
    """The cells that hold values, without a row or a column of the inputs."""
    source, rows = grid.source, len(grid.codes)
    if grid.width == 1 or layout:
        return grid.take([answer_column(grid, [])]) if source.answer else grid
    inputs = [whole_number(cell) for cell in grid.column(0)]
    indexed = rows > 2 and set(inputs) in (set(range(rows)), set(range(1, rows + 1)))
    if source.answer or (indexed and grid.names and grid.width == 2 and not counts(grid.names)):
        found = answer_columns(grid.names) if not source.answer else [answer_column(grid, [])]
        answer = found[0] if source.answer or found == [0] else 1
        source.notes.append(f"the values are {grid.name(answer)}")
        order = np.arange(rows)
        if indexed and answer and grid.width == 2:
            source.notes.append(f"the inputs are {grid.name(0)}")
            order = np.argsort(np.array(inputs))
        return replace(grid, codes=grid.codes[order], lines=grid.lines[order]).take([answer])
    if rows > 2 and (counts(grid.column(0)) or counts(grid.column(-1))):
        raise source.error(
            "a column counts the rows. Give --answer with the column of the values, "
            "or --layout values if every cell is one"
        )
    if rows == 2 and counts(grid.row(0)) and grid.width > 2 and source.header is None:
        raise source.error(
            "give --header if this line lists the inputs, or --no-header if it holds values",
            grid.lines[0],
        )
    if grid.names and rows > grid.width and not grid.labels and not counts(grid.names):
        raise grid.error("give --answer COLUMN for one column, or --layout values for every cell")
    return grid


def _is_bit(word: str) -> bool:
    return word.lower() in BIT_WORDS or whole_number(word) in (0, 1) or bool(_SIGN.fullmatch(word))


def _layout(grid: Grid, words: set[str], bracketed: bool) -> Layout:
    """The only layout that the cells can have."""
    rows, width = grid.codes.shape
    if rows == width == 1:
        if sorted(min(words).lower()) == list("0123456789abcdef"):
            cause = "put spaces between the digits of an S-box, or 0x before a truth table"
            raise grid.source.error(cause, grid.lines[0])
        return "rows"
    bits = all(_is_bit(word) or not word.strip("01") for word in words)
    hexadecimal = grid.source.hex or all(word[:2].lower() == "0x" for word in words)
    if width == 1 and hexadecimal:
        digits = {len(word.lower().removeprefix("0x")) for word in words}
        if len(digits) > 1 or rows > MAX_OUTPUTS or min(digits).bit_count() > 1:
            return "values"
        if rows.bit_count() > 1 or min(digits) > 16:
            return "rows"
    elif bits and not hexadecimal:
        if 1 in (rows, width) and not any(map(is_run, words)):
            return "values"
    elif 1 in (rows, width) or width.bit_count() > 1 or BLANK in grid.codes:
        return "values"
    else:
        # One box with all values distinct, or else rows that could each be a box.
        values = _values(grid, words, None)
        if len(words) == values.size == values.max() + 1 or (
            values.max() >= width and not bracketed
        ):
            return "values"
        if bracketed and (np.sort(values) == np.arange(width)).all():
            return "boxes"
    raise grid.source.error(
        "the file can be read in several ways. Give --layout values (one list, f(0) first), "
        "boxes (a list a row), rows (a table of bits a row, f(0) first) or truth (f(0) last). "
        "A table with a row for each point needs the header x0,x1,…,answer",
        grid.lines[0],
    )


def _values(grid: Grid, words: set[str], minus_one: int | None) -> np.ndarray:
    """Each cell's number. Without 0x, letters are digits only in a permutation or with --hex."""
    source = grid.source
    bare = all(_HEX.fullmatch(word) and word[:2].lower() != "0x" for word in words)
    letters = not all(whole_number(w) is not None or _PREFIXED.fullmatch(w) for w in words)
    count = int((grid.codes != BLANK).sum())
    if source.hex is None and bare and letters and {int(w, 16) for w in words} == set(range(count)):
        source.hex = True
    source.notes += ["hexadecimal"] * bool(source.hex)
    meaning = np.zeros(len(grid.words), np.uint64)
    for code, word in enumerate(grid.words):
        if word in words:
            try:
                meaning[code] = _value(word, minus_one, bool(source.hex))
            except ValueError as error:
                raise grid.error(str(error), int((grid.codes == code).any(1).argmax())) from None
    return meaning[grid.codes]


def _value(word: str, minus_one: int | None, hexadecimal: bool) -> int:
    sign = _SIGN.fullmatch(word)
    if minus_one is not None:
        if not sign:
            raise ValueError(f"with --minus-one each value must be 1 or -1, not {brief(word)}")
        return minus_one if sign[1] in ("-", "−") else 1 - minus_one
    if sign and sign[1]:
        raise ValueError(
            f"{word} belongs to a table of ±1. Say which bit -1 stands for: "
            "--minus-one 0 (as in the thesis) or --minus-one 1 (as in (-1)^f)"
        )
    if hexadecimal:
        value = int(word, 16) if _HEX.fullmatch(word) else None
    elif _PREFIXED.fullmatch(word):
        value = int(word, 0)
    else:
        value = BIT_WORDS.get(word.lower(), whole_number(word))
    if value is None or value >> MAX_OUTPUTS:
        raise ValueError(
            f"a value must be a whole number of at most {MAX_OUTPUTS} bits, in decimal, after 0x "
            f"or with --hex, not {brief(word)}"
        )
    return value


def _tables_in_rows(grid: Grid, words: set[str], layout: Layout, minus_one: int | None) -> Tables:
    """An output in each row: bits, signs, or one hexadecimal number whose bit i is f(i)."""
    numbers = [match for word in grid.column(0) if (match := _HEX.fullmatch(word))]
    if minus_one is not None:
        values = _values(grid, words, minus_one).astype(np.uint8)
        grid = replace(grid, codes=np.where(grid.codes == BLANK, BLANK, values))
    elif grid.width == 1 and len(numbers) == len(grid.codes):
        if grid.source.hex or all(match[1] for match in numbers):
            runs = [format(int(m[2], 16), f"0{4 * len(m[2])}b") for m in numbers]
            codes = np.arange(len(runs), dtype=np.uint64)[:, None] + len(grid.words)
            grid, layout = replace(grid, words=grid.words + runs, codes=codes), "truth"
        elif odd := [match[0] for match in numbers if match[0].strip("01")]:
            cause = f"{brief(odd[0])} is no row of bits: give --hex if it is a hexadecimal table"
            raise grid.source.error(cause, grid.lines[grid.column(0).index(odd[0])])
    bits = grid.joined().bits()
    if layout == "truth":
        return Tables([bits[:, ::-1]], "a table a line, f(0) last")
    return Tables([bits], "a table a line, f(0) first")
