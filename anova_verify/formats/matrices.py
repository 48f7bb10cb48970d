"""A matrix over GF(2) from a file. A sparse format gives a sparse matrix."""

import re
from dataclasses import replace
from io import StringIO
from os import PathLike
from typing import Any

import numpy as np

from anova_verify.formats.blocks import require_one_block, require_one_group, require_one_heading
from anova_verify.formats.grid import is_run, read_grid, without_ids
from anova_verify.formats.remarks import (
    naming_remarks,
    require_binary,
    require_checks,
    require_shape,
    require_upright,
)
from anova_verify.formats.source import Source
from anova_verify.formats.text import Text, read_text, whole_number, words_of
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import brief, within

MAX_ONES = 2**25


def read_matrix(
    path: str | PathLike[str] | Source,
    *,
    generator: bool | None = None,
    header: bool | None = None,
    transpose: bool | None = None,
) -> Any:
    """A uint8 array, or a scipy `coo_array` of ones. The file's content tells its format.

    A file that calls its matrix a generator is refused, until `generator` says whether it is one.
    """
    source = path if isinstance(path, Source) else Source(path, header, transpose)
    if source.array:
        name, array = source.array
        if generator is None:
            require_checks(source, [(None, name)])
        matrix = _entries(source, array)
    else:
        matrix = _from_text(source, generator)
    if not min(matrix.shape):
        paulis = not source.array and re.search(r"(?m)^[+-]?[IXYZ_]{3,}$", source.text)
        hint = ". Write the X checks and the Z checks as bits, in a file each" * bool(paulis)
        raise source.error(f"it has no rows of bits{hint}")
    source.report("a {:,} x {:,} matrix".format(*matrix.shape))
    return matrix


def _from_text(source: Source, generator: bool | None) -> Any:
    text = read_text(source)
    require_binary(text)
    require_upright(source)
    if generator is None:
        require_checks(source, naming_remarks(text))
    banners = [c.text for c in text.comments if "%%matrixmarket" in c.text.lower()]
    sizes = [words_of(line) for line in text.lines[:3]]
    if banners:
        matrix = _matrix_market(text, banners[0])
    elif source.suffix == ".alist" or _is_alist(sizes):
        matrix = _alist(text)
    elif source.suffix == ".qc" or _is_quasi_cyclic(sizes, len(text.lines)):
        matrix = _quasi_cyclic(text)
    else:
        return _rows_of_bits(text)
    text.note_titles()
    return _entries(source, matrix)


def _rows_of_bits(text: Text) -> Bits:
    require_one_heading(text)
    grid = read_grid(text, bits=True)
    require_one_group(grid)
    one_row = len(grid.codes) == 1 and grid.width > 1
    if text.brackets.folded or (one_row and all(map(is_run, grid.row(0)))):
        raise text.source.error(
            "this is one row or several: put each row on one line, or end each with ; in brackets",
            grid.lines[0],
        )
    rows, columns = grid.codes.shape
    unsettled = text.brackets.nested and rows >= columns > 1 and text.source.transpose is None
    if unsettled and not np.array_equal(grid.codes, grid.codes.T):
        raise text.source.error(
            f"this matrix is {columns} x {rows} if the outer keys are its rows (give --transpose), "
            f"or {rows} x {columns} if they are its columns (give --no-transpose)"
        )
    # GAP displays a zero as a dot.
    if "." in grid.words and grid.codes.all():
        grid = replace(grid, words=["false" if word == "." else word for word in grid.words])
    bits = without_ids(grid.oriented()).joined().bits()
    if text.bracketed:
        require_shape(text.source, bits.shape)
    if text.brackets.arrays != 1:
        require_one_block(text.source, bits.T if text.source.transpose else bits, grid.lines)
    return bits


def _entries(source: Source, array: Any) -> Any:
    """The array as bits, and transposed if that was asked. Repeated sparse entries add up."""
    if isinstance(array, np.ndarray):
        within("matrix entries", array.size, MAX_CELLS)
        bad = np.argwhere((array != 0) & (array != 1))[:1]
        faults = [(i, j, array[i, j]) for i, j in bad]
    else:
        from scipy.sparse import coo_array

        array = coo_array(array)
        array.data = array.data.astype(np.result_type(array.dtype, float))
        array.sum_duplicates()
        array.eliminate_zeros()
        bad = np.flatnonzero(array.data != 1)[:1]
        faults = [(array.row[k], array.col[k], array.data[k]) for k in bad]
    for i, j, value in faults:
        raise source.error(
            f"the entry in row {i + 1}, column {j + 1} must be 0 or 1, not {value:g}"
        )
    source.notes += ["transposed"] * bool(source.transpose)
    return (array.T if source.transpose else array).real.astype(np.uint8)


