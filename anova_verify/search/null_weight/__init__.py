"""The least weight of a nonzero vector in a null space: the minimum distance of a binary code."""

from collections.abc import Callable, Iterator
from typing import Any, Unpack

from anova_verify.algebra.arrays import as_bits
from anova_verify.checker.core.fields import Field, Proof
from anova_verify.checker.core.linear import echelon, masks
from anova_verify.model.answer import Answer
from anova_verify.model.bits import Bits, to_strings
from anova_verify.model.errors import InputError, Unfinished, integer
from anova_verify.model.questions import NullWeight
from anova_verify.runtime.jobs import local_session
from anova_verify.runtime.run import tick
from anova_verify.search.driver import Best, Evidence, Finding, Options, choose, solve
from anova_verify.search.null_weight.bounds import improvements
from anova_verify.search.null_weight.hunt import short_sums
from anova_verify.search.null_weight.space import Space

METHODS = ("auto", "information-sets", "column-sums", "clusters", "sat")


def null_weight(
    matrix: Any,
    generator: bool = False,
    method: str = "auto",
    at_least: int | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The least weight of a nonzero vector in the null space, or with `generator` the row space.

    The witness is the support of such a vector. With `at_least`, the search stops once it has
    proved that bound or met a lighter vector: compare `.lower` with it.

    >>> answer = null_weight([[1, 1, 0], [0, 1, 1]])
    >>> answer.status, answer.lower, answer.witness
    ('optimal', 3, (0, 1, 2))
    """
    bits = as_bits(matrix, None, "the matrix")
    question = NullWeight(bits.shape[1], to_strings(bits), generator)
    choose(method, dict.fromkeys(METHODS))
    if method == "clusters" and generator:
        raise InputError("the method clusters needs a matrix of checks, not of generators")
    goal = None if at_least is None else integer("at_least", at_least, 1)

    def steps(question: NullWeight, best: Best) -> Iterator[Finding]:
        yield Finding("lower", 1, {"rule": "nonzero"})
        yield from improvements(question, best, method, goal, lambda finding: finding)
        raise Unfinished(f"it was only asked whether the weight is at least {goal}")

    return solve(question, steps, _witness, method, **options)


def search(question: NullWeight, best: Best, at_least: int | None = None) -> Iterator[Finding]:
    """The findings, for a caller that passes no rejection back: each is replayed here first."""

    def replayed(finding: Finding) -> Finding:
        if finding.side == "lower":
            local_session().lower(question, Field(finding.proof))
        return finding

    return improvements(question, best, "auto", at_least, replayed)


def decide(
    question: NullWeight,
    weight: int,
    proved: Callable[[Proof], Finding],
    refuted: Callable[[list[int]], Finding],
) -> Iterator[Finding]:
    """The finding on whether every nonzero vector has at least this weight. Use `yield from`.

    `proved` gets the proof of such a lower bound, and `refuted` the support of a lighter vector.
    """

    def wrap(finding: Finding) -> Finding | None:
        if finding.side == "upper":
            support = finding.proof["support"]
            return refuted(support) if len(support) < weight else None
        return proved(finding.proof) if (finding.bound or 0) >= weight else None

    return improvements(question, Best(), "auto", weight, wrap, staged=False)


def light_vectors(matrix: Bits, below: int) -> list[tuple[int, ...]]:
    """Supports of null vectors lighter than `below`, lightest first. It may miss any of them."""
    space = Space(matrix, generator=False)
    codes = [space.code, *(space.random_code() for _ in range(3))]
    found = {tuple(support) for code in codes for support in short_sums(code, below, 200)}
    return sorted(found, key=lambda support: (len(support), support))


def sizes(matrix: Bits, generator: bool) -> dict[str, int | None]:
    """The length, the matrix's rank and the space's dimension, if the time limit allows."""
    length = matrix.shape[1]
    try:
        rank = len(echelon(masks(matrix), tick))
    except Unfinished:
        return {"length": length, "rank": None, "dimension": None}
    return {"length": length, "rank": rank, "dimension": rank if generator else length - rank}


def _witness(evidence: Evidence) -> tuple[int, ...] | None:
    return tuple(evidence["upper"]["support"]) if "upper" in evidence else None
