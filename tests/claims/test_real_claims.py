"""The claims about real functions: exact risks against simulation, and planted faults."""

from fractions import Fraction

import numpy as np
import pytest
from mpmath import iv

from anova_verify.algebra.real_bounds import sharp_risk_bound
from anova_verify.claims.thesis import examples, real_functions, regression
from anova_verify.claims.thesis.exact_risk import exact_risk
from anova_verify.claims.thesis.intervals import at_most, below
from anova_verify.model.errors import Unfinished


def test_the_smallest_counterexamples():
    found = real_functions.PROPOSITION_7.run().counterexample
    assert found == {"d": 3, "k": 3, "s": 2, "lower": 8, "count": 27, "upper": -16}
    found = regression.EQUATION_3_4.run().counterexample
    assert (found["k"], found["n"]) == (1, 1)
    assert found["first line"] == pytest.approx((2 * np.pi) ** 0.5, abs=1e-4)
    assert found["second line"] == pytest.approx(np.pi**0.5, abs=1e-4)


def test_guessing_rules_can_differ():
    # A key that is 0 three times out of four leaks the message.
    message, key = np.indices((2, 4))
    assert examples._success(message ^ (key == 0), message) == (Fraction(1, 4), Fraction(3, 4))


@pytest.mark.parametrize(
    ("d", "q", "n", "x", "M", "z0"),
    [(1, 3, 2, "0", 1, 0), (1, 3, 5, "1/2", 4, 1), (2, 2, 3, "1", 3, 1), (2, 3, 7, "2/5", 0, 1)],
)
def test_exact_risk_against_simulation(d, q, n, x, M, z0):
    random, x, trials = np.random.default_rng(n), Fraction(x), 200_000
    X = random.random((trials, n, d))
    y = M * X[:, :, 0] + random.choice([-z0, z0], (trials, n))
    inside = (np.floor(X * q) == min(int(x * q), q - 1)).all(axis=2)
    inside |= ~inside.any(axis=1, keepdims=True)
    errors = abs(M * float(x) - (y * inside).sum(axis=1) / inside.sum(axis=1))
    assert abs(errors.mean() - exact_risk(d, q, n, x, M, z0)) < 4 * errors.std() / trials**0.5


def test_the_curve_follows_the_exact_risk_and_stays_below_its_bounds():
    curve = regression.regression_curve()
    assert all(row["sampled error"] < row["sharper bound"] < row["bound (3.5)"] for row in curve)
    assert curve[1]["sampled error"] == pytest.approx(
        exact_risk(1, 3, 27, Fraction(0), 1, 1), rel=0.2
    )


def test_overlapping_intervals_decide_nothing():
    assert below(Fraction(7, 5), iv.sqrt(2))
    assert not at_most(Fraction(3, 2), iv.sqrt(2))
    for compare in (at_most, below):
        with pytest.raises(Unfinished):
            compare(iv.sqrt(2) ** 2, 2)


@pytest.mark.parametrize(
    ("claim", "target", "fault"),
    [
        (real_functions.LEMMA_5, "algebra.real_bounds.reconstruction_weights", lambda d, k: [1]),
        (
            real_functions.LEMMA_6,
            "learners.real.anova_model.AnchoredLattice.nearest",
            lambda _, x: (x > 0.6) * 1,
        ),
        (
            real_functions.PROPOSITION_6,
            "learners.real.query_tree.QueryTree.difference",
            lambda *_: None,
        ),
        (real_functions.PROPOSITION_7, "algebra.real_bounds.lattice_queries", lambda d, k, s: s**k),
        (regression.LEMMA_7, "learners.real.cell_index.CellIndex.find", lambda _, x: x[:, 0] * 0),
        (regression.PROPOSITION_8, "algebra.real_bounds.partition_risk_bound", sharp_risk_bound),
    ],
)
def test_a_planted_fault_shows_as_ours(claim, target, fault, monkeypatch):
    regression._cross_check_learner.cache_clear()
    monkeypatch.setattr(f"anova_verify.{target}", fault)
    outcome = claim.run()
    assert (outcome.verdict, outcome.fault) == ("unknown", True)
