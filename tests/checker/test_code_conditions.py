"""Each rule on codes and light vectors on its own: its ranges, sub-questions and limits."""

import math

import pytest

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.session import Counted
from anova_verify.checker.theorems.linear_codes import contradicts
from anova_verify.model.codes import CssDistance, NullWeight
from anova_verify.model.no_code import NoCode
from tests.support.rules import NO_REFUTATION, Use, granted, limits

CLOSE = {"close": True}


def classification(*parameters):
    return Use(NoCode(*parameters), "proved", "classification")


def test_a_case_adds_live_vectors_and_never_the_last():
    use, added = classification(8, 4, 4), [{"add": vector} for vector in (7, 11, 13, 14)]
    use.refuses("not closed", steps=added[:3])
    use.refuses("make such a code", steps=added)
    use.refuses("a live vector", steps=[{"add": 3}])
    use.takes("steps", 0, 15, lambda vector: [{"add": vector}])


def test_the_steps_without_data_say_true():
    use = classification(9, 5, 4)
    assert use.accepts(steps=[{"thin": True}, CLOSE])
    use.refuses("expected true", steps=[{"thin": 1}, CLOSE])
    use.refuses("expected true", steps=[{"close": False}])


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ([13, 1, 0, 3, 2, 1], "no such closed case"),
        ([13, -1, 0, 3, 2, 1], "no such closed case"),
        ([7, 0, 0, 1, 2, 3], "expected live vectors"),
        ([13, 0, 0, 1, 2, 3], "onto the other"),
        ([13, 0, 0, 3, 2, 5], "no such column"),
        ([13, 0, 0, 3, 2], "rows of 6 numbers"),
    ],
)
def test_every_row_of_a_step_is_checked(second, reason):
    def steps(*rows):
        return [{"add": 7}, CLOSE, {"like": packed_array([n for row in rows for n in row])}, CLOSE]

    use, first = classification(9, 5, 4), [11, 0, 0, 1, 3, 2]
    met = limits(lambda: use.bound(steps=steps(first, [13, 0, 0, 3, 2, 1])))
    assert met["maps in a step"] == (2, 2**12)
    use.refuses(reason, steps=steps(first, second))
    use.refuses("rows of 6 numbers", steps=steps())


def test_no_inner_unit_may_become_outer():
    steps = [{"add": 11}, {"symmetries": packed_array([4, 1, 2, 3])}]
    classification(8, 4, 4).refuses("not closed", steps=steps)
    classification(8, 4, 4, 4).refuses("keep the inner vectors", steps=steps)


def test_griesmer_allows_its_own_length():
    for dimension, distance, least in [(1, 5, 5), (4, 3, 7), (3, 9, 17), (9, 1, 9)]:
        use = Use(NoCode(least - 1, dimension, distance), "proved", "griesmer")
        assert use.accepts()
        use.refuses(f"a length of {least}$", on=NoCode(least, dimension, distance))


def delsarte(*parameters, **fields):
    empty = {"residuals": [], "shortened": [], "dual_distances": [], "multipliers": []}
    return Use(NoCode(*parameters), "proved", "delsarte", **empty | fields)


def lemmas(*weights):
    return [{"weight": weight, "proof": granted()} for weight in weights]


def test_each_lemma_asks_for_its_own_code():
    use = delsarte(9, 4, 5, residuals=lemmas(6, 8, 10), shortened=lemmas(1, 3))
    assert [question for _, question in use.asks(dual_distances=[granted()] * 2)] == [
        *(NoCode(4, 3, 3), NoCode(2, 3, 2), NoCode(0, 3, 1)),
        *(NoCode(9, 4, 6), NoCode(7, 2, 6)),
        *(NoCode(10, 4, 6, 2), NoCode(10, 4, 6, 4)),
    ]
    assert use.asks(shortened=[], dual_distances=[granted()])[-1][1] == NoCode(10, 4, 6, 1)
    for left in ((8, 10), (6, 10), (6, 8)):
        use.refuses("not negative", residuals=lemmas(*left))
    use.refuses("still possible", residuals=lemmas(6, 6))
    use.refuses("still possible", residuals=lemmas(7))
    use.takes("residuals", 6, 11, lemmas)
    use.takes("shortened", 1, 4, lemmas)
    delsarte(2, 4, 4).takes("shortened", 1, 2, lemmas)
    assert delsarte(2, 1, 4).accepts(dual_distances=[granted()] * 2)
    delsarte(2, 1, 4).refuses("dual_distance must be from 1 to 2", dual_distances=[granted()] * 3)
    assert limits(use.bound)["coordinates in Delsarte's bound"] == (10, 256)
    assert limits(delsarte(2, 7, 4).bound)["coordinates in Delsarte's bound"] == (7, 256)


def test_only_an_absent_weight_may_have_a_negative_multiplier():
    use = delsarte(3, 2, 4, shortened=lemmas(2))
    assert use.accepts(multipliers=[2**512, -(2**512), 0])
    for multipliers in ([-1], [2**512 + 1], [0, -(2**512) - 1], [0, 0, -1]):
        use.refuses("must be from", multipliers=multipliers)
    use.refuses("at most one multiplier", multipliers=[0] * 4)


