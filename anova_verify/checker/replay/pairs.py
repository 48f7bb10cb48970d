"""Compare the answers of every two members. docs/rules/identifies.md has the rule."""

from functools import reduce
from operator import xor

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.rules.identifies import values
from anova_verify.checker.core.session import Monitor, Session
from anova_verify.checker.replay.compiled import Kernel, popcount
from anova_verify.model.bits import MAX_CELLS
from anova_verify.model.errors import within
from anova_verify.model.questions import Identifies, TableIdentifies

MAX_MEMBERS = 2**19
# A block of members compares about this many words, and cores share a round of so many blocks.
BLOCK_WORDS, ROUND_BLOCKS = 2**22, 16


@rule(Identifies, "proved", "all-pairs", basis="replay", handles=f"{FAMILY} errors")
def all_pairs(session: Session, question: Identifies, proof: Field) -> None:
    """The counterexample is the places of two members in `members()`."""
    if not question.family.max_terms:
        return
    if pair := _close_pair(session, _answers(question, session.tick), 2 * question.errors):
        proof.reject(f"members {pair} differ on at most {2 * question.errors} queries", pair)


@rule(TableIdentifies, "proved", "all-pairs", basis="replay", handles="errors")
def all_rows(session: Session, question: TableIdentifies, proof: Field) -> None:
    """Each answer to each query gets a bit of its own, so different answers differ in two bits."""
    table, queries = question.table, list(question.queries)
    arities = table.arities[queries]
    words = int(arities.sum()) // 64 + 1
    within("bytes in the members' answers", 8 * words * table.size, MAX_CELLS)
    answers = np.zeros((table.size, words), np.int64)
    for query, start in zip(queries, arities.cumsum() - arities, strict=True):
        bit = start + table.codes[:, query]
        answers[np.arange(table.size), bit >> 6] |= 1 << (bit & 63)
    if pair := _close_pair(session, answers, 4 * question.errors):
        proof.reject(f"members {pair} differ on at most {2 * question.errors} queries", pair)


@Kernel
def first_close_pair(
    answers: NDArray[np.int64], start: int, end: int, most: int
) -> tuple[int, int] | None:
    """An earlier row, and one of these rows, that differ in at most `most` bits."""
    for later in range(start, end):
        for earlier in range(later):
            distance = popcount(answers[earlier, 0] ^ answers[later, 0])
            if distance > most:  # The first word alone tells most pairs apart.
                continue
            for word in range(1, answers.shape[1]):
                distance += popcount(answers[earlier, word] ^ answers[later, word])
            if distance <= most:
                return earlier, later
    return None


def _close_pair(session: Session, answers: NDArray[np.int64], most: int) -> tuple[int, int] | None:
    members, block = len(answers), 1 + BLOCK_WORDS // answers.size
    compare = first_close_pair.sized(members * answers.size)

    def compare_block(start: int) -> tuple[int, int] | None:
        return compare(answers, start, min(start + block, members), most)

    starts = range(0, members, block)
    for first in range(0, len(starts), ROUND_BLOCKS):
        session.tick("comparing members")
        for pair in session.map(compare_block, starts[first : first + ROUND_BLOCKS], threads=True):
            if pair:
                return pair
    return None


def _answers(question: Identifies, tick: Monitor) -> NDArray[np.int64]:
    """A row for each member, with a bit for its answer at each point."""
    family, words = question.family, len(question.points) // 64 + 1
    within("members to compare", family.size, MAX_MEMBERS)
    within("bytes in the members' answers", 8 * words * family.size, MAX_CELLS)
    terms = family.allowed_monomials
    value = dict(zip(terms, values(question, terms, tick), strict=True))
    sums = (reduce(xor, map(value.__getitem__, member), 0) for member in family.members())
    packed = b"".join(total.to_bytes(8 * words, "little") for total in sums)
    return np.frombuffer(packed, np.int64).reshape(-1, words)
