"""Learning in spite of wrong answers."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import binom

from anova_verify import Family, InputError, NoFitError, Polynomial, learn
from anova_verify.learners.boolean.voting import Faults


class Liar:
    """Gives the wrong answer to the queries with these numbers."""

    def __init__(self, f, lies):
        self.f, self.lies, self.asked = f, lies, 0

    def __call__(self, points):
        self.asked += len(points)
        return self.f(points) ^ np.isin(np.arange(self.asked - len(points), self.asked), self.lies)


@pytest.mark.parametrize(("adaptive", "most"), [(False, 20), (True, 14)])
def test_two_lies_anywhere_are_outvoted(adaptive, most):
    f, counts = Polynomial(3, [(), (1,)]), []
    for lies in combinations(range(most + 8), 2):
        found = learn(liar := Liar(f, lies), Family(3, degree=1), adaptive, errors=2)
        assert found == f and found.outvoted == sum(lie < liar.asked for lie in lies)
        counts.append(found.queries)
    assert max(counts) == most


@pytest.mark.parametrize("family", [Family(200, degree=3, sparsity=3), Family(20, sparsity=2)])
def test_the_adaptive_learners_survive_lies(family):
    f, generator = Polynomial(family.d, [(1, 5, 19), (5,)]), np.random.default_rng(0)
    for _ in range(10):
        assert learn(Liar(f, generator.choice(120, 3)), family, True, errors=3) == f


def test_more_lies_than_allowed_are_noticed():
    f, family = Polynomial(30, [(1, 2)]), Family(30, degree=2)
    with pytest.raises(NoFitError, match="at least 2 are wrong, and errors is 1"):
        learn(Liar(f, [3, 4]), family, errors=1)
    with pytest.raises(NoFitError, match="the only candidate is wrong"):
        learn(lambda x: f(x) ^ (x.sum(axis=1) == 0), family, errors=1)


@pytest.mark.parametrize("adaptive", [False, True])
@pytest.mark.parametrize("noise", [0.01, 0.3])
def test_noise_is_outvoted(adaptive, noise):
    f, generator = Polynomial(60, [(7, 59), (3,)]), np.random.default_rng(0)
    family = Family(60, degree=2, sparsity=2)
    found = learn(
        lambda x: f(x) ^ (generator.random(len(x)) < noise), family, adaptive, noise=noise
    )
    assert found == f and found.failure_probability == 1e-12 and found.outvoted


@pytest.mark.parametrize("noise", [1e-9, 0.01, 0.1, 0.45])
def test_the_copies_suffice_by_the_exact_binomial(noise):
    copies = Faults(noise=noise).copies(500)
    assert 500 * binom.sf(copies // 2, copies, noise) < 1e-12 / 3


@pytest.mark.parametrize(
    "faults",
    [
        {"noise": 0.5},
        {"noise": -1},
        {"noise": "0.1"},
        {"noise": np.nan},
        {"noise": 0.4999999},
        {"errors": -1},
        {"errors": 0.5},
        {"errors": 10**9},
        {"errors": 1, "noise": 0.1},
    ],
)
def test_bad_faults_are_refused(faults):
    with pytest.raises(InputError):
        learn(Polynomial(3), Family(3), **faults)
