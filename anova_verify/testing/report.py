"""What the harness found, as data and as text."""

from dataclasses import dataclass, field
from typing import Literal

from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.errors import AnovaVerifyError

Kind = Literal["wrong", "raised", "over-bound", "adapts"]

SHOWN_QUERIES = 20
SHOWN_CHARACTERS = 300


@dataclass(frozen=True)
class Failure:
    """The smallest target found on which the learner fails. `replay` is a line that repeats it."""

    kind: Kind
    reason: str
    target: Polynomial
    returned: Polynomial | None
    transcript: tuple[tuple[str, int], ...] = field(repr=False)
    traceback: str | None
    replay: str

    def __str__(self) -> str:
        lines = [f"Failed: {self.reason}.", f"Target:   {_shortened(self.target)}"]
        if self.returned is not None:
            lines.append(f"Returned: {_shortened(self.returned)}")
        lines.append(f"Transcript ({len(self.transcript):,} asked), x0 first:")
        lines += [f"  {point} -> {answer}" for point, answer in self.transcript[:SHOWN_QUERIES]]
        if len(self.transcript) > SHOWN_QUERIES:
            lines.append(f"  and {len(self.transcript) - SHOWN_QUERIES:,} more")
        if self.traceback is not None:
            lines.append(self.traceback.rstrip())
        return "\n".join([*lines, f"Replay: {self.replay}"])


@dataclass(frozen=True)
class Report:
    """`queries` is the most that a target took, and `notes` name the checks left unfinished.

    `exhaustive` is true only if every member of the family was tried.
    """

    targets: int
    exhaustive: bool
    queries: int
    bound: int
    notes: tuple[str, ...]
    failure: Failure | None

    @property
    def verdict(self) -> Literal["passed", "failed"]:
        return "passed" if self.failure is None else "failed"

    def __bool__(self) -> bool:
        return self.failure is None

    def __str__(self) -> str:
        if self.failure is not None:
            return str(self.failure)
        extent = "exhaustive" if self.exhaustive else "not exhaustive"
        summary = (
            f"Passed on {self.targets:,} targets ({extent}), with at most {self.queries:,} "
            f"queries against a bound of {self.bound:,}."
        )
        return "\n".join([summary, *self.notes])


class LearnerFailed(AnovaVerifyError, AssertionError):
    """A learner failed its test. The argument is the `report`."""

    @property
    def report(self) -> Report:
        report: Report = self.args[0]
        return report


def _shortened(f: Polynomial) -> str:
    text = str(f)
    if len(text) <= SHOWN_CHARACTERS:
        return text
    return f"{text[:SHOWN_CHARACTERS]} ... ({f.sparsity:,} terms)"
