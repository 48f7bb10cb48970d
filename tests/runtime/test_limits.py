import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import anova_verify as av
from anova_verify.model.errors import OutOfTime
from anova_verify.runtime.run import applied, current, tick


def work(clock, seconds):
    """Whether that much work fits in the time limit."""
    try:
        for _ in range(round(8 * seconds)):
            tick()
            clock.now += 1 / 8
    except OutOfTime:
        return False
    return True


def table(clock, needs, limit):
    """Cases that start afresh in each attempt. A need of None is left open at once."""
    calls = []

    def case(need):
        calls.append(need)
        return need is not None and work(clock, need)

    with av.running(jobs=1, time_limit=limit):
        return list(av.each(case, needs, left_open=lambda settled: not settled)), calls


def test_limits_nest(clock):
    with av.running(time_limit=0) as outer, av.running(time_limit=100, jobs=1):
        with pytest.raises(OutOfTime):
            tick()
        answer = av.ball_weight(6, 2, method="sat")
    assert (answer.status, answer.upper, outer.answers) == ("unknown", 8, [answer])
    assert current().remaining == float("inf")


@pytest.mark.parametrize("options", [{"time_limit": -1}, {"time_limit": float("nan")}, {"jobs": 0}])
def test_bad_options(options):
    with pytest.raises(av.InputError):
        av.ball_weight(3, 1, **options)


def test_a_check_that_spans_the_limit_stops_within_a_quarter_second(clock):
    with av.running(time_limit=5) as run:
        assert not work(clock, 60)
        run.with_grace().tick()
        clock.now += 0.25
        with pytest.raises(OutOfTime):
            run.with_grace().tick()
        assert av.ball_weight(6, 2, method="sat").upper is None


def test_a_hard_case_does_not_starve_the_others(clock):
    assert table(clock, [1000, 1, 2], 30)[0] == [False, True, True]
    assert clock.now == 30


def test_cases_that_time_cannot_help_take_no_share_of_the_rest(clock):
    needs = [20, None, None, None]
    assert table(clock, needs, 30) == ([True, False, False, False], [*needs, 20])


@pytest.mark.parametrize("seed", range(30))
def test_a_table_ends_at_its_limit_or_with_every_case_done(clock, seed):
    rng = random.Random(seed)
    needs = rng.choices([None, 0, 1, 4, 9, 100], k=rng.randint(1, 9))
    settled, _ = table(clock, needs, 30)
    assert clock.now <= 30
    assert clock.now == 30 or settled == [need is not None for need in needs]


def test_a_case_that_raises_at_its_share_gets_the_rest(clock):
    def case(need):
        return work(clock, need) or tick()

    with av.running(jobs=1, time_limit=30):
        assert list(av.each(case, [12, 0, 0])) == [True] * 3
        with pytest.raises(OutOfTime):
            list(av.each(case, [12, 0, 0]))


def test_running_holds_in_a_thread_pool(tmp_path):
    def ball(k):
        return av.ball_weight(6, k, method="sat", jobs=1)

    with ThreadPoolExecutor(2) as pool:
        assert [answer.status for answer in pool.map(ball, [1, 2])] == ["optimal"] * 2
        with av.running(time_limit=0, out=tmp_path) as run:
            assert [answer.status for answer in pool.map(ball, [1, 2])] == ["unknown"] * 2
            assert pool.submit(current).result().out == tmp_path
        assert len(run.answers) == 2
        assert pool.submit(ball, 1).result().status == "optimal"


def own_block():
    with av.running(jobs=1) as run:
        return run.remaining, run.jobs


def test_a_block_nests_in_a_new_thread_and_starts_afresh_in_an_older_one():
    with ThreadPoolExecutor(1) as older, ThreadPoolExecutor(1) as new:
        older.submit(int).result()
        with av.running(time_limit=0, jobs=2):
            assert new.submit(own_block).result() == (0, 1)
            assert older.submit(own_block).result() == (float("inf"), 1)


def test_neither_a_call_nor_the_block_of_another_thread_leaks():
    opened, seen = threading.Event(), threading.Event()

    def hold():
        with av.running(time_limit=0):
            opened.set()
            seen.wait(60)

    with ThreadPoolExecutor(2) as pool:
        pool.submit(hold)
        opened.wait(60)
        remaining = [current().remaining, pool.submit(own_block).result()[0]]
        with applied(time_limit=0):
            remaining.append(pool.submit(current).result().remaining)
        seen.set()
    assert remaining == [float("inf")] * 3
