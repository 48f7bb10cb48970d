"""Any file as a table of cells, with the names of its columns and the labels of its rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anova_verify.algebra.arrays import Indices, variable_columns
from anova_verify.formats.cells import BLANK, Codes, encode
from anova_verify.formats.header import ID_NAMES, find_header, set_aside, trimmed
from anova_verify.formats.source import Line, Source, named
from anova_verify.formats.text import (
    IsData,
    Text,
    read_decimal_commas,
    separator_of,
    whole_number,
)
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import InputError, brief, within

_BAD = BLANK + 1
BIT_WORDS = {"false": 0, "no": 0, "true": 1, "yes": 1}


@dataclass(frozen=True)
class Grid:
    """Cell (i, j) is `words[codes[i, j]]`, so that a common word is interpreted once.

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

    def used_codes(self) -> list[int]:
        used = np.zeros(len(self.words), bool)
        used[self.codes] = True
        codes: list[int] = np.flatnonzero(used).tolist()
        return codes

    def vocabulary(self) -> set[str]:
        """The words in the cells, but for the empty one."""
        return {self.words[code] for code in self.used_codes() if code != BLANK}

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
        if len(places) and (np.diff(places) == 1).all():
            codes = self.codes[:, places[0] : places[-1] + 1]
        else:
            codes = self.codes.take(places, axis=1)
        return replace(self, codes=codes, columns=self.columns[places], names=names)

    def find(self, flag: str, name: str, among: Sequence[int]) -> int:
        """The column that a flag gives by its name, in any letter case, or by its number."""
        found = (
            [j for j in among if self.name(j) == name]
            or [j for j in among if self.name(j).lower() == name.lower()]
            or [j for j in among if str(self.columns[j]) == name]
        )
        if len(found) != 1:
            choices = named("column", [self.name(j).removeprefix("column ") for j in among])
            raise self.error(f"{flag} must name exactly one of the {choices}, not {brief(name)}")
        return found[0]

    def row_names(self) -> list[str]:
        """The labels, or else a first column of words."""
        return self.labels or (self.column(0) if self.width and self.wordy(0) else [])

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
        words = self.take([j]).vocabulary()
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
        meaning = np.full(len(self.words), _BAD, np.uint8)
        for code in self.used_codes():
            meaning[code] = code if code <= BLANK else _bit(self.words[code])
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
        if len(word) > 1 and not word.strip("01"):
            cause += ". If points have lost their leading zeros, save that column as text"
        return self.error(cause, i)


def without_ids(grid: Grid, d: int | None = None) -> Grid:
    """Without notes, and without the columns that number the rows, unless d columns are left."""
    grid = grid.without_notes()
    ids = [j for j, name in enumerate(grid.names) if name.lower() in ID_NAMES]
    return grid if grid.width == d else grid.without(ids)


def is_run(word: str) -> bool:
    return len(word) > 1 and word.isdigit()


def _bit(word: str) -> int:
    value = None if word.isdigit() else whole_number(word)
    return value if value in (0, 1) else BIT_WORDS.get(word.lower(), _BAD)


def read_grid(text: Text, bits: bool = False, tail: Bits | None = None) -> Grid:
    """In a table of `bits`, a first row 0, 1, 2, … can only be a header.

    The rows of `tail` follow on the lines below the text.
    """
    source = text.source
    if bits:
        read_decimal_commas(text)
    separator = next((s for s in map(separator_of, text.lines[:2]) if s != " "), " ")
    header, names = find_header(text, separator, bits)
    set_aside(text, header, len(names))
    words, codes = encode(text.lines, separator)
    lines = np.array(text.numbers, np.intp)
    if tail is not None:
        codes = np.vstack([codes, _padded(tail, codes.shape[1])])
        lines = np.append(lines, lines[-1] + 1 + np.arange(len(tail)))
    codes = _padded(codes, len(names))
    names += [""] * (codes.shape[1] - len(names)) if names else []
    columns = np.arange(1, codes.shape[1] + 1)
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


def _padded(codes: Codes, width: int) -> Codes:
    missing = width - codes.shape[1]
    return np.pad(codes, ((0, 0), (0, missing)), constant_values=BLANK) if missing > 0 else codes
