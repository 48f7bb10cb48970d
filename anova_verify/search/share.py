"""Pass bounds between the cells of a table, from each question to the harder and easier ones."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from anova_verify.checker.core.rules.reduction import gap
from anova_verify.model.answer import Answer, Side
from anova_verify.model.errors import GaveUp, InputError, brief
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import current, using
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence, Ledger
from anova_verify.search.min_queries import witness_of
from anova_verify.search.solve import solve

RULES = {"lower": "easier-question", "upper": "harder-question"}


def share_bounds(answers: Iterable[Answer]) -> list[Answer]:
    """These answers of `min_queries`, each open one with the best bounds that the others imply.

    Nothing is searched, and the time limit does not apply. A proof is checked again only if it
    comes from another process.

    >>> import anova_verify as av
    >>> known = av.min_queries(av.Family(6, degree=2, sparsity=1))
    >>> unknown = av.min_queries(av.Family(7, degree=2, sparsity=1), at_most=8)
    >>> unknown.lower, share_bounds([known, unknown])[1].lower
    (5, 6)
    """
    cells = [(_question(answer), answer) for answer in answers]
    return [_narrowed(*cell, cells) if cell[1].status == "unknown" else cell[1] for cell in cells]


def _question(answer: Answer) -> MinQueries:
    if not isinstance(answer, Answer) or not isinstance(answer.question, MinQueries):
        raise InputError(f"expected answers of min_queries, not {brief(answer)}")
    return answer.question


def _narrowed(
    question: MinQueries, answer: Answer, cells: list[tuple[MinQueries, Answer]]
) -> Answer:
    offers = list(_offers(question, answer, cells))
    if not offers:
        return answer

    def search(question: MinQueries, context: Context) -> None:
        for side, bound, source in offers:
            other = Ledger(source.question)
            other.resume(source.certificate)
            context.rely_on(other)
            proof = {"rule": RULES[side], "question": json.loads(source.question.text)}
            context.submit(side, proof | {"proof": other.evidence[side]}, bound)
        raise GaveUp(answer.reason)

    def witness(evidence: Evidence) -> Any:
        return witness_of(question, evidence)

    path = answer.certificate.path
    with using(replace(current(), deadline=math.inf, out=path and path.parent)):
        return solve(question, search, witness, answer.method, start=answer)


def _offers(
    question: MinQueries, answer: Answer, cells: list[tuple[MinQueries, Answer]]
) -> Iterator[tuple[Side, int, Answer]]:
    """For each side that another cell improves, the best bound and the answer that gives it."""
    lowers, uppers = {}, {}
    for other, source in reversed(cells):
        if source.lower and (saved := gap(other, question)) is not None:
            lowers[source.lower + saved] = source
        if source.upper is not None and (saved := gap(question, other)) is not None:
            uppers[source.upper - saved] = source
    if lowers and max(lowers) > (answer.lower or 0):
        yield "lower", max(lowers), lowers[max(lowers)]
    if uppers and (answer.upper is None or min(uppers) < answer.upper):
        yield "upper", min(uppers), uppers[min(uppers)]
