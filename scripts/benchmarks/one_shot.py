"""Least one-shot sets, solved and checked, beside the textbook ILP and lexicographic SAT."""

import random
import time
from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

import networkx as nx
import numpy as np
from ortools.sat.python import cp_model
from pysat.solvers import Cadical300

import anova_verify as av
from anova_verify.checker.core.encodings.min_queries import query_matrix
from anova_verify.checker.core.rules.one_shot import usable_points
from anova_verify.model.bits import evaluation_matrix, to_array
from anova_verify.model.questions import MinQueries
from benchmarks.timing import Row, best_of

# The textbook ILP is stopped after this long, so its time is then a lower bound.
PATIENCE = 15.0
TABLES = [
    (2, 1, range(2, 14)),
    (2, 2, range(2, 7)),
    (1, 2, range(2, 13)),
    (1, 3, [22]),
    (1, 1, [100]),
]


def cell(d: int, degree: int, sparsity: int) -> av.Family:
    return av.Family(d, degree=degree, sparsity=sparsity)


def certify(question: MinQueries) -> int:
    """Every finding is checked as it is made, so this is solving and checking together."""
    answer = av.min_queries(
        question.family, allowed=question.allowed, errors=question.errors, time_limit=60, jobs=1
    )
    if answer.status != "optimal":
        raise RuntimeError(str(answer))
    return answer.upper


def textbook_ilp(question: MinQueries) -> tuple[float, int | None]:
    """A variable for each point and a row for each difference: CP-SAT's seconds and optimum."""
    family, model = question.family, cp_model.CpModel()
    points = to_array(usable_points(question), family.d)
    values = evaluation_matrix(points, family.allowed_monomials).T
    asked = np.array([model.new_bool_var("") for _ in points], object)
    for size in range(1, 2 * family.max_terms + 1):
        for terms in combinations(values, size):
            support = asked[np.bitwise_xor.reduce(terms) == 1].tolist()
            model.add(cp_model.LinearExpr.sum(support) > 2 * question.errors)
    model.minimize(cp_model.LinearExpr.sum(asked.tolist()))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, PATIENCE
    solved = solver.solve(model) == cp_model.OPTIMAL
    return solver.wall_time, round(solver.objective_value) if solved else None


def lexicographic_sat(family: av.Family, queries: int) -> float:
    """CaDiCaL's seconds to refute a matrix with ordered rows and columns, writing no proof."""
    swaps = [(i, i + 1) for i in range(family.d - 1)]
    flat = query_matrix(MinQueries(family), queries, swaps)[0].flat()
    clauses = [
        clause[:-1].tolist() for clause in np.split(flat, np.flatnonzero(flat == 0)[:-1] + 1)
    ]
    with Cadical300(bootstrap_with=clauses) as solver:
        start = time.perf_counter()
        if solver.solve():
            raise RuntimeError(f"{queries} queries are enough")
        return time.perf_counter() - start


def questions(seed: int, long: bool) -> dict[str, MinQueries]:
    def some(d: int, count: int) -> tuple[str, ...]:
        return tuple(
            format(mask, f"0{d}b") for mask in random.Random(seed).sample(range(2**d), count)
        )

    shapes = [(6, 2, 1), (7, 2, 1), (5, 2, 2), (6, 2, 2), (6, 1, 2)] if long else [(7, 2, 1)]
    found = {f"(d, degree, sparsity) = {shape}": MinQueries(cell(*shape)) for shape in shapes}
    if long:
        graph = nx.gnm_random_graph(8, 14, seed)
        found |= {
            "6-cycle, sparsity 2": MinQueries(av.Family(6, graph=nx.cycle_graph(6), sparsity=2)),
            "random graph on 8, sparsity 1": MinQueries(av.Family(8, graph=graph, sparsity=1)),
            "(7, 2, 1), 80 allowed points": MinQueries(cell(7, 2, 1), allowed=some(7, 80)),
            "(6, 2, 2), 36 allowed points": MinQueries(cell(6, 2, 2), allowed=some(6, 36)),
            "(5, 2, 2), one wrong answer": MinQueries(cell(5, 2, 2), errors=1),
            "(7, 2, 1), one wrong answer": MinQueries(cell(7, 2, 1), errors=1),
        }
    return found


def warm_seconds(question: MinQueries) -> float:
    """An untimed call first loads whatever this question needs."""
    certify(question)
    return best_of(partial(certify, question), 1)


def closing(case: str, shapes: list[tuple[int, int, int]], limit: float, wanted: int) -> Row:
    """How many of these cells are optimal within the limit, and the time that those take in all."""
    times = []
    for shape in shapes:
        start = time.process_time()
        if av.min_queries(cell(*shape), time_limit=limit, jobs=1).status == "optimal":
            times.append(time.process_time() - start)
    outcome = "met" if len(times) >= wanted else "MISSED"
    note = f"{len(times)} of {len(shapes)} close within {limit} s each; {wanted} {outcome}"
    return Row(case, sum(times), note=note)


def rows(seed: int, long: bool) -> Iterator[Row]:
    for degree, sparsity, sizes in TABLES:
        times = {d: warm_seconds(MinQueries(cell(d, degree, sparsity))) for d in sizes}
        case = f"degree {degree}, sparsity {sparsity}, slowest d up to {max(sizes)}"
        yield Row(
            case, max(times.values()), seconds_target=60, note=f"d = {max(times, key=times.get)}"
        )
    for case, question in questions(seed, long).items():
        seconds, (peer, optimum) = warm_seconds(question), textbook_ilp(question)
        if optimum is not None and optimum != certify(question):
            raise RuntimeError(f"CP-SAT finds {optimum} for {question}")
        target = 10 if peer > 10 else 2
        yield Row(case, seconds, "textbook ILP", peer, target, stopped=optimum is None)
    hardest = cell(13, 2, 1)
    seconds, peer = warm_seconds(MinQueries(hardest)), lexicographic_sat(hardest, 8)
    yield Row("(13, 2, 1)", seconds, "lexicographic SAT", peer, 2, note="the peer only refutes 8")
    longest = MinQueries(cell(16, 2, 1))
    yield Row("(16, 2, 1)", best_of(partial(certify, longest), 1), seconds_target=10)
    if long:
        codes = [(d, 1, terms) for terms in range(2, 6) for d in range(2 * terms + 1, 32)]
        yield closing("degree 1, sparsity 2 to 5, d up to 31", codes, 10, wanted=80)
        small = list(product(range(4, 8), (2, 3), (1, 2, 3)))
        yield closing("d = 4 to 7, degree 2 to 3, sparsity 1 to 3", small, 25, wanted=20)
    start = time.perf_counter()
    answer = av.min_queries(cell(30, 2, 2), time_limit=20 if long else 3, jobs=1)
    bounds = f"certified from {answer.lower} to {answer.upper}"
    yield Row("(30, 2, 2) under a time limit", time.perf_counter() - start, note=bounds)
