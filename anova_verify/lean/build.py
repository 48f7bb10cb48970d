"""Build the Lean checker, with its proofs, in the user's cache."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from anova_verify.model.errors import InputError
from anova_verify.runtime.child import Child
from anova_verify.runtime.run import current, tick, warn
from anova_verify.runtime.store import locked

HOME = Path(__file__).parent
VERSION = (HOME / "lean-toolchain").read_text("utf-8").strip().rpartition(":v")[2]
SUFFIX = ".exe" if sys.platform == "win32" else ""
INSTALL = (
    f"Install Lean {VERSION} with `conda install -c conda-forge lean4={VERSION}`, or install elan, "
    "which fetches that version by itself"
)


def sources() -> dict[str, str]:
    """The text of each file of the project, by its path there."""
    paths = [HOME / "lakefile.toml", HOME / "lean-toolchain", *HOME.glob("*.lean")]
    paths += (HOME / "AnovaVerify").rglob("*.lean")
    return {path.relative_to(HOME).as_posix(): path.read_text("utf-8") for path in sorted(paths)}


def program() -> Path:
    """The checker for these very sources. It is kept only if all the proofs went through."""
    digest = hashlib.sha256(repr((_lake(), sources())).encode()).hexdigest()
    kept = _cache() / f"checker-{digest[:16]}{SUFFIX}"
    if not kept.exists():
        warn(f"building the Lean checker in {_cache()}; this is done once, and takes some minutes")
        with built_project() as project:
            built = project / f".lake/build/bin/checker{SUFFIX}"
            Path(shutil.copy(built, project)).replace(kept)
    return kept


@contextmanager
def built_project() -> Iterator[Path]:
    """The project's folder, up to date and locked. Lake builds only what has changed there."""
    lake, project = _lake(), _cache() / "project"
    try:
        with locked(project, lambda: tick("waiting for another build of the Lean checker")):
            _copy_sources(project)
            _build(lake, project)
            yield project
    except OSError as error:
        raise InputError(
            f"cannot build the Lean checker in {project} ({error}); XDG_CACHE_HOME sets the place"
        ) from None


def threads() -> dict[str, str]:
    """The environment variable that holds Lean to the run's cores."""
    return {"LEAN_NUM_THREADS": str(current().jobs)}


def _lake() -> str:
    if lake := shutil.which("lake"):
        return lake
    raise InputError(f"--lean needs Lean, but its `lake` is not on the PATH. {INSTALL}.")


def _cache() -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return home.absolute() / "anova-verify" / "lean"


def _copy_sources(project: Path) -> None:
    shutil.rmtree(project / "AnovaVerify", ignore_errors=True)
    for name, text in sources().items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_bytes(text.encode())


def _build(lake: str, project: Path) -> None:
    log = []
    with Child([lake, "build"], folder=project, variables=threads()) as child:
        for line in child.lines():
            log.append(line)
            if step := re.search(r"\[(\d+)/(\d+)\]", line):
                tick(f"building the Lean checker: step {step[1]} of {step[2]}")
        if child.exit_code() == 0:
            return
    log += child.errors.decode(errors="replace").splitlines()
    errors = "\n".join([line for line in log if line.startswith("error:")][:5] or log[-5:])
    raise InputError(f"{lake} could not build the Lean checker. {INSTALL}. It said:\n{errors}")
