"""Every feature through the command line and the library, cold and warm, small and large.

Each figure is a new process with no saved certificates. A row's time is the command once its
kernels are compiled. The library's second call shows the cost without start-up.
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

import anova_verify as av
from anova_verify.algebra.arrays import ball
from benchmarks.timing import Row, seconds

LIBRARY = """
import sys, time
import numpy as np
import anova_verify as av
from anova_verify.testing import assert_learns
{setup}
for _ in range(2):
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
QUESTION = 1.5


@dataclass(frozen=True)
class Case:
    name: str
    command: str | None
    call: str | None
    setup: str = ""
    target: float | None = None


def cases(folder: Path, rng: np.random.Generator, large: bool) -> Iterator[Case]:
    """The usual size of each feature, or ten times its work or more. Inputs go into `folder`."""
    target = None if large else QUESTION

    def save(name: str, rows: np.ndarray) -> str:
        np.savetxt(folder / f"{name}.txt", rows, "%d", delimiter="")
        np.save(folder / f"{name}.npy", rows)
        return f"rows = np.load('{name}.npy')"

    if not large:
        yield Case("--help", "--help", None, target=0.3)
    d = 11 if large else 6
    path = av.ball_weight(d, 2, method="sat", out=folder / "proofs").certificate.path
    yield Case(f"check, d = {d}", f"check {path}", f"av.check('{path}')", target=target and 0.5)
    yield Case(f"export, d = {d}", f"export {path} --out out", None, target=target)
    call = f"av.ball_weight({d}, 2, method='sat')"
    yield Case(
        f"ball by SAT, d = {d}", f"null-weight -d {d} --ball 2 --method sat", call, "", target
    )

    n = 130 if large else 40
    setup = save("matrix", rng.integers(0, 2, (n // 2, n)))
    command = "null-weight matrix.txt"
    yield Case(f"null-weight, length {n}", command, "av.null_weight(rows)", setup, target)

    d, n = (30, 150) if large else (8, 20)
    setup, family = (
        save("points", rng.integers(0, 2, (n, d))),
        f"av.Family({d}, degree=2, sparsity=2)",
    )
    command = f"identifies points.txt -d {d} --degree 2 --sparsity 2"
    yield Case(f"identifies, d = {d}", command, f"av.identifies({family}, rows)", setup, target)

    d = 13 if large else 6
    command = f"min-queries -d {d} --degree 2 --sparsity 1"
    call = f"av.min_queries(av.Family({d}, degree=2, sparsity=1))"
    yield Case(f"min-queries, d = {d}", command, call, target=target)

    d, terms = (5, 8) if large else (4, 4)
    command = f"min-queries --adaptive -d {d} --sparsity {terms}"
    call = f"av.min_queries(av.Family({d}, sparsity={terms}), adaptive=True)"
    yield Case(f"adaptive, D({d},{terms})", command, call, target=target)

    d, n = (100, 200) if large else (10, 20)
    sets = sorted({tuple(np.flatnonzero(row).tolist()) for row in rng.integers(0, 2, (n, d))})
    sets = [elements for elements in sets if elements][: len(sets) // 2 * 2 - 2]
    (folder / "sets.txt").write_text("".join(" ".join(map(str, s)) + "\n" for s in sets))
    command, call = f"odd-cover sets.txt -d {d}", f"av.odd_cover(sets, d={d})"
    yield Case(f"odd-cover, d = {d}", command, call, f"sets = {sets}", target)

    d = 7 if large else 4
    call = f"av.search_function({d}, degree=2, weight=(1, {2 ** (d - 2) - 1}))"
    yield Case(f"search_function, d = {d}", None, call, target=target)

    d = 20 if large else 8
    setup = save("table", rng.integers(0, 2, (1, 2**d)))
    call = "av.Polynomial.from_truth_table(rows[0])"
    yield Case(f"anf, d = {d}", "anf table.txt --json", call, setup, target)

    d, terms = (64, 15) if large else (20, 7)
    flags, family = f"-d {d} --sparsity {terms}", f"av.Family({d}, sparsity={terms})"
    yield Case(f"plan, d = {d}", f"plan {flags}", f"av.plan({family})", target=target)
    secret = av.Polynomial(d, [np.flatnonzero(row) for row in rng.integers(0, 2, (terms, d))])
    points = ball(d, terms.bit_length())
    header = ",".join([*(f"x{i}" for i in range(d)), "answer"])
    rows = np.column_stack([points, secret(points)])
    np.savetxt(folder / "answers.csv", rows, "%d", ",", header=header, comments="")
    setup = f"secret = av.Polynomial({d}, {secret.monomials})"
    call = f"av.learn(secret, {family})"
    yield Case(f"learn, d = {d}", f"learn answers.csv {flags}", call, setup, target)

    d = 30 if large else 3
    command = f"test-learner anova_verify:learn -d {d} --sparsity 3"
    call = f"assert_learns(av.learn, av.Family({d}, sparsity=3))"
    yield Case(f"test-learner, d = {d}", command, call, target=target)

    d, n = (50, 100_000) if large else (10, 1000)
    setup = f"x = np.random.default_rng({rng.integers(10**6)}).random(({n}, {d}))"
    call = f"av.learn_real(lambda x: np.sin(x).sum(axis=1), d={d}, order=2, resolution=8)(x)"
    yield Case(f"learn_real, d = {d}", None, call, setup, target)
    setup = f"x = np.random.default_rng({rng.integers(10**6)}).random(({10 * n}, 3))"
    call = "av.LatticeRegressor().fit(x, x[:, 0]).predict(x)"
    yield Case(f"LatticeRegressor, {10 * n:,} points", None, call, setup, target)

    if large:
        yield Case("audit", "audit", "av.audit()", target=60)
    else:
        yield Case("audit of one claim", "audit theorem-2", "av.audit('theorem-2')")


def measure(arguments: list[str], folder: Path) -> tuple[float, int, str]:
    """Seconds, the peak megabytes of the largest process, and the output."""
    for made in ("anova-verify-out", "out"):
        shutil.rmtree(folder / made, ignore_errors=True)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "kernels")}
    done = subprocess.run(
        [sys.executable, "-S", "-c", MEASURED, sys.executable, *arguments],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode > 1 or "Traceback" in done.stderr:
        raise RuntimeError(f"{shlex.join(arguments)} failed: {done.stderr}")
    elapsed, peak = done.stderr.split()[-2:]
    return float(elapsed), int(peak) >> (20 if sys.platform == "darwin" else 10), done.stdout


def rows(seed: int, long: bool) -> Iterator[Row]:
    for large in (False, True)[: 1 + long]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for case in cases(folder, np.random.default_rng(seed), large):
                shutil.rmtree(folder / "kernels", ignore_errors=True)
                script = ["-c", LIBRARY.format(setup=case.setup, call=case.call)]
                program = ["-m", "anova_verify", *case.command.split()] if case.command else script
                compiling = measure(program, folder)[0]
                elapsed, peak, _ = min(measure(program, folder) for _ in range(1 if large else 3))
                notes = [f"first run, compiling, {seconds(compiling)}", f"{peak:,} MB"]
                if case.call:
                    first, again = map(float, measure(script, folder)[2].split())
                    notes.append(f"library {seconds(first)}, then {seconds(again)}")
                name = case.name if case.command else f"{case.name} (a script)"
                yield Row(
                    name, elapsed, seconds_target=case.target, note="; ".join(notes), cold=True
                )
