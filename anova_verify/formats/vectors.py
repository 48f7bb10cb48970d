"""One vector over GF(2) from a file: as its bits, or as the columns of its ones."""

import json
import re

import numpy as np

from anova_verify.formats.blocks import require_one_heading
from anova_verify.formats.matrices import read_matrix
from anova_verify.formats.source import Source
from anova_verify.formats.text import read_text, whole_number, words_of
from anova_verify.model.bits import Bits
from anova_verify.model.errors import brief, many

_BITS = re.compile("[01]+")


def read_vector(source: Source, length: int, one_for_each: str) -> Bits:
    """A row or a column of `length` bits. `one_for_each` says why it is that many."""
    # A row is as good as a column, so the reader need not ask which is meant.
    source.transpose = False
    matrix = read_matrix(source, generator=False)
    if sorted(matrix.shape) != [1, length]:
        expected = f"one row or column of {many(length, 'bit')}, one for each {one_for_each}"
        raise source.error(f"expected {expected}, not {matrix.shape[0]} x {matrix.shape[1]}")
    return np.ravel(matrix.toarray() if hasattr(matrix, "toarray") else matrix)


def read_support(source: Source, length: int) -> list[int]:
    """The columns of a vector's ones, from its bits, their numbers, or an answer in JSON."""
    if '"witness"' in source.text:
        with source.parsing("JSON"):
            words = [(1, str(column)) for column in json.loads(source.text)["witness"] or ()]
        return _columns(source, words, length, 0)
    if source.suffix == ".mtx" or source.text.startswith("%%"):
        return _ones(source, length)
    text = read_text(source)
    require_one_heading(text)
    lines = zip(text.numbers, text.lines, strict=True)
    words = [(number, word) for number, line in lines for word in words_of(line)]
    if _are_bits([word for _, word in words], length):
        return _ones(source, length)
    text.note_titles()
    return _columns(source, words, length, source.first_variable or 0)


def _are_bits(words: list[str], length: int) -> bool:
    """Columns such as 1, 10 and 11 look like bits too, but no column is listed twice."""
    if len(words) == 1 and len(words[0]) >= min(length, 8):
        return bool(_BITS.fullmatch(words[0]))
    values = {whole_number(word) for word in words}
    return values <= {0, 1, None} and (len(words) > len(values) or len(words) == length)


def _ones(source: Source, length: int) -> list[int]:
    support: list[int] = np.flatnonzero(read_vector(source, length, "column")).tolist()
    return support


def _columns(source: Source, words: list[tuple[int, str]], length: int, first: int) -> list[int]:
    if not words:
        raise source.error("it has no vector")
    columns: set[int] = set()
    for line, word in words:
        number = whole_number(word)
        if number is None or not first <= number < first + length:
            hint = ". If they count from 1, give --first-variable 1" * (number == length)
            span = f"{first} to {first + length - 1}"
            raise source.error(f"columns are numbered {span}, not {brief(word)}{hint}", line)
        if number - first in columns:
            raise source.error(f"column {number} is listed twice", line)
        columns.add(number - first)
    source.report(f"{many(len(columns), 'column')}, counted from {first}")
    return sorted(columns)
