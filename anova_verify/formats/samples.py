"""A spreadsheet of samples: columns of numbers or of categories, and a target."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from anova_verify.formats.grid import Grid, read_grid
from anova_verify.formats.header import ID_NAMES
from anova_verify.formats.source import Source, named
from anova_verify.formats.text import cells_of, read_text, separator_of
from anova_verify.learners.real.columns import Column
from anova_verify.learners.real.inputs import Names, Reals
from anova_verify.model.errors import brief

_MISSING = {"", "na", "n/a", "nan", "null", "?", "#n/a"}
# Among words, these can be categories.
_NO_NUMBER = _MISSING | {"none", "-", "."}
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?").fullmatch
_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3})\1\d{2,4}([T ].*)?").fullmatch
_SUMMARY = re.compile(
    r"(?i)((grand )?totals?|sum|count|mean|average|median|std(ev)?|sd|min|max):?"
).fullmatch
_UNIT = re.compile(r"(?<=\d) ?[^\W\d][^\d]*$|(?<=\d) ?°[CF]?$")
_YEAR_SECONDS = 365.2425 * 86400
_SIGNS = str.maketrans("−", "-", "$€£%")


@dataclass(frozen=True)
class Samples:
    names: Names
    columns: list[Column]
    target_name: str
    target: Reals


def read_samples(
    source: Source, target: str, categorical: Sequence[str] = (), ignore: Sequence[str] = ()
) -> Samples:
    """Each column is given by its name, or by its number from 1."""
    grid = _grid(source, target)
    if not grid.width:
        raise source.error("it has no rows of samples")
    every = range(grid.width)
    wanted = grid.find("--target", target, every)
    coded = {grid.find("--categorical", name, every) for name in categorical}
    ignored = {grid.find("--ignore", name, every) for name in ignore} - {wanted}
    numbers = _numbers(grid.words)
    values = _column(grid, numbers, wanted, "numbers")
    known = ~np.isnan(values)
    if not known.all():
        lines = named("line", grid.lines[~known].tolist())
        source.notes.append(f"ignored for want of a target: {lines}")
    if summaries := _summaries(grid, values, np.flatnonzero(known).tolist()):
        source.notes.append(
            f"ignored as totals or summaries: {named('line', grid.lines[summaries].tolist())}"
        )
        known[summaries] = False
    names, columns = [], []
    for j in sorted(set(every) - ignored - {wanted}):
        column = _column(grid, numbers, j, "categories" if j in coded else "either")[known]
        if j not in coded and column.dtype == object and len(set(column)) > len(column) / 2 + 4:
            source.notes.append(f"ignored as labels, without --categorical: {grid.name(j)}")
        elif j not in coded and grid.name(j).lower() in ID_NAMES and _counts_rows(column):
            source.notes.append(f"ignored as the rows' numbers: {grid.name(j)}")
        else:
            names.append(grid.name(j))
            columns.append(column)
    grid.ignore(sorted(ignored))
    if twice := [name for name in names if names.count(name) > 1]:
        raise grid.error(f"two columns are named {brief(twice[0])}")
    if not columns or known.sum() < 8:
        raise source.error("it needs 8 rows with a target, and a column beside the target")
    if wordy := [name for name, x in zip(names, columns, strict=True) if x.dtype == object]:
        source.notes.append(f"categories in {named('column', wordy)}")
    if gaps := sum(
        int((np.equal(x, np.array(None)) if x.dtype == object else np.isnan(x)).sum())
        for x in columns
    ):
        source.notes.append(f"{gaps:,} missing values")
    source.report(f"{known.sum():,} rows, {len(names)} variables, target {grid.name(wanted)}")
    return Samples(tuple(names), columns, grid.name(wanted), values[known])


def _grid(source: Source, target: str) -> Grid:
    """Rows may be mostly words, so the header is known by the target's name or by the row below."""
    text = read_text(source, is_data=bool)
    whole = source.text.split("\n")
    for i, (number, line) in enumerate(zip(text.numbers, text.lines, strict=True)):
        # In `Flat # 4,12` the mark starts no comment.
        if not text.bracketed and (full := whole[number - 1]) != line and full.startswith(line):
            separator = separator_of(full)
            text.lines[i] = full if separator != " " and separator in full[len(line) :] else line
    rows = [cells_of(line) for line in text.lines[:100]]
    if source.header is None and rows:
        naming = [i for i, row in enumerate(rows) if target.lower() in map(str.lower, row)]
        wide = [i for i, row in enumerate(rows) if sum(map(bool, row)) > 1]
        found = [i for i in naming if i in wide and not target.isdigit()]
        first = (found or wide or [0])[0]
        source.notes += [f"line {number} is a title" for number in text.numbers[:first]]
        del text.numbers[:first], text.lines[:first]
        source.header = bool(found) or not any(map(_is_number, rows[first])) or None
    return read_grid(text)


