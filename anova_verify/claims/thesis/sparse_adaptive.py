"""Section 2.3.2: lower bounds on D(d, l), the fewest adaptive queries for sparsity l."""

from functools import partial
from math import comb

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.brute_force import least_depth, truth_tables
from anova_verify.claims.thesis.cross_checks import (
    compare_with_search,
    exact_value,
    learner_queries,
)
from anova_verify.claims.thesis.declare import claim, corrected
from anova_verify.model.bits import ball_size


def _sparsities(d: int) -> range:
    """As far as the families are small enough to search at once."""
    return range(1, (2**d if d <= 4 else 3) + 1)


@claim(
    "proposition-5",
    r"An adaptive learner for sparsity $l$ needs at least $\log_2 \sum_{i \le l} \binom{2^d}{i}$ "
    r"queries in the worst case.",
    {"d": UpTo(3, limit=3), "sparsity": _sparsities},
    title="The counting bound",
    source="Proposition 5",
    lean="Thesis.proposition_5",
    evidence="exhaustive",
    proof=r"A tree of depth $n$ has at most $2^n$ leaves. The checker relies on this too, so here "
    r"every strategy is tried, and the result is compared with the certified optimum.",
    avoids=("theorem-3",),
    twins=(Twin("It needs strictly more.", more=1),),
)
def proposition_5(d: int, sparsity: int, more: int = 0) -> Result:
    family = av.Family(d, sparsity=sparsity)
    members = sum(comb(2**d, i) for i in range(sparsity + 1))
    bound = (members - 1).bit_length()
    agree(printed=bound, formula=bounds.counting_queries(family))
    optimum = least_depth(d, truth_tables(family))
    compare_with_search(optimum, family, adaptive=True, method="search")
    return 2**optimum >= members + more, {"optimum": optimum, "bound": bound}


@claim(
    "theorem-5",
    r"An adaptive learner for sparsity $l$ needs at least $A(d, \lfloor \log_2 l \rfloor)$ queries "
    r"in the worst case.",
    {"d": UpTo(6, limit=8), "sparsity": _sparsities},
    title="Adaptive queries for sparse functions",
    source="Theorem 5",
    lean="Thesis.theorem_5",
    avoids=("adaptive-lower",),
    twins=(Twin(r"It needs $A(d, \lfloor \log_2(l+2) \rfloor)$ queries.", more=2),),
)
def theorem_5(d: int, sparsity: int, more: int = 0) -> Result:
    family = av.Family(d, sparsity=sparsity)
    bound = ball_size(d, bounds.floor_log2(sparsity + more))
    agree(printed=bound, formula=bounds.indicator_queries(d, sparsity + more))
    optimum = exact_value(av.min_queries(family, adaptive=True, method="search"))
    learner = learner_queries(family, adaptive=True)
    if sparsity <= 3:  # Up to here our adaptive learner is optimal.
        agree(solver=optimum, learner=learner)
    return optimum >= bound, {"optimum": optimum, "bound": bound, "learner": learner}


@claim(
    "theorem-5-proof",
    r"The proof of Theorem 5 says that it takes $A(d,j)$ adaptive queries to tell apart the "
    r"indicators of the $A(d,j)$ points with at most $j = \lfloor \log_2 l \rfloor$ zeros.",
    {"d": UpTo(3, limit=4), "j": lambda d: range(d + 1)},
    title="Telling indicators apart",
    source="Proof of Theorem 5",
    finding="The proof's indicators can be told apart with one query fewer than it says. With the "
    "zero function added to them, the theorem stands.",
    evidence="exhaustive",
    twins=(Twin(r"With the zero function it takes $A(d,j) + 1$.", with_zero=True, more=1),),
)
def theorem_5_proof(d: int, j: int, with_zero: bool = False, more: int = 0) -> Result:
    tables = [1 << x for x in range(2**d) if x.bit_count() >= d - j]
    needed, printed = least_depth(d, [0, *tables] if with_zero else tables), ball_size(d, j) + more
    return needed >= printed, {"needed": needed, "printed": printed}


theorem_5_proof_corrected = corrected(
    theorem_5_proof,
    r"It takes $A(d,j)$ adaptive queries to tell apart the zero function and the indicators of the "
    r"points with at most $j$ zeros.",
    proof=r"While every answer is 0, each query rules out at most one indicator. Without the zero "
    r"function the last indicator would be known with no query of its own.",
    lean="Thesis.theorem_5_proof_corrected",
)(partial(theorem_5_proof.test, with_zero=True))
