"""Another program, as a child process whose output is read as it comes and is kept in memory."""

import os
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from anova_verify.runtime.run import tick

POLL_SECONDS = 0.05


class Child:
    """Leaving its `with` block ends it, and the processes that it has started.

    Its input gets `request` and then stays open, so that it can tell if this process is killed.
    `output` and `errors` grow as it writes. Each stream has a thread, which works on any system.
    """

    def __init__(
        self,
        command: Sequence[str],
        request: bytes = b"",
        *,
        folder: Path | None = None,
        variables: Mapping[str, str] = {},
    ) -> None:
        self.output, self.errors = bytearray(), bytearray()
        with ExitStack() as stack:
            ours, theirs = _output_channel()
            stack.callback(os.close, ours)
            try:
                process = self._process = subprocess.Popen(
                    command,
                    bufsize=0,
                    cwd=folder,
                    env=os.environ | variables,
                    stdin=subprocess.PIPE,
                    stdout=theirs,
                    stderr=subprocess.PIPE,
                    process_group=0,
                )
            finally:
                os.close(theirs)
            stack.enter_context(process)
            threads = stack.enter_context(ThreadPoolExecutor(3))
            stack.callback(self._end)
            stdin, stderr = (
                stream.fileno() for stream in (process.stdin, process.stderr) if stream
            )
            threads.submit(_write, stdin, request)
            self._readers = [
                threads.submit(_read, ours, self.output),
                threads.submit(_read, stderr, self.errors),
            ]
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def exit_code(self) -> int | None:
        """None unless it ends within a moment. With a code, all that it wrote has been read."""
        if wait(self._readers, POLL_SECONDS).not_done:
            return None
        for reader in self._readers:
            reader.result()
        return self._process.wait()

    def lines(self) -> Iterator[str]:
        """Takes the whole lines out of `output` until it ends, under the run's limits."""
        ended = False
        while not ended:
            tick()
            ended = self.exit_code() is not None
            whole = self.output[: self.output.rfind(b"\n") + 1]
            del self.output[: len(whole)]
            yield from (line.decode(errors="replace") for line in whole.splitlines())

    def _end(self) -> None:
        if self._process.returncode is None:
            end_with_children(self._process.pid)


def end_with_children(pid: int) -> None:
    """Kill a process and its descendants. On Unix it must lead a process group of its own."""
    if sys.platform == "win32":
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(pid)
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    member.kill()
    else:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _output_channel() -> tuple[int, int]:
    """python-sat opens its proof file to read and write. On Unix only a socket allows that."""
    if sys.platform == "win32":
        return os.pipe()
    ours, theirs = socket.socketpair()
    ours.setblocking(True)  # Whatever the default timeout of sockets is.
    theirs.setblocking(True)
    return ours.detach(), theirs.detach()


def _write(descriptor: int, data: bytes) -> None:
    unsent = memoryview(data)
    with suppress(OSError):  # The child has died, as its exit code will say.
        while unsent:
            unsent = unsent[os.write(descriptor, unsent) :]


def _read(descriptor: int, kept: bytearray) -> None:
    while data := os.read(descriptor, 2**16):
        kept += data
