"""Renamings under which a question about queries stays the same. A proof lists them as data."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.model.questions import MinQueries
from anova_verify.model.table import WrittenTable


def renamed_point(point: str, permutation: Sequence[int]) -> str:
    """The point once variable `permutation[i]` is renamed i."""
    return "".join([point[i] for i in permutation])


def is_symmetry(question: MinQueries, permutation: Sequence[int]) -> bool:
    """Whether this is a permutation that keeps the allowed monomials and the allowed points."""
    family, allowed = question.family, set(question.allowed or ())
    if sorted(permutation) != list(range(family.d)):
        return False
    terms = (tuple(sorted(permutation[i] for i in term)) for term in family.monomials or ())
    points = (renamed_point(point, permutation) for point in allowed)
    return all(map(family.allows, terms)) and allowed.issuperset(points)


def exchange(d: int, i: int, j: int) -> list[int]:
    """The permutation of d variables that exchanges xi and xj."""
    permutation = list(range(d))
    permutation[i], permutation[j] = j, i
    return permutation


def table_symmetry(table: WrittenTable, field: Field) -> tuple[Numbers, Numbers]:
    """The images of the members and of the queries, which keep who answers alike."""
    members, queries = field["members"].array(), field["queries"].array()
    for images, count in zip((members, queries), table.codes.shape, strict=True):
        field.require(np.array_equal(np.sort(images), np.arange(count)), "expected permutations")
    image = table.codes[members][:, queries]
    # Each answer to a query must become one answer to its image. All answers together are as many
    # as before, so no two become the same.
    answers = table.codes + (table.arities.cumsum() - table.arities)
    becomes = np.zeros(table.arities.sum(), np.int32)
    becomes[answers] = image
    field.require(np.array_equal(becomes[answers], image), "the permutations are no symmetry")
    return members, queries


def point_images(points: Sequence[str], permutation: Sequence[int]) -> Numbers:
    """The place of each renamed point among the points, which the renaming must keep."""
    places = {point: place for place, point in enumerate(points)}
    return np.array([places[renamed_point(point, permutation)] for point in points], np.int32)


def orbit(start: int, permutations: Sequence[NDArray[np.integer]]) -> dict[int, tuple[int, int]]:
    """All that `start` can be mapped to, each with an earlier item and the map that leads to it."""
    found, queue = {start: (start, -1)}, [start]
    for item in queue:
        for number, images in enumerate(permutations):
            if (image := images.item(item)) not in found:
                found[image] = item, number
                queue.append(image)
    return found
