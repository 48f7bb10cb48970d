"""Run a learner on targets, name its faults, and make a failure small and repeatable."""

import random
import time
from collections.abc import Iterable, Iterator
from typing import Any

from anova_verify.runtime.run import tick
from anova_verify.testing.bound import Bound
from anova_verify.testing.report import Failure, Kind
from anova_verify.testing.runner import Job, Runner
from anova_verify.testing.trial import Trial

# Targets go to the runner in lists of at most so many, and so many terms.
MOST_JOBS, MOST_TERMS = 64, 4096
# While a hang is shrunk, a run gets ten times the slowest so far, and all of them 3 s.
BRIEF_FACTOR, BRIEF_SECONDS, SHRINK_SECONDS = 10, 0.2, 3.0


class Judge:
    """Its run on the first member is the one that a one-shot learner's others must match."""

    def __init__(
        self, runner: Runner, bound: Bound, adaptive: bool, timeout: float, seed: int
    ) -> None:
        self.runner, self.subject, self.bound = runner, runner.subject, bound
        self.adaptive, self.timeout = adaptive, timeout
        self.randomised = False
        self._seeds = random.Random(seed)
        self._seen: dict[Any, int] = {}
        self.first = self.run(self.subject.first, seed)

    def run(self, target: Any, seed: int, timeout: float | None = None) -> Trial:
        return next(self.runner.run([(target, seed)], timeout or self.timeout))

    def runs(self, targets: Iterable[Any]) -> Iterator[Trial]:
        """Each with a new seed."""
        jobs: list[Job] = []
        terms = 0
        for target in targets:
            jobs.append((target, self._seeds.getrandbits(32)))
            terms += getattr(target, "sparsity", 0)
            if len(jobs) == MOST_JOBS or terms > MOST_TERMS:
                yield from self.runner.run(jobs, self.timeout)
                jobs, terms = [], 0
        if jobs:
            yield from self.runner.run(jobs, self.timeout)

    def notice(self, trial: Trial) -> None:
        """A learner is randomised if two runs on one target draw or ask differently.

        One that sets a seed of its own leaves the generators the same each time.
        """
        behaviour = hash((trial.draws, trial.points.tobytes()))
        self.randomised |= self._seen.setdefault(trial.target, behaviour) != behaviour

    def fault(self, trial: Trial) -> Kind | None:
        if trial.lost is not None:
            return trial.lost[0]
        if trial.queries > self.bound.queries:
            return "over-bound"
        if trial.error is not None:
            return "raised"
        if trial.returned != trial.target:
            return "wrong"
        # Queries that all come in one call precede every answer, so they may even be random.
        if self.adaptive or max(trial.calls, self.first.calls) <= 1 or trial.asks_like(self.first):
            return None
        return "adapts"

    def shrunk(self, trial: Trial, kind: Kind) -> Trial:
        """A run that fails in the same way, with the same seed, on a smaller target."""
        smallest, timeout, deadline = trial, self.timeout, float("inf")
        if kind == "hung":
            timeout = min(timeout, max(BRIEF_FACTOR * self.runner.slowest, BRIEF_SECONDS))
            deadline = time.monotonic() + SHRINK_SECONDS

        def fails(target: Any) -> bool:
            nonlocal smallest
            tick("shrinking the target")
            if time.monotonic() > deadline:
                return False
            attempt = self.run(target, trial.seed, timeout)
            if self.fault(attempt) == kind:
                smallest = attempt
            return smallest is attempt

        self.subject.shrink(trial.target, fails)
        if smallest is not trial and timeout < self.timeout:
            smallest = self.run(smallest.target, trial.seed)
        return smallest if self.fault(smallest) == kind else trial

    def explain(self, trial: Trial, kind: Kind) -> Failure:
        subject, reason = self.subject, self._reason(trial, kind)
        samples = None
        if kind not in ("hung", "adapts"):
            self.runner.close()  # A replay starts from a new process too.
            self.run(subject.first, trial.seed)
            if self.fault(self.run(trial.target, trial.seed)) != kind:
                self.randomised, samples = True, 1000
                reason += (
                    ". It did not do so again with the same seed, so it has a state or a source "
                    "of chance that the harness cannot set"
                )
        self.randomised |= trial.draws is not None
        needs_seed = trial.draws is not None or trial.lost is not None
        settings = {
            "max_queries": self.bound.queries,
            "adaptive": self.adaptive,
            "target": subject.name(trial.target),
            "seed": trial.seed if needs_seed else None,
            "samples": samples,
            "timeout": self.timeout if kind == "hung" else None,
        }
        settings = {key: value for key, value in settings.items() if value is not None}
        name = getattr(self.runner.learner, "__name__", "")
        words = [name if name.isidentifier() else "learner", str(subject)]
        words += [f"{key}={value!r}" for key, value in settings.items()]
        return Failure(
            kind,
            reason,
            subject.shown(trial.target),
            None if trial.returned is None else subject.shown(trial.returned),
            subject.transcript(trial.target, trial.points),
            trial.error,
            f"assert_learns({', '.join(words)})",
            settings,
        )

    def _reason(self, trial: Trial, kind: Kind) -> str:
        if trial.lost is not None:
            return trial.lost[1]
        if kind == "over-bound":
            asked, bound = trial.queries, self.bound.queries
            return f"the learner asked {asked:,} queries, over its bound of {bound:,}"
        if kind == "raised":
            return "the learner raised an exception"
        if kind == "wrong":
            return f"the learner returned a wrong {self.subject.noun}"
        if next(self.runs([self.first.target])).asks_like(self.first):
            first = self.subject.name(self.first.target)
            return (
                f"the learner adapts: it asks other queries of this target than of {first}. "
                "If it is meant to, test it as adaptive"
            )
        return (
            "the learner's queries change from run to run and come in several calls, so they may "
            "adapt. Seed it, ask in one call, or test it as adaptive"
        )
