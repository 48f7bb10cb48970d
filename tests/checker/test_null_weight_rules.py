from itertools import combinations
from math import comb

import numpy as np
import pytest

from anova_verify.algebra.gf2 import null_space, rank
from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session, silent
from anova_verify.checker.replay import clusters, column_sums, compiled, information_sets
from anova_verify.checker.replay.information_sets import Split, scan_level
from anova_verify.checker.replay.null_weight import most_load, orbits_of
from anova_verify.checker.replay.sums import LighterVector, Tally, subset, sums
from anova_verify.checker.replay.systematic import Code, systematic
from anova_verify.checker.verify import check_text
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import LimitError, Rejected
from anova_verify.solvers.sat import Model, decide
from scripts.benchmarks import codes
from tests.support.certificates import accepted, document, rejected, stating
from tests.support.samples_null_weight import answers

BCH = codes.bch(4, 2)  # [15, 7, 5]
SHIFT = [*range(1, 15), 0]


@pytest.fixture(params=[-1, np.inf], ids=["compiled", "plain"])
def both_paths(request, monkeypatch):
    monkeypatch.setattr(compiled, "INTERPRETED_STEPS", request.param)


def question_of(matrix, generator=False):
    return NullWeight(matrix.shape[1], to_strings(matrix), generator)


def lower(matrix, rule, generator=False, **proof):
    return Session().lower(question_of(matrix, generator), Field({"rule": rule, **proof}))


def one_set(depth, pivots=()):
    return [{"depth": depth, "pivots": list(pivots)}]


def test_samples_check_and_a_raised_bound_does_not():
    for answer in answers():
        assert check_text(answer.certificate.text).lower == answer.lower
        data = document(answer)
        if "weight" in data["evidence"]["lower"]:
            data["evidence"]["lower"]["weight"] += 1
            rejected(data, "weight|step|clause|hint")


def test_systematic_forms_span_the_space():
    random = np.random.default_rng(0)
    for matrix, generator in codes.small_cases(60, seed=0):
        length = matrix.shape[1]
        code = systematic(matrix, generator, random.permutation(length)[::2], silent)
        basis = np.zeros((len(code.information), length), np.uint8)
        for i, row in enumerate(basis):
            row[code.support([i])] = 1
        space = matrix if generator else null_space(matrix)
        assert len(basis) == rank(basis) == rank(space) == rank(np.vstack([basis, space]))


@pytest.mark.parametrize(
    ("rows", "divisor"),
    [
        (["1110", "0011"], 1),
        (["1111000", "0000110"], 2),
        (["10111000", "01100110"], 2),
        (["10111000", "01110100"], 4),
    ],
)
def test_divisor(rows, divisor):
    matrix = np.array([list(map(int, row)) for row in rows], np.uint8)
    assert systematic(matrix, True, [0, 1], silent).divisor(silent) == divisor


@pytest.mark.parametrize("generator", [False, True])
def test_null_vector(generator):
    question = NullWeight(4, ("1100", "0011"), generator)

    def upper(support):
        return Session().upper(question, Field({"rule": "null-vector", "support": support}))

    assert (upper([3, 2]), upper([0, 1, 2, 3])) == (2, 4)
    for support, reason in [
        ([], "is zero"),
        ([0, 0], "listed twice"),
        ([0, 1, 3], "not in the space"),
        ([0, 2], "not in the space"),
        ([0, 1, 2], "not in the space"),
        ([1], "not in the space"),
        ([0, 3], "not in the space"),
        ([-1, 2], "from 0 to 3"),
        ([3, 4], "from 0 to 3"),
    ]:
        with pytest.raises(Rejected, match=reason):
            upper(support)


def test_zero_dimension():
    assert lower(np.eye(2), "zero-dimension") == np.inf
    for matrix, generator in [(np.ones((2, 2)), False), (np.eye(2), True)]:
        with pytest.raises(Rejected, match="not 0"):
            lower(matrix, "zero-dimension", generator)


