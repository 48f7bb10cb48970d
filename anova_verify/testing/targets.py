"""The members that a learner is tried on, and smaller ones once it has failed."""

from collections.abc import Callable, Iterator
from itertools import chain, combinations, pairwise

import numpy as np

from anova_verify.algebra.arrays import pack, word_count
from anova_verify.algebra.named import indicator
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean import listed, low_degree
from anova_verify.model.bits import Monomial, ball_size
from anova_verify.model.family import MAX_MONOMIALS, Family

MAX_INDICATORS = 512
MAX_DRAWN_TERMS = 4096
MAX_SHRINKS = 500
# Digits that can be cut into variable numbers in several ways.
DIGIT_RUNS = ("12", "110", "112", "123", "210", "1011", "1234", "12345")
# The bits of machine words, of a float's digits, and of Python's hash of an integer.
WORD_SIZES = (8, 16, 31, 32, 53, 61, 63, 64, 128, 256)


def has_at_most(family: Family, members: int) -> bool:
    """Whether the family is this small, without working out a size of astronomical length."""
    return family.max_terms == 0 or (
        family.monomial_count < members
        and family.max_terms < members.bit_length()
        and family.size <= members
    )


def hard_cases(family: Family, generator: np.random.Generator) -> Iterator[Polynomial]:
    """The members among extreme single terms, the indicators of Theorem 5, and colliding terms.

    An indicator differs from zero at one point alone, and its sum with the product of all
    variables differs from that product likewise, with one term fewer.
    """
    d, top = family.d, family.max_degree
    ends = [(), (0,), (d - 1,), range(top), range(d - top, d)]
    cases = [Polynomial(d, [term]) for term in chain(ends, (family.monomials or ())[-1:])]
    if top == d:
        product = Polynomial(d, [range(d)])
        ball = min(family.max_terms + 1, MAX_DRAWN_TERMS).bit_length() - 1
        for zeros in _zero_sets(d, ball, generator):
            f = indicator(~np.isin(np.arange(d), zeros))
            cases.append(f if f.sparsity <= family.max_terms else f + product)
    for group in _colliding_terms():
        terms = [term for term in group if max(term) < d and family.allows(term)]
        cases += [Polynomial(d, some) for size in (1, 2) for some in combinations(terms, size)]
    return (f for f in dict.fromkeys(cases) if f.belongs_to(family))


def _colliding_terms() -> Iterator[list[Monomial]]:
    """Groups of terms that a careless key or mask confuses, such as x1*x23 and x12*x3."""
    for digits in DIGIT_RUNS:
        cuts = (c for count in range(3) for c in combinations(range(1, len(digits)), count))
        numbers = ([int(digits[a:b]) for a, b in pairwise([0, *c, None])] for c in cuts)
        yield sorted({tuple(sorted(set(term))) for term in numbers})
    for size in WORD_SIZES:
        yield [(0,), (size,), (0, size)]
        yield [(1, 2), (1, size + 2)]
        yield [(size - 1, size)]


def _zero_sets(d: int, k: int, generator: np.random.Generator) -> list[tuple[int, ...]]:
    """Every set of at most k variables, or where those are many, a few of each size."""
    if ball_size(d, k) <= MAX_INDICATORS:
        return [zeros for size in range(k + 1) for zeros in combinations(range(d), size)]
    return [tuple(generator.choice(d, size, replace=False)) for size in [*range(k + 1)] * 8]


def sample(family: Family, count: int, generator: np.random.Generator) -> Iterator[Polynomial]:
    """Half have as many terms as a typical member, and the rest any order of magnitude."""
    d = family.d
    pool = None
    if family.monomials is not None:
        pool = listed.points(d, family.monomials)
    elif family.monomial_count * word_count(d) <= 4 * MAX_MONOMIALS:
        pool = low_degree.points(d, family.max_degree)
    for number in range(count):
        most = family.max_terms if pool is not None else min(family.max_terms, MAX_DRAWN_TERMS)
        typical = min(most, (family.monomial_count + 1) // 2)
        terms = typical if number % 2 else round(most ** generator.random())
        # Nearly all allowed monomials have a typical degree, so a third of the draws avoid that.
        if pool is not None and (number % 3 or family.monomials is not None):
            yield Polynomial.from_masks(d, pool[generator.choice(len(pool), terms, replace=False)])
        else:
            sizes = generator.integers(0, family.max_degree + 1, min(terms, MAX_DRAWN_TERMS))
            rows = generator.permuted(np.arange(d) < sizes[:, None], axis=1)
            yield Polynomial.from_masks(d, np.unique(pack(rows), axis=0))


def shrink(family: Family, target: Polynomial, fails: Callable[[Polynomial], bool]) -> Polynomial:
    """A member that still fails, with as few terms and as few and low variables as we can find."""
    tries = iter(range(MAX_SHRINKS))
    while True:
        candidates = (f for f in _smaller(target) if f.belongs_to(family))
        smaller = next((f for f, _ in zip(candidates, tries, strict=False) if fails(f)), None)
        if smaller is None:
            return target
        target = smaller


def _smaller(f: Polynomial) -> Iterator[Polynomial]:
    """Without a half of the terms, a quarter, … one term; without a variable in one term; with
    the variables numbered from 0; and with one variable's number lower."""
    run = f.sparsity
    while run > 1:
        run = (run + 1) // 2
        for start in range(0, f.sparsity, run):
            yield Polynomial.from_masks(f.d, np.delete(f.masks, slice(start, start + run), axis=0))
    for term in f.monomials:
        for place in range(len(term)):
            yield f + Polynomial(f.d, [term, term[:place] + term[place + 1 :]])
    used = sorted({variable for term in f.monomials for variable in term})
    if used and used[-1] >= len(used):
        yield _renumbered(f, {variable: place for place, variable in enumerate(used)})
    for variable in used:
        free = sorted(set(range(variable)).difference(used))
        # The lowest free number, then ever nearer ones: a binary search for a threshold.
        for halvings in range(len(free).bit_length()):
            yield _renumbered(f, {variable: free[-(len(free) >> halvings)]})


def _renumbered(f: Polynomial, numbers: dict[int, int]) -> Polynomial:
    return Polynomial(f.d, ([numbers.get(i, i) for i in term] for term in f.monomials))
