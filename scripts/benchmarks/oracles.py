"""Costly and fallible oracles: few queries, journals under kills, and tall tables with a lie."""

import os
import random
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import process_time

import numpy as np

from anova_verify import Family, Polynomial, fit, learn
from anova_verify.learners.boolean.plans import plan_size
from benchmarks.timing import Row, best_of

TARGETS, KILLS = 1000, 20


def rows(seed: int, long: bool) -> Iterator[Row]:
    draw = random.Random(seed)
    yield _tall_table(seed)
    yield _few_queries(Family(1000, degree=3, sparsity=1), 60, draw)
    yield _few_queries(Family(100, degree=3, sparsity=5), 1200, draw)
    yield _journal_cost(draw)
    yield _killed(draw, workers=1)
    yield _killed(draw, workers=3)


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise AssertionError(what)


def _target(family: Family, draw: random.Random) -> Polynomial:
    """Half are random. The others have terms nested in, or overlapping on, a few variables."""
    k = family.max_degree
    pool = draw.sample(range(family.d), draw.choice([k, k + 2, family.d, family.d]))
    count = draw.choice([family.max_terms, draw.randint(0, family.max_terms)])
    sizes = [draw.choice([k, draw.randint(0, k)]) for _ in range(count)]
    return Polynomial(family.d, {tuple(sorted(draw.sample(pool, size))) for size in sizes})


def _few_queries(family: Family, most: int, draw: random.Random) -> Row:
    counts, slowest = [], 0.0
    for _ in range(TARGETS):
        target, start = _target(family, draw), process_time()
        found = learn(target, family, adaptive=True, seed=draw.getrandbits(32))
        slowest = max(slowest, process_time() - start)
        _require(found == target and found.queries <= most, f"failed on {target}")
        counts.append(found.queries)
    case = f"adaptive, d = {family.d}, degree 3, sparsity {family.sparsity}: slowest of {TARGETS:,}"
    note = (
        f"{np.mean(counts):.0f} queries on average and at most {max(counts)}, against "
        f"{plan_size(family):,} in one shot; none wrong"
    )
    return Row(case, slowest, seconds_target=1, note=note)


def _tall_table(seed: int) -> Row:
    generator, family = np.random.default_rng(seed), Family(30, degree=2)
    f = Polynomial(30, [term for term in family.allowed_monomials if generator.random() < 0.5])
    points = generator.integers(0, 2, (100_000, 30), np.uint8)
    answers = f(points)
    answers[generator.integers(len(points))] ^= 1
    start = process_time()
    found = fit(family, points, answers, errors=1, jobs=1)
    seconds = process_time() - start
    _require(found.polynomial == f and bool(found.unique), "a wrong fit")
    case = "fit 100,000 rows, d = 30, degree 2, one wrong answer"
    return Row(case, seconds, seconds_target=3, cold=True)


def _journal_cost(draw: random.Random) -> Row:
    family = Family(100, degree=3)
    f = _target(Family(100, degree=3, sparsity=20), draw)
    plain = best_of(lambda: learn(f, family))
    with tempfile.TemporaryDirectory() as folder:
        times = [process_time()]
        for _ in range(2):
            _require(learn(f, family, journal=Path(folder, "answers.csv")) == f, "a wrong result")
            times.append(process_time())
    writing, resuming = np.diff(times)
    note = f"{plain:.2f} s with no journal, and {resuming:.2f} s to resume from all of it"
    return Row("learn d = 100, degree 3, with a journal of 167,007 answers", writing, note=note)


def _killed(draw: random.Random, workers: int) -> Row:
    """The oracle logs each point that it is asked. A kill may cost the batches that are running."""
    family, batch = Family(100, degree=3, sparsity=40), 2
    f = Polynomial(100, [draw.sample(range(100), 3) for _ in range(39)])
    with tempfile.TemporaryDirectory() as folder:
        journal, log = Path(folder, "answers.csv"), Path(folder, "asked")

        def oracle(points: np.ndarray) -> np.ndarray:
            with log.open("ab", buffering=0) as file:
                file.write(b"".join(bytes(row + 48) + b"\n" for row in points.astype(np.uint8)))
            time.sleep(0.004)
            return f(points)

        def run() -> Polynomial:
            return learn(oracle, family, True, journal=journal, batch_size=batch, workers=workers)

        learn(oracle, family, True)
        needed = Counter(log.read_bytes().split())
        log.write_bytes(b"")
        start = time.monotonic()
        for _ in range(KILLS):
            before, kept = len(log.read_bytes().split()), _kept(journal)
            if not (pid := os.fork()):
                try:
                    run()
                finally:
                    os._exit(0)
            # The kill comes at a random moment after the run has got back to asking.
            while len(log.read_bytes().split()) == before:
                time.sleep(0.002)
            time.sleep(draw.uniform(0, 0.08))
            os.kill(pid, signal.SIGKILL)
            _require(os.WIFSIGNALED(os.waitpid(pid, 0)[1]), "the run ended before its kill")
            lost = len(log.read_bytes().split()) - before - (_kept(journal) - kept)
            _require(0 <= lost <= batch * workers, f"a kill lost {lost} answers")
        _require(run() == f and _kept(journal) == needed.total(), "a wrong result")
        again = (Counter(log.read_bytes().split()) - needed).total()
    note = f"{again} of {needed.total():,} points asked again, all in flight; by the clock"
    return Row(f"adaptive, {KILLS} kills, workers = {workers}", time.monotonic() - start, note=note)


def _kept(journal: Path) -> int:
    return max(journal.read_bytes().count(b"\n") - 3, 0) if journal.exists() else 0
