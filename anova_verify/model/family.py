"""A family: the polynomials over GF(2) that a learner must tell apart."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from typing import Any

from anova_verify.model.bits import (
    MAX_D,
    Monomial,
    ball_size,
    by_degree,
    mask_monomial,
    monomial,
    monomial_mask,
    sequence,
)
from anova_verify.model.errors import InputError, brief, integer, many, within

MAX_MONOMIALS = 2**21
MAX_SIZE_BITS = 2**16


@dataclass(frozen=True, init=False)
class Family:
    """Every polynomial in x0 … x{d-1} with at most `sparsity` terms, all of them allowed.

    A monomial is allowed if it meets each restriction that is given: its `degree`, being a
    clique of `graph` (a networkx graph on variable numbers), being listed in `monomials`.

    >>> Family(4, degree=1, sparsity=2).size
    16
    """

    d: int
    degree: int | None = None
    sparsity: int | None = None
    monomials: tuple[Monomial, ...] | None = None

    def __init__(
        self,
        d: int,
        *,
        degree: int | None = None,
        sparsity: int | None = None,
        graph: Any = None,
        monomials: Iterable[Iterable[int]] | None = None,
    ) -> None:
        d = integer("d", d, 1, MAX_D)
        degree = None if degree is None else integer("degree", degree)
        sparsity = None if sparsity is None else integer("sparsity", sparsity)
        top = d if degree is None else degree
        listed = None
        if monomials is not None:
            listed = {monomial(m, d) for m in sequence("monomials", monomials)}
        if graph is not None:
            listed = _cliques(graph, d, top, listed)
        kept = None if listed is None else by_degree(m for m in listed if len(m) <= top)
        vars(self).update(d=d, degree=degree, sparsity=sparsity, monomials=kept)

    @property
    def max_degree(self) -> int:
        """The largest degree of an allowed monomial."""
        if self.monomials is not None:
            return max(map(len, self.monomials), default=0)
        return self.d if self.degree is None else min(self.degree, self.d)

    @cached_property
    def monomial_count(self) -> int:
        if self.monomials is not None:
            return len(self.monomials)
        return ball_size(self.d, self.max_degree)

    @property
    def max_terms(self) -> int:
        """The largest number of terms of a member."""
        count = self.monomial_count
        return count if self.sparsity is None else min(self.sparsity, count)

    @cached_property
    def size(self) -> int:
        """The number of members."""
        count = self.monomial_count
        bits = min(count, self.max_terms * count.bit_length())
        within("binary digits in the number of members", bits, MAX_SIZE_BITS)
        return ball_size(count, self.max_terms)

    @cached_property
    def allowed_monomials(self) -> tuple[Monomial, ...]:
        """By degree, then in dictionary order."""
        if self.monomials is not None:
            return self.monomials
        within("allowed monomials to list", self.monomial_count, MAX_MONOMIALS)
        within("variables in them", self.monomial_count * self.max_degree, 21 * MAX_MONOMIALS)
        sizes = range(self.max_degree + 1)
        return tuple(chain.from_iterable(combinations(range(self.d), size) for size in sizes))

    @cached_property
    def _listed(self) -> frozenset[Monomial]:
        return frozenset(self.monomials or ())

    def allows(self, term: Monomial) -> bool:
        return len(term) <= self.max_degree if self.monomials is None else term in self._listed

    def has(self, terms: Collection[Monomial]) -> bool:
        """Whether the sum of these distinct monomials in d variables is a member."""
        return len(terms) <= self.max_terms and all(map(self.allows, terms))

    def members(self) -> Iterator[tuple[Monomial, ...]]:
        """The terms of each member, fewest terms first."""
        for count in range(self.max_terms + 1):
            yield from combinations(self.allowed_monomials, count)

    def __str__(self) -> str:
        parts = [f"polynomials over GF(2) in {many(self.d, 'variable')}"]
        if self.degree is not None:
            parts.append(f"of degree at most {self.degree}")
        if self.sparsity is not None:
            parts.append(f"with at most {many(self.sparsity, 'term')}")
        if self.monomials is not None:
            parts.append(f"built from the {many(len(self.monomials), 'listed monomial')}")
        return " ".join(parts)


def _cliques(graph: Any, d: int, top: int, among: set[Monomial] | None) -> set[Monomial]:
    """The cliques of at most `top` variables; with `among`, just those that it lists."""
    if not (hasattr(graph, "nodes") and hasattr(graph, "edges")):
        raise InputError(f"graph must be a networkx graph, not {brief(graph)}")
    monomial(list(graph.nodes), d)
    edges = {monomial(edge, d) for edge in graph.edges()}
    if among is not None:
        return {m for m in among if edges.issuperset(combinations(m, 2))}
    later = [0] * d
    for edge in edges:
        later[edge[0]] |= monomial_mask(edge[1:])
    found: set[Monomial] = {()}
    # Each clique of one size, with the later variables that extend it, as a mask.
    level: list[tuple[Monomial, int]] = [((), (1 << d) - 1)]
    for size in range(1, min(top, d) + 1):
        count = len(found) + sum(common.bit_count() for _, common in level)
        within(f"cliques of up to {size} variables in the graph", count, MAX_MONOMIALS)
        level = [
            ((*clique, i), common & later[i])
            for clique, common in level
            for i in mask_monomial(common)
        ]
        found.update(clique for clique, _ in level)
    return found
