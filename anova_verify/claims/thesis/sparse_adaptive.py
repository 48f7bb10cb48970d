"""Section 2.3.2: lower bounds on D(d, l), the fewest adaptive queries for sparsity l."""

from dataclasses import replace
from math import comb

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.claims.claim import Claim, Result, agree
from anova_verify.claims.grid import Grid, UpTo
from anova_verify.claims.thesis.measures import learner_queries, least_depth, truth_tables, value
from anova_verify.model.bits import ball_size
from anova_verify.runtime.run import current, using


def _sparsities(d: int) -> range:
    """As far as the families are small enough to search at once."""
    return range(1, (2**d if d <= 4 else 3) + 1)


def _proposition_5(d: int, sparsity: int) -> Result:
    family = av.Family(d, sparsity=sparsity)
    members = sum(comb(2**d, i) for i in range(sparsity + 1))
    bound = (members - 1).bit_length()
    agree(printed=bound, formula=bounds.counting_queries(family))
    optimum = least_depth(d, truth_tables(family))
    # The checker's lower bounds may count members, which is this very claim. So the certified
    # optimum is compared with the minimax, and kept out of the evidence.
    with using(replace(current(), answers=[])):
        certified = av.min_queries(family, adaptive=True, method="search")
    if certified.status != "unknown":
        agree(minimax=optimum, solver=certified.lower)
    return 2**optimum >= members, {"optimum": optimum, "bound": bound}


PROPOSITION_5 = Claim(
    "proposition-5",
    r"An adaptive learner for sparsity $l$ needs at least $\log_2 \sum_{i \le l} \binom{2^d}{i}$ "
    r"queries in the worst case.",
    _proposition_5,
    {"d": UpTo(3, limit=3), "sparsity": _sparsities},
    source="Proposition 5",
    evidence="exhaustive",
    proof=r"A tree of depth $n$ has at most $2^n$ leaves. The checker relies on this too, so here "
    r"every strategy is tried, and the result is compared with the certified optimum.",
)


def _theorem_5(d: int, sparsity: int) -> Result:
    family = av.Family(d, sparsity=sparsity)
    bound = ball_size(d, bounds.floor_log2(sparsity))
    agree(printed=bound, formula=bounds.indicator_queries(d, sparsity))
    optimum = value(av.min_queries(family, adaptive=True, method="search"))
    learner = learner_queries(family, adaptive=True)
    if sparsity <= 3:  # Up to here our adaptive learner is optimal.
        agree(solver=optimum, learner=learner)
    return optimum >= bound, {"optimum": optimum, "bound": bound, "learner": learner}


THEOREM_5 = Claim(
    "theorem-5",
    r"An adaptive learner for sparsity $l$ needs at least $A(d, \lfloor \log_2 l \rfloor)$ queries "
    r"in the worst case.",
    _theorem_5,
    {"d": UpTo(6, limit=8), "sparsity": _sparsities},
    source="Theorem 5",
    avoids=("must-ask-ball",),
)


def _indicators(d: int, j: int) -> list[int]:
    """The truth tables of the indicators of the points with at most j zeros."""
    return [1 << x for x in range(2**d) if x.bit_count() >= d - j]


def _class_needs(d: int, j: int, tables: list[int]) -> Result:
    needed = least_depth(d, tables)
    return needed >= ball_size(d, j), {"needed": needed, "printed": ball_size(d, j)}


INDICATOR_GRID: Grid = {"d": UpTo(3, limit=4), "j": lambda d: range(d + 1)}

THEOREM_5_PROOF = Claim(
    "theorem-5-proof",
    r"The proof of Theorem 5 says that it takes $A(d,j)$ adaptive queries to tell apart the "
    r"indicators of the $A(d,j)$ points with at most $j = \lfloor \log_2 l \rfloor$ zeros.",
    lambda d, j: _class_needs(d, j, _indicators(d, j)),
    INDICATOR_GRID,
    source="Proof of Theorem 5",
    evidence="exhaustive",
)

THEOREM_5_PROOF_CORRECTED = Claim(
    "theorem-5-proof-corrected",
    r"It takes $A(d,j)$ adaptive queries to tell apart the zero function and the indicators of the "
    r"points with at most $j$ zeros.",
    lambda d, j: _class_needs(d, j, [0, *_indicators(d, j)]),
    INDICATOR_GRID,
    source="Proof of Theorem 5",
    evidence="exhaustive",
    proof=r"While every answer is 0, each query rules out at most one indicator. Without the zero "
    r"function the last indicator would be known with no query of its own.",
)
