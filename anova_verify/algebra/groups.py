"""Permutation groups by random elements. A permutation is the array of its images."""

from collections.abc import Sequence

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.checker.core.symmetry import orbit

KEPT = 10


class Group:
    """The group of `elements`: a few random products of the generators, so nearly always theirs.

    >>> square = Group([np.array([1, 2, 3, 0]), np.array([0, 3, 2, 1])])
    >>> orbit_labels(square.stabiliser(0).elements, 4).tolist()
    [0, 1, 2, 1]
    """

    def __init__(self, generators: Sequence[Indices]) -> None:
        self._random = np.random.default_rng(len(generators))
        self._pool = [g for g in generators if (g != np.arange(len(g))).any()]
        self.elements: list[Indices] = []
        if self._pool:
            self._pool *= -(-KEPT // len(self._pool))
            self._last = np.arange(len(self._pool[0]))
            self._draw(4 * len(self._pool))
            self.elements = [self._draw(len(self._pool)) for _ in range(KEPT)]
            self._pool = self.elements[:]

    def _draw(self, steps: int) -> Indices:
        """Product replacement: multiply one of the pool by another, and gather the results."""
        pool = self._pool
        for i, shift in self._random.integers([0, 1], len(pool), (steps, 2)).tolist():
            pool[i] = pool[i][pool[i - shift]]
            self._last = self._last[pool[i]]
        return self._last

    def stabiliser(self, item: int) -> "Group":
        """Random elements, each followed by the way back from its image of the item."""
        inverses = [np.argsort(element) for element in self.elements]
        ways, fixing = orbit(item, self.elements), []
        for _ in self.elements:
            element = self._draw(4)
            while element[item] != item:
                element = inverses[ways[element[item]][1]][element]
            fixing.append(element)
        return Group(fixing)


def orbit_labels(permutations: Sequence[Indices], count: int) -> Indices:
    """The least item in the orbit of each of the `count` items."""
    labels = np.arange(count)
    while True:
        before = labels.copy()
        for images in permutations:
            labels = np.minimum(labels, labels[images])
            labels[images] = np.minimum(labels, labels[images])
        labels = labels[labels]
        if np.array_equal(before, labels):
            return labels


def enough_for_orbits(permutations: Sequence[Indices], count: int) -> list[int]:
    """The places of a few of the permutations that have the orbits of all."""
    places: list[int] = []
    labels = np.arange(count)
    for place, images in enumerate(permutations):
        if not np.array_equal(labels[images], labels):
            places.append(place)
            labels = orbit_labels([permutations[i] for i in places], count)
    return places
