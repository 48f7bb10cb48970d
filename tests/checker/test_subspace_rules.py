"""The rules for words outside a subspace: each false statement beside its accepted twin."""

from dataclasses import replace
from math import inf

import numpy as np
import pytest

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.null_weight_reductions import extended, relaxed
from anova_verify.checker.core.session import Session, silent
from anova_verify.checker.core.words import observables_of
from anova_verify.checker.replay import clusters, column_sums, compiled, problem, sums
from anova_verify.checker.replay.information_sets import Split, scan_level
from anova_verify.checker.replay.sums import LighterVector, Tally
from anova_verify.checker.replay.systematic import Code
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import CssDistance, NullWeight
from anova_verify.model.errors import InputError, LimitError, Rejected
from anova_verify.model.sparse import Sparse
from scripts.benchmarks import codes, words
from tests.support.certificates import accepted, rejected, stating

# Shor's code. Its side Z has trivial vectors of weight 2, and words of weight 3.
HX = ("111111000", "000111111")
HZ = ((0, 1), (1, 2), (3, 4), (4, 5), (6, 7), (7, 8))
SHOR = NullWeight(9, HX, outside=HZ)
ENUMERATIONS = [
    {"rule": "clusters"},
    {"rule": "column-sums"},
    {"rule": "information-sets", "sets": [{"depth": 2, "pivots": []}]},
]


@pytest.fixture(params=[-1, np.inf], ids=["compiled", "plain"])
def both_paths(request, monkeypatch):
    monkeypatch.setattr(compiled, "INTERPRETED_STEPS", request.param)


def lower(question, rule, **proof):
    return Session().lower(question, Field({"rule": rule, **proof}))


def upper(question, support, rule="null-vector", **proof):
    return Session().upper(question, Field({"rule": rule, "support": support, **proof}))


def sums_below(weight):
    return {"rule": "column-sums", "weight": weight}


def random_question(random, length=11):
    """Its `outside` may or may not lie in the code."""
    rows, others = (random.random((random.integers(7), length)) < 0.35 for _ in range(2))
    field = ["outside", "observables"][random.integers(2)]
    generator = bool(random.integers(3) == 0)
    return NullWeight(length, to_strings(rows), generator, **{field: to_strings(others)})


@pytest.mark.parametrize(
    ("question", "word", "other", "reason"),
    [
        (SHOR, [0, 3, 6], [0, 1], "in the row space of `outside`"),
        (SHOR, [0, 3, 6], [], "in the row space of `outside`"),
        (SHOR, [0, 3, 6], [0, 3], "not in the space"),
        (NullWeight(9, HX, observables=("1" * 9,)), [0, 3, 6], [0, 1], "flips no observable"),
        (NullWeight(9, HX, syndrome="11"), [3], [0], "another syndrome"),
        (NullWeight(9, HX, syndrome="00"), [], [0], "another syndrome"),
        (NullWeight(9, HX, syndrome="10"), [0], [], "another syndrome"),
        (NullWeight(3, ("110",), True, coset="100"), [1], [0, 1], "not in the coset"),
        (NullWeight(3, ("110",), True, coset="110"), [], [0], "not in the coset"),
        (NullWeight(9, HZ), [0, 1, 2], [0, 1], "not in the space"),
        (NullWeight(3, ((0, 1),)), [2], [0], "not in the space"),
    ],
)
def test_witnesses(question, word, other, reason):
    assert upper(question, word) == len(word)
    with pytest.raises(Rejected, match=reason):
        upper(question, other)


def test_derived_observables_tell_the_words():
    random = np.random.default_rng(0)
    hx, hz = codes.toric(2)
    commuting = [SHOR, NullWeight(8, to_strings(hx), outside=to_strings(hz))]
    assert [len(observables_of(question, silent)) for question in commuting] == [1, 2]
    for question in [*commuting, *(random_question(random) for _ in range(80))]:
        derived = replace(
            question, outside=None, observables=observables_of(question, silent).rows()
        )
        assert words.weights(derived) == words.weights(question)


@pytest.mark.parametrize("proof", ENUMERATIONS, ids=lambda proof: proof["rule"])
def test_trivial_vectors_are_passed_and_words_are_met(proof, both_paths):
    assert lower(SHOR, weight=3, **proof) == 3
    deeper = {"sets": [{"depth": 3, "pivots": []}]}
    with pytest.raises(LighterVector, match="weight 3 exists"):
        lower(SHOR, weight=4, **proof | deeper)
    assert lower(replace(SHOR, count=True), weight=3, **proof | deeper).count == 27


@pytest.mark.parametrize("proof", ENUMERATIONS, ids=lambda proof: proof["rule"])
@pytest.mark.parametrize("place", [0, 63, 64, 129])
def test_an_observable_in_any_limb(proof, place, both_paths):
    observables = [()] * 130
    observables[place] = (4,)
    with pytest.raises(LighterVector, match=r"\[[35], 4\]|\[4, 5\]"):
        lower(NullWeight(9, HX, observables=observables), weight=3, **proof)


