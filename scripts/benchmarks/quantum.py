"""The targets for quantum codes, circuits and long sparse matrices, in CPU seconds on one thread.

Two rows need files from elsewhere. The baseline is a module `plain_clusters` on the Python path: a
compiled cluster search that prunes by the number of failed checks alone. CSS_CODES names a file of
JSON lines, each with a code's `name`, `n`, `d`, `exact`, and each check's qubits in `X` and `Z`.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import scipy.io

import anova_verify as av
from anova_verify.model.sparse import Sparse
from anova_verify.search.null_weight.search import METHODS
from benchmarks import codes, subspaces, words
from benchmarks.distances import timed
from benchmarks.timing import Row, best_of


def baseline(hx: Any, hz: Any) -> float | None:
    """Its time to rule out weight 16 on both sides of [[288,12,18]], given their orbits."""
    if not find_spec("plain_clusters"):
        return None
    plain, halves = import_module("plain_clusters"), [range(144), range(144, 288)]

    def both_sides(heaviest: int) -> None:
        for checks, others in ((hx, hz), (hz, hx)):
            plain.lighter(checks, plain.logicals(checks, others), heaviest, halves)

    both_sides(4)
    return best_of(partial(both_sides, 16), 2, time.process_time)


def collection(path: str) -> Row:
    """The time limit is on the clock, so a busy machine settles fewer."""
    listed = [json.loads(line) for line in Path(path).read_text().splitlines()]
    times, below = [], []
    for code in listed:
        hx, hz = (Sparse.from_rows(list(map(sorted, code[key])), code["n"]) for key in "XZ")
        seconds, answer = timed(partial(av.css_distance, hx, hz, time_limit=10))
        if answer.lower > code["d"] or (code["exact"] and answer.upper < code["d"]):
            raise RuntimeError(f"{code['name']}: {answer}")
        times += [seconds] * (answer.status == "optimal" and seconds <= 10)
        below += [f"{code['name']} has a word of {answer.upper}"] * (answer.upper < code["d"])
    case = f"the {len(times)} of {len(listed)} listed codes that are settled in 10 s each"
    return Row(case, sum(times), note="; ".join(below))


def command(file: Path, *options: str) -> tuple[float, str]:
    """The CPU seconds of `null-weight` in a new process, and a note on its answer and sizes."""
    out = file.with_suffix(".out")
    line = ["null-weight", str(file), "--json", "--jobs", "1", "--out", str(out), *options]
    with subprocess.Popen(
        [sys.executable, "-m", "anova_verify", *line],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:
        answer = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    size = sum(path.stat().st_size for path in out.glob("*.json"))
    note = f"{answer['lower']} to {answer['upper']}; at most {usage.ru_maxrss // 1024} MB used"
    return usage.ru_utime + usage.ru_stime, f"{note}; certificate {size / 1e6:.2f} MB"


def agreement(count: int, seed: int) -> Row:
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


def rows(seed: int, long: bool) -> Iterator[Row]:
    random = np.random.default_rng(seed)
    hx, hz = codes.bicycle("[[288,12,18]]")
    av.css_distance(hx, hz, jobs=1)
    theirs, order = baseline(hx, hz), random.permutation(288)
    for case, matrices, target in [
        ("[[288,12,18]]", (hx, hz), 4),
        ("with its columns shuffled", (hx[:, order], hz[:, order]), 4),
        ("and three rows of each left out", (hx[3:, order], hz[3:, order]), None),
    ]:
        ours, answer = timed(partial(av.css_distance, *matrices))
        yield Row(case, ours, "plain clusters", theirs, target, note=f"distance {answer.lower}")
    with TemporaryDirectory() as folder:
        for distance in (3, 5, 7, 9) if find_spec("stim") else ():
            codes.surface_circuit(distance).to_file(file := Path(folder, f"{distance}.stim"))
            ours, note = command(file)
            case = f"surface-code circuit of distance {distance}, from its file"
            yield Row(case, ours, seconds_target=60, note=note, cold=True)
        file = Path(folder, "long.mtx")
        scipy.io.mmwrite(file, subspaces.repeat_accumulate(64_800, random), field="pattern")
        ours, note = command(file, "--time-limit", "10")
        yield Row("LDPC 32,400 x 64,800, with a limit of 10 s", ours, note=note, cold=True)
    yield agreement(2000 if long else 100, seed)
    if long:
        if path := os.environ.get("CSS_CODES"):
            yield collection(path)
        ours, answer = timed(partial(av.css_distance, *codes.bicycle("[[360,12,24]]")))
        yield Row("[[360,12,24]]", ours, seconds_target=900, note=f"distance {answer.lower}")