def _summaries(grid: Grid, target: Reals, rows: list[int]) -> list[int]:
    """The last rows, if each has a label of its own such as `mean`, or else the others' sum."""
    labels = grid.labels or grid.column(0)
    kept = len(rows)
    while kept > 2 and _SUMMARY(label := labels[rows[kept - 1]]) and labels.count(label) == 1:
        kept -= 1
    values = target[rows]
    summed = np.count_nonzero(values) > 4 and math.isclose(values[-1], values[:-1].sum())
    return rows[kept:] or rows[len(rows) - summed :]


def _counts_rows(column: Column) -> bool:
    """Whether the numbers are whole and follow one another, in any order."""
    return column.dtype != object and bool((np.diff(np.sort(column)) == 1).all())


def _column(grid: Grid, numbers: Reals, j: int, kind: str) -> Column:
    """Numbers, if most of the cells are. Then any other cell is a slip, and no category.

    `numbers` is that of each word in the grid, as it stands.
    """
    if kind != "categories" and np.isfinite(column := numbers[grid.codes[:, j]]).all():
        return column
    codes, places, counts = np.unique(grid.codes[:, j], return_inverse=True, return_counts=True)
    words = [grid.words[code] for code in codes.tolist()]
    if kind == "categories":
        return _categories(words)[places]
    numbers = numbers[codes]
    if (bad := _slips(words, numbers)).any():
        labels = _categories(words)
        if 2 * counts[[bool(_DATE(w)) for w in words]].sum() > counts[labels.astype(bool)].sum():
            grid.source.notes.append(f"the dates in {grid.name(j)} count in years")
            return np.array([_year(grid, j, word) for word in labels])[places]
        numbers = _numbers(_plain(grid, j, words))
        bad = _slips(words, numbers)
    if not bad.any():
        return numbers[places]
    if kind == "either" and counts[bad].sum() > counts[np.isfinite(numbers)].sum():
        return labels[places]
    row = int(bad[places].argmax())
    hint = " (if it holds categories, give --categorical)" if kind == "either" else ""
    cause = f"{grid.name(j)} must be a number, not {brief(words[places[row]])}{hint}"
    raise grid.source.error(cause, grid.lines[row])


def _categories(words: list[str]) -> Column:
    return np.array([None if word.lower() in _MISSING else word for word in words], object)


def _numbers(words: list[str]) -> Reals:
    """Each word's number, or NaN."""
    return np.fromiter(map(_number, words), float, len(words))


def _number(word: str) -> float:
    try:
        return math.nan if "_" in word else float(word)
    except ValueError:
        return math.nan


def _is_number(word: str) -> bool:
    return math.isfinite(_number(word))


def _slips(words: list[str], numbers: Reals) -> NDArray[np.bool]:
    """Whether each word is neither a number nor a gap."""
    bad = ~np.isfinite(numbers)
    bad[bad] = [words[i].lower() not in _NO_NUMBER for i in np.flatnonzero(bad)]
    return bad


def _year(grid: Grid, j: int, word: str | None) -> float:
    """A date as a number such as 2020.5. Only the ISO order of day and month is unambiguous."""
    if word is None:
        return math.nan
    try:
        date = datetime.fromisoformat(word)
    except ValueError:
        cause = f"write the date {brief(word)} in {grid.name(j)} as YYYY-MM-DD"
        line = grid.lines[grid.column(j).index(word)]
        raise grid.source.error(f"{cause}, or give --ignore or --categorical", line) from None
    return 1970 + date.replace(tzinfo=date.tzinfo or UTC).timestamp() / _YEAR_SECONDS


def _plain(grid: Grid, j: int, words: list[str]) -> list[str]:
    """The words without a currency or a unit that all share, and with points for decimal commas."""
    words = [word.translate(_SIGNS).strip() for word in words]
    units = {(found := _UNIT.search(w)) and found[0] for w in words if w.lower() not in _NO_NUMBER}
    if len(units) == 1 and (unit := units.pop()):
        words = [word.removesuffix(unit) for word in words]
    commas = [word for word in words if "," in word and _is_number(re.sub("[,.]", "", word))]
    if not commas:
        return words
    if not all(map(_THOUSANDS, commas)):
        grid.source.notes.append("numbers have decimal commas")
        swapped = [word.translate(str.maketrans(",.", ".,")) for word in words]
        return [w.replace(",", "") if "." in w and _THOUSANDS(w) else w for w in swapped]
    if not any("." in word or word.count(",") > 1 for word in commas):
        raise grid.source.error(
            f"the comma of {commas[0]} in {grid.name(j)} may mark decimals or thousands: "
            "save the numbers without a separator of thousands, and with a decimal point"
        )
    return [word.replace(",", "") for word in words]
