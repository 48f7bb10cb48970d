import json
import math
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

import anova_verify as av
from anova_verify import AnovaModel, InputError, learn_real

RELEASED = Path(__file__).parents[1] / "released" / "model-1"
ISHIGAMI = [0.3139, 0.4424, 0, 0.5576, 0.4424, 0.2437]


def ishigami(x):
    return np.sin(x[:, 0]) * (1 + 0.1 * x[:, 2] ** 4) + 7 * np.sin(x[:, 1]) ** 2


def wavy(x):
    return np.sin(3 * x[:, 0] * x[:, 1] + x[:, 2]) + x[:, 1] ** 2


def agrees_with_brute_force(model, values):
    """Compare with conditional means over the product of these equally likely values."""
    d, points = len(values), list(product(*values))
    table = model(points).reshape([len(v) for v in values])

    def given(known):
        return table.mean(tuple(set(range(d)) - set(known)), keepdims=True)

    def subsets(items):
        return [s for k in range(len(items) + 1) for s in combinations(items, k)]

    sobol, shapley = model.sobol(), model.shapley(points)
    assert (model.mean, sobol.variance) == pytest.approx((table.mean(), table.var()))
    for key in subsets(range(d))[1:]:
        part = sum((-1) ** (len(key) - len(s)) * given(s) for s in subsets(key))
        assert sobol.sets.get(key, 0) == pytest.approx(part.var() / table.var(), abs=1e-10)
    for i in range(d):
        others = [j for j in range(d) if j != i]
        assert sobol.first[i] == pytest.approx(given([i]).var() / table.var(), abs=1e-10)
        assert sobol.total[i] == pytest.approx(1 - given(others).var() / table.var(), abs=1e-10)
        gains = [(given([*s, i]) - given(s)) / math.comb(d - 1, len(s)) for s in subsets(others)]
        assert shapley[:, i] == pytest.approx((sum(gains) / d).ravel(), abs=1e-10)
    assert shapley.sum(axis=1) == pytest.approx(table.ravel() - table.mean(), abs=1e-10)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_the_nearest_point_model_against_brute_force(order):
    agrees_with_brute_force(learn_real(wavy, 3, order, 3), [(np.arange(6) + 0.5) / 6] * 3)


def test_categories_bits_and_a_fixed_variable_against_brute_force():
    domain = {"a": {0, 1, 5}, "b": (0, 1), "c": {2, 3}, "d": (4, 4)}
    model = learn_real(wavy, 4, 3, 1, domain=domain, adaptive=True)
    assert model.error < 1e-12 and model.names == tuple("abcd")
    agrees_with_brute_force(model, [(0, 1, 5), (0, 1), (2, 3), (4,)])
    with pytest.raises(InputError, match="a must be one of"):
        model([2, 0, 2, 4])


def test_a_model_from_samples_against_brute_force():
    random = np.random.default_rng(0)
    values = [[*random.random(11), np.nan], ["a", "b", "b", None], random.random(12) ** 2]
    rows = list(product(*values))
    y = [np.nan_to_num(u, nan=2) * w + 3 * w * (c == "b") for u, c, w in rows]
    model = av.AnovaRegressor().fit(rows, y + random.normal(0, 0.05, len(y))).model_
    assert {(0, 2), (1, 2)} <= set(model.components)
    agrees_with_brute_force(model, values)


def test_interpolation_gives_the_indices_of_a_polynomial_exactly():
    cubic = learn_real(lambda x: x[:, 0] ** 3 * x[:, 1], 2, 2, 5).interpolated()
    assert cubic([0.3, 0.7]) == pytest.approx(0.3**3 * 0.7)
    assert cubic.sobol().variance == pytest.approx(1 / 21 - 1 / 64)
    assert cubic.sobol().first[1] * cubic.sobol().variance == pytest.approx(1 / 16 / 12)
    linear = learn_real(lambda x: x.prod(axis=1), 2, 2, 3).interpolated("linear")
    assert linear.sobol().first == pytest.approx([3 / 7, 3 / 7])
    with pytest.raises(InputError, match="nearest-point"):
        linear.error_bound(1)


