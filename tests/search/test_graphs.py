"""Codes in which no column has more than two ones, where a lightest word is a cycle."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import anova_verify as av
from anova_verify.checker.verify import check_text
from anova_verify.search.null_weight import goals, hunt
from scripts.benchmarks import codes, words
from tests.support.graphs import graph_questions, question_of


def matrix_of(question):
    return words.written_out(question.rows, question.length)


def test_against_brute_force():
    for number, question in enumerate(graph_questions(150, seed=3)):
        given = {}
        if question.observables:
            given = {"observables": question.observables}
        elif question.outside and not question.overlap:
            given = {"outside": question.outside}
        elif number % 2:
            given = {"syndrome": "11".ljust(len(question.rows), "0")}
        answer = av.null_weight(matrix_of(question), jobs=1, **given)
        least = words.least_weight(
            replace(question, **{"outside": None, "observables": None} | given)
        )
        assert answer.lower == answer.upper == (None if least == np.inf else least)


@pytest.mark.parametrize("code", [codes.toric, codes.planar])
def test_a_shuffled_surface_code_needs_no_hunt_and_no_symmetry(code, monkeypatch):
    monkeypatch.setattr(hunt.Hunter, "lighter", lambda *_: pytest.fail("it hunted"))
    monkeypatch.setattr(goals, "exchange", lambda *_: pytest.fail("it sought a duality"))
    hx, hz = code(31)
    order = np.random.default_rng(0).permutation(hx.shape[1])
    answer = av.css_distance(hx[:, order], hz[:, order], jobs=1)
    assert (answer.status, answer.lower) == ("optimal", 31)
    assert "cycles" in answer.rules and check_text(answer.certificate.text).lower == 31


def test_the_proof_finds_a_lighter_cycle_than_the_first():
    ring = [(i, (i + 1) % 9) for i in range(9)]
    answer = av.null_weight(matrix_of(question_of([*ring, (9, 10), (10, 11), (11, 9)])))
    assert (answer.lower, answer.witness) == (3, (9, 10, 11))


def test_one_side_may_be_a_graph_alone():
    """More Z checks, which are sums of the others, put each qubit in more than two."""
    hx, hz = codes.toric(7)
    answer = av.css_distance(hx, np.vstack([hz, hz ^ np.roll(hz, 1, axis=0)]), jobs=1)
    assert answer.lower == answer.upper == 7 and {"cycles", "clusters"} <= set(answer.rules)


def test_a_relaxation_may_be_a_graph():
    """A torus under X, Y and Z errors, with the observables of one basis."""
    hx, hz = codes.toric(15)
    zero = np.zeros_like(hx)
    loop = np.zeros((1, 450), np.uint8)
    loop[0, list(av.null_weight(hz, outside=hx).witness)] = 1
    checks = np.block([[hx, hx, zero], [zero, hz, hz]])
    answer = av.null_weight(checks, observables=np.hstack([loop, loop, 0 * loop]), jobs=1)
    assert answer.lower == answer.upper == 15 and {"relaxation", "cycles"} <= set(answer.rules)


def test_a_count_or_a_forced_method_does_without_cycles():
    complete = matrix_of(question_of(list(combinations(range(5), 2))))
    assert av.null_weight(complete, count=True).count == 10
    assert "cycles" not in av.null_weight(complete, method="clusters").rules
    assert "cycles" in av.null_weight(complete).rules
