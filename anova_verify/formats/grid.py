"""Any file as a table of cells, with the names of its columns and the labels of its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices, variable_columns
from anova_verify.formats.header import find_header, set_aside, trimmed
from anova_verify.formats.source import Source, named
from anova_verify.formats.text import (
    IsData,
    Line,
    Text,
    cells_of,
    read_decimal_commas,
    separator_of,
    whole_number,
)
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import InputError, brief, within
from anova_verify.runtime.run import tick

Codes = NDArray[np.unsignedinteger]

BLANK, _BAD = 2, 3
_ID_NAMES = ("id", "index", "no", "no.", "row", "run", "sample")
_BIT_WORDS = {"false": 0, "no": 0, "true": 1, "yes": 1, "": BLANK}


@dataclass(frozen=True)
class Grid:
    """Cell (i, j) is `words[codes[i, j]]`, so that each distinct word is interpreted once.

    The first three words are "0", "1" and "", which also fills up short rows. `lines` and
    `columns` number the rows and columns as in the file. `names` and `labels` may be empty.
    """

    source: Source
    is_data: IsData
    words: list[str]
    codes: Codes
    lines: Indices
    columns: Indices
    names: list[str]
    labels: list[str]
    header: Line | None
    transposed: bool = False

    @property
    def width(self) -> int:
        return int(self.codes.shape[1])

    def row(self, i: int) -> list[str]:
        """Without the empty cells at its end."""
        return trimmed([self.words[code] for code in self.codes[i].tolist()])

    def column(self, j: int) -> list[str]:
        return [self.words[code] for code in self.codes[:, j].tolist()]

    def name(self, j: int) -> str:
        if self.names and self.names[j]:
            return self.names[j]
        return f"{'line' if self.transposed else 'column'} {self.columns[j]}"

    def error(self, cause: str, i: int | None = None) -> InputError:
        """About row i, or else about the header."""
        if i is None:
            return self.source.error(cause, self.header.number if self.header else None)
        if self.transposed:
            return self.source.error(f"in column {self.lines[i]}, {cause}")
        if not i and not self.header:
            cause += " (if the line is a title or a header, give --header)"
        return self.source.error(cause, self.lines[i])

    def take(self, columns: Sequence[int]) -> "Grid":
        names = [self.names[j] for j in columns] if self.names else []
        places = np.array(columns, np.intp)
        codes = self.codes.take(places, axis=1)
        return replace(self, codes=codes, columns=self.columns[places], names=names)

    def ignore(self, columns: Sequence[int]) -> None:
        if columns:
            self.source.notes.append(f"ignored: {named('column', [*map(self.name, columns)])}")

    def without(self, columns: Sequence[int]) -> "Grid":
        self.ignore(columns)
        return self.take(sorted(set(range(self.width)) - set(columns))) if columns else self

    def wordy(self, j: int) -> bool:
        """Whether the column holds words, and nothing that may be meant as data."""
        if not len(self.codes) or self.codes[0, j] < BLANK:
            return False
        words = [self.words[code] for code in np.unique(self.codes[:, j]) if code != BLANK]
        return bool(words) and not any(map(self.is_data, words))

    def without_notes(self) -> "Grid":
        """Without the columns of words alone: any named one, or else the first of several rows."""
        columns = range(self.width if self.names else len(self.codes) > 1 and self.width > 1)
        return self.without([j for j in columns if self.wordy(j)])

    def variables(self, d: int | None) -> list[int] | None:
        """The column of each variable, if the header names variables."""
        try:
            columns = variable_columns(self.names, d, self.source.first_variable)
        except InputError as error:
            raise self.error(f"{error} (--first-variable says where they start)") from None
        spelled = re.findall(r"(?<![a-z])x[_\[({]*(\d{1,9})", " ".join(self.names).lower())
        if not columns and spelled != sorted(spelled, key=int):
            raise self.error("the variables are out of order: give each a column, named as x0 is")
        if columns and self.names[columns[0]].endswith("1"):
            self.source.notes.append(f"variables count from 1, so {self.name(columns[0])} is x0")
        return columns

    def spread(self) -> "Grid":
        """With a column for each digit of the runs of bits, such as `0110`."""
        if not self.codes.size:
            return self
        blocks, places = [], []
        for j in range(self.width):
            block = self.codes[:, j : j + 1]
            if is_run(self.words[block[0, 0]]):
                runs = self.column(j)
                length = max(map(len, runs))
                within("bits in the file", length * len(runs), MAX_CELLS)
                for i, run in enumerate(runs):
                    if rest := run.lstrip("01"):
                        place = f"digit {len(run) - len(rest) + 1} of {brief(run)}"
                        raise self.error(f"{place} must be 0 or 1, not {rest[0]!r}", i)
                digits = "".join([run.ljust(length, str(BLANK)) for run in runs]).encode()
                block = (np.frombuffer(digits, np.uint8) - np.uint8(48)).reshape(-1, length)
            blocks.append(block)
            places += [j] * block.shape[1]
        names = [self.names[j] for j in places] if self.names else []
        return replace(self, codes=np.hstack(blocks), columns=self.columns[places], names=names)

    def joined(self) -> "Grid":
        """Spread if the first row is runs of bits alone. Beside single bits, 10 is a number."""
        return self.spread() if len(self.codes) and all(map(is_run, self.row(0))) else self

    def oriented(self) -> "Grid":
        """With rows and columns exchanged, if --transpose was given."""
        if not self.source.transpose:
            return self
        grid = self.joined()
        if not grid.labels and grid.width and grid.wordy(0):
            grid = replace(grid.take(range(1, grid.width)), labels=grid.column(0))
        grid = grid.without_notes()
        self.source.notes.append("transposed")
        turned = replace(grid, codes=grid.codes.T, lines=grid.columns, columns=grid.lines)
        return replace(turned, names=grid.labels, labels=grid.names, transposed=True)

    def bits(self, blank: bool = False) -> Bits:
        """Every cell as 0 or 1, or as `BLANK` if that is allowed."""
        if self.codes.max(initial=0) < BLANK:
            return np.ascontiguousarray(self.codes, np.uint8)
        meaning = np.arange(len(self.words)).astype(np.uint8)
        for code in np.unique(self.codes[self.codes > BLANK]):
            meaning[code] = _bit(self.words[code])
        bits = meaning[self.codes]
        bad = bits > (BLANK if blank else 1)
        if bad.any():
            i, j = map(int, np.unravel_index(bad.argmax(), bad.shape))
            raise self._no_bit(i, j)
        return np.ascontiguousarray(bits)

    def _no_bit(self, i: int, j: int) -> InputError:
        lengths = [len(self.row(k)) for k in range(len(self.codes))]
        if j == lengths[i] < max(lengths):
            other = next(k for k, length in enumerate(lengths) if length != j)
            first, second = sorted([i, other])
            cause = f"the row has {lengths[second]} bits, but line {self.lines[first]} has"
            return self.error(f"{cause} {lengths[first]}", second)
        word = self.words[self.codes[i, j]]
        cause = f"{self.name(j)} must be 0 or 1, not {(word and brief(word)) or 'empty'}"
        if re.fullmatch(r"0+\s+[01]", word) and "," in self.source.text:
            cause += ". If these are decimal commas, put semicolons or tabs between the cells"
        return self.error(cause, i)


def without_ids(grid: Grid, d: int | None = None) -> Grid:
    """Without notes, and without the columns that number the rows, unless d columns are left."""
    grid = grid.without_notes()
    ids = [j for j, name in enumerate(grid.names) if name.lower() in _ID_NAMES]
    return grid if grid.width == d else grid.without(ids)


def is_run(word: str) -> bool:
    return len(word) > 1 and word.isdigit()


def _bit(word: str) -> int:
    value = None if word.isdigit() else whole_number(word)
    return value if value in (0, 1) else _BIT_WORDS.get(word.lower(), _BAD)


def read_grid(text: Text, bits: bool = False) -> Grid:
    """In a table of `bits`, a first row 0, 1, 2, … can only be a header."""
    source = text.source
    if bits:
        read_decimal_commas(text)
    separator = next((s for s in map(separator_of, text.lines[:2]) if s != " "), " ")
    header, names = find_header(text, separator, bits)
    set_aside(text, header, len(names))
    words, codes = _encode(text.lines, separator)
    if len(names) > codes.shape[1]:
        codes = np.pad(codes, ((0, 0), (0, len(names) - codes.shape[1])), constant_values=BLANK)
    names += [""] * (codes.shape[1] - len(names)) if names else []
    lines, columns = np.array(text.numbers, np.intp), np.arange(1, codes.shape[1] + 1)
    grid = Grid(source, text.is_data, words, codes, lines, columns, names, [], header)

    def used(j: int) -> bool:
        return bool(names and names[j]) or bool((codes[:, j] != BLANK).any())

    start = next(filter(used, range(grid.width)), 0)
    stop = next(filter(used, reversed(range(grid.width))), -1) + 1
    if names and not names[stop - 1]:
        row = int((codes[:, stop - 1] != BLANK).argmax())
        raise grid.error("the row has more cells than the header has names", row)
    if names and names[start].lower() in ("", "#", "unnamed: 0") and stop > start + 1:
        source.notes.append(f"column {start + 1} labels the rows")
        grid = replace(grid, labels=grid.column(start))
        start += 1
    return grid.take(range(start, stop)) if stop - start < grid.width else grid


def _encode(lines: list[str], separator: str) -> tuple[list[str], Codes]:
    """The bits that start every line are taken in bulk. Each distinct rest is parsed once."""
    lead = _leading_bits(lines, separator)
    start = 2 * lead.shape[1]
    rests: dict[str, int] = {}
    rest_of_line = [rests.setdefault(line[start:], len(rests)) for line in lines]
    words = {"0": 0, "1": 1, "": BLANK}
    rows: list[list[int]] = []
    for rest in rests:
        if rows and not len(rows) % 2**12:
            tick("reading")
        known = start or (separator != " " and separator in rest)
        cells = cells_of(rest, separator if known else None)
        rows.append([words.setdefault(cell, len(words)) for cell in cells])
    width = max(map(len, rows), default=0)
    # One more column than the limit on bits: the answers.
    within("cells in the file", len(lines) * (lead.shape[1] + width - 1), MAX_CELLS)
    codes = np.full((len(rows), width), BLANK, np.min_scalar_type(len(words)))
    for i, row in enumerate(rows):
        codes[i, : len(row)] = row
    return list(words), np.hstack([lead, codes[np.array(rest_of_line, np.intp)]])


def _leading_bits(lines: list[str], separator: str) -> Bits:
    """The columns at the left in which every line has a bare 0 or 1 and then the separator."""
    most = min(map(len, lines), default=0) // 2
    lead = np.empty((len(lines), most), np.uint8)
    step = 2**18 // (most + 1) + 1
    for start in range(0, len(lines), step):
        block = lines[start : start + step]
        text = "".join([line[: 2 * most] for line in block]).encode("ascii", "replace")
        pairs = np.frombuffer(text, "<u2").reshape(len(block), most) ^ (256 * ord(separator) + 48)
        most = int(np.append(pairs.max(axis=0) > 1, True).argmax())
        lead[start : start + step, :most] = pairs[:, :most]
    return lead[:, :most]
