"""Evaluate a sum of monomials at 64 points per machine word.

A large job first arranges the terms in a tree of shared factors. A branch whose product is zero at
all 64 points is skipped, so points with few ones cost little however many terms there are.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices, Words, degrees, places_of_ones, unpack, word_count
from anova_verify.checker.replay.compiled import Kernel
from anova_verify.model.bits import Bits

# A row per node, parents first: its variable, its depth, whether a term ends there, and the first
# row past its branch. Row 0 is the empty product.
Tree = NDArray[np.int32]
VARIABLE, DEPTH, ENDS_TERM, PAST = range(4)

# Building the tree and loading numba is repaid only by this many products, at this many points.
TREE_PRODUCTS = 2**22
TREE_POINTS = 512

_BITS = np.array([1, 2, 4, 8, 16, 32, 64, 128], np.uint8)


class Evaluator:
    """The sum of these distinct packed terms, as a function of checked points."""

    def __init__(self, masks: Words) -> None:
        self._masks, self._degrees = masks, degrees(masks)

    def __call__(self, points: Bits) -> Bits:
        columns = _columns(points)
        if len(points) < TREE_POINTS or self._degrees.sum() * len(columns) < TREE_PRODUCTS:
            return unpack(self._term_by_term(columns), len(points))
        products, totals = (
            np.empty(points.shape[1] + 1, np.uint64),
            np.empty(len(columns), np.uint64),
        )
        _walk.compiled(self._tree, columns, products, totals)
        return unpack(totals, len(points))

    def _term_by_term(self, columns: Words) -> Words:
        starts = (self._degrees.cumsum() - self._degrees)[self._degrees > 0]
        products = np.bitwise_and.reduceat(columns.take(self._variables, axis=1), starts, axis=1)
        totals: Words = np.bitwise_xor.reduce(products, axis=1)
        has_constant = len(starts) < len(self._degrees)
        return ~totals if has_constant else totals

    @cached_property
    def _variables(self) -> Indices:
        return places_of_ones(self._masks)

    @cached_property
    def _tree(self) -> Tree:
        order = np.lexsort(self._masks.T)
        variables, ends = places_of_ones(self._masks[order]), self._degrees[order].cumsum()
        tree = np.zeros((len(variables) + 1, 4), np.int32)
        path = np.zeros(self._degrees.max(initial=0) + 1, np.intp)
        return tree[: _grow.compiled(variables, ends, tree, path)]


def _columns(points: Bits) -> Words:
    """A row for each 64 points, with a word for each variable.

    This is `pack` along the other axis, where np.packbits is several times slower.
    """
    d, blocks = points.shape[1], word_count(len(points))
    whole, left = divmod(len(points), 8)
    octets = np.zeros((8 * blocks, d), np.uint8)
    np.einsum("oid,i->od", points[: 8 * whole].reshape(whole, 8, d), _BITS, out=octets[:whole])
    if left:
        octets[whole] = _BITS[:left] @ points[-left:]
    by_variable = np.ascontiguousarray(octets.reshape(blocks, 8, d).transpose(0, 2, 1))
    return by_variable.view(np.uint64).reshape(blocks, d)


@Kernel
def _grow(variables: Indices, ends: Indices, tree: Tree, path: Indices) -> int:
    """Add the terms in the order of their masks; term i is variables[ends[i-1]:ends[i]]."""
    size, height, start = 1, 0, 0
    for end in ends:
        for depth in range(1, end - start + 1):
            variable = variables[end - depth]
            if depth > height or tree[path[depth], VARIABLE] != variable:
                tree[size, VARIABLE], tree[size, DEPTH] = variable, depth
                path[depth], height = size, depth
                size += 1
        tree[path[end - start], ENDS_TERM] = 1
        for depth in range(end - start + 1):
            tree[path[depth], PAST] = size
        start = end
    return size


@Kernel
def _walk(tree: Tree, columns: Words, products: Words, totals: Words) -> None:
    products[0] = np.uint64(0xFFFFFFFFFFFFFFFF)
    for block in range(len(columns)):
        total = products[0] if tree[0, ENDS_TERM] else np.uint64(0)
        node = 1
        while node < len(tree):
            product = products[tree[node, DEPTH] - 1] & columns[block, tree[node, VARIABLE]]
            products[tree[node, DEPTH]] = product
            total ^= product * np.uint64(tree[node, ENDS_TERM])
            node = node + 1 if product else tree[node, PAST]
        totals[block] = total
