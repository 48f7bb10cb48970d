"""Every error that the library raises on purpose, and the checks of plain arguments."""

import reprlib
from numbers import Integral


class AnovaVerifyError(Exception):
    """The base of all our errors."""


class InputError(AnovaVerifyError, ValueError):
    """An argument or a file cannot be used. The message names the cause."""


class LimitError(InputError):
    """The input is past a stated limit. The message gives the size and the limit."""


class Rejected(AnovaVerifyError):
    """A certificate does not prove what it states.

    A replay that meets a `counterexample` hands it over, so that no search need repeat the replay.
    """

    def __init__(self, reason: str, counterexample: object = None) -> None:
        super().__init__(reason)
        self.counterexample = counterexample


class NoFitError(AnovaVerifyError):
    """No member of the family gives these answers."""


class SolverError(AnovaVerifyError):
    """A search gave evidence that the checker rejects: a fault of ours or of a solver."""


class Unfinished(AnovaVerifyError):
    """The work stopped with no result, for one of the five causes below.

    A search does not raise it: it answers `unknown`, with the message as its reason.
    """


class OutOfTime(Unfinished):
    """The time limit was reached."""


class OutOfBudget(Unfinished):
    """A method used up the counted work that it was given. With more, it may succeed."""


class GaveUp(Unfinished):
    """A method cannot settle this, however long it runs: its proof is too large, for example."""


class WorkerLost(Unfinished):
    """A worker or a solver's process died, or the cluster's scheduler is gone."""


class Cancelled(Unfinished):
    """Nobody waits for this job any more. Only the job itself sees this."""


def brief(value: object) -> str:
    """A value as a message shows it: short, however large it is."""
    if isinstance(value, int) and value.bit_length() > 64:
        return f"about {'-' * (value < 0)}2^{value.bit_length() - 1}"
    text = f"{value:,}" if type(value) is int else reprlib.repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def many(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)


def integer(name: str, value: object, low: int = 0, high: int | None = None) -> int:
    """`value` as an int in [low, high]. Floats and booleans are refused."""
    if isinstance(value, bool) or not isinstance(value, int | Integral):
        raise InputError(f"{name} must be an integer, not {brief(value)}")
    number = int(value)
    if number < low or (high is not None and number > high):
        span = f"at least {brief(low)}" if high is None else f"from {brief(low)} to {brief(high)}"
        raise InputError(f"{name} must be {span}, not {brief(number)}")
    return number


def within(what: str, size: int, limit: int) -> None:
    """Refuse a size past its limit, before anything of that size is built."""
    if size > limit:
        raise LimitError(f"too many {what}: {brief(size)}, and the limit is {brief(limit)}")
