"""Short jobs that add up are compiled in the end, and a search may change over half way."""

import sys

import numpy as np

from anova_verify.checker.core.session import Session, silent
from anova_verify.checker.replay import clusters, compiled
from anova_verify.checker.replay.problem import Problem
from anova_verify.checker.replay.sums import Tally
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight
from scripts.benchmarks import codes


def test_short_jobs_add_up(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setattr(compiled.Kernel, "compiled", "machine code")
    kernel = compiled.Kernel(len)
    chosen = [kernel.counted(compiled.INTERPRETED_STEPS / 2) for _ in range(6)]
    assert chosen == [len] * 4 + ["machine code"] * 2


def test_clusters_go_on_in_machine_code_where_python_left_off(monkeypatch):
    checks = codes.toric(5)[0]
    problem = Problem(NullWeight(50, to_strings(checks), count=True), silent)
    monkeypatch.setattr(clusters, "TRIES_A_ROUND", 40_000)

    def scan(plain_rounds):
        loops, tally = iter([clusters._grow.plain] * plain_rounds), Tally(4)
        monkeypatch.setattr(
            clusters._grow, "counted", lambda _: next(loops, clusters._grow.compiled)
        )
        return clusters.scan(Session(), problem, np.arange(50), 4, tally), tally.words

    assert scan(0) == scan(5) == scan(1000)
    assert len(scan(5)[1]) == 25  # The faces of the torus.
