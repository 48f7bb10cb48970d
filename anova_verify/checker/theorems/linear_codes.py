"""Griesmer's and Delsarte's bounds on linear codes. docs/rules/codes.md proves them."""

from collections.abc import Sequence
from functools import lru_cache

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Session
from anova_verify.model.errors import within
from anova_verify.model.no_code import NoCode

MAX_LENGTH = 256


def griesmer_length(dimension: int, distance: int) -> int:
    """The sum of distance / 2^i, rounded up, for i below the dimension."""
    spare = distance - 1
    return dimension + sum(spare >> i for i in range(min(dimension, spare.bit_length())))


@lru_cache(maxsize=64)
def krawtchouk(length: int) -> list[list[int]]:
    """[w][j] is the coefficient of z^j in (1 - z)^w (1 + z)^(length - w)."""
    table = []
    for weight in range(length + 1):
        row = [0, 1]
        for j in range(length):
            row.append(((length - 2 * weight) * row[-1] - (length - j + 1) * row[-2]) // (j + 1))
        table.append(row[1:])
    return table


def residual(question: NoCode, weight: int) -> NoCode:
    """What the even code leaves outside a word whose even weight is below twice the distance."""
    length, dimension, distance = question.even
    return NoCode(length - weight, dimension - 1, distance - weight // 2)


def shortened(question: NoCode, weight: int) -> NoCode:
    """The words of the even code that are 0 wherever a dual word of this weight is 1."""
    length, dimension, distance = question.even
    return NoCode(length - weight, dimension - weight + 1, distance)


def contradicts(question: NoCode, weights: Sequence[int], multipliers: Sequence[int]) -> bool:
    """Whether nonzero words of these weights must make this sum of the dual's counts negative."""
    length, dimension, _ = question.even
    table = krawtchouk(length)

    def total(weight: int) -> int:
        return sum(y * table[weight][j] for j, y in enumerate(multipliers, 1))

    return all(total(0) + (2**dimension - 1) * total(weight) < 0 for weight in weights)


@rule(NoCode, "proved", "griesmer", basis="theorem")
def griesmer(session: Session, question: NoCode, proof: Field) -> None:
    least = griesmer_length(question.dimension, question.distance)
    proof.require(question.length < least, f"Griesmer's bound allows a length of {least}")


@rule(NoCode, "proved", "delsarte", basis="theorem")
def delsarte(session: Session, question: NoCode, proof: Field) -> None:
    length, dimension, distance = question.even
    within("coordinates in Delsarte's bound", max(length, dimension), MAX_LENGTH)
    session.tick("checking Delsarte's bound")
    weights, absent = set(range(distance, length + 1, 2)), set()
    for lemma in proof["residuals"].items():
        weight = lemma["weight"].integer(distance, 2 * distance - 1)
        lemma.require(weight in weights, "expected an even weight that is still possible")
        session.proved(residual(question, weight), lemma["proof"])
        weights.remove(weight)
    for lemma in proof["shortened"].items():
        weight = lemma["weight"].integer(1, min(dimension, length))
        session.proved(shortened(question, weight), lemma["proof"])
        absent.add(weight)
    for lemma in proof["dual_distances"].items():
        weight = min(set(range(1, length + 2)) - absent)
        session.proved(NoCode(length, dimension, distance, weight), lemma)
        absent.add(weight)
    items = proof["multipliers"].items()
    proof.require(len(items) <= length, "expected at most one multiplier for each weight")
    multipliers = [y.integer(-(2**512) * (j in absent), 2**512) for j, y in enumerate(items, 1)]
    proof.require(contradicts(question, sorted(weights), multipliers), "the sum is not negative")
