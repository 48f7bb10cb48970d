"""Run a program under the current time limit, and read its output as it comes."""

import os
import signal
import subprocess
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from anova_verify.runtime.run import current, tick


def output_lines(
    command: Sequence[str | Path], *, errors: bool, folder: Path | None = None, given: str = ""
) -> Generator[str, None, None]:
    """Its lines, with `errors` those of standard error too; then `CalledProcessError` if it failed.

    The program and its children are stopped when the caller stops reading, or time runs out. Its
    input gets the line `given` and stays open, so that it can tell if this process is killed.
    """
    process = subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"LEAN_NUM_THREADS": str(current().jobs)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if errors else subprocess.DEVNULL,
        encoding="utf-8",
        errors="replace",
        process_group=0,
    )
    lines: SimpleQueue[str | None] = SimpleQueue()

    def read() -> None:
        for line in process.stdout or ():
            lines.put(line.rstrip("\n"))
        lines.put(None)

    with process:
        threading.Thread(target=read, daemon=True).start()
        try:
            if given:
                print(given, file=process.stdin, flush=True)
            while True:
                tick()
                with suppress(Empty):
                    if (line := lines.get(timeout=0.1)) is None:
                        break
                    yield line
        except BaseException:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
            raise
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
