"""The rules for functions, balls and odd covers, each condition on both of its sides."""

import math
from itertools import combinations, combinations_with_replacement, product

import pytest

import anova_verify as av
from anova_verify.model.questions import BallWeight, NoFunction, OddCover, WorstOddCover
from tests.support.certificates import document
from tests.support.rules import NO_REFUTATION, Use, granted

MONOMIALS, POINTS = [(), (0,), (1,), (0, 1)], ["00", "10", "01", "11"]


def subsets(items):
    return [list(part) for size in range(len(items) + 1) for part in combinations(items, size)]


@pytest.mark.parametrize("terms", subsets(MONOMIALS), ids=str)
def test_a_function_refutes_exactly_the_constraints_that_it_meets(terms):
    use = Use(None, "refuted", "function", terms=terms)
    value = {p: sum(all(p[i] == "1" for i in term) for term in terms) % 2 for p in POINTS}
    degree = len(terms[-1]) if terms else 0
    measures = {"degree": degree, "sparsity": len(terms), "weight": sum(value.values())}
    for name, (low, high) in product(measures, combinations_with_replacement(range(4), 2)):
        meets = low <= measures[name] <= high
        assert use.accepts(on=NoFunction(2, **{name: (low, high)})) == meets
    for point in POINTS:
        assert use.accepts(on=NoFunction(2, zeros=(point,))) == (value[point] == 0)
        assert use.accepts(on=NoFunction(2, ones=(point,))) == (value[point] == 1)
    total = (value["10"] + value["11"] + ((0,) in terms) + ((1,) in terms)) % 2
    true, false = (av.Parity(t, ("10", "11"), ((0,), (1,))) for t in (total, 1 - total))
    assert use.accepts(on=NoFunction(2, all_of=(true, true), any_of=(false, true)))
    use.refuses("misses a parity of all_of", on=NoFunction(2, all_of=(true, false)))
    use.refuses("misses all of any_of", on=NoFunction(2, any_of=(false, false)))


def test_no_lighter_is_infinite_only_past_all_terms():
    use = Use(BallWeight(2, 1), "lower", "no-lighter", none=granted())
    assert [use.bound(bound=bound) for bound in (2, 4, 5)] == [2, 4, math.inf]
    assert use.asks(bound=4) == [("proved", NoFunction(2, sparsity=(1, 3), zeros=POINTS[1:]))]
    use.takes("bound", 2)


def test_an_indicator_must_lie_outside_the_ball():
    use = Use(BallWeight(5, 2), "upper", "indicator")
    assert [use.bound(zeros=zeros) for zeros in (3, 5)] == [8, 32]
    use.refuses("lies in the ball", zeros=2)
    use.takes("zeros", 0, 5)


def test_reed_muller_is_infinite_only_for_the_whole_cube():
    bounds = [Use(BallWeight(3, ball), "lower", "reed-muller").bound() for ball in range(5)]
    assert bounds == [2, 4, 8, math.inf, math.inf]


def test_a_set_must_cover_an_odd_number():
    sets = ((), (0,), (1,), (0, 2), (0, 1, 2))
    use = Use(OddCover(3, sets), "lower", "odd-set")
    for chosen in subsets(range(3)):
        if sum(set(chosen) >= set(one) for one in sets) % 2:
            assert use.bound(set=chosen) == len(chosen)
        else:
            use.refuses("an even number", set=chosen)


def test_only_the_empty_collection_has_no_odd_cover():
    use = Use(OddCover(2, ()), "lower", "no-sets")
    assert use.bound() == math.inf
    use.refuses("not empty", on=OddCover(2, ((),)))


def test_no_larger_set_needs_a_refutation_and_a_set():
    answer = av.odd_cover([(), (0,)], d=3, method="sat")
    use = Use(answer.question, "upper", **document(answer)["evidence"]["upper"])
    assert (use.proof["rule"], use.bound()) == ("lrat", 2)
    assert not use.accepts(bound=1)
    use.refuses("no conflict", refutation=NO_REFUTATION)
    use.refuses("the collection is empty", on=OddCover(3, ()))
    use.takes("bound", 0, 3)


def test_a_collection_has_from_one_to_the_most_sets():
    use = Use(WorstOddCover(3, 2), "upper", "collection", largest=granted(1))
    assert use.bound(sets=[[0]]) == 1
    assert use.asks(sets=[[0], [1]]) == [("upper", OddCover(3, ((0,), (1,))))]
    use.refuses("has 0 sets", sets=[])
    use.refuses("has 3 sets", sets=[[0], [1], [2]])


def test_an_indicator_must_fit_in_the_collection():
    use = Use(WorstOddCover(5, 8), "upper", "indicator")
    assert [use.bound(zeros=zeros) for zeros in (0, 3)] == [5, 2]
    use.refuses("has 2.3 sets", zeros=3, on=WorstOddCover(5, 7))
    use.takes("zeros", 0, 5)


def test_the_ball_must_outweigh_every_collection():
    use = Use(WorstOddCover(5, 7), "lower", "covered-in-ball", ball=2, weight=granted(8))
    assert (use.bound(), use.asks()) == (3, [("lower", BallWeight(5, 2))])
    use.refuses("may vanish on the ball", weight=granted(7))
    use.takes("ball", 0, 5)
