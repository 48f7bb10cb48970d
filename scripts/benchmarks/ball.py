"""The thesis's ball by SAT, beside the textbook encoding on the same CaDiCaL."""

import signal
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import anova_verify as av
from benchmarks.timing import Row, best_of

# XOR chains and a sequential counter. It writes no proof, and nothing checks it. Like ours, its
# time is that of encoding and solving, after the imports. An alarm ends it.
TEXTBOOK = """
import signal, sys, time
from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Cadical300

d, k = map(int, sys.argv[1:3])
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[3]))
start = time.perf_counter()
pool, solver = IDPool(start_from=2**d + 1), Cadical300()
terms = list(range(1, 2**d + 1))
for point in range(2**d):
    if d - point.bit_count() <= k:
        total, *rest = [mask + 1 for mask in range(2**d) if mask & point == mask]
        for term in rest:
            new = pool.id()
            for a, b in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
                solver.add_clause([a * total, b * term, -a * b * new])
            total = new
        solver.add_clause([-total])
solver.add_clause(terms)
counter = CardEnc.atmost(terms, 2 ** (k + 1) - 1, vpool=pool, encoding=EncType.seqcounter)
solver.append_formula(counter)
assert not solver.solve()
print(time.perf_counter() - start)
"""


def certify(d: int, k: int) -> None:
    if av.ball_weight(d, k, method="sat").lower != 2 ** (k + 1):
        raise RuntimeError(f"no certificate at d = {d}, k = {k}")


def textbook(d: int, k: int, patience: float) -> tuple[float, bool]:
    """Its seconds, and whether it finished."""
    command = [sys.executable, "-c", TEXTBOOK, str(d), str(k), str(patience)]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode == -signal.SIGALRM:
        return patience, False
    done.check_returncode()
    return float(done.stdout), True


def rows(seed: int, long: bool) -> Iterator[Row]:
    certify(3, 1)
    cells = (
        [(9, k) for k in range(2, 9)] + [(10, 2), (10, 4)] if long else [(9, 2), (9, 4), (10, 4)]
    )
    for d, k in cells:
        seconds = best_of(partial(certify, d, k))
        peer, finished = textbook(d, k, 25 * seconds)
        limit = 30 if (d, k) == (10, 4) else None
        yield Row(
            f"d = {d}, ball {k}", seconds, "XOR chains", peer, 10, limit, stopped=not finished
        )
    for k in range(12) if long else [4]:
        yield Row(f"d = 12, ball {k}", best_of(partial(certify, 12, k), 1), seconds_target=600)
