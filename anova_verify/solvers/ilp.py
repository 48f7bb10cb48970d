"""OR-Tools under the limits of the run. Importing this loads it, so import it where it is needed.

What comes back is a hint. The checker tests each solution and each dual weight exactly.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from ortools.linear_solver.python import model_builder_helper as linear
from ortools.sat.python import cp_model
from scipy.sparse import csr_matrix

from anova_verify.model.bits import Bits
from anova_verify.model.errors import OutOfBudget, SolverError
from anova_verify.runtime.run import tick

T = TypeVar("T")
Floats = NDArray[np.float64]
# The least and the most of each entry.
Ranges = tuple[Floats, Floats]
# The value of each variable, by its `.index`.
Solution = NDArray[np.int64]


def optimize(model: cp_model.CpModel, effort: float | None = None) -> Solution | None:
    """The best solution that CP-SAT finds, or None if it believes that there is none.

    `effort` caps its deterministic time, which counts work in units of roughly a second. So the
    result is the same on every run. `OutOfBudget` is raised if that ends before any solution.
    """
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.catch_sigint_signal = False
    if effort is not None:
        solver.parameters.max_deterministic_time = effort
    status = _watched(lambda: solver.solve(model), solver.stop_search)
    if status == cp_model.INFEASIBLE:
        return None
    if status == cp_model.UNKNOWN:
        raise OutOfBudget("CP-SAT used up its effort")
    if status == cp_model.MODEL_INVALID:
        raise SolverError(f"CP-SAT refused the model: {model.validate()}")
    return np.array(solver.response_proto.solution, np.int64)


def least_cover(rows: Bits, demand: int, at_least: int, effort: float) -> Solution | None:
    """The fewest columns, but `at_least` many, that have `demand` ones in each row."""
    model = cp_model.CpModel()
    taken = np.array([model.new_bool_var("") for _ in range(rows.shape[1])], object)
    for row in rows:
        model.add(cp_model.LinearExpr.sum(taken[row == 1].tolist()) >= demand)
    total = cp_model.LinearExpr.sum(taken.tolist())
    model.add(total >= at_least)
    model.minimize(total)
    return optimize(model, effort)


def fractional_cover(rows: Bits, demands: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """The x in [0, 1] of least sum with rows @ x >= demands, and the dual weight of each row.

    Such an x must exist.
    """
    height, width = rows.shape
    if not height:
        return np.zeros(width), np.zeros(0)
    ones, no_most = np.ones(width), np.full(height, np.inf)
    solved = _minimize(ones, (np.zeros(width), ones), rows, (demands.astype(float), no_most))
    if solved is None:
        raise SolverError("GLOP did not solve a feasible LP")
    return solved


def most_negative(matrix: Floats, signed: NDArray[np.bool_]) -> Floats:
    """The y that makes the largest entry of matrix @ y least, or 0 if the solver fails.

    Each entry of y is from 0 to 1, or from -1 to 1 where it is `signed`.
    """
    height, width = matrix.shape
    # One more variable stands for the largest entry.
    ranges = np.append(-1.0 * signed, -np.inf), np.ones(width + 1)
    largest = np.append(np.zeros(width), 1)
    rows = np.column_stack([matrix, -np.ones(height)])
    solved = _minimize(largest, ranges, rows, (np.full(height, -np.inf), np.zeros(height)))
    return np.zeros(width) if solved is None else np.clip(solved[0], *ranges)[:-1]


def _minimize(
    costs: Floats, ranges: Ranges, rows: NDArray[Any], row_ranges: Ranges
) -> tuple[Floats, Floats] | None:
    """The x in `ranges` of least cost with rows @ x in `row_ranges`, and the rows' dual weights."""
    model: Any = linear.ModelBuilderHelper()  # Its stubs misstate the types of arrays.
    solver: Any = linear.ModelSolverHelper("glop")
    model.fill_model_from_sparse_data(*ranges, costs, *row_ranges, csr_matrix(rows, dtype=float))
    _watched(lambda: solver.solve(model), solver.interrupt_solve)
    if solver.status() != linear.SolveStatus.OPTIMAL:
        return None
    return solver.variable_values(), solver.dual_values()


def _watched(solve: Callable[[], T], stop: Callable[[], object]) -> T:
    """Solve in a thread, since Python sees neither the deadline nor Ctrl-C during a native call."""
    tick()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(solve)
        try:
            while not wait([future], 0.05).done:
                tick()
        finally:
            # A stop that arrives before the solver has started is lost, so it is repeated.
            while not future.done():
                stop()
                wait([future], 0.02)
        return future.result()
