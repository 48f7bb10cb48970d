"""Theorem 4: ask the points with at most k = ⌊log₂ sparsity⌋ + 1 zeros.

The theorem, and a decoder that takes polynomial time, are due to R. M. Roth and G. M. Benedek,
SIAM J. Comput. 20 (1991). This decoder splits the terms on a variable. One side holds at most half
of them, so it needs parities of one order less; take that side away and go on with the other.
The recursion has at most 2^k A(d, k) ≤ 2 × sparsity × queries steps, and mostly far fewer.
"""

from math import comb
from operator import lshift, rshift, xor

from anova_verify.algebra.arrays import Words, pack_masks
from anova_verify.algebra.bounds import sparse_ball
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.linear import masks
from anova_verify.learners.boolean import low_degree
from anova_verify.model.bits import Bits, mask_monomial
from anova_verify.model.errors import NoFitError

# Entry m has a bit for each set of m variables, in the order of their masks: the parity of the
# number of terms that contain the set. The order is the last m.
Syndrome = list[int]


def points(d: int, sparsity: int) -> Words:
    return ~low_degree.points(d, sparse_ball(sparsity))


def decode(d: int, sparsity: int, answers: Bits) -> Polynomial:
    """The one polynomial of at most `sparsity` terms with these answers at `points`."""
    # Inclusion-exclusion, as in the thesis's (2.8), turns the answers into the syndrome.
    levels = low_degree.ball_mobius(d, sparse_ball(sparsity), answers)
    syndrome = [masks(bits[None])[0] for bits in levels]
    terms = _terms(d, syndrome, sparsity)
    if terms is None:
        raise NoFitError(f"no polynomial with at most {sparsity} terms gives these answers")
    return Polynomial.from_masks(d, pack_masks(terms, d))


def _terms(d: int, syndrome: Syndrome, budget: int) -> list[int] | None:
    """The masks of at most `budget` terms with this syndrome, or None if there are none.

    The order is at least d or the bit length of `budget`, so by Lemma 4 they are unique.
    """
    found: list[int] = []
    shared = 0  # The variables past d that all remaining terms contain.
    while any(syndrome):
        if budget == 0:
            return None
        if budget == 1 or d == 0:
            term = syndrome[1] if d else 0
            return None if any(_without([term], syndrome)) else [*found, shared | term]
        d -= 1
        # Of each size, the sets that hold variable d come last.
        starts = [comb(d, size) for size in range(1, len(syndrome))]
        inside = [*map(rshift, syndrome[1:], starts)]
        syndrome = [syndrome[0], *map(xor, syndrome[1:], map(lshift, inside, starts))]
        outside = [*map(xor, syndrome, inside)]
        side = _smaller_side(d, inside, outside, budget)
        if side is None:
            return None
        terms, contains = side
        found += [shared | contains << d | term for term in terms]
        shared |= (not contains) << d
        syndrome = _without(terms, syndrome)
        budget -= len(terms)
    return found


def _smaller_side(
    d: int, inside: Syndrome, outside: Syndrome, budget: int
) -> tuple[list[int], bool] | None:
    """The terms of one side of a split, and whether they contain its variable.

    The larger side may decode to false terms. They differ from its true terms by a null vector,
    which has more than `budget` terms, so they outnumber the other side: the shorter list is true.
    """
    if not any(outside):
        return [], False
    terms = _terms(d, inside, budget // 2)
    if terms is not None and (len(inside) > d or len(terms) + budget <= 1 << len(inside)):
        return terms, True  # No null vector is light enough to make these false.
    others = _terms(d, outside, budget // 2 if terms is None else len(terms) - 1)
    if others is not None:
        return others, False
    return None if terms is None else (terms, True)


def _without(terms: list[int], syndrome: Syndrome) -> Syndrome:
    """The syndrome once these terms are taken away."""
    for term in terms:
        syndrome = [*map(xor, syndrome, _syndrome(term, len(syndrome) - 1))]
    return syndrome


def _syndrome(term: int, order: int) -> Syndrome:
    if order == 1:
        return [1, term]
    syndrome, sizes = [1] + [0] * order, range(order, 0, -1)
    for variable in mask_monomial(term):
        for size in sizes:
            syndrome[size] |= syndrome[size - 1] << comb(variable, size)
    return syndrome