def test_depths_must_cover_the_weight():
    assert lower(BCH, "information-sets", weight=5, sets=one_set(4)) == 5
    assert lower(BCH, "information-sets", weight=5, sets=one_set(1), automorphism=SHIFT) == 5
    apart = one_set(2, range(8)) + one_set(1, range(7, 15))
    assert lower(BCH, "information-sets", weight=5, sets=apart) == 5
    for proof in [
        {"sets": one_set(3)},
        {"sets": one_set(2) * 2},
        {"sets": one_set(1, range(8)) + apart[1:]},
        {"sets": one_set(0), "automorphism": SHIFT},
    ]:
        with pytest.raises(Rejected, match="depths are too small"):
            lower(BCH, "information-sets", weight=5, **proof)
    with pytest.raises(Rejected, match="expected an information set"):
        lower(BCH, "information-sets", weight=5, sets=[])


@pytest.mark.parametrize(
    ("rule", "proof"),
    [
        ("information-sets", {"sets": one_set(4), "automorphism": SHIFT}),
        ("column-sums", {}),
        ("clusters", {}),
        ("clusters", {"automorphism": SHIFT}),
    ],
)
def test_a_false_bound_meets_its_vector(rule, proof, both_paths):
    assert lower(BCH, rule, weight=5, **proof) == 5
    with pytest.raises(LighterVector, match="weight 5 exists") as met:
        lower(BCH, rule, weight=6, **proof)
    assert not (BCH[:, met.value.counterexample].sum(axis=1) % 2).any()


@pytest.mark.parametrize("rule", ["information-sets", "clusters"])
@pytest.mark.parametrize(
    ("permutation", "reason"),
    [
        ([1, 0, *range(2, 15)], "no automorphism"),
        ([0] * 15, "listed twice"),
        (list(range(14)), "all the columns"),
    ],
)
def test_false_symmetry(rule, permutation, reason):
    with pytest.raises(Rejected, match=reason):
        lower(BCH, rule, weight=5, sets=one_set(4), automorphism=permutation)


def test_clusters_refuse_generators():
    with pytest.raises(Rejected, match="does not handle `generator`"):
        lower(np.ones((1, 2)), "clusters", generator=True, weight=2)


def test_load_is_the_largest_mean_over_the_shifts():
    permutation = np.array([1, 2, 0, 4, 5, 6, 3, 7])
    sets, powers = [np.array([0, 3, 4]), np.array([0, 5, 7])], [np.arange(8)]
    while len(powers) < 12:
        powers.append(permutation[powers[-1]])
    for weight in range(1, 9):
        totals = [
            sum(np.isin(np.array(powers)[:, vector], chosen).sum() for chosen in sets)
            for vector in combinations(range(8), weight)
        ]
        assert most_load(sets, orbits_of([permutation], 8), weight) == max(totals) // 12


@pytest.mark.parametrize("tail", range(4))
@pytest.mark.parametrize(("r", "windows", "width"), [(50, 1, 0), (64, 4, 2), (150, 4, 5)])
def test_a_level_meets_every_sum(monkeypatch, both_paths, tail, r, windows, width):
    """Plant a vector on each set of rows in turn, with a one in every window but one."""
    monkeypatch.setattr(information_sets, "STEPS_A_PIECE", 1)
    random, k, slack, split = np.random.default_rng(r), 7, 3, Split(9, tail, windows, width)
    for case, rows in enumerate(combinations(range(k), 4)):
        parity = random.integers(2, size=(k, r), dtype=np.uint8)
        parity[rows[0]] ^= np.bitwise_xor.reduce(parity[list(rows)])
        parity[rows[0], np.delete(np.arange(slack + 1), case % 4) * max(width, 1)] ^= 1
        code = Code(np.arange(k), k + np.arange(r), parity)
        with pytest.raises(LighterVector) as met:
            scan_level(Session(), code, 4, slack, split, 0, Tally(99))
        assert met.value.counterexample == code.support(rows)
        parity[rows[0], -1] ^= 1
        scan_level(Session(), code, 4, slack, split, 0, Tally(99))


