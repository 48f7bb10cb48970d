"""A user's file: its content, the flags that settle how to read it, and the report of that."""

import csv
import gzip
import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from anova_verify.model.errors import AnovaVerifyError, InputError, within

MAX_BYTES = 2**30
MOST_NAMED = 10


class Line(NamedTuple):
    number: int
    text: str


@dataclass
class Source:
    """The path `-` is standard input. A flag that is None was not given."""

    path: str | PathLike[str]
    header: bool | None = None
    transpose: bool | None = None
    answer: str | None = None
    first_variable: int | None = None
    hex: bool | None = None
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return "standard input" if str(self.path) == "-" else str(self.path)

    @property
    def suffix(self) -> str:
        return Path(str(self.path).lower().removesuffix(".gz")).suffix

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self}, line {line}: {cause}" if line else f"{self}: {cause}")

    def report(self, what: str) -> None:
        """Say on standard error what was read, with all that was set aside on the way."""
        print(f"read {self}: {'; '.join([what, *dict.fromkeys(self.notes)])}", file=sys.stderr)

    @contextmanager
    def parsing(self, kind: str) -> Iterator[None]:
        """Around a library's parser, which may meet a damaged file with any exception."""
        try:
            yield
        except AnovaVerifyError:
            raise
        except Exception as error:
            raise InputError(f"{self} is no valid {kind} file: {error}") from None

    @cached_property
    def data(self) -> bytes:
        piped = str(self.path) == "-"
        try:
            with nullcontext(sys.stdin.buffer) if piped else open(self.path, "rb") as file:
                data = file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"cannot read {self}: {error.strerror}") from None
        if data.startswith(b"\x1f\x8b"):
            with self.parsing("gzip"), gzip.open(io.BytesIO(data)) as unpacked:
                data = unpacked.read(MAX_BYTES + 1)
        if piped and not data:
            raise InputError("standard input is empty, or another file has taken it")
        within(f"bytes in {self}", len(data), MAX_BYTES)
        return data

    @cached_property
    def array(self) -> tuple[str, Any] | None:
        """The name and the one array, dense or sparse, of a .npy, .npz or .mat file."""
        if self.data.startswith(b"MATLAB ") and b"MAT-file" in self.data[:20]:
            from scipy.io import loadmat

            with self.parsing("MATLAB"):
                saved = loadmat(io.BytesIO(self.data))
            arrays = {name: saved[name] for name in saved if not name.startswith("__")}
        elif self.data.startswith(b"\x93NUMPY") or (self._zipped and not self._workbook):
            with self.parsing("numpy"):
                arrays = _numpy_arrays(self.data)
        else:
            return None
        if len(arrays) != 1:
            raise self.error(f"save one array alone, not {len(arrays)}: {', '.join(arrays)}")
        ((name, array),) = arrays.items()
        if getattr(array, "ndim", 0) not in (1, 2) or array.dtype.kind not in "biuf":
            raise self.error("the array must hold numbers, in one or two dimensions")
        return name, array.reshape(1, -1) if array.ndim == 1 else array

    @cached_property
    def text(self) -> str:
        """Any file as text, in which an accented letter has one form, however it was typed."""
        return normalize("NFC", self._characters())

    def _characters(self) -> str:
        """The rows of a workbook or an array become lines."""
        if self.array:
            array = self.array[1]
            within(f"entries in {self}", array.shape[0] * array.shape[1], MAX_BYTES // 2)
            return tabbed((array.toarray() if hasattr(array, "toarray") else array).tolist())
        if self._workbook:
            return tabbed(self._worksheet())
        # Bytes that are not in the encoding stay distinct, so two symbols never become one.
        encoding = json.detect_encoding(self.data)
        text = io.TextIOWrapper(io.BytesIO(self.data), encoding, "backslashreplace").read()
        if "\0" in text:
            raise InputError(f"{self} is not text: save it as CSV or text in UTF-8")
        return text

    @property
    def _zipped(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @property
    def _workbook(self) -> bool:
        return self._zipped and b"xl/workbook" in self.data

    def _worksheet(self) -> list[Sequence[object]]:
        """The rows of the only sheet, or of the only one that holds mostly numbers."""
        from openpyxl import load_workbook

        sheets = {}
        with self.parsing("Excel"):
            for sheet in load_workbook(io.BytesIO(self.data), read_only=True, data_only=True):
                # Some programs write wrong dimensions, which would cut the table short.
                sheet.reset_dimensions()
                sheets[sheet.title] = list(sheet.values)
        tables = [name for name in sheets if len(sheets) == 1 or _mostly_numbers(sheets[name])]
        if len(tables) != 1:
            raise self.error(f"save the table alone, out of the {named('sheet', list(sheets))}")
        self.notes.append(f"the sheet is {tables[0]!r}")
        return sheets[tables[0]]


def _numpy_arrays(data: bytes) -> dict[str, Any]:
    saved = np.load(io.BytesIO(data))
    if isinstance(saved, np.ndarray):
        return {"": saved}
    if "format" not in saved:
        return dict(saved)
    from scipy.sparse import load_npz

    matrix = load_npz(io.BytesIO(data))
    if hasattr(matrix, "check_format"):
        matrix.check_format()
    return {"": matrix}


def _mostly_numbers(rows: list[Sequence[object]]) -> bool:
    cells = [cell for row in rows for cell in row if cell is not None]
    return 3 * sum(isinstance(c, int | float) or str(c).isdigit() for c in cells) > len(cells)


def tabbed(rows: Iterable[Iterable[object]]) -> str:
    """A line for each row, with tabs between its cells."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in rows:
        writer.writerow(" ".join(c.split()) if isinstance(c, str) else c for c in row)
    return text.getvalue()


def named(noun: str, items: Sequence[object], count: int | None = None) -> str:
    """The first few of `count` items, as in `lines 3, 7 and 12 more`."""
    count = count or len(items)
    more = f" and {count - MOST_NAMED:,} more" if count > MOST_NAMED else ""
    return f"{noun}{'s' * (count > 1)} {', '.join(map(str, items[:MOST_NAMED]))}{more}"
