import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from itertools import count, islice

import psutil
import pytest

import anova_verify as av
from anova_verify.model.errors import WorkerLost
from anova_verify.runtime.jobs import local_map, map_jobs
from anova_verify.runtime.run import current, running, using
from tests.support import workloads
from tests.support.workloads import HARD, ended, eventually, solvers_under


@pytest.mark.parametrize(("jobs", "threads"), [(1, False), (2, False), (2, True)])
def test_results_come_in_order(jobs, threads):
    squares = [x * x for x in range(9)]
    with running(jobs=jobs):
        assert local_map(workloads.square, range(9), threads) == squares
        assert list(islice(map_jobs(workloads.square, count(), threads=threads), 9)) == squares


def test_a_later_job_that_fails_first_waits_its_turn():
    third_began = threading.Event()

    def job(x):
        if x == 1:
            raise ZeroDivisionError
        return third_began.set() if x else third_began.wait(60)

    with running(jobs=2):
        results = map_jobs(job, range(3), threads=True)
        assert next(results) is True
        with pytest.raises(ZeroDivisionError):
            next(results)


def test_leaving_the_loop_stops_the_other_jobs(tmp_path):
    with running(jobs=2):
        for _ in map_jobs(workloads.spin, [None, tmp_path / "stopped"], threads=True):
            break
    assert (tmp_path / "stopped").exists()


def test_finished_jobs_are_kept_and_a_damaged_one_is_redone(tmp_path, caplog):
    calls = []

    def run(key):
        with using(replace(current(), checkpoints=tmp_path, cores=1)):
            return list(map_jobs(lambda x: calls.append(x) or [x], range(4), key=key))

    assert run("a") == run("a") == [[x] for x in range(4)]
    assert len(calls) == 4
    checkpoint = next(tmp_path.glob("*.gz"))
    checkpoint.write_bytes(checkpoint.read_bytes()[:-3])
    assert run("a") == [[x] for x in range(4)]
    assert len(calls) == 5
    assert "damaged" in caplog.text
    run("b")
    assert len(calls) == 9


def test_a_dead_worker_gives_no_answer_and_the_run_goes_on(tmp_path):
    jobs = [((4, 1), tmp_path / "died"), ((4, 2), None)]
    with running(jobs=2):
        with pytest.raises(WorkerLost, match="a worker died"):
            list(av.each(workloads.ball_or_death, jobs))
        assert [answer.lower for answer in av.each(workloads.ball_or_death, jobs)] == [4, 8]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    "script",
    [HARD, "list(av.each(workloads.ball_or_hard, [None, None]))"],
    ids=["one search", "in workers"],
)
def test_no_process_or_file_outlives_a_run(tmp_path, script, sent):
    """The script has no `__main__` guard, and only the parent gets the signal."""
    (tmp_path / "script.py").write_text(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "import anova_verify as av\n"
        "from tests.support import workloads\n"
        f"with av.running(jobs=2): {script}"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "script.py"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE) as parent:
        try:
            eventually(lambda: solvers_under(parent.pid))
            children = psutil.Process(parent.pid).children(recursive=True)
            parent.send_signal(sent)
            assert parent.wait(60) == -sent
        finally:
            parent.kill()
        eventually(lambda: all(map(ended, children)))
    assert [path.name for path in tmp_path.iterdir()] == ["script.py"]


def test_a_daemon_does_its_jobs_itself(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with running(jobs=2):
        assert set(av.each(lambda _: os.getpid(), range(3))) == {os.getpid()}


def test_the_runtime_is_light_to_import():
    script = "import sys, anova_verify.runtime.jobs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "rich", "loky", "filelock", "distributed"}.intersection(loaded)
