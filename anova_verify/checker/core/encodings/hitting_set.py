"""Satisfiable exactly when some `most` queries meet each support `demand` times."""

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Numbers
from anova_verify.model.bits import Bits


def hitting_set(supports: Bits, demand: int, copies: int, most: int) -> tuple[Formula, Numbers]:
    """The formula, and a literal for each of the `copies` times that each query may be asked."""
    formula = Formula()
    asked = formula.variables(supports.shape[1], copies)
    formula.add(asked[:, :-1], -asked[:, 1:])
    formula.count(asked, 0, most)
    for support in supports:
        inside = asked[support == 1]
        if demand == 1:
            formula.clause(inside)
        else:
            formula.count(inside, demand, inside.size)
    return formula, asked
