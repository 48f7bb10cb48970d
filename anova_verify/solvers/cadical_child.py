"""CaDiCaL as a child process, run by path so that it starts without numpy.

Standard input: a line of JSON, then the clauses as 32-bit integers, each ended by 0. Standard
output: the proof in binary LRAT as it grows, then for a model a byte per variable. The exit code is
10 for a model, 20 for a refutation, and 30 if the conflicts ran out. The last line of standard
error is then the number of conflicts.
"""

import json
import os
import signal
import sys
from itertools import takewhile

SATISFIABLE, UNSATISFIABLE, UNDECIDED = 10, 20, 30

# Lemmas follow by unit propagation, and these would run again before each or remove its variables.
_WITH_LEMMAS = {"inprocessing": 0, "lucky": 0, "preprocesslight": 0, "walk": 0}


def main() -> int:
    # Once the parent is gone, the next write of the proof ends this process.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    task = json.loads(sys.stdin.buffer.readline())
    sys.path[:] = task["path"]
    import pysolvers
    from pysat.solvers import Cadical300

    numbers = iter(memoryview(sys.stdin.buffer.read()).cast("i"))
    solver = Cadical300()
    solver.configure({"lrat": 1, "binary": 1} | (_WITH_LEMMAS if task["lemmas"] else {}))
    # Private API of python-sat: its public `with_proof` gives DRUP, which has no hints.
    trace = pysolvers.cadical300_tracepr(solver.cadical, sys.stdout.buffer)
    add, handle = pysolvers.cadical300_add_cl, solver.cadical
    while clause := list(takewhile(bool, numbers)):
        add(handle, clause)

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
    pysolvers.flushpr(trace)
    if satisfiable:
        true = set(solver.get_model())
        sys.stdout.buffer.write(bytes(variable in true for variable in range(1, variables + 1)))
        sys.stdout.buffer.flush()
    return {True: SATISFIABLE, False: UNSATISFIABLE, None: UNDECIDED}[satisfiable]


if __name__ == "__main__":
    os._exit(main())
