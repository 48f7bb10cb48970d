"""Quantum codes and circuits: the distance beside the fastest peer.

CSS_CODES may name a collection of codes: JSON lines, each with a code's `name`, `n`, `d`, `exact`,
and each check's qubits in `X` and `Z`.
"""

import json
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import anova_verify as av
from anova_verify.search.null_weight.search import METHODS
from benchmarks import codes, subspaces, words
from benchmarks.distance_peers import Case
from benchmarks.distances import LONG_PATIENCE, PATIENCE, compared
from benchmarks.timing import Row, seconds

EASY_DISTANCE = 13


def rows(seed: int, long: bool) -> Iterator[Row]:
    for case in _cases(np.random.default_rng(seed)):
        yield compared(case, LONG_PATIENCE if long else PATIENCE)
    if path := os.environ.get("CSS_CODES"):
        listed = [json.loads(line) for line in Path(path).read_text().splitlines()]
        yield _easy_codes([code for code in listed if code["d"] <= EASY_DISTANCE])
        yield _settled_codes(listed, 10 if long else 2)
    if long:
        yield _agreement(2000, seed)
        start = time.process_time()
        answer = av.css_distance(*codes.bicycle("[[360,12,24]]"), jobs=1)
        ours = time.process_time() - start
        yield Row("[[360,12,24]]", ours, seconds_target=900, note=f"distance {answer.lower}")


def _cases(random: np.random.Generator) -> Iterator[Case]:
    for name in "[[72,12,6]]", "[[108,8,10]]", "[[144,12,12]]", "[[288,12,18]]":
        yield Case(name, *codes.bicycle(name))
    for distance in 12, 31:
        yield Case(f"toric code, distance {distance}", *codes.toric(distance))
    yield Case("planar surface code, distance 61", *codes.planar(61))
    yield Case("quantum BCH [[127,85,7]]", *[codes.bch(7, 3)] * 2, sparse=False)
    yield Case("random CSS [[100,4]]", *codes.dense_css(100, 4, random), sparse=False)
    for distance in 5, 9:
        checks, observables = av.stim_matrices(codes.surface_circuit(distance))
        yield Case(f"surface-code circuit, distance {distance}", checks, observables=observables)


def _matrices(code: dict[str, Any]) -> list[np.ndarray]:
    return [words.written_out(code[side], code["n"]) for side in "XZ"]


def _easy_codes(listed: list[dict[str, Any]]) -> Row:
    each = [compared(Case(code["name"], *_matrices(code)), 0.2) for code in listed]
    case, ours = f"{len(each)} listed codes, in all", sum(row.seconds for row in each)
    if each[0].ratio is None:
        return Row(case, ours, note="no peer is installed")
    worst = max(each, key=lambda row: row.seconds - row.peer_seconds)
    note = (
        f"twice as fast on {sum(row.ratio >= 2 for row in each)}, and slower on "
        f"{sum(row.ratio < 1 for row in each)}; the largest loss is on {worst.case}, "
        f"{seconds(worst.seconds)} against {seconds(worst.peer_seconds)}"
    )
    theirs, stopped = sum(row.peer_seconds for row in each), any(row.stopped for row in each)
    return Row(case, ours, "the fastest on each", theirs, 2, note=note, stopped=stopped)


def _settled_codes(listed: list[dict[str, Any]], limit: float) -> Row:
    """The time limit is on the clock, so a busy machine settles fewer."""
    times, lighter = [], []
    for code in listed:
        start = time.process_time()
        answer = av.css_distance(*_matrices(code), time_limit=limit, jobs=1)
        if answer.lower > code["d"] or (code["exact"] and answer.upper < code["d"]):
            raise RuntimeError(f"{code['name']}: {answer}")
        if answer.status == "optimal":
            times.append(time.process_time() - start)
        if answer.upper < code["d"]:
            lighter.append(f"{code['name']} has a word of {answer.upper}")
    case = f"the {len(times)} of {len(listed)} listed codes that are settled in {limit} s each"
    return Row(case, sum(times), note="; ".join(lighter))


def _agreement(count: int, seed: int) -> Row:
    start, wrong = time.process_time(), 0
    for number, (matrix, given) in enumerate(subspaces.planted_cases(count, seed)):
        for method in METHODS if number % 11 == 0 else METHODS[:-1]:
            if method != "clusters" or not given["generator"]:
                counts = method != "sat" and number % 5 < 2
                answer = av.null_weight(matrix, method=method, count=counts, jobs=1, **given)
                weights = words.weights(answer.question)
                least = min(weights, default=None)
                expected = least, least, (weights.count(least) or None) if counts else None
                wrong += (answer.lower, answer.upper, answer.count) != expected
    case = f"{count:,} planted cases under every method (SAT on every eleventh)"
    return Row(case, time.process_time() - start, note=f"{wrong} differ from brute force")
