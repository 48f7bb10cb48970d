"""The least weight of a code, found and checked on one thread, beside GUAVA's `minimum-weight`.

GUAVA comes from Debian's gap-guava-bin. It is told the weight divisor, and proves nothing.
"""

import re
import resource
import subprocess
import time
from collections.abc import Iterator
from math import inf
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np

from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.verify import check_text
from anova_verify.model.answer import Answer
from anova_verify.model.bits import Bits
from anova_verify.search.null_weight.search import METHODS, null_weight
from anova_verify.search.null_weight.space import Space
from benchmarks import codes
from benchmarks.timing import Row, best_of

GUAVA = next(Path("/usr/libexec").glob("*/gap/pkg/guava/bin/minimum-weight"), None)
DIVISOR_FLAGS = {1: [], 2: ["--mod", "1"], 4: ["--mod", "4"]}


def ours(
    matrix: Bits, method: str = "auto", time_limit: float | None = None
) -> tuple[float, Answer]:
    """CPU seconds for the search and the check together: the best of up to three runs."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1.5:
        start = time.process_time()
        answer = null_weight(matrix, method=method, jobs=1, time_limit=time_limit)
        times.append(time.process_time() - start)
    return min(times), answer


def guava(matrix: Bits, weight: int | None, limit: float) -> tuple[float | None, str]:
    """Its CPU seconds, and a note if it is missing, was stopped or disagrees."""
    if GUAVA is None:
        return None, "GUAVA is not installed"
    basis = null_space(matrix)
    command = [str(GUAVA), *DIVISOR_FLAGS[Space(matrix, False).divisor], "code"]
    start = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with TemporaryDirectory() as folder:
        header = f"{len(basis)} {basis.shape[1]} 2"
        np.savetxt(Path(folder, "code"), basis, "%d", header=header, comments="")
        try:
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=limit)
            found = re.findall(r"Minimum weight: (\d+)", run.stdout)
            note = "" if found == [str(weight)] else f"GUAVA DISAGREES: {found}"
        except subprocess.TimeoutExpired:
            note = "GUAVA was stopped, so the ratio is a lower bound"
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - start, note


def compared(name: str, matrix: Bits, limit: float, lead: float | None = None) -> Row:
    """`lead` is how many times faster than GUAVA the best of six tools was on this shape."""
    seconds, answer = ours(matrix)
    theirs, remark = guava(matrix, answer.lower, limit)
    rule = next(rule for rule in answer.rules if rule != "null-vector")
    note = "; ".join(filter(None, [f"weight {answer.lower} by {rule}", remark]))
    if lead is None:
        return Row(name, seconds, "GUAVA", theirs, note=note)
    return Row(name, seconds, f"best (GUAVA / {lead:g})", theirs and theirs / lead, 2, note=note)


def agreement(count: int, seed: int) -> Row:
    start, wrong = time.perf_counter(), 0
    for matrix, generator in codes.small_cases(count, seed):
        weight = codes.brute_force(matrix, generator)
        for method in METHODS:
            if generator and method in ("clusters", "column-sums") and matrix.shape[1] > 20:
                continue  # Their cost grows with the length, however small the dimension.
            dual = generator and method == "clusters"
            given = null_space(matrix) if dual else matrix
            answer = null_weight(given, generator and not dual, method, jobs=1)
            wrong += answer.status == "unknown" or (answer.lower, answer.upper) != (weight, weight)
    case = f"{count:,} small codes under every method"
    return Row(case, time.perf_counter() - start, note=f"{wrong} differ from brute force")


def rows(seed: int, long: bool) -> Iterator[Row]:
    random, limit = np.random.default_rng(seed), 25 if long else 8
    null_weight(codes.dense(120, 60, random), jobs=1)  # Loads the compiled search.
    timed = []
    for name, matrix, lead in [
        ("BCH [63, 36]", codes.bch(6, 5), 1.2),
        ("BCH [127, 106]", codes.bch(7, 3), 290),
        ("RM(4, 7)", codes.reed_muller(4, 7), 2.5),
        ("RM(3, 7)", codes.reed_muller(3, 7), 1),
        ("random [120, 60]", codes.dense(120, 60, random), 2.2),
        ("random [130, 65]", codes.dense(130, 65, random), 7.8),
        ("LDPC [204, 102]", codes.ldpc(204, random), 20),
    ]:
        timed.append(compared(name, matrix, limit, lead))
        yield timed[-1]
    mean = geometric_mean(row.seconds for row in timed)
    best = GUAVA and geometric_mean(row.peer_seconds or inf for row in timed)
    yield Row("geometric mean of the seven", mean, "best", best, 5)
    for length, dimension in [(130, 39), (110, 60), (128, 96)]:
        matrix = codes.dense(length, dimension, random)
        yield compared(f"random [{length}, {dimension}]", matrix, limit / 2)
    answer = null_weight(matrix := codes.tanner(), jobs=2)
    seconds = best_of(lambda: null_weight(matrix, jobs=2), 1)
    note = f"weight {answer.lower}, {answer.status}"
    yield Row("Tanner [155, 64], 2 threads", seconds, seconds_target=600, note=note)
    yield Row("its check alone, 1 thread", best_of(lambda: check_text(answer.certificate.text), 1))
    if long:
        matrix = random.permutation(matrix, axis=1)
        two, one = (best_of(lambda j=jobs: null_weight(matrix, jobs=j), 1) for jobs in (2, 1))
        yield Row("Tanner with shuffled columns, 2 threads", two, "1 thread", one)
        for name, matrix, method in [
            ("LDPC [400, 200]", codes.ldpc(400, random), "clusters"),
            ("random [600, 560]", codes.dense(600, 560, random), "column-sums"),
        ]:
            other, answer = ours(matrix, "information-sets", 10)
            note = "" if answer.status == "optimal" else "stopped, so the ratio is a lower bound"
            yield Row(
                f"{name} by {method}", ours(matrix, method)[0], "information sets", other, note=note
            )
    yield agreement(2000 if long else 20, seed)
