"""What each enumeration and each formula counts against its limits."""

from functools import partial

import numpy as np
import pytest

import anova_verify as av
from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.encodings.identifies import light_difference
from anova_verify.checker.core.encodings.min_queries import query_matrix
from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.core.session import silent
from anova_verify.checker.replay.null_weight import most_sets
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.questions import Identifies, MinQueries, TableIdentifies
from tests.support.rules import Use, limits

# The repetition code of length 7, whose one word flips the observables.
CHAIN = to_strings(np.eye(6, 7) + np.eye(6, 7, 1))
REPEATED = NullWeight(7, CHAIN, observables=[(0,), (1,), (2,)])


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (
            Use(REPEATED, "lower", "column-sums", weight=6),
            {
                "sums of columns to keep": (21, 2**23),
                "sums of columns to try": (7 + 21 + 35, 2**41),
                "limbs of sums to keep": (2 * 21, 2**26),
            },
        ),
        (
            Use(REPEATED, "lower", "column-sums", weight=5),
            {"sums of columns to try": (7 + 21, 2**41)},
        ),
        (
            Use(REPEATED, "lower", "information-sets", weight=2, sets=[{"depth": 1, "pivots": []}]),
            {"observables times columns": (3 * 7, 2**28)},
        ),
        (
            Use(
                NullWeight(7, CHAIN, True, observables=()),
                "lower",
                "information-sets",
                weight=5,
                sets=[{"depth": 4, "pivots": []}] * 2,
            ),
            {"patterns to try": (2 * (6 + 15 + 20 + 15), 2**55)},
        ),
        (
            Use(Identifies(av.Family(1), ("0", "1") * 64), "proved", "all-pairs"),
            {"members to compare": (4, 2**19), "bytes in the members' answers": (4 * 24, 2**28)},
        ),
        (
            Use(TableIdentifies(av.Table([[0], [1], [2]]), (0,) * 22), "proved", "all-pairs"),
            {"bytes in the members' answers": (3 * 16, 2**28)},
        ),
    ],
)
def test_an_enumeration_counts_its_work(use, expected):
    assert limits(use.bound).items() >= expected.items()


def test_the_systematic_forms_of_a_proof_fit_in_memory():
    assert [most_sets(rows, 2**14) for rows in (96, 992, 2**15)] == [64, 32, 0]


@pytest.mark.parametrize("rule", ["information-sets", "column-sums", "clusters"])
def test_a_weight_is_at_most_the_length(rule):
    Use(REPEATED, "lower", rule, sets=[{"depth": 1, "pivots": []}]).takes("weight", 1, 7)


@pytest.mark.parametrize(
    ("encode", "entries"),
    [
        (partial(light_vector, REPEATED, 2, silent), 16 * 12),
        (partial(light_difference, Identifies(av.Family(2), ("11", "10")), silent), 16 * 6),
        (
            partial(query_matrix, MinQueries(av.Family(3, sparsity=1)), 5, [(0, 1)] * 2),
            5 * 16 * (37 + 3 * 3),
        ),
    ],
)
def test_a_formula_reserves_its_entries_before_it_has_any(monkeypatch, encode, entries):
    reserved = []
    monkeypatch.setattr(Formula, "reserve", lambda _, count: reserved.append(count))
    encode()
    assert reserved[0] == entries


def test_a_formula_counts_what_it_encodes():
    met = limits(partial(light_vector, REPEATED, 2, silent))
    assert met["rows and columns to encode"] == (6 + 7, 2**16)
    met = limits(partial(query_matrix, MinQueries(av.Family(3, sparsity=1)), 1, []))
    assert (met["terms in a difference"], met["differences"]) == ((2, 18), (37, 2**18))
