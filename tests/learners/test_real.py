"""`learn_real` against Lemma 5 in fractions, and against functions known on the whole lattice."""

import pickle
from fractions import Fraction
from itertools import combinations, product
from math import comb

import numpy as np
import pandas as pd
import pytest

from anova_verify import InputError, NoFitError, learn_real
from anova_verify.learners.real.probes import check_order


@pytest.fixture(autouse=True, params=[-1, 400_000], ids=["compiled", "interpreted if small"])
def tier(request, monkeypatch):
    monkeypatch.setattr(
        "anova_verify.checker.replay.compiled.Kernel.sized",
        lambda kernel, steps: kernel.plain if steps <= request.param else kernel.compiled,
    )


class Recorded:
    def __init__(self, function):
        self.function, self.batches = function, []

    def __call__(self, points):
        self.batches.append(points.copy())
        return self.function(points)

    @property
    def points(self):
        return np.vstack(self.batches)


def smooth(x):
    """Of order 2, with every pair of variables interacting."""
    return 3 + np.sin(x).sum(axis=1) ** 2 + np.exp(x[:, 0] * x[:, -1])


def lattice(d, s):
    return np.array(list(product(range(s + 1), repeat=d)))


def test_fifty_variables():
    oracle = Recorded(smooth)
    model = learn_real(oracle, d=50, order=2, resolution=8, probes=0)
    asked = np.rint(oracle.points * 8).astype(np.uint8)
    assert model.queries == len(asked) == len({row.tobytes() for row in asked}) == 78_801
    assert np.count_nonzero(asked, axis=1).max() == 2
    assert max(batch.nbytes for batch in oracle.batches) <= 2**23
    points = np.random.default_rng(0).integers(0, 9, (2000, 50)) / 8
    assert abs(model(points) - smooth(points)).max() < 1e-9


@pytest.mark.parametrize(
    ("d", "k", "s"), [(d, k, s) for d in range(1, 5) for k in range(d + 1) for s in (1, 2)]
)
def test_any_function_gives_the_right_side_of_lemma_5(d, k, s):
    table = np.random.default_rng([d, k, s]).integers(-99, 99, (s + 1,) * d)
    oracle = Recorded(lambda x: table[tuple(np.rint(x * s).astype(int).T)])
    model, grid = learn_real(oracle, d, k, s, batch_size=5, probes=0), lattice(d, s)
    assert sorted(map(tuple, oracle.points * s)) == [
        tuple(point) for point in grid if np.count_nonzero(point) <= k
    ]
    assert max(map(len, oracle.batches)) <= 5
    expected = [
        sum(
            (-1) ** i
            * (comb(d - k - 1 + i, i) if i else 1)
            * table[tuple(point[v] * (v in kept) for v in range(d))]
            for i in range(k + 1)
            for kept in combinations(range(d), k - i)
        )
        for point in grid
    ]
    assert model(grid / s).tolist() == expected


def test_a_large_offset_is_not_multiplied_by_the_weights():
    # Every answer is exact, so any error is ours. Lemma 5 as printed would pass 2^53 on the way.
    def f(x):
        return 2.0**50 + 1 + x.sum(axis=1) ** 4

    points = np.random.default_rng(0).integers(0, 2, (20, 40)).astype(float)
    assert np.array_equal(learn_real(f, 40, 4, 1)(points), f(points))


@pytest.mark.parametrize(
    ("anchor", "extra"), [(None, 0), ([0.3, 2, -10], 0), ([0.35, 2.01, -10], 2)]
)
def test_box_and_anchor(anchor, extra):
    domain = np.array([(0, 1), (-3, 7), (-20, -10)])
    oracle = Recorded(lambda x: x[:, 0] * x[:, 1] + np.cos(x[:, 1] * x[:, 2]))
    model = learn_real(oracle, 3, 2, 10, domain=domain, anchor=anchor, probes=0)
    a, b, c = [10 + (i < extra) for i in range(3)]
    assert model.queries == len(oracle.points) == 1 + a + b + c + a * b + a * c + b * c
    assert (oracle.points != model.anchor).sum(axis=1).max() == 2
    assert ((domain[:, 0] <= oracle.points) & (oracle.points <= domain[:, 1])).all()
    points = domain[:, 0] + lattice(3, 10) / 10 * (domain[:, 1] - domain[:, 0])
    assert model(points) == pytest.approx(oracle(points), abs=1e-11)
    assert model([-5, 1e308, -10]) == pytest.approx(oracle(np.array([[0, 7, -10]]))[0])


