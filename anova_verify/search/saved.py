"""The file that keeps a ledger's certificate, from which a later run resumes."""

import os
import re
from pathlib import Path

from anova_verify.checker.core.fields import Field
from anova_verify.checker.verify import read_text
from anova_verify.model.errors import Rejected, Unfinished
from anova_verify.model.questions import Question
from anova_verify.runtime import store
from anova_verify.runtime.run import warn
from anova_verify.search.ledger import Ledger


def file_name(question: Question, method: str) -> str:
    """The kind, its small numbers, any chosen method, and a digest of the whole question."""
    numbers = re.findall(r'"(\w+)":(?:([1-9]\d{0,8}|0)\b|true)', question.text)[:6]
    parts = [question.kind, *(key + value for key, value in numbers if key + value != "errors0")]
    parts += [method] * (method != "auto") + [question.digest[:10]]
    return "-".join(parts) + ".json"


class CertificateFile:
    """`text` is what the file held when it was last checked or written."""

    def __init__(self, path: Path, ledger: Ledger) -> None:
        self.path, self._ledger = path, ledger
        self.text: str | None = None
        self._seen: tuple[int, int] | None = None

    def synchronize(self) -> None:
        """Adopt the file if it has changed, then write it if we know better.

        So a better certificate is never overwritten, even by another process.
        """
        try:
            while True:
                if (stamp := _stamp(self.path)) != self._seen:
                    self._load()
                    self._seen = stamp
                if not self._ledger.evidence or (text := self._ledger.text) == self.text:
                    return
                with store.locked(self.path.parent):
                    if _stamp(self.path) == self._seen:
                        store.replace_file(self.path, text.encode())
                        self._seen, self.text = _stamp(self.path), text
                        return
        except OSError as error:
            warn(f"cannot keep {self.path}: {error.strerror}")

    def _load(self) -> None:
        self.text = None
        try:
            self._ledger.adopt(text := read_text(self.path))
            self.text = text
        except FileNotFoundError:
            pass
        except Rejected as rejection:
            aside = self.path.with_suffix(".damaged")
            warn(f"{self.path} is damaged ({rejection}); it is moved to {aside.name}")
            self.path.replace(aside)
        except Unfinished as limit:
            states = _stated(Field.parse(text)["answer"].value)
            raise type(limit)(
                f"{limit} before {self.path} was checked again; that file states {states}, "
                "and is kept"
            ) from None


def _stated(answer: object) -> str:
    """An answer that has not been checked, in words."""
    match answer:
        case {"lower": int(lower), "upper": int(upper)}:
            return f"from {lower} to {upper}"
        case {"lower": int(lower)}:
            return f"at least {lower}"
        case {"status": "proved" | "refuted" | "impossible" as status}:
            return f"the status {status!r}"
    return "no answer"


def _stamp(path: Path) -> tuple[int, int] | None:
    """Changes with each write, since a write puts a new file in place."""
    if not os.path.lexists(path):
        return None
    status = path.lstat()
    return status.st_ino, status.st_mtime_ns
