"""A distance, found and checked, beside the fastest installed exact peer.

All times are CPU seconds on one thread.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import anova_verify as av
from benchmarks.distance_peers import Case, peers
from benchmarks.timing import Row

# A peer is stopped after this many seconds, or after LEAD times our time if that is longer.
PATIENCE, LONG_PATIENCE, LEAD = 3, 25, 2.5


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The best of two or three runs. The first may compile a kernel, so one is not enough."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 3 and sum(times) < 1):
        start = time.process_time()
        with av.running(jobs=1):
            result = call()
        times.append(time.process_time() - start)
    return min(times), result


def solve(case: Case) -> av.Answer:
    if case.other is not None:
        return av.css_distance(case.checks, case.other)
    return av.null_weight(case.checks, observables=case.observables)


def compared(case: Case, patience: float) -> Row:
    ours, answer = timed(partial(solve, case))
    if answer.status != "optimal":
        raise RuntimeError(f"{case.name}: {answer}")
    others, note = peers(case, max(patience, LEAD * ours)), f"distance {answer.lower}"
    if not others:
        return Row(case.name, ours, note=f"{note}; no peer is installed")
    finished = [other for other in others if other.distance is not None]
    for other in finished:
        if other.distance != answer.lower:
            raise RuntimeError(f"{case.name}: {other} disagrees with our {answer.lower}")
    best = min(finished or others, key=lambda other: other.seconds)
    name = best.peer if finished or len(others) == 1 else f"all {len(others)}"
    return Row(case.name, ours, name, best.seconds, 2, note=note, stopped=not finished)
