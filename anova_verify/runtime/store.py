"""Files that survive a kill: locks, atomic writes, and the finished jobs of a search."""

import gzip
import hashlib
import json
import os
import pickle
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from anova_verify.runtime.run import warn

LOCK, SCRATCH = ".anova-verify-lock", ".anova-verify-partial"


def try_lock(file: IO[bytes]) -> bool:
    """Whether the lock was free. It is held until the file is closed, or this process killed."""
    from filelock import lock_descriptor

    return lock_descriptor(file.fileno(), blocking=False)


@contextmanager
def locked(folder: Path, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """One writer at a time in this folder, which is made if need be.

    Each holder removes the lock's file. So a lock counts only if its file still has that name.
    """
    path = folder / LOCK
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            if try_lock(file) and _has_name(file, path):
                try:
                    yield
                finally:
                    with suppress(OSError):  # Windows removes no open file, so there it stays.
                        path.unlink()
                return
        while_waiting()
        time.sleep(0.01)


def _has_name(file: IO[bytes], path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except FileNotFoundError:
        return False


def replace_file(path: Path, data: bytes) -> None:
    """Leave the old content or the new, never a part. Hold the folder's lock around it.

    The scratch file has one name per folder, so the next write removes what a kill left.
    """
    scratch = path.with_name(SCRATCH)
    try:
        with scratch.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


@dataclass(frozen=True)
class Checkpoints:
    """The results of the jobs of the task `key`, a file for each. With no folder, none is kept."""

    folder: Path | None
    key: object

    def load(self, item: object) -> Future[Any] | None:
        """The job as it ended, if that was saved. gzip's checksum shows damage."""
        if self.folder is None:
            return None
        path = self.folder / self._name(item)
        job: Future[Any] = Future()
        try:
            job.set_result(json.loads(gzip.decompress(path.read_bytes())))
        except FileNotFoundError:
            return None
        except (OSError, EOFError, ValueError, zlib.error) as error:
            warn(f"{path} is damaged ({error}); that job is done again")
            return None
        return job

    def save(self, item: object, job: Future[Any]) -> None:
        """Keep the result of a job that has ended, unless it raised."""
        if self.folder is None or job.exception():
            return
        path = self.folder / self._name(item)
        try:
            with locked(self.folder):
                replace_file(path, gzip.compress(json.dumps(job.result()).encode(), 1))
        except FileNotFoundError:
            pass  # Another run has settled the question, and removed the folder.
        except OSError as error:
            warn(f"cannot write {path} ({error.strerror}); the search goes on without it")

    def _name(self, item: object) -> str:
        return f"{hashlib.sha256(pickle.dumps((self.key, item))).hexdigest()[:32]}.gz"


def forget(checkpoints: Path | None) -> None:
    """Remove a folder of checkpoints, and the folder above it if that leaves it empty."""
    if checkpoints:
        shutil.rmtree(checkpoints, ignore_errors=True)
        with suppress(OSError):
            checkpoints.parent.rmdir()
