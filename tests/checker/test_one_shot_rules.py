"""Each one-shot rule accepts a true statement and rejects its false twin."""

import math
from dataclasses import replace

import pytest

from anova_verify.checker.core.encodings.min_queries import query_matrix
from anova_verify.checker.core.rules.one_shot import usable_points
from anova_verify.checker.core.symmetry import exchange, is_symmetry
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.checker.replay.one_shot import subfamily
from anova_verify.checker.theorems.one_shot import compressed_bound, counting_bound, griesmer_bound
from anova_verify.learners.boolean import plan_size
from anova_verify.model.errors import LimitError
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from tests.support import cnf
from tests.support.certificates import accepted, document, rejected, stating
from tests.support.one_shot import answers_at, least_set, random_question
from tests.support.samples_one_shot import CUBE, PAIRS, by_columns, by_formula, by_rule

UPPER = ["query-set", "monomial-points", "ball", "compressed-ball"]
ONE_SHOT = ["griesmer", "forced-ball", "forced-points", "dual-weights"]
ONE_SHOT += ["column-search", "code-search", "query-matrix"]
BOTH = ["counting", "indistinguishable", "rare-term"]


def half(rule):
    """A certificate that holds this rule's proof alone, and that proof."""
    data, side = document(by_rule()[rule]), "upper" if rule in UPPER else "lower"
    proof = data["evidence"][side]
    assert proof["rule"] == rule
    if data["answer"]["status"] != "impossible":
        data["evidence"] = {side: proof}
        data["answer"] = {
            "status": "unknown",
            "lower": 0,
            "upper": None,
            side: data["answer"][side],
        }
    assert rule in accepted(data).rules
    return data, proof


def claiming(question, lower, **proof):
    return stating(question, {"status": "unknown", "lower": lower, "upper": None}, lower=proof)


@pytest.mark.parametrize("rule", UPPER + ONE_SHOT + BOTH)
def test_a_bound_is_exactly_what_the_rule_proves(rule):
    data, _ = half(rule)
    if data["answer"]["status"] == "impossible":
        data["answer"] = {"status": "unknown", "lower": 99, "upper": None}
    else:
        data["answer"]["upper" if rule in UPPER else "lower"] += -1 if rule in UPPER else 1
    rejected(data, "answer")


@pytest.mark.parametrize("rule", ONE_SHOT)
def test_one_shot_rules_refuse_adaptive_questions(rule):
    data, _ = half(rule)
    data["question"] |= {"adaptive": True, "errors": 0}
    rejected(data, "does not handle `adaptive`")


@pytest.mark.parametrize("rule", UPPER[1:])
@pytest.mark.parametrize("change", [{"errors": 1}, {"allowed": []}])
def test_formulas_refuse_restrictions(rule, change):
    data, _ = half(rule)
    data["question"] |= change
    rejected(data, f"does not handle `{next(iter(change))}`")


@pytest.mark.parametrize(
    ("rule", "change", "reason"),
    [
        ("query-set", {"allowed": ["0000"]}, "not allowed"),
        ("query-set", {"errors": 1}, "not often enough"),
        ("forced-ball", {"family": {"d": 4, "degree": 3, "sparsity": 2}}, "not allowed"),
        ("forced-points", {"family": {"d": 3, "sparsity": 1}}, "a difference of members"),
        ("forced-points", {"family": {"d": 3, "degree": 2}}, "a difference of members"),
        ("forced-points", {"family": {"d": 4, "sparsity": 2}}, "has over 1 points"),
        ("indistinguishable", {"allowed": None}, "differ on"),
        ("rare-term", {"errors": 0}, "more than 0 points"),
        ("rare-term", {"family": {"d": 4, "degree": 2}}, "more than 2 points"),
        ("rare-term", {"family": {"d": 3, "degree": 1}}, "a member with one term"),
        ("rare-term", {"family": {"d": 3, "sparsity": 0}}, "a member with one term"),
        ("compressed-ball", {"family": {"d": 4, "degree": 2, "sparsity": 1}}, "fewer than half"),
        ("compressed-ball", {"family": {"d": 4, "degree": 0}}, "fewer than half"),
        ("dual-weights", {"errors": 0}, "the weights prove"),
        ("column-search", {"family": {"d": 4, "degree": 2, "sparsity": 1}}, "need only"),
        ("query-matrix", {"family": {"d": 18, "sparsity": 0}}, "a nonzero member"),
        ("query-matrix", {"allowed": ["0000"]}, "from 1 to 1"),
    ],
)
def test_a_changed_question_is_rejected(rule, change, reason):
    data, _ = half(rule)
    data["question"] |= change
    rejected(data, reason)


