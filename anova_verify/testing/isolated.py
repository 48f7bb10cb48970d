"""Run trials in a child process, so that a learner that hangs or dies fails only its test.

The child is a fork, so the learner may be any callable. Where there is no fork, as on Windows, it
is a new interpreter, which gets the learner by cloudpickle.
"""

import faulthandler
import multiprocessing
import os
import signal
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any, NoReturn

import numpy as np

from anova_verify.model.errors import InputError
from anova_verify.runtime.child import end_with_children
from anova_verify.runtime.run import Run, tick, using
from anova_verify.testing.runner import Job, Runner
from anova_verify.testing.trial import Trial

POLL_SECONDS = 0.1
# How long a child may take to write its stack and end.
LAST_WORDS_SECONDS = 1.0
# No system's timer is set for longer.
MOST_TIMER_SECONDS = 10**6


class IsolatedRunner(Runner):
    _child: "_Child | None" = None

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Trial]:
        """The trials in order, up to the first that is lost."""
        if self._child is None or self._child.owes:
            self.close()
            self._child = _Child(Runner(self.learner, self.subject, self.bound))
        child, seed = self._child, jobs[0][1]
        child.owes = len(jobs)
        with suppress(ConnectionError):  # It died while idle, which `receive` reports.
            child.pipe.send((jobs, timeout))
        drew = True
        for target, offered in jobs:
            started, seed = time.monotonic(), offered if drew else seed
            if (trial := child.receive(timeout + LAST_WORDS_SECONDS)) is None:
                yield self._lost(child, target, seed, timeout)
                return
            child.owes -= 1
            self.slowest = max(self.slowest, time.monotonic() - started)
            drew = trial.draws is not None
            yield replace(trial, target=target)

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
        self._child = None

    def _lost(self, child: "_Child", target: Any, seed: int, timeout: float) -> Trial:
        code, stack = child.process.exitcode, child.stack.read().decode(errors="replace")
        self.close()
        # The frames below `run_trial` are the harness's own and its caller's.
        frames = "\n".join(stack.partition(" in run_trial")[0].splitlines()[:-1])
        no_points = np.empty((0, self.subject.width), np.uint64)
        trial = Trial(target, no_points, error=frames or None, seed=seed)
        # These open what the two kinds of timer write. After a crash it is "Fatal" or "Windows".
        if code is None or stack.startswith(("Stack", "Timeout")):
            reason = f"did not return within {timeout:g} s. If it is only slow, raise the timeout"
            return replace(trial, lost=("hung", f"the learner {reason}"))
        how = f"exit code {code}" if code >= 0 else f"signal {-code} ({signal.strsignal(-code)})"
        return replace(trial, lost=("died", f"the learner ended its process, with {how}"))


class _Child:
    """The process. It `owes` so many trials, and `stack` gets its traceback as it ends."""

    def __init__(self, runner: Runner) -> None:
        self.owes = 0
        self.pipe, theirs = multiprocessing.Pipe()
        self.stack = tempfile.NamedTemporaryFile()  # noqa: SIM115 (`close` closes it)
        with theirs:
            self.process = _start(
                runner, theirs, self.pipe, self.stack.name, sys.stdout is sys.stderr
            )
        try:
            if self.receive(float("inf")) is None:
                raise _cannot_start("it could not import or rebuild the learner or the family")
        except BaseException:
            self.close()
            raise

    def receive(self, seconds: float) -> Any:
        """None if the process ends first, or the time is up."""
        deadline = time.monotonic() + seconds
        try:
            while not self.pipe.poll(POLL_SECONDS):
                tick()
                if time.monotonic() > deadline or not (self.process.is_alive() or self.pipe.poll()):
                    return None
            return self.pipe.recv()
        except (EOFError, OSError):
            self.process.join(LAST_WORDS_SECONDS)
            return None

    def close(self) -> None:
        self.pipe.close()
        end_with_children(self.process.pid)
        self.process.terminate()  # It may not lead its group yet.
        self.process.join()
        self.stack.close()


def _start(*arguments: object) -> Any:
    if hasattr(os, "fork"):
        context: Any = multiprocessing.get_context("fork")
    else:
        from loky.backend import get_context

        context = get_context("loky")
    process = context.Process(target=_serve, args=arguments, daemon=False)
    # A daemon, such as a worker of the user's pool, may start no process lest that be orphaned.
    # Ours ends with its parent.
    caller = multiprocessing.current_process()
    is_daemon, caller.daemon = caller.daemon, False
    try:
        with warnings.catch_warnings():
            # Python warns that a fork beside threads may deadlock. That would show as a hang.
            warnings.simplefilter("ignore", DeprecationWarning)
            process.start()
    except Exception as error:
        raise _cannot_start(str(error)) from error
    finally:
        caller.daemon = is_daemon
    return process


def _cannot_start(cause: str) -> InputError:
    return InputError(
        f"cannot start a process for the learner: {cause}. Give isolate=False, or --no-isolate"
    )


def _serve(
    runner: Runner, pipe: Connection, parents_end: Connection, stack_name: str, to_stderr: bool
) -> NoReturn:
    """The child's life. It ends when the pipe does, and a hung learner ends by its timer."""
    try:
        parents_end.close()
        if hasattr(os, "setpgid"):
            os.setpgid(0, 0)  # So the processes that the learner starts end with it.
        if to_stderr:
            sys.stdout = sys.stderr
        # Windows opens a temporary file again only as a temporary one.
        stack = os.open(stack_name, os.O_WRONLY | getattr(os, "O_TEMPORARY", 0))
        faulthandler.enable(stack, all_threads=False)
        if hasattr(signal, "setitimer"):
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            faulthandler.register(signal.SIGALRM, stack, all_threads=False, chain=True)
        _ = runner.chance  # Finding the generators takes time that is not the learner's.
        pipe.send("ready")
        # The parent's pools and progress line are not for the child to use.
        with using(Run()):
            while True:
                jobs, timeout = pipe.recv()
                with closing(runner.trials(jobs)) as trials:
                    for _ in jobs:
                        with _timer(timeout, stack):
                            trial = next(trials)
                        _flush()
                        pipe.send(replace(trial, target=None))
    finally:
        os._exit(1)


@contextmanager
def _timer(seconds: float, stack: int) -> Iterator[None]:
    """When it runs out, the stack is written and the process ends, even inside compiled code.

    faulthandler's own timer is for systems with no alarm: in a fork it hangs if the parent set it.
    """
    if seconds > MOST_TIMER_SECONDS:
        yield
    elif hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)
    else:
        faulthandler.dump_traceback_later(seconds, file=stack, exit=True)
        yield
        faulthandler.cancel_dump_traceback_later()


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(AttributeError, OSError, ValueError):
            stream.flush()
