"""The least weight in the null space of the thesis's matrix for a ball of points."""

from typing import Unpack

from anova_verify.checker.core.encodings.function import lighter_than
from anova_verify.model.answer import Answer
from anova_verify.model.bits import Monomial, mask_monomial
from anova_verify.model.errors import SolverError, within
from anova_verify.model.questions import BallWeight
from anova_verify.runtime.run import Options
from anova_verify.search import function
from anova_verify.search.context import Context, Search
from anova_verify.search.ledger import Evidence
from anova_verify.search.solve import choose, solve

MAX_SAT_D = 14
MAX_WITNESS_ENTRIES = 2**22


def ball_weight(d: int, ball: int, method: str = "auto", **options: Unpack[Options]) -> Answer:
    """The fewest terms of a nonzero polynomial that is 0 on all points with at most `ball` zeros.

    The witness is its terms, or None if they are too many to list. `method="sat"` proves the lower
    bound by SAT, where "auto" cites the distance of the Reed-Muller code.

    >>> ball_weight(6, 2, method="sat").lower
    8
    """
    question = BallWeight(d, ball)

    def witness(evidence: Evidence) -> list[Monomial] | None:
        upper = evidence.get("upper")
        return None if upper is None else indicator_terms(question.d, upper["zeros"])

    return solve(question, choose(method, METHODS), witness, method, **options)


def indicator_terms(d: int, zeros: int) -> list[Monomial] | None:
    """The terms of the indicator of the point that starts with these zeros, unless too many."""
    if d << zeros > MAX_WITNESS_ENTRIES:
        return None
    return [(*mask_monomial(mask), *range(zeros, d)) for mask in range(2**zeros)]


def search(question: BallWeight, context: Context) -> None:
    _submit_indicator(question, context)
    context.submit("lower", {"rule": "reed-muller"}, context.upper)


def search_by_sat(question: BallWeight, context: Context) -> None:
    """Ask the solver for anything lighter than the indicator."""
    within("variables for a proof by SAT", question.d, MAX_SAT_D)
    _submit_indicator(question, context)
    bound = int(min(context.upper, 2**question.d + 1))
    lighter = context.ask(lighter_than(question, bound), function.search).evidence
    if "refuted" in lighter:
        raise SolverError("the SAT solver reports a null vector lighter than the indicator")
    proof = {"rule": "no-lighter", "bound": bound, "none": lighter["proved"]}
    context.submit("lower", proof, context.upper)


METHODS: dict[str, Search[BallWeight]] = {"auto": search, "sat": search_by_sat}


def _submit_indicator(question: BallWeight, context: Context) -> None:
    if question.ball < question.d:
        proof = {"rule": "indicator", "zeros": question.ball + 1}
        context.submit("upper", proof, 2 << question.ball)