def test_components():
    model = learn_real(lambda x: 5 + 2 * x[:, 1] + x[:, 0] * x[:, 2] ** 2, 3, 2, 4, anchor=0.5)
    parts, x = model.components, np.arange(5) / 4
    assert list(parts) == [(), (0,), (1,), (2,), (0, 1), (0, 2), (1, 2)]
    assert len(parts) == 7
    assert parts[()] == 6.125
    assert np.array_equal(parts[1,], 2 * (x - 0.5))
    assert np.array_equal(parts[0, 2], np.outer(x - 0.5, x**2 - 0.25))
    assert np.array_equal(parts[frozenset({1, 0})], np.zeros((5, 5)))
    assert not any(key in parts for key in [(0, 1, 2), (3,), (2, 0), (0, 0), "x0", 1])


def test_the_error_bound_is_attained():
    domain = [(0, 3), (0, 4)]
    model = learn_real(lambda x: x @ [3, 4], 2, 1, 2, domain=domain)
    points = np.random.default_rng(0).random((2000, 2)) * [3, 4]
    assert model.error_bound(5) == 6.25
    assert 5.8 < abs(model(points) - points @ [3, 4]).max() <= 6.25
    assert learn_real(smooth, 4, 2, 8, probes=0).error_bound(Fraction(2)) == 2 * 4**0.5 / 16


def test_a_wrong_order_shows_and_gets_no_bound():
    oracle = Recorded(lambda x: x.prod(axis=1))
    model = learn_real(oracle, 3, 2, 8)
    assert (model.queries, model.checks, len(oracle.points)) == (217, 64, 217 + 64)
    assert model.error == model.lattice_error == 1
    assert "error=1," in repr(model)
    with pytest.raises(NoFitError, match="order above 2"):
        model.error_bound(3**0.5)
    assert "not measured" in repr(learn_real(oracle, 3, 2, 8, probes=0))


@pytest.mark.parametrize("s", [1, 3])
def test_terms_that_cancel_at_the_far_corner_show(s):
    oracle = Recorded(lambda x: x[:, :3].prod(axis=1) - x[:, 3:6].prod(axis=1))
    assert learn_real(oracle, 9, 2, s).lattice_error > 0.2
    assert s > 1 or set(oracle.points.flat) == {0, 1}


def test_an_error_between_lattice_points_shows():
    model = learn_real(lambda x: np.sin(8 * np.pi * x[:, 0]), 2, 1, 8)
    assert model.lattice_error < 1e-12 and 0.9 < model.error <= model.error_bound(8 * np.pi)
    with pytest.raises(NoFitError, match="Lipschitz constant is above 1"):
        model.error_bound(1)


def test_an_oracle_that_rounds_inside_keeps_its_bound():
    model = learn_real(lambda x: smooth(x).astype(np.float32).astype(float), 4, 2, 8)
    assert model.error_bound(16) == 2


@pytest.mark.parametrize("anchor", [0.1, 0.03, 0.07])
def test_a_float32_anchor_is_its_level(anchor):
    model = learn_real(smooth, 2, 1, 10, domain=(0, 0.1), anchor=np.float32(anchor))
    assert model.queries == 21
    assert model.anchor == pytest.approx(anchor, rel=1e-15)


def test_names_in_another_order_are_refused():
    domain = pd.DataFrame([(0, 1), (0, 2)], index=["a", "b"])
    for names, box in [(["a", "b"], domain), (["x0", "x1"], domain.to_numpy())]:
        model = learn_real(lambda x: x @ [1, 10], 2, 1, 2, domain=box)
        table = pd.DataFrame([[1, 2]], columns=names)
        assert model(table)[0] == model(table.iloc[0]) == 21
        for points in (table[names[::-1]], table[names[::-1]].iloc[0]):
            with pytest.raises(InputError, match="names in points"):
                model(points)
    with pytest.raises(InputError, match="names in anchor"):
        learn_real(smooth, 2, 1, 2, domain=domain, anchor=pd.Series({"b": 0, "a": 1}))


