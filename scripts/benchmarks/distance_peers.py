"""Other exact distance tools, each on one thread and under a cap on its CPU seconds.

A peer runs if it is installed: `qubitserf` and `qldpc` as packages, `dist_m4ri` on the PATH. None
gives a certificate. Imports, compiling and writing a peer's input files are not timed.
"""

import math
import multiprocessing
import resource
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from subprocess import PIPE
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.io import mmwrite
from scipy.sparse import coo_array

HAMMING = np.arange(1, 8) >> np.arange(3)[:, None] & 1


@dataclass(frozen=True)
class Case:
    """A classical code has `checks` alone. A CSS code has `other` too, a circuit `observables`."""

    name: str
    checks: Any
    other: Any = None
    observables: Any = None
    sparse: bool = True


@dataclass(frozen=True)
class Timed:
    """`distance` is None if the peer was stopped."""

    peer: str
    seconds: float
    distance: int | None


def peers(case: Case, cap: float) -> Iterator[Timed]:
    """Each installed peer that can ask this question, by the method that its manual advises."""
    if find_spec("qubitserf") and case.observables is None:
        yield _forked("Qubitserf", _qubitserf(case), cap)
    if find_spec("qldpc") and case.observables is None:
        yield _forked("qldpc", _qldpc(case), cap)
    if shutil.which("dist_m4ri"):
        yield _dist_m4ri(case, cap)


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _forked(peer: str, distance: Callable[[], int], cap: float) -> Timed:
    """In a child, since only a signal stops compiled code."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()

    def run() -> None:
        signal.setitimer(signal.ITIMER_PROF, cap)
        start = time.process_time()
        found = int(distance())
        sender.send(Timed(peer, time.process_time() - start, found))

    before = children_seconds()
    (child := context.Process(target=run)).start()
    child.join()
    if child.exitcode not in (0, -signal.SIGPROF):
        raise RuntimeError(f"{peer} failed")
    stopped = Timed(peer, min(cap, children_seconds() - before), None)
    return stopped if child.exitcode else receiver.recv()


def _qubitserf(case: Case) -> Callable[[], int]:
    from qubitserf import distfind

    options = {"method": "cc" if case.sparse else "bz", "backend": "cpu", "threads": 1}
    distfind.classical_distance(HAMMING, **options)  # This loads its library.
    if case.other is None:
        return lambda: distfind.classical_distance(case.checks, **options)
    return lambda: distfind.css_distance(case.checks, case.other, **options)


@cache
def _warm_qldpc() -> Any:
    from qldpc import codes

    codes.ClassicalCode(HAMMING).get_distance_exact()
    codes.CSSCode(HAMMING, HAMMING).get_distance_exact()
    return codes


def _qldpc(case: Case) -> Callable[[], int]:
    codes, checks = _warm_qldpc(), case.checks.astype(int)
    if case.other is None:
        return lambda: codes.ClassicalCode(checks).get_distance_exact()
    return lambda: codes.CSSCode(checks, case.other.astype(int)).get_distance_exact()


def _dist_m4ri(case: Case, cap: float) -> Timed:
    """By connected clusters. The second side of a CSS code need only rule out lighter operators."""
    sides = [{"finH": case.checks, "finG": case.other, "finL": case.observables}]
    if case.other is not None:
        sides.append({"finH": case.other, "finG": case.checks})
    start, distance = children_seconds(), None
    for side in sides:
        left = cap - (children_seconds() - start)
        found = _clusters(side, 99 if distance is None else distance - 1, left)
        if found is None:
            return Timed("dist-m4ri", children_seconds() - start, None)
        distance = found
    return Timed("dist-m4ri", children_seconds() - start, distance)


def _clusters(matrices: dict[str, Any], heaviest: int, cap: float) -> int | None:
    """The least weight, or `heaviest` + 1 if that is less."""
    command = ["dist_m4ri", "debug=0", "method=2", "threads=1", "smax=0", "timeout=1000000"]
    with TemporaryDirectory() as folder:
        for key, matrix in matrices.items():
            if matrix is not None:
                mmwrite(
                    Path(folder, f"{key}.mtx"), coo_array(matrix, dtype=int), symmetry="general"
                )
                command.append(f"{key}={key}.mtx")
        command.append(f"wmax={heaviest}")
        with subprocess.Popen(command, cwd=folder, stdout=PIPE, stderr=PIPE, text=True) as run:
            whole = max(1, math.ceil(cap))
            with suppress(ProcessLookupError):
                resource.prlimit(run.pid, resource.RLIMIT_CPU, (whole, whole))
            printed, complaint = run.communicate()
    if run.returncode == -signal.SIGKILL:
        return None
    if run.returncode:
        raise RuntimeError(f"dist-m4ri failed: {complaint}")
    return int(printed.split()[-3])
