import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_info, threadpool_limits

from anova_verify import AnovaRegressor, InputError
from anova_verify.learners.real import selection


@parametrize_with_checks([AnovaRegressor()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_friedman_1():
    X, y = make_friedman1(2000, 10, noise=1, random_state=1)
    fitted = AnovaRegressor().fit(X, y)
    assert fitted.score(*make_friedman1(2000, 10, random_state=2)) > 0.99
    assert set(list(fitted.model_.sobol().sets)[:6]) == {(0,), (1,), (2,), (3,), (4,), (0, 1)}


def test_noise_is_not_fitted_whatever_the_scale_of_the_weights():
    random = np.random.default_rng(0)
    X, y = random.random((500, 8)), random.normal(size=500)
    fits = [AnovaRegressor().fit(X, y, np.full(500, w)).predict(X) for w in (1, 1e-4, 1000)]
    assert fits[0].var() < 0.03
    assert fits[1] == pytest.approx(fits[0]) and fits[2] == pytest.approx(fits[0])


def test_weights_decide_between_two_functions():
    X = np.random.default_rng(0).random((600, 1))
    sign = np.resize([1, -1], 600)
    fitted = AnovaRegressor().fit(X, sign * X[:, 0], np.where(sign > 0, 3, 1))
    assert fitted.predict([[0.9]]) == pytest.approx(0.45, abs=0.05)


def test_fast_waves_and_a_third_order():
    X = np.random.default_rng(0).uniform(-1, 1, (4000, 5))
    y = np.sin(20 * X[:, 4]) + 4 * (X[:, 0] + 0.5) * X[:, 1] * X[:, 2]
    fitted = AnovaRegressor(order=3).fit(X[:3000], y[:3000])
    assert fitted.score(X[3000:], y[3000:]) > 0.99
    assert max(map(len, AnovaRegressor(order=1).fit(X, y).model_.components)) == 1


def test_a_data_frame_with_categories_and_missing_values():
    random = np.random.default_rng(0)
    size, code = random.random(900), random.integers(0, 5, 900)
    town = random.choice(["north", "south", None], 900)
    size[::7] = np.nan
    y = np.nan_to_num(size, nan=3) + 2 * (town == "south") * (code % 2) - pd.isna(town)
    X = pd.DataFrame({"size": pd.array(size, "Float64"), "town": town, "code": code, "one": 1})
    fitted = AnovaRegressor(categorical=["code"]).fit(X, y)
    assert fitted.score(X, y) > 0.999 and fitted.model_.names == tuple(X)
    assert fitted.model_(X.iloc[1]) == pytest.approx(y[1], abs=0.05)
    assert np.isfinite(fitted.predict(X.assign(town="west", code=17, one=np.nan))).all()
    with pytest.raises(InputError, match="names"):
        fitted.model_(X[X.columns[::-1]])
    with pytest.raises(InputError, match="dates"):
        fitted.fit(X.assign(one=pd.Timestamp("2020-01-01")), y)
    with pytest.raises(InputError, match="size holds infinity"):
        fitted.fit(X.assign(size=np.inf), y)


def test_a_constant_target():
    model = AnovaRegressor().fit(np.arange(20.0).reshape(10, 2), np.full(10, 0.1)).model_
    assert model([3, 4]) == pytest.approx(0.1) and not model.sobol().total.any()


def test_one_very_common_row_does_not_hide_the_others():
    X = np.random.default_rng(0).random((1000, 3))
    X[:500] = 0
    y = np.sin(6 * X[:, 0]) + X[:, 1] * X[:, 2]
    assert AnovaRegressor().fit(X, y).score(X[500:], y[500:]) > 0.99


def test_many_main_effects_leave_room_for_each_other(monkeypatch):
    monkeypatch.setattr("anova_verify.learners.real.selection.MOST_COLUMNS", 300)
    X = np.random.default_rng(0).random((6000, 20))
    y = np.sin(6 * X).sum(axis=1)
    assert AnovaRegressor().fit(X[:5000], y[:5000]).score(X[5000:], y[5000:]) > 0.99


@pytest.mark.parametrize("multiplications", [1, 2000 * 12**2])
def test_columns_that_hide_each_other_in_a_large_fit(multiplications, monkeypatch):
    monkeypatch.setattr("anova_verify.learners.real.selection.FIRST_FIT", multiplications)
    random = np.random.default_rng(0)
    X = random.random((2500, 6))
    X[:, 1] = 0.98 * X[:, 0] + 0.02 * X[:, 1]
    y = 100 * (X[:, 0] - X[:, 1]) + np.sin(9 * X[:, 2]) + random.normal(0, 0.1, len(X))
    assert AnovaRegressor().fit(X[:2000], y[:2000]).score(X[2000:], y[2000:]) > 0.98


def test_a_factorial_design_shows_an_interaction_of_three_without_its_pairs():
    X = np.tile(2 * np.indices((2, 2, 2)).reshape(3, 8).T - 1, (3, 1))
    y = 3 * X[:, 0] + 2 * X.prod(axis=1) + np.random.default_rng(0).normal(0, 0.1, 24)
    indices = AnovaRegressor(order=3).fit(X, y).model_.sobol()
    assert indices.total == pytest.approx([1, 4 / 13, 4 / 13], abs=0.03)


def test_a_product_of_three_is_found_with_no_smaller_effect():
    X = np.random.default_rng(0).uniform(-1, 1, (600, 8))
    fitted = AnovaRegressor(order=3).fit(X, X[:, 2:5].prod(axis=1))
    assert fitted.model_.sobol().sets[2, 3, 4] > 0.95


def test_numbers_as_text_are_categories_only_when_declared():
    X, y = pd.DataFrame({"power": ["?", *map(str, range(50))]}), np.arange(51)
    with pytest.raises(InputError, match=r"power holds numbers as text, beside the word '\?'"):
        AnovaRegressor().fit(X, y)
    declared = AnovaRegressor().fit(X.astype("category"), y)
    assert declared.predict(X) == pytest.approx(
        AnovaRegressor(categorical=["power"]).fit(X, y).predict(X)
    )


def test_smoothing_uses_one_blas_thread_and_gives_the_others_back(monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    def watched(*arguments):
        seen.append(min(threads()))
        return smooth(*arguments)

    seen, smooth = [], selection.smooth
    monkeypatch.setattr(selection, "smooth", watched)
    with threadpool_limits(2, "blas"):
        before = threads()
        AnovaRegressor().fit(*make_friedman1(100, random_state=0))
        assert set(seen) == {1} and threads() == before