def test_a_tiny_question_cannot_ask_for_a_huge_formula():
    with pytest.raises(LimitError, match="rows and columns to encode"):
        light_vector(NullWeight(2**16 + 1, (), True), 2, silent)


def test_weights_past_255_do_not_wrap(both_paths):
    simplex = np.repeat(codes.reed_muller(2, 4)[1:], 40, axis=1)
    assert lower(simplex, "information-sets", True, weight=320, sets=one_set(4)) == 320
    with pytest.raises(LighterVector, match="weight 320"):
        lower(simplex, "information-sets", True, weight=321, sets=one_set(4))


@pytest.mark.parametrize("weight", range(1, 8))
@pytest.mark.parametrize("rule", ["column-sums", "clusters"])
def test_a_lone_vector_is_met_in_any_round(monkeypatch, both_paths, rule, weight):
    monkeypatch.setattr(clusters, "TRIES_A_ROUND", 3)
    monkeypatch.setattr(clusters, "TRIES_A_PART", 50)
    monkeypatch.setattr(clusters, "MOST_PARTS", 3)
    random = np.random.default_rng(weight)
    for _ in range(4):
        matrix = (random.random((90, 11)) < 0.3).astype(np.uint8)
        matrix[: random.integers(80)] = 0
        matrix = np.vstack([matrix, codes.dense(11, -20, random)])
        planted = random.choice(11, weight, replace=False)
        matrix[:, planted[0]] = matrix[:, planted[1:]].sum(axis=1) % 2
        assert lower(matrix, rule, weight=weight) == weight
        with pytest.raises(LighterVector) as met:
            lower(matrix, rule, weight=weight + 1)
        assert met.value.counterexample == sorted(planted)


def test_tables_hold_each_subset_once():
    table = sums(2 ** np.arange(9)[None], 4)[0].tolist()
    assert table == sorted(sum(1 << i for i in four) for four in combinations(range(9), 4))
    assert table == [sum(1 << i for i in subset(place, 4, 9)) for place in range(comb(9, 4))]


@pytest.mark.parametrize(("generator", "weight"), [(False, 5), (True, 4)])
def test_the_formula_turns_at_the_least_weight(generator, weight):
    for below in (weight, weight + 1):
        formula, _ = light_vector(question_of(BCH, generator), below, silent)
        assert isinstance(decide(formula), Model) == (below > weight)


@pytest.mark.parametrize("rule", ["information-sets", "column-sums", "clusters"])
def test_hopeless_work_is_refused(rule):
    matrix = codes.dense(300, 150, np.random.default_rng(0))
    with pytest.raises(LimitError, match="too many (patterns|sums|ways)"):
        lower(matrix, rule, weight=30, sets=one_set(29))


@pytest.mark.parametrize("weight", [3, 4])
def test_column_sums_meet_a_vector_among_many_slices(monkeypatch, both_paths, weight):
    monkeypatch.setattr(column_sums, "SLICE", 0)
    random = np.random.default_rng(weight)
    for _ in range(6):
        matrix = codes.dense(300, 250, random)
        planted = random.choice(300, weight, replace=False)
        matrix[:, planted[0]] = matrix[:, planted[1:]].sum(axis=1) % 2
        with pytest.raises(LighterVector) as met:
            lower(matrix, "column-sums", weight=weight + 1)
        assert met.value.counterexample == sorted(planted)


def test_equal_hashes_alone_reject_nothing(monkeypatch):
    whole = column_sums.hash_columns
    monkeypatch.setattr(column_sums, "hash_columns", lambda *given: whole(*given) & 31)
    assert lower(BCH, "column-sums", weight=5) == 5
    with pytest.raises(LighterVector, match="weight 5 exists"):
        lower(BCH, "column-sums", weight=6)


