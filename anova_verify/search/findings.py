"""What a search yields, and the best of it so far. A search is a generator, and is not trusted."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.session import Bound
from anova_verify.model.answer import Side
from anova_verify.model.errors import Rejected
from anova_verify.model.questions import Question

Q = TypeVar("Q", bound=Question)
Evidence = dict[Side, Proof]


@dataclass(frozen=True)
class Finding:
    """A proof for one side of a question, and the bound that it proves (None for a decision)."""

    side: Side
    bound: Bound | None
    proof: Proof


@dataclass
class Best:
    """The best findings so far. A search reads this as it goes, and starts from it."""

    lower: Bound = 0
    upper: Bound = math.inf
    evidence: Evidence = field(default_factory=dict)

    @property
    def settled(self) -> bool:
        if "proved" in self.evidence or "refuted" in self.evidence:
            return True
        return self.lower >= self.upper and bool(self.evidence)

    def improved_by(self, finding: Finding) -> bool:
        if finding.bound is None:
            return not self.settled
        if finding.side == "lower":
            return finding.bound > self.lower or "lower" not in self.evidence
        return finding.bound < self.upper

    def add(self, finding: Finding) -> None:
        """Keep the finding if it is better."""
        if self.improved_by(finding):
            self.evidence[finding.side] = finding.proof
            if finding.bound is not None:
                setattr(self, finding.side, finding.bound)


Search = Callable[[Q, Best], Iterator[Finding]]


def follow(
    question: Q, search: Search[Q], best: Best | None = None
) -> Generator[Finding, None, None]:
    """Yield each finding that improves on `best`, until the question is settled.

    A finding counts once the caller comes back for the next. A `Rejected` thrown in is passed to
    the search, which may recover from it.
    """
    best = best or Best()
    findings = iter(search(question, best))
    try:
        finding = None if best.settled else next(findings, None)
        while finding:
            if best.improved_by(finding):
                try:
                    yield finding
                except Rejected as rejection:
                    if not isinstance(findings, Generator):
                        raise
                    try:
                        finding = findings.throw(rejection)
                    except StopIteration:
                        return
                    continue
                best.add(finding)
            finding = None if best.settled else next(findings, None)
    finally:
        if isinstance(findings, Generator):
            findings.close()
