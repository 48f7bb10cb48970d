"""Least plans and trees for tables, solved and checked, beside the textbook ILP on CP-SAT."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import product
from typing import Any

import networkx as nx
import numpy as np
from ortools.sat.python import cp_model

import anova_verify as av
from anova_verify.model.questions import MinQueries
from benchmarks import one_shot
from benchmarks.timing import Row

# The textbook ILP gets eleven times our CPU time, between these limits.
PATIENCE, LONGEST = 10.1, 60
CUBES = [1, 2, 3, 4, 4, 5, 6, 6, 7, 7]  # OEIS A303735


def mastermind(pegs: int, colours: int) -> av.Table:
    """The answer is the number of right pegs, and of right colours wherever they are."""
    codes = np.array(list(product(range(colours), repeat=pegs)))
    counts = (codes[:, :, None] == np.arange(colours)).sum(axis=1)
    right = (codes[:, None] == codes).sum(axis=2)
    names = ["".join(map(str, code)) for code in codes + 1]
    return av.Table(10 * right + np.minimum(counts[:, None], counts).sum(axis=2), names, names)


def certified(table: av.Table, adaptive: bool = False, errors: int = 0) -> tuple[float, int]:
    """Every finding is checked as it is made, so this is solving and checking together."""
    start = time.process_time()
    answer = av.min_queries(table, adaptive, errors=errors, time_limit=600, jobs=1)
    if answer.status != "optimal":
        raise RuntimeError(str(answer))
    return time.process_time() - start, answer.upper


def textbook_ilp(table: av.Table, errors: int, patience: float) -> tuple[float, int | None]:
    """A variable for each query and a row for each distinct pair: CP-SAT's seconds and optimum."""
    model, (first, second) = cp_model.CpModel(), np.triu_indices(table.size, 1)
    asked = np.array([model.new_bool_var("") for _ in table.queries], object)
    for row in np.unique(table.codes[first] != table.codes[second], axis=0):
        model.add(cp_model.LinearExpr.sum(asked[row].tolist()) > 2 * errors)
    model.minimize(cp_model.LinearExpr.sum(asked.tolist()))
    solver, start = cp_model.CpSolver(), time.process_time()
    solver.parameters.num_workers = 1
    # CP-SAT's own limit is on the clock, which would short-change it on a busy machine.
    with ThreadPoolExecutor(1) as pool:
        status = pool.submit(solver.solve, model)
        while not wait([status], 0.05).done:
            if time.process_time() - start > patience:
                solver.stop_search()
    solved = status.result() == cp_model.OPTIMAL
    return time.process_time() - start, round(solver.objective_value) if solved else None


def cases(seed: int, long: bool) -> dict[str, tuple[av.Table, int]]:
    random = np.random.default_rng(seed)

    def faults(members: int, tests: int, density: float) -> av.Table:
        return av.Table(np.unique(random.random((members, tests)) < density, axis=0))

    found = {
        "the 7-cube": (av.graph_distances(nx.hypercube_graph(7)), 0),
        "random bits, 60 x 60": (faults(60, 60, 0.5), 0),
        "faults, 45 x 60, a tenth failing": (faults(45, 60, 0.1), 0),
        "faults, 60 x 80, a fifth failing": (faults(60, 80, 0.2), 0),
        "faults, 40 x 60, one wrong answer": (faults(40, 60, 0.2), 1),
        "2 defectives of 8": (av.group_testing(8, 2), 0),
    }
    if long:
        found |= {
            "Mastermind, 3 pegs and 6 colours": (mastermind(3, 6), 0),
            "weighing 7 coins": (av.coin_weighing(7), 0),
            "4 symbols, 200 x 60": (av.Table(random.integers(4, size=(200, 60))), 0),
            "faults, 50 x 50, a fifth failing": (faults(50, 50, 0.2), 0),
            "G(60, 0.3)": (av.graph_distances(nx.gnp_random_graph(60, 0.3, seed)), 0),
            "cubic graph on 150": (av.graph_distances(nx.random_regular_graph(3, 150, seed)), 0),
            "random bits, 30 x 50, one wrong answer": (faults(30, 50, 0.5), 1),
            "the 5-cube, one wrong answer": (av.graph_distances(nx.hypercube_graph(5)), 1),
            "Fourier, d = 5, sparsity 2": (av.fourier_sparse(5, 2, coefficients=[1]), 0),
        }
    return found


def rows(seed: int, long: bool) -> Iterator[Row]:
    for adaptive in False, True:  # Load the compiled loops.
        certified(av.graph_distances(nx.hypercube_graph(6)), adaptive)
    for case, (table, errors) in cases(seed, long).items():
        seconds, ours = certified(table, errors=errors)
        peer, optimum = textbook_ilp(table, errors, min(max(PATIENCE, 11 * seconds), LONGEST))
        if optimum not in (None, ours):
            raise RuntimeError(f"CP-SAT finds {optimum} for {case}, and not {ours}")
        target, stopped, note = 10 if peer > 10 else 2, optimum is None, f"{ours} queries"
        yield Row(case, seconds, "textbook ILP", peer, target, stopped=stopped, note=note)
    yield from _families_with_wrong_answers(long)
    known = {
        f"the {d}-cube": (av.graph_distances(nx.hypercube_graph(d)), False, CUBES[d - 1])
        for d in (8, 9)
    }
    known["Mastermind, adaptive"] = mastermind(4, 6), True, 4
    known["Mastermind, one-shot"] = mastermind(4, 6), False, 6
    for case, (table, adaptive, published) in known.items():
        seconds, ours = certified(table, adaptive)
        if ours != published:
            raise RuntimeError(f"{case}: {ours}, and not the published {published}")
        yield Row(case, seconds, seconds_target=600, note=f"{ours} queries")


def _families_with_wrong_answers(long: bool) -> Iterator[Row]:
    """The ILP has the same rows as that of the family's table. Short times are the best of five."""
    shapes = [
        (4, 1, 2),
        (4, 2, 1),
        (4, 2, 2),
        (5, 1, 2),
        (5, 2, 1),
        (5, 3, 1),
        (6, 2, 1),
        (6, 4, 1),
    ]
    shapes += [(5, 2, 2), (5, 3, 2), (6, 1, 2), (6, 3, 1), (7, 2, 1), (7, 3, 1)] * long
    for *shape, errors in [*((*shape, 1) for shape in shapes), (5, 1, 1, 2), (5, 2, 1, 2)]:
        question = MinQueries(one_shot.cell(*shape), errors=errors)
        seconds, optimum = _least_time(partial(one_shot.certify, question))
        peer, (_, found) = _least_time(partial(one_shot.textbook_ilp, question))
        if found not in (None, optimum):
            raise RuntimeError(f"CP-SAT finds {found} for {question}")
        case = f"(d, degree, sparsity) = {tuple(shape)}, wrong answers: {errors}"
        yield Row(case, seconds, "textbook ILP", peer, 2, stopped=found is None)


def _least_time(run: Callable[[], Any]) -> tuple[float, Any]:
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        start, result = time.process_time(), run()
        times.append(time.process_time() - start)
    return min(times), result
