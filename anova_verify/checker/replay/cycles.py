"""The least weight where no column has over two ones. docs/rules/null-weight.md has the proof.

Each row is a vertex, and each column an edge. One more vertex, the *boundary*, is the end that a
column lacks. A lightest word is then a cycle, which breadth-first search finds.
"""

from collections.abc import Iterator
from math import inf

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import row_mask
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.replay.problem import Problem
from anova_verify.checker.replay.sums import LighterVector
from anova_verify.model.bits import MAX_CELLS
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import within

# For each vertex, its path from the root: the length, the observables that it flips, and the last
# column with the vertex before it.
Tree = dict[int, tuple[int, int, tuple[int, int] | None]]


def is_graph(question: NullWeight) -> bool:
    return bool((np.bincount(question.matrix.items) <= 2).all())


class Graph:
    """That of a problem whose question `is_graph`."""

    def __init__(self, problem: Problem) -> None:
        self._tick, self._boundary = problem.tick, len(problem.matrix)
        self._all_are_words = problem.observables is None
        flips = [0] * problem.length
        if (observables := problem.observables) is not None:
            within("entries of the observables", len(observables) * problem.length, MAX_CELLS)
            flips = [row_mask(rows) for rows in observables.transposed.lists()]
        # For each vertex, its edges: the column, the other end, and the observables that it flips.
        self._edges: list[list[tuple[int, int, int]]] = [[] for _ in range(self._boundary + 1)]
        for column, rows in enumerate(problem.matrix.transposed.lists()):
            one, other = (*rows, self._boundary, self._boundary)[:2]
            self._edges[one].append((column, other, flips[column]))
            self._edges[other].append((column, one, flips[column]))

    def starts(self) -> Iterator[int]:
        """Vertices such that every word passes through one of them."""
        yield self._boundary
        forest: Tree = {}
        chosen = set()
        for root in range(self._boundary):
            if root not in forest:
                for _, near, far in self._closing(root, forest, {self._boundary}, inf):
                    if near not in chosen and far not in chosen:
                        chosen.add(near)
                        yield near

    def lightest(self, below: int) -> set[int]:
        """The columns of a lightest word, or none unless it is lighter than `below`."""
        word: set[int] = set()
        removed: set[int] = set()
        for start in self.starts():
            while lighter := self.word_from(start, removed, below):
                word, below = lighter, len(lighter)
            removed.add(start)
        return word

    def word_from(self, root: int, removed: set[int], below: int) -> set[int]:
        """A word lighter than `below`, or none. It finds one if such a cycle holds the root."""
        tree: Tree = {}
        for column, near, far in self._closing(root, tree, removed, below):
            return {column} | (_path(tree, near) ^ _path(tree, far))
        return set()

    def _closing(
        self, root: int, tree: Tree, removed: set[int], below: float
    ) -> Iterator[tuple[int, int, int]]:
        """Grow the tree breadth first, around the `removed` vertices.

        Give each column, with its ends, that makes a word with their two paths, if the three have
        fewer than `below` columns in all.
        """
        self._tick("looking for a short cycle")
        tree[root], queue = (0, 0, None), [root]
        for near in queue:
            depth, flipped, last = tree[near]
            if 2 * depth + 1 >= below:
                return
            for column, far, flips in self._edges[near]:
                if far in tree:
                    other_depth, other_flipped, _ = tree[far]
                    if self._all_are_words:
                        is_word = last != (column, far)
                    else:
                        is_word = flipped ^ flips != other_flipped
                    if is_word and depth + 1 + other_depth < below:
                        yield column, near, far
                elif far not in removed:
                    tree[far] = depth + 1, flipped ^ flips, (column, near)
                    queue.append(far)


def _path(tree: Tree, vertex: int) -> set[int]:
    columns = set()
    while last := tree[vertex][2]:
        column, vertex = last
        columns.add(column)
    return columns


@rule(NullWeight, "lower", "cycles", basis="replay", handles="outside observables")
def by_cycles(session: Session, question: NullWeight, proof: Field) -> Bound:
    weight = proof["weight"].integer(1, question.length)
    proof.require(is_graph(question), "a column has more than two ones")
    if word := Graph(Problem(question, session.tick)).lightest(weight):
        raise LighterVector(word)
    return weight
