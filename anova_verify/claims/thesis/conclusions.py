"""Section 2.5, and the growth rates that section 2.3 draws from its theorems."""

from fractions import Fraction

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.algebra.bounds import floor_log2
from anova_verify.claims.claim import Claim, Result, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.measures import learner_queries
from anova_verify.model.bits import ball_size


def _sparse_growth(sparsity: int, d: int) -> Result:
    m = floor_log2(sparsity) + 1
    queries = ball_size(d, m)
    agree(printed=queries, formula=bounds.sparse_queries(d, sparsity))
    # d is a power of two, so d^(log₂ l) = l^(log₂ d) is an integer.
    printed = sparsity ** floor_log2(d)
    shown = {"queries": queries, "printed_growth": printed, "ratio": round(queries / printed, 1)}
    return Fraction(d, m) ** m <= queries <= (d + 1) ** m, shown


SPARSE_GROWTH = Claim(
    "sparse-growth",
    r"For a fixed sparsity $l$ the thesis gives the growth of Theorem 4's bound as "
    r"$\Theta(d^{\log_2 l})$. It is $\Theta(d^{\lfloor \log_2 l \rfloor + 1})$, which is larger "
    r"for every $l$.",
    _sparse_growth,
    {"sparsity": range(1, 5), "d": [16, 256, 4096]},
    source="Section 2.3.2",
    evidence="exact",
    argued=True,
    proof=r"With $m = \lfloor \log_2 l \rfloor + 1 \le d$, the bound $A(d,m)$ lies between "
    r"$\binom{d}{m} \ge (d/m)^m$ and $(d+1)^m$. Since $m > \log_2 l$, its ratio to $d^{\log_2 l}$ "
    r"grows without limit.",
)


def _sparse_penalty(k: int, d: int) -> Result:
    low = bounds.low_degree_queries(d, k)
    sparse, j = bounds.indicator_queries(d, low), floor_log2(low)
    agree(printed=(ball_size(d, k), ball_size(d, j)), formula=(low, sparse))
    shown = {"low_degree_queries": low, "sparse_at_least": sparse, "penalty": sparse // low}
    return j >= floor_log2(d) and sparse >= Fraction(d, j) ** j, shown


SPARSE_PENALTY = Claim(
    "sparse-penalty",
    r"The thesis concludes that passing from degree $k$ to the sparsity $l = A(d,k)$, which allows "
    r"all those functions, costs a factor of at most $O(d)$ in queries. For a fixed $k \ge 1$ it "
    r"costs $d^{\Theta(\log d)}$.",
    _sparse_penalty,
    {"k": [1, 2], "d": [7, 15, 31, 63, 127]},
    source="Section 2.5, item 1",
    evidence="exact",
    argued=True,
    proof=r"Degree $k$ takes $l = \Theta(d^k)$ queries by Theorem 2. By Theorems 5 and 4, sparsity "
    r"$l$ takes from $A(d,j) \ge (d/j)^j$ to $A(d,j+1) \le (d+1)^{j+1}$ queries, where "
    r"$j = \lfloor \log_2 l \rfloor = \Theta(\log d)$. Both ends are $d^{\Theta(\log d)}$.",
)


def _one_shot_tight(d: int, j: int) -> Result:
    # The optimum grows with the sparsity, so the least sparsity with this j is the hardest case.
    family = av.Family(d, sparsity=2**j)
    optimum, printed = av.min_queries(family, method="ilp").lower, ball_size(d, j + 1)
    if optimum != printed:
        return False, {"optimum": optimum, "printed": printed}
    agree(solver=optimum, learner=learner_queries(family), formula=bounds.sparse_queries(d, 2**j))
    return True, {"optimum": optimum}


ONE_SHOT_TIGHT = Claim(
    "one-shot-tight",
    r"Theorem 4 is tight: for sparsity $l \ge 2^j$, no one-shot set of fewer than $A(d,j+1)$ "
    r"points identifies every function. The thesis leaves the proof to the reader.",
    _one_shot_tight,
    {"d": UpTo(6, limit=8), "j": lambda d: range(d)},
    source="Section 2.5, item 5",
    avoids=("forced-ball",),
    proof=r"The indicator of a point with at most $j + 1$ zeros has at most $2^{j+1} \le 2l$ "
    r"terms. Split them into two members. These differ at that point alone, so it must be asked.",
)
