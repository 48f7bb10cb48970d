"""Write an output file, but never over one that the user made or edited.

Each folder keeps a list of what we wrote there, as lines of a SHA-256 digest and a file name.
"""

import os
from hashlib import file_digest, sha256
from itertools import count
from pathlib import Path

from anova_verify.model.errors import InputError
from anova_verify.runtime import store

WRITTEN = ".anova-verify-written"


def replaceable(path: Path) -> bool:
    """Whether nothing is at `path`, or a file that we wrote and nobody has changed since."""
    if not os.path.lexists(path):
        return True
    if path.is_symlink() or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            line = _line(file_digest(file, "sha256").hexdigest(), path)
        return line in path.with_name(WRITTEN).read_bytes()
    except OSError:
        return False


def free_name(path: Path) -> Path:
    """The first of `name.ext`, `name-2.ext`, ... that is replaceable."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(filter(replaceable, names))


def write(path: Path, text: str) -> Path:
    """Write the whole text or nothing. Raises `InputError` if a user's file is in the way."""
    data = text.encode()
    try:
        with store.locked(path.parent):
            if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
                return path
            if not replaceable(path):
                raise InputError(
                    f"{path} is not a file that anova-verify wrote, or it was edited since: "
                    "move it, or choose another folder with --out"
                )
            # The list comes first, so that a kill cannot leave a file of ours that it lacks.
            with path.with_name(WRITTEN).open("ab") as written:
                written.write(_line(sha256(data).hexdigest(), path))
            store.replace_file(path, data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return path


def _line(digest: str, path: Path) -> bytes:
    return os.fsencode(f"{digest}  {path.name}\n")
