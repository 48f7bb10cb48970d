"""One line of progress on standard error, for work that takes over a second."""

import shutil
import sys
import time
from typing import Self

DELAY = 1.0
INTERVAL = 0.2


class Progress:
    """Drawn in a terminal or a notebook, and nowhere else. `heading` holds the current bounds."""

    def __init__(self) -> None:
        self.heading = ""
        self._visible = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._start = time.monotonic()
        self._due = self._start + DELAY
        self._note = ""
        self._drawn = 0

    def show(self, note: str) -> None:
        self._note = note or self._note
        now = time.monotonic()
        if self._visible and now >= self._due:
            self._due = now + INTERVAL
            parts = (f"{now - self._start:.0f} s", self.heading, self._note)
            line = " | ".join(filter(None, parts))[: shutil.get_terminal_size().columns - 1]
            print(line.ljust(self._drawn), end="\r", file=sys.stderr, flush=True)
            self._drawn = len(line)

    def clear(self) -> None:
        """Erase the line, so that other output starts on a clean one."""
        if self._drawn:
            print(" " * self._drawn, end="\r", file=sys.stderr, flush=True)
        self._drawn, self._note = 0, ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.clear()