def test_a_sum_of_zero_is_no_contradiction():
    """With the multiplier 1 for weight 1, this is Plotkin's bound, which the simplex code meets."""
    assert not contradicts(NoCode(7, 3, 4), [4, 6], [1])
    assert contradicts(NoCode(7, 4, 4), [4, 6], [1])
    assert not contradicts(NoCode(2, 1, 2), [2], [-1])


def test_the_ranges_of_a_bch_proof():
    fields = {"weight": 3, "modulus": 0b111, "locators": [0, 1, 2], "multipliers": [1, 1, 1]}
    use = Use(NullWeight(3, ("100", "010", "001")), "lower", "bch", **fields)
    assert limits(use.bound)["bits in the power sums"] == (2 * 2 * 3, 2**28)
    assert limits(lambda: use.bound(modulus=0b100101))["bits in the power sums"][0] == 2 * 5 * 3
    use.takes("weight", 1, 3)
    use.takes("modulus", 2, 2**21 - 1)
    use.takes("locators", 0, 3, lambda number: [number, 1, 2])
    use.takes("multipliers", 1, 3, lambda number: [number, 1, 1])
    use.refuses("for each column", multipliers=[1] * 4)
    use.refuses("listed twice", locators=[0, 1, 1])
    irreducible = [m for m in range(4, 64) if use.accepts(modulus=m)]
    assert irreducible == [7, 11, 13, 19, 25, 31, 37, 41, 47, 55, 59, 61]
    assert use.accepts(modulus=2, on=NullWeight(1, ()), weight=1, locators=[0], multipliers=[1])


def test_a_refutation_is_for_a_weight_that_fits():
    use = Use(NullWeight(3, ("110",)), "lower", "null-weight-lrat", refutation=NO_REFUTATION)
    use.refuses("no conflict", weight=1)
    use.takes("weight", 1, 3)
    assert Use(use.question, "lower", "nonzero").bound() == 1


def test_a_coset_gets_a_column():
    use = Use(NullWeight(3, ("110", "011"), syndrome="01", count=True), "lower", "coset-column")
    derived = NullWeight(4, ("1100", "0111"), observables=((3,),), count=True)
    assert use.asks(proof=granted(3)) == [("lower", derived)]
    assert [use.bound(proof=granted(bound)) for bound in (0, 1, 3)] == [0, 0, 2]
    bound = use.bound(proof=granted(Counted(3, 7)))
    assert (bound, bound.count) == (2, 7)
    coset = NullWeight(3, ("110", "011"), generator=True, coset="100")
    derived = NullWeight(4, ("1100", "0110", "1001"), generator=True, observables=((3,),))
    assert use.asks(proof=granted(3), on=coset) == [("lower", derived)]
    use.refuses("no syndrome and no coset", on=NullWeight(3, ()))


@pytest.mark.parametrize(
    ("given", "derived"),
    [
        ({}, {"rows": ("1110", "1100", "1111")}),
        ({"generator": True}, {"rows": ("1111", "1100")}),
        ({"outside": ("100",)}, {"rows": ("1110", "1100", "1111"), "outside": ("1001",)}),
        ({"observables": ("100",)}, {"rows": ("1110", "1100", "1111"), "observables": ("1000",)}),
    ],
)
def test_an_extension_gets_the_parity(given, derived):
    use = Use(NullWeight(3, ("111", "110"), **given), "lower", "extended")
    assert use.asks(proof=granted(3)) == [("lower", NullWeight(4, **given | derived))]
    assert [use.bound(proof=granted(bound)) for bound in (0, 1, 3)] == [0, 0, 2]
    assert limits(lambda: use.bound(proof=granted(3)))["extensions in a row"] == (1, 1)


def test_a_relaxation_keeps_each_nonzero_column_once():
    question = NullWeight(5, ("11010", "00011"), observables=("00100",))
    use = Use(question, "lower", "relaxation", sums=[[0, 1]], proof=granted(4))
    derived = NullWeight(2, ((0,),), observables=((1,),))
    assert (use.bound(), use.asks()) == (4, [("lower", derived)])
    assert use.bound(sums=[], on=NullWeight(1, (), observables=("0",))) == math.inf
    use.refuses("lists of rows", sums=[[0], "11"])
    use.refuses("no observables", on=NullWeight(5, question.rows))


def test_both_sides_count_unless_a_permutation_exchanges_them():
    question = CssDistance(4, ("1100",), ("0011",))
    use = Use(question, "lower", "both-sides", X=granted(2), Z=granted(1))
    assert (use.bound(), use.bound(Z=granted(3)), use.bound(duality=[2, 3, 0, 1])) == (1, 2, 2)
    assert use.asks(duality=[2, 3, 0, 1]) == [("lower", question.sides["X"])]
    use.refuses("does not exchange", duality=[0, 1, 2, 3])
    for lopsided in (CssDistance(4, (), ("0011",)), CssDistance(4, ("1100",), ())):
        use.refuses("does not exchange", duality=[2, 3, 0, 1], on=lopsided)
    use = Use(question, "upper", "logical-operator", side="X", support=[0])
    assert use.bound() == 1
    use.refuses("not in the space", side="Z")
    use.refuses("must be X or Z", side="Y")
