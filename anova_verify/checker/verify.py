"""Check certificates: a text, a file, a folder, or that of an answer."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anova_verify.checker.catalogue  # noqa: F401  (fills the table of rules)
from anova_verify.checker.core.certificate import check_certificate
from anova_verify.checker.core.fields import MAX_BYTES, Field
from anova_verify.checker.core.session import Session
from anova_verify.model.answer import Answer, Certificate, Statement
from anova_verify.model.errors import InputError, Rejected, brief, within

Source = str | os.PathLike[str]


@contextmanager
def rejecting() -> Iterator[None]:
    """A certificate past a limit, or one that derives a malformed question, is rejected."""
    try:
        yield
    except UnicodeError:
        raise Rejected("this is not UTF-8 text; if it is compressed, unpack it first") from None
    except InputError as error:
        raise Rejected(str(error)) from error
    except MemoryError:
        raise Rejected("there is not enough memory to check it") from None


def check_text(text: str, session: Session | None = None) -> Statement:
    """The statement that this certificate proves. Raises `Rejected` with the reason otherwise."""
    with rejecting():
        return check_certificate(Field.parse(text), session or Session())[0]


def read_text(path: Path) -> str:
    with rejecting():
        within("bytes in a certificate", path.stat().st_size, MAX_BYTES)
        return path.read_text(encoding="utf-8-sig")


def find(sources: Iterable[Source]) -> list[Path]:
    """Each given file, and the `.json` files under each given folder. None of them may be empty."""
    paths = []
    for source in map(Path, sources):
        candidates = sorted(source.rglob("*.json")) if source.is_dir() else [source]
        files = [path for path in candidates if path.is_file()]
        if not files:
            raise InputError(f"no certificate found at {source}")
        paths += files
    return paths


def text_of(source: Source | Answer) -> str:
    """The text of one certificate: that of an answer, or a file."""
    if isinstance(source, Answer):
        source = source.certificate
    if isinstance(source, Certificate):
        return source.text
    if not isinstance(source, str | os.PathLike) or "\n" in str(source) or Path(source).is_dir():
        raise InputError(f"expected an answer, a certificate or its file, not {brief(source)}")
    return read_text(find([source])[0])


def check(source: Source | Answer) -> Statement | list[Statement]:
    """What a certificate (a file, or that of an answer) proves; a list for a folder.

    Raises `Rejected` with the reason unless everything is verified.
    """
    if not isinstance(source, str | Path) or not os.path.isdir(source):
        return check_text(text_of(source))
    statements = []
    for path in find([source]):
        try:
            statements.append(check_text(read_text(path)))
        except Rejected as rejection:
            raise Rejected(f"{path}: {rejection}") from None
    return statements
