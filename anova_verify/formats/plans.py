"""A plan as CSV, with a column for the answers, and any sheet of points and answers read back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.formats.answer_columns import answer_column, answer_columns
from anova_verify.formats.cells import BLANK
from anova_verify.formats.grid import is_run, without_ids
from anova_verify.formats.lists import point_grid
from anova_verify.formats.source import Source, named
from anova_verify.learners.boolean import plans as boolean
from anova_verify.learners.boolean.voting import Faults
from anova_verify.learners.journal import point_texts
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import InputError, many, within
from anova_verify.model.family import Family


@dataclass(frozen=True)
class Sheet:
    """The rows of a file: a point, its answer (0, 1 or `BLANK`), and the number of its line."""

    source: Source
    points: Bits
    answers: Bits
    lines: Indices


def plan_rows(family: Family, errors: int, noise: float = 0) -> Bits:
    """The plan, so many times over that most answers at each point are right."""
    plan = np.asarray(boolean.plan(family))
    copies = Faults(errors, noise).copies(len(plan))
    within("rows in the plan", copies * max(len(plan), 1), MAX_CELLS // family.d)
    return np.tile(plan, (copies, 1))


def plan_text(points: Bits, earlier: Sheet | None = None) -> Iterator[str]:
    """The CSV, in pieces of about a megabyte. The answered rows of `earlier` come first."""
    count, d = points.shape
    yield "".join(f"x{i}," for i in range(d)) + "answer\n"
    if earlier is not None:
        rows = np.column_stack([earlier.points, earlier.answers])[earlier.answers != BLANK]
        yield from (f"{row.decode()}\n" for row in point_texts(rows))
    step = 2**19 // d
    for start in range(0, count, step):
        block = points[start : start + step]
        text = np.full((len(block), 2 * d + 1), ord(","), np.uint8)
        text[:, :-1:2] = block + ord("0")
        text[:, -1] = ord("\n")
        yield text.tobytes().decode()


def write_plan(path: Path, text: Iterable[str]) -> None:
    """Write a new file. One that exists may hold answers, so it is left alone."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"a plan is CSV, which a spreadsheet opens: name it {path.stem}.csv")
    try:
        file = path.open("x", encoding="utf-8")
        try:
            with file:
                file.writelines(text)
        except BaseException:
            path.unlink()
            raise
    except FileExistsError:
        raise InputError(f"{path} exists and may hold answers: choose another name") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def read_sheet(source: Source, d: int) -> Sheet:
    """A table of points and answers. Without a header, the answer ends each row."""
    text, grid = point_grid(source)
    variables = grid.variables(d)
    # The plan of a family with one member is a header alone.
    if not len(grid.codes) and not variables:
        raise source.error("it has no rows of points and answers")
    # A comment above the rows may have as many words as they have cells by chance.
    if not variables and grid.header in text.comments and source.header is None:
        if not source.answer and answer_columns(grid.names) not in ([], [grid.width - 1]):
            raise grid.error("give --header if this comment names the columns, else --no-header")
        grid = grid if source.answer else replace(grid, names=[])
    if not variables and not grid.names and not source.answer:
        grid = grid.without_notes()
        if grid.width == 2 and is_run(grid.words[grid.codes[0, 1]]):
            raise grid.error("the row does not end with one bit: give --answer with its column", 0)
        # Runs of bits stand for a point, with or without its answer.
        grid = grid.spread() if grid.width <= 2 and grid.width <= d else grid.joined()
        if grid.width == d:
            raise grid.error(f"the row has {d} bits: the answer is missing, or d is {d - 1}", 0)
    answer = answer_column(grid, variables or [])
    others = [j for j in range(grid.width) if j != answer]
    if variables:
        grid.ignore([j for j in others if j not in variables])
    points = grid.take(variables) if variables else without_ids(grid.take(others), d).joined()
    bits = points.bits()
    if points.names and not variables:
        source.notes.append(f"x0, x1, … are the {named('column', [*dict.fromkeys(points.names)])}")
    if points.width != d:
        raise grid.error(f"the row has {points.width} bits beside the answer, but d is {d}", 0)
    answers = replace(grid.take([answer]), names=["the answer"]).bits(blank=True)[:, 0]
    where = f"column {grid.names[answer] if grid.names else answer + 1}"
    source.report(f"{many(len(bits), 'row')} of {many(d, 'variable')}; the answer is in {where}")
    return Sheet(source, bits, answers, grid.lines)
