"""Degree 1 against Brouwer's table of the best binary linear codes."""

import pytest

import anova_verify as av
from anova_verify.search.linear_codes.invariant import irreducible_factors, quadratic_residue_checks
from tests.support.one_shot import answers_at


@pytest.mark.parametrize(
    ("d", "sparsity", "least"),
    [(22, 2, 9), (23, 2, 10), (31, 2, 10), (24, 3, 13), (23, 4, 17), (26, 4, 17), (26, 5, 20)],
)
def test_rows_that_need_more_than_counting_and_a_lexicode(d, sparsity, least):
    family = av.Family(d, degree=1, sparsity=sparsity)
    answer = av.min_queries(family, jobs=1)
    assert (answer.status, answer.upper) == ("optimal", least)
    if sparsity == 2:
        assert len(set(answers_at(family, answer.witness))) == family.size


@pytest.mark.parametrize(("length", "distance"), [(7, 3), (17, 5), (23, 7), (31, 7), (47, 11)])
def test_quadratic_residue_codes_have_their_known_distance(length, distance):
    [checks] = quadratic_residue_checks(length, length // 2)
    assert av.null_weight(checks).upper == distance


def test_the_factors_are_those_of_the_cyclotomic_cosets():
    assert [factor.bit_length() - 1 for factor in irreducible_factors(33)] == [1, 2, 10, 10, 10]
    assert irreducible_factors(32) == [0b11]


def test_wrong_answers_at_degree_one_meet_the_shortest_code():
    answer = av.min_queries(av.Family(4, degree=1), errors=2, jobs=1)
    assert (answer.status, answer.upper) == ("optimal", 13)


def test_the_halves_of_a_column_settle_a_cell_of_degree_three():
    answer = av.min_queries(av.Family(6, degree=3, sparsity=2), jobs=1)
    assert (answer.status, answer.upper) == ("optimal", 16)
