"""Least one-shot sets against brute force, published tables and the thesis's formulas."""

import math
import subprocess
import sys
from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import anova_verify as av
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.columns import ColumnSearch
from anova_verify.model.bits import ball_size, to_strings
from anova_verify.model.questions import MinQueries
from anova_verify.search.context import Context
from anova_verify.search.ledger import Ledger
from anova_verify.search.one_shot import differences
from anova_verify.search.one_shot.codes import constructions
from anova_verify.search.one_shot.greedy import completed
from anova_verify.search.one_shot.methods import auto
from anova_verify.search.one_shot.refill import Refill
from anova_verify.search.one_shot.witness import witness
from anova_verify.search.solve import solve
from anova_verify.search.work import SECOND, Work
from tests.support.one_shot import answers_at, least_set, random_question

CLAIMS = {"monomial-points", "ball", "forced-ball", "term-points", "reed-muller"}


def distance(family, points):
    """The fewest of these points on which two members differ."""
    pairs = combinations(answers_at(family, points), 2)
    return min(((a ^ b).bit_count() for a, b in pairs), default=math.inf)


@pytest.mark.parametrize(
    ("method", "seeds"), [("auto", range(100, 170)), ("ilp", range(60)), ("sat", range(12, 36))]
)
def test_random_questions_agree_with_brute_force(method, seeds):
    for question in map(random_question, seeds):
        family, allowed, errors = question.family, question.allowed, question.errors
        answer = av.min_queries(family, False, allowed, errors, method, jobs=1)
        if (least := least_set(question)) == math.inf:
            first, second = answer.witness
            points = allowed or [format(mask, f"0{family.d}b") for mask in range(2**family.d)]
            assert answer.status == "impossible", question
            assert first != second and family.has(first.monomials) and family.has(second.monomials)
            assert np.sum(first(points) != second(points)) <= 2 * errors
        else:
            assert (answer.status, answer.upper) == ("optimal", least), question
            assert len(set(answer.witness)) == least
            assert set(answer.witness) <= set(allowed or answer.witness)
            assert distance(family, answer.witness) > 2 * errors


@pytest.mark.parametrize(
    ("degree", "sparsity", "table"),
    [
        # One less than the terms of OEIS A054961 are the last d for each number of queries.
        (2, 1, {2: 3, 3: 3, 4: 4, 5: 5, 6: 6, 7: 6, 8: 7, 9: 7, 10: 8, 12: 8, 13: 9}),
        # The least redundancy of a linear code of length d + 1, from Brouwer's table.
        (1, 2, {4: 4, 5: 5, 6: 6, 7: 6, 8: 7, 10: 7, 11: 8, 16: 8, 17: 9}),
        (1, 3, {6: 6, 7: 7, 8: 8, 9: 9, 10: 9, 11: 10, 14: 10, 15: 11, 22: 11}),
        (1, 1, {100: 7, 1000: 10}),
    ],
)
def test_published_tables(degree, sparsity, table):
    for d, least in table.items():
        answer = av.min_queries(av.Family(d, degree=degree, sparsity=sparsity), jobs=1)
        assert (answer.status, answer.upper) == ("optimal", least), d


def test_the_exact_methods_agree_past_brute_force():
    family = av.Family(7, graph=nx.gnp_random_graph(7, 0.6, 1), sparsity=1)
    answers = [av.min_queries(family, method=method, jobs=1) for method in ("auto", "ilp", "sat")]
    assert [(answer.status, answer.upper) for answer in answers] == [("optimal", 6)] * 3
    for answer, rule in zip(answers[1:], ("dual-weights", "query-matrix"), strict=True):
        assert rule in answer.rules


@pytest.mark.parametrize(
    ("restriction", "radius"),
    [({"degree": 1}, 1), ({"degree": 3}, 3), ({"sparsity": 2}, 2), ({"sparsity": 7}, 3)],
)
def test_the_thesis_families(restriction, radius):
    by_ilp = av.min_queries(av.Family(5, **restriction), method="ilp", jobs=1)
    assert (by_ilp.status, by_ilp.upper) == ("optimal", ball_size(5, radius))
    assert not CLAIMS & set(by_ilp.rules)
    large = av.min_queries(av.Family(1000, **restriction))
    assert (large.status, large.upper) == ("optimal", ball_size(1000, radius))
    assert len(large.witness) == 1001 if radius == 1 else large.witness is None


