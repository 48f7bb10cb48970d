"""Hand-written refutations. Each way in which other checkers were unsound has its case here."""

import numpy as np
import pytest

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation, define
from anova_verify.checker.core.session import Session
from anova_verify.model.errors import Rejected
from tests.support.cnf import formula_of

# Clauses 2 to 5 rule out each value of variables 2 and 3; the first step is clause 6.
SQUARE = [(2, 3), (2, -3), (-2, 3), (-2, -3)]
# Satisfied by 2 and 3 alone; its first step is clause 5.
CORNER = SQUARE[:3]


def leaf(*numbers):
    return {"steps": packed_array(numbers)}


def check(clauses, refutation):
    check_refutation(Session(), formula_of(2, clauses), Field(refutation))
    return True


def test_a_refutation_is_accepted():
    assert check(SQUARE, leaf(2, 0, 2, 3, 0, 0, 6, 4, 5, 0))


@pytest.mark.parametrize(
    ("clauses", "numbers", "reason"),
    [
        (SQUARE, (2, 0, 2, 3, 0), "without reaching the empty clause"),
        (SQUARE, (), "cut off"),
        (SQUARE, (2, 0, 2, 3, 0, 0, 6, 4, 5), "cut off"),
        (SQUARE, (2, 0, 2, 3, 0, 0, 6, 0, 5), "cut off"),
        (CORNER, (0, 0), "reach no conflict"),
        (CORNER, (-2, 0, 4, 0, 0, 5, 2, 3, 0), "step 1: its hints reach no conflict"),
        # With the assumption "not 2" left over from step 1, these hints would conflict.
        (CORNER, (2, 0, 2, 3, 0, 0, 2, 3, 0), "step 2: clause 2 has two literals"),
        # A step's own number, a later one, one that was trimmed away, and a negative index.
        (CORNER, (0, 5, 0), "cites clause 5, which does not exist"),
        (CORNER, (-2, 0, 6, 0, -2, 0, 5, 0, 0, 5, 2, 3, 0), "step 1 cites clause 6"),
        (SQUARE, (0, 6, 4, 5, 0), "cites clause 6"),
        (SQUARE, (2, 0, 2, 3, 0, 0, -1, 4, 5, 0), "cites clause -1"),
    ],
)
def test_a_faulty_refutation_is_rejected(clauses, numbers, reason):
    with pytest.raises(Rejected, match=reason):
        check(clauses, leaf(*numbers))


def test_a_case_split_needs_both_branches_under_their_own_assumptions():
    assert check(SQUARE, {"split": 2, "true": leaf(0, 6, 4, 5, 0), "false": leaf(0, 6, 2, 3, 0)})
    when_false = leaf(0, 5, 2, 3, 0)
    for tree, reason in [
        ({"split": 2, "false": when_false}, "'true' is missing"),
        ({"split": 2, "true": when_false}, "'false' is missing"),
        ({"split": 2, "true": when_false, "false": when_false}, "true.steps: step 1"),
        ({"split": -2, "true": when_false, "false": when_false}, "from 1 to 3, not -2"),
        ({"split": 0, "true": when_false, "false": when_false}, "from 1 to 3, not 0"),
        (when_false, "cites clause 5"),
    ]:
        with pytest.raises(Rejected, match=reason):
            check(CORNER, tree)


def test_a_definition_names_a_clause_of_known_variables():
    # Variable 4 is "not 2": clause 6 is (2 or 4), and clause 7 is (-4 or -2).
    proof = leaf(-4, 0, 7, 2, 3, 0, 0, 8, 6, 4, 5, 0)
    assert check(SQUARE, {"definitions": packed_array([2, 0])} | proof)
    # "4 is not 4" would refute anything.
    circular = leaf(0, 5, 6, 0)
    for numbers, reason in [([4, 0], "does not have"), ([-4, 0], "does not have"), ([2], "no end")]:
        with pytest.raises(Rejected, match=reason):
            check(CORNER, {"definitions": packed_array(numbers)} | circular)


def test_definitions_get_new_variables_in_order():
    clauses = define(3, np.array([2, -3, 0, -2, 0], np.int32)).tolist()
    assert clauses == [2, -3, 4, 0, -2, 5, 0, -4, -2, 0, -4, 3, 0, -5, 2, 0]
    for numbers in ([], [2, 0, -2]):
        with pytest.raises(Rejected, match="no end"):
            check(CORNER, {"definitions": packed_array(numbers)} | leaf(0, 0))


def test_a_clause_is_unit_only_with_one_open_literal_however_they_are_ordered():
    assert check([(2, 2), (-2, -2)], leaf(0, 2, 3, 0))
    for open_pair in ((2, 3), (3, 2)):
        with pytest.raises(Rejected, match="two literals"):
            check([open_pair, (-open_pair[1],)], leaf(0, 2, 3, 0))


def test_clause_one_is_the_constant():
    assert check([(-1,)], leaf(0, 1, 2, 0))
    with pytest.raises(Rejected, match="no conflict"):
        check(CORNER, leaf(0, 1, 0))
    with pytest.raises(Rejected, match="cut off"):
        check(SQUARE, leaf(2, 0, 2, 3, 0, 0, 6, 4, 5, 0, 0))


def test_nothing_follows_the_last_step():
    assert check([(-1,)], leaf(0, 1, 2, 0))
    for literal in 2, -2:
        with pytest.raises(Rejected, match="cut off"):
            check([(-1,)], leaf(0, 1, 2, 0, literal))
