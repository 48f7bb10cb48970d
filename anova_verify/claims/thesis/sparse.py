"""Section 2.3.1: one-shot learning of the functions with at most l terms."""

import numpy as np

import anova_verify as av
from anova_verify.algebra import bounds
from anova_verify.algebra.arrays import ball
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.brute_force import truth_tables
from anova_verify.claims.thesis.cross_checks import exact_value, learner_queries
from anova_verify.claims.thesis.declare import claim
from anova_verify.model.bits import ball_size, to_string
from anova_verify.search.odd_cover import construct_odd_cover

# The least weight of a Reed-Muller code is Lemma 4 and Theorem 4 in other words.
CIRCULAR = ("lemma-4", "theorem-4")
MAX_MEMBERS = 2**12


@claim(
    "lemma-2",
    r"A set of queries identifies every function with at most $l$ terms exactly when each nonzero "
    r"polynomial that vanishes on it has at least $2l + 1$ terms. Every set of queries is tried.",
    {"d": UpTo(3, limit=3), "sparsity": lambda d: range(1, 2**d + 1)},
    title="Sparse recovery and the null space",
    source="Lemma 2",
    lean="Thesis.lemma_2",
    evidence="exhaustive",
    twins=(Twin(r"The same with $2l$ terms for $2l + 1$.", fewer=1),),
)
def lemma_2(d: int, sparsity: int, fewer: int = 0) -> Result:
    members = np.array(truth_tables(av.Family(d, sparsity=sparsity)))
    light = np.array(truth_tables(av.Family(d, sparsity=2 * sparsity - fewer))[1:])
    for queries in range(2**2**d):
        identifies = len(np.unique(members & queries)) == len(members)
        if identifies != np.all(light & queries):
            points = [to_string(x, d) for x in range(2**d) if queries >> x & 1]
            return False, {"queries": points, "identifies": identifies}
    return True, {}


@claim(
    "lemma-3",
    r"Suppose that for every collection of 1 to $2l$ distinct subsets of $\{1, \dots, d\}$, some "
    r"set $T$ with $|T| \ge d - k$ contains an odd number of them. Then the points with at most "
    r"$k$ zeros identify every function with at most $l$ terms.",
    {"d": UpTo(4, limit=8), "sparsity": range(1, 4)},
    title="Odd covers give recovery",
    source="Lemma 3",
    lean="Thesis.lemma_3",
    avoids=CIRCULAR,
    twins=(Twin(r"Collections of up to $2l - 1$ subsets are enough.", fewer=1),),
)
def lemma_3(d: int, sparsity: int, fewer: int = 0) -> Result:
    # A larger k only adds queries, so the least k that meets the hypothesis is the hardest case.
    k = d - exact_value(av.worst_odd_cover(d, 2 * sparsity - fewer, method="sat"))
    family = av.Family(d, sparsity=sparsity)
    answer = av.identifies(family, ball(d, k), method="sat")
    # The checker reasons as this lemma does, so compare the members themselves too.
    if family.size <= MAX_MEMBERS:
        queries = sum(1 << x for x in range(2**d) if x.bit_count() >= d - k)
        distinct = len({table & queries for table in truth_tables(family)}) == family.size
        agree(solver=answer.status == "proved", brute_force=distinct)
    if answer.status != "proved":
        return False, {"k": k, "confused": answer.witness}
    return True, {"k": k}


@claim(
    "lemma-4",
    r"For any $l \ge 1$ distinct subsets of $\{1, \dots, d\}$, some set $T$ with $|T| \ge d - k$ "
    r"contains an odd number of them, where $k = \lfloor \log_2 l \rfloor$. Each case covers every "
    r"$l < 2^{k+1}$, and also shows that $d - k$ cannot be raised.",
    {"d": UpTo(8, limit=12), "k": lambda d: range(d + 1)},
    title="A large odd cover exists",
    source="Lemma 4",
    lean="Thesis.lemma_4",
    avoids=CIRCULAR,
    twins=(Twin(r"The same $k$ serves $l = 2^{k+1}$.", more=1),),
)
def lemma_4(d: int, k: int, more: int = 0) -> Result:
    # One question covers every l with ⌊log₂ l⌋ ≤ k.
    sets = min(2 ** (k + 1) - 1 + more, 2**d)
    answer = av.worst_odd_cover(d, sets, method="sat")
    if answer.lower != d - k:
        return False, {"worst_case": answer.lower, "printed": d - k, "collection": answer.witness}
    agree(
        solver=answer.lower,
        construction=len(construct_odd_cover(answer.witness, d)),
        formula=bounds.odd_cover_size(d, sets),
    )
    return True, {"sets": sets, "worst_case": answer.lower}


@claim(
    "theorem-4",
    r"The $A(d,k)$ points with at most $k = \lfloor \log_2 l \rfloor + 1$ zeros identify every "
    r"function with at most $l$ terms. Each case covers every $l < 2^k$.",
    {"d": UpTo(8, limit=12), "k": lambda d: range(1, d + 1)},
    title="One-shot queries for sparse functions",
    source="Theorem 4",
    lean="Thesis.theorem_4",
    avoids=CIRCULAR,
    twins=(Twin(r"The same points serve $l = 2^k$.", more=1),),
)
def theorem_4(d: int, k: int, more: int = 0) -> Result:
    # The largest sparsity with ⌊log₂ l⌋ + 1 = k is the hardest case.
    family, points = av.Family(d, sparsity=2**k - 1 + more), ball(d, k)
    answer = av.identifies(family, points, method="sat")
    if answer.status != "proved":
        return False, {"sparsity": family.sparsity, "confused": answer.witness}
    agree(
        solver=len(points),
        printed=ball_size(d, k),
        learner=learner_queries(family),
        formula=bounds.sparse_queries(d, 2**k - 1),
    )
    return True, {"sparsity": family.sparsity, "queries": len(points)}
