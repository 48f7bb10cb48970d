"""CaDiCaL as a child process, run by path so that it starts without numpy.

Standard input: a line of JSON, then the clauses as 32-bit integers, each ended by 0. Standard
output: the proof in binary LRAT as it grows, then for a model a byte per variable. The exit code is
10 for a model, 20 for a refutation, and 30 if the conflicts ran out. The last line of standard
error is then the number of conflicts. With code 40 it says what python-sat lacks.
"""

import json
import os
import signal
import sys
from itertools import takewhile

SATISFIABLE, UNSATISFIABLE, UNDECIDED, UNFIT = 10, 20, 30, 40

# Lemmas follow by unit propagation, and these would run again before each or remove its variables.
_WITH_LEMMAS = {"inprocessing": 0, "lucky": 0, "preprocesslight": 0, "walk": 0}


def main() -> int:
    if hasattr(signal, "SIGPIPE"):
        # Once the parent is gone, the next write of the proof ends this process.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    task = json.loads(sys.stdin.buffer.readline())
    numbers = iter(memoryview(sys.stdin.buffer.read(task["bytes"])).cast("i"))
    sys.path[:] = task["path"]
    try:
        # Private API of python-sat: its public `with_proof` gives DRUP, which has no hints.
        from pysat.solvers import Cadical300
        from pysolvers import cadical300_add_cl, cadical300_tracepr, flushpr

        solver = Cadical300()
        solver.configure({"lrat": 1, "binary": 1} | (_WITH_LEMMAS if task["lemmas"] else {}))
        handle = solver.cadical
        trace = cadical300_tracepr(handle, sys.stdout.buffer)
    except (ImportError, AttributeError, TypeError) as error:
        print(error, file=sys.stderr, flush=True)
        return UNFIT
    while clause := list(takewhile(bool, numbers)):
        cadical300_add_cl(handle, clause)

    def spent() -> int:
        return int(solver.accum_stats()["conflicts"])

    variables, budget = task["variables"], task["conflicts"]
    lemmas = [[name] for name in range(variables + 1, variables + task["lemmas"] + 1)]
    for assumptions in [*lemmas, []]:
        solver.conf_budget(-1 if budget is None else max(budget - spent(), 1))
        satisfiable = solver.solve_limited(assumptions=assumptions)
        if satisfiable is None:
            break
    print(spent(), file=sys.stderr, flush=True)
    flushpr(trace)
    if satisfiable:
        true = set(solver.get_model())
        sys.stdout.buffer.write(bytes(variable in true for variable in range(1, variables + 1)))
        sys.stdout.buffer.flush()
    return {True: SATISFIABLE, False: UNSATISFIABLE, None: UNDECIDED}[satisfiable]


if __name__ == "__main__":
    os._exit(main())