@pytest.mark.parametrize(
    ("rule", "change", "reason"),
    [
        ("query-set", {"points": ["0000", "0000"]}, "listed twice"),
        ("forced-points", {"differences": [[]]}, "a difference of members"),
        ("forced-points", {"differences": [[[0, 1, 2]], [[0]]]}, "has over 1 points"),
        ("rare-term", {"terms": [[0, 1], [0, 2]]}, "a member with one term"),
        ("rare-term", {"terms": []}, "a member with one term"),
        ("dual-weights", {"scale": 0}, "from 1 to 1,048,576"),
        ("dual-weights", {"differences": [[[0], [0, 1, 2]]]}, "a difference of members"),
        ("column-search", {"variables": [0, 1, 2, 4]}, "from 0 to 3"),
        ("column-search", {"variables": [0, 1, 2, -1]}, "from 0 to 3"),
        ("column-search", {"variables": []}, "distinct variables"),
        ("column-search", {"queries": 0}, "at least 1"),
        ("code-search", {"queries": 0}, "at least 1"),
        ("query-matrix", {"queries": 17}, "from 1 to 16"),
        ("query-matrix", {"swaps": [[0, 1, 2]]}, "no symmetry"),
        ("column-search", {"variables": [0, 1, 2, 2]}, "distinct variables"),
        ("column-search", {"queries": 8}, "need only 8 queries"),
        ("code-search", {"queries": 6}, "need only 6 queries"),
        ("query-matrix", {"swaps": [[0, 1]]}, "no symmetry"),
        ("query-matrix", {"swaps": [[0]]}, "no symmetry"),
    ],
)
def test_a_changed_proof_is_rejected(rule, change, reason):
    data, proof = half(rule)
    proof |= change
    rejected(data, reason)


def test_a_branching_tree_must_be_whole_and_its_weights_positive():
    """x0, x1 and their sum each hold two of three points, so the LP gives 3/2 and a split 2."""
    question = MinQueries(Family(2, degree=1, sparsity=1))
    asked, unasked = {"rows": [1], "weights": [1]}, {"rows": [0, 2], "weights": [1, 1]}

    def tree(*nodes, bound=2):
        rows = [[[0]], [[1]], [[0], [1]]]
        proof = {"bound": bound, "scale": 1, "differences": rows, "tree": list(nodes)}
        return claiming(question, bound, rule="dual-weights", **proof)

    assert accepted(tree({"point": 1}, asked, unasked)).lower == 2
    rejected(tree({"point": 1}, asked, unasked, bound=3), "the weights prove 2, not 3")
    rejected(tree({"point": 1}, unasked, asked), "the weights prove 1, not 2")
    rejected(tree({"point": 1}, asked), "a branch of the tree is missing")
    rejected(tree(), "a branch of the tree is missing")
    rejected(tree({"point": 1}, asked, unasked, asked), "already complete")
    rejected(tree({"point": 1}, {"point": 1}), "cannot split")
    rejected(tree({"point": -1}), "from 0 to 3")
    rejected(tree({"rows": [0], "weights": [-1]}), "from 0 to 68,719,476,736")
    rejected(tree({"rows": [3], "weights": [1]}), "from 0 to 2")
    rejected(tree({"rows": [0, 1], "weights": [1]}), "a weight for each row")
    rejected(tree({"rows": [0] * 4, "weights": [1] * 4}), "a weight for each row")
    rejected(tree({"rows": [0, 1, 2], "weights": [1, 1, 1]}), "the weights prove 0, not 2")
    rejected(tree({"rows": [0], "weights": [9]}), "the weights prove -7, not 2")
    rejected(tree({"rows": [0], "weights": [1, 1]}), "a weight for each row")


def test_a_tree_has_a_limited_depth(monkeypatch):
    monkeypatch.setattr("anova_verify.checker.core.rules.hitting_sets.MAX_OPEN_ENTRIES", 2**19)
    nodes = [{"point": point} for point in range(1001)]
    proof = {"rule": "dual-weights", "bound": 1, "scale": 1, "differences": [], "tree": nodes}
    rejected(claiming(MinQueries(Family(10)), 1, **proof), "too many entries in the open cases")


def test_wrong_answers_set_how_many_points_are_too_few():
    def forced(count, lower):
        question = MinQueries(Family(3, degree=0), allowed=tuple(CUBE[:count]), errors=1)
        return claiming(question, lower, rule="forced-points", differences=[[[]]])

    assert accepted(forced(3, 3)).lower == 3
    rejected(forced(4, 4), "has over 3 points")
    leaf = {"scale": 1, "differences": [[[]]], "tree": [{"rows": [0], "weights": [1]}]}
    question = MinQueries(Family(3, degree=0), errors=2)
    assert accepted(claiming(question, 5, rule="dual-weights", bound=5, **leaf)).lower == 5
    rejected(claiming(question, 6, rule="dual-weights", bound=6, **leaf), "prove 5, not 6")
    proof = {"rule": "rare-term", "terms": [[]]}
    rare = stating(replace(question, errors=3), {"status": "impossible"}, lower=proof)
    rejected(rare, "more than 6 points")


def test_the_compressed_ball_has_the_size_of_a_working_set():
    for family in (
        Family(7, degree=1, sparsity=2),
        Family(127, degree=2, sparsity=1),
        Family(15, degree=1, sparsity=3),
        Family(16, degree=1, sparsity=2),
    ):
        answer = by_formula(MinQueries(family))
        assert "compressed-ball" in answer.rules and answer.upper == plan_size(family)
        assert len(set(answer.witness)) == answer.upper
        assert len(set(answers_at(family, answer.witness))) == family.size
    assert compressed_bound(Family(1000, degree=2, sparsity=5)) == 5051


