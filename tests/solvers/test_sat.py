import io
import random
import sys

import pytest

import anova_verify as av
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation, cubes
from anova_verify.checker.core.session import Session
from anova_verify.formats.dimacs import write_dimacs, write_lrat
from anova_verify.model.errors import SolverError, Unfinished
from anova_verify.runtime.jobs import local_map
from anova_verify.runtime.run import running, tick
from anova_verify.solvers import sat
from tests.support.cnf import clauses_of, formula_of, pigeonhole, satisfiable, strictly_refutes


def confirm(formula, outcome):
    """Our checker accepts the proof, and a strict one accepts its export."""
    check_refutation(Session(tick, local_map), formula, Field(outcome.proof))
    dimacs, lrat = io.StringIO(), io.StringIO()
    write_dimacs(dimacs, formula)
    write_lrat(lrat, formula, Field(outcome.proof))
    assert strictly_refutes(dimacs.getvalue(), lrat.getvalue())


@pytest.mark.parametrize("seed", range(60))
def test_random_formulas(seed):
    """Units, repeated literals and tautologies make the solver derive clauses while loading."""
    rng = random.Random(seed)
    n = rng.randint(3, 40)

    def clause(width):
        return [rng.choice((1, -1)) * rng.randint(1, n + 1) for _ in range(width)]

    widths = rng.choices([0, 1, 2, 3, 4], [0.1, 1, 5, 90, 5], k=4 * n)
    formula = formula_of(n, map(clause, widths))
    outcome = sat.decide(formula, lemmas=[clause(2) for _ in range(seed % 3)])
    assert isinstance(outcome, sat.Model) == satisfiable(formula)
    if isinstance(outcome, sat.Model):
        assert all(outcome[literals].any() for literals in clauses_of(formula))
    else:
        confirm(formula, outcome)


def test_a_hard_formula_is_cut_into_cubes(monkeypatch):
    monkeypatch.setattr(sat, "CUBE_CONFLICTS", 20)
    formula, sits = pigeonhole(6)
    with running(jobs=2):
        outcome = sat.decide(formula, split=sits.diagonal()[:5])
        confirm(formula, outcome)
    assert len(list(cubes(Field(outcome.proof), formula.variable_count))) > 8


def test_limits_on_conflicts_time_and_proof_size(monkeypatch):
    formula, _ = pigeonhole(14)
    with pytest.raises(Unfinished, match="conflicts"):
        sat.decide(formula, conflicts=50)
    with pytest.raises(Unfinished, match="time limit"), running(time_limit=0.3):
        sat.decide(formula)
    monkeypatch.setattr(sat, "MAX_PROOF_BYTES", 2**20)
    with pytest.raises(Unfinished, match="passed 1 MB"):
        sat.decide(formula)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("os._exit(20)", "short of the empty clause"),
        ("os.kill(os.getpid(), 9)", "died with code -9"),
        ("sys.exit('no memory')", "died with code 1. no memory"),
        ("os._exit(0)", "died with code 0"),
        (r"os.write(1, b'a\xfe\x7f\0\2\0'); os._exit(20)", SolverError),
        ("os._exit(10)", SolverError),
    ],
)
def test_a_solver_that_lies_or_dies_proves_nothing(monkeypatch, script, expected):
    monkeypatch.setattr(sat, "COMMAND", (sys.executable, "-c", "import os, sys; " + script))
    if expected is SolverError:
        with pytest.raises(SolverError, match="the checker rejected"):
            av.search_function(3, degree=(2, 2))
    else:
        answer = av.search_function(3, degree=(2, 2))
        assert answer.status == "unknown"
        assert expected in answer.reason
