"""Section 3.4: a partition that uses the structure of f escapes the curse of dimensionality."""

from itertools import combinations

import numpy as np

from anova_verify.algebra.real_bounds import lattice_queries
from anova_verify.claims.claim import Result, Twin
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.declare import claim
from anova_verify.learners.real.from_samples import fit_model
from anova_verify.learners.real.inputs import Reals
from anova_verify.learners.real.locality import learn_local

STEPS, TEST_POINTS, NOISE = 2, 2000, 0.2


def _every_pair(points: Reals, signs: Reals) -> Reals:
    """A function of order 2 and variance 1, with an equal share for each pair."""
    waves = np.cos(np.pi * points.T) * 2**0.5
    terms = np.array([a * b for a, b in combinations(waves, 2)])
    return np.asarray(signs @ terms / len(terms) ** 0.5)


@claim(
    "structure-lifts-the-curse",
    r"At a fixed order the samples needed grow polynomially in $d$, where the plain lattice's grow "
    r"exponentially. Take $f = \sum_{i<j} \pm \cos \pi x_i \cos \pi x_j$, scaled to variance $1$, "
    r"with noise of deviation $0.2$. From $n = 16 A(d,2,2) = 32d^2 + 16$ uniform samples, the sum "
    r"of tables that AnovaRegressor fits has a mean squared error below $0.05$. From $d = 6$ on, "
    r"the cell mean on $q^d$ cubes has one above $0.25$, for each $q \le 8$.",
    {"d": UpTo(10, start=2, step=2, limit=12)},
    title="Structure lifts the curse of dimensionality",
    source="Section 3.4",
    evidence="sampled",
    argued=True,
    proof=r"Sums of tables on $k$ of the variables, with $s + 1$ cells along each axis, form a "
    r"linear space of dimension $A(d,k,s) \le (1 + ds)^k$, and their cells ignore the data. Least "
    r"squares on any $n$ points then adds a mean squared error of at most $\sigma^2 A(d,k,s)/n$ "
    r"at those points to that of the best sum, as it projects the noise onto that space. The "
    r"cell mean is a constant unless $q \ge 2$. Then $n$ samples leave a share of at least "
    r"$1 - n/2^d$ of the cube in empty cells, so it needs $2^{d-1}$ samples to see half of it. "
    r"The table measures the error at 2,000 fresh points, in one seeded run for each $d$, with "
    r"the regressor's own choice of levels and penalties. Its figures are floating-point "
    r"estimates, and have no certificate.",
    twins=(
        Twin(r"The same with $n = A(d,2,2)$.", factor=1),
        Twin(r"The same with tables of one variable each.", order=1),
    ),
)
def structure(d: int, factor: int = 16, order: int = 2) -> Result:
    random, n = np.random.default_rng(d), factor * lattice_queries(d, 2, STEPS)
    signs = random.choice([-1.0, 1.0], d * (d - 1) // 2)
    points, fresh = random.random((n, d)), random.random((TEST_POINTS, d))
    values = _every_pair(points, signs) + random.normal(0, NOISE, n)
    truth = _every_pair(fresh, signs)

    def error(predictions: Reals) -> float:
        return float(np.mean((predictions - truth) ** 2))

    def cell_mean(q: int) -> Reals:
        model = learn_local(points, values, lambda *_: lambda x: (q * x).astype(int), max_depth=1)
        return model(fresh)

    tables = error(fit_model(list(points.T), values, np.ones(n), order)(fresh))
    lattice = min(error(cell_mean(q)) for q in range(1, 9))
    shown = {
        "n": n,
        "error of the tables": round(tables, 2),
        "error of the cell mean": round(lattice, 2),
        "samples to see half": 2 ** (d - 1),
    }
    return tables < 0.05 and (d < 6 or lattice > 0.25), shown