def _ones(rows: Any, columns: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import coo_array

    return coo_array((np.ones(len(rows)), (rows, columns)), shape)


def _matrix_market(text: Text, banner: str) -> Any:
    from scipy.io import mminfo, mmread

    # Read as integers, 1.5 would become 1.
    kind = " ".join(words_of(banner)[1:]).lower().replace("integer", "real")
    # scipy ignores what follows the numbers that it expects on a line.
    width = (0 if "array" in kind else 2) + ("pattern" not in kind) + ("complex" in kind)
    # Every line keeps its number, which scipy's messages give.
    lines = ["%%MatrixMarket " + kind] + [""] * max(text.numbers, default=0)
    for number, line in zip(text.numbers, text.lines, strict=True):
        words = words_of(line)
        if len(words) != width and number != text.numbers[0]:
            raise text.source.error(f"an entry is {width} numbers, not {len(words)}", number)
        lines[number - 1] = " ".join(words)
    with text.source.parsing("Matrix Market"):
        rows, columns, entries, layout, _, symmetry = mminfo(StringIO("\n".join(lines)))
        if symmetry != "general" and rows != columns:
            raise ValueError(f"a {symmetry} matrix is square")
        if layout == "array" and symmetry != "general":
            entries = rows * (rows - 1) // 2 + rows * (symmetry != "skew-symmetric")
        if entries != len(text.lines) - 1:
            raise ValueError(f"{entries} entries are announced, and {len(text.lines) - 1} follow")
        # scipy divides by the number of rows.
        return mmread(StringIO("\n".join(lines))) if rows and columns else np.zeros((0, 0))


def _integers(text: Text, kind: str) -> list[tuple[int, int]]:
    """Every number of the file, with its line."""
    found = []
    for line, content in zip(text.numbers, text.lines, strict=True):
        for word in words_of(content):
            number = -1 if word == "-1" else whole_number(word)
            if number is None or number >= 2**31:
                raise text.source.error(f"{kind} holds whole numbers, not {brief(word)}", line)
            found.append((line, number))
    return found


def _is_alist(sizes: list[list[str]]) -> bool:
    """Whether two lines of two numbers precede as many weights as the first number announces."""
    two = len(sizes) == 3 and len(sizes[0]) == len(sizes[1]) == 2
    return two and sizes[0][0] == str(len(sizes[2]))


def _alist(text: Text) -> Any:
    """MacKay's format lists the ones twice, by columns and by rows, and the two must agree."""
    source, numbers = text.source, _integers(text, "an alist")
    columns, rows = (number for _, number in numbers[:2]) if len(numbers) > 4 else (0, 0)
    start = 4 + columns + rows
    weights = [number for _, number in numbers[4:start]]
    # Zeros pad the lists to equal length.
    ones = [(line, number) for line, number in numbers[start:] if number]
    complete = 0 < columns < len(weights) == columns + rows and min(weights) >= 0
    if not complete or len(ones) != sum(weights):
        raise source.error(
            f"this is no complete alist: it announces {columns} columns, {rows} rows and "
            f"{sum(weights)} positions, counted from 1, and has {len(ones)} positions"
        )
    by_columns: set[tuple[int, int]] = set()
    by_rows: set[tuple[int, int]] = set()
    for k, (line, number) in zip(
        np.repeat(range(len(weights)), weights).tolist(), ones, strict=True
    ):
        entry = (number - 1, k) if k < columns else (k - columns, number - 1)
        seen, length = (by_columns, rows) if k < columns else (by_rows, columns)
        if not 0 < number <= length or entry in seen:
            raise source.error(f"position {number} is repeated or past {length}", line)
        seen.add(entry)
    for i, j in sorted(by_columns ^ by_rows)[:1]:
        raise source.error(f"the lists of row {i + 1} and of column {j + 1} disagree")
    mirrored = rows == columns and by_rows == {(j, i) for i, j in by_rows}
    if columns <= rows and source.transpose is None and not mirrored:
        raise source.error(
            f"this alist is {columns} x {rows} if it lists rows first, as the ldpc package does "
            f"(give --transpose), or {rows} x {columns} in MacKay's order (give --no-transpose)"
        )
    source.notes.append(f"an alist with its {'rows' if source.transpose else 'columns'} first")
    places = np.array(list(by_rows), np.intp).reshape(-1, 2)
    return _ones(places[:, 0], places[:, 1], (rows, columns))


def _is_quasi_cyclic(sizes: list[list[str]], lines: int) -> bool:
    if len(sizes) < 2 or len(sizes[0]) != 3:
        return False
    columns, rows, block = sizes[0]
    return (columns, rows) == (str(len(sizes[1])), str(lines - 1)) and block not in ("0", "1")


def _quasi_cyclic(text: Text) -> Any:
    """AFF3CT's base matrix: columns, rows, block size, then each block's shift, or -1 for zeros."""
    numbers = _integers(text, "a base matrix")
    columns, rows, block = (number for _, number in numbers[:3]) if len(numbers) > 3 else (0, 0, 0)
    if min(columns, rows, block) < 1 or len(numbers) != 3 + rows * columns:
        hint = ". If the last line is a puncturing pattern, remove it to ask about the whole code"
        raise text.source.error(
            "a base matrix is its columns, rows and block size, then one shift for each block"
            + hint * (len(numbers) == 3 + (rows + 1) * columns)
        )
    shifts = np.array([number for _, number in numbers[3:]]).reshape(rows, columns)
    i, j = np.nonzero(shifts >= 0)
    within("ones in the matrix", max(len(i), 1) * block, MAX_ONES)
    steps = np.arange(block)[:, None]
    across = j * block + (steps + shifts[i, j]) % block
    text.source.notes.append(f"quasi-cyclic, with blocks of {block}")
    return _ones((i * block + steps).ravel(), across.ravel(), (rows * block, columns * block))
