"""Progress on standard error: one live line in a terminal, or a line now and then in a pipe."""

import math
import sys
import threading
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.live import Live

# Seconds until the first line, and between lines.
LIVE_DELAY, LIVE_INTERVAL = 1.0, 0.2
PIPED_DELAY, PIPED_INTERVAL = 10.0, 30.0


class Progress:
    """Shows the time spent, `heading` (such as the current bounds) and the latest note."""

    def __init__(self, *, silent: bool = False) -> None:
        self.heading = ""
        self._note = ""
        self._start = time.monotonic()
        self._due = math.inf if silent or sys.stderr is None else self._start + LIVE_DELAY
        self._live: Live | None = None
        self._lock = threading.Lock()

    def show(self, note: str) -> None:
        self._note = note or self._note
        now = time.monotonic()
        if now < self._due:
            return
        with self._lock:
            if now < self._due:  # Another thread has just shown it.
                return
            parts = (f"{now - self._start:.0f} s", self.heading, self._note)
            line = " | ".join(filter(None, parts))
            if "ipykernel" in sys.modules or sys.stderr.isatty():
                self._draw(line)
                self._due = now + LIVE_INTERVAL
            elif now >= self._start + PIPED_DELAY:
                print(f"working: {line}", file=sys.stderr, flush=True)
                self._due = now + PIPED_INTERVAL
            else:
                self._due = self._start + PIPED_DELAY

    def _draw(self, line: str) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if self._live is None:
            # A notebook is drawn on as a terminal, since rich's own way there needs ipywidgets.
            console = Console(stderr=True, force_terminal=True, force_jupyter=False)
            self._live = Live(
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._live.start()
        # A notebook erases nothing, so the line is padded to cover the one before.
        text = Text(line, justify="left", no_wrap=True, overflow="ellipsis")
        self._live.update(text, refresh=True)

    def clear(self) -> None:
        """Erase the live line, so that other output starts on a clean one."""
        with self._lock:
            if self._live is not None:
                self._draw(" ")
                self._live.stop()
            self._live, self._note = None, ""

    def close(self) -> None:
        self._due = math.inf
        self.clear()
