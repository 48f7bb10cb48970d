"""What putting a claim to the test found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NoReturn

import numpy as np

from anova_verify.claims.grid import Case
from anova_verify.model.answer import Answer

Verdict = Literal["holds", "refuted", "argued", "unknown"]
EvidenceKind = Literal["certificate", "exhaustive", "exact", "sampled"]


@dataclass(frozen=True)
class Outcome:
    """A verdict on the cases that `range` describes.

    Each of `rows` is a decided case with the values that its test showed. For `unknown`, `reason`
    names the case and the cause, and `fault` is set if the cause is a flaw in the toolkit.
    `twins` pairs the statement of each false twin with the case that refuted it. `title` is
    the claim's, and so is `finding` if the verdict bears it out.
    """

    id: str
    verdict: Verdict
    evidence: EvidenceKind
    range: str
    rows: tuple[Case, ...] = field(repr=False)
    answers: tuple[Answer, ...] = field(repr=False)
    reason: str | None = None
    fault: bool = False
    twins: tuple[tuple[str, Case], ...] = field(default=(), repr=False)
    title: str = field(default="", repr=False)
    finding: str = field(default="", repr=False)

    @property
    def is_finding(self) -> bool:
        """Whether a reader must see it first: the claim needs a correction, or has no verdict."""
        return bool(self.finding) or self.verdict in ("refuted", "unknown")

    @property
    def counterexample(self) -> Case | None:
        """The first case that fails, in the order of the grid."""
        return self.rows[-1] if self.verdict == "refuted" else None

    @property
    def detail(self) -> str:
        """The counterexample, or why the claim is open, or else the range."""
        if self.counterexample is not None:
            return words(self.counterexample)
        if self.reason is not None:
            return f"{self.reason}; the test passes {self.range}" if self.rows else self.reason
        return self.range

    def files(self, folder: Path | None = None) -> dict[str, Answer]:
        """The answers whose certificates were saved, by path: as given, or from inside `folder`."""
        return {
            str(path.relative_to(folder) if folder else path): answer
            for answer in self.answers
            if (path := answer.certificate.path)
        }

    def as_json(self, folder: Path | None = None) -> dict[str, Any]:
        return {
            "id": self.id,
            "verdict": self.verdict,
            "evidence": self.evidence,
            "range": self.range,
            "cases": len(self.rows),
            "counterexample": plain(self.counterexample),
            "certificates": list(self.files(folder)),
            "table": plain(self.rows) if self.verdict == "argued" else None,
            "reason": self.reason,
            "fault": self.fault,
            "twins": [{"statement": text, "counterexample": plain(at)} for text, at in self.twins],
        }

    def __bool__(self) -> NoReturn:
        raise TypeError("an outcome is neither true nor false: compare its .verdict")

    def __eq__(self, other: object) -> bool:
        # Otherwise `outcome != "refuted"` would be true of a refuted claim.
        if isinstance(other, str | bool):
            raise TypeError(f"an outcome is not {other!r}: compare its .verdict")
        return vars(self) == vars(other) if isinstance(other, Outcome) else NotImplemented

    def __str__(self) -> str:
        if self.verdict == "refuted":
            return f"{self.id} is refuted at {self.detail}"
        if self.verdict == "unknown":
            return f"{self.id} is unknown: {self.detail}"
        verb = "holds" if self.verdict == "holds" else "is argued, and agrees with its table"
        return f"{self.id} {verb} for {self.range} ({self.evidence})"


def words(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name} = {plain(value)}" for name, value in values.items())


def plain(value: object) -> Any:
    """The value as JSON holds it. What JSON lacks, such as 1/3, becomes text."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Fraction) and value.denominator == 1:
        return int(value)
    if isinstance(value, float) and not np.isfinite(value):
        return str(value)
    return value if isinstance(value, int | float | None) else str(value)
