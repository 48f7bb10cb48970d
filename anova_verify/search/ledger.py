"""The checked findings on one question, and the certificate file that keeps them."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

from anova_verify.checker.core import certificate
from anova_verify.checker.core.fields import MAX_BYTES, MAX_VALUES, Field, value_count
from anova_verify.checker.core.session import MAX_WORK, Bound, Mapper, Monitor, Session, Side
from anova_verify.checker.verify import check_text, read_text
from anova_verify.model.answer import Certificate, Statement
from anova_verify.model.errors import Rejected, Unfinished
from anova_verify.model.questions import Question
from anova_verify.runtime import store
from anova_verify.runtime.jobs import local_map, local_session
from anova_verify.runtime.run import tick
from anova_verify.search.findings import Best, Finding


def file_name(question: Question, method: str) -> str:
    """The kind, its small numbers, any chosen method, and a digest of the whole question."""
    text = certificate.question_text(question)
    numbers = re.findall(r'"(\w+)":(?:([1-9]\d{0,8}|0)\b|true)', text)[:6]
    parts = [question.kind, *(key + value for key, value in numbers if key + value != "errors0")]
    parts += [method] * (method != "auto") + [hashlib.sha256(text.encode()).hexdigest()[:10]]
    return "-".join(parts) + ".json"


class Ledger:
    """Nothing gets in here unchecked, so its statement is what the checker says of its text."""

    def __init__(self, question: Question, path: Path | None) -> None:
        self.question = certificate.read_question(Field.parse(certificate.question_text(question)))
        self.path = path
        self.best = Best()
        self._proven: dict[Side, Bound | None] = {}
        self._rules: dict[Side, set[str]] = {}
        self._seen: tuple[int, int] | None = None
        self._saved = False

    def check(self, finding: Finding) -> None:
        """Keep the finding, or raise `Rejected`. The proof is checked as a file would hold it."""
        session = local_session()
        text, head = certificate.compact(finding.proof), certificate.write(self.statement, {})
        # Each side may use half of each limit, so that the whole is within them.
        if len(text + head) > MAX_BYTES // 2 or value_count(text + head) > MAX_VALUES // 2:
            raise Unfinished("the proof is larger than a certificate may hold")
        proof = Field(Field.parse(text).value, ("evidence", finding.side))
        bound = session.apply(self.question, finding.side, proof)
        if bound != finding.bound:
            raise Rejected(f"the search states {finding.bound}, but its proof shows {bound}")
        if session.work > MAX_WORK // 2:
            raise Unfinished("the proof takes more work than a certificate may")
        self._keep(Finding(finding.side, bound, proof.value), session.rules)

    def _keep(self, finding: Finding, rules: set[str]) -> None:
        if self.best.improved_by(finding):
            certificate.conclude(self.question, self._proven | {finding.side: finding.bound}, rules)
            self.best.add(finding)
            self._proven[finding.side], self._rules[finding.side] = finding.bound, rules
            self._saved = False

    def adopt(self, text: str) -> None:
        """Check another certificate for this question, and keep each side that is better."""
        session = _BySide(tick, local_map)
        if check_text(text, session).question != self.question:
            raise Rejected("it answers another question")
        for finding, rules in session.sides:
            self._keep(finding, rules)

    @property
    def statement(self) -> Statement:
        rules = set[str]().union(*self._rules.values())
        return certificate.conclude(self.question, self._proven, rules)

    @property
    def certificate(self) -> Certificate:
        text = certificate.write(self.statement, self.best.evidence)
        return Certificate(text, self.path if self._saved else None)

    def synchronize(self) -> None:
        """Adopt the file if it has changed, then write it if we know better.

        So a better certificate is never overwritten, even by another process.
        """
        if self.path is None:
            return
        try:
            while True:
                if (stamp := _stamp(self.path)) != self._seen:
                    self._load(self.path)
                    self._seen = stamp
                if self._saved or not self._proven:
                    return
                with store.locked(self.path.parent):
                    if _stamp(self.path) == self._seen:
                        store.replace_file(self.path, self.certificate.text.encode())
                        self._seen, self._saved = _stamp(self.path), True
                        return
        except OSError as error:
            store.log.warning("cannot keep %s: %s", self.path, error.strerror)

    def _load(self, path: Path) -> None:
        self._saved = False
        try:
            self.adopt(text := read_text(path))
            self._saved = text == self.certificate.text
        except FileNotFoundError:
            pass
        except Rejected as rejection:
            aside = path.with_suffix(".damaged")
            store.log.warning("%s is damaged (%s); it is moved to %s", path, rejection, aside.name)
            path.replace(aside)


class _BySide(Session):
    """Records the outermost rule of each side: its finding, and the rules under it."""

    def __init__(self, monitor: Monitor, mapper: Mapper) -> None:
        super().__init__(monitor, mapper)
        self.sides: list[tuple[Finding, set[str]]] = []

    def apply(self, question: Question, side: Side, proof: Field) -> Any:
        if proof.path != ("evidence", side):
            return super().apply(question, side, proof)
        self.rules = set()
        bound = super().apply(question, side, proof)
        self.sides.append((Finding(side, bound, proof.value), self.rules))
        return bound


def _stamp(path: Path) -> tuple[int, int] | None:
    """Changes with each write, since a write puts a new file in place."""
    if not os.path.lexists(path):
        return None
    status = path.lstat()
    return status.st_ino, status.st_mtime_ns