def test_sets_and_depths_keep_to_their_limits():
    assert lower(BCH, "information-sets", weight=1, sets=one_set(0) * 64) == 1
    with pytest.raises(LimitError, match="information sets: 65"):
        lower(BCH, "information-sets", weight=1, sets=one_set(0) * 65)
    with pytest.raises(LimitError, match="information sets: 8, and the limit is 7"):
        lower(np.zeros((1, 2**21), np.uint8), "information-sets", weight=1, sets=one_set(0) * 8)
    chain = np.eye(69, 70) + np.eye(69, 70, 1)
    assert lower(chain, "clusters", weight=65) == 65
    with pytest.raises(LimitError, match="columns in a cluster: 66"):
        lower(chain, "clusters", weight=67)
    for weight, depth in [(5, 5), (5, -1), (15, 8), (0, 0), (16, 7)]:
        with pytest.raises(Rejected, match="must be from"):
            lower(BCH, "information-sets", weight=weight, sets=one_set(depth))


@pytest.mark.parametrize("size", range(1, 6))
def test_every_level_up_to_the_depth_is_scanned(size):
    """The only light vector is the sum of the first `size` rows."""
    parity = codes.dense(60, 55, np.random.default_rng(size))
    parity[0] = parity[1:size].sum(axis=0) % 2
    matrix = np.hstack([np.eye(5, dtype=np.uint8), parity])
    with pytest.raises(LighterVector) as met:
        lower(matrix, "information-sets", True, weight=size + 1, sets=one_set(size, range(5)))
    assert met.value.counterexample == list(range(size))


def test_a_nonzero_vector_weighs_one_and_no_more():
    question, proof = NullWeight(2, ("10",)), {"rule": "nonzero"}
    bounds = {"status": "unknown", "lower": 1, "upper": None}
    assert accepted(stating(question, bounds, lower=proof)).lower == 1
    rejected(stating(question, bounds | {"lower": 2}, lower=proof), "the evidence proves 1")


def test_a_cluster_may_fail_far_more_checks_than_a_column_has():
    """Five checks join every two of six columns, so half of the one word fails 45 checks."""
    pairs = [np.bincount(pair, minlength=6) for pair in combinations(range(6), 2)]
    question = NullWeight(6, to_strings(np.array(pairs * 5)), count=True)
    assert Session().lower(question, Field({"rule": "clusters", "weight": 6})).count == 1


@pytest.mark.parametrize(
    ("sizes", "weight", "ways"),
    [([0, 7, 9], 3, 1), ([0, 7, 9], 7, 6 * 5), ([0, 3, 9], 9, 2), ([1, 9], 9, 1), ([], 9, 1)],
)
def test_the_ways_to_grow_a_cluster_come_from_its_lightest_check(monkeypatch, sizes, weight, ways):
    monkeypatch.setattr(clusters, "MAX_GROWTHS", 0)
    matrix = np.arange(9) < np.array(sizes)[:, None]
    with pytest.raises(LimitError, match=f"ways to grow a cluster: {ways},"):
        lower(matrix, "clusters", weight=weight)


def test_one_nonzero_generator_is_a_word():
    assert lower(np.zeros((1, 2)), "zero-dimension", True) == np.inf
    with pytest.raises(Rejected, match="not 0"):
        lower(np.ones((1, 2)), "zero-dimension", True)


def test_words_are_counted_only_if_the_question_asks():
    upper, answer = {"rule": "null-vector", "support": [0, 1]}, {"status": "optimal"}
    evidence = {"lower": {"rule": "column-sums", "weight": 2}, "upper": upper}
    data = stating(NullWeight(2, ("11",)), answer | {"lower": 2, "upper": 2}, **evidence)
    assert accepted(data).count is None
