"""Each rule on queries on its own: its fields' ranges, its sub-questions and its limits."""

import json
import math
from dataclasses import make_dataclass, replace
from itertools import product

import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.rules.reduction import gap
from anova_verify.model.codes import NullWeight
from anova_verify.model.no_code import NoCode
from anova_verify.model.questions import (
    BallWeight,
    Identifies,
    MinQueries,
    TableIdentifies,
    TableQueries,
)
from tests.support.rules import NO_REFUTATION, Use, granted, limits

AFFINE = av.Family(2, degree=1, sparsity=1)
ROWS = av.Table([[0, 0, 0, 0, 0], [1, 1, 0, 0, 0], [0, 0, 1, 1, 1], [0, 0, 0, 0, 2]])


def test_a_ball_must_be_whole_and_heavy():
    question = Identifies(AFFINE, ("11", "01", "10"))
    use = Use(question, "proved", "contains-ball", ball=1, weight=granted(3))
    assert use.asks() == [("lower", BallWeight(2, 1))]
    use.refuses("a weight above 2", weight=granted(2))
    use.refuses("and 3 are reliable", ball=2)
    use.takes("ball", 0, 2)


def test_the_null_space_must_be_heavy():
    question = Identifies(AFFINE, ("00", "10", "11"))
    use = Use(question, "proved", "null-weight", points=["10", "00"], weight=granted(3))
    assert use.asks() == [("lower", NullWeight(3, ("110", "100")))]
    assert limits(use.bound)["monomials in the evaluation matrix"] == (3, 2**20)
    use.refuses("a weight above 2", weight=granted(2))


def test_the_answers_must_be_far_apart():
    question = Identifies(AFFINE, ("00", "10", "11", "11"), errors=3)
    fields = {"points": ["00"], "weight": granted(3), "distance": granted(7)}
    use = Use(question, "proved", "answer-distance", **fields)
    columns = NullWeight(4, ("1111", "0111", "0011"), generator=True)
    assert use.asks() == [("lower", NullWeight(3, ("100",))), ("lower", columns)]
    use.refuses("a distance above 6", distance=granted(6))
    use.refuses("a weight above 2", weight=granted(2))


def test_term_points_need_every_monomial():
    use = Use(Identifies(AFFINE, ("00", "10", "01")), "proved", "term-points", bit=1)
    assert use.accepts()
    use.refuses("2 of 3 monomials", bit=0)
    use.takes("bit", 0, 1)
    listed = av.Family(2, monomials=[(0,), (0, 1)])
    assert use.accepts(on=Identifies(listed, ("10", "11")))
    use.refuses("1 of 2 monomials", on=Identifies(listed, ("01", "11")))
    use.takes("bit", 1, 1, on=Identifies(listed, ()))


@pytest.mark.parametrize("repeats", [False, True])
def test_members_are_indistinguishable_by_all_queries(repeats):
    errors = 0 if repeats else 2
    for question, everything in (
        (MinQueries(AFFINE), Identifies(AFFINE, ("00", "10", "01", "11"), errors)),
        (TableQueries(ROWS), TableIdentifies(ROWS, (0, 1, 2, 3, 4), errors)),
    ):
        question = replace(question, errors=2, repeats=repeats)
        use = Use(question, "lower", "indistinguishable", identifies=granted())
        assert (use.bound(), use.asks()) == (math.inf, [("refuted", everything)])


def test_a_reduction_knows_every_field_of_both_questions():
    plain = MinQueries(AFFINE)
    later = make_dataclass("Later", [("novel", int, 0)], bases=(MinQueries,), frozen=True)
    assert gap(plain, later(AFFINE)) == 0
    assert gap(plain, later(AFFINE, novel=1)) is gap(later(AFFINE, novel=1), plain) is None


def test_all_points_are_counted_before_they_are_listed():
    use = Use(MinQueries(av.Family(3)), "lower", "indistinguishable", identifies=granted())
    assert limits(use.bound)["points to choose from"] == (8, 2**16)


def test_a_set_must_identify():
    question = MinQueries(AFFINE, allowed=("00", "01"), errors=1)
    use = Use(question, "upper", "query-set", points=["01", "00"], identifies=granted())
    assert use.asks() == [("proved", Identifies(AFFINE, ("01", "00"), 1))]
    use.refuses("listed twice", points=["01", "01"])
    assert use.bound(points=["01", "01"], on=replace(question, repeats=True)) == 2
    use.refuses("not allowed", points=["11"])
    use = Use(TableQueries(ROWS, errors=1), "upper", "query-set", identifies=granted())
    assert use.asks(queries=[4, 0]) == [("proved", TableIdentifies(ROWS, (4, 0), 1))]