def test_rules_agree_with_brute_force_on_both_sides_of_the_value(both_paths, monkeypatch):
    monkeypatch.setattr(clusters, "TRIES_A_ROUND", 7)
    monkeypatch.setattr(clusters, "TRIES_A_PART", 20)
    monkeypatch.setattr(clusters, "MOST_PARTS", 3)
    monkeypatch.setattr(column_sums, "SLICE", -64 * 11 + 20)
    random = np.random.default_rng(1)
    for _ in range(60):
        question = random_question(random)
        if (weight := words.least_weight(question)) == inf:
            assert lower(question, "zero-dimension") == inf
            continue
        with pytest.raises(Rejected, match="not 0"):
            lower(question, "zero-dimension")
        for rule in ["column-sums", "clusters"][: 2 - question.generator]:
            counted = lower(replace(question, count=True), rule, weight=weight)
            assert (counted, counted.count) == (weight, words.lightest_count(question))
            with pytest.raises(LighterVector):
                lower(question, rule, weight=weight + 1)


def test_a_word_behind_a_trivial_vector_with_the_same_head(both_paths):
    parity, flips = np.zeros((4, 5), np.uint8), np.array([[0], [1], [0], [0]], np.uint8)
    tally = Tally(0)
    code = Code(np.arange(4), 4 + np.arange(5), parity, flips)
    scan_level(Session(), code, 2, 0, Split(9, 1, 1, 0), 0, tally)
    assert tally.words == {(0, 1), (1, 2), (1, 3)}


@pytest.mark.parametrize("generator", [False, True])
@pytest.mark.parametrize("field", ["outside", "observables"])
def test_an_automorphism_must_keep_the_subspace(field, generator):
    """The code is kept by both permutations, and its words by the first alone."""
    question = NullWeight(4, ("1100", "0011"), generator, **{field: ("1100", "0000")})
    if field == "observables":
        question = replace(question, observables=("0010",))
    proof = {"weight": 2, "sets": [{"depth": 0, "pivots": []}]}
    assert lower(question, "information-sets", automorphisms=[[1, 0, 3, 2]], **proof) == 2
    with pytest.raises(Rejected, match="no automorphism"):
        lower(question, "information-sets", automorphisms=[[1, 0, 3, 2], [2, 3, 0, 1]], **proof)


def test_counts_take_in_the_images_under_every_generator():
    hx, hz = codes.toric(4)
    question = NullWeight(32, to_strings(hx), outside=to_strings(hz), count=True)
    grid = np.arange(32).reshape(2, 4, 4)
    shifts = [np.roll(grid, 1, axis).ravel().tolist() for axis in (1, 2)]
    assert lower(question, "clusters", weight=4, automorphisms=shifts).count == 8


def test_the_answer_must_state_the_count(monkeypatch):
    question = replace(SHOR, count=True)
    evidence = {"lower": sums_below(3), "upper": {"rule": "null-vector", "support": [0, 3, 6]}}
    answer = {"status": "optimal", "lower": 3, "upper": 3}
    assert accepted(stating(question, answer | {"count": 27}, **evidence)).count == 27
    rejected(stating(question, answer | {"count": 26}, **evidence), "the evidence proves 27")
    rejected(stating(question, answer, **evidence), "expected the keys")
    rejected(stating(SHOR, answer | {"count": 27}, **evidence), "expected the keys")
    for rule in ("nonzero", "extended", "null-weight-lrat"):
        with pytest.raises(Rejected, match="does not handle `count`"):
            lower(question, rule)
    monkeypatch.setattr(sums, "MAX_COUNT", 26)
    with pytest.raises(LimitError, match="words to count"):
        lower(question, **sums_below(3))


def test_a_long_matrix_gets_its_divisor_without_elimination(monkeypatch):
    monkeypatch.setattr(problem, "SMALL", 0)
    assert problem.Problem(NullWeight(4, ((0, 1), (2, 3))), silent).divisor == 2
    assert problem.Problem(NullWeight(3, ((0, 1), (1, 2))), silent).divisor == 1


@pytest.mark.parametrize(
    "question", [NullWeight(9, HX, syndrome="11"), NullWeight(3, ("110",), True, coset="100")]
)
def test_coset_column(question):
    assert lower(question, "coset-column", proof=sums_below(2)) == 1
    with pytest.raises(LighterVector):
        lower(question, "coset-column", proof=sums_below(3))
    for rule in ("nonzero", "column-sums", "zero-dimension", "extended"):
        with pytest.raises(Rejected, match="does not handle"):
            lower(question, rule, weight=1)
    with pytest.raises(Rejected, match="no syndrome and no coset"):
        lower(NullWeight(9, HX), "coset-column", proof=sums_below(1))


