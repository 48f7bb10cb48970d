"""From a filled-in sheet to a polynomial: by the plan's own decoder if it can be, else by `fit`."""

import logging
from dataclasses import replace
from functools import partial

import numpy as np

from anova_verify.algebra.arrays import Indices, cube
from anova_verify.formats.cells import BLANK
from anova_verify.formats.plans import Sheet
from anova_verify.formats.source import MOST_NAMED, named
from anova_verify.learners.boolean import plans as boolean
from anova_verify.model.bits import MAX_CELLS, Bits, to_strings
from anova_verify.model.errors import InputError, NoFitError, integer
from anova_verify.model.family import Family
from anova_verify.runtime.run import tick
from anova_verify.search.fit.observations import Observations
from anova_verify.search.fit.search import Fit, conclude, search

MOST_GUESSED = 3

log = logging.getLogger(__name__)


def learn_sheet(sheet: Sheet, family: Family, errors: int, certified: Bits | None = None) -> Fit:
    """The fit, with `wrong` as line numbers. `certified` are points proved to identify the family.

    A blank answer is an error, unless other rows answer the whole plan.
    """
    filled = sheet.answers != BLANK
    answered = sheet.points if filled.all() else sheet.points[filled]
    table = Observations(family, answered, sheet.answers[filled], integer("errors", errors))
    lines = sheet.lines[filled]
    if not len(filled) and family.max_terms:
        raise InputError(f"{sheet.source} has no rows of points and answers")
    if table.outvoted and not errors:
        raise _contradiction(sheet, table, lines)
    # A sheet with less than half of the plan's rows is some other table.
    most = min(2 * len(filled), MAX_CELLS // family.d)
    plan = np.asarray(boolean.plan(family)) if boolean.plan_size(family) <= most else None
    votes = None if plan is None else table.votes_at(plan)
    if certified is not None:
        # The certificate may list a point several times, and then needs as many answers there.
        wanted = Observations(family, certified, np.zeros(len(certified), np.uint8), errors)
        points = certified[wanted.first]
        missing = points[table.votes_at(points).sum(axis=1) < wanted.votes.sum(axis=1)]
    elif plan is not None and votes is not None:
        missing = plan[votes.sum(axis=1) <= 2 * errors]
    else:
        missing = sheet.points[~filled]
    if len(missing):
        if not filled.all():
            blank = named("line", sheet.lines[~filled].tolist())
            raise InputError(f"{sheet.source}: the answer is missing on {blank}")
        points_named = named("point", to_strings(missing[:MOST_NAMED]), len(missing))
        note = f"{sheet.source}: answers are missing for the plan's {points_named}"
        if certified is not None:
            raise InputError(note)
        if plan is not None and 2 * len(missing) <= len(plan):
            log.warning(note)
    table.identified = certified is not None
    found = conclude(table, search if votes is None else partial(_decode, votes, lines))
    return replace(found, wrong=tuple(lines[list(found.wrong)].tolist()))


def _decode(votes: Indices, lines: Indices, table: Observations) -> None:
    """Where a point of the plan has over 2E answers, most are right. The few others are guessed."""
    doubtful = votes.sum(axis=1) <= 2 * table.errors
    if doubtful.sum() > MOST_GUESSED:
        return search(table)
    answers = votes.argmax(axis=1).astype(np.uint8)
    for guess in cube(int(doubtful.sum())):
        tick("decoding")
        answers[doubtful] = guess
        try:
            f = boolean.decode(table.family, answers)
        except NoFitError:
            continue
        if not table.consider(f) and not doubtful.any():
            missed = named("line", lines[table.misses(f) == 1].tolist())
            raise NoFitError(f"{table.no_fit()}: the one that fits the plan differs on {missed}")
    return None


def _contradiction(sheet: Sheet, table: Observations, lines: Indices) -> InputError:
    split = np.flatnonzero(table.votes.all(axis=1))
    causes = []
    for place in split[np.argsort(table.first[split])][:MOST_NAMED]:
        rows = table.point_of_row == place
        zero, one = (lines[rows & (table.answers == bit)][0] for bit in (0, 1))
        point = to_strings(table.points[rows])[0]
        causes.append(f"{point} (0 on line {zero}, 1 on line {one})")
    return InputError(
        f"{sheet.source}: the answers contradict each other at {named('point', causes, len(split))}"
    )
