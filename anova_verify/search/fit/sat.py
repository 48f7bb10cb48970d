"""Fit by SAT. That no further member fits is believed only from a replayed refutation."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.cnf import FALSE, TRUE, Formula
from anova_verify.checker.core.encodings.identifies import unknown_sum
from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.model.bits import Bits
from anova_verify.model.errors import Rejected, SolverError
from anova_verify.runtime.jobs import local_session
from anova_verify.runtime.run import tick
from anova_verify.search.fit.observations import Observations
from anova_verify.search.work import Work
from anova_verify.solvers.sat import Model

# The literals of an unknown member's values, and how to read the member from a model.
Unknown = tuple[Numbers, Callable[[Model], Polynomial]]
ROWS_AT_ONCE = 256


def by_sat(observed: Observations, work: Work) -> bool:
    """Rows enter the formula as models miss them: if none fits some rows, none fits all."""
    family, random = observed.family, np.random.default_rng(0)
    many = family.monomial_count > 2 * family.d * family.max_terms
    encode = _unknown_terms if family.monomials is None and many else _unknown_coefficients
    rows = random.permutation(len(observed.points))[:ROWS_AT_ONCE]
    while True:
        formula = Formula()
        values, read = encode(formula, observed, observed.points[rows])
        formula.count(np.where(observed.answers[rows], -values, values), 0, observed.errors)
        outcome = work.decide(formula)
        if not isinstance(outcome, Model):
            try:
                check_refutation(local_session(), formula, Field(outcome.proof))
            except Rejected as rejection:
                raise SolverError(f"the checker rejected a refutation: {rejection}") from rejection
            return True
        member, before = read(outcome), len(observed.fits)
        observed.consider(member)
        if len(observed.fits) == before:
            missed = np.setdiff1d(np.flatnonzero(observed.misses(member)), rows)
            if not len(missed):
                raise SolverError("the SAT solver's model is no new member that fits")
            rows = np.concatenate([rows, random.permutation(missed)[:ROWS_AT_ONCE]])


def _unknown_coefficients(formula: Formula, observed: Observations, points: Bits) -> Unknown:
    """A member other than those found, with a variable for each allowed monomial."""
    coefficients, values = unknown_sum(formula, observed.family, points, tick)
    monomials = observed.family.allowed_monomials
    formula.count(coefficients, 0, observed.family.max_terms)
    for found in observed.fits:
        terms = set(found.monomials)
        formula.clause(np.where([m in terms for m in monomials], -coefficients, coefficients))
    return np.array(values, np.int32), lambda m: observed.polynomial(
        np.flatnonzero(m[coefficients])
    )


def _unknown_terms(formula: Formula, observed: Observations, points: Bits) -> Unknown:
    """The same with a row of variables for each term: whether it is used, then its factors.

    Unused rows are false and come first, and the others increase, so a member has one model.
    """
    d, count = observed.family.d, observed.family.max_terms
    terms = formula.variables(count, d + 1)
    used, factors = terms[:, 0], terms[:, 1:]
    formula.add(used[:, None], -factors)
    for row in factors:
        formula.count(row, 0, observed.family.max_degree)
    # tied[j, i] is forced when rows j and j + 1 agree before place i.
    tied, earlier, later = formula.variables(count - 1, d + 2), terms[:-1], terms[1:]
    formula.add(tied[:, 0])
    formula.add(-tied[:, :-1], -earlier, later)
    formula.add(-tied[:, :-1], -earlier, tied[:, 1:])
    formula.add(-tied[:, :-1], later, tied[:, 1:])
    formula.add(-tied[:, -1], -used[:-1])
    for found in observed.fits:
        rows = sorted(
            [TRUE, *(TRUE if i in m else FALSE for i in range(d))] for m in found.monomials
        )
        formula.clause(-terms * np.array([[FALSE] * (d + 1)] * (count - len(rows)) + rows))
    products = formula.variables(len(points), count)
    for point, product in zip(points, products, strict=True):
        tick("encoding")
        blockers = np.column_stack([-used, factors[:, point == 0]])
        formula.add(-product[:, None], -blockers)
        formula.add(product, *blockers.T)

    def read(model: Model) -> Polynomial:
        return Polynomial(d, map(np.flatnonzero, model[factors][model[used]]))

    return reduce(formula.xor, products.T), read
