"""The Lean checker beside the Python one, through the command line, in CPU seconds on all cores."""

import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import anova_verify as av
from anova_verify.lean.build import program
from benchmarks import codes
from benchmarks.timing import Row, best_of

SHIPPED = Path(__file__).parents[2] / "certificates"
COMMAND = [sys.executable, "-m", "anova_verify"]


def timed(command: list[str | Path], **options: object) -> tuple[float, float, str]:
    """The CPU and wall seconds of a command that must succeed, and its last line."""

    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    cpu, wall = used(), time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=True, **options)
    return used() - cpu, time.perf_counter() - wall, done.stdout.splitlines()[-1]


def both(case: str, path: Path, target: float | None) -> Row:
    python = timed([*COMMAND, "check", path])[0]
    lean, wall, last = timed([*COMMAND, "check", "--lean", path])
    note = f"{wall:.1f} s by the clock" + f"; {last}" * path.is_dir()
    return Row(case, lean, "`check`", python, seconds_target=target, note=note, cold=True)


def rows(seed: int, long: bool) -> Iterator[Row]:
    if shutil.which("lake") is None:
        return
    building = best_of(program, 1)
    yield Row("building the checker, unless it is built", building, note="by the clock", cold=True)
    random = np.random.default_rng(seed)
    searches: dict[str, tuple[Callable[[], av.Answer], float | None]] = {
        "Tanner [155, 64, 20]": (lambda: av.null_weight(codes.tanner()), 300),
        "random [120, 60]": (lambda: av.null_weight(codes.dense(120, 60, random)), None),
        "random [600, 560]": (lambda: av.null_weight(codes.dense(600, 560, random)), None),
        "LDPC [204, 102]": (lambda: av.null_weight(codes.ldpc(204, random)), None),
        "[[288,12,18]]": (lambda: av.css_distance(*codes.bicycle("[[288,12,18]]")), 60),
    }
    with TemporaryDirectory() as name:
        folder = Path(name)
        for number, (case, (search, target)) in enumerate(searches.items()):
            path = folder / f"code{number}.json"
            path.write_text(search().certificate.text)
            yield both(case, path, target)
        yield both("every shipped certificate", SHIPPED, 300)
        if long:
            timed(
                [*COMMAND, "export", folder / "code0.json", "--lean", "--out", folder / "project"]
            )
            cpu, wall, last = timed(["lake", "build"], cwd=folder / "project")
            note = f"{wall:.0f} s by the clock; {last}"
            yield Row("an exported project for the Tanner code", cpu, note=note, cold=True)
