import math
import random

import numpy as np
import pytest

from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.adaptive_members import useful_points
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import rejecting
from anova_verify.model.errors import Rejected
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from tests.support.adaptive import all_points, minimax, random_question
from tests.support.samples_adaptive import answers


def bound(side, family, proof, allowed=None, adaptive=True):
    with rejecting():
        return Session().apply(MinQueries(family, adaptive, allowed), side, Field(proof)).bound


def tree(points, *nodes):
    return {
        "rule": "decision-tree",
        "points": points,
        "nodes": packed_array(list(zip(*nodes, strict=True))),
    }


def steps(*triples):
    lists = [numbers for triple in triples for numbers in triple]
    numbers = [number for numbers in lists for number in numbers]
    return {
        "rule": "adversary",
        "sizes": packed_array(list(map(len, lists))),
        "numbers": packed_array(numbers),
    }


def must_ask(centre, points, further=()):
    return {"rule": "must-ask", "centre": centre, "points": points, "further": list(further)}


LINE = Family(1)
# Its members are 0, x0, x1, x2. Answer 2p + v is at point p of 001, 010, 100.
SINGLES, UNITS = Family(3, monomials=[(0,), (1,), (2,)], sparsity=1), ("100", "010", "001")
GOOD = {
    "decision-tree": ("upper", LINE, tree(["0", "1"], (0, 0, 0), (1, 1, 1)), 2),
    "flats": ("upper", Family(40, sparsity=4), {"rule": "flats"}, 859),
    "must-ask-ball": ("lower", Family(40, sparsity=4), {"rule": "must-ask-ball"}, 859),
    "must-ask": ("lower", Family(2, sparsity=2), must_ask([], ["01", "10"], ["11", "00"]), 4),
    "adversary": ("lower", SINGLES, steps(([], [], [])), 2),
}


@pytest.mark.parametrize("name", GOOD)
def test_each_rule_is_for_adaptive_questions_only(name):
    side, family, proof, expected = GOOD[name]
    assert bound(side, family, proof) == expected
    with pytest.raises(Rejected, match="for adaptive queries"):
        bound(side, family, proof, adaptive=False)


def test_the_samples_use_every_rule():
    assert {rule for answer in answers() for rule in answer.rules} >= set(GOOD)


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        (tree(["0", "1"], (0, 0, 0), (1, 1, 0)), "two members give the same answers"),
        (tree(["0", "1"], (0, 0, 0), (0, 1, 1)), "two members give the same answers"),
        (tree(["0", "0"], (0, 0, 0), (1, 1, 1)), "two members give the same answers"),
        (tree([]), "two members give the same answers"),
        (tree(["0", "1"], (0, 0, 0), (1, 2, 1)), "earlier nodes"),
        (tree(["0", "1"], (0, 0, 0), (1, 1, -1)), "earlier nodes"),
        (tree(["0", "1"], (0, 0, 0), (1, -1, 1)), "earlier nodes"),
        (tree(["0", "1"], (0, 0, 0), (1, 1, 2)), "earlier nodes"),
        (tree(["0", "1"], (0, 0, 0), (2, 1, 1)), "asks no point"),
        (tree(["0", "1"], (-1, 0, 0), (1, 1, 1)), "asks no point"),
        (tree(["0", "1"], (0, 0)), "3 numbers"),
        (tree(["0", "1"], *((i % 2, i, i) for i in range(9))), "more queries than it has points"),
    ],
)
def test_a_wrong_tree_is_rejected(proof, reason):
    with pytest.raises(Rejected, match=reason):
        bound("upper", LINE, proof)


def test_a_tree_counts_its_longest_path_and_asks_only_allowed_points():
    chain = tree(list(UNITS), (0, 0, 0), (1, 1, 0), (2, 2, 0))
    assert bound("upper", SINGLES, chain, UNITS) == 3
    with pytest.raises(Rejected, match="not allowed"):
        bound("upper", SINGLES, chain, UNITS[:2])


def test_members_of_different_batches_are_compared():
    points = all_points(4)
    nodes = [(i, i, i) for i in range(16)]
    assert bound("upper", Family(4), tree(points, *nodes)) == 16
    with pytest.raises(Rejected, match="two members"):
        bound("upper", Family(4), tree(points[1:], *nodes[:15]))


@pytest.mark.parametrize(
    ("side", "family", "proof"),
    [
        ("upper", Family(1000, sparsity=2), tree([])),
        ("upper", Family(6, sparsity=6), tree([])),
        ("lower", Family(30, degree=1, sparsity=1), steps()),
        ("lower", Family(11, sparsity=2), steps()),
        ("lower", Family(5, sparsity=4), steps(*[([], [], [])] * 60_000)),
        ("lower", Family(99), must_ask([], ["0" * 99])),
    ],
)
def test_sizes_past_the_limits_are_refused(side, family, proof):
    with pytest.raises(Rejected, match="the limit is"):
        bound(side, family, proof)


