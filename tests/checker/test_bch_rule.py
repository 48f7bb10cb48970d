import json

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session
from anova_verify.checker.theorems.bch import remainder
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.search.null_weight.bch import bch_proof, may_be_cyclic
from anova_verify.search.null_weight.space import Space
from scripts.benchmarks import codes

HAMMING = np.uint8(np.arange(1, 8) >> np.arange(3)[:, None] & 1)
PROOF = {
    "rule": "bch",
    "weight": 3,
    "modulus": 0b1011,
    "locators": [1, 2, 3, 4, 5, 6, 7],
    "multipliers": [1, 2, 3, 4, 5, 6, 7],
}


def bound(matrix, proof, generator=False):
    question = NullWeight(matrix.shape[1], to_strings(matrix), generator)
    return Session().apply(question, "lower", Field(json.loads(json.dumps(proof)))).bound


def extended(checks, place):
    return np.vstack([np.insert(checks, place, 0, axis=1), np.ones(checks.shape[1] + 1, "u1")])


@pytest.mark.parametrize("generator", [False, True])
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"weight": 4}, "the power 2 is not zero"),
        ({"multipliers": [1] * 7}, "the power 0 is not zero"),
        ({"weight": 4, "multipliers": [0] * 7}, "from 1 to 7"),
        ({"weight": 4, "locators": [1] * 7}, "listed twice"),
        ({"locators": [1, 2, 3, 4, 5, 6, 8]}, "from 0 to 7"),
        ({"locators": [1, 2, 3]}, "for each column"),
        ({"modulus": 0b1001}, "reducible"),
        ({"modulus": 0b10101}, "reducible"),
    ],
)
def test_a_flawed_proof_is_rejected_beside_its_twin(change, reason, generator):
    matrix = null_space(HAMMING) if generator else HAMMING
    assert bound(matrix, PROOF, generator) == 3
    with pytest.raises(av.Rejected, match=reason):
        bound(matrix, PROOF | change, generator)


def test_a_larger_code_is_rejected():
    with pytest.raises(av.Rejected, match="not zero on the whole code"):
        bound(HAMMING[:2], PROOF)


@pytest.mark.parametrize("length", [7, 9, 15, 17])
def test_no_cyclic_code_is_lighter_than_its_bound(length):
    polynomials = [g for g in range(7, 2**length, 2) if not remainder(1 << length | 1, g)]
    for g in polynomials:
        row = np.uint8(g >> np.arange(length) & 1)
        rows = np.array([np.roll(row, i) for i in range(length - g.bit_length() + 1)])
        even = np.column_stack([rows, rows.sum(axis=1, dtype="u1") % 2])
        for matrix in (rows, even, even[:, ::-1]):
            proof = bch_proof(Space.of(matrix, True))
            assert 2 <= bound(matrix, proof, True) <= codes.brute_force(matrix, True)
    assert polynomials


@pytest.mark.parametrize(
    ("checks", "weight"),
    [
        (codes.bch(7, 10), 21),
        (codes.bch(8, 5), 11),
        (codes.bch(8, 5)[:, ::-1], 11),
        (codes.bch(8, 5)[:, :200], 11),
        (codes.bch(8, 5)[:, np.arange(255) * 7 % 255], 11),
        (extended(codes.bch(7, 10), 127), 22),
        (extended(codes.bch(7, 10), 0), 22),
    ],
)
def test_bch_codes_reach_their_designed_distance(checks, weight):
    answer = av.null_weight(checks, jobs=1)
    assert (answer.lower, answer.upper, answer.basis["lower"]) == (weight, weight, "theorem")
    assert av.check(answer.certificate).lower == weight


def test_a_quantum_bch_code():
    answer = av.css_distance(codes.bch(7, 4), codes.bch(7, 4), jobs=1)
    assert (answer.lower, answer.upper, "bch" in answer.rules) == (9, 9, True)


def test_other_codes_get_no_proof():
    random = np.random.default_rng(0)
    assert bch_proof(Space.of(codes.dense(63, 30, random))) is None
    assert bch_proof(Space.of(random.permutation(codes.bch(6, 5), axis=1))) is None


def test_one_word_shows_that_a_code_is_not_cyclic():
    checks = codes.bch(6, 3)
    shuffled = np.random.default_rng(0).permutation(checks, axis=1)
    for matrix, cyclic in [(checks, True), (extended(checks, 0), True), (shuffled, False)]:
        words = [np.flatnonzero(row).tolist() for row in null_space(matrix)]
        assert all(may_be_cyclic(Space.of(matrix), word) for word in words) == cyclic
