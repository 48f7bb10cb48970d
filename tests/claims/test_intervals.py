from fractions import Fraction

import pytest
from mpmath import iv

from anova_verify.claims.thesis.intervals import at_most, below
from anova_verify.model.errors import GaveUp


def test_intervals_that_are_apart_or_touch():
    assert below(Fraction(7, 5), iv.sqrt(2)) and not at_most(Fraction(3, 2), iv.sqrt(2))
    assert at_most(2, 2) and not below(2, 2)
    assert at_most(iv.mpf([1, 2]), 2) and not below(2, iv.mpf([1, 2]))


@pytest.mark.parametrize(
    ("compare", "left", "right"),
    [
        (at_most, iv.sqrt(2) ** 2, 2),
        (below, iv.sqrt(2), iv.sqrt(2)),
        (below, iv.mpf([1, 2]), 2),
        (at_most, 2, iv.mpf([1, 2])),
    ],
)
def test_intervals_that_allow_both_answers_give_none(compare, left, right):
    with pytest.raises(GaveUp, match="cannot separate"):
        compare(left, right)