def test_ishigami():
    model = learn_real(ishigami, 3, 2, 12, domain=(-np.pi, np.pi), adaptive=True)
    assert np.r_[model.sobol().first, model.sobol().total] == pytest.approx(ISHIGAMI, abs=0.001)
    assert model.queries + model.checks <= 500 and model.rms_error < 0.05
    assert list(model.components) == [(), (0,), (1,), (0, 2)]
    assert "x0 × x2" in str(model) and av.check_order(model, ishigami)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", [lambda x: x, lambda x: 1 - 2 * x, lambda x: abs(x - [0, 1, 1])])
def test_four_terms_in_60_binary_variables(seed, form):
    random, asked = np.random.default_rng(seed), []
    terms = [(random.normal(), random.choice(60, 3, replace=False)) for _ in range(4)]

    def f(x):
        asked.append(len(x))
        return sum(weight * form(x[:, term]).prod(axis=1) for weight, term in terms)

    model, points = learn_real(f, 60, 3, 1, adaptive=True), random.integers(0, 2, (500, 60))
    assert sum(asked) == model.queries + model.checks <= 400
    assert model(points) == pytest.approx(f(points), abs=1e-12)


def test_ten_pairs_among_50_variables():
    pairs = np.sort(np.random.default_rng(0).permutation(50)[:20].reshape(10, 2)).tolist()

    def f(x):
        return sum(np.sin(2 * x[:, a] * x[:, b]) for a, b in pairs) + (x * x).sum(axis=1)

    model = learn_real(f, 50, 2, 8, adaptive=True)
    assert model.queries + model.checks <= 2000 and model.error < 1e-3
    assert [list(key) for key in model.components if len(key) == 2] == sorted(pairs)


def test_too_low_an_order_shows_and_hides_no_other_term():
    def f(x):
        return x[:, :3].prod(axis=1) + x[:, 4] * x[:, 7] + x[:, 0] * x[:, 5]

    model = learn_real(f, 12, 2, 2, adaptive=True)
    assert {(4, 7), (0, 5), (0, 1)} <= set(model.components) and model.lattice_error > 0.1
    assert not av.check_order(model, f)


def test_an_anchor_at_which_a_product_vanishes_is_given_up():
    def f(x):
        return (0.5 + abs(2 * x - 1)).prod(axis=1) * abs(x[:, 0] - 0.5)

    chosen, centre = (learn_real(f, 5, 2, 4, adaptive=True, anchor=a) for a in (None, 0.5))
    assert chosen.rms_error < centre.rms_error / 2


def test_a_tolerance_ignores_noise():
    random = np.random.default_rng(0)

    def f(x):
        return 5 * x[:, 2] * x[:, 9] + random.normal(0, 0.002, len(x))

    model = learn_real(f, 30, 2, 4, adaptive=True, tolerance=0.05)
    assert list(model.components) == [(), (2,), (9,), (2, 9)] and model.queries < 200


@pytest.mark.parametrize("adaptive", [False, True])
def test_a_journal_resumes_and_asks_nothing_twice(tmp_path, adaptive):
    asked = []

    def f(x, most=math.inf):
        if sum(asked) + len(x) > most:
            raise RuntimeError("the machine broke")
        asked.append(len(x))
        return wavy(x)

    options = {"adaptive": adaptive, "journal": tmp_path / "answers.csv", "batch_size": 8}
    with pytest.raises(RuntimeError):
        learn_real(lambda x: f(x, 50), 3, 3, 4, **options)
    model = learn_real(f, 3, 3, 4, **options)
    assert sum(asked) == model.queries + model.checks and model.lattice_error < 1e-12
    with pytest.raises(InputError, match="another question"):
        learn_real(f, 3, 3, 5, **options)


