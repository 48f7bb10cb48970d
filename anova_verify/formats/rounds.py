"""A spreadsheet as an oracle. The learner is run afresh on its answers, until it needs new ones."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from anova_verify.algebra.arrays import Indices, pack, row_keys
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.formats.cells import BLANK
from anova_verify.formats.plans import Sheet
from anova_verify.formats.source import Source, named
from anova_verify.formats.text import separator_of
from anova_verify.learners.journal import Array, Unused, lines_of
from anova_verify.model.bits import Bits
from anova_verify.model.errors import InputError, NoFitError

Result = TypeVar("Result")


class NextRound(Exception):
    """The learner needs answers at these `points`."""

    def __init__(self, points: Array) -> None:
        self.points = points


class Recorded:
    """An oracle that gives each recorded answer once, and then raises NextRound."""

    instant = True

    def __init__(self, points: Array, answers: Array) -> None:
        self._unused, self._dtype = Unused(lines_of(points, answers)), points.dtype

    def __call__(self, points: Any) -> Array:
        asked = np.asarray(points).astype(self._dtype)
        answers = self._unused.take(asked)
        if (missing := np.isnan(answers)).any():
            raise NextRound(asked[missing])
        return answers.astype(np.int64)


def first_round(learner: Callable[[Recorded], object], d: int) -> Array:
    none = np.empty((0, d), np.uint8)
    try:
        learner(Recorded(none, np.empty(0)))
    except NextRound as needed:
        return needed.points
    return none


def replay(learner: Callable[[Recorded], Result], sheet: Sheet) -> Result:
    """The learner's result. Raises NextRound if it needs points that the sheet does not list."""
    filled = sheet.answers != BLANK
    points, answers = sheet.points[filled], sheet.answers[filled]
    order = _alternating(points, answers)
    try:
        return learner(Recorded(points[order], answers[order]))
    except NextRound as needed:
        lines = Unused(lines_of(sheet.points[~filled], sheet.lines[~filled])).take(needed.points)
        if blank := sorted(map(int, lines[~np.isnan(lines)])):
            missing = f"the answer is missing on {named('line', blank)}"
            raise InputError(f"{sheet.source}: {missing}") from None
        raise


def _alternating(points: Bits, answers: Bits) -> Indices:
    """An order in which each point's commoner answer and its other one take turns.

    The rows may have been sorted. A run of wrong answers must not then settle a vote.
    """
    _, point = np.unique(row_keys(pack(points)), return_inverse=True)
    group = 2 * point + answers
    sizes = np.bincount(group, minlength=2 * len(points))
    by_group = np.argsort(group, kind="stable")
    turn = np.empty(len(group), np.intp)
    turn[by_group] = np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group[by_group]]
    return np.lexsort([-sizes[group], turn])


def wrong_lines(f: Polynomial, sheet: Sheet, errors: int, noise: float) -> tuple[int, ...]:
    """Where the sheet disagrees with the result. Rows that the learner never asked count too."""
    lines = sheet.lines[(sheet.answers != BLANK) & (sheet.answers != f(sheet.points))].tolist()
    if len(lines) > errors and not noise:
        raise NoFitError(f"the only candidate, {f}, differs on {named('line', lines)}")
    return tuple(lines)


def append_round(source: Source, sheet: Callable[[str], str]) -> None:
    """Add rows to the file, with the separator and the line ends that it has.

    `sheet` gives the header and the new rows, with any separator.
    """
    path, data = Path(source.path), source.data
    header = data.removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0]
    newline = b"\r\n" if header.endswith(b"\r") else b"\n"
    names, _, rows = sheet(separator_of(header.decode("latin-1"))).encode().partition(b"\n")
    laid_out = b" " not in names and header.replace(b'"', b"").lower().startswith(names)
    try:
        if not (laid_out and path.is_file() and path.read_bytes() == data):
            raise InputError(
                "the learner needs more answers, and rows can be added only to a CSV file that "
                "starts with the header from `plan`. Give --next FILE for a new one"
            )
        with path.open("ab") as file:
            file.write(newline * (not data.endswith(b"\n")) + rows.replace(b"\n", newline))
    except OSError as error:
        raise InputError(f"cannot add rows to {path}: {error.strerror}. Give --next FILE") from None
