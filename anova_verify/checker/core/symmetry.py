"""Renamings of the variables under which a question about queries stays the same."""

from collections.abc import Sequence

from anova_verify.model.questions import MinQueries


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
