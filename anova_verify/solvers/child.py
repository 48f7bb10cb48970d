"""A child process that the run's limits really stop, and whose output never touches the disk."""

import os
import selectors
import socket
import subprocess
from collections.abc import Sequence
from typing import IO, cast

from anova_verify.model.errors import GaveUp
from anova_verify.runtime.run import tick


def converse(command: Sequence[str], request: bytes, limit: int) -> tuple[int, bytearray, str]:
    """The child's exit code, its output (of at most `limit` bytes) and its last line of errors.

    The output comes by a socket pair, since python-sat opens its proof file to read and write.
    """
    pipe = subprocess.PIPE
    ours, theirs = socket.socketpair()
    with (
        ours,
        theirs,
        subprocess.Popen(command, stdin=pipe, stdout=theirs.fileno(), stderr=pipe) as child,
        selectors.DefaultSelector() as selector,
    ):
        try:
            theirs.close()
            streams = cast(tuple[IO[bytes], ...], (child.stdin, ours, child.stderr))
            unsent, output, errors = memoryview(request), bytearray(), bytearray()
            os.set_blocking(streams[0].fileno(), False)
            selector.register(streams[0], selectors.EVENT_WRITE)
            selector.register(streams[1], selectors.EVENT_READ, output)
            selector.register(streams[2], selectors.EVENT_READ, errors)
            while selector.get_map():
                for key, _ in selector.select(0.05):
                    if key.data is None:
                        more = bool(unsent := unsent[_send(key.fd, unsent) :])
                    else:
                        key.data.extend(data := os.read(key.fd, 2**16))
                        more = bool(data)
                    if not more:
                        cast(IO[bytes], selector.unregister(key.fileobj).fileobj).close()
                if len(output) > limit:
                    raise GaveUp(f"the solver's proof passed {limit >> 20:,} MB")
                tick(f"solving, {len(output) >> 20} MB of proof")
            return child.wait(), output, errors.decode(errors="replace").strip().split("\n")[-1]
        finally:
            child.kill()


def _send(descriptor: int, data: memoryview) -> int:
    try:
        return os.write(descriptor, data)
    except BrokenPipeError:  # The child has died, as its exit code will say.
        return len(data)
