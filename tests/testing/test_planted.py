"""Learners that hang, die, draw lots or confuse variables."""

import multiprocessing
import os
import random
import signal
import time
from functools import partial, wraps
from unittest.mock import Mock

import numpy as np
import pytest

import anova_verify as av
from anova_verify import Family
from anova_verify.testing import LearnerFailed, assert_learns, chance, examine

SMALL = Family(3, degree=1)


def unless_x1(act):
    def learner(oracle, family):
        f = av.learn(oracle, family)
        return act() if (1,) in f.monomials else f

    return learner


def spins():
    while True:
        try:
            time.sleep(0.01)
        except BaseException:
            continue


def test_a_hang_is_a_failure_with_its_target_and_its_place():
    failure = examine(unless_x1(spins), SMALL, timeout=1).failure
    assert (failure.kind, str(failure.target)) == ("hung", "x1")
    assert "in spins" in failure.traceback and "timeout=1.0" in failure.replay


@pytest.mark.parametrize(
    ("act", "words"),
    [
        (lambda: os._exit(0), "exit code 0"),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "signal 9"),
    ],
)
def test_a_death_is_a_failure_with_its_target(act, words):
    failure = examine(unless_x1(act), Family(40, degree=1)).failure
    assert (failure.kind, str(failure.target)) == ("died", "x1") and words in failure.reason


def test_a_learner_that_stops_its_timer_is_still_ended():
    def deaf():
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        spins()

    assert examine(unless_x1(deaf), SMALL, timeout=0.5, target="x1").failure.kind == "hung"


def test_the_search_for_generators_is_not_timed(monkeypatch):
    timed, real = [], signal.ITIMER_REAL
    monkeypatch.setattr(chance, "_reachable", lambda _: timed.append(signal.getitimer(real)) or [])

    def learner(oracle, family):
        assert timed == [(0, 0)] and signal.getitimer(real)[0] > 0
        return []

    assert_learns(learner, SMALL, target="0")


