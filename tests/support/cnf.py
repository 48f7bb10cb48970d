"""Small formulas, and plain independent ways to decide them and to check exported proofs."""

from itertools import combinations, product

import numpy as np
from pysat.solvers import Minisat22

from anova_verify.checker.core.cnf import Formula


def formula_of(variables, clauses):
    """Variable 1 is the constant, so these clauses use 2 … variables + 1, from clause 2 on."""
    formula = Formula()
    formula.variables(variables)
    for clause in clauses:
        formula.clause(clause)
    return formula


def clauses_of(formula):
    flat = formula.flat()
    return [part[:-1].tolist() for part in np.split(flat, np.flatnonzero(flat == 0)[:-1] + 1)]


def satisfiable(formula, assumptions=()):
    with Minisat22(bootstrap_with=clauses_of(formula)) as solver:
        return solver.solve(assumptions=[int(literal) for literal in assumptions])


def assignments(variables):
    """Each assignment as literals, with its number of true variables."""
    for signs in product((1, -1), repeat=len(variables)):
        yield variables * np.array(signs, int), signs.count(1)


def pigeonhole(holes):
    formula = Formula()
    sits = formula.variables(holes + 1, holes)
    formula.add(*sits.T)
    for first, second in combinations(sits, 2):
        formula.add(-first, -second)
    return formula, sits


def strictly_refutes(dimacs, lrat):
    """Text LRAT with RAT steps, as Cruz-Filipe et al. (2017) define it, with no leniency."""
    header, *lines = dimacs.splitlines()
    clauses = {i: [int(x) for x in line.split()[:-1]] for i, line in enumerate(lines, 1)}
    assert header.split()[3] == str(len(clauses))
    for line in lrat.splitlines():
        number, *rest = map(int, line.split())
        clause, hints = rest[: rest.index(0)], rest[rest.index(0) + 1 : -1]
        assert number > max(clauses)
        false = set(clause)
        if hints and min(hints) > 0:
            for hint in hints[:-1]:
                (unit,) = set(clauses[hint]) - false
                assert -unit not in false
                false.add(-unit)
            assert set(clauses[hints[-1]]) <= false
        else:
            pivot = clause[0]
            assert [-i for i, other in clauses.items() if -pivot in other] == hints
            assert all(any(-x in false for x in clauses[-i] if x != -pivot) for i in hints)
        clauses[number] = clause
    return clause == []
