"""Ask the solver for members that a learner's own queries fail to tell apart."""

from collections.abc import Iterable

from anova_verify.algebra.arrays import unpack
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import GaveUp, LimitError, Unfinished, within
from anova_verify.model.family import Family
from anova_verify.runtime.run import applied, tick
from anova_verify.testing.trial import Trial


def agreeing_members(
    family: Family, trials: Iterable[Trial], adaptive: bool, time_limit: float | None
) -> tuple[list[Polynomial], str | None]:
    """Members on which the learner is bound to fail, and why the search stopped short, if it did.

    A one-shot learner fails on one of any two members that agree on its queries. An adaptive
    learner fails on any other member that gives the answers of a run that it got right.
    """
    try:
        with applied(time_limit=time_limit):
            for trial in trials:
                tick()
                within("bits in the queries", len(trial.points) * family.d, MAX_CELLS)
                points = unpack(trial.points, family.d)
                found = _rival(family, points, trial.target) if adaptive else _pair(family, points)
                if found:
                    return found, None
    except (LimitError, Unfinished) as limit:
        return [], f"The search for members that agree on its queries did not finish: {limit}."
    return [], None


def _pair(family: Family, points: Bits) -> list[Polynomial]:
    from anova_verify.search.identifies import identifies

    answer = identifies(family, points)
    if answer.status == "unknown":
        raise GaveUp(answer.reason)
    return list(answer.witness or ())


def _rival(family: Family, points: Bits, target: Polynomial) -> list[Polynomial]:
    from anova_verify.search.fit.search import fit

    result = fit(family, points, target(points), known=target)
    if result.unique is None:
        raise GaveUp(result.reason)
    return [] if result.other is None else [result.other]
