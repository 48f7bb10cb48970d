"""Try a learner on the members of a family or a table, and shrink the first failure."""

import math
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, cycle, islice
from numbers import Real
from typing import Any, TypedDict, Unpack

import numpy as np

from anova_verify.algebra.table import Table
from anova_verify.model.answer import Answer
from anova_verify.model.errors import InputError, brief, integer
from anova_verify.model.family import Family
from anova_verify.runtime.run import seconds, tick
from anova_verify.testing.bound import bound_for
from anova_verify.testing.isolated import IsolatedRunner
from anova_verify.testing.judge import Judge
from anova_verify.testing.pairs import agreeing_members
from anova_verify.testing.report import LearnerFailed, Report
from anova_verify.testing.runner import Runner
from anova_verify.testing.subjects import Polynomials, Rows, Subject
from anova_verify.testing.targets import sample
from anova_verify.testing.trial import Learner, Trial

SAMPLES = 100
RANDOMISED_RUNS = 1000
SOLVER_SECONDS = 10.0
RUN_SECONDS = 15.0
ADAPTIVE_RUNS = 6
# Targets are kept for repeating up to so many terms in all.
MOST_KEPT_TERMS = 2**20


class Settings(TypedDict, total=False):
    """The keywords of `examine`."""

    adaptive: bool
    samples: int | None
    seed: int
    time_limit: float | None
    timeout: float | None
    isolate: bool
    target: Any


def assert_learns(
    learner: Learner,
    family: Family | Table,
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
    family: Family | Table,
    max_queries: int | Answer | None = None,
    *,
    adaptive: bool = False,
    samples: int | None = None,
    seed: int = 0,
    time_limit: float | None = SOLVER_SECONDS,
    timeout: float | None = RUN_SECONDS,
    isolate: bool = True,
    target: Any = None,
) -> Report:
    """Test `learner(oracle, family)`, which returns a member, or for a Family its monomials.

    max_queries: a number, or an answer of `min_queries`. By default the learner's own
        `query_bound(family, adaptive)` if it has one, or else the optimum if that is certified at
        once, or else what `learn` may ask.
    adaptive: whether its queries may depend on earlier answers.
    samples: how many random members to try, besides the hard cases. By default a family of up to
        65,536 members is tried in full, and a larger one gets 100. Targets are repeated until there
        are so many runs: by default 100, and 1,000 for a randomised learner.
    seed: draws the sample, and the learner's own random numbers.
    time_limit: seconds for the solver to find members that agree on the learner's queries.
    timeout: seconds for the learner on one target.
    isolate: run it in a child process. Without that a debugger works, and there is no timeout.
    target: replay this one member.
    """
    if not callable(learner):
        raise InputError(f"the learner must be callable, not {brief(learner)}")
    subject = Rows(family) if isinstance(family, Table) else Polynomials(family)
    samples = None if samples is None else integer("samples", samples)
    seed, timeout = integer("seed", seed), _timeout(timeout)
    time_limit = seconds(time_limit)
    bound = bound_for(learner, subject, adaptive, max_queries)
    target = None if target is None else subject.read_target(target)

    runner = (IsolatedRunner if isolate else Runner)(learner, subject, bound.queries)
    with closing(runner):
        judge = Judge(runner, bound, adaptive, timeout, seed)
        course = _Course(judge, samples, seed, time_limit)
        most, failure = 0, None
        for trial in course.trials() if target is None else course.replay(target):
            most = max(most, trial.queries)
            tick(f"{course.runs:,} runs")
            if kind := judge.fault(trial):
                smallest = judge.shrunk(trial, kind) if target is None else trial
                failure = judge.explain(smallest, kind)
                break
    return Report(
        targets=course.targets,
        exhaustive=course.covered and not judge.randomised,
        queries=most,
        bound=bound.queries,
        notes=tuple(filter(None, [bound.note, course.note])),
        failure=failure,
        runs=course.runs,
        randomised=judge.randomised,
        optimal=bound.optimal,
    )


class _Course:
    """The runs of one test, in order, and their counts. It goes on only while they pass."""

    def __init__(
        self, judge: Judge, samples: int | None, seed: int, time_limit: float | None
    ) -> None:
        self._judge, self._samples, self._seed, self._time_limit = judge, samples, seed, time_limit
        self.targets = self.runs = 0
        self.covered = False
        self.note: str | None = None

    def replay(self, target: Any) -> Iterator[Trial]:
        judge = self._judge
        yield self._counted(judge.first, new=True)
        yield self._counted(judge.run(target, self._seed), new=True)
        yield from self._repeats([target], self._samples or 0)

    def trials(self) -> Iterator[Trial]:
        judge, subject = self._judge, self._judge.subject
        small = subject.is_small(self._samples)
        kept: list[Any] = []
        terms, drew = 0, None
        for trial in chain([judge.first], self._first_round(subject, small)):
            if drew is None and trial.draws is not None:
                drew = trial
            if len(kept) < (self._samples or RANDOMISED_RUNS) and terms < MOST_KEPT_TERMS:
                kept.append(trial.target)
                terms += getattr(trial.target, "sparsity", 0)
                judge.notice(trial)
            yield self._counted(trial, new=True)
        self.covered = small
        # A second run shows whether the learner draws, or only sets a seed of its own.
        judge.notice(drew or judge.first)
        yield from self._repeats([(drew or judge.first).target], self.runs + 1)
        yield from self._repeats(kept, SAMPLES if self._samples is None else self._samples)
        if judge.randomised and self._samples is None:
            yield from self._repeats(kept, RANDOMISED_RUNS)

    def _first_round(self, subject: Subject, small: bool) -> Iterator[Trial]:
        judge, generator = self._judge, np.random.default_rng(self._seed)
        if small:
            yield from judge.runs(subject.others())
            return
        count = SAMPLES if self._samples is None else self._samples
        yield from judge.runs(subject.some(count, generator))
        if not isinstance(subject, Polynomials):
            return
        # With one seed throughout, what the solver finds holds for a randomised learner too.
        trials = [judge.first]
        for start in sample(subject.family, ADAPTIVE_RUNS * judge.adaptive, generator):
            trials.append(judge.run(start, self._seed))
            yield trials[-1]
        members, self.note = agreeing_members(
            subject.family, trials, judge.adaptive, self._time_limit
        )
        yield from (judge.run(member, self._seed) for member in members)

    def _repeats(self, targets: list[Any], runs: int) -> Iterator[Trial]:
        """The targets in turn, until there are so many runs in all."""
        for trial in self._judge.runs(islice(cycle(targets), max(runs - self.runs, 0))):
            self._judge.notice(trial)
            yield self._counted(trial, new=False)

    def _counted(self, trial: Trial, new: bool) -> Trial:
        self.runs, self.targets = self.runs + 1, self.targets + new
        return trial


def _timeout(timeout: object) -> float:
    if timeout is None:
        return math.inf
    if isinstance(timeout, bool) or not (isinstance(timeout, Real) and float(timeout) > 0):
        raise InputError(f"the timeout must be more than 0 seconds, not {brief(timeout)}")
    return float(timeout)