@pytest.mark.parametrize("method", ["lattice", "adaptive", "samples"])
def test_released_files_open_and_survive_saving(tmp_path, method):
    expected = json.loads((RELEASED / "expected.json").read_text())[method]
    AnovaModel.load(RELEASED / f"{method}.json").save(tmp_path / "again.json")
    for model in map(AnovaModel.load, [RELEASED / f"{method}.json", tmp_path / "again.json"]):
        assert model(expected["points"]) == pytest.approx(expected["values"])
        assert model.sobol().total == pytest.approx(expected["total"])
        assert model.method == method
    assert [path.name for path in tmp_path.iterdir()] == ["again.json"]


@pytest.mark.parametrize("adaptive", [False, True])
def test_released_journals_resume(tmp_path, adaptive):
    journal = tmp_path / "answers.csv"
    journal.write_bytes((RELEASED / f"journal{'-adaptive' * adaptive}.csv").read_bytes())
    model = learn_real(lambda x: 1 / 0, 2, 2, 2, probes=0, adaptive=adaptive, journal=journal)
    assert model([0.5, 1]) == 0.5


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "upgrade"),
        ('"variables": [0]', '"variables": [0, 1]', "does not fit"),
        ('"kind": "linear"', '"kind": "magic"', "unknown kind"),
        ('"components"', '"parts"', "lacks"),
        ("{", "", "no saved model"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "m.json").write_text((RELEASED / "samples.json").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        AnovaModel.load(tmp_path / "m.json")


def test_a_plot_shows_the_orthogonal_component():
    domain = {"$a^$": (0, 1), "b": (0, 1)}
    model = learn_real(lambda x: x.prod(axis=1), 2, 2, 4, domain=domain, adaptive=True)
    x, y = model.plot("$a^$").axes[0].lines[1].get_data()
    assert y == pytest.approx((x - 0.5) / 2)
    assert model.plot(1, 0).axes[0].collections[0].get_array().max() == pytest.approx(0.25)
    assert model.plot()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"domain": [(0, 1), {1, 2}], "adaptive": False}, "need adaptive=True"),
        ({"domain": [(0, 1), [1, 2, 3]]}, "x1 needs a .low, high. pair or a set"),
        ({"domain": [(0, 1), {"a", "b"}]}, "give each a number"),
        ({"domain": {"a": (0, 1)}}, "names 1 variables"),
        ({"repeats": [4, 2, 1]}, "one integer"),
    ],
)
def test_bad_options_are_named(change, message):
    with pytest.raises(InputError, match=message):
        learn_real(wavy, 2, 2, 4, **{"adaptive": True, **change})


@pytest.mark.parametrize("level", range(0, 101, 9))
def test_a_peak_one_level_wide_is_found(level):
    def f(x):
        return x[:, 0] + (abs(x[:, 4] - level / 100) < 0.004)

    model = learn_real(f, 6, 2, 100, adaptive=True)
    assert list(model.components) == [(), (0,), (4,)] and model.queries < 400
    assert "error is no bound" in str(model)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_generous_order_does_not_pass_effects_off_as_rounding(dtype):
    def f(x):
        return (x[:, 0] * x[:, 1] + x[:, 2] / 10).astype(dtype)

    model = learn_real(f, 60, 50, 1, adaptive=True)
    assert list(model.components) == [(), (2,), (0, 1)] and av.check_order(model, f)
    assert not av.check_order(model, lambda x: f(x) + x[:, 7].astype(dtype) / 100)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_of_the_answers_changes_no_index(unit):
    one, other = (learn_real(lambda x, u=u: u * wavy(x), 3, 2, 4, adaptive=True) for u in (1, unit))
    assert other.sobol().total == pytest.approx(one.sobol().total)


@pytest.mark.parametrize("path", [".", 3, None])
def test_a_saved_model_needs_a_file(path):
    for use in (learn_real(wavy, 3, 1, 2).save, AnovaModel.load):
        with pytest.raises(InputError, match="path of a file"):
            use(path)
