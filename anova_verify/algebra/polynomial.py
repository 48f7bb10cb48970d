"""Polynomials over GF(2): Boolean functions in algebraic normal form."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import combinations
from typing import Any, NoReturn, Self

import numpy as np

from anova_verify.algebra.arrays import Words, as_bits, degrees, listed_terms, pack_masks
from anova_verify.algebra.evaluation import Evaluator
from anova_verify.algebra.transforms import as_truth_table, mobius
from anova_verify.model.bits import (
    MAX_CELLS,
    MAX_D,
    Bits,
    Monomial,
    monomial,
    monomial_mask,
    sequence,
)
from anova_verify.model.errors import InputError, brief, integer, within
from anova_verify.model.family import Family


class Polynomial:
    """A sum of monomials in x0 … x{d-1}. Equal terms cancel. It is immutable and hashable.

    >>> f = Polynomial(3, [(1,), (0, 2), ()])
    >>> print(f)
    x0*x2 + x1 + 1
    >>> f.degree, f.sparsity, f(["101", "000"]).tolist()
    (2, 3, [0, 1])
    >>> f == Polynomial.parse("1 + x1 + x2*x0") == Polynomial.from_truth_table(f.truth_table())
    True
    """

    d: int
    masks: Words
    """A packed row for each term, in no set order."""

    def __init__(self, d: int, monomials: Iterable[Iterable[int]] = ()) -> None:
        d = integer("d", d, 0, MAX_D)
        terms: set[int] = set()
        for variables in sequence("monomials", monomials):
            terms ^= {monomial_mask(monomial(variables, d))}
        vars(self).update(d=d, masks=pack_masks(terms, d))

    @classmethod
    def from_masks(cls, d: int, masks: Words) -> Self:
        """Take over an array of packed terms, unchecked: distinct rows with no bit past d."""
        polynomial = cls.__new__(cls)
        masks.flags.writeable = False
        vars(polynomial).update(d=d, masks=masks)
        return polynomial

    @classmethod
    def from_truth_table(cls, bits: Any) -> Self:
        """From the 2^d values, f(0) first. Bit i of a value's index is `xi`."""
        table, d = as_truth_table(bits)
        return cls.from_masks(d, np.flatnonzero(mobius(table).view(bool)).view(np.uint64)[:, None])

    @classmethod
    def parse(cls, text: str, d: int | None = None) -> Self:
        """From text such as `x0*x2 + x1 + 1`. With no `d`, the last variable named sets it."""
        if not isinstance(text, str):
            raise InputError(f"a polynomial's text must be a string, not {brief(text)}")
        terms = []
        for number, term in enumerate(text.lower().split("+"), 1):
            factors = [factor.strip() for factor in term.split("*")]
            if not all(re.fullmatch("x[0-9]{1,9}|0|1", factor) for factor in factors):
                raise InputError(
                    f"term {number} must be 0, 1 or a product such as x0*x2, "
                    f"not {brief(term.strip())}"
                )
            if "0" not in factors:
                terms.append([int(factor[1:]) for factor in factors if factor != "1"])
        return cls(max((i + 1 for t in terms for i in t), default=1) if d is None else d, terms)

    @property
    def sparsity(self) -> int:
        """The number of terms."""
        return len(self.masks)

    @cached_property
    def degree(self) -> int:
        """The size of the largest term; 0 for the zero polynomial."""
        return int(degrees(self.masks).max(initial=0))

    @cached_property
    def monomials(self) -> tuple[Monomial, ...]:
        """The terms by degree, then in dictionary order."""
        return tuple(listed_terms(self.masks)[0])

    def __call__(self, points: Any) -> Bits:
        """The value at each row of `points`."""
        return self._evaluator(as_bits(points, self.d, "points"))

    def belongs_to(self, family: Family) -> bool:
        return (
            self.d == family.d
            and self.sparsity <= family.max_terms
            and self.degree <= family.max_degree
            and (family.monomials is None or family.has(self.monomials))
        )

    def truth_table(self) -> Bits:
        within("entries in the truth table", 1 << self.d, MAX_CELLS)
        coefficients = np.zeros(1 << self.d, np.uint8)
        coefficients[self.masks[:, 0]] = 1
        return mobius(coefficients)

    def interaction_graph(self) -> Any:
        """A networkx graph on all d variables, with an edge wherever two share a term."""
        import networkx

        graph = networkx.empty_graph(self.d)
        graph.add_edges_from(sorted({e for term in self.monomials for e in combinations(term, 2)}))
        return graph

    def __add__(self, other: "Polynomial") -> "Polynomial":
        if not isinstance(other, Polynomial):
            return NotImplemented
        if other.d != self.d:
            raise InputError(f"cannot add polynomials in {self.d} and in {other.d} variables")
        masks = _in_order(np.concatenate([self.masks, other.masks]))
        twins = np.flatnonzero((masks[1:] == masks[:-1]).all(axis=1))
        return Polynomial.from_masks(self.d, np.delete(masks, np.r_[twins, twins + 1], axis=0))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Polynomial):
            return NotImplemented
        return self.d == other.d and np.array_equal(self._ordered, other._ordered)

    def __hash__(self) -> int:
        return hash((self.d, self._ordered.tobytes()))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a Polynomial is immutable")

    def __str__(self) -> str:
        terms = sorted(self.monomials, key=len, reverse=True)
        name = cache("x{}".format)
        return " + ".join("*".join(map(name, term)) or "1" for term in terms) or "0"

    def __repr__(self) -> str:
        return f"Polynomial({self.d}, {list(self.monomials)})"

    @cached_property
    def _ordered(self) -> Words:
        return _in_order(self.masks)

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(self.masks)


def _in_order(masks: Words) -> Words:
    return masks[np.lexsort(masks.T)]
