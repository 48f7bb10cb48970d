"""Quantum and classical distances, found and checked, beside the fastest installed exact peer.

All times are CPU seconds on one thread. The target of twice a peer's speed holds where some peer
takes over a second. The last rows have no peer: upper bounds, the BCH bound, cosets and counts.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import anova_verify as av
from anova_verify.algebra.arrays import cube
from anova_verify.checker.verify import check_text
from benchmarks import codes
from benchmarks.distance_peers import Case, peers
from benchmarks.timing import Row, seconds


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The best of two runs, if the first is short."""
    times: list[float] = []
    while len(times) < 2 and sum(times) < 1:
        start = time.process_time()
        with av.running(jobs=1):
            result = call()
        times.append(time.process_time() - start)
    return min(times), result


def solve(case: Case) -> av.Answer:
    if case.other is not None:
        return av.css_distance(case.checks, case.other)
    return av.null_weight(case.checks, observables=case.observables)


def compared(case: Case, cap: float) -> Row:
    """The peers' cap is at least 2.5 times our time, so that a stopped peer settles the target."""
    ours, answer = timed(partial(solve, case))
    others = sorted(peers(case, max(cap, 2.5 * ours)), key=lambda peer: peer.seconds)
    notes = [f"{answer.status} {answer.lower}"]
    for other in others:
        if other.distance not in (None, answer.lower):
            raise RuntimeError(f"{case.name}: {other} disagrees with our {answer.lower}")
        notes.append(f"{other.peer} {'over ' * (other.distance is None)}{seconds(other.seconds)}")
    if not others:
        return Row(case.name, ours, note=notes[0])
    best, target = others[0], 2 if others[-1].seconds > 1 else None
    note, stopped = "; ".join(notes), best.distance is None
    return Row(case.name, ours, best.peer, best.seconds, target, note=note, stopped=stopped)


def cases(random: np.random.Generator, long: bool) -> Iterator[Case]:
    for name in list(codes.BICYCLES)[2 : None if long else -1]:
        yield Case(name, *codes.bicycle(name))
    yield Case("toric code, distance 12", *codes.toric(12))
    yield Case("quantum BCH [[127,85,7]]", *[codes.bch(7, 3)] * 2, sparse=False)
    yield Case("random CSS [[100,4]]", *codes.dense_css(100, 4, random), sparse=False)
    for distance in (5, 7, 9) if find_spec("stim") else ():
        checks, observables = av.stim_matrices(codes.surface_circuit(distance))
        yield Case(f"surface-code circuit, distance {distance}", checks, observables=observables)
    yield Case("LDPC [300, 150]", codes.ldpc(300, random))
    yield Case("random [120, 60]", codes.dense(120, 60, random), sparse=False)
    yield Case("random [128, 96]", codes.dense(128, 96, random), sparse=False)
    yield Case("RM(4, 7)", codes.reed_muller(4, 7), sparse=False)
    yield Case("BCH [127, 64]", codes.bch(7, 10), sparse=False)
    yield Case("BCH [255, 215]", codes.bch(8, 5), sparse=False)


def rows(seed: int, long: bool) -> Iterator[Row]:
    random = np.random.default_rng(seed)
    # These load every kernel and library.
    for warm in (codes.dense(110, 55, random), codes.ldpc(204, random), codes.reed_muller(4, 7)):
        av.null_weight(warm, jobs=1)
    av.css_distance(*codes.bicycle("[[288,12,18]]"), jobs=1)
    for case in cases(random, long):
        yield compared(case, 10 if long else 1.5)

    crc, ldpc = codes.crc32(91_608), codes.ldpc(1008, random)
    for name, call, target in [
        ("CRC-32, 91,608 data bits", lambda: av.null_weight(crc), 1),
        ("LDPC [1008, 504], down to weight 90", lambda: av.null_weight(ldpc, at_least=91), 1),
        ("LDPC [1008, 504], for 2 s", lambda: av.null_weight(ldpc, time_limit=2), None),
    ]:
        ours, answer = timed(call)
        yield Row(name, ours, seconds_target=target, note=f"{answer.lower} to {answer.upper}")
    ours, answer = timed(lambda: av.null_weight(codes.quadratic_residue(23), count=True))
    yield Row("the Golay code's lightest words", ours, note=f"{answer.count} words")
    f = av.Polynomial(6, [(0, 1, 2), (0, 3, 4), (1, 3, 5), (2, 4, 5), (3, 4, 5)])
    fit = partial(av.fit, av.Family(6, degree=2), cube(6), f(cube(6)), errors=18)

    def certified() -> Any:
        with TemporaryDirectory() as folder:
            return fit(out=folder).certificate.text

    ours, text = timed(certified)
    note = f"{check_text(text).lower} wrong answers at least"
    yield Row("second-order nonlinearity, by fit", ours, seconds_target=1, note=note)
