"""The adversary against a plain reading of its page, and the limits of the adaptive rules."""

import itertools
import math
import random

import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.rules import adaptive_members, adaptive_tree
from anova_verify.checker.core.rules.adaptive_members import counted_queries, useful_points
from anova_verify.model.questions import MinQueries, TableQueries
from tests.support.rules import Use, limits

# Member m + 1 answers query q + 1 as m does q, with each symbol one higher.
ROWS = [[([0, 0, 1, 2][(m - q) % 4] + q) % 3 for q in range(4)] for m in range(4)]
TURN = {"members": packed_array([1, 2, 3, 0]), "queries": packed_array([1, 2, 3, 0])}
STILL = {"members": packed_array(range(4)), "queries": packed_array(range(4))}


def adversary(question, *steps):
    lists = [numbers for step in steps for numbers in step]
    sizes, numbers = packed_array(list(map(len, lists))), packed_array([*itertools.chain(*lists)])
    symmetries = [STILL, TURN] if getattr(question, "table", None) == av.Table(ROWS) else []
    return Use(question, "lower", "adversary", sizes=sizes, numbers=numbers, symmetries=symmetries)


def least_queries(spares, arity):
    def runs(n, spare):
        return sum(math.comb(n, i) * (arity - 1) ** i for i in range(spare + 1))

    return next(n for n in itertools.count() if sum(runs(n, spare) for spare in spares) <= arity**n)


