"""Files that survive a kill: atomic writes, and the finished jobs of an unfinished search."""

import gzip
import hashlib
import json
import os
import pickle
import shutil
import zlib
from concurrent.futures import Future
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anova_verify.runtime.run import warn


def locked(folder: Path) -> AbstractContextManager[object]:
    """One writer at a time in this folder. The system frees the lock of a killed process."""
    from filelock import FileLock

    return FileLock(folder / ".lock")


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
            self.folder.mkdir(parents=True, exist_ok=True)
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
