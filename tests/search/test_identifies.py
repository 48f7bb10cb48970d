from random import Random

import networkx
import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.arrays import ball, cube
from anova_verify.model.errors import LimitError
from anova_verify.search import identifies as module
from tests.support.queries import brute_identifies, random_family, random_points


@pytest.mark.parametrize(
    ("method", "limits", "cases"),
    [
        ("auto", {}, 300),
        ("matrix", {}, 150),
        ("matrix", {"QUICK_PAIRS": 0}, 150),
        ("matrix", {"QUICK_PAIRS": 0, "MOST_PAIRS": 0}, 40),
        ("sat", {}, 50),
    ],
)
def test_agrees_with_brute_force(monkeypatch, method, limits, cases):
    for name, limit in limits.items():
        monkeypatch.setattr(module, name, limit)
    random, seen = Random(cases), set()
    for _ in range(cases):
        family, errors = random_family(random), random.choice([0, 0, 1, 1, 2])
        points = random_points(random, family.d, errors)
        answer = av.identifies(family, points, errors, method)
        expected = "proved" if brute_identifies(family, points, errors) else "refuted"
        assert answer.status == expected, (family, points, errors)
        seen.add(expected)
        if expected == "refuted":
            f, g = answer.witness
            assert f != g and family.has(f.monomials) and family.has(g.monomials)
            assert (f(points) != g(points)).sum() <= 2 * errors
    assert len(seen) == 2


@pytest.mark.parametrize(("d", "sparsity", "radius"), [(1000, 1, 1), (100, 3, 2), (30, 7, 3)])
def test_with_all_monomials_the_ball_is_enough_and_needed(d, sparsity, radius):
    family, points = av.Family(d, sparsity=sparsity), ball(d, radius)
    assert av.identifies(family, points).status == "proved"
    for place in (0, len(points) - 1):
        assert av.identifies(family, np.delete(points, place, axis=0)).status == "refuted"


def test_large_families():
    points = 1 - ball(100, 2)
    assert av.identifies(av.Family(100, degree=2), points).status == "proved"
    assert av.identifies(av.Family(100, degree=2), 1 - points).status == "proved"
    assert av.identifies(av.Family(100, degree=2), points[1:]).status == "refuted"
    few = np.random.default_rng(0).integers(0, 2, (12, 1000))
    for family in [
        av.Family(1000),
        av.Family(1000, degree=3),
        av.Family(1000, degree=4, sparsity=2),
    ]:
        assert av.identifies(family, few).status == "refuted"
    many = np.random.default_rng(0).integers(0, 2, (200, 300))
    with pytest.raises(LimitError, match="limit"):
        av.identifies(av.Family(300, degree=4, sparsity=1), many)


def test_a_tall_table_and_a_graph():
    points = np.random.default_rng(0).integers(0, 2, (5000, 20))
    family = av.Family(20, graph=networkx.cycle_graph(20))
    assert av.identifies(family, points).status == "proved"
    points[:, 7] = points[:, 8]
    assert av.identifies(family, points).status == "refuted"


def test_reed_muller_codes_correct_what_their_distance_allows():
    family = av.Family(6, degree=2)
    assert av.identifies(family, cube(6), errors=7).status == "proved"
    assert av.identifies(family, cube(6), errors=8).status == "refuted"


def test_sat_rests_on_no_theorem():
    answer = av.identifies(av.Family(6, sparsity=3), ball(6, 2), method="sat")
    assert answer.status == "proved"
    assert "no-lighter" in answer.rules and "reed-muller" not in answer.rules


def test_a_time_limit_gives_unknown():
    points = np.random.default_rng(0).integers(0, 2, (150, 20))
    answer = av.identifies(av.Family(20, degree=2, sparsity=17), points, time_limit=0.3)
    assert (answer.status, answer.witness) == ("unknown", None)


@pytest.mark.parametrize(
    "arguments",
    [(3, []), (av.Family(2), ["0"]), (av.Family(2), [], -1), (av.Family(2), [], 0, "ilp")],
)
def test_bad_arguments(arguments):
    with pytest.raises(av.InputError):
        av.identifies(*arguments)
