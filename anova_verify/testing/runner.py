"""Run a learner on a list of targets, each under a seed."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from anova_verify.testing.chance import Chance
from anova_verify.testing.subjects import Subject
from anova_verify.testing.trial import Learner, Trial, run_trial

# A target, and the seed of its run. Only the first of a list is sure to get its own seed.
Job = tuple[Any, int]


class Runner:
    """Runs the learner in this process, where nothing can enforce a timeout."""

    def __init__(self, learner: Learner, subject: Subject, bound: int) -> None:
        self.learner, self.subject, self.bound = learner, subject, bound
        # The seconds of the slowest run that came back, where runs are timed.
        self.slowest = 0.0

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Trial]:
        """All are run first, so that the caller's random generators are its own again."""
        return iter([*self.trials(jobs)])

    def trials(self, jobs: Sequence[Job]) -> Generator[Trial, None, None]:
        with self.chance.controlled():
            for target, offered in jobs:
                seed = self.chance.start(offered)
                trial = run_trial(self.learner, self.subject, target, self.bound)
                yield replace(trial, seed=seed, draws=self.chance.draws())

    def close(self) -> None:
        pass

    @cached_property
    def chance(self) -> Chance:
        """Made by the process that runs the learner, since it holds that one's generators."""
        return Chance(self.learner)
