"""The fewest queries that identify every member of a family."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

from anova_verify.algebra.arrays import as_bits
from anova_verify.model.answer import Answer
from anova_verify.model.bits import to_strings
from anova_verify.model.errors import integer
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import Options
from anova_verify.search.context import Search
from anova_verify.search.ledger import Evidence
from anova_verify.search.one_shot import methods as one_shot
from anova_verify.search.one_shot.sets import starting_from
from anova_verify.search.one_shot.witness import witness as one_shot_witness
from anova_verify.search.solve import choose, solve


def min_queries(
    family: Family,
    adaptive: bool = False,
    allowed: Any = None,
    errors: int = 0,
    method: str = "auto",
    at_most: int | None = None,
    witness: Any = None,
    **options: Unpack[Options],
) -> Answer:
    """The least number of queries, among the `allowed` points, with up to `errors` wrong answers.

    One-shot, the witness is a least set as bit strings, or for `impossible` two members that
    cannot be told apart. `method` is "auto", "ilp" or "sat"; if adaptive, "auto", "bounds" or
    "search". With `at_most`, the search stops once so many queries are shown to suffice, or not
    to. It starts from the points in `witness`, which must identify the family.

    >>> answer = min_queries(Family(6, degree=2, sparsity=1))
    >>> answer.status, answer.upper, len(answer.witness)
    ('optimal', 6, 6)
    """
    question = MinQueries(family, adaptive, None, errors)
    if allowed is not None:
        points = to_strings(as_bits(allowed, family.d, "the allowed points"))
        question = MinQueries(family, adaptive, points, errors)
    search = choose(method, _methods(question))
    if witness is not None:
        search = starting_from(as_bits(witness, family.d, "the witness"), search)
    target = None if at_most is None else integer("at_most", at_most) + 1
    return solve(question, search, partial(witness_of, question), method, target, **options)


def _methods(question: MinQueries) -> Mapping[str, Search[MinQueries]]:
    if question.adaptive:
        from anova_verify.search.adaptive.methods import METHODS

        return METHODS
    return one_shot.METHODS


def witness_of(question: MinQueries, evidence: Evidence) -> Any:
    if question.adaptive:
        from anova_verify.search.adaptive.methods import tree_of

        return tree_of(evidence)
    return one_shot_witness(question, evidence)
