"""CaDiCaL as a child process, run by path so that it starts with next to no imports.

Arguments: the numbers of bytes of input, of variables, of lemmas and of conflicts allowed (-1 for
no limit), then the folders in which to look for python-sat. Standard input: the clauses as 32-bit
integers, each ended by 0. Standard output: the proof in binary LRAT as it grows, then for a model a
byte per variable. The exit code is 10 for a model, 20 for a refutation, and 30 if the conflicts ran
out. The last line of standard error is then the number of conflicts. With code 40 it says what
python-sat lacks.

This uses python-sat's private module, since its public `with_proof` gives DRUP, which has no hints.
"""

import os
import signal
import sys
from itertools import takewhile

SATISFIABLE, UNSATISFIABLE, UNDECIDED, UNFIT = 10, 20, 30, 40

# Factoring adds variables, by steps that do not follow by unit propagation.
_OPTIONS = {"lrat": 1, "binary": 1, "factor": 0}
# Lemmas follow by unit propagation, and these would run again before each or remove its variables.
_WITH_LEMMAS = {"inprocessing": 0, "lucky": 0, "preprocesslight": 0, "walk": 0}
_EXIT_CODES = {1: SATISFIABLE, -1: UNSATISFIABLE, 0: UNDECIDED}


def main(size: int, variables: int, lemmas: int, budget: int) -> int:
    if hasattr(signal, "SIGPIPE"):
        # Once the parent is gone, the next write of the proof ends this process.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        import pysolvers

        solver, flush = pysolvers.cadical300_new(), pysolvers.flushpr
        for option, value in (_OPTIONS | (_WITH_LEMMAS if lemmas else {})).items():
            pysolvers.cadical300_set(solver, option, value)
        trace = pysolvers.cadical300_tracepr(solver, sys.stdout.buffer)
    except (ImportError, AttributeError, TypeError) as error:
        print(error, file=sys.stderr, flush=True)
        return UNFIT
    numbers = iter(memoryview(sys.stdin.buffer.read(size)).cast("i"))
    while clause := list(takewhile(bool, numbers)):
        pysolvers.cadical300_add_cl(solver, clause)

    spent = 0
    for assumptions in [*([variables + number] for number in range(1, lemmas + 1)), []]:
        pysolvers.cadical300_cbudget(solver, -1 if budget < 0 else max(budget - spent, 1))
        code = _EXIT_CODES[pysolvers.cadical300_solve_lim(solver, assumptions, 0)]
        spent = pysolvers.cadical300_acc_stats(solver)["conflicts"]
        if code == UNDECIDED:
            break
    print(spent, file=sys.stderr, flush=True)
    flush(trace)
    if code == SATISFIABLE:
        true = set(pysolvers.cadical300_model(solver) or ())
        sys.stdout.buffer.write(bytes(variable in true for variable in range(1, variables + 1)))
        sys.stdout.buffer.flush()
    return code


if __name__ == "__main__":
    sys.path[:] = sys.argv[5:]
    os._exit(main(*map(int, sys.argv[1:5])))
