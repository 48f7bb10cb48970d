"""A real Dask cluster on loopback."""

import json
import os
import subprocess
import sys

import pytest
from distributed import LocalCluster

import anova_verify as av
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.session import Session
from anova_verify.model.errors import WorkerLost
from anova_verify.runtime import cluster
from anova_verify.runtime.cases import each
from anova_verify.runtime.jobs import local_map, map_jobs
from anova_verify.runtime.run import running
from anova_verify.solvers import sat
from tests.support import workloads
from tests.support.cnf import pigeonhole

pytestmark = pytest.mark.xdist_group("cluster")

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}


@pytest.fixture(scope="module")
def address():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as local:
        yield local.scheduler_address


def test_cubes_are_solved_there_and_checked_here(address):
    formula, sits = pigeonhole(5)
    with running(scheduler=address):
        assert os.getpid() not in set(map_jobs(lambda _: os.getpid(), range(4)))
        assert local_map(lambda _: os.getpid(), range(4), True) == [os.getpid()] * 4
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
        for _ in map_jobs(workloads.spin, [None, tmp_path / "stopped"]):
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


def test_a_job_that_kills_every_worker_is_an_error_of_ours():
    scheduler = {"allowed_failures": 0}
    with (
        LocalCluster(n_workers=1, scheduler_kwargs=scheduler, **LOOPBACK) as local,
        running(scheduler=local.scheduler_address),
        pytest.raises(WorkerLost, match="died"),
    ):
        list(each(lambda _: os.kill(os.getpid(), 9), [0]))


def test_with_no_worker_the_limit_holds(cli):
    with LocalCluster(n_workers=0, **LOOPBACK) as local:
        remote = ("--scheduler", local.scheduler_address, "--time-limit", 0.5, "--jobs", 1)
        table = cli("min-queries", "-d", "30,31", "--degree", 3, "--sparsity", 2, "--json", *remote)
        single = cli("null-weight", "-d", 6, "--ball", 2, "--method", "sat", "--json", *remote)
    assert (table.code, single.code) == (3, 3)
    assert [row["reason"] for row in table.json + single.json] == ["the time limit was reached"] * 3


def test_a_lost_scheduler_gives_no_traceback(tmp_path):
    python = [sys.executable, "-m"]
    scheduler = "dask scheduler --host 127.0.0.1 --port 0 --dashboard-address 127.0.0.1:0"
    scheduler += " --no-dashboard --scheduler-file file"
    table = "anova_verify min-queries -d 4..5 --degree 1 --scheduler"
    with subprocess.Popen(python + scheduler.split(), cwd=tmp_path) as server:
        try:
            file = tmp_path / "file"
            text = workloads.eventually(lambda: file.exists() and file.read_text())
            command = [*python, *table.split(), json.loads(text)["address"]]
            client = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
            first = client.stderr.readline()
        finally:
            server.kill()
    rest = client.communicate(timeout=60)[1]
    assert "has no worker" in first
    assert (client.returncode, "Traceback" in rest) == (3, False), rest
    assert "unknown: the Dask scheduler at" in rest


def test_a_malformed_address_is_bad_input(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    outcome = cli("odd-cover", "-d", 3, "--sets", 2, "--scheduler", "tcp://127.0.0.1:port")
    assert outcome.code == 2
    assert "no Dask scheduler answers" in outcome.err
