"""The fewest queries that identify every member of a family."""

from functools import partial
from typing import Any, Unpack

from anova_verify.algebra.arrays import as_bits
from anova_verify.model.answer import Answer
from anova_verify.model.bits import to_strings
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import Options
from anova_verify.search.one_shot import methods as one_shot
from anova_verify.search.one_shot.witness import witness
from anova_verify.search.solve import choose, solve


def min_queries(
    family: Family,
    adaptive: bool = False,
    allowed: Any = None,
    errors: int = 0,
    method: str = "auto",
    **options: Unpack[Options],
) -> Answer:
    """The least number of queries, among the `allowed` points, with up to `errors` wrong answers.

    One-shot, the witness is a least set as bit strings, or for `impossible` two members that
    cannot be told apart. `method` is "auto", "ilp" or "sat"; if adaptive, "auto", "bounds" or
    "search".

    >>> answer = min_queries(Family(6, degree=2, sparsity=1))
    >>> answer.status, answer.upper, len(answer.witness)
    ('optimal', 6, 6)
    """
    question = MinQueries(family, adaptive, None, errors)
    if allowed is not None:
        points = to_strings(as_bits(allowed, family.d, "the allowed points"))
        question = MinQueries(family, adaptive, points, errors)
    if adaptive:
        from anova_verify.search.adaptive.methods import METHODS, tree_of

        return solve(question, choose(method, METHODS), tree_of, method, **options)
    search = choose(method, one_shot.METHODS)
    return solve(question, search, partial(witness, question), method, **options)
