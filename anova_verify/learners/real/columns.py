"""A user's table as columns: floats with NaN for a missing value, or objects for categories."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.learners.real.inputs import reading, reals, refuse_false_numbers
from anova_verify.model.errors import InputError, brief

Column = NDArray[Any]
Label = str | int | float | None

# Among this many categories, little is lost by not knowing their order.
MOST_NUMBERED_CATEGORIES = 20


def read_columns(name: str, table: Any) -> list[Column]:
    """The columns of a data frame, an array or a list of rows. Words make a column categorical."""
    with reading(name):
        if hasattr(table, "iloc") and table.ndim == 2:
            parts = [table.iloc[:, j] for j in range(table.shape[1])]
        elif hasattr(table, "columns"):
            parts = [table[label] for label in table.columns]
        else:
            # Without the dtype, one word in a list of rows would turn its numbers into words.
            array = np.asanyarray(table, object if isinstance(table, list | tuple) else None)
            if array.ndim != 2:
                raise InputError(f"{name} must have shape (n, d), not {array.shape}")
            parts = list(array.T)
        return [_column(name, part) for part in parts]


def is_categorical(dtype: object) -> bool:
    return str(dtype).lower().startswith(("categor", "enum"))


def refuse_numbers_as_text(name: str, column: Column) -> None:
    """One stray word makes pandas read a column as text. As categories, its order would be lost."""
    texts = {x for x in column if isinstance(x, str)} if column.dtype == object else set()
    words = {text for text in texts if not _is_number(text)}
    if len(texts) - len(words) > max(MOST_NUMBERED_CATEGORIES, len(words)):
        stray = f", beside the word {brief(min(words))}" if words else ""
        raise InputError(
            f"{name} holds numbers as text{stray}: convert it to numbers, with NaN for a missing "
            "value, or list it in categorical"
        )


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _column(name: str, part: Any) -> Column:
    refuse_false_numbers(name, part)
    declared = is_categorical(part.dtype)
    column = np.asarray(part)
    if column.dtype.kind not in "OUS" and not declared:
        return reals(name, column)
    labels = np.fromiter(map(_label, column.tolist()), object, len(column))
    if declared or any(isinstance(label, str) for label in labels):
        return labels
    return labels.astype(np.float64)


def _label(value: Any) -> Any:
    """None for each spelling of a missing value, and Python's own type for numpy's."""
    if isinstance(value, str):
        return str(value)
    if type(value).__name__ == "NAType" or value != value:
        return None
    return value.item() if isinstance(value, np.generic) else value


def labels_of(column: Column) -> Iterable[Label]:
    """The column's entries as categories. Whatever is no number is known by its text."""
    for value in map(_label, column.tolist()):
        yield value if value is None or isinstance(value, str | int | float) else str(value)
