"""Classical codes: the least weight beside the fastest peer, and questions that have no peer."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

import anova_verify as av
from anova_verify.algebra.gf2 import null_space
from anova_verify.search.null_weight.search import METHODS
from benchmarks import codes, subspaces
from benchmarks.distance_peers import Case
from benchmarks.distances import LONG_PATIENCE, PATIENCE, compared, timed
from benchmarks.timing import Row, best_of


def rows(seed: int, long: bool) -> Iterator[Row]:
    random = np.random.default_rng(seed)
    for case in [
        Case("BCH [63, 36]", codes.bch(6, 5), sparse=False),
        Case("BCH [127, 106]", codes.bch(7, 3), sparse=False),
        Case("RM(3, 7)", codes.reed_muller(3, 7), sparse=False),
        Case("random [80, 40]", codes.dense(80, 40, random), sparse=False),
        Case("random [120, 60]", codes.dense(120, 60, random), sparse=False),
        Case("random [130, 39]", codes.dense(130, 39, random), sparse=False),
        Case("random [128, 96]", codes.dense(128, 96, random), sparse=False),
        Case("LDPC [204, 102]", codes.ldpc(204, random)),
        Case("LDPC [300, 150]", codes.ldpc(300, random)),
        Case("Tanner [155, 64]", codes.tanner()),
    ]:
        yield compared(case, LONG_PATIENCE if long else PATIENCE)

    ours, answer = timed(partial(av.null_weight, codes.crc32(91_608)))
    yield Row("CRC-32, 91,608 data bits", ours, seconds_target=1, note=f"distance {answer.lower}")
    ours, answer = timed(partial(av.null_weight, codes.quadratic_residue(23), count=True))
    yield Row("the Golay code's lightest words", ours, note=f"{answer.count} words")
    for name, matrix in [
        ("LDPC [1008, 504]", codes.ldpc(1008, random)),
        ("LDPC [64800, 32400]", subspaces.repeat_accumulate(64_800, random)),
    ]:
        start = time.process_time()
        answer = av.null_weight(matrix, time_limit=10, jobs=1)
        ours = time.process_time() - start
        yield Row(f"{name}, limit 10 s", ours, note=f"from {answer.lower} to {answer.upper}")

    matrix = codes.dense(150, 75, random)
    two, one = (best_of(partial(av.null_weight, matrix, jobs=jobs), 2) for jobs in (2, 1))
    yield Row("random [150, 75] on 2 threads, by the clock", two, "ours on 1", one)
    if long:
        yield _agreement(2000, seed)


def _agreement(count: int, seed: int) -> Row:
    start, wrong = time.process_time(), 0
    for matrix, generator in codes.small_cases(count, seed):
        weight = codes.brute_force(matrix, generator)
        for method in METHODS:
            if generator and method in ("clusters", "column-sums") and matrix.shape[1] > 20:
                continue  # Their cost grows with the length, however small the dimension.
            dual = generator and method == "clusters"
            given = null_space(matrix) if dual else matrix
            answer = av.null_weight(given, generator and not dual, method, jobs=1)
            wrong += answer.status == "unknown" or (answer.lower, answer.upper) != (weight, weight)
    case = f"{count:,} small codes under every method"
    return Row(case, time.process_time() - start, note=f"{wrong} differ from brute force")
