"""One run of a learner against one target, with every query recorded."""

import traceback
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from anova_verify.algebra.arrays import Words
from anova_verify.learners.boolean.spot_checks import promising
from anova_verify.testing.subjects import Polynomials, Subject

Learner = Callable[[Callable[[Any], Any], Any], Any]


class _OverBound(BaseException):
    """Stops a learner at its bound, even one that catches every Exception."""


@dataclass(frozen=True, eq=False)
class Trial:
    """`queries` counts the call that passed the bound too; `points` are those answered.

    `seed` set the random generators, and `draws` is a digest of what the learner took from them.
    A run that never came back has `lost`: how that was, in a word and in a sentence.
    """

    target: Any
    points: Words
    calls: int = 0
    queries: int = 0
    returned: Any = None
    error: str | None = None
    seed: int = 0
    draws: bytes | None = None
    lost: tuple[Literal["hung", "died"], str] | None = None

    def asks_like(self, other: "Trial") -> bool:
        """Whether both asked the same points, in any order."""
        return np.array_equal(self.points, other.points) or np.array_equal(
            self.points[np.lexsort(self.points.T)], other.points[np.lexsort(other.points.T)]
        )


def run_trial(learner: Learner, subject: Subject, target: Any, bound: int) -> Trial:
    batches = [np.empty((0, subject.width), np.uint64)]
    queries = 0

    def oracle(asked: Any) -> Any:
        nonlocal queries
        points, answers = subject.answer(target, asked)
        queries += len(points)
        if queries > bound:
            raise _OverBound
        if len(points):
            batches.append(points)
        return answers

    # So `learn` asks a plan in one call.
    vars(oracle)["instant"] = True
    returned, error = None, None
    try:
        with promising(subject.family) if isinstance(subject, Polynomials) else nullcontext():
            returned = subject.read_result(learner(oracle, subject.family))
    except _OverBound:
        pass
    except KeyboardInterrupt:
        raise
    except BaseException:
        error = traceback.format_exc()
    return Trial(target, np.concatenate(batches), len(batches) - 1, queries, returned, error)
