"""Small formulas, and plain independent ways to decide them and to check exported proofs."""

from itertools import combinations, product

import numpy as np
from pysat.solvers import Minisat22

from anova_verify.checker.core.cnf import Formula
from anova_verify.checker.core.fields import Field
from anova_verify.formats.dimacs import Refutation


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
    """Text LRAT without RAT steps, as Cruz-Filipe et al. (2017) define it, with no leniency."""
    header, *lines = (line for line in dimacs.splitlines() if not line.startswith("c "))
    clauses = {i: [int(x) for x in line.split()[:-1]] for i, line in enumerate(lines, 1)}
    top = max(abs(literal) for clause in clauses.values() for literal in clause)
    assert header == f"p cnf {top} {len(clauses)}"
    for line in lrat.splitlines():
        number, *rest = map(int, line.split())
        clause, hints = rest[: rest.index(0)], rest[rest.index(0) + 1 : -1]
        assert number == len(clauses) + 1
        false = set(clause)
        for hint in hints[:-1]:
            (unit,) = set(clauses[hint]) - false
            assert -unit not in false
            false.add(-unit)
        assert set(clauses[hints[-1]]) <= false
        clauses[number] = clause
    return clause == []


def export_refutes(formula, proof):
    """Whether the strict checker accepts what `export` writes for this refutation."""
    refutation = Refutation(formula, Field(proof))
    return strictly_refutes(refutation.dimacs(), refutation.lrat())
