"""Learn a member of any family exactly, and test the result."""

from typing import Unpack

import numpy as np

from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean import plans, spot_checks
from anova_verify.learners.boolean.adaptive import learn_adaptively
from anova_verify.learners.oracle import Asking, Counted, Oracle, ask
from anova_verify.model.errors import InputError, NoFitError, brief, integer, within
from anova_verify.model.family import Family


class Learned(Polynomial):
    """A polynomial, with the numbers of `queries` that found it and of `checks` that tested it."""

    queries: int
    checks: int


def learn(
    oracle: Oracle,
    family: Family,
    adaptive: bool = False,
    *,
    extra: int | None = None,
    seed: int = 0,
    **asking: Unpack[Asking],
) -> Learned:
    """The member that the oracle computes. Raises NoFitError if no member gives its answers.

    An oracle outside the family may agree with a member on a whole plan. So the result is tested
    at further points, drawn from `seed`: `extra` of them, or by default at least 256.

    >>> f = Polynomial(100, [(3, 70), (99,)])
    >>> found = learn(f, Family(100, degree=2, sparsity=2))
    >>> found == f, found.queries, found.checks
    (True, 407, 256)
    """
    plans.require_family(family)
    if extra is not None:
        within("extra queries", integer("extra", extra), plans.most_queries(family.d))
    seed = integer("seed", seed)
    if not isinstance(adaptive, bool):
        raise InputError(f"adaptive must be True or False, not {brief(adaptive)}")

    question: dict[str, object] = {"learner": "learn", "d": family.d, "degree": family.degree}
    question |= {"sparsity": family.sparsity, "monomials": family.monomials}
    with Counted(oracle, question | {"adaptive": adaptive or None}, **asking) as counted:
        found = (learn_adaptively if adaptive else plans.learn_in_one_shot)(counted, family)
        queries = counted.queries
        if extra != 0:
            _check(counted, found, family, extra, seed)
    learned = Learned.from_masks(family.d, found.masks)
    vars(learned).update(queries=queries, checks=counted.queries - queries)
    return learned


def _check(
    oracle: Counted, found: Polynomial, family: Family, extra: int | None, seed: int
) -> None:
    if extra is None:
        points = spot_checks.default_points(found, family, oracle.queries, seed)
    else:
        points = spot_checks.random_points(found, extra, seed)
    if wrong := np.count_nonzero(ask(oracle, points, family.d) ^ ask(found, points, family.d)):
        raise NoFitError(
            f"{plans.no_fit(family)}: the only candidate is wrong at {wrong:,} of the "
            f"{len(points):,} extra queries. Allow a higher degree or more terms"
        )
