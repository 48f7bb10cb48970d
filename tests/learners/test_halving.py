"""The adaptive learner for few terms of low degree."""

import random
from fractions import Fraction
from itertools import chain, combinations

import numpy as np
import pytest

from anova_verify import Family, NoFitError, Polynomial, learn
from anova_verify.algebra.arrays import cube
from anova_verify.learners.boolean import halving
from anova_verify.learners.boolean.adaptive import best_method
from anova_verify.learners.oracle import Counted


def target(generator, family):
    """Terms on all variables, or nested and overlapping ones on a few."""
    k = family.max_degree
    pool = generator.sample(range(family.d), generator.choice([k, k + 1, k + 3, family.d]))
    count = generator.choice([family.max_terms, generator.randint(0, family.max_terms)])
    sizes = [generator.choice([k, generator.randint(0, k)]) for _ in range(count)]
    return Polynomial(family.d, {tuple(sorted(generator.sample(pool, size))) for size in sizes})


@pytest.mark.parametrize(
    ("d", "degree", "sparsity"), [(4, 4, 1), (4, 2, 3), (4, 3, 2), (3, 3, 5), (5, 1, 3), (5, 5, 2)]
)
def test_every_member_is_learned_within_the_bound(d, degree, sparsity):
    family = Family(d, degree=degree, sparsity=sparsity)
    for terms in family.members():
        oracle = Counted(f := Polynomial(d, terms))
        assert halving.learn(oracle, family, 0) == f
        assert oracle.queries <= halving.most_queries(family)


@pytest.mark.parametrize(
    ("d", "degree", "sparsity", "most"),
    [(1000, 3, 1, 60), (100, 3, 5, 1200), (500, 12, 3, 2500), (60, 2, 12, 700)],
)
def test_large_families_take_few_queries(d, degree, sparsity, most):
    family, generator = Family(d, degree=degree, sparsity=sparsity), random.Random(d)
    bound = best_method(family, True).queries
    for seed in range(15):
        found = learn(f := target(generator, family), family, adaptive=True, seed=seed)
        assert found == f and found.queries <= min(most, bound)
        assert (found.failure_probability, found.seed) == (1e-12 if sparsity > 1 else 0, seed)


def test_degree_alone_keeps_its_plan():
    found = learn(Polynomial(40, [(1, 2)]), Family(40, degree=2), adaptive=True)
    assert (found.queries, found.failure_probability) == (821, 0)


def test_the_seed_alone_sets_the_points():
    def asked(seed):
        points, f = [], Polynomial(100, [(1, 2, 3), (4,)])
        family = Family(100, degree=3, sparsity=5)
        learn(lambda x: (points.extend(x.tolist()), f(x))[1], family, True, seed=seed, extra=0)
        return points

    assert asked(1) == asked(1) != asked(2)


@pytest.mark.parametrize(("degree", "terms"), [(2, 3), (3, 2), (4, 2), (4, 3), (5, 3)])
def test_no_residual_is_1_less_often_than_the_sample_assumes(degree, terms):
    zero, hit = halving._Sample._chances(degree, terms)
    points = cube(5)
    zeros = (5 - points.sum(axis=1)).tolist()
    weights = np.array([zero**z * (1 - zero) ** (5 - z) for z in zeros])
    allowed = Family(5, degree=degree).allowed_monomials
    values = np.array([Polynomial(5, [term])(points) for term in allowed])
    sums = chain.from_iterable(combinations(values, size) for size in range(1, terms + 1))
    least = min(np.bitwise_xor.reduce(rows) @ weights.astype(float) for rows in sums)
    assert least >= hit - 1e-12
    size = halving._Sample.size_for(degree, terms)
    assert 2**terms * (1 - hit) ** size < Fraction(1, 3 * 10**12)


def test_an_oracle_outside_the_family_is_refused():
    family, generator = Family(100, degree=3, sparsity=3), random.Random(0)
    for outer in [Family(100, degree=4, sparsity=3), Family(100, degree=3, sparsity=6)] * 20:
        if not (f := target(generator, outer)).belongs_to(family):
            with pytest.raises(NoFitError):
                learn(f, family, adaptive=True)
    noise = np.random.default_rng(0)
    with pytest.raises(NoFitError):
        learn(lambda x: noise.integers(0, 2, len(x)), family, adaptive=True)
