"""The time limit holds while a kernel is compiled, and the compiler's work is kept."""

import threading

import numpy as np
import pytest

from anova_verify.checker.replay import compiled
from anova_verify.model.questions import BallWeight
from anova_verify.runtime.jobs import local_map
from anova_verify.search.solve import solve


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_search_does_not_wait_for_the_compiler(monkeypatch, jobs):
    from numba.core.caching import NullCache

    answered, loads = threading.Event(), []

    class Held(NullCache):
        def load_overload(self, *_):
            loads.append(answered.wait(60))

    monkeypatch.setattr(compiled, "_cache", lambda _: Held())
    first = compiled.Kernel(lambda numbers: numbers[0]).compiled

    def search(question, context):
        local_map(first, [np.arange(7, 9)] * 2, threads=True)

    answer = solve(BallWeight(2, 1), search, len, time_limit=0.3, jobs=jobs)
    answered.set()
    assert answer.reason == "the time limit was reached"
    assert first(np.arange(7, 9)) == 7
    assert loads == [True]
