"""A question's constructor is the checker's parser, so each of its refusals matters."""

import pytest

from anova_verify import Family, InputError, Parity
from anova_verify.model import bits, family, sparse
from anova_verify.model.answer import Statement
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import integer, within
from anova_verify.model.questions import (
    BallWeight,
    Identifies,
    MinQueries,
    NoFunction,
    OddCover,
    WorstOddCover,
)

TWO = Family(2)


@pytest.mark.parametrize(
    ("kind", "good", "bad", "reason"),
    [
        (NullWeight, (1, ()), (0, ()), "length must be from 1"),
        (NullWeight, (2, ("01",)), (2, ("011",)), "row 0 must be 2 bits"),
        (NullWeight, (2, ("01",)), (2, ("0",)), "row 0 must be 2 bits"),
        (NullWeight, (3, ("010",)), (3, ("0_1",)), "row 0 must be 3 bits"),
        (NullWeight, (2, ("01",)), (2, ([1, 0],)), "row 0 must be 2 bits"),
        (NullWeight, (1, ("0", "1")), (1, "01"), "must be a list"),
        (NullWeight, (1, ("0",)), (1, {"0": 1}), "must be a list"),
        (NullWeight, (1, (), True), (1, (), 1), "generator must be true or false"),
        (BallWeight, (1, 0), (0, 0), "d must be from 1"),
        (BallWeight, (1, 0), (1, -1), "ball must be from 0"),
        (BallWeight, (10_000, 0), (10_001, 0), "to 10,000"),
        (Identifies, (TWO, ()), (2, ()), "must be a Family"),
        (Identifies, (TWO, ("11",)), (TWO, ("1",)), "must be 2 bits"),
        (Identifies, (TWO, (), 0), (TWO, (), -1), "errors must be from 0"),
        (Identifies, (TWO, (), 9), (TWO, (), 10**4400), "errors must be from 0"),
        (MinQueries, (TWO, True), (TWO, 1), "adaptive must be true or false"),
        (MinQueries, (TWO, False, ("11",)), (TWO, False, ("1",)), "must be 2 bits"),
        (MinQueries, (TWO, False, None, 1), (TWO, False, None, 1, 1), "repeats must be true"),
        (MinQueries, (TWO, False, None, 0), (TWO, False, None, -1), "errors must be from 0"),
        (OddCover, (1, ()), (0, ()), "d must be from 1"),
        (OddCover, (2, [[0]]), (2, [[-1]]), "from 0 to 1"),
        (OddCover, (2, [[1]]), (2, [[2]]), "from 0 to 1"),
        (OddCover, (2, [[1], [0]]), (2, [[1], [1, 1]]), "given twice"),
        (WorstOddCover, (1, 1), (0, 1), "d must be from 1"),
        (WorstOddCover, (1, 1), (1, 0), "sets must be at least 1"),
        (NoFunction, (1,), (0,), "d must be from 1 to 16"),
        (NoFunction, (2, (0, 0)), (2, (-1, 0)), "least degree"),
        (NoFunction, (2, (1, 1)), (2, (1, 0)), "most degree"),
        (NoFunction, (2, (0, 1)), (2, (0, 1, 2)), "must be a pair"),
        (NoFunction, (2, (0, 1)), (2, (0,)), "must be a pair"),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_each_field_is_validated(kind, good, bad, reason):
    assert kind(*good) == kind(*good)
    with pytest.raises(InputError, match=reason):
        kind(*bad)


@pytest.mark.parametrize(
    "keywords",
    [
        {"zeros": ["1"]},
        {"ones": ["111"]},
        {"all_of": [1]},
        {"all_of": [Parity(2)]},
        {"any_of": [Parity(-1)]},
        {"any_of": [Parity(0, ("1",))]},
        {"any_of": [Parity(0, (), ((0,), (0,)))]},
    ],
)
def test_constraints_on_a_function_are_validated(keywords):
    with pytest.raises(InputError):
        NoFunction(2, **keywords)


def test_allowed_points_are_a_set():
    assert MinQueries(TWO, allowed=["11", "01", "11"]).allowed == ("01", "11")


def test_membership():
    sparse = Family(3, degree=1, sparsity=1)
    assert [sparse.has(f) for f in ([], [(2,)], [(0, 1)], [(), (0,)])] == [True, True, False, False]
    assert not Family(3, degree=1).has([(0,), (0, 1)])
    assert (Family(2, degree=9).max_degree, Family(2, monomials=[]).max_degree) == (2, 0)
    assert Family(2, sparsity=9).max_terms == 4


@pytest.mark.parametrize(
    ("module", "name", "size", "action"),
    [
        (sparse, "MAX_CELLS", 6, lambda: NullWeight(3, ("000", "111"))),
        (bits, "MAX_CELLS", 6, lambda: bits.evaluation_matrix(bits.to_array("000", 1), [()] * 2)),
        (family, "MAX_MONOMIALS", 4, lambda: Family(2).allowed_monomials),
        (family, "MAX_SIZE_BITS", 8, lambda: Family(3).size),
        (family, "MAX_SIZE_BITS", 12, lambda: Family(5, sparsity=2).size),
    ],
)
def test_each_limit_is_exact(monkeypatch, module, name, size, action):
    monkeypatch.setattr(module, name, size)
    action()
    monkeypatch.setattr(module, name, size - 1)
    with pytest.raises(InputError, match=f": {size}, and the limit is {size - 1}"):
        action()


def test_long_monomials_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr(family, "MAX_MONOMIALS", 2**22)
    with pytest.raises(InputError, match="variables in them"):
        _ = Family(22).allowed_monomials


def test_plain_arguments():
    assert (integer("n", 0), integer("n", 3, 3, 3), within("things", 2, 2)) == (0, 3, None)


@pytest.mark.parametrize(
    ("question", "status", "lower", "upper", "words"),
    [
        (BallWeight(3, 1), "unknown", 2, 4, "at most 1 zero is from 2 to 4."),
        (BallWeight(3, 1), "unknown", 2, None, "is at least 2, if it exists."),
        (BallWeight(3, 3), "impossible", None, None, "does not exist: only the zero polynomial"),
        (
            NoFunction(1),
            "refuted",
            None,
            None,
            "It is false that no Boolean function of 1 variable",
        ),
        (NoFunction(2, (1, 2)), "unknown", None, None, "left open whether no Boolean function"),
        (NoFunction(2, weight=(5, 6)), "proved", None, None, "variables has weight from 5 to 6."),
        (NullWeight(2, ("11",), True), "optimal", 2, 2, "row space of the listed 1 x 2 matrix"),
        (
            MinQueries(Family(3, degree=2, sparsity=1, monomials=[()]), False, ("000",), 2),
            "impossible",
            None,
            None,
            "one-shot queries among the 1 listed point that identify the polynomials over GF(2) in "
            "3 variables of degree at most 2 with at most 1 term built from the 1 listed monomial "
            "(with up to 2 wrong answers) does not exist: no such queries identify them.",
        ),
    ],
)
def test_a_statement_says_all_that_was_asked(question, status, lower, upper, words):
    assert words in str(Statement(question, status, lower, upper, (), (), {}))