def test_extended():
    assert lower(SHOR, "extended", proof=sums_below(4)) == 3
    with pytest.raises(LighterVector):
        lower(SHOR, "extended", proof=sums_below(5))
    random = np.random.default_rng(2)
    for question in (random_question(random) for _ in range(40)):
        rounded = sorted(weight + weight % 2 for weight in words.weights(question))
        assert sorted(words.weights(extended(question))) == rounded


def test_relaxation():
    ladder = NullWeight(7, ("1100001", "0110000", "0001101", "0000110"), observables=("1001000",))
    assert relaxed(ladder, Sparse.from_rows([(0, 2), (1, 3)], 4)).length == 3
    assert lower(ladder, "relaxation", sums=[[0, 2], [1, 3]], proof=sums_below(3)) == 3
    with pytest.raises(LighterVector):
        lower(ladder, "relaxation", sums=[[0, 1], [2, 3]], proof=sums_below(3))
    for sums_given, reason in [([[0, 4]], "below 4"), ([[2, 2]], "ascending"), (["1010"], "lists")]:
        with pytest.raises(Rejected, match=reason):
            lower(ladder, "relaxation", sums=sums_given, proof=sums_below(1))
    with pytest.raises(Rejected, match="no observables"):
        lower(replace(ladder, observables=None), "relaxation", sums=[], proof=sums_below(1))
    assert lower(replace(ladder, observables=()), "relaxation", sums=[]) == inf


def test_no_relaxation_raises_the_value():
    random = np.random.default_rng(3)
    for question in (random_question(random) for _ in range(120)):
        if question.observables is not None and not question.generator:
            chosen = random.integers(2, size=(3, len(question.rows)), dtype=np.uint8)
            derived = relaxed(question, Sparse.from_bits(chosen))
            assert (words.least_weight(derived) if derived else inf) <= words.least_weight(question)


def test_both_sides():
    repetition = CssDistance(3, (), ("110", "011"))
    assert lower(repetition, "both-sides", X=sums_below(3), Z=sums_below(1)) == 1
    with pytest.raises(LighterVector):
        lower(repetition, "both-sides", X=sums_below(3), Z=sums_below(2))
    with pytest.raises(Rejected, match="'Z' is missing"):
        lower(repetition, "both-sides", X=sums_below(3))
    for code in (repetition, CssDistance(3, ("110", "011"), ())):
        with pytest.raises(Rejected, match="does not exchange"):
            lower(code, "both-sides", X=sums_below(1), duality=[0, 1, 2])
    mirrored = CssDistance(4, ("1100",), ("0011",))
    assert lower(mirrored, "both-sides", X=sums_below(1), duality=[2, 3, 0, 1]) == 1


def test_logical_operator():
    repetition = CssDistance(3, (), ("110", "011"))
    assert upper(repetition, [0], "logical-operator", side="Z") == 1
    assert upper(repetition, [0, 1, 2], "logical-operator", side="X") == 3
    for support, side, reason in [
        ([0], "X", "not in"),
        ([0, 1], "Z", "row space"),
        ([0], "Y", "X or"),
    ]:
        with pytest.raises(Rejected, match=reason):
            upper(repetition, support, "logical-operator", side=side)


@pytest.mark.parametrize("row", [[1, 0], [1, 1], [-1], [3], [True], [0.0], [[0]], 1, None, "01"])
def test_rows_in_lists_are_validated(row):
    assert NullWeight(3, ["011", [0, 2], []]).matrix.lists() == [(1, 2), (0, 2), ()]
    with pytest.raises(InputError, match="row 1 must be 3 bits, or a list"):
        NullWeight(3, ["011", row])


@pytest.mark.parametrize("row", [0, 63, 64, 129])
def test_checks_that_do_not_commute_are_found_in_any_block(row):
    hx, hz = [(), (0, 1), (2, 3)], [(0, 1, 2, 3)] * 130
    assert CssDistance(5, hx, hz).length == 5
    hz[row] = (0, 1, 2, 4)
    with pytest.raises(InputError, match=f"row 2 of HX and row {row} of HZ"):
        CssDistance(5, hx, hz)


def test_sparse_arithmetic_agrees_with_numpy():
    random = np.random.default_rng(4)
    for height in range(6):
        a, b = (random.random((2, height, 5)) < 0.3).astype(np.uint8)
        x, y, order = Sparse.from_bits(a), Sparse.from_bits(b), random.permutation(5)
        assert np.array_equal(x.times(y.transposed).bits(), a @ b.T % 2)
        assert np.array_equal(x.above(y).moved(order).bits(), np.vstack([a, b])[:, order])
        assert np.array_equal(x.beside(b[:, 0]).bits(), np.hstack([a, b[:, :1]]))
        assert np.array_equal(x.failed([0, 3]), np.flatnonzero(a[:, 0] ^ a[:, 3]))
