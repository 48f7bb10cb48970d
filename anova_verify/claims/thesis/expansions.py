"""Section 2.1: what holds for the expansion of every Boolean function, and Lucas' theorem."""

from itertools import product
from math import comb, prod

import numpy as np

import anova_verify as av
from anova_verify.algebra import gf2, named
from anova_verify.algebra.arrays import cube
from anova_verify.algebra.transforms import fourier
from anova_verify.claims.claim import Result, Twin, agree
from anova_verify.claims.grid import UpTo
from anova_verify.claims.thesis.declare import claim
from anova_verify.model.bits import evaluation_matrix, mask_monomial, to_string
from anova_verify.runtime.run import tick


def _none_exists(*answers: av.Answer) -> Result:
    for answer in answers:
        if answer.status != "proved":
            return False, {"function": answer.witness}
    return True, {}


def _below(term: int, d: int) -> tuple[str, ...]:
    """The points whose support lies in the term.

    In dictionary order, neighbours meet in the encoding's butterfly, which keeps the proofs short.
    """
    return tuple(sorted(to_string(x, d) for x in range(2**d) if x | term == term))


@claim(
    "proposition-1",
    r"Every $f : \{0,1\}^d \to \{0,1\}$ is a sum over $\mathrm{GF}(2)$ of distinct monomials "
    r"$\prod_{i \in S} x_i$, in exactly one way.",
    {"d": UpTo(8, limit=11)},
    title="Every function has one expansion",
    source="Proposition 1",
    lean="Thesis.proposition_1",
    twins=(Twin("The values at all points but one fix the sum.", exceptions=1),),
)
def proposition_1(d: int, exceptions: int = 0) -> Result:
    # There are as many expansions as functions, so it is enough that only one expansion gives 0.
    answer = av.search_function(d, sparsity=(1, 2**d), weight=(0, exceptions))
    matrix = evaluation_matrix(cube(d), av.Family(d).allowed_monomials)
    if not exceptions:
        agree(solver=answer.status == "proved", elimination=gf2.rank(matrix) == 2**d)
    return _none_exists(answer)


@claim(
    "proposition-2",
    r"A function of $d$ variables has degree $d$ exactly when it is 1 at an odd number of points.",
    {"d": UpTo(8, limit=12)},
    title="Full degree means odd weight",
    source="Proposition 2",
    twins=(Twin("The same, counting nonzero points only.", skipped=1),),
)
def proposition_2(d: int, skipped: int = 0) -> Result:
    points = _below(2**d - 1, d)[skipped:]
    return _none_exists(
        av.search_function(d, degree=d - 1, all_of=[av.Parity(1, points)]),
        av.search_function(d, degree=(d, d), all_of=[av.Parity(0, points)]),
    )


@claim(
    "lemma-1",
    r"The monomial of $S$ occurs in $f$ exactly when $f$ is 1 at an odd number of the points $x$ "
    r"with $\mathrm{supp}(x) \subseteq S$.",
    {"d": UpTo(7, limit=10)},
    title="A coefficient is a parity of values",
    source="Lemma 1",
    lean="Thesis.lemma_1",
    twins=(Twin("The same, counting nonzero points only.", skipped=1),),
)
def lemma_1(d: int, skipped: int = 0) -> Result:
    mismatches = [
        av.Parity(1, _below(term, d)[skipped:], (mask_monomial(term),)) for term in range(2**d)
    ]
    return _none_exists(av.search_function(d, any_of=mismatches))


@claim(
    "theorem-1",
    r"For a prime $p$, $\binom{m}{n} \equiv \prod_i \binom{m_i}{n_i} \pmod{p}$, where $m_i$ and "
    r"$n_i$ are the digits of $m$ and $n$ in base $p$. Each $m$ is tested with every $n$ that has "
    r"no more digits.",
    {"p": [2, 3, 5, 7, 11], "m": range(101)},
    title="Lucas' theorem",
    source="Theorem 1 (Lucas)",
    evidence="exact",
    twins=(Twin(r"The congruence holds modulo $p^2$.", exponent=2),),
)
def theorem_1(p: int, m: int, exponent: int = 1) -> Result:
    # Lower indices up to the next power of p include some above m, where both sides are 0.
    powers = [p**i for i in range(m.bit_length() + 1) if p**i <= max(m, 1)]
    for n in range(p * powers[-1]):
        digitwise = prod(comb(m // power % p, n // power % p) for power in powers)
        if (comb(m, n) - digitwise) % p**exponent:
            return False, {"n": n}
    return True, {}


@claim(
    "complement",
    r"The complement of $f$ is $1 \oplus f$, and in the Fourier expansion it is $-f$. So in either "
    r"expansion its degree and sparsity differ from those of $f$ by at most 1.",
    {"d": UpTo(3, limit=4)},
    title="Complements change little",
    source="Section 2.1.4",
    evidence="exhaustive",
    twins=(Twin("The complement has the same sparsity.", gap=0),),
)
def complement(d: int, gap: int = 1) -> Result:
    for values in product((0, 1), repeat=2**d):
        tick()
        table = np.array(values, np.uint8)
        f, other = map(av.Polynomial.from_truth_table, (table, 1 - table))
        agree(transform=other, library=named.complement(f))
        if not (
            set(f.monomials) ^ set(other.monomials) == {()}
            and abs(f.degree - other.degree) <= 1
            and abs(f.sparsity - other.sparsity) <= gap
            and np.array_equal(fourier(1 - table), -fourier(table))
        ):
            return False, {"function": f}
    return True, {}
