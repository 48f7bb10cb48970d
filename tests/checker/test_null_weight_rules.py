from itertools import combinations
from math import comb

import numpy as np
import pytest

from anova_verify.algebra.gf2 import null_space, rank
from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session, silent
from anova_verify.checker.replay import enumeration
from anova_verify.checker.replay.enumeration import LighterVector
from anova_verify.checker.replay.null_weight import elimination_cost, most_load, orbits_of
from anova_verify.checker.replay.systematic import Code, systematic
from anova_verify.checker.verify import check_text
from anova_verify.model.bits import to_strings
from anova_verify.model.errors import LimitError, Rejected
from anova_verify.model.questions import NullWeight
from anova_verify.solvers.sat import Model, decide
from scripts.benchmarks import codes
from tests.support.certificates import accepted, document, rejected, stating
from tests.support.samples_null_weight import answers

BCH = codes.bch(4, 2)  # [15, 7, 5]
SHIFT = [*range(1, 15), 0]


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
def test_a_false_bound_meets_its_vector(rule, proof):
    assert lower(BCH, rule, weight=5, **proof) == 5
    with pytest.raises(LighterVector, match="weight 5 exists") as met:
        lower(BCH, rule, weight=6, **proof)
    assert not (BCH[:, met.value.support].sum(axis=1) % 2).any()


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
    with pytest.raises(Rejected, match="matrix of checks"):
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
        assert most_load(sets, orbits_of(permutation), weight) == max(totals) // 12


@pytest.mark.parametrize(("below", "above", "bits"), [(4, 0, 0), (1, 2, 0), (1, 2, 2), (1, 1, 1)])
@pytest.mark.parametrize("r", [50, 150])
def test_a_level_meets_every_sum(monkeypatch, below, above, bits, r):
    """Plant a vector on each set of rows in turn, with a one in every window but one."""
    monkeypatch.setattr(enumeration, "BLOCK", 8)
    monkeypatch.setattr(enumeration, "level_shape", lambda *_: (below, above, bits, 10**9))
    random, k, slack = np.random.default_rng(r), 8, 3
    for case, rows in enumerate(combinations(range(k), 4)):
        parity = random.integers(2, size=(k, r), dtype=np.uint8)
        parity[rows[0]] ^= np.bitwise_xor.reduce(parity[list(rows)])
        parity[rows[0], np.delete(np.arange(slack + 1), case % 4) * max(bits, 1)] ^= 1
        code = Code(np.arange(k), k + np.arange(r), parity)
        with pytest.raises(LighterVector) as met:
            enumeration.scan_level(Session(), code, 4, 4 + slack)
        assert met.value.support == code.support(rows)
        parity[rows[0], -1] ^= 1
        enumeration.scan_level(Session(), code, 4, 4 + slack)


@pytest.mark.parametrize("shape", [(3, 0, 0), (2, 2, 0), (1, 2, 13)])
def test_a_split_that_would_miss_sums_is_refused(monkeypatch, shape):
    code = Code(np.arange(8), np.arange(8, 78), codes.dense(70, 62, np.random.default_rng(0)))
    monkeypatch.setattr(enumeration, "level_shape", lambda *_: (*shape, 0))
    with pytest.raises(Rejected, match="cannot be split"):
        enumeration.scan_level(Session(), code, 4, 8)


@pytest.mark.parametrize("rule", ["information-sets", "column-sums", "clusters"])
def test_a_dropped_job_is_noticed(monkeypatch, rule):
    monkeypatch.setattr(enumeration, "BLOCK", 8)
    session = Session(mapper=lambda function, items, threads: [0, *map(function, items[1:])])
    with pytest.raises(Rejected, match="enumeration covered"):
        session.lower(question_of(BCH), Field({"rule": rule, "weight": 5, "sets": one_set(4)}))


def test_a_tiny_question_cannot_ask_for_a_huge_formula():
    with pytest.raises(LimitError, match="rows and columns to encode"):
        light_vector(NullWeight(2**16 + 1, (), True), 2, silent)


def test_weights_past_255_do_not_wrap(monkeypatch):
    monkeypatch.setattr(enumeration, "BLOCK", 8)
    simplex = np.repeat(codes.reed_muller(2, 4)[1:], 40, axis=1)
    assert lower(simplex, "information-sets", True, weight=320, sets=one_set(4)) == 320
    with pytest.raises(LighterVector, match="weight 320"):
        lower(simplex, "information-sets", True, weight=321, sets=one_set(4))


@pytest.mark.parametrize("weight", range(1, 8))
@pytest.mark.parametrize("rule", ["column-sums", "clusters"])
def test_a_lone_vector_is_met_in_any_slice(monkeypatch, rule, weight):
    monkeypatch.setattr(enumeration, "BLOCK", 32)
    monkeypatch.setattr(enumeration, "PIECE", 1000)
    random = np.random.default_rng(weight)
    for _ in range(8):
        matrix = (random.random((90, 11)) < 0.3).astype(np.uint8)
        matrix[: random.integers(80)] = 0
        matrix = np.vstack([matrix, codes.dense(11, -20, random)])
        planted = random.choice(11, weight, replace=False)
        matrix[:, planted[0]] = matrix[:, planted[1:]].sum(axis=1) % 2
        assert lower(matrix, rule, weight=weight) == weight
        with pytest.raises(LighterVector) as met:
            lower(matrix, rule, weight=weight + 1)
        assert met.value.support == sorted(planted)


def test_tables_hold_each_subset_once():
    table = enumeration.sums(enumeration.table_of(np.eye(9, dtype=np.uint8)), 4)[0].tolist()
    assert len(set(table)) == len(table) == comb(9, 4)
    assert table == [sum(1 << i for i in enumeration.subset(p, 4)) for p in range(len(table))]


