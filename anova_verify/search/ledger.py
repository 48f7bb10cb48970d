"""The checked findings on one question, and the certificate file that keeps them."""

import os
import re
from pathlib import Path

from anova_verify.checker.core import certificate
from anova_verify.checker.core.fields import MAX_BYTES, MAX_VALUES, Field, value_count
from anova_verify.checker.core.session import Shown
from anova_verify.checker.verify import read_text, rejecting
from anova_verify.checker.writing import compact, write
from anova_verify.model.answer import Certificate, Side, Statement
from anova_verify.model.errors import Rejected, Unfinished
from anova_verify.model.questions import Question
from anova_verify.runtime import store
from anova_verify.runtime.jobs import local_session
from anova_verify.search.findings import Best, Finding


def file_name(question: Question, method: str) -> str:
    """The kind, its small numbers, any chosen method, and a digest of the whole question."""
    text = question.text
    numbers = re.findall(r'"(\w+)":(?:([1-9]\d{0,8}|0)\b|true)', text)[:6]
    parts = [question.kind, *(key + value for key, value in numbers if key + value != "errors0")]
    parts += [method] * (method != "auto") + [question.digest[:10]]
    return "-".join(parts) + ".json"


class Ledger:
    """Nothing gets in here unchecked, so its statement is what the checker says of its text."""

    def __init__(self, question: Question, path: Path | None) -> None:
        self.question = certificate.read_question(Field.parse(question.text))
        self.path = path
        self.best = Best()
        self._proven: dict[Side, Shown] = {}
        self._seen: tuple[int, int] | None = None
        self._saved = False

    def check(self, finding: Finding) -> None:
        """Keep the finding, or raise `Rejected`. The proof is checked as a file would hold it."""
        session = local_session()
        text, head = compact(finding.proof), write(self.statement, {})
        # Each side may use half of each limit, so that the whole is within them.
        if len(text + head) > MAX_BYTES // 2 or value_count(text + head) > MAX_VALUES // 2:
            raise Unfinished("the proof is larger than a certificate may hold")
        proof = Field(Field.parse(text).value, ("evidence", finding.side))
        shown = session.apply(self.question, finding.side, proof)
        bound = shown.bound
        if bound != finding.bound:
            raise Rejected(f"the search states {finding.bound}, but its proof shows {bound}")
        self._keep(Finding(finding.side, bound, proof.value), shown)

    def _keep(self, finding: Finding, shown: Shown) -> None:
        if self.best.improved_by(finding):
            certificate.conclude(self.question, self._proven | {finding.side: shown})
            self.best.add(finding)
            self._proven[finding.side] = shown
            self._saved = False

    def adopt(self, text: str) -> None:
        """Check another certificate for this question, and keep each side that is better."""
        with rejecting():
            top = Field.parse(text)
            statement, sides = certificate.check_certificate(top, local_session())
        if statement.question != self.question:
            raise Rejected("it answers another question")
        for side, shown in sides.items():
            self._keep(Finding(side, shown.bound, top["evidence"][side].value), shown)

    @property
    def statement(self) -> Statement:
        return certificate.conclude(self.question, self._proven)

    @property
    def certificate(self) -> Certificate:
        text = write(self.statement, self.best.evidence)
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


def _stamp(path: Path) -> tuple[int, int] | None:
    """Changes with each write, since a write puts a new file in place."""
    if not os.path.lexists(path):
        return None
    status = path.lstat()
    return status.st_ino, status.st_mtime_ns
