import random
import socket
import sys
import tomllib
from pathlib import Path

import pytest

import anova_verify as av
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation, cubes
from anova_verify.checker.core.session import Session
from anova_verify.model.errors import GaveUp, OutOfBudget, OutOfTime, SolverError
from anova_verify.runtime.jobs import local_map
from anova_verify.runtime.run import running, tick
from anova_verify.solvers import sat
from tests.support.cnf import clauses_of, export_refutes, formula_of, pigeonhole, satisfiable


def confirm(formula, outcome):
    """Our checker accepts the proof, and a strict one accepts its export."""
    check_refutation(Session(tick, local_map), formula, Field(outcome.proof))
    assert export_refutes(formula, outcome.proof)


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


@pytest.mark.parametrize("seed", [0, 1, 2, 3])
def test_cubes_give_the_same_result_on_any_cores(monkeypatch, seed):
    monkeypatch.setattr(sat, "CUBE_CONFLICTS", 30)
    rng = random.Random(seed)
    clauses = [[rng.choice((v, -v)) for v in rng.sample(range(2, 122), 3)] for _ in range(505)]
    formula = formula_of(120, clauses)
    results = []
    for jobs in (1, 3):
        with running(jobs=jobs):
            outcome = sat.decide(formula, split=range(2, 5))
        evidence = outcome.values.tolist() if isinstance(outcome, sat.Model) else outcome.proof
        results.append((outcome.conflicts, evidence))
    assert results[0] == results[1]
    assert outcome.conflicts > 30


def test_the_budget_counts_every_cube_and_lemma(monkeypatch):
    monkeypatch.setattr(sat, "CUBE_CONFLICTS", 20)
    formula, sits = pigeonhole(7)
    split = sits.diagonal()[:2]
    whole = sat.decide(formula, split=split)
    assert sat.decide(formula, split=split, conflicts=2 * whole.conflicts) == whole
    with pytest.raises(OutOfBudget):
        sat.decide(formula, split=split, conflicts=whole.conflicts // 2)
    formula, sits = pigeonhole(14)
    with pytest.raises(OutOfBudget):
        sat.decide(formula, lemmas=[[sits[0, 0]]], conflicts=50)


def test_limits_on_conflicts_time_and_proof_size(monkeypatch):
    formula, _ = pigeonhole(14)
    with pytest.raises(OutOfBudget, match="conflicts"):
        sat.decide(formula, conflicts=50)
    with pytest.raises(OutOfTime, match="time limit"), running(time_limit=0.3):
        sat.decide(formula)
    monkeypatch.setattr(sat, "MAX_PROOF_BYTES", 2**20)
    with pytest.raises(GaveUp, match="passed 1 MB"):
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


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("cadical300_new = object", "flushpr"),
        ("raise ImportError('built for another system')", "built for another system"),
    ],
)
def test_an_unfit_python_sat_is_a_clear_error(cli, tmp_path, monkeypatch, source, cause):
    """The first is like 1.9.dev15, which cannot flush the end of a proof."""
    (tmp_path / "pysolvers.py").write_text(source)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    outcome = cli("null-weight", "-d", 4, "--ball", 1, "--method", "sat")
    assert (outcome.code, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err and f'pip install "{sat.REQUIREMENT}"' in outcome.err


def test_the_error_names_the_releases_that_we_require():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert sat.REQUIREMENT in project["project"]["dependencies"]


def test_a_default_timeout_of_sockets_loses_no_proof():
    formula, _ = pigeonhole(6)
    socket.setdefaulttimeout(5)
    try:
        confirm(formula, sat.decide(formula))
    finally:
        socket.setdefaulttimeout(None)