def test_the_formulas_refuse_what_they_do_not_cover():
    with pytest.raises(Rejected, match="does not handle `allowed`"):
        bound("upper", LINE, {"rule": "flats"}, ["0"])
    with pytest.raises(Rejected, match="every monomial"):
        bound("lower", Family(4, degree=3, sparsity=3), {"rule": "must-ask-ball"})


@pytest.mark.parametrize("d", [1, 2, 3])
def test_the_formulas_enclose_plain_minimax(d):
    for sparsity in range(2**d + 2):
        family = Family(d, sparsity=sparsity)
        lower = bound("lower", family, {"rule": "must-ask-ball"})
        assert lower <= minimax(family) <= bound("upper", family, {"rule": "flats"})


@pytest.mark.parametrize(
    ("proof", "reason"),
    [
        (must_ask([[], [0], [1]], ["11"]), "the centre is no member"),
        (must_ask([], ["00"]), "changed at 00 is no member"),
        (must_ask([], ["01", "01"]), "listed twice"),
        (must_ask([], ["01"], ["01"]), "listed twice"),
    ],
)
def test_wrong_must_ask_points_are_rejected(proof, reason):
    with pytest.raises(Rejected, match=reason):
        bound("lower", Family(2, sparsity=2), proof)


def test_further_points_count_only_as_for_the_worst_last_point():
    # After 11 the point 00 need not be asked, so it adds nothing.
    assert bound("lower", Family(2, sparsity=2), must_ask([], ["01", "10", "11"], ["00"])) == 3


def test_the_adversary_must_answer_every_query():
    first, second, third = ([0], [], []), ([2], [], []), ([4], [], [])
    family = Family(4, monomials=[(i,) for i in range(4)], sparsity=1)
    units = ["1000", "0100", "0010", "0001"]
    whole = [first, second, third, ([6], [], []), ([], [], [])]
    assert bound("lower", family, steps(*whole), units) == 4
    assert bound("lower", family, steps(*whole[1:]), units) == 3
    mirrored = ([0], [], [0, 1, 3, 2])
    assert bound("lower", family, steps(*whole[1:4], mirrored, whole[4]), units) == 4


def test_disjoint_differences():
    assert bound("lower", SINGLES, steps(([], [0, 1, 2, 3], [])), UNITS) == 3
    assert bound("lower", SINGLES, steps(([], [0, 3], [])), UNITS[:2]) == math.inf


@pytest.mark.parametrize(
    ("proof", "allowed", "reason"),
    [
        (steps(([], [0, 1, 2, 3], [])), None, "share a point"),
        (steps(([], [1, 0, 2], [])), UNITS, "share a point"),
        (steps(([], [0, 0], [])), UNITS, "a member twice"),
        (steps(([0], [0, 1, 2, 3], [])), UNITS, "gives other answers"),
        (steps(([0], [3, 1], [])), UNITS, "gives other answers"),
        (steps(([], [0, 4], [])), UNITS, "gives other answers"),
        (steps(([], [0, -1], [])), UNITS, "negative"),
        (steps(([6], [], [])), UNITS, "at no point"),
        (steps(([0, 0], [], [])), UNITS, "an answer twice"),
        (steps(([0], [], [0, 0, 1])), UNITS, "no symmetry"),
        (steps(([0], [], [1, 0])), UNITS, "no symmetry"),
        (steps(([0], [], [2, 1, 0])), UNITS[:2], "no symmetry"),
        (steps(([], [])), UNITS, "three lists"),
        (steps() | {"numbers": packed_array([1])}, UNITS, "three lists"),
        (steps() | {"sizes": packed_array([1, -1, 0])}, UNITS, "0 to 32,768"),
    ],
)
def test_a_wrong_step_is_rejected(proof, allowed, reason):
    with pytest.raises(Rejected, match=reason):
        bound("lower", SINGLES, proof, allowed)


def test_a_symmetry_must_keep_the_monomials():
    family = Family(3, monomials=[(0,), (1,), (1, 2), (0, 2)], sparsity=1)
    assert bound("lower", family, steps(([0], [], [1, 0, 2]))) == 3
    with pytest.raises(Rejected, match="no symmetry"):
        bound("lower", family, steps(([0], [], [2, 1, 0])))


