"""What the harness found, as data and as text."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.errors import AnovaVerifyError

Kind = Literal["wrong", "raised", "over-bound", "adapts", "hung", "died"]

CONFIDENCE = 0.95

SHOWN_QUERIES = 20
SHOWN_CHARACTERS = 300


@dataclass(frozen=True)
class Failure:
    """The smallest target found on which the learner fails.

    `replay` is a line that repeats it, and `settings` are the keywords in that line.
    """

    kind: Kind
    reason: str
    target: Any
    returned: Any
    transcript: tuple[tuple[str, Any], ...] = field(repr=False)
    traceback: str | None
    replay: str
    settings: dict[str, Any] = field(repr=False, compare=False)

    def __str__(self) -> str:
        lines = [f"Failed: {self.reason}.", f"Target:   {_shortened(self.target)}"]
        if self.returned is not None:
            lines.append(f"Returned: {_shortened(self.returned)}")
        if self.kind not in ("hung", "died"):
            order = ", x0 first" * isinstance(self.target, Polynomial)
            lines.append(f"Transcript ({len(self.transcript):,} asked){order}:")
        lines += [f"  {point} -> {answer}" for point, answer in self.transcript[:SHOWN_QUERIES]]
        if len(self.transcript) > SHOWN_QUERIES:
            lines.append(f"  and {len(self.transcript) - SHOWN_QUERIES:,} more")
        if self.traceback is not None:
            lines.append(self.traceback.rstrip())
        return "\n".join([*lines, f"Replay: {self.replay}"])


@dataclass(frozen=True)
class Report:
    """`queries` is the most that a target took, and `optimal` says that `bound` is the least.

    `exhaustive` is true only if every member was tried, and the learner is not `randomised`.
    `runs` counts repeats of the `targets` too. `notes` are on the bound and on unfinished checks.
    """

    targets: int
    exhaustive: bool
    queries: int
    bound: int
    notes: tuple[str, ...]
    failure: Failure | None
    runs: int
    randomised: bool
    optimal: bool

    @property
    def failure_rate(self) -> float | None:
        """For a randomised learner that passed: a bound on its mean rate over these runs.

        At any higher rate, all of them would pass with a probability below 1 − CONFIDENCE.
        """
        if self.failure is not None or not self.randomised:
            return None
        return -math.expm1(math.log(1 - CONFIDENCE) / self.runs)

    @property
    def verdict(self) -> Literal["passed", "failed"]:
        return "passed" if self.failure is None else "failed"

    def __bool__(self) -> bool:
        return self.failure is None

    def __str__(self) -> str:
        if self.failure is not None:
            notes = self.notes if self.failure.kind == "over-bound" else ()
            return "\n".join([str(self.failure), *notes])
        extent = "exhaustive" if self.exhaustive else "not exhaustive"
        summary = (
            f"Passed on {self.targets:,} targets ({extent}), with at most {self.queries:,} "
            f"queries against a bound of {self.bound:,}."
        )
        if self.failure_rate is not None:
            percent = math.ceil(10**5 * self.failure_rate) / 10**3
            summary += (
                f"\nThe learner is randomised. None of {self.runs:,} runs failed, so with "
                f"{CONFIDENCE:.0%} confidence it fails under {percent:g}% "
                "of runs on these targets."
            )
        return "\n".join([summary, *self.notes])


class LearnerFailed(AnovaVerifyError, AssertionError):
    """A learner failed its test. The argument is the `report`."""

    @property
    def report(self) -> Report:
        report: Report = self.args[0]
        return report


def _shortened(member: object) -> str:
    text = str(member)
    if len(text) <= SHOWN_CHARACTERS:
        return text
    size = f" ({member.sparsity:,} terms)" if isinstance(member, Polynomial) else ""
    return f"{text[:SHOWN_CHARACTERS]} ...{size}"
