"""One-shot questions by brute force, and seeded random ones that are small enough for it."""

import math
import random
from itertools import combinations, product

import numpy as np

from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from tests.support.queries import value


def answers_at(family: Family, points: list[str]) -> list[int]:
    """Each member's answers, as a bit for each point."""
    return [sum(value(f, p) << j for j, p in enumerate(points)) for f in family.members()]


def least_set(question: MinQueries) -> float:
    """Try every set of points on every pair of members."""
    cube = ["".join(bits) for bits in product("01", repeat=question.family.d)]
    points = cube if question.allowed is None else list(question.allowed)
    sets = np.arange(1 << len(points))
    for apart in {a ^ b for a, b in combinations(answers_at(question.family, points), 2)}:
        sets = sets[np.bitwise_count(sets & apart) > 2 * question.errors]
    return int(np.bitwise_count(sets).min()) if len(sets) else math.inf


def has_code(length, dimension, distance):
    """Try every systematic generator matrix with ascending rows."""
    if dimension > length:
        return False

    def extends(words, rows, least):
        """`words` has the weight of each word's information, and its checks."""
        return rows == dimension or any(
            extends(words + [(ones + 1, checks ^ row) for ones, checks in words], rows + 1, row)
            for row in range(least, 1 << length - dimension)
            if (rows or not row & row + 1)  # The ones of the lightest row can come first.
            and all(ones + 1 + (checks ^ row).bit_count() >= distance for ones, checks in words)
        )

    return extends([(0, 0)], 0, 0)


def random_question(seed: int) -> MinQueries:
    choices = random.Random(seed)
    d = choices.choice([1, 2, 3, 3, 4, 4, 4, 4, 5, 6])
    cube = ["".join(bits) for bits in product("01", repeat=d)]
    monomials = None
    if choices.random() < 0.5:
        every = Family(d, degree=choices.choice([1, 2, 2, 3])).allowed_monomials
        monomials = choices.sample(every, choices.randint(len(every) > 2, min(len(every), 9)))
    family = Family(d, degree=choices.choice([None, 1, 2, 2, 3]), monomials=monomials)
    sparsity = choices.choice(
        [0, 1, 1, 1, 1, 2, 2, 2, 3] + [None] * 2 * (family.monomial_count < 9)
    )
    family = Family(d, degree=family.degree, monomials=monomials, sparsity=sparsity)
    if family.size > 600:
        family = Family(d, degree=family.degree, monomials=monomials, sparsity=1)
    allowed = None
    if d > 4 or choices.random() < 0.4:
        most = min(len(cube), 16)
        allowed = tuple(choices.sample(cube, choices.randint(most // 2, most)))
    return MinQueries(family, allowed=allowed, errors=choices.choice([0, 0, 0, 0, 1, 1, 2]))
