"""A set that covers an odd number of given sets."""

from itertools import groupby

import numpy as np

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Numbers
from anova_verify.model.questions import OddCover


def encode(question: OddCover, size: int) -> tuple[Formula, Numbers]:
    """Satisfiable exactly when an odd-covering set has at least `size` elements.

    Also returns the literals that say which elements it has.
    """
    formula = Formula()
    inside = formula.variables(question.d)
    covered = formula.variables(len(question.sets))
    start = 0
    for _, run in groupby(question.sets, len):
        elements = inside[np.array(list(run), np.intp)]
        literals, start = covered[start : start + len(elements)], start + len(elements)
        formula.add(-literals[:, None], elements)
        formula.add(literals, *-elements.T)
    formula.add(formula.parity(covered))
    formula.count(-inside, 0, question.d - size)
    return formula, inside