def test_a_daemon_isolates_the_learner_too(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert examine(unless_x1(lambda: os._exit(3)), SMALL).failure.kind == "died"
    assert multiprocessing.current_process().daemon


GENERATOR, LEGACY, OWN = np.random.default_rng(), np.random.RandomState(), random.Random()
DRAWS = {
    "random": lambda: random.random(),
    "numpy": lambda: np.random.random(),
    "new generator": lambda: np.random.default_rng().random(),
    "new Random": lambda: random.Random().random(),
    "held generator": lambda: GENERATOR.random(),
    "held RandomState": lambda: LEGACY.random(),
    "held Random": lambda: OWN.random(),
}


@pytest.mark.parametrize("source", DRAWS)
def test_one_failure_in_a_hundred_is_caught_and_replayed(source):
    def learner(oracle, family):
        f = av.learn(oracle, family)
        return f + av.Polynomial(3, [()]) if DRAWS[source]() < 0.01 else f

    report = examine(learner, SMALL)
    assert report.randomised and not report.exhaustive and "seed=" in report.failure.replay
    before = random.getstate()
    for isolate in (True, False):
        again = examine(learner, SMALL, **report.failure.settings, isolate=isolate)
        assert again.failure.kind == "wrong" and again.runs <= 2
    assert random.getstate() == before


def test_a_failure_that_no_seed_repeats_is_caught_by_samples():
    calls = iter(range(1, 10**6))

    def learner(oracle, family):
        return av.learn(oracle, family) if next(calls) % 300 else [(0,), (1,), (2,)]

    failure = examine(learner, SMALL, samples=1000).failure
    assert "cannot set" in failure.reason
    with pytest.raises(LearnerFailed):
        eval(failure.replay.replace("Family(", "av.Family("))


def test_a_randomised_pass_bounds_the_failure_rate():
    def shuffles(oracle, family):
        random.random()
        return av.learn(oracle, family)

    report = assert_learns(shuffles, SMALL, samples=299)
    assert (report.targets, report.runs, report.exhaustive) == (16, 299, False)
    assert (1 - report.failure_rate) ** 299 == pytest.approx(0.05)
    assert "under 0.997% of runs" in str(report)


def test_a_learner_with_a_seed_of_its_own_is_not_randomised():
    def seeded(oracle, family):
        random.seed(7)
        np.random.default_rng(7).random()
        return av.learn(oracle, family)

    report = assert_learns(seeded, SMALL)
    assert report.exhaustive and report.failure_rate is None


@pytest.mark.parametrize(
    ("key", "d", "degree"),
    [
        (lambda term: "".join(sorted(map(str, term))), 30, 2),
        (lambda term: "".join(map(str, term)), 250, 2),
        (lambda term: hash(sum(1 << i for i in term)), 70, 1),
        (lambda term: frozenset(i % 64 for i in term), 70, 2),
    ],
)
def test_terms_that_share_a_key_are_tried_together(key, d, degree):
    def learner(oracle, family):
        return {key(term): term for term in av.learn(oracle, family, True).monomials}.values()

    family = Family(d, degree=degree, sparsity=2)
    failure = examine(learner, family, 10**4, adaptive=True, samples=0, time_limit=0).failure
    assert len({*map(key, failure.target.monomials)}) == 1 < failure.target.sparsity


def test_variable_numbers_are_shrunk():
    def learner(oracle, family):
        return [t for t in av.learn(oracle, family).monomials if len(t) < 2 or t[-1] < 37]

    assert str(examine(learner, Family(60, degree=2)).failure.target) == "x0*x37"


def test_the_default_bound_is_the_optimum_or_says_that_it_is_not():
    small = Family(6, degree=2, sparsity=1)
    report = assert_learns(av.learn, small)
    assert (report.bound, report.optimal) == (7, False)
    assert "is not the optimum, which is 6." in str(report)
    report = examine(lambda oracle, family: av.learn(oracle, family), small)
    assert (report.failure.kind, report.bound, report.optimal) == ("over-bound", 6, True)
    assert "certified optimum" in str(report)
    report = assert_learns(av.learn, Family(40, degree=2, sparsity=2), samples=0, time_limit=0)
    assert not report.optimal and "not known to be the optimum" in str(report)


def test_a_learner_may_declare_its_bound():
    small = Family(6, degree=2, sparsity=1)

    def learner(oracle, family):
        return av.learn(oracle, family)

    assert examine(Mock(side_effect=learner), small).bound == 6
    assert assert_learns(partial(av.learn, seed=1), small).bound == 7
    assert assert_learns(wraps(av.learn)(lambda *given: learner(*given)), small).bound == 7
    learner.query_bound = lambda family, adaptive: family.d + 3 - 5 * adaptive
    report = assert_learns(learner, small)
    assert (report.bound, report.optimal) == (9, False) and "which is 6." in str(report)
    assert examine(learner, small, adaptive=True).failure.kind == "over-bound"
    assert assert_learns(learner, small, 7).bound == 7
    assert "bound of 6 is not the optimum, which is 4." in str(examine(learner, SMALL))
    for bad in (7, lambda *_: 2.5):
        learner.query_bound = bad
        with pytest.raises(av.InputError, match="query_bound"):
            examine(learner, small)


NUMBERS = av.Table.from_function(
    range(10, 18), range(11, 18), lambda m, q: "low" if m < q else "no"
)


def bisects(oracle, table, slip=None):
    low, high = 10, 18
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if oracle(middle) == "low" else (middle, high)
    return low - (low == slip)


def test_a_learner_for_a_table():
    report = assert_learns(bisects, NUMBERS, 3, adaptive=True)
    assert (report.targets, report.exhaustive, report.queries) == (8, True, 3)
    assert examine(bisects, NUMBERS, 3).failure.kind == "adapts"
    assert examine(bisects, NUMBERS, 2, adaptive=True).failure.kind == "over-bound"
    assert "no query 99" in str(examine(lambda oracle, _: oracle(99), NUMBERS, 3))

    def learner(oracle, table):
        return bisects(oracle, table, slip=15)

    failure = examine(learner, NUMBERS, 3, adaptive=True).failure
    assert (failure.target, failure.returned) == (15, 14)
    assert failure.transcript == (("14", "no"), ("16", "low"), ("15", "no"))
    assert examine(learner, NUMBERS, **failure.settings).failure == failure


@pytest.mark.parametrize("timeout", [0, -1, "1", float("nan")])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(av.InputError, match="timeout"):
        examine(av.learn, SMALL, timeout=timeout)


def test_twins_in_a_table_fail_every_learner():
    report = examine(lambda oracle, _: 2 * oracle(0), av.Table([[0], [0], [1]]))
    assert (report.failure.target, report.bound) == (1, 1) and "no learner" in report.notes[0]
