from itertools import combinations
from random import Random

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.arrays import as_bits, ball, cube
from anova_verify.model.errors import SolverError, Unfinished
from anova_verify.search.fit import cosets, linear, matching, sat
from anova_verify.search.fit.observations import Concluded, Observations
from anova_verify.search.work import Work
from anova_verify.solvers.sat import Model, Refutation
from tests.support.queries import brute_fits, random_family, random_points, value


def random_table(random, family):
    errors = random.choice([0, 0, 1, 2])
    points = random_points(random, family.d, errors)
    member = random.choice(list(family.members()))
    answers = [value(member, point) for point in points]
    for i in random.sample(range(len(points)), min(len(points), random.randint(0, errors + 1))):
        answers[i] ^= 1
    return points, answers, errors


def test_agrees_with_brute_force():
    random, seen = Random(0), set()
    for _ in range(250):
        family = random_family(random)
        points, answers, errors = random_table(random, family)
        fits = brute_fits(family, points, answers, errors)
        seen.add(min(len(fits), 2))
        if not fits:
            with pytest.raises(av.NoFitError):
                av.fit(family, points, answers, errors)
            continue
        found = av.fit(family, points, answers, errors)
        assert found.polynomial.monomials in fits and found.unique == (len(fits) == 1)
        assert list(found.wrong) == np.flatnonzero(found.polynomial(points) != answers).tolist()
        if not found.unique:
            assert found.other != found.polynomial and found.other.monomials in fits
    assert seen == {0, 1, 2}


@pytest.mark.parametrize(
    ("step", "wide", "cases"),
    [
        (lambda observed, work: linear.by_elimination(observed), False, 200),
        (matching.by_matching, False, 200),
        (cosets.by_null_weight, False, 200),
        (sat.by_sat, False, 25),
        (sat.by_sat, True, 25),
    ],
)
def test_a_step_that_says_it_met_every_fit_did(monkeypatch, step, wide, cases):
    monkeypatch.setattr(sat, "ROWS_AT_ONCE", 16)
    random, complete = Random(1), 0
    for _ in range(cases):
        family = random_family(random)
        if wide:
            family = av.Family(5, degree=random.choice([3, None]), sparsity=random.randint(1, 2))
        points, answers, errors = random_table(random, family)
        if not points or not family.max_terms:
            continue
        fits = brute_fits(family, points, answers, errors)
        table = Observations(family, as_bits(points, family.d, ""), np.uint8(answers), errors)
        try:
            table.consider(av.Polynomial(family.d))
            if step(table, Work()):
                assert {f.monomials for f in table.fits} == set(fits)
                complete += 1
            else:
                assert step is not sat.by_sat
        except Concluded:
            assert {f.monomials for f in table.fits} <= set(fits)
    assert complete >= 5


def test_families_too_large_to_list():
    random = np.random.default_rng(0)
    f = av.Polynomial.parse("x0*x7*x9*x20 + x3*x4 + x29")
    points = random.random((200, 30)) < 0.8
    found = av.fit(av.Family(30, sparsity=3), points, f(points))
    assert (found.polynomial, found.unique) == (f, True)
    points, answers = random.integers(0, 2, (50, 1000)), random.integers(0, 2, 50)
    found = av.fit(av.Family(1000), points, answers)
    assert found.unique is False and (found.other(points) == answers).all()


def test_a_ball_with_a_point_missing_has_a_second_fit():
    points = ball(30, 3)[:-1]
    terms = [(*range(27), *more) for k in range(3) for more in combinations((27, 28, 29), k)]
    f = av.Polynomial(30, terms)
    found = av.fit(av.Family(30, sparsity=7), points, f(points), known=f)
    assert {found.polynomial, found.other} == {f, av.Polynomial(30, [range(30)])}


def test_decodes_a_reed_muller_code():
    f, points = av.Polynomial.parse("x0*x6 + x2*x3 + x5 + 1"), cube(7)
    answers, wrong = f(points), tuple(range(3, 128, 18))
    answers[list(wrong)] ^= 1
    found = av.fit(av.Family(7, degree=2), points, answers, errors=7)
    assert (found.polynomial, found.unique, found.wrong) == (f, True, wrong)


def test_a_time_limit_never_gives_a_verdict():
    family, random = av.Family(20, degree=2, sparsity=25), np.random.default_rng(0)
    f = av.Polynomial(20, Random(0).sample(family.allowed_monomials, 25))
    points = random.integers(0, 2, (130, 20))
    found = av.fit(family, points, f(points), known=f, time_limit=0.2)
    assert (found.polynomial, found.unique) == (f, None) and "time limit" in found.reason
    with pytest.raises(Unfinished):
        av.fit(family, points, f(points), time_limit=0)


@pytest.mark.parametrize(
    "lie", [lambda _: Refutation({}), lambda f: Model(np.zeros(f.variable_count, bool))]
)
def test_a_lying_solver_is_caught(monkeypatch, lie):
    monkeypatch.setattr(Work, "decide", lambda work, formula: lie(formula))
    with pytest.raises(SolverError):
        av.fit(av.Family(30, sparsity=1), [[1, 0] * 15, [0] * 30, [1] * 15 + [0] * 15], [1, 0, 0])


def test_bad_arguments():
    family = av.Family(2)
    for arguments in [
        (2, [], []),
        (family, ["00"], []),
        (family, ["00"], [2]),
        (family, [], [], -1),
    ]:
        with pytest.raises(av.InputError):
            av.fit(*arguments)
    with pytest.raises(av.InputError, match="known"):
        av.fit(family, ["00"], [1], known=av.Polynomial(2))


def test_the_second_order_nonlinearity_is_certified(tmp_path):
    f = av.Polynomial.parse("x0*x1*x2 + x0*x3*x4 + x1*x3*x5 + x2*x4*x5 + x3*x4*x5")
    table = av.Family(6, degree=2), cube(6), f(cube(6))
    found = av.fit(*table, errors=30, out=tmp_path / "loose")
    checked = av.check(found.certificate.path)
    assert (len(found.wrong), found.unique, checked.lower, checked.upper) == (18, False, 18, 18)
    with pytest.raises(av.NoFitError, match="Certificate: "):
        av.fit(*table, errors=17, out=tmp_path / "tight")
    assert [av.check(path).lower for path in tmp_path.glob("tight/*.json")] == [18]


def test_a_certified_fit_is_a_closest_member(tmp_path):
    random = Random(2)
    for _ in range(30):
        family = av.Family(random.randint(1, 4), degree=1)
        points = random_points(random, family.d, 1)
        answers = [random.randint(0, 1) for _ in points]
        least = next(e for e in range(99) if brute_fits(family, points, answers, e))
        found = av.fit(family, points, answers, least + 2, out=tmp_path)
        assert len(found.wrong) == least
        assert not points or av.check(found.certificate).lower == least


def test_a_sparse_fit_says_that_it_has_no_certificate(tmp_path, caplog):
    found = av.fit(av.Family(2, sparsity=1), cube(2), [0, 0, 0, 1], errors=1, out=tmp_path)
    assert found.certificate is None and "no certificate" in caplog.text