def test_an_open_question_keeps_a_set_that_works():
    family = av.Family(18, degree=2, sparsity=2)

    def one_turn(question, context):
        with context.work.turn(SECOND // 2):
            auto(question, context)

    question = MinQueries(family)
    answer = solve(question, one_turn, partial(witness, question), jobs=1)
    assert answer.status == "unknown"
    assert 14 <= answer.lower < answer.upper == len(answer.witness) < 40
    assert len(set(answers_at(family, answer.witness))) == family.size
    assert av.check(answer.certificate).upper == answer.upper


@pytest.mark.parametrize(
    ("family", "errors"),
    [(av.Family(12, degree=2, sparsity=1), 0), (av.Family(5, degree=2, sparsity=1), 1)],
)
def test_the_certificate_does_not_depend_on_the_cores(family, errors):
    answers = [av.min_queries(family, errors=errors, jobs=jobs) for jobs in (1, 2, 2)]
    assert {answer.status for answer in answers} == {"optimal"}
    assert len({answer.certificate.text for answer in answers}) == 1


def test_a_bound_is_enumerated_once(monkeypatch):
    searches, run = set(), ColumnSearch.run

    def noting_run(search, session):
        searches.add(search)
        return run(search, session)

    monkeypatch.setattr(ColumnSearch, "run", noting_run)
    assert av.min_queries(av.Family(13, degree=2, sparsity=1), jobs=1).lower == 9
    assert [search.rows for search in searches].count(8) == 1


def test_the_checker_takes_over_only_the_enumeration_that_it_would_start():
    question = MinQueries(av.Family(6, degree=2, sparsity=1))
    proof = {"rule": "column-search", "queries": 6, "variables": list(range(6))}
    for family, rows in (av.Family(7, degree=2, sparsity=2), 6), (question.family, 5):
        finished = ColumnSearch(family, rows, heavy=False)
        assert finished.run(Session()) is None
        with pytest.raises(av.Rejected, match="need only 6 queries"):
            Ledger(question).check("lower", proof, 7, finished)


@pytest.mark.parametrize("table", [0, 2**12, 2**23])
@pytest.mark.parametrize("errors", [0, 1])
def test_every_way_to_find_differences_leads_to_a_working_set(monkeypatch, table, errors):
    monkeypatch.setattr(differences, "MAX_TABLE", table)
    family = av.Family(9, degree=2, sparsity=1)
    question = MinQueries(family, errors=errors)
    missing = differences.Differences(question, Context(Ledger(question), Work()))
    points = completed(missing, missing.no_points)
    assert len(set(to_strings(points))) == len(points) < family.monomial_count
    assert distance(family, to_strings(points)) > 2 * errors


def test_codes_give_working_sets():
    for family in (
        av.Family(14, degree=1, sparsity=2),
        av.Family(9, sparsity=3, monomials=[[i] for i in range(1, 9)]),
    ):
        found = [to_strings(points) for points in constructions(family)]
        assert len(found) == 2
        assert all(len(set(answers_at(family, points))) == family.size for points in found)
    assert min(map(len, constructions(av.Family(254, degree=1, sparsity=2)))) == 16


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"method": "bounds"}, "method must be one of auto, ilp, sat"),
        ({"errors": -1}, "errors must be from 0 to"),
        ({"allowed": ["010", "01"]}, "allowed points"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(av.InputError, match=message):
        av.min_queries(av.Family(3), **arguments)


def test_no_allowed_point_is_impossible():
    assert av.min_queries(av.Family(3, sparsity=1), allowed=[]).status == "impossible"


def test_a_small_question_loads_no_solver():
    code = (
        "import sys, anova_verify as av; av.min_queries(av.Family(10, degree=2, sparsity=1));"
        "print(*{'numba', 'ortools', 'pysat', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize(("d", "degree", "sparsity", "rows"), [(20, 2, 1, 10), (6, 2, 2, 10)])
def test_exchanged_columns_identify_the_family(d, degree, sparsity, rows):
    family = av.Family(d, degree=degree, sparsity=sparsity)
    columns = Refill(family, rows).run(Work())
    points = ["".join(str(column >> row & 1) for column in columns) for row in range(rows)]
    assert len(set(answers_at(family, points))) == family.size
