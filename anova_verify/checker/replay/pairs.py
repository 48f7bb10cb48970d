"""Compare the answers of every two members. docs/rules/identifies.md has the rule."""

from functools import reduce
from operator import xor

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.rules.identifies import values
from anova_verify.checker.core.session import Monitor, Session
from anova_verify.model.bits import (
    MAX_CELLS,
)
from anova_verify.model.errors import within
from anova_verify.model.questions import Identifies

MAX_MEMBERS = 2**19


def close_pair(question: Identifies, tick: Monitor) -> tuple[int, int] | None:
    """The places in `members()` of two members that differ on at most 2E points, if any."""
    family, words = question.family, len(question.points) // 64 + 1
    if not family.max_terms:
        return None
    within("members to compare", family.size, MAX_MEMBERS)
    within("bytes in the members' answers", 8 * words * family.size, MAX_CELLS)
    terms = family.allowed_monomials
    value = dict(zip(terms, values(question, terms, tick), strict=True))
    sums = (reduce(xor, map(value.__getitem__, member), 0) for member in family.members())
    packed = b"".join(total.to_bytes(8 * words, "little") for total in sums)
    table = np.frombuffer(packed, np.uint64).reshape(-1, words).T.copy()
    for later in range(1, table.shape[1]):
        tick("comparing members")
        differences = np.bitwise_count(table[:, :later] ^ table[:, later, None])
        distances = differences.sum(axis=0, dtype=np.uint32)
        if distances.min() <= 2 * question.errors:
            return int(distances.argmin()), later
    return None


def pair_work(question: Identifies) -> int:
    return (question.family.size + 4000) * question.family.size * (len(question.points) // 64 + 1)


@rule(Identifies, "proved", "all-pairs", basis="replay", handles=f"{FAMILY} points errors")
def all_pairs(session: Session, question: Identifies, proof: Field) -> None:
    pair = close_pair(question, session.tick)
    proof.require(pair is None, f"members {pair} differ on at most {2 * question.errors} queries")
