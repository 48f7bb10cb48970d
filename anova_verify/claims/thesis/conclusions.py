"""Section 2.5, and the growth rates that section 2.3 draws from its theorems."""

from fractions import Fraction
from math import log2

import numpy as np

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.algebra.bounds import floor_log2
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.cross_checks import learner_queries
from anova_verify.claims.thesis.declare import claim
from anova_verify.model.bits import ball_size


@claim(
    "sparse-growth",
    r"For a fixed sparsity $l$ the thesis gives the growth of Theorem 4's bound as "
    r"$\Theta(d^{\log_2 l})$. It is $\Theta(d^{\lfloor \log_2 l \rfloor + 1})$, which is larger "
    r"for every $l$.",
    {"sparsity": range(1, 9), "d": [8, 16]},
    title="The growth of Theorem 4's bound",
    source="Section 2.3.2",
    finding=r"The bound grows as $d^{\lfloor \log_2 l \rfloor + 1}$, not as the printed "
    r"$d^{\log_2 l}$.",
    evidence="exact",
    argued=True,
    proof=r"With $m = \lfloor \log_2 l \rfloor + 1 \le d$, the bound $A(d,m)$ lies between "
    r"$\binom{d}{m} \ge (d/m)^m$ and $(d+1)^m$. Since $m > \log_2 l$, its ratio to $d^{\log_2 l}$ "
    r"grows without limit. The table counts the points of the plan from $d$ to $d + 6$, and finds "
    r"the degree of their growth by finite differences.",
    twins=(Twin(r"The growth is $\Theta(d^{\log_2 l})$, as printed.", as_printed=True),),
)
def sparse_growth(sparsity: int, d: int, as_printed: bool = False) -> Result:
    """Count the plan's points for seven values of d, and find the degree of that polynomial."""
    counts = [len(av.plan(av.Family(d + step, sparsity=sparsity))) for step in range(7)]
    degree = max(order for order in range(len(counts)) if np.any(np.diff(counts, order)))
    shown = {"queries": counts[0], "degree in d": degree, "log₂ l": round(log2(sparsity), 3)}
    if as_printed:
        return 2**degree == sparsity, shown
    return degree == floor_log2(sparsity) + 1 and 2**degree > sparsity, shown


@claim(
    "sparse-penalty",
    r"The thesis concludes that passing from degree $k$ to the sparsity $l = A(d,k)$, which allows "
    r"all those functions, costs a factor of at most $O(d)$ in queries. For a fixed $k \ge 1$ it "
    r"costs $d^{\Theta(\log d)}$.",
    {"k": [1, 2], "d": [7, 15, 31, 63, 127]},
    title="The price of sparsity over low degree",
    source="Section 2.5, item 1",
    finding=r"Passing from low degree to sparsity multiplies the queries by $d^{\Theta(\log d)}$, "
    r"not by the printed $O(d)$.",
    evidence="exact",
    argued=True,
    proof=r"Degree $k$ takes $l = \Theta(d^k)$ queries by Theorem 2. By Theorems 5 and 4, sparsity "
    r"$l$ takes from $A(d,j) \ge (d/j)^j$ to $A(d,j+1) \le (d+1)^{j+1}$ queries, where "
    r"$j = \lfloor \log_2 l \rfloor = \Theta(\log d)$. Both ends are $d^{\Theta(\log d)}$.",
    twins=(Twin(r"The factor is at most $1000 d$.", times_d=1000),),
)
def sparse_penalty(k: int, d: int, times_d: int | None = None) -> Result:
    low = len(av.plan(av.Family(d, degree=k)))
    sparse, j = bounds.indicator_queries(d, low), floor_log2(low)
    agree(printed=(ball_size(d, k), ball_size(d, j)), found=(low, sparse))
    shown = {"low_degree_queries": low, "sparse_at_least": sparse, "penalty": sparse // low}
    most = (d + 1) ** (j + 1) if times_d is None else times_d * d * low
    return j >= floor_log2(d) and Fraction(d, j) ** j <= sparse <= most, shown


@claim(
    "one-shot-tight",
    r"Theorem 4 is tight: for sparsity $l \ge 2^j$, no one-shot set of fewer than $A(d,j+1)$ "
    r"points identifies every function. The thesis leaves the proof to the reader.",
    {"d": UpTo(6, limit=8), "j": lambda d: range(d)},
    title="Theorem 4 is tight",
    source="Section 2.5, item 5",
    lean="Thesis.one_shot_tight",
    avoids=("one-shot-tight",),
    proof=r"The indicator of a point with at most $j + 1$ zeros has at most $2^{j+1} \le 2l$ "
    r"terms. Split them into two members. These differ at that point alone, so it must be asked.",
    twins=(Twin(r"The same for sparsity $l \ge \max(2^j - 1, 1)$.", fewer=1),),
)
def one_shot_tight(d: int, j: int, fewer: int = 0) -> Result:
    # The optimum grows with the sparsity, so the least sparsity with this j is the hardest case.
    family = av.Family(d, sparsity=max(2**j - fewer, 1))
    optimum, printed = av.min_queries(family, method="ilp").lower, ball_size(d, j + 1)
    if optimum != printed:
        return False, {"optimum": optimum, "printed": printed}
    agree(solver=optimum, learner=learner_queries(family), formula=bounds.sparse_queries(d, 2**j))
    return True, {"optimum": optimum}
