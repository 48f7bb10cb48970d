"""What is derived from a question is derived once, is right, and can be interrupted."""

import pickle
from itertools import combinations, product

import numpy as np
import pytest

import anova_verify as av
from anova_verify.checker.core import words
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session, silent
from anova_verify.checker.replay import column_sums, systematic
from anova_verify.checker.replay.problem import Problem
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import CssDistance, NullWeight
from anova_verify.model.errors import InputError, LimitError
from anova_verify.model.sparse import Sparse
from scripts.benchmarks import codes


def test_the_divisor_of_checks_is_the_largest_of_1_2_and_4():
    random, cube = np.random.default_rng(0), np.array(list(product([0, 1], repeat=8)))
    matrices = [random.integers(2, size=(random.integers(1, 8), 8)) for _ in range(150)]
    seen = set()
    for checks in [codes.reed_muller(1, 3), *matrices]:
        weights = cube[~(cube @ checks.T % 2).any(axis=1)].sum(axis=1)
        divisor = Problem(NullWeight(8, to_strings(checks)), silent).divisor
        assert divisor == np.gcd.reduce([4, *weights])
        seen.add(divisor)
    assert seen == {1, 2, 4}


@pytest.mark.parametrize("block", [0, 2**16])
def test_flips_are_the_observables_of_the_generators(monkeypatch, block):
    monkeypatch.setattr(systematic, "BLOCK", block)
    checks, observables = np.random.default_rng(1).integers(2, size=(2, 70, 150), dtype=np.uint8)
    code = systematic.systematic(checks, False, (), silent)
    flips = code.observing(Sparse.from_bits(observables), silent).flips
    for row, flipped in enumerate(flips):
        assert (observables[:, code.support([row])].sum(axis=1) % 2 == flipped).all()


def test_each_side_of_a_code_eliminates_each_matrix_once(monkeypatch):
    made, span = [], words.Span
    monkeypatch.setattr(words, "Span", lambda *given: made.append(1) or span(*given))
    assert av.css_distance(*codes.toric(10), method="clusters", jobs=1).lower == 10
    assert len(made) == 4


def test_only_a_small_question_keeps_its_forms(monkeypatch):
    small, large = NullWeight(3, ("110",)), NullWeight(3, ("110", "011"))
    monkeypatch.setattr(words, "MOST_KEPT", 3)
    assert words.row_span(small, silent) is words.row_span(small, silent)
    assert words.row_span(large, silent) is not words.row_span(large, silent)


def test_checked_rows_are_checked_again_for_another_length():
    question = pickle.loads(pickle.dumps(CssDistance(4, ("1111",), ((0, 3),))))
    assert NullWeight(4, question.hz).rows == ((0, 3),)
    for rows in (question.hx, question.hz, ["1\ud8001"], ["1\u06611"], [[0, True]], [[1, 1]]):
        with pytest.raises(InputError, match="row 0 must be 3 bits"):
            NullWeight(3, rows)


def test_an_extension_is_not_extended_again():
    question, inner = NullWeight(2, ("11",)), {"rule": "extended", "proof": {"rule": "nonzero"}}
    assert Session().lower(question, Field(inner)) == 0
    with pytest.raises(LimitError, match="extensions in a row"):
        Session().lower(question, Field({"rule": "extended", "proof": inner}))


@pytest.mark.parametrize(
    ("given", "proof"),
    [
        ({}, {"rule": "extended"}),
        ({"syndrome": "1"}, {"rule": "coset-column"}),
        ({"observables": ("10",)}, {"rule": "relaxation", "sums": [[0]]}),
    ],
)
def test_each_reduction_can_be_stopped(given, proof):
    def stop(note):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        Session(stop).lower(
            NullWeight(2, ("11",), **given), Field(proof | {"proof": {"rule": "nonzero"}})
        )


@pytest.mark.parametrize("limbs", [0, 1, 2])
def test_matches_are_the_pairs_of_one_hash_whose_observables_differ(limbs):
    entries = np.random.default_rng(limbs).integers(3, size=(1 + limbs, 30))
    for stop in (0, 11, 30):
        expected = [
            (i, j)
            for i, j in combinations(range(30), 2)
            if i < stop and entries[0, i] == entries[0, j]
            if not limbs or (entries[1:, i] != entries[1:, j]).any()
        ]
        assert sorted(column_sums._matches(entries, np.arange(3), stop)) == expected


def test_matches_pass_over_equal_observables_without_pairing_them():
    """Pairing them would take hours."""
    entries = np.zeros((2, 100_000), np.int64)
    entries[1, -1] = 1
    assert len(list(column_sums._matches(entries, np.array([0]), 100_000))) == 99_999


def test_no_match_is_lost_behind_another_hash():
    entries = np.array([[0, 1, 1], [5, 6, 5]])
    assert list(column_sums._matches(entries, np.arange(2), 3)) == [(1, 2)]


@pytest.mark.parametrize("rows", [("110", "011"), ("110", (1, 2)), ((0, 1), (1, 2))])
def test_rows_have_the_same_bits_however_they_are_written(rows):
    assert Problem(NullWeight(3, rows), silent).bits.tolist() == [[1, 1, 0], [0, 1, 1]]