def test_a_query_matrix_has_usable_rows_and_true_swaps():
    fields = {"queries": 2, "swaps": [[0, 1]], "refutation": NO_REFUTATION}
    use = Use(MinQueries(av.Family(3, sparsity=1)), "lower", "query-matrix", **fields)
    use.refuses("no conflict")
    use.takes("queries", 1, 8)
    use.takes("queries", 1, 2, on=MinQueries(AFFINE, allowed=("00", "01")))
    use.refuses("is no symmetry", on=MinQueries(AFFINE, allowed=("00", "01")))
    use.refuses("is no symmetry", swaps=[[0]])
    use.refuses("is no symmetry", swaps=[[0, 1, 2]])
    use.refuses("a nonzero member", on=MinQueries(av.Family(3, sparsity=0)))


def test_two_rows_differ_on_at_most_twice_the_errors():
    question = TableIdentifies(ROWS, (0, 1, 2, 3, 4, 4), errors=3)
    use = Use(question, "refuted", "two-members", first=1, second=2)
    assert use.accepts()
    assert use.accepts(first=2, second=1)
    use.refuses("differ on 7 queries", on=replace(question, queries=(0, *question.queries)))
    use.refuses("the same one twice", first=2)
    use.takes("first", 0, 3)


@pytest.mark.parametrize(
    ("pairs", "reason"),
    [
        ([0, 1, 2], "pairs of members"),
        ([0, 4], "pairs of members"),
        ([0, -1], "pairs of members"),
        ([0, 1, 3, 1], "the same member twice"),
    ],
)
def test_pairs_are_of_two_members(pairs, reason):
    use = Use(TableQueries(ROWS), "lower", "forced-points", pairs=packed_array([0, 3, 0, 3, 0, 3]))
    assert limits(use.bound)["values of differences"] == (3 * 6, 2**26)
    use.refuses(reason, pairs=packed_array(pairs))


def test_a_hitting_formula_has_no_more_queries_than_a_least_plan():
    question = TableQueries(ROWS, errors=1, repeats=True)
    use = Use(question, "lower", "hitting-lrat", pairs=packed_array([0, 1]))
    use.takes("queries", 0, 15)
    use.refuses("no conflict", queries=0, refutation=NO_REFUTATION)


def test_symmetries_are_counted():
    still = {"members": packed_array(range(4)), "queries": packed_array(range(5))}
    fields = {"bound": 0, "scale": 1, "tree": [{"rows": [], "weights": []}]}
    use = Use(TableQueries(ROWS), "lower", "dual-weights", pairs=packed_array([]), **fields)
    met = limits(lambda: use.bound(symmetries=[still] * 4))
    assert met["entries in the symmetries"] == (3 * 5, 2**26)


def test_the_null_code_has_the_differences_distance():
    question = MinQueries(av.Family(6, degree=1, sparsity=2), errors=3)
    use = Use(question, "lower", "null-code", length=6, queries=4, proof=granted())
    assert (use.bound(), use.asks()) == (4 + 1 + 6, [("proved", NoCode(6, 2, 5))])
    use.takes("length", 1, 7)
    use.takes("queries", 0, 5)
    use.refuses("a nonzero member", on=MinQueries(av.Family(6, sparsity=0)))
    use = Use(question, "lower", "answer-code", queries=9, proof=granted())
    assert (use.bound(), use.asks()) == (10, [("proved", NoCode(9, 4, 7))])


def asked(d=3, degree=2, sparsity=2, monomials=None, **fields):
    family = av.Family(d, degree=degree, sparsity=sparsity, monomials=monomials)
    return MinQueries(family, **fields)


