"""A real Dask cluster on loopback."""

import os

import pytest
from distributed import LocalCluster

import anova_verify as av
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.session import Session
from anova_verify.runtime import cluster
from anova_verify.runtime.jobs import each, pieces
from anova_verify.runtime.run import running
from anova_verify.solvers import sat
from tests.support import workloads
from tests.support.cnf import pigeonhole

pytestmark = pytest.mark.xdist_group("cluster")


@pytest.fixture(scope="module")
def address():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as local:
        yield local.scheduler_address


def test_cubes_are_solved_there_and_checked_here(address):
    formula, sits = pigeonhole(5)
    with running(scheduler=address):
        assert os.getpid() not in {pid for _, pid in pieces(lambda _: os.getpid(), range(4))}
        outcome = sat.decide(formula, split=sits.diagonal())
    seen = []
    session = Session()
    session.refutation_seen = lambda formula, refutation: seen.append(formula)
    check_refutation(session, formula, Field(outcome.proof))
    assert seen == [formula]


def test_a_lying_worker_is_not_believed(address, caplog):
    with running(scheduler=address):
        (answer,) = each(workloads.ball_or_lie, [((5, 2), os.getpid())])
    assert (answer.lower, av.check(answer.certificate).lower) == (8, 8)
    assert "a worker's certificate is rejected" in caplog.text


def test_an_abandoned_job_stops(address, tmp_path):
    with running(scheduler=address):
        for _ in pieces(workloads.spin, [None, tmp_path / "stopped"]):
            break
    assert workloads.eventually((tmp_path / "stopped").exists)


def test_a_worker_is_killed_in_mid_run(address, tmp_path, monkeypatch):
    # This process has no solver, so each certificate that it writes is a worker's.
    monkeypatch.setattr(sat, "COMMAND", ("false",))
    jobs = [((6, k), tmp_path / "died" if k == 2 else None) for k in range(5)]
    with running(scheduler=address, out=tmp_path / "out"):
        answers = list(each(workloads.ball_or_death, jobs))
    assert (tmp_path / "died").exists()
    assert [answer.lower for answer in answers] == [2, 4, 8, 16, 32]
    assert sorted(statement.lower for statement in av.check(tmp_path / "out")) == [2, 4, 8, 16, 32]


def test_a_malformed_address_is_bad_input(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    outcome = cli("odd-cover", "-d", 3, "--sets", 2, "--scheduler", "tcp://127.0.0.1:port")
    assert outcome.code == 2
    assert "no Dask scheduler answers" in outcome.err
