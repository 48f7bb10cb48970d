"""More rows than the answer needs."""

import numpy as np
import pytest

from anova_verify import Family, NoFitError, Polynomial, fit
from anova_verify.algebra.arrays import cube


@pytest.mark.parametrize("seed", range(60))
def test_tall_tables_agree_with_brute_force(seed):
    generator = np.random.default_rng(seed)
    family = Family(4, degree=1 + seed % 2, sparsity=[2, None, 3][seed % 3] if seed % 4 != 1 else 2)
    # Some points are rare or absent, so that layers lose rank.
    weights = generator.dirichlet(np.full(16, generator.choice([0.1, 0.4, 5])))
    points = cube(4)[generator.choice(16, 90, p=weights)]
    members = [Polynomial(4, terms) for terms in family.members()]
    errors, secret = int(generator.integers(1, 4)), members[generator.integers(len(members))]
    answers = secret(points)
    answers[generator.choice(90, generator.integers(errors + 2), replace=False)] ^= 1
    fits = {f for f in members if (f(points) != answers).sum() <= errors}
    if not fits:
        with pytest.raises(NoFitError):
            fit(family, points, answers, errors, jobs=1)
        return
    known = secret if secret in fits and seed % 5 < 2 else None
    found = fit(family, points, answers, errors, known=known, jobs=1)
    assert found.polynomial in fits and found.unique == (len(fits) == 1)


@pytest.mark.parametrize("constant", [False, True])
def test_100000_rows_with_a_wrong_answer(constant):
    generator, family = np.random.default_rng(0), Family(30, degree=2)
    f = Polynomial(30, [term for term in family.allowed_monomials if generator.random() < 0.5])
    points = generator.integers(0, 2, (100_000, 30), np.uint8)
    points[:, 7] |= constant
    answers = f(points)
    answers[4321] ^= 1
    found = fit(family, points, answers, errors=1, jobs=1)
    assert (found.wrong, found.unique) == ((4321,), not constant)
    assert constant or found.polynomial == f
