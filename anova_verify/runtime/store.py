"""Files that survive a kill: atomic writes, and the finished pieces of an unfinished search."""

import fcntl
import gzip
import hashlib
import json
import logging
import os
import pickle
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

log = logging.getLogger("anova_verify")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One writer at a time in this folder. The system frees the lock of a killed process."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def replace_file(path: Path, data: bytes) -> None:
    """Leave the old content or the new, never a part. Hold the folder's lock around it.

    The scratch file has one name per folder, so the next write removes what a kill left.
    """
    scratch = path.with_name(".partial")
    try:
        with scratch.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def piece_path(folder: Path, key: object, item: object) -> Path:
    return folder / f"{hashlib.sha256(pickle.dumps((key, item))).hexdigest()[:32]}.gz"


def load_piece(path: Path) -> list[Any]:
    """The saved result in a list of one, or an empty list. gzip's checksum shows damage."""
    try:
        return [json.loads(gzip.decompress(path.read_bytes()))]
    except FileNotFoundError:
        return []
    except (OSError, EOFError, ValueError, zlib.error) as error:
        log.warning("%s is damaged (%s); that piece is done again", path, error)
        return []


def save_piece(path: Path, result: object) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path.parent):
            replace_file(path, gzip.compress(json.dumps(result).encode(), 1))
    except FileNotFoundError:
        pass  # Another job has settled the question, and removed the folder.
    except OSError as error:
        log.warning("cannot write %s (%s); the search goes on without it", path, error.strerror)
