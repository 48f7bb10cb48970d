"""Try a learner on the members of a family, and shrink the first failure."""

from collections.abc import Iterator
from itertools import chain
from typing import TypedDict, Unpack

import numpy as np

from anova_verify.algebra.arrays import unpack
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.boolean.adaptive import most_adaptive_queries
from anova_verify.learners.boolean.plans import plan_size
from anova_verify.model.answer import Answer
from anova_verify.model.bits import to_strings
from anova_verify.model.errors import InputError, brief, integer
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import applied, tick
from anova_verify.testing.pairs import agreeing_members
from anova_verify.testing.report import Failure, Kind, LearnerFailed, Report
from anova_verify.testing.targets import hard_cases, has_at_most, sample, shrink
from anova_verify.testing.trial import Learner, Trial, run_trial

SMALL_FAMILY = 2**16
SAMPLES = 100
SOLVER_SECONDS = 10.0
ADAPTIVE_RUNS = 6


class Settings(TypedDict, total=False):
    """The keywords of `examine`."""

    adaptive: bool
    samples: int | None
    seed: int
    time_limit: float | None
    target: Polynomial | str | None


def assert_learns(
    learner: Learner,
    family: Family,
    max_queries: int | Answer | None = None,
    **settings: Unpack[Settings],
) -> Report:
    """As `examine`, but a failure raises LearnerFailed, which is an AssertionError.

    >>> from anova_verify import learn
    >>> print(assert_learns(learn, Family(3, sparsity=1)))
    Passed on 9 targets (exhaustive), with at most 4 queries against a bound of 4.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    report = examine(learner, family, max_queries, **settings)
    if report.failure is not None:
        raise LearnerFailed(report)
    return report


def examine(
    learner: Learner,
    family: Family,
    max_queries: int | Answer | None = None,
    *,
    adaptive: bool = False,
    samples: int | None = None,
    seed: int = 0,
    time_limit: float | None = SOLVER_SECONDS,
    target: Polynomial | str | None = None,
) -> Report:
    """Test `learner(oracle, family)`, which returns a Polynomial or its monomials.

    max_queries: a number, or an answer of `min_queries`; by default, what `learn` may ask.
    adaptive: whether its queries may depend on earlier answers.
    samples: how many random members to try, besides the hard cases. By default a family of up to
        65,536 members is tried in full, and a larger one gets 100.
    time_limit: seconds for the solver to find members that agree on the learner's queries.
    target: replay this one member.
    """
    if not callable(learner):
        raise InputError(f"the learner must be callable, not {brief(learner)}")
    bound = _bound(max_queries, MinQueries(family, adaptive))
    generator = np.random.default_rng(integer("seed", seed))
    count = SAMPLES if samples is None else integer("samples", samples)
    with applied(time_limit=time_limit):
        pass  # A bad limit is refused now, also where no solver will run.
    if target is not None:
        target = Polynomial.parse(target, family.d) if isinstance(target, str) else target
        if not (isinstance(target, Polynomial) and target.belongs_to(family)):
            raise InputError(f"the target must be one of the {family}, not {brief(target)}")

    judge = _Judge(learner, family, bound, adaptive)
    small = target is None and has_at_most(family, SMALL_FAMILY if samples is None else count)
    notes: list[str] = []

    def targets() -> Iterator[Polynomial]:
        if target is not None:
            yield target
        elif small:
            yield from (Polynomial(family.d, terms) for terms in family.members() if terms)
        else:
            yield from hard_cases(family, generator)
            yield from sample(family, count, generator)
            starts = [*sample(family, ADAPTIVE_RUNS, generator)] if adaptive else []
            yield from starts
            runs = chain([judge.zero], map(judge.run, starts))
            members, note = agreeing_members(family, runs, adaptive, time_limit)
            notes.extend([note] if note else [])
            yield from members

    tried, most, failure = 0, 0, None
    for trial in chain([judge.zero], map(judge.run, targets())):
        tried, most = tried + 1, max(most, trial.queries)
        tick(f"{tried:,} targets")
        if kind := judge.fault(trial):
            failure = judge.explain(judge.shrunk(trial, kind) if target is None else trial, kind)
            break
    return Report(tried, small and tried == family.size, most, bound, tuple(notes), failure)


def _bound(max_queries: int | Answer | None, question: MinQueries) -> int:
    family = question.family
    if isinstance(max_queries, Answer):
        if max_queries.question != question or max_queries.upper is None:
            raise InputError(f"max_queries must bound {question}, but it says: {max_queries}")
        return max_queries.upper
    if max_queries is not None:
        return integer("max_queries", max_queries)
    return most_adaptive_queries(family) if question.adaptive else plan_size(family)


class _Judge:
    """Runs the learner and names its faults. Its run on zero is the one that others must match."""

    def __init__(self, learner: Learner, family: Family, bound: int, adaptive: bool) -> None:
        self.learner, self.family, self.bound, self.adaptive = learner, family, bound, adaptive
        self.zero = self.run(Polynomial(family.d))

    def run(self, target: Polynomial) -> Trial:
        return run_trial(self.learner, self.family, target, self.bound)

    def fault(self, trial: Trial) -> Kind | None:
        if trial.queries > self.bound:
            return "over-bound"
        if trial.error is not None:
            return "raised"
        if trial.returned != trial.target:
            return "wrong"
        # Queries that all come in one call precede every answer, so they may even be random.
        if self.adaptive or max(trial.calls, self.zero.calls) <= 1 or trial.asks_like(self.zero):
            return None
        return "adapts"

    def shrunk(self, trial: Trial, kind: Kind) -> Trial:
        """Keeps the failing runs themselves, since a random learner may not fail twice."""
        failing = [trial]

        def fails(target: Polynomial) -> bool:
            attempt = self.run(target)
            if self.fault(attempt) == kind:
                failing[0] = attempt
            return failing[0] is attempt

        shrink(self.family, trial.target, fails)
        return failing[0]

    def explain(self, trial: Trial, kind: Kind) -> Failure:
        points = unpack(trial.points, self.family.d)
        transcript = tuple(zip(to_strings(points), trial.target(points).tolist(), strict=True))
        name = getattr(self.learner, "__name__", "")
        replay = (
            f"assert_learns({name if name.isidentifier() else 'learner'}, {self.family!r}, "
            f"max_queries={self.bound}, adaptive={self.adaptive}, target={str(trial.target)!r})"
        )
        reason = self._reason(trial, kind)
        return Failure(kind, reason, trial.target, trial.returned, transcript, trial.error, replay)

    def _reason(self, trial: Trial, kind: Kind) -> str:
        if kind == "over-bound":
            return f"the learner asked {trial.queries:,} queries, over its bound of {self.bound:,}"
        if kind == "raised":
            return "the learner raised an exception"
        if kind == "wrong":
            return "the learner returned a wrong polynomial"
        if self.run(self.zero.target).asks_like(self.zero):
            return (
                "the learner adapts: it asks other points of this target than of zero. "
                "If it is meant to, test it as adaptive"
            )
        return (
            "the learner's queries change from run to run and come in several calls, so they may "
            "adapt. Seed it, ask in one call, or test it as adaptive"
        )