@pytest.mark.parametrize(
    ("easier", "harder", "saved"),
    [
        (asked(), asked(), 0),
        (asked(d=2), asked(), 0),
        (asked(), asked(d=2), None),
        (asked(), asked(degree=1), None),
        (asked(), asked(sparsity=1), None),
        (asked(monomials=[(0,)]), asked(monomials=[(0,), (1,)]), 0),
        (asked(monomials=[(0,)]), asked(monomials=[(0,)]), 0),
        (asked(monomials=[(0,), (2,)]), asked(monomials=[(0,), (1,)]), None),
        (asked(d=9999, degree=3), asked(d=9999, monomials=[(0,), (1,)]), None),
        (asked(errors=1), asked(errors=4), 6),
        (asked(errors=1), asked(), None),
        (asked(sparsity=0), asked(errors=4), 0),
        (asked(adaptive=True), asked(errors=4), 8),
        (asked(adaptive=True), asked(adaptive=True, errors=4), 0),
        (asked(), asked(adaptive=True), None),
        (asked(), asked(allowed=("000",)), 0),
        (asked(allowed=("000",)), asked(), None),
        (asked(d=2, allowed=("01",)), asked(allowed=("010", "011")), 0),
        (asked(d=2, allowed=("01",)), asked(allowed=("010", "001")), None),
        (asked(errors=1), asked(errors=1, repeats=True), None),
        (asked(), asked(errors=1, repeats=True), 2),
        (asked(d=2, errors=1), asked(errors=1), None),
        (asked(d=2, errors=1, repeats=True), asked(errors=1), 0),
    ],
)
def test_each_condition_of_a_reduction(easier, harder, saved):
    assert gap(easier, harder) == saved
    down = Use(harder, "lower", "easier-question", question=written(easier), proof=granted(20))
    up = Use(easier, "upper", "harder-question", question=written(harder), proof=granted(20))
    if saved is None:
        down.refuses("need not be easier")
        up.refuses("need not be harder")
    else:
        assert (down.bound(), down.asks()) == (20 + saved, [("lower", easier)])
        assert (up.bound(), up.asks()) == (20 - saved, [("upper", harder)])


def written(question):
    return json.loads(question.text)


def test_repeating_multiplies_a_truthful_plan():
    use = Use(asked(errors=3, repeats=True), "upper", "repeated-queries", proof=granted(5))
    assert (use.bound(), use.asks()) == (35, [("upper", asked())])
    use.refuses("allows repeats", on=asked(errors=3))


def test_a_rare_term_is_1_on_at_most_twice_the_errors():
    use = Use(asked(d=4, degree=2, errors=2), "lower", "rare-term", terms=[[0, 1]])
    assert use.bound() == math.inf
    use.refuses("more than 4 points", terms=[[0]])
    use.refuses("more than 6 points", terms=[[0]], on=asked(d=4, errors=3))
    assert use.accepts(terms=[[0]], on=asked(d=4, errors=4))
    for terms in ([], [[0, 1], [0, 2]], [[0, 1, 2]]):
        use.refuses("a member with one term", terms=terms)


def test_the_closed_forms_are_those_of_the_page():
    def ball(n, j):
        return sum(math.comb(n, i) for i in range(j + 1))

    for d, degree, sparsity, errors in product([1, 3, 8, 9], [0, 1, 2, 9], [0, 1, 2, 5], [0, 3]):
        question, k = asked(d, degree, sparsity, errors=errors), min(d, degree)
        count = ball(d, k)
        s, t = min(sparsity, count), min(2 * sparsity, count)
        radius, bits = math.floor(math.log2(t)) if t else -1, len(f"{d:b}")
        roots = {j * 2**i % (2**bits - 1) for j in range(1, 2 * k * s, 2) for i in range(bits)}
        expected = {
            "counting": next(n for n in range(99) if ball(count, s) * ball(n, errors) <= 2**n),
            "griesmer": sum(math.ceil((2 * errors + 1) / 2**i) for i in range(t)),
            "forced-ball": ball(d, radius) if k == d else None,
        }
        upper = {
            "monomial-points": count,
            "ball": ball(d, radius),
            "compressed-ball": ball(len(roots), k) if 0 < 2 * k * s < d else None,
        }
        for name, bound in (expected | ({} if errors else upper)).items():
            use = Use(question, "lower" if name in expected else "upper", name)
            assert (use.bound() if use.accepts() else None) == bound, (name, question)


def test_counting_has_limits_but_not_for_a_whole_space():
    assert Use(asked(9999, 2, None), "lower", "counting").bound() == 1 + 9999 * 5000
    assert Use(asked(1, 0, None, errors=40), "lower", "counting").bound() == 81
    assert Use(asked(9000, 1, None, errors=5), "lower", "counting").bound() == 9060
    assert limits(Use(asked(errors=3), "lower", "counting").bound)["wrong answers"] == (3, 1000)
    table = Use(TableQueries(ROWS, errors=3), "lower", "counting")
    assert limits(table.bound)["wrong answers"] == (3, 100)