def test_a_subfamily_keeps_the_monomials_inside_its_variables():
    family = Family(4, sparsity=2, monomials=[(), (1,), (1, 3), (0, 1)])
    assert subfamily(family, [3, 1]) == Family(2, sparsity=2, monomials=[(), (1,), (0, 1)])


def test_short_arguments_never_pass_brute_force():
    for question in map(random_question, range(150)):
        assert max(counting_bound(question), griesmer_bound(question)) <= least_set(question)
    # The Hamming code and the Golay code are perfect, and the simplex code meets Griesmer's bound.
    assert counting_bound(MinQueries(Family(3, degree=1), errors=1)) == 7
    assert counting_bound(MinQueries(Family(11, degree=1), errors=3)) == 23
    assert griesmer_bound(MinQueries(Family(4, degree=1), errors=3)) == 15


@pytest.mark.parametrize("rule", ["column-search", "code-search"])
def test_each_wrong_answer_adds_two_queries(rule):
    data, _ = half(rule)
    data["question"]["errors"] = 3
    data["answer"]["lower"] += 6
    assert accepted(data).lower == data["evidence"]["lower"]["queries"] + 7


def satisfiable(question, rows, swaps):
    return cnf.satisfiable(query_matrix(question, rows, swaps)[0])


def test_the_query_matrix_is_satisfiable_exactly_when_a_set_exists():
    questions = [random_question(seed) for seed in range(120)]
    questions += [replace(q, errors=0) for q in questions[:30]]
    for question in questions:
        least, d = least_set(question), question.family.d
        pairs = [(i, j) for j in range(d) for i in range(j)]
        swaps = [pair for pair in pairs if is_symmetry(question, exchange(d, *pair))]
        for rows in {least - 1, least} & set(range(1, 8)) if least < math.inf else {3}:
            assert satisfiable(question, rows, swaps) == (rows == least), question


def test_a_symmetry_keeps_both_the_monomials_and_the_points():
    path = Family(3, monomials=[(0, 1), (1, 2)])
    assert is_symmetry(MinQueries(path, allowed=("100", "001")), [2, 1, 0])
    assert not is_symmetry(MinQueries(path, allowed=("100", "011")), [2, 1, 0])
    assert not is_symmetry(MinQueries(path), [1, 0, 2])


COLUMNS = {"rule": "column-search", "queries": 13}
MATRIX = {"rule": "query-matrix", "queries": 5, "swaps": [], "refutation": {}}


@pytest.mark.parametrize(
    ("family", "proof", "what"),
    [
        (PAIRS, COLUMNS | {"variables": [0], "queries": 21}, "queries in a column"),
        (Family(65, degree=1), COLUMNS | {"variables": list(range(65))}, "columns in a column"),
        (Family(13), COLUMNS | {"variables": list(range(13))}, "monomials in a column"),
        (Family(1000), {"rule": "code-search", "queries": 5}, "columns in a column"),
        (
            Family(17),
            {"rule": "forced-points", "differences": []},
            "points to choose from: 131,072",
        ),
        (Family(16), {"rule": "forced-points", "differences": [[]] * 513}, "values of differences"),
        (Family(1000), MATRIX, "monomials"),
        (Family(5), MATRIX, "terms in a difference"),
        (Family(10, sparsity=1), MATRIX, "differences"),
        (Family(90, degree=1, sparsity=1), MATRIX | {"queries": 2**80}, "entries"),
    ],
)
def test_a_tiny_certificate_cannot_ask_for_huge_work(family, proof, what):
    rejected(claiming(MinQueries(family), 6, **proof), f"too many {what}")


def test_other_limits():
    rejected(claiming(MinQueries(PAIRS, errors=1001), 6, rule="counting"), "too many wrong answers")
    with pytest.raises(LimitError, match="too many columns to reorder"):
        ColumnSearch(Family(9, degree=2), 6, False, ["0" * 9])


@pytest.mark.parametrize("rule", ["column-search", "code-search"])
@pytest.mark.parametrize("work", [[], [0], [10**20] * 32])
def test_the_field_work_is_ignored(rule, work):
    data, proof = half(rule)
    assert "work" not in proof
    proof["work"] = work
    assert accepted(data).lower == proof["queries"] + 1
    proof["queries"] += 1
    rejected(data, "need only")


def test_allowed_points_raise_the_bound_of_the_column_search():
    light = tuple(point for point in usable_points(MinQueries(PAIRS)) if point.count("1") <= 2)
    data = document(by_columns(MinQueries(PAIRS, allowed=light), (0, 1, 2, 3)))
    assert accepted(data).lower == least_set(MinQueries(PAIRS, allowed=light)) == 6
    data["question"]["allowed"] = None
    rejected(data, "need only 5 queries")


def test_interchangeable_variables_may_have_equal_columns():
    assert satisfiable(MinQueries(Family(2, monomials=[(0, 1)])), 1, [(0, 1)])
