"""Every feature through the command line and the library, cold and warm, small and large.

Each figure is from a new process with no saved certificates, by the clock, on all cores. A feature
with no command runs as a script. Its very first run also compiles the kernels that it needs.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.interface_cases import Case, Inputs, cases
from benchmarks.timing import seconds, table_line

HEADER = """\
| case | command | its very first run | memory | first call | next call | target |
|---|--:|--:|--:|--:|--:|---|"""
SCRIPT = """
import time
import numpy as np
import anova_verify as av
{setup}
for _ in range({calls}):
    start = time.perf_counter()
    {call}
    print(time.perf_counter() - start)
"""
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
code = subprocess.call(sys.argv[1:])
elapsed = time.perf_counter() - start
print(elapsed, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(code)
"""


@dataclass(frozen=True, order=True)
class Process:
    seconds: float
    megabytes: int
    output: str


@dataclass(frozen=True)
class InterfaceRow:
    """`calls` are the seconds of the first and the second call in one process."""

    case: str
    first: Process
    later: Process
    calls: list[float]
    target: float | None

    def markdown(self) -> str:
        times = [seconds(self.later.seconds), seconds(self.first.seconds)]
        calls = [seconds(call) for call in self.calls] or ["", ""]
        target = ""
        if self.target is not None:
            target = f"{self.target:g} s {'met' if self.later.seconds <= self.target else 'MISSED'}"
        return table_line([self.case, *times, f"{self.later.megabytes:,} MB", *calls, target])


def rows(seed: int, long: bool) -> Iterator[InterfaceRow]:
    for large in False, True:
        with tempfile.TemporaryDirectory() as folder:
            inputs = Inputs(Path(folder), np.random.default_rng(seed), large)
            for case in cases(inputs):
                yield _row(case, inputs)


def _row(case: Case, inputs: Inputs) -> InterfaceRow:
    def script(calls: int) -> list[str]:
        return ["-c", SCRIPT.format(setup=case.setup, calls=calls, call=case.call)]

    folder = inputs.folder
    program = ["-m", "anova_verify", *shlex.split(case.command)] if case.command else script(1)
    shutil.rmtree(folder / "kernels", ignore_errors=True)
    first = _run(program, folder)
    later = min(_run(program, folder) for _ in range(inputs.size(3, 1)))
    calls = list(map(float, _run(script(2), folder).output.split())) if case.call else []
    return InterfaceRow(case.name, first, later, calls, inputs.size(case.target, None))


def _run(arguments: list[str], folder: Path) -> Process:
    """The memory is the peak of the largest process. A question that is left open is an error."""
    for made in "anova-verify-out", "out":
        shutil.rmtree(folder / made, ignore_errors=True)
    (folder / "out").mkdir()
    done = subprocess.run(
        [sys.executable, "-S", "-c", MEASURED, sys.executable, *arguments],
        cwd=folder,
        env=os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise RuntimeError(f"{shlex.join(arguments)} failed: {done.stderr}")
    elapsed, peak = done.stderr.split()[-2:]
    megabytes = int(peak) >> (20 if sys.platform == "darwin" else 10)
    return Process(float(elapsed), megabytes, done.stdout)