def test_repeats_and_noise_gain():
    random = np.random.default_rng(0)

    def noise(x):
        return random.normal(size=len(x))

    oracle = Recorded(noise)
    model = learn_real(oracle, 4, 1, 2, repeats=[18, 4], batch_size=7)
    assert model.queries == len(oracle.points) - model.checks == 18 + 4 * 8
    assert max(map(len, oracle.batches)) == 7
    assert model.noise_gain == pytest.approx((9 / 18 + 4 / 4) ** 0.5)
    corners = [
        learn_real(noise, 4, 1, 2, repeats=[18, 4], probes=0)(np.ones(4)) for _ in range(400)
    ]
    assert np.std(corners) == pytest.approx(model.noise_gain, rel=0.12)
    assert learn_real(smooth, 3, 2, 2, repeats=3)([1, 1, 1]) == pytest.approx(
        smooth(np.ones((1, 3)))
    )


@pytest.mark.parametrize(("d", "s"), [(3, 1), (30, 1), (30, 4)])
def test_a_higher_order_is_detected(d, s):
    def higher(x):
        return smooth(x) + 1e-4 * x[:, :3].prod(axis=1)

    assert check_order(learn_real(smooth, d, 2, s), smooth)
    model, oracle = learn_real(higher, d, 2, s), Recorded(higher)
    found = check_order(model, oracle, probes=8)
    assert not found.passed
    assert len(oracle.points) == 8
    assert found.error == pytest.approx(1e-4 * found.point[:3].prod(), rel=1e-4)


def test_noise_and_single_precision_are_not_mistaken_for_a_higher_order():
    random = np.random.default_rng(0)

    def noisy(x):
        return smooth(x) + 0.01 * random.normal(size=len(x))

    def single(x):
        return smooth(x).astype(np.float32)

    model = learn_real(noisy, 5, 2, 3, repeats=4)
    assert check_order(model, noisy, noise=0.01)
    assert not check_order(model, noisy)
    assert not check_order(model, lambda x: noisy(x) + 9 * x[:, :3].prod(axis=1), noise=0.01)
    assert check_order(learn_real(single, 5, 2, 3), single)


def test_large_terms_that_cancel_at_the_anchor_are_not_mistaken_for_a_higher_order():
    def f(x):
        return smooth(x) + (1e9 * (x[:, 0] == 0) - 1e9 * (x[:, 1] == 0))

    assert check_order(learn_real(f, 5, 2, 3), f)


def test_an_oracle_may_change_its_argument_and_the_model_pickles():
    def f(x):
        x *= 2
        return x.sum(axis=1, keepdims=True)

    model = pickle.loads(pickle.dumps(learn_real(f, 3, 7, 2, repeats=2, batch_size=3)))
    assert (model.order, model([[1, 0.5, 1]]).tolist()) == (3, [5])
    assert model(np.empty((0, 3))).shape == (0,)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"d": 1000, "order": 5}, "too many points to query: .* the limit is"),
        ({"d": 10_000, "order": 10_000}, "too many points to query"),
        ({"d": 25, "order": 25, "resolution": 1, "anchor": 0.5}, "too many points to query"),
        ({"order": 0, "resolution": 10**12}, "too many lattice levels"),
        ({"order": -1}, "order must be at least 0"),
        ({"resolution": 2.0}, "resolution must be an integer"),
        ({"domain": (1, 1)}, "low < high"),
        ({"domain": (0, np.inf)}, r"domain\[1\] is infinity"),
        ({"domain": (-1e308, 1e308)}, "floats cannot cut"),
        ({"domain": (1e16, 1e16 + 2)}, "floats cannot cut"),
        ({"domain": [(0, 1), (0,)]}, "array of real numbers"),
        ({"anchor": 2}, "anchor is outside"),
        ({"anchor": [0, 0]}, "one number or 3"),
        ({"repeats": 0}, "repeats must be from 1"),
        ({"repeats": [1, 2]}, "one integer or 3"),
        ({"probes": -1}, "probes must be from 0"),
        ({"domain": np.array([0, 9], "M8[D]")}, "dates"),
        ({"oracle": lambda x: np.full(len(x), "NaT", "m8[s]")}, "dates"),
        ({"adaptive": "no"}, "True or False"),
        ({"oracle": 3}, "must be callable"),
        ({"oracle": lambda x: x.sum()}, "one number for each row"),
        ({"oracle": lambda x: np.where(x[:, 1] == 1, np.nan, 0)}, r"nan at \[0. 1. 0.\]"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(InputError, match=message):
        learn_real(**{"oracle": smooth, "d": 3, "order": 2, "resolution": 2, **change})


@pytest.mark.parametrize("points", [[[0, 0]], [[0, np.nan, 0]], [0, 0], [[0, 0, 1j]], "abc"])
def test_bad_points(points):
    with pytest.raises(InputError, match="points"):
        learn_real(smooth, 3, 1, 2)(points)
