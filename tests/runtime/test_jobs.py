import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import time
from dataclasses import replace

import psutil
import pytest

import anova_verify as av
from anova_verify.model.errors import Unfinished
from anova_verify.runtime.jobs import each, local_map, pieces
from anova_verify.runtime.run import current, running, tick, using
from anova_verify.search import driver
from tests.support import workloads
from tests.support.workloads import HARD, ended, eventually, solvers_under


@pytest.mark.parametrize(("jobs", "threads"), [(1, False), (2, False), (2, True)])
def test_every_job_is_done_once(jobs, threads):
    with running(jobs=jobs):
        done = pieces(workloads.square, range(9), threads=threads)
        assert sorted(done) == [(x, x * x) for x in range(9)]
        assert local_map(workloads.square, range(9), threads) == [x * x for x in range(9)]


def test_limits_nest():
    with running(time_limit=0) as outer, running(time_limit=100, jobs=1):
        with pytest.raises(Unfinished):
            tick()
        answer = av.ball_weight(6, 2, method="sat")
    assert (answer.status, answer.upper, outer.answers) == ("unknown", 8, [answer])
    assert current().remaining == float("inf")


@pytest.mark.parametrize("options", [{"time_limit": -1}, {"time_limit": float("nan")}, {"jobs": 0}])
def test_bad_options(options):
    with pytest.raises(av.InputError):
        av.ball_weight(3, 1, **options)


def test_leaving_the_loop_stops_the_other_jobs(tmp_path):
    with running(jobs=2):
        for _ in pieces(workloads.spin, [None, tmp_path / "stopped"], threads=True):
            break
    assert (tmp_path / "stopped").exists()


def test_finished_pieces_are_kept_and_a_damaged_one_is_redone(tmp_path, caplog):
    calls = []

    def run(key):
        with using(replace(current(), pieces=tmp_path, cores=1)):
            return dict(pieces(lambda x: calls.append(x) or [x], range(4), key=key))

    assert run("a") == run("a") == {x: [x] for x in range(4)}
    assert len(calls) == 4
    piece = next(tmp_path.iterdir())
    piece.write_bytes(piece.read_bytes()[:-3])
    assert run("a") == {x: [x] for x in range(4)}
    assert len(calls) == 5
    assert "damaged" in caplog.text
    run("b")
    assert len(calls) == 9


def test_a_hard_case_does_not_starve_the_others():
    with running(jobs=1, time_limit=3) as run:
        answers = list(each(workloads.ball_or_hard, [None, (4, 1), (4, 2)]))
    assert [answer.status for answer in answers] == ["unknown", "optimal", "optimal"]
    assert run.answers == answers


def test_a_dead_worker_gives_no_answer(tmp_path):
    with pytest.raises(Unfinished, match="a worker died"), running(jobs=2):
        list(each(workloads.ball_or_death, [((4, 1), tmp_path / "died"), ((4, 2), None)]))


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    "script",
    [HARD, "list(each(workloads.ball_or_hard, [None, None]))"],
    ids=["one search", "in workers"],
)
def test_no_process_or_file_outlives_a_run(tmp_path, script, sent):
    """The script has no `__main__` guard, and only the parent gets the signal."""
    (tmp_path / "script.py").write_text(
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "import anova_verify as av\n"
        "from anova_verify.runtime.jobs import each\n"
        "from anova_verify.runtime.run import running\n"
        "from tests.support import workloads\n"
        f"with running(jobs=2): {script}"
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


def test_progress_shows_in_a_terminal_and_not_in_a_pipe():
    script = f"import anova_verify as av; {HARD[:-1]}, time_limit=1.6)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""
    ours, terminal = pty.openpty()
    subprocess.run([sys.executable, "-c", script], stderr=terminal, check=True)
    os.close(terminal)
    assert b"MB of proof" in os.read(ours, 4096)
    os.close(ours)


def test_cases_past_the_period_of_grace_are_not_begun(monkeypatch):
    monkeypatch.setattr(driver, "GRACE", 0.5)

    def slow(k):
        answer = av.ball_weight(9, k, method="sat")
        time.sleep(0.3)
        return answer

    with running(jobs=1, time_limit=0):
        first, *_, last = each(slow, range(3))
    assert (first.upper, last.upper, last.reason) == (2, None, "the time limit was reached")


def test_a_daemon_does_its_jobs_itself(monkeypatch):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with running(jobs=2):
        assert set(each(lambda _: os.getpid(), range(3))) == {os.getpid()}
