"""Jobs that worker processes can import, and ways to watch those processes."""

import os
import time
from dataclasses import replace
from pathlib import Path

import psutil

import anova_verify as av
from anova_verify.model.answer import Certificate
from anova_verify.runtime.run import current, tick

# Too hard for the solver in any time that a test waits.
HARD = "av.search_function(9, degree=4, weight=(33, 35), sparsity=(40, 90))"


def square(x):
    return x * x


def ball(cell):
    return av.ball_weight(*cell, method="sat")


def ball_or_hard(cell):
    return eval(HARD) if cell is None else ball(cell)


def ball_or_death(job):
    """The first worker to get a job with a marker dies in the middle of it."""
    cell, marker = job
    if marker and not Path(marker).exists():
        Path(marker).touch()
        os.kill(os.getpid(), 9)
    return ball(cell)


def ball_or_lie(job):
    """On any process but `home`, doubles the answer and its certificate."""
    cell, home = job
    answer = ball(cell)
    if os.getpid() != home:
        text = answer.certificate.text.replace(f'er":{answer.lower}', f'er":{2 * answer.lower}')
        lie = 2 * answer.lower
        answer = current().answers[-1] = replace(
            answer, lower=lie, upper=lie, certificate=Certificate(text)
        )
    return answer


def spin(marker):
    """Runs until stopped, and says so in a file."""
    if marker is None:
        return time.sleep(0.5)
    try:
        while True:
            tick()
            time.sleep(0.01)
    finally:
        Path(marker).touch()


def eventually(condition, seconds=60):
    """The condition's first true value. The wait only keeps a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def solvers_under(pid):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        try:
            found += [child] * any("cadical_child" in word for word in child.cmdline())
        except psutil.Error:
            continue
    return found


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
