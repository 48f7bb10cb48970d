"""Run trials in a forked process, so that a learner that hangs or dies fails only its test."""

import faulthandler
import math
import os
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection, Pipe
from typing import IO, Any, NoReturn

import numpy as np

from anova_verify.runtime.run import Run, tick, using
from anova_verify.testing.chance import Chance
from anova_verify.testing.subjects import Subject
from anova_verify.testing.trial import Learner, Trial, run_trial

# A target, and the seed of its run. Only the first of a list is sure to get its own seed.
Job = tuple[Any, int]

POLL_SECONDS = 0.1
LAST_WORDS_SECONDS = 1.0


class Runner:
    """Runs the learner in this process."""

    def __init__(self, learner: Learner, subject: Subject, bound: int) -> None:
        self.learner, self.subject, self.bound = learner, subject, bound
        self._chance = Chance(learner)
        # The seconds of the slowest run that came back, where runs are timed.
        self.slowest = 0.0

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Trial]:
        return iter([*self._trials(jobs)])

    def close(self) -> None:
        pass

    def _trials(self, jobs: Sequence[Job]) -> Iterator[Trial]:
        with self._chance.controlled():
            for target, offered in jobs:
                seed = self._chance.start(offered)
                trial = run_trial(self.learner, self.subject, target, self.bound)
                yield replace(trial, seed=seed, draws=self._chance.draws())


class ForkedRunner(Runner):
    """A fork needs no pickling, so the learner may be any callable."""

    _child: "_Child | None" = None

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Trial]:
        """The trials in order, up to the first that is lost."""
        if self._child is None or self._child.owes:
            self.close()
            self._child = self._fork()
        child, seed = self._child, jobs[0][1]
        child.owes = len(jobs)
        with suppress(ConnectionError):  # It died while idle, which `receive` reports.
            child.pipe.send((jobs, timeout))
        drew = True
        for target, offered in jobs:
            started, seed = time.monotonic(), offered if drew else seed
            if (trial := child.receive(started + timeout)) is None:
                yield self._lost(child, target, seed, timeout)
                return
            self.slowest = max(self.slowest, time.monotonic() - started)
            drew = trial.draws is not None
            yield replace(trial, target=target)

    def close(self) -> None:
        if self._child is not None:
            self._child.kill()
        self._child = None

    def _lost(self, child: "_Child", target: Any, seed: int, timeout: float) -> Trial:
        trial = Trial(target, np.empty((0, self.subject.width), np.uint64), seed=seed)
        code = child.exit_code(0)
        if code is None or code == -signal.SIGALRM:
            child.signal(signal.SIGTERM)
            child.exit_code(LAST_WORDS_SECONDS)
            reason = f"did not return within {timeout:g} s. If it is only slow, raise the timeout"
            trial = replace(trial, lost=("hung", f"the learner {reason}"))
        else:
            how = (
                f"exit code {code}" if code >= 0 else f"signal {-code} ({signal.strsignal(-code)})"
            )
            trial = replace(trial, lost=("died", f"the learner ended its process, with {how}"))
        child.stack.seek(0)
        # The frames below `run_trial` are the harness's own and its caller's.
        stack = child.stack.read().decode(errors="replace").partition(" in run_trial\n")[0]
        self.close()
        return replace(trial, error=stack.rpartition("\n")[0] or None)

    def _fork(self) -> "_Child":
        ours, theirs = Pipe()
        stack = tempfile.TemporaryFile()  # noqa: SIM115 (`_Child.kill` closes it)
        _flush()
        with warnings.catch_warnings():
            # Python warns that a fork beside threads may deadlock. That would show as a hang.
            warnings.simplefilter("ignore", DeprecationWarning)
            pid = os.fork()
        if not pid:
            ours.close()
            self._serve(theirs, stack)
        theirs.close()
        return _Child(pid, ours, stack)

    def _serve(self, pipe: Connection, stack: IO[bytes]) -> NoReturn:
        try:
            # In a group of its own, the processes that the learner starts end with it.
            os.setpgid(0, 0)
            for number in (signal.SIGALRM, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            faulthandler.enable(stack, all_threads=False)
            faulthandler.register(signal.SIGTERM, stack, all_threads=False, chain=True)
            # The parent's pools and progress line are not for the child to use.
            with using(Run()):
                while True:
                    jobs, timeout = pipe.recv()
                    # The alarm ends a hung learner whose parent was killed.
                    alarm = math.ceil(timeout) + 5 if timeout < 10**8 else 0
                    signal.alarm(alarm)
                    for trial in self._trials(jobs):
                        signal.alarm(0)
                        _flush()
                        pipe.send(replace(trial, target=None))
                        signal.alarm(alarm)
                    signal.alarm(0)
        finally:
            os._exit(1)


class _Child:
    """The forked process. It `owes` so many trials, and `stack` gets its traceback as it ends."""

    def __init__(self, pid: int, pipe: Connection, stack: IO[bytes]) -> None:
        self.pid, self.pipe, self.stack, self.owes = pid, pipe, stack, 0
        self._code: int | None = None

    def receive(self, deadline: float) -> Trial | None:
        """None if the process ends first, or the deadline passes."""
        while not self.pipe.poll(POLL_SECONDS):
            tick()
            if time.monotonic() > deadline or self.exit_code(0) is not None:
                return None
        try:
            trial: Trial = self.pipe.recv()
        except (EOFError, OSError):
            self.exit_code(LAST_WORDS_SECONDS)
            return None
        self.owes -= 1
        return trial

    def exit_code(self, patience: float) -> int | None:
        deadline = time.monotonic() + patience
        while self._code is None:
            pid, status = os.waitpid(self.pid, os.WNOHANG)
            if pid:
                self._code = os.waitstatus_to_exitcode(status)
            elif time.monotonic() >= deadline:
                break
            else:
                time.sleep(0.002)
        return self._code

    def signal(self, number: int) -> None:
        if self._code is None:
            os.kill(self.pid, number)

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self.signal(signal.SIGKILL)
        self.exit_code(math.inf)
        self.pipe.close()
        self.stack.close()


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