def test_no_list_of_steps_proves_too_much():
    generator, reached = random.Random(0), 0
    for _ in range(60):
        family, allowed = random_question(generator)
        count = 2 * len(useful_points(MinQueries(family, True, allowed)))
        expected, kept = minimax(family, allowed), []
        for size in [2] * 20 + [1] * 30 + [0] * 5:
            step = (
                generator.choices(range(count), k=size),
                generator.choices(range(family.size), k=generator.choice([0, 0, 0, 2, 4])),
                generator.sample(range(family.d), generator.choice([0, 0, family.d])),
            )
            try:
                bound("lower", family, steps(step), allowed)
            except Rejected:
                continue
            kept.append(step)
        proved = bound("lower", family, steps(*kept), allowed)
        assert proved <= expected
        reached += proved > (family.size - 1).bit_length()
    assert reached


def test_a_step_sees_every_query_that_splits():
    assert bound("lower", SINGLES, steps(([], [], [])), ["100"]) == 3
    one = Family(1, monomials=[()])
    assert bound("lower", one, steps(([], [], [])), ["0"]) == 1
    # The point 0 parts zero and x0 from the constant 1.
    pair = Family(1, monomials=[(), (0,)], sparsity=1)
    assert bound("lower", pair, steps(([], [], [])), ["0"]) == 2
    # At 111 zero alone has the value 0.
    assert bound("lower", SINGLES, steps(([], [], [])), ["111"]) == 3


def test_every_two_differences_must_be_disjoint():
    with pytest.raises(Rejected, match="share a point"):
        bound("lower", SINGLES, steps(([], [0, 1, 2, 3], [])), ["100", "011"])
    # Around x0, the members zero and x0 + x1 differ at one unit vector each.
    family = Family(3, monomials=[(0,), (1,), (2,)])
    assert bound("lower", family, steps(([], [1, 0, 4, 5], [])), UNITS) == 3


def test_points_past_the_first_byte_are_read():
    family = Family(12, monomials=[(i,) for i in range(12)], sparsity=1)
    units = ["0" * i + "1" + "0" * (11 - i) for i in range(12)]
    # Point 11 is x0's, and member 1 is x0.
    assert bound("lower", family, steps(([23], [1], [])), units) == 4
    with pytest.raises(Rejected, match="gives other answers"):
        bound("lower", family, steps(([22], [1], [])), units)


def test_a_symmetry_of_an_unlisted_family_needs_no_monomials():
    assert bound("lower", Family(2, degree=1), steps(([2], [], [1, 0]))) == 3


def test_must_ask_adds_true_indicators():
    assert bound("lower", LINE, must_ask([], [])) == 0
    assert bound("lower", Family(2, sparsity=3), must_ask([[0, 1]], all_points(2))) == 4
    # The indicator of 1 is x0, which this family lacks.
    with pytest.raises(Rejected, match="is no member"):
        bound("lower", Family(1, degree=0), must_ask([], ["1"]))
    assert bound("lower", Family(1, monomials=[(0,)]), must_ask([], ["1"])) == 1


@pytest.mark.parametrize(
    ("side", "family", "proof", "reason"),
    [
        ("lower", LINE, steps() | {"sizes": packed_array(np.zeros(3 * 2**21 + 3))}, "steps of the"),
        ("lower", LINE, steps((range(2**15 + 1), [], [])), "0 to 32,768"),
        ("lower", LINE, steps() | {"sizes": packed_array([1, 0, 0])}, "three lists"),
        ("lower", LINE, steps() | {"sizes": packed_array([0, 0, 0, 0])}, "three lists"),
        ("lower", LINE, steps(([0, 4], [], [])), "at no point"),
        ("lower", LINE, steps(([0], [], [1])), "no symmetry"),
        ("lower", Family(15, sparsity=0), steps(), "monomials in a family"),
        ("upper", Family(15, sparsity=0), tree([]), "monomials in a family"),
        ("upper", LINE, tree(["0"] * (2**14 + 1)), "points to list"),
        ("upper", Family(5, sparsity=9), tree([]), "members to list"),
        ("upper", Family(5, sparsity=7), tree(["00000"] * 300), "values of members"),
        ("lower", Family(2048), must_ask([], [], ["0" * 12 + "1" * 2036]), "indicators"),
    ],
)
def test_each_limit_is_enforced(side, family, proof, reason):
    with pytest.raises(Rejected, match=reason):
        bound(side, family, proof)


def test_a_wasted_query_counts_for_the_first_member_too():
    family = Family(1, monomials=[(0,)])
    assert bound("upper", family, tree(["0", "1"], (0, 0, 0), (1, 1, 0))) == 2
    assert bound("upper", Family(1, sparsity=0), tree([])) == 0
