"""The rules on linear codes, against brute force and against codes that are known to exist."""

import copy
from contextlib import suppress
from itertools import combinations, product
from math import comb

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session
from anova_verify.checker.theorems.linear_codes import krawtchouk
from anova_verify.checker.verify import rejecting
from anova_verify.model.no_code import NoCode
from anova_verify.model.questions import MinQueries
from anova_verify.search.linear_codes.classification import Classification
from anova_verify.search.linear_codes.delsarte import by_weights
from anova_verify.search.work import Work
from tests.support.certificates import accepted, document, rejected, stating
from tests.support.one_shot import has_code
from tests.support.samples_one_shot import by_dual, classified, no_code, with_halves

SMALL = [
    (n, k, d) for n, k, d in product(range(5, 12), range(1, 8), (3, 4, 5, 6)) if 0 < n - k <= 7
]


def proves(question, proof):
    with suppress(av.Rejected), rejecting():
        Session().proved(question, Field(proof))
        return True
    return False


def claiming(parameters, proof):
    return stating(NoCode(*parameters), {"status": "proved"}, proved=proof)


def test_krawtchouk_numbers_are_their_sums():
    for w, j in product(range(10), repeat=2):
        terms = ((-1) ** i * comb(w, i) * comb(9 - w, j - i) for i in range(j + 1))
        assert krawtchouk(9)[w][j] == sum(terms)


def test_each_method_agrees_with_brute_force_and_no_proof_fits_a_code_that_exists():
    existing = [NoCode(*parameters) for parameters in SMALL if has_code(*parameters)]
    for question in (NoCode(*parameters) for parameters in SMALL):
        for proof in classified(question, Work()), by_weights(question, Work()):
            assert (proof is None) == (question in existing), question
            if proof:
                assert proves(question, proof)
                near = (other for other in existing if abs(other.length - question.length) < 2)
                assert not any(proves(other, proof) for other in near)


def dual_distances(length, dimension):
    """Those of all even codes of distance 4, from every systematic matrix of checks."""
    checks = length - dimension
    odd = [v for v in range(1 << checks) if v.bit_count() % 2 and v.bit_count() > 1]
    found = set()
    for extra in combinations(odd, dimension):
        weights = (
            row.bit_count() + sum((row & v).bit_count() % 2 for v in extra)
            for row in range(1, 1 << checks)
        )
        found.add(min(weights))
    return found


@pytest.mark.parametrize(
    ("length", "dimension"), [(7, 2), (7, 3), (8, 4), (9, 4), (11, 6), (13, 8)]
)
def test_a_dual_distance_is_ruled_out_only_if_no_code_has_it(length, dimension):
    possible, proofs = dual_distances(length, dimension), []
    for weight in range(1, max(possible) + 1):
        question = NoCode(length, dimension, 4, weight)
        proof = classified(question, Work())
        if weight <= min(possible) or weight in possible:
            assert (proof is None) == (weight in possible)
        if proof:
            assert proves(question, proof)
            proofs.append(proof)
    for proof, weight in product(proofs, [None, *possible]):
        assert not proves(NoCode(length, dimension, 4, weight), proof)


@pytest.mark.parametrize("parameters", [(17, 9, 5), (23, 14, 5), (24, 12, 8), (24, 7, 10)])
def test_a_classification_meets_the_best_known_codes(parameters):
    classification = Classification(question := NoCode(*parameters))
    assert classification.run(Work()) is None
    checks = classification.columns >> np.arange(classification.redundancy)[:, None] & 1
    assert (checks.shape[1], av.null_weight(checks).upper) == question.even[::2]


@pytest.fixture(scope="module")
def steps():
    return classified(NoCode(18, 10, 5), Work())["steps"]


def test_the_steps_close_the_first_case_exactly(steps):
    assert proves(NoCode(18, 10, 5), {"rule": "classification", "steps": steps})
    rejected(claiming((18, 10, 5), {"rule": "classification", "steps": steps[:-1]}), "not closed")
    rejected(claiming((18, 10, 5), {"rule": "classification", "steps": steps * 2}), "already")
    rejected(claiming((18, 10, 5), {"rule": "classification", "steps": steps[-1:]}), "are live")


@pytest.mark.parametrize(
    ("key", "place", "value", "reason"),
    [
        ("like", 0, 1, "expected live vectors"),
        ("like", 1, -1, "no such closed case"),
        ("like", 1, 999, "no such closed case"),
        ("like", 2, -1, "no such column"),
        ("like", slice(2, 4), 0, "onto the other"),
        ("symmetries", slice(0, 2), 0, "onto the other"),
        ("symmetries", 0, 9, "no such column"),
    ],
)
def test_a_false_map_is_rejected(steps, key, place, value, reason):
    changed = copy.deepcopy(steps)
    step = next(step for step in changed if key in step)
    numbers = Field(step[key]).array().copy()
    numbers[place] = value
    step[key] = packed_array(numbers)
    rejected(claiming((18, 10, 5), {"rule": "classification", "steps": changed}), reason)


def test_a_map_must_keep_the_dual_word():
    def exchanging(places):
        steps = [{"symmetries": packed_array(places)}]
        return claiming((8, 4, 4, 4), {"rule": "classification", "steps": steps})

    rejected(exchanging([1, 0, 2, 3]), "a case is not closed")
    rejected(exchanging([3, 1, 2, 0]), "keep the inner vectors")


def test_a_negative_multiplier_needs_its_lemma():
    for data, lemmas in [
        (document(no_code(12, 5, 5)), "shortened"),
        (document(by_dual(12, 5, 5)), "dual_distances"),
    ]:
        assert accepted(data).status == "proved"
        data["evidence"]["proved"][lemmas] = []
        rejected(data, "must be from 0")


def test_a_residual_code_rules_out_its_weight_alone():
    data = document(no_code(25, 6, 12))
    assert accepted(data).status == "proved"
    lemma = data["evidence"]["proved"]["residuals"].pop()
    rejected(data, "the sum is not negative")
    data["evidence"]["proved"]["residuals"].append(lemma | {"weight": 24})
    rejected(data, "must be from 12 to 23")


@pytest.mark.parametrize(
    ("errors", "claim", "least"),
    [(0, {"rule": "null-code", "length": 7}, 6), (3, {"rule": "answer-code"}, 14)],
)
def test_a_code_bounds_the_queries(errors, claim, least):
    question = MinQueries(av.Family(6, degree=1, sparsity=2), errors=errors)

    def bounded(lower, question=question):
        proof = claim | {"queries": lower - 1, "proof": {"rule": "griesmer"}}
        return stating(question, {"status": "unknown", "lower": lower, "upper": None}, lower=proof)

    assert accepted(bounded(least)).lower == least
    rejected(bounded(least + 1), "Griesmer's bound allows")
    rejected(bounded(least, MinQueries(question.family, adaptive=True)), "does not handle")


def test_halves_do_not_lose_a_set():
    data = document(with_halves())
    proof = data["evidence"]["lower"]
    proof["queries"], data["answer"]["lower"] = 7, 8
    assert accepted(data).lower == 8
    proof["queries"], data["answer"]["lower"] = 8, 9
    rejected(data, "need only 8 queries")
    proof["variables"] = [0]
    rejected(data, "in two variables")