def plain_bound(errors, steps):
    bounds = {}

    def state(answers):
        wrong = (sum(row[answer // 3] != answer % 3 for answer in answers) for row in ROWS)
        return tuple(max(errors - number, -1) for number in wrong)

    def bound(answers):
        return bounds.get(state(answers)) or least_queries(state(answers), 3)

    for answers, _, symmetry in steps:
        alive = [row for row, spare in zip(ROWS, state(answers), strict=True) if spare >= 0]
        if symmetry:
            giving = [([row[a // 3] for row in ROWS].index(a % 3), a // 3) for a in answers]
            found = bound([3 * ((q + 1) % 4) + ROWS[(m + 1) % 4][(q + 1) % 4] for m, q in giving])
        else:
            options = [{3 * q + row[q] for row in alive} for q in range(4)]
            worst = [max(bound([*answers, a]) for a in some) for some in options if len(some) > 1]
            found = 1 + min(worst) if worst else 0
        bounds[state(answers)] = max(found, bound(answers))
    return bound([])


@pytest.mark.parametrize("errors", [0, 1, 2])
def test_the_bound_is_that_of_the_page(errors):
    question, seen = TableQueries(av.Table(ROWS), adaptive=True, errors=errors), set()
    for seed in range(6):
        draw = random.Random(seed)
        lists = [[a] for a in range(12)] + [[a, b] for a in range(12) for b in range(a)]
        steps = [(answers, [], []) for answers in lists[::-1] if draw.random() < 1 - seed / 12]
        steps += [([a], [], [1]) for a in draw.sample(range(12), 2 * seed)] + [([], [], [])]
        seen.add(expected := plain_bound(errors, steps))
        assert adversary(question, *steps).bound() == expected
    assert min(seen) >= least_queries([errors] * 4, 3)


def table(rows, errors=0):
    return TableQueries(av.Table(rows), adaptive=True, errors=errors)


def test_members_that_agree_everywhere_need_infinitely_many_queries():
    twins = table([[0], [0]])
    assert adversary(twins).bound() == 1
    assert adversary(twins, ([], [], [])).bound() == math.inf
    assert adversary(table([[0]]), ([], [], [])).bound() == 0
    assert adversary(table([[0], [0], [1]]), ([], [0, 2], [])).bound() == 2
    assert adversary(table([[0], [0], [1]]), ([], [0, 1, 2], [])).bound() == math.inf


def test_a_listed_member_may_have_used_up_its_wrong_answers_but_no_more():
    question = table([[0], [1]], errors=1)
    assert adversary(question, ([0], [0, 1], [])).bound() == 3
    adversary(question, ([0, 0], [0, 1], [])).refuses("gives other answers")


def test_an_answer_that_no_living_member_gives_is_not_counted():
    """Members 3 and 4 are dead after the answers 3, 3. Only member 3 gives the answer 2."""
    question = table([[0, 0], [0, 0], [1, 0], [2, 1], [0, 1]], errors=1)
    twins = [(answers, [0, 1], []) for answers in ([0], [3, 0], [3, 3, 2])]
    back = [(answers, [], []) for answers in ([3, 3], [3], [])]
    assert adversary(question, *twins, *back).bound() < math.inf
    assert adversary(question, *twins, ([3, 3, 0], [0, 1], []), *back).bound() == math.inf


def test_a_symmetry_renames_the_query_and_keeps_its_answer():
    question = table([[0, 0], [0, 1], [0, 1], [1, 0], [1, 0]])
    swap = {"members": packed_array([0, 3, 4, 1, 2]), "queries": packed_array([1, 0])}
    use = adversary(question, ([3], [1, 2], []), ([1], [], [0]), ([], [], []))
    assert use.bound(symmetries=[swap]) == math.inf


def test_a_step_names_one_symmetry_and_takes_the_bound_of_its_image():
    question = table(ROWS)
    adversary(question, ([], [], [0, 0])).refuses("one listed symmetry")
    adversary(question, ([], [], [2])).refuses("one listed symmetry")
    # One answer leaves at most two members, so it must not inherit the two queries of the start.
    steps = [([a], [], [1]) for a in range(12)] + [([], [], [])]
    assert adversary(question, *steps).bound() == 2


@pytest.mark.parametrize("spare", [[1] * 40, [2**200, 0], [2**200] * 3, [2**60000] * 4], ids=len)
def test_counting_looks_far_enough(spare):
    def fits(n):
        return sum(members * math.comb(n, e) for e, members in enumerate(spare)) <= 2**n

    least = counted_queries(spare, 2)
    assert fits(least)
    assert least == 0 or not fits(least - 1)


def test_counting_looks_far_enough_for_many_wrong_answers():
    assert counted_queries([2] * 41, 2) == 81


def test_what_an_adversary_counts():
    question = MinQueries(av.Family(3, degree=1, sparsity=1), adaptive=True, errors=2)
    assert limits(adversary(question, ([0], [], []), ([], [], [])).bound).items() >= {
        ("steps of the adversary", (2, 2**21)),
        ("members times steps", (3 * 5 * 2, 2**31)),
        ("members times answers", (3 * 5 * 16, 2**31)),
        ("wrong answers", (2, 100)),
        ("points to list", (8, 2**14)),
        ("monomials in a family to list", (4, 2**14)),
        ("members to list", (5, 2**24)),
        ("values of members to list", (40, 2**30)),
    }


def test_the_points_are_counted_as_they_are_listed(monkeypatch):
    question = MinQueries(av.Family(3, degree=1), adaptive=True)
    monkeypatch.setattr(adaptive_members, "MAX_POINTS", 8)
    assert len(useful_points(question)) == 8
    monkeypatch.setattr(adaptive_members, "MAX_POINTS", 7)
    with pytest.raises(av.LimitError, match="too many points to list"):
        useful_points(question)


def chain(question, length):
    """Ask the first query so many times."""
    nodes = [[0] * length, *[list(range(length))] * 2]
    return Use(question, "upper", "decision-tree", nodes=packed_array(nodes))


def test_a_tree_counts_its_runs_and_their_length():
    question = table([[0], [1]], errors=1)
    assert limits(chain(question, 3).bound)["runs of the tree"] == (2 * 4, 2**24)
    assert chain(question, 24).bound() == 24
    chain(question, 25).refuses("more queries than it has points")


def test_the_longest_run_may_be_in_any_batch(monkeypatch):
    monkeypatch.setattr(adaptive_tree, "BATCH", 1)
    nodes = packed_array([[1, 0], [0, 0], [0, 1]])
    assert Use(table([[0, 0], [1, 0], [1, 1]]), "upper", "decision-tree", nodes=nodes).bound() == 2


def test_the_weights_of_answers_are_odd_powers():
    for arity, asked in itertools.product([2, 3, 4], [1, 70]):
        base = {2: 3, 3: 3, 4: 5}[arity]
        assert adaptive_tree.answer_weight(asked, arity) == base**asked % 2**64


def test_must_ask_counts_the_terms_of_its_indicators():
    question = MinQueries(av.Family(3), adaptive=True)
    use = Use(question, "lower", "must-ask", centre=[], points=["001"], further=["011"])
    assert limits(use.bound)["bits in the indicators' terms"] == (3 * (4 + 2), 2**22)


@pytest.mark.parametrize(
    ("terms", "lower", "upper"),
    [(0, 0, 7), (1, 7, 7), (2, 7, 12), (3, 22, 26), (4, 26, 26), (5, 26, 45), (7, 42, 45)],
)
def test_the_closed_forms_in_six_variables(terms, lower, upper):
    question = MinQueries(av.Family(6, sparsity=terms), adaptive=True)
    assert Use(question, "lower", "must-ask-ball").bound() == lower
    assert Use(question, "upper", "flats").bound() == upper
