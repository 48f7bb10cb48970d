"""Choose the learner whose worst case has the fewest queries."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from anova_verify.algebra.bounds import adaptive_upper
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean import cells, halving, plans
from anova_verify.model.bits import Bits
from anova_verify.model.family import Family


@dataclass(frozen=True)
class Method:
    """A learner for a family, and the most points that it asks."""

    family: Family
    name: Literal["plan", "cells", "halving"]
    queries: int

    @property
    def draws_points(self) -> bool:
        return self.name == "halving" and self.family.max_terms > 1

    def learn(self, oracle: Callable[[Bits], Bits], seed: int) -> Polynomial:
        if self.name == "halving":
            return halving.learn(oracle, self.family, seed)
        if self.name == "cells":
            return cells.learn(oracle, self.family)
        return plans.learn_in_one_shot(oracle, self.family)


@lru_cache(maxsize=8)
def best_method(family: Family, adaptive: bool) -> Method:
    terms = family.max_terms
    methods = [Method(family, "plan", plans.plan_size(family))]
    if adaptive and terms.bit_count() == 1:
        methods.append(Method(family, "cells", adaptive_upper(family.d, terms)))
    if adaptive and 0 < terms < family.monomial_count and family.max_degree:
        methods.append(Method(family, "halving", halving.most_queries(family)))
    return min(methods, key=lambda method: method.queries)