@pytest.mark.parametrize(("generator", "weight"), [(False, 5), (True, 4)])
def test_the_formula_turns_at_the_least_weight(generator, weight):
    for below in (weight, weight + 1):
        formula, _ = light_vector(question_of(BCH, generator), below, silent)
        assert isinstance(decide(formula), Model) == (below > weight)


@pytest.mark.parametrize("rule", ["information-sets", "column-sums", "clusters"])
def test_hopeless_work_is_refused(rule):
    matrix = codes.dense(300, 150, np.random.default_rng(0))
    with pytest.raises(LimitError, match="checking work"):
        lower(matrix, rule, weight=30, sets=one_set(29))


@pytest.mark.parametrize("weight", [3, 4])
def test_column_sums_meet_a_vector_among_many_slices(monkeypatch, weight):
    monkeypatch.setattr(enumeration, "BLOCK", 8)
    random = np.random.default_rng(weight)
    for _ in range(6):
        matrix = codes.dense(300, 250, random)
        planted = random.choice(300, weight, replace=False)
        matrix[:, planted[0]] = matrix[:, planted[1:]].sum(axis=1) % 2
        with pytest.raises(LighterVector) as met:
            lower(matrix, "column-sums", weight=weight + 1)
        assert met.value.support == sorted(planted)


def test_uneven_windows_fall_back_to_every_pair(monkeypatch):
    monkeypatch.setattr(enumeration, "level_shape", lambda *_: (1, 2, 6, 0))
    monkeypatch.setattr(enumeration, "MAX_TABLE", 70)
    parity = np.hstack(
        [np.zeros((10, 12), np.uint8), codes.dense(40, 30, np.random.default_rng(0))]
    )
    code = Code(np.arange(10), np.arange(10, 62), parity)
    enumeration.scan_level(Session(), code, 4, 5)
    parity[0] = parity[3] ^ parity[5] ^ parity[9]
    with pytest.raises(LighterVector, match=r"\[0, 3, 5, 9\]"):
        enumeration.scan_level(Session(), code, 4, 5)


def test_tables_keep_to_their_limit(monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_TABLE", 20)
    assert enumeration.sums(np.zeros((2, 5), np.uint64), 2).size == 20
    assert enumeration.buckets(np.zeros(10, int), 8).size == 80
    assert enumeration.Clusters(np.tri(4, 5, 1, np.uint8), np.arange(5), 64).members.size == 20
    for build in [
        lambda: enumeration.sums(np.zeros((2, 6), np.uint64), 2),
        lambda: enumeration.buckets(np.zeros(9, int), 9),
        lambda: enumeration.Clusters(np.tri(5, 5, 0, np.uint8), np.arange(5), 3),
        lambda: enumeration.Clusters(np.tri(4, 5, 1, np.uint8), np.arange(5), 65),
        lambda: lower(codes.dense(21, 1, np.random.default_rng(0)), "column-sums", weight=3),
    ]:
        with pytest.raises(LimitError):
            build()


def test_sets_and_depths_keep_to_their_limits():
    assert lower(BCH, "information-sets", weight=1, sets=one_set(0) * 64) == 1
    with pytest.raises(LimitError, match="information sets: 65"):
        lower(BCH, "information-sets", weight=1, sets=one_set(0) * 65)
    with pytest.raises(LimitError, match="information sets: 8, and the limit is 7"):
        lower(np.zeros((1, 2**21), np.uint8), "information-sets", weight=1, sets=one_set(0) * 8)
    with pytest.raises(LimitError, match="columns in a sum: 65"):
        lower(np.ones((1, 131)), "column-sums", generator=True, weight=130)
    for weight, depth in [(5, 5), (5, -1), (15, 8), (0, 0), (16, 7)]:
        with pytest.raises(Rejected, match="must be from"):
            lower(BCH, "information-sets", weight=weight, sets=one_set(depth))


@pytest.mark.parametrize(
    ("rule", "proof"),
    [("zero-dimension", {}), ("null-weight-lrat", {"weight": 1, "refutation": {}})],
)
def test_work_is_announced(monkeypatch, rule, proof):
    monkeypatch.setattr("anova_verify.checker.core.session.MAX_WORK", 1000)
    with pytest.raises(LimitError, match="checking work"):
        lower(np.eye(3), rule, **proof)


def test_the_work_on_an_automorphism_is_announced(monkeypatch):
    monkeypatch.setattr(
        "anova_verify.checker.core.session.MAX_WORK", 2 * elimination_cost(*BCH.shape)
    )
    assert lower(BCH, "information-sets", weight=1, sets=one_set(0)) == 1
    with pytest.raises(LimitError, match="checking work"):
        lower(BCH, "information-sets", weight=1, sets=one_set(0), automorphism=SHIFT)


@pytest.mark.parametrize("size", range(1, 6))
def test_every_level_up_to_the_depth_is_scanned(size):
    """The only light vector is the sum of the first `size` rows."""
    parity = codes.dense(60, 55, np.random.default_rng(size))
    parity[0] = parity[1:size].sum(axis=0) % 2
    matrix = np.hstack([np.eye(5, dtype=np.uint8), parity])
    with pytest.raises(LighterVector) as met:
        lower(matrix, "information-sets", True, weight=size + 1, sets=one_set(size, range(5)))
    assert met.value.support == list(range(size))


def test_a_nonzero_vector_weighs_one_and_no_more():
    question, proof = NullWeight(2, ("10",)), {"rule": "nonzero"}
    bounds = {"status": "unknown", "lower": 1, "upper": None}
    assert accepted(stating(question, bounds, lower=proof)).lower == 1
    rejected(stating(question, bounds | {"lower": 2}, lower=proof), "the evidence proves 1")
