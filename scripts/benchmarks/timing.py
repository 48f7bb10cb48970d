"""What every benchmark shares: a row of results, and a timer."""

import time
from collections.abc import Callable
from dataclasses import dataclass

HEADER = """\
| case | start | time | peer | its time | ratio | target | note |
|---|---|--:|---|--:|--:|---|---|"""


@dataclass(frozen=True)
class Row:
    """One timed case. `ratio_target` is the least wanted of `peer_seconds / seconds`.

    `peer_seconds` is the peer's own time on the same input, in this run and by the same clock.
    A row is warm if its process had already imported and compiled all that the call needs.
    Set `cold` if the time includes that. Set `stopped` if the peer had not finished.
    """

    case: str
    seconds: float
    peer: str | None = None
    peer_seconds: float | None = None
    ratio_target: float | None = None
    seconds_target: float | None = None
    note: str = ""
    cold: bool = False
    stopped: bool = False

    @property
    def ratio(self) -> float | None:
        return None if self.peer_seconds is None else self.peer_seconds / self.seconds

    @property
    def target(self) -> str:
        """Each target, with whether it is met. A peer that was stopped early leaves that open."""
        parts = []
        if self.ratio_target is not None and self.ratio is not None:
            short = "not shown" if self.stopped else "MISSED"
            outcome = "met" if self.ratio >= self.ratio_target else short
            parts.append(f"{self.ratio_target:g}x {outcome}")
        if self.seconds_target is not None:
            outcome = "met" if self.seconds <= self.seconds_target else "MISSED"
            parts.append(f"{self.seconds_target:g} s {outcome}")
        return ", ".join(parts)

    def markdown(self) -> str:
        """The line under `HEADER`."""
        over = "over " if self.stopped else ""
        peer = ["", "", ""]
        if self.ratio is not None:
            digits = 2 if self.ratio < 1 else 1 if self.ratio < 100 else 0
            ratio = f"{self.ratio:,.{digits}f}x"
            peer = [self.peer or "", over + seconds(self.peer_seconds), over + ratio]
        start = "cold" if self.cold else "warm"
        return table_line([self.case, start, seconds(self.seconds), *peer, self.target, self.note])


def table_line(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def best_of(
    function: Callable[[], object], repeat: int = 3, clock: Callable[[], float] = time.perf_counter
) -> float:
    """The least seconds of `repeat` calls. A single call is warm only after an earlier one."""
    times = []
    for _ in range(repeat):
        start = clock()
        function()
        times.append(clock() - start)
    return min(times)


def seconds(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:,.{2 if value < 10 else 1}f} s"
