"""Other exact distance tools, each on one thread, in CPU seconds, and stopped at a cap.

A peer runs if it is installed: `qubitserf`, `qldpc` and `stim` as packages, `dist_m4ri` on the
PATH, and GUAVA's `minimum-weight` from Debian's gap-guava-bin. None gives a certificate. Imports,
compiling and writing a peer's input are not timed. Starting the two programs is.
"""

import multiprocessing
import re
import resource
import shutil
import signal
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.io import mmwrite
from scipy.sparse import coo_array

from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.core.session import silent
from anova_verify.checker.core.words import observables_of
from anova_verify.model.codes import NullWeight
from anova_verify.search.null_weight.public import as_rows

GUAVA = next(Path("/usr/libexec").glob("*/gap/pkg/guava/bin/minimum-weight"), None)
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


def peers(case: Case, cap: float) -> list[Timed]:
    """Each installed peer that can ask this question, by the method that its manual advises.

    Only the fastest counts, so each is also stopped at twice the time of any that has finished.
    """
    is_code = case.observables is None
    results = []
    for usable, run in [
        (_is_graphlike(case) and find_spec("stim"), _stim),
        (is_code and find_spec("qubitserf"), _qubitserf),
        (is_code and case.other is None and GUAVA, _guava),
        (shutil.which("dist_m4ri"), _dist_m4ri),
        (is_code and find_spec("qldpc"), _qldpc),
    ]:
        if usable:
            results.append(result := run(case, cap))
            if result.distance is not None:
                cap = min(cap, 2 * result.seconds + 0.02)
    return results


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _own_seconds() -> float:
    """While a CPU timer is set, `time.process_time` moves only with the kernel's ticks."""
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime


def _forked(peer: str, distance: Callable[[], int], cap: float) -> Timed:
    """In a child, since only a signal stops compiled code. A short run is repeated, as ours is."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe()

    def run() -> None:
        times: list[float] = []
        while len(times) < 2 and sum(times) < cap / 2:
            signal.setitimer(signal.ITIMER_PROF, cap)
            start = _own_seconds()
            found = int(distance())
            times.append(_own_seconds() - start)
        signal.setitimer(signal.ITIMER_PROF, 0)
        sender.send(Timed(peer, min(times), found))

    (child := context.Process(target=run)).start()
    child.join()
    if child.exitcode not in (0, -signal.SIGPROF):
        raise RuntimeError(f"{peer} failed")
    return Timed(peer, cap, None) if child.exitcode else receiver.recv()


def _output(command: list[str], folder: str, cap: float) -> str | None:
    """What a program prints, or None if it was stopped."""
    try:
        return subprocess.run(
            command, cwd=folder, capture_output=True, text=True, timeout=cap, check=True
        ).stdout
    except subprocess.TimeoutExpired:
        return None


def _guava(case: Case, cap: float) -> Timed:
    """It is told if every weight is even, or a multiple of 4."""
    basis = null_space(case.checks).astype(int)
    weights, flags = basis.sum(axis=1), []
    if not (weights % 2).any():
        doubly_even = not (weights % 4).any() and not (basis @ basis.T % 2).any()
        flags = ["--mod", "4" if doubly_even else "1"]
    start = children_seconds()
    with TemporaryDirectory() as folder:
        header = f"{len(basis)} {basis.shape[1]} 2"
        np.savetxt(Path(folder, "code"), basis, "%d", header=header, comments="")
        printed = _output([str(GUAVA), *flags, "code"], folder, cap)
    distance = None if printed is None else int(re.findall(r"Minimum weight: (\d+)", printed)[-1])
    return Timed("GUAVA", children_seconds() - start, distance)


def _is_graphlike(case: Case) -> bool:
    """Whether it has logical errors to find, and no error sets off more than two checks."""
    if case.other is None and case.observables is None:
        return False
    matrices = [case.checks] if case.other is None else [case.checks, case.other]
    return all(matrix.sum(axis=0).max() <= 2 for matrix in matrices)


def _stim(case: Case, cap: float) -> Timed:
    """Its `shortest_graphlike_error`. It is given the logical operators of a CSS code for free."""
    length, checks = as_rows(case.checks, "the checks")
    if case.other is None:
        sides = [NullWeight(length, checks, observables=as_rows(case.observables, "L")[1])]
    else:
        other = as_rows(case.other, "HZ")[1]
        sides = [NullWeight(length, a, outside=b) for a, b in ((checks, other), (other, checks))]
    models = [_error_model(side) for side in sides]
    return _forked("Stim", lambda: min(len(m.shortest_graphlike_error()) for m in models), cap)


def _error_model(side: NullWeight) -> Any:
    import stim

    detectors, observables = side.matrix.transposed, observables_of(side, silent).transposed
    errors = (
        " ".join(["error(0.1)", *(f"D{i}" for i in seen), *(f"L{i}" for i in flipped)])
        for seen, flipped in zip(detectors.lists(), observables.lists(), strict=True)
    )
    return stim.DetectorErrorModel("\n".join(errors))


def _qubitserf(case: Case, cap: float) -> Timed:
    from qubitserf import distfind

    options = {"method": "cc" if case.sparse else "bz", "backend": "cpu", "threads": 1}
    distfind.classical_distance(HAMMING, **options)  # This loads its library.
    if case.other is None:
        distance = partial(distfind.classical_distance, case.checks, **options)
    else:
        distance = partial(distfind.css_distance, case.checks, case.other, **options)
    return _forked("Qubitserf", distance, cap)


@cache
def _warm_qldpc() -> Any:
    from qldpc import codes

    codes.ClassicalCode(HAMMING).get_distance_exact()
    codes.CSSCode(HAMMING, HAMMING).get_distance_exact()
    return codes


def _qldpc(case: Case, cap: float) -> Timed:
    codes = _warm_qldpc()
    if case.other is None:
        code = partial(codes.ClassicalCode, case.checks.astype(int))
    else:
        code = partial(codes.CSSCode, case.checks.astype(int), case.other.astype(int))
    return _forked("qldpc", lambda: code().get_distance_exact(), cap)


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
        printed = _output([*command, f"wmax={heaviest}"], folder, cap)
    return None if printed is None else int(printed.split()[-3])
