"""The building blocks of every encoding, in both directions, against another solver."""

import pytest

from anova_verify.checker.core.cnf import Formula
from anova_verify.model.errors import LimitError
from tests.support.cnf import assignments, satisfiable


@pytest.mark.parametrize("size", range(7))
def test_count_allows_exactly_its_span(size):
    for least in range(size + 2):
        for most in range(-1, size + 2):
            formula = Formula()
            variables = formula.variables(size)
            formula.count(variables, least, most)
            for literals, true in assignments(variables):
                assert satisfiable(formula, literals) == (least <= true <= most)


@pytest.mark.parametrize("size", range(6))
def test_parity_is_forced_both_ways(size):
    formula = Formula()
    variables = formula.variables(size)
    odd = formula.parity(variables)
    for literals, true in assignments(variables):
        assert satisfiable(formula, [*literals, odd]) == (true % 2 == 1)
        assert satisfiable(formula, [*literals, -odd]) == (true % 2 == 0)


def test_a_huge_formula_is_refused_before_it_is_built():
    formula = Formula()
    with pytest.raises(LimitError, match="entries in the formula"):
        formula.variables(10**6, 10**6)
    with pytest.raises(LimitError, match="entries in the formula"):
        formula.add(formula.variables(10**5, 1), formula.variables(10**5))
