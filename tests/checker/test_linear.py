"""Rows held as integers, and their span."""

from functools import partial

import numpy as np

from anova_verify.checker.core.linear import Span, masks
from anova_verify.checker.core.session import silent
from tests.support.rules import limits


def test_bit_i_of_a_mask_is_column_i():
    assert masks(np.eye(3, 20, 7, np.uint8)) == [1 << 7, 1 << 8, 1 << 9]


def test_the_basis_of_a_span_is_limited():
    for rows, entries in (3, 15), (9, 25):
        met = limits(partial(Span, ["00000"] * rows, 5, silent))
        assert met == {"entries to eliminate": (entries, 2**31)}


def test_each_pass_of_an_elimination_can_be_stopped():
    notes = []
    Span([(i,) for i in range(64)], 64, notes.append)
    assert len(notes) == 4
