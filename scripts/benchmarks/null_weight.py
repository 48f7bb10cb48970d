"""The least weight of a code, found and checked on one thread, beside GUAVA's `minimum-weight`.

GUAVA comes from Debian's gap-guava-bin. It is told the weight divisor, and proves nothing. Its time
includes starting its process, which is most of it in the rows of a few milliseconds.
"""

import re
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.verify import check_text
from anova_verify.model.answer import Answer
from anova_verify.model.bits import Bits
from anova_verify.search.null_weight.public import null_weight
from anova_verify.search.null_weight.search import METHODS
from anova_verify.search.null_weight.space import Space
from benchmarks import codes
from benchmarks.distance_peers import children_seconds
from benchmarks.timing import Row, best_of

GUAVA = next(Path("/usr/libexec").glob("*/gap/pkg/guava/bin/minimum-weight"), None)
DIVISOR_FLAGS = {1: [], 2: ["--mod", "1"], 4: ["--mod", "4"]}


def ours(
    matrix: Bits, method: str = "auto", time_limit: float | None = None
) -> tuple[float, Answer]:
    """CPU seconds for the search and the check together: the best of two or three runs."""
    times: list[float] = []
    # The first run may compile a kernel, so it is never the only one.
    while len(times) < 2 or (len(times) < 3 and sum(times) < 1.5):
        start = time.process_time()
        answer = null_weight(matrix, method=method, jobs=1, time_limit=time_limit)
        times.append(time.process_time() - start)
    return min(times), answer


def guava(matrix: Bits, weight: int | None, limit: float) -> tuple[float | None, bool]:
    """Its CPU seconds if it is installed, and whether it was stopped."""
    if GUAVA is None:
        return None, False
    basis = null_space(matrix)
    command = [str(GUAVA), *DIVISOR_FLAGS[Space.of(matrix).divisor], "code"]
    start = children_seconds()
    with TemporaryDirectory() as folder:
        header = f"{len(basis)} {basis.shape[1]} 2"
        np.savetxt(Path(folder, "code"), basis, "%d", header=header, comments="")
        try:
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=limit)
        except subprocess.TimeoutExpired:
            return children_seconds() - start, True
    if (found := re.findall(r"Minimum weight: (\d+)", run.stdout)) != [str(weight)]:
        raise RuntimeError(f"GUAVA gives the weight {found}, and we give {weight}")
    return children_seconds() - start, False


def compared(name: str, matrix: Bits, limit: float) -> Row:
    seconds, answer = ours(matrix)
    theirs, stopped = guava(matrix, answer.lower, limit)
    rule = next(rule for rule in answer.rules if rule != "null-vector")
    note = f"weight {answer.lower} by {rule}"
    return Row(name, seconds, "GUAVA", theirs, 2, note=note, stopped=stopped)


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
    null_weight(codes.dense(120, 60, random), jobs=1)  # These three load every kernel.
    null_weight(codes.bch(7, 3), method="column-sums", jobs=1)
    null_weight(codes.bch(4, 2), method="clusters", jobs=1)
    for name, matrix in [
        ("BCH [63, 36]", codes.bch(6, 5)),
        ("RM(3, 7)", codes.reed_muller(3, 7)),
        ("random [120, 60]", codes.dense(120, 60, random)),
        ("random [130, 65]", codes.dense(130, 65, random)),
        ("LDPC [204, 102]", codes.ldpc(204, random)),
        ("random [130, 39]", codes.dense(130, 39, random)),
        ("random [110, 60]", codes.dense(110, 60, random)),
        ("random [128, 96]", codes.dense(128, 96, random)),
        ("BCH [127, 106]", codes.bch(7, 3)),
        ("RM(4, 7)", codes.reed_muller(4, 7)),
    ]:
        yield compared(name, matrix, limit)
    answer = null_weight(matrix := codes.tanner(), jobs=2)
    seconds = best_of(lambda: null_weight(matrix, jobs=2), 1)
    note = f"weight {answer.lower}, {answer.status}"
    yield Row("Tanner [155, 64], 2 threads", seconds, seconds_target=600, note=note)
    yield Row("its check alone, 1 thread", best_of(lambda: check_text(answer.certificate.text), 1))
    if long:
        matrix = random.permutation(matrix, axis=1)
        two, one = (best_of(lambda j=jobs: null_weight(matrix, jobs=j), 1) for jobs in (2, 1))
        yield Row("Tanner with shuffled columns, 2 threads", two, "ours, 1 thread", one)
        for name, matrix, method in [
            ("LDPC [400, 200]", codes.ldpc(400, random), "clusters"),
            ("random [600, 560]", codes.dense(600, 560, random), "column-sums"),
        ]:
            other, answer = ours(matrix, "information-sets", 10)
            seconds, stopped = ours(matrix, method)[0], answer.status != "optimal"
            peer = "ours, by information sets"
            yield Row(f"{name} by {method}", seconds, peer, other, stopped=stopped)
    yield agreement(2000 if long else 20, seed)
