"""The same question gives the same certificate, whatever the cores and the speed of the clock."""

import itertools
import subprocess
import sys
import time
from functools import partial
from random import Random

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.arrays import cube
from anova_verify.solvers import sat


def bits(rows, columns):
    return np.random.default_rng(0).integers(0, 2, (rows, columns))


def sets(d, count):
    random = Random(0)
    return sorted({tuple(sorted(random.sample(range(d), d - 4))) for _ in range(count)})


QUESTIONS = {
    "ball": partial(av.ball_weight, 6, 2, "sat"),
    "function": partial(av.search_function, 5, degree=2, weight=(1, 7)),
    "odd cover": partial(av.odd_cover, sets(9, 40), 9),
    "worst odd cover": partial(av.worst_odd_cover, 5, 4, "sat"),
    "identifies": partial(av.identifies, av.Family(9, degree=2, sparsity=3), bits(36, 9)),
    "identifies by SAT": partial(av.identifies, av.Family(4, degree=2), cube(4), 1, "sat"),
    "null weight": partial(av.null_weight, bits(40, 80)),
    "null weight by SAT": partial(av.null_weight, bits(10, 20), method="sat"),
    "one-shot": partial(av.min_queries, av.Family(7, degree=2, sparsity=1)),
    "one-shot with errors": partial(av.min_queries, av.Family(4, degree=2, sparsity=1), errors=1),
    "one-shot by ILP": partial(av.min_queries, av.Family(4, degree=2, sparsity=2), method="ilp"),
    "adaptive": partial(av.min_queries, av.Family(4, degree=3, sparsity=4), adaptive=True),
}


def three_runs(ask, monkeypatch):
    """One core, two cores, and two with a clock that jumps a minute whenever it is read."""
    results = [ask(jobs=1), ask(jobs=2)]
    minutes, clock = itertools.count(0, 60), time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: clock() + next(minutes))
    return [*results, ask(jobs=2, time_limit=1e12)]


@pytest.mark.parametrize("name", QUESTIONS)
def test_three_runs_give_one_certificate(name, monkeypatch):
    monkeypatch.setattr(sat, "CUBE_CONFLICTS", 200)  # So that small formulas are cut into jobs.
    answers = three_runs(QUESTIONS[name], monkeypatch)
    assert answers[0].status != "unknown"
    assert len({answer.certificate.text for answer in answers}) == 1


def test_three_runs_give_the_same_two_fits(monkeypatch):
    family, points = av.Family(12, degree=2, sparsity=12), bits(30, 12)
    answers = av.Polynomial(12, Random(0).sample(family.allowed_monomials, 12))(points)
    first, *others = three_runs(partial(av.fit, family, points, answers), monkeypatch)
    assert first.unique is False and others == [first, first]


SMALL = """
import sys
import numpy as np
import anova_verify as av
table = av.Table(np.random.default_rng(1).integers(3, size=(20, 15)))
family = av.Family(4, degree=2, sparsity=1)
answers = [
    av.min_queries(problem, adaptive, errors=errors)
    for problem in (table, family) for adaptive in (False, True) for errors in (0, 1)
]
"""


def test_small_questions_load_no_numba_and_get_the_same_certificates_with_it():
    shown = "print([answer.certificate.text for answer in answers], 'numba' in sys.modules)"
    plain = subprocess.check_output([sys.executable, "-W", "error", "-c", SMALL + shown], text=True)
    import numba  # noqa: F401  Once it is loaded, the same loops are compiled.

    exec(SMALL, scope := {})
    assert plain == f"{[answer.certificate.text for answer in scope['answers']]} False\n"
