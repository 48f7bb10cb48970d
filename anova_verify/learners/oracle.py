"""The one place where a user's oracle is called: a callable from (n, d) points to n answers."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Any, Self, TypedDict

import numpy as np

from anova_verify.algebra.arrays import Words, as_vector, unpack
from anova_verify.algebra.integers import Integers, as_integers
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.learners.journal import Answers, Array, Journal, Question, Unused, require_same
from anova_verify.model.bits import Bits
from anova_verify.model.errors import InputError, brief, integer
from anova_verify.runtime.progress import Progress
from anova_verify.runtime.run import MAX_JOBS, current

Oracle = Callable[[Integers], Any]

# 8 MB of int64, which stays in the last cache.
BATCH_CELLS = 2**20
BATCH_SECONDS = 1.0
FIRST_BATCH = 16
GROWTH = 8
NO_QUESTION: Question = {}
ROW_FOR_EACH_POINT = "An oracle gets an array with a row for each point, so x0 is points[:, 0]."


class Asking(TypedDict, total=False):
    """How a learner asks its oracle.

    journal: a file that keeps each answer as it comes, and from which a second call resumes. The
        `answers` that an exception carries serve too.
    batch_size: the most points in one call of the oracle. By default calls grow to about a second.
    workers: how many calls of the oracle may run at once, each in a thread.
    """

    journal: str | os.PathLike[str] | Answers | None
    batch_size: int | None
    workers: int


@dataclass(frozen=True)
class Kind:
    """What an oracle takes and gives.

    hand: makes its argument, which it may keep or change, from our points.
    read: its reply to these points as a new vector, with NaN for an answer that cannot be used.
    point: one of our points as the user knows it, for an exception.
    usage: what to tell a user whose oracle fails as one written for a single point would.
    """

    expected: str
    dtype: type
    hand: Callable[[Array], Any]
    read: Callable[[Any, Array], Array]
    point: Callable[[Array], Any] = np.copy
    usage: str = ROW_FOR_EACH_POINT


def _read_bits(reply: Any, points: Array) -> Array:
    try:
        return as_vector(reply, len(points), "the oracle's answers").copy()
    except InputError as error:
        listed = isinstance(reply, list | tuple) or np.ndim(reply) == 1
        if not listed or len(reply) != len(points) or np.iterable(next(iter(reply))):
            error.add_note(ROW_FOR_EACH_POINT)
            raise
    # The bits among the answers are still worth keeping.
    numbers = (x if isinstance(x, int | float | np.number | np.bool) else None for x in reply)
    return np.array([x if x in (0, 1) else math.nan for x in numbers], float)


BITS = Kind("0 or 1", np.uint8, as_integers, _read_bits)


class Counted:
    """A user's oracle, with its answers checked and its `queries` counted.

    With a `question`, and in a `with` block, no answer is lost: each goes to the journal, or else
    into the `answers` of any exception that leaves the block. The exception's `point` is where the
    oracle failed. Answers that an earlier run gave count as `queries`, and as `resumed`.
    """

    def __init__(
        self,
        oracle: Callable[[Any], Any],
        question: Question = NO_QUESTION,
        kind: Kind = BITS,
        *,
        journal: str | os.PathLike[str] | Answers | None = None,
        batch_size: int | None = None,
        workers: int = 1,
    ) -> None:
        if not callable(oracle):
            raise InputError(f"the oracle must be callable, not {brief(oracle)}")
        if type(oracle) is Polynomial:
            kind = replace(kind, hand=np.asarray)  # It would only turn the integers back into bits.
        self._oracle, self._question, self._kind, self._source = oracle, question, kind, journal
        self._workers = integer("workers", workers, 1, MAX_JOBS)
        if batch_size is not None:
            self._pace = _Pace(integer("batch_size", batch_size, 1), fixed=True)
        elif type(oracle) is Polynomial or getattr(oracle, "instant", None) is True:
            self._pace = _Pace(BATCH_CELLS, fixed=True)
        else:
            self._pace = _Pace(FIRST_BATCH if journal is None and workers == 1 else 1)
        self.queries = self.resumed = self._answered = 0
        # How many queries the progress line should expect, if the learner knows.
        self.expected: int | None = None
        self._kept: Answers | Journal | None = None
        self._unused = Unused()
        self._progress = current().progress
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if isinstance(self._source, Answers):
                require_same(self._source.question, self._question, "the journal")
                self._kept, self._unused = self._source, self._source.unused()
            elif self._source is None:
                self._kept = Answers(self._question)
            else:
                self._kept = stack.enter_context(Journal.opened(self._source, self._question))
                self._unused = self._kept.unused
            if current().resources is None:
                self._progress = Progress()
                stack.callback(self._progress.close)
            self._closing = stack.pop_all()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        kept = self._kept
        if error is not None and isinstance(kept, Journal):
            error.add_note(f"{kept.path} keeps {kept.count:,} answers for this call.")
        elif error is not None and isinstance(kept, Answers):
            vars(error)["answers"] = kept
            if len(kept):
                error.add_note(
                    f"This exception's `answers` holds the first {len(kept):,} answers. "
                    "Pass them as journal= to resume, or keep them with answers.save(path)."
                )
        self._closing.close()

    def __call__(self, points: Array) -> Array:
        """The answers at these points, which are of the kind's dtype."""
        self.queries += len(points)
        if not self._unused:
            return self._ask_in_batches(points)
        earlier = self._unused.take(points)
        known = ~np.isnan(earlier)
        answers: Array = np.empty(len(points), self._kind.dtype)
        answers[known] = self._resume(points[known], earlier[known])
        answers[~known] = self._ask_in_batches(points[~known])
        return answers

    def _resume(self, points: Array, earlier: Array) -> Array:
        """An earlier run's answers, checked like the oracle's."""
        values = self._kind.read(earlier, points)
        if np.isnan(values).any():
            row = np.isnan(values).argmax()
            raise InputError(
                f"the journal's answer at {_shown(self._kind.point(points[row]))} must be "
                f"{self._kind.expected}, not {earlier[row]:g}. Delete its line, and the point "
                "is asked again"
            )
        self.resumed += len(points)
        return values

    def _ask_in_batches(self, points: Array) -> Array:
        answers: Array = np.empty(len(points), self._kind.dtype)

        def answer(rows: slice) -> None:
            answers[rows] = self._ask(points[rows])

        batches, threads = self._batches(*points.shape), min(self._workers, len(points))
        if threads > 1:
            _in_threads(answer, batches, threads)
        else:
            for rows in batches:
                answer(rows)
        return answers

    def _batches(self, count: int, d: int) -> Iterator[slice]:
        """Each is sized only when it is due, by the pace of those before it."""
        share = -(-count // self._workers)
        most = share if self._pace.fixed else min(share, max(BATCH_CELLS // max(d, 1), 1))
        end = 0
        while end < count:
            start, end = end, end + min(self._pace.size, most)
            yield slice(start, end)

    def _ask(self, points: Array) -> Array:
        """One call of the oracle."""
        started = time.monotonic()
        try:
            reply = self._oracle(self._kind.hand(points))
            values = self._kind.read(reply, points)
        except Exception as error:
            vars(error)["point"] = point = self._kind.point(points[0])
            others = f" and the {len(points) - 1:,} points after it" if len(points) > 1 else ""
            error.add_note(f"The oracle was asked {_shown(point)}{others}.")
            if type(error) in (IndexError, TypeError, ValueError) and self._kind.usage:
                error.add_note(self._kind.usage)
            raise
        seconds, good = time.monotonic() - started, np.isfinite(values)
        if not good.all():
            self._keep(points[good], values[good].astype(self._kind.dtype), seconds)
            row = int(good.argmin())
            given = reply[row] if isinstance(reply, list | tuple) else np.ravel(reply).item(row)
            point = self._kind.point(points[row])
            refusal = InputError(
                f"the oracle must return {self._kind.expected}, and gave {brief(given)} "
                f"at {_shown(point)}"
            )
            vars(refusal)["point"] = point
            raise refusal
        self._keep(points, values, seconds)
        return values

    def _keep(self, points: Array, values: Array, seconds: float) -> None:
        with self._lock:
            if self._kept is not None and len(points):
                self._kept.add(points, values)
            self._pace.took(len(points), seconds)
            self._answered += len(points)
            done = self._answered + self.resumed
            of = f" of {self.expected:,}" if self.expected and done <= self.expected else ""
            self._progress.show(f"{done:,}{of} answers")


class _Pace:
    """The size of the next batch: a second's worth, so that a failure costs little.

    An oracle that is slow to start would then get one point at a time. So slow batches double for
    as long as that saves a quarter of the time for each point.
    """

    def __init__(self, size: int, fixed: bool = False) -> None:
        self.size, self.fixed = size, fixed
        self._least, self._best = 1, math.inf

    def took(self, count: int, seconds: float) -> None:
        if self.fixed or count < self.size:
            return
        each = max(seconds, 1e-9) / count
        if seconds > BATCH_SECONDS / 2 and each < 0.75 * self._best:
            self._least, self.size = count, 2 * count
        else:
            self.size = max(self._least, min(int(BATCH_SECONDS / each), GROWTH * count))
        self._best = min(self._best, each)


def _in_threads(answer: Callable[[slice], None], batches: Iterator[slice], count: int) -> None:
    """After a failure no batch starts, and those that are running end and are kept."""
    from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

    running: set[Future[None]] = set()
    with ThreadPoolExecutor(count) as pool:
        while True:
            while len(running) < count and (rows := next(batches, None)) is not None:
                running.add(pool.submit(copy_context().run, answer, rows))
            if not running:
                return
            ended, running = wait(running, return_when=FIRST_COMPLETED)
            for call in ended:
                call.result()


def _shown(point: Any) -> str:
    if not isinstance(point, np.ndarray):
        return brief(point)
    if point.dtype != np.uint8:
        return np.array2string(point, threshold=20)
    bits = "".join(map(str, point[:200].tolist()))
    return bits if len(point) <= 200 else f"{bits}... ({len(point):,} bits)"


def values_at(function: Callable[[Bits], Bits], points: Words, d: int) -> Bits:
    """An oracle or a polynomial at packed points, which are unpacked a batch at a time."""
    answers = np.empty(len(points), np.uint8)
    step = BATCH_CELLS // max(d, 1)
    for start in range(0, len(points), step):
        answers[start : start + step] = function(unpack(points[start : start + step], d))
    return answers
