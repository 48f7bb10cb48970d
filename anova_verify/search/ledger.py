"""The best checked proof for each side of one question."""

import math
from pathlib import Path
from typing import Any, Protocol
from weakref import WeakKeyDictionary

from anova_verify.checker.core import certificate
from anova_verify.checker.core.fields import MAX_BYTES, MAX_VALUES, Field, Proof, value_count
from anova_verify.checker.core.session import Bound, Session, Shown
from anova_verify.checker.verify import rejecting
from anova_verify.model.answer import Certificate, Side, Statement
from anova_verify.model.errors import GaveUp, Rejected
from anova_verify.model.questions import Question
from anova_verify.runtime.jobs import local_map
from anova_verify.runtime.run import tick
from anova_verify.search.writing import compact, write

Evidence = dict[Side, Proof]
# What the checker has said of proofs for sub-questions, by question, side and the proof's text.
Checked = dict[tuple[Question, Side], dict[str, Shown]]

# The certificates that this process has made. Others, such as unpickled ones, are not believed.
_OURS: WeakKeyDictionary[Certificate, tuple[Question, dict[Side, Shown]]] = WeakKeyDictionary()


class Enumeration(Protocol):
    """One of the checker's own replays, which a search may run. Its `inputs` determine it."""

    inputs: Any


class _Remembering(Session):
    """Repeats neither the check of a proof for the same question, nor a finished enumeration."""

    def __init__(self, checked: Checked, finished: Enumeration | None) -> None:
        super().__init__(tick, local_map)
        self._checked, self._finished = checked, finished

    def resume(self, enumeration: Any) -> Any:
        same = self._finished is not None and self._finished.inputs == enumeration.inputs
        return self._finished if same else enumeration

    def apply(self, question: Question, side: Side, proof: Field) -> Shown:
        known = self._checked.get((question, side))
        shown = known.get(compact(proof.value)) if known else None
        return shown or super().apply(question, side, proof)


class Ledger:
    """Nothing gets in here unchecked, so its statement is what the checker says of its text."""

    def __init__(self, question: Question) -> None:
        self.question = question
        self.evidence: Evidence = {}
        self.lower: Bound = 0
        self.upper: Bound = math.inf
        self._shown: dict[Side, Shown] = {}
        self._parts: Checked = {}

    @property
    def statement(self) -> Statement:
        return certificate.conclude(self.question, self._shown)

    @property
    def text(self) -> str:
        return write(self.statement, self.evidence)

    @property
    def settled(self) -> bool:
        decided = "proved" in self.evidence or "refuted" in self.evidence
        return decided or self.lower >= self.upper

    def improved_by(self, side: Side, bound: Bound | None) -> bool:
        """Whether such a proof would replace the one in hand. Of equals, the first stays."""
        if bound is None:
            return not self.settled
        if side == "lower":
            return bound > self.lower or "lower" not in self.evidence
        return bound < self.upper

    def rely_on(self, part: "Ledger") -> None:
        """Spare the proofs of a sub-question a second check, inside the next proof to be kept."""
        for side, proof in part.evidence.items():
            self._parts.setdefault((part.question, side), {})[compact(proof)] = part._shown[side]

    def check(
        self, side: Side, proof: Proof, bound: Bound | None, finished: Enumeration | None = None
    ) -> None:
        """Keep the proof, or raise `Rejected`. It is checked as a file would hold it."""
        text = compact(proof)
        # Each side may use half of each limit, so that the whole is within them.
        whole = text + write(self.statement, {})
        if len(whole) > MAX_BYTES // 2 or value_count(whole) > MAX_VALUES // 2:
            raise GaveUp("the proof is larger than a certificate may hold")
        field = Field(Field.parse(text).value, ("evidence", side))
        shown = _Remembering(self._parts, finished).apply(self.question, side, field)
        if shown.bound != bound:
            raise Rejected(f"the search states {bound}, but its proof shows {shown.bound}")
        self._keep(side, field.value, shown)
        self._parts.clear()

    def adopt(self, text: str) -> None:
        """Check another certificate for this question, and keep each side that is better."""
        if self.evidence and text == self.text:
            return
        with rejecting():
            top = Field.parse(text)
            statement, sides = certificate.check_certificate(top, Session(tick, local_map))
        if statement.question != self.question:
            raise Rejected("it answers another question")
        for side, shown in sides.items():
            self._keep(side, top["evidence"][side].value, shown)

    def certificate(self, path: Path | None = None) -> Certificate:
        made = Certificate(self.text, path)
        _OURS[made] = self.question, dict(self._shown)
        return made

    def resume(self, earlier: Certificate) -> None:
        """Like `adopt`, but with no second check of a certificate that this process has made."""
        question, sides = _OURS.get(earlier, (None, {}))
        if question != self.question:
            self.adopt(earlier.text)
            return
        evidence = Field.parse(earlier.text)["evidence"]
        for side, shown in sides.items():
            self._keep(side, evidence[side].value, shown)

    def _keep(self, side: Side, proof: Proof, shown: Shown) -> None:
        if self.improved_by(side, shown.bound):
            certificate.conclude(self.question, self._shown | {side: shown})
            self.evidence[side], self._shown[side] = proof, shown
            if shown.bound is not None:
                setattr(self, side, shown.bound)
