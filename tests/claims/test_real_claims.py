"""The claims about real functions: exact risks against simulation, and planted faults."""

from fractions import Fraction

import numpy as np
import pytest
from mpmath import iv
from numpy.linalg import norm

from anova_verify.algebra.real_bounds import sharp_risk_bound
from anova_verify.claims.thesis import examples, real_functions, regression
from anova_verify.claims.thesis.intervals import at_most, below
from anova_verify.claims.thesis.worst_risk import mean_length, worst_risk
from anova_verify.model.errors import GaveUp


def test_the_smallest_counterexamples():
    found = real_functions.proposition_7.run().counterexample
    assert found == {"d": 3, "k": 3, "s": 2, "lower": 8, "count": 27, "upper": -16}
    found = regression.equation_3_4.run().counterexample
    assert (found["k"], found["n"]) == (1, 1)
    assert found["first line"] == pytest.approx((2 * np.pi) ** 0.5, abs=1e-4)
    assert found["second line"] == pytest.approx(np.pi**0.5, abs=1e-4)


def test_guessing_rules_can_differ():
    # A key that is 0 three times out of four leaks the message.
    message, key = np.indices((2, 4))
    assert examples._success(message ^ (key == 0), message) == (Fraction(1, 4), Fraction(3, 4))


def simulated_risk(d, q, n, f, x, z0):
    """The mean error of the cell mean at x, and four of its standard errors."""
    random, trials = np.random.default_rng(n), 40_000
    X = random.random((trials, n, d))
    y = f(X) + random.choice([-z0, z0], (trials, n))
    inside = (np.floor(X * q) == np.floor(x * q)).all(axis=2)
    inside |= ~inside.any(axis=1, keepdims=True)
    errors = abs(f(x) - (y * inside).sum(axis=1) / inside.sum(axis=1))
    return errors.mean(), 4 * errors.std() / trials**0.5


@pytest.mark.parametrize(
    ("d", "q", "n", "M", "z0"),
    [(1, 3, 2, 1, 0), (2, 1, 24, 1, 0), (3, 2, 5, 2, 0), (2, 3, 7, 0, 1), (2, 2, 3, 3, 1)],
)
def test_the_worst_risk_is_attained_at_the_corner_and_passed_nowhere(d, q, n, M, z0):
    risk = worst_risk(d, q, n, M, z0)
    assert M * z0 or risk.delta < 0.002
    for x in np.outer([0, 0.3, 0.5, 0.9], np.ones(d)):
        mean, slack = simulated_risk(d, q, n, lambda X, x=x: M * norm(X - x, axis=-1), x, z0)
        assert mean - slack <= risk.b
        assert x.any() or risk.a <= mean + slack


def test_the_mean_length_encloses_its_closed_forms():
    cube = 3**0.5 / 4 + np.log(2 + 3**0.5) / 2 - np.pi / 24
    for d, length in enumerate([0.5, (2**0.5 + np.arcsinh(1)) / 3, cube], 1):
        assert mean_length(d).a <= length <= mean_length(d).b


def test_lemma_7_is_false_with_a_little_over_half_of_its_bias():
    case = {"d": 2, "q": 1, "n": 24, "M": 1, "z0": 0}
    assert regression.lemma_7.test(**case)[0]
    holds, shown = regression.lemma_7.test(**case, of_bias=Fraction(51, 100))
    assert not holds and shown["risk from"] == pytest.approx(0.7652, abs=1e-3)


def test_proposition_8_has_a_risk_in_every_case():
    rows = regression.proposition_8.run().rows
    assert all(0 < row["risk from"] <= row["risk to"] < row["bound"] for row in rows)
    assert max(row["n"] for row in rows) == 1024


def test_overlapping_intervals_decide_nothing():
    assert below(Fraction(7, 5), iv.sqrt(2))
    assert not at_most(Fraction(3, 2), iv.sqrt(2))
    for compare in (at_most, below):
        with pytest.raises(GaveUp):
            compare(iv.sqrt(2) ** 2, 2)


@pytest.mark.parametrize(
    ("claim", "target", "fault"),
    [
        (real_functions.lemma_5, "algebra.real_bounds.reconstruction_weights", lambda d, k: [1]),
        (
            real_functions.lemma_6,
            "learners.real.anchored.AnchoredLattice.nearest",
            lambda _, x: (x > 0.6) * 1,
        ),
        (
            real_functions.proposition_6,
            "learners.real.query_tree.QueryTree.difference",
            lambda *_: None,
        ),
        (real_functions.proposition_7, "algebra.real_bounds.lattice_queries", lambda d, k, s: s**k),
        (regression.lemma_7, "learners.real.cell_index.Direct.find", lambda _, x: x[:, 0] * 0),
        (regression.lemma_7, "algebra.real_bounds.partition_risk_bound", sharp_risk_bound),
        (regression.proposition_8, "algebra.real_bounds._decay", lambda rate: iv.exp(-2 * rate)),
    ],
)
def test_a_planted_fault_shows_as_ours(claim, target, fault, monkeypatch):
    regression._cross_check_learner.cache_clear()
    monkeypatch.setattr(f"anova_verify.{target}", fault)
    outcome = claim.run()
    assert (outcome.verdict, outcome.fault) == ("unknown", True)
