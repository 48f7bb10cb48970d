"""A plan as CSV: a column for each variable and one for the answers, written out and read back."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.formats.lines import File, Line, all_lines, split_titles
from anova_verify.formats.rows import Header, plain_rows, stack
from anova_verify.learners.boolean import learn as boolean
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import InputError, integer, within
from anova_verify.model.family import Family

BLANK = 2
_OWN_NAME = re.compile(r"answers?\b.*")
_OTHER_NAME = re.compile(r"y|f|(f\(|out\b|output|value|result|response|label).*")


@dataclass(frozen=True)
class Sheet:
    """The rows of a file: a point, its answer (0, 1 or `BLANK`), and the number of its line."""

    path: File
    points: Bits
    answers: Bits
    lines: Indices


def plan_rows(family: Family, errors: int) -> Bits:
    """The plan, 2E + 1 times over, so that most answers at each point are right."""
    copies = 2 * integer("errors", errors) + 1
    plan = boolean.plan(family)
    within("rows in the plan", copies * max(len(plan), 1), MAX_CELLS // family.d)
    return np.tile(plan, (copies, 1))


def plan_text(points: Bits) -> Iterator[str]:
    """The CSV, in pieces of about a megabyte."""
    count, d = points.shape
    yield "".join(f"x{i}," for i in range(d)) + "answer\n"
    step = 2**19 // d
    for start in range(0, count, step):
        block = points[start : start + step]
        text = np.full((len(block), 2 * d + 1), ord(","), np.uint8)
        text[:, :-1:2] = block + ord("0")
        text[:, -1] = ord("\n")
        yield text.tobytes().decode()


def write_plan(path: Path, points: Bits) -> None:
    """Write a new file. One that exists may hold answers, so it is left alone."""
    try:
        file = path.open("x", encoding="utf-8")
        try:
            with file:
                file.writelines(plan_text(points))
        except BaseException:
            path.unlink()
            raise
    except FileExistsError:
        raise InputError(f"{path} exists and may hold answers: choose another name") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def read_sheet(path: File, d: int) -> Sheet:
    """A table of points and answers. Without a header, the answer ends each row."""
    titles, lines = split_titles(all_lines(path))
    header = Header.find(titles, d) or _own_names(titles, d)
    answers = bytearray()
    numbers = []

    def points() -> Iterator[tuple[Line, str]]:
        for line, point, cell in _by_name(header, lines) if header else _by_place(lines, d):
            answers.append(int(line.bit(cell, "the answer")) if cell.strip() else BLANK)
            numbers.append(line.number)
            yield line, point

    array = stack(points(), d)
    return Sheet(path, array, np.array(answers, np.uint8), np.array(numbers, np.intp))


def _answer_columns(names: list[str]) -> list[int]:
    own = [j for j, name in enumerate(names) if _OWN_NAME.fullmatch(name)]
    return own or [j for j, name in enumerate(names) if _OTHER_NAME.fullmatch(name)]


def _own_names(titles: list[Line], d: int) -> Header | None:
    """A header such as `result,a,b,c`: the answer, and d variables in the order of the columns."""
    for line in titles[-1:]:
        names = line.names
        answer = _answer_columns(names)
        variables = [j for j, name in enumerate(names) if name and j not in answer]
        # In `x,y,z,g` the y is a variable.
        if (
            len(variables) == d
            and len(answer) == 1
            and not variables[0] < answer[0] < variables[-1]
        ):
            return Header(line, names, variables)
        if any(map(_OWN_NAME.fullmatch, names)) and len(variables) > 1:
            raise line.error(f"name the variables x0 to x{d - 1}")
    return None


def _by_name(header: Header, lines: Iterator[Line]) -> Iterator[tuple[Line, str, str]]:
    others = [j for j, name in enumerate(header.names) if name and j not in header.variables]
    columns = _answer_columns(header.names) or [j for j in others if j > max(header.variables)]
    if len(columns) != 1:
        raise header.line.error("exactly one column must be named answer")
    for line, point, cells in header.rows(lines):
        yield line, point, cells[columns[0]]


def _by_place(lines: Iterator[Line], d: int) -> Iterator[tuple[Line, str, str]]:
    for line, cells, start in plain_rows(lines):
        if len(cells) == 1 and len(run := cells[0].strip()) == d + 1:
            cells = [run[:-1], run[-1]]
        elif len(cells) == 1 or (len(cells) == d and len(cells[0].strip()) == 1):
            cells.append("")
        yield line, line.bits(cells[:-1], start), cells[-1]
