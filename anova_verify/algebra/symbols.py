"""Users' members, queries and answers are any values. A certificate holds them as text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.model.errors import InputError, brief


def plain(value: Any) -> Any:
    """The value with numpy's types made Python's, and lists and sets made hashable."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if type(value) in (list, tuple):
        return tuple(map(plain, value))
    return frozenset(value) if type(value) is set else value


def name_of(value: Any) -> str:
    """The text of a value. That of a set is the same in every process."""
    if isinstance(value, frozenset | set):
        return "{" + ", ".join(map(name_of, _in_order(sorted(value, key=name_of)))) + "}"
    return str(plain(value))


def names_of(values: Sequence[Any]) -> tuple[str, ...]:
    """A name for each value. Where two values print alike, as 1 and "1" do, `repr` names all."""
    names = tuple(map(name_of, values))
    quoted = names if len(set(names)) == len(names) else tuple(map(repr, values))
    return quoted if len(set(quoted)) == len(quoted) else names


def frame_rows(frame: Any) -> list[list[Any]]:
    """Column by column, since one type for all would round large integers. None is missing."""
    columns = [[np.nan if x is None else x for x in frame[name]] for name in frame.columns]
    if len(set(frame.columns)) < len(columns):
        raise InputError("a query is listed twice among the data frame's columns")
    return [[column[row] for column in columns] for row in range(len(frame))]


def frame_members(frame: Any) -> Sequence[Any]:
    """Its index. A column of names is refused: as a query, it alone would identify every member."""
    index = list(getattr(frame, "index", range(len(frame))))
    if len(index) < 2 or not all(isinstance(label, int) for label in index):
        return index
    words = {name: {x for x in frame[name] if isinstance(x, str)} for name in frame.columns}
    uses = Counter(word for column in words.values() for word in column)
    for name, column in words.items():
        own_words = len(column) == len(index) and all(uses[word] == 1 for word in column)
        # pandas.read_csv gives this name to the index that to_csv wrote.
        if own_words or name == "Unnamed: 0":
            raise InputError(
                f"the column {brief(name)} looks like the members' names: make it the index or, "
                "if it is a query, give members"
            )
    return index


def numbered(answers: Any) -> tuple[tuple[Any, ...], NDArray[np.intp]]:
    """The distinct symbols in these rows, and the rows with each symbol's number in its place."""
    if hasattr(answers, "toarray"):
        answers = answers.toarray()
    if isinstance(answers, np.ndarray) and np.ma.is_masked(answers):
        _present([np.nan])
    if isinstance(answers, np.ndarray) and answers.ndim == 2 and answers.dtype.kind in "biufU":
        found, numbers = np.unique(np.asarray(answers), return_inverse=True)
        return _present(found.tolist()), numbers.reshape(answers.shape)
    rows = [_row(row) for row in _row(answers)]
    for place, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"row {place} has {len(row)} answers, and row 0 has {len(rows[0])}")
    try:
        symbols = _present(_in_order(dict.fromkeys(cell for row in rows for cell in row)))
    except TypeError as error:
        raise InputError(f"an answer must be hashable: {error}") from None
    number = {symbol: place for place, symbol in enumerate(symbols)}
    numbers = np.array([[number[cell] for cell in row] for row in rows], np.intp)
    return tuple(map(plain, symbols)), numbers.reshape(len(rows), len(rows[0]) if rows else 0)


def _row(row: Any) -> list[Any]:
    if isinstance(row, str | bytes | dict) or not isinstance(row, Iterable):
        raise InputError(f"a table is a list of rows, each a list of answers, not {brief(row)}")
    return [plain(cell) if isinstance(cell, list | set | np.ndarray) else cell for cell in row]


def _in_order(values: Iterable[Any]) -> list[Any]:
    listed = list(values)
    with suppress(TypeError):
        return sorted(listed)
    return listed


def _present(symbols: list[Any]) -> tuple[Any, ...]:
    """A missing value would count as an answer that tells members apart."""
    for symbol in symbols:
        if str(symbol == symbol) != "True":  # NaN, NaT and pandas' NA do not equal themselves.
            raise InputError(f"an answer is missing ({symbol}): every member answers every query")
    return tuple(symbols)
