"""Guess permutations of the columns that may keep a code. The caller tests each guess."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from anova_verify.checker.core.linear import Indices
from anova_verify.checker.replay.systematic import systematic
from anova_verify.model.sparse import Sparse
from anova_verify.runtime.run import tick
from anova_verify.search.null_weight.walk import Walker
from anova_verify.solvers import graphs

# The largest Tanner graph that is searched.
MAX_COLUMNS, MAX_ONES = 2**12, 2**16
# Rows up to this weight are completed, until so many information sets in turn give nothing new.
LIGHT_ROW, QUIET_ROUNDS = 16, 24


def row_symmetries(matrices: Sequence[Sparse]) -> list[Indices]:
    """Generators of the permutations that map the rows of each matrix to rows of that matrix."""
    if (graph := _tanner_graph(matrices)) is None:
        return []
    length = matrices[0].width
    return [np.array(image[:length]) for image in graphs.automorphisms(*graph)]


def exchange(first: Sparse, second: Sparse) -> Indices | None:
    """A permutation that maps the rows of each matrix to those of the other."""
    if sorted(first.weights) != sorted(second.weights):
        return None
    if (graph := _tanner_graph([first, second])) is None:
        return None
    edges, colours = graph
    image = graphs.recolouring(
        edges, colours, [{0: 1, 1: 0}.get(colour, colour) for colour in colours]
    )
    return None if image is None else np.array(image[: first.width])


def completed(matrix: Sparse) -> Sparse:
    """The rows, and those that were left out as redundant, which hides their symmetry.

    They are the vectors of the span that are no heavier than a row, unless there are very many.
    """
    heaviest, length = int(matrix.weights.max(initial=0)), matrix.width
    if not 0 < heaviest <= LIGHT_ROW:
        return matrix
    bits, random = matrix.bits(), np.random.default_rng(0)
    rows, quiet = set(matrix.lists()), 0
    while quiet < QUIET_ROUNDS:
        code = systematic(bits, True, random.permutation(length), tick)
        new = set(map(tuple, Walker.of(code).short_sums(heaviest + 1, length))) - rows
        rows, quiet = rows | new, 0 if new else quiet + 1
        if len(rows) > len(matrix) + 2 * length:
            return matrix
    return Sparse.from_rows(sorted(rows), length)


def _tanner_graph(matrices: Sequence[Sparse]) -> tuple[Indices, list[int]] | None:
    """Its edges and colours: the columns first, then the distinct rows of each matrix.

    Rows have their matrix's number. Equal columns get different colours, since a generator for each
    way to exchange them would cost much and save little.
    """
    length = matrices[0].width
    if length > MAX_COLUMNS or sum(len(matrix.items) for matrix in matrices) > MAX_ONES:
        return None
    distinct = [sorted(set(matrix.lists()) - {()}) for matrix in matrices]
    joined = Sparse.from_rows([row for rows in distinct for row in rows], length)
    copies: Counter[tuple[int, ...]] = Counter()
    colours = []
    for column in joined.transposed.lists():
        colours.append(len(matrices) + copies[column])
        copies[column] += 1
    colours += [number for number, rows in enumerate(distinct) for _ in rows]
    return np.column_stack([joined.items, length + joined.owners]), colours


def shifts(length: int) -> Iterator[Indices]:
    """Cycles of one size, in blocks or interleaved, with at most an end column fixed.

    The longest come first. They can keep a code whose listed rows have no symmetry.
    """
    sizes = np.arange(length, 2, -1)
    for size in sizes[length % sizes <= 1]:
        fixed = length % size
        for start in range(fixed + 1):
            moving = np.arange(start, start + length - fixed)
            layouts = [moving.reshape(-1, size), moving.reshape(size, -1).T]
            for cycles in layouts[: len(layouts[0])]:
                shift = np.arange(length)
                shift[cycles] = np.roll(cycles, 1, axis=1)
                yield shift
