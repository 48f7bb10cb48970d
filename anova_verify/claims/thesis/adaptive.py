"""Two statements about adaptive queries. They are ours, and not in the thesis."""

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.cross_checks import exact_value
from anova_verify.claims.thesis.declare import claim
from anova_verify.model.bits import mask_monomial

# The families of a case are listed, so that its certificate needs no formula.
MAX_MEMBERS = 2**20
FORMULAS = ("adaptive-lower", "adaptive-upper", "theorem-4")


def _listable(d: int, sparsity: int) -> bool:
    return sparsity <= 1 << d and av.Family(d, sparsity=sparsity).size <= MAX_MEMBERS


def _optimum(family: av.Family) -> int:
    return exact_value(av.min_queries(family, adaptive=True, method="search"))


@claim(
    "adaptive-lower",
    r"At sparsity $l$, an adaptive learner needs $A(d, \lfloor \log_2(l+1) \rfloor)$ queries. "
    r"At $l = 2^j - 1$ that is the one-shot number, so adaptivity gains nothing.",
    {"d": UpTo(5, limit=8), "sparsity": lambda d: [n for n in range(1, 9) if _listable(d, n)]},
    title="Where adaptivity gains nothing",
    source="not in the thesis",
    lean="Thesis.adaptive_lower",
    proof=r"Let $j = \lfloor \log_2(l+1) \rfloor$. The indicator of a point with at most $j$ zeros "
    r"has at most $2^j$ terms, and the product of all variables is one of them. Their sum has at "
    r"most $l$ terms, and differs from that product at this point alone. So a learner that is "
    r"given the product must ask every such point.",
    avoids=FORMULAS,
    twins=(Twin(r"It needs $A(d, \lfloor \log_2(l+2) \rfloor)$ queries.", more=1),),
)
def adaptive_lower(d: int, sparsity: int, more: int = 0) -> Result:
    optimum = _optimum(av.Family(d, sparsity=sparsity))
    bound = bounds.adaptive_lower(d, sparsity + more)
    tight = optimum == bound or (sparsity + 1).bit_count() > 1
    return optimum >= bound and tight, {"optimum": optimum, "bound": bound}


@claim(
    "adaptive-upper",
    r"At sparsity $2^j \le 2^d$, $A(d,j) + d - j$ adaptive queries are enough.",
    {"d": UpTo(5, limit=8), "j": lambda d: [j for j in range(d + 1) if _listable(d, 2**j)]},
    title="Where adaptivity gains a factor of order d",
    source="not in the thesis",
    lean="Thesis.adaptive_upper",
    proof=r"Ask the points with at most $j$ zeros. Two members that agree on them differ by a "
    r"word of the Reed-Muller code of least weight $2^{j+1}$, so their terms are disjoint and "
    r"together form a flat of dimension $j+1$. If two members remain, one query parts them. Three "
    r"or more are parallel flats of dimension $j$, and $d - j$ queries pick one out.",
    avoids=FORMULAS,
    twins=(Twin("One query fewer is enough.", fewer=1),),
)
def adaptive_upper(d: int, j: int, fewer: int = 0) -> Result:
    family, bound = av.Family(d, sparsity=2**j), bounds.adaptive_upper(d, 2**j)
    optimum = _optimum(family)
    # A flat of terms is the learner's worst case.
    flat = av.Polynomial(d, [(*mask_monomial(mask), *range(j, d)) for mask in range(2**j)])
    found = av.learn(flat, family, adaptive=True, extra=0)
    agree(target=flat, learner=found)
    agree(formula=bound, learner=found.queries)
    bound -= fewer
    return optimum <= bound, {"optimum": optimum, "learner": found.queries, "bound": bound}
