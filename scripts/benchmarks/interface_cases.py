"""One use of each feature, as a command and as a call, at a small size and at a large one.

The large size has at least ten times the input or the work. Inputs are written into a folder.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

import anova_verify as av
from anova_verify.algebra.arrays import ball
from benchmarks import codes

HELP_SECONDS, CHECK_SECONDS, QUESTION_SECONDS = 0.3, 0.5, 1.0
T = TypeVar("T")


@dataclass(frozen=True)
class Case:
    """`setup` is run before `call`. `target` is the most seconds wanted at the small size."""

    name: str
    command: str | None
    call: str | None
    setup: str = ""
    target: float = QUESTION_SECONDS


@dataclass(frozen=True)
class Inputs:
    folder: Path
    random: np.random.Generator
    large: bool

    def size(self, small: T, large: T) -> T:
        return large if self.large else small

    def matrix(self, name: str, rows: np.ndarray) -> str:
        """Write NAME.txt for a command, and return the statement that loads NAME for a call."""
        np.savetxt(self.folder / f"{name}.txt", rows, "%d", delimiter="")
        np.save(self.folder / f"{name}.npy", rows)
        return f"{name} = np.load('{name}.npy'); "

    def sheet(self, name: str, points: np.ndarray, answers: np.ndarray, number: str = "%d") -> str:
        """The same for NAME.csv, whose columns load as `points` and `answers`."""
        header = ",".join([*(f"x{i}" for i in range(points.shape[1])), "answer"])
        rows = np.column_stack([points, answers])
        np.savetxt(self.folder / f"{name}.csv", rows, number, ",", header=header, comments="")
        np.savez(self.folder / f"{name}.npz", points=points, answers=answers)
        return f"points, answers = np.load('{name}.npz').values(); "

    def polynomial(self, d: int, terms: int, degree: int) -> av.Polynomial:
        chosen = [self.random.choice(d, degree, replace=False) for _ in range(terms)]
        return av.Polynomial(d, chosen)


def cases(inputs: Inputs) -> Iterator[Case]:
    for group in _certificates, _codes, _query_sets, _functions, _learners, _regression, _claims:
        yield from group(inputs)


def _certificates(inputs: Inputs) -> Iterator[Case]:
    if not inputs.large:
        yield Case("--help", "--help", None, target=HELP_SECONDS)
    d = inputs.size(6, 11)
    path = av.ball_weight(d, 2, method="sat", out=inputs.folder / "proofs").certificate.path
    yield Case(f"check, d = {d}", f"check {path}", f"av.check('{path}')", target=CHECK_SECONDS)
    yield Case(f"export, d = {d}", f"export {path} --out out", None)
    command = f"null-weight -d {d} --ball 2 --method sat"
    yield Case(f"ball by SAT, d = {d}", command, f"av.ball_weight({d}, 2, method='sat')")


def _codes(inputs: Inputs) -> Iterator[Case]:
    n = inputs.size(40, 130)
    setup = inputs.matrix("h", codes.dense(n, n // 2, inputs.random))
    yield Case(f"null-weight, length {n}", "null-weight h.txt", "av.null_weight(h)", setup)

    n = inputs.size(40, 110)
    setup = inputs.matrix("h", codes.dense(n, n // 2, inputs.random))
    call = "av.null_weight(h, count=True)"
    yield Case(f"null-weight --count, length {n}", "null-weight h.txt --count", call, setup)
    setup += inputs.matrix("s", inputs.random.integers(2, size=(1, n // 2)))
    command, call = "null-weight h.txt --syndrome s.txt", "av.null_weight(h, syndrome=s[0])"
    yield Case(f"null-weight --syndrome, length {n}", command, call, setup)

    name = inputs.size("[[72,12,6]]", "[[288,12,18]]")
    hx, hz = codes.bicycle(name)
    setup = inputs.matrix("hx", hx) + inputs.matrix("hz", hz)
    command = "css-distance hx.txt hz.txt"
    yield Case(f"css-distance, {name}", command, "av.css_distance(hx, hz)", setup)

    distance = inputs.size(3, 9)
    codes.surface_circuit(distance).to_file(inputs.folder / "memory.stim")
    setup = "import stim; h, l = av.stim_matrices(stim.Circuit.from_file('memory.stim'))"
    call = "av.null_weight(h, observables=l)"
    yield Case(f"Stim circuit, distance {distance}", "null-weight memory.stim", call, setup)


def _query_sets(inputs: Inputs) -> Iterator[Case]:
    d, n = inputs.size((8, 20), (30, 150))
    setup = inputs.matrix("points", inputs.random.integers(2, size=(n, d)))
    command = f"identifies points.txt -d {d} --degree 2 --sparsity 2"
    call = f"av.identifies(av.Family({d}, degree=2, sparsity=2), points)"
    yield Case(f"identifies, d = {d}", command, call, setup)

    for d, errors in inputs.size([(6, 0), (4, 1)], [(14, 0), (7, 1)]):
        command = f"min-queries -d {d} --degree 2 --sparsity 1 --errors {errors}"
        call = f"av.min_queries(av.Family({d}, degree=2, sparsity=1), errors={errors})"
        yield Case(f"min-queries{' --errors 1' * errors}, d = {d}", command, call)

    d, terms = inputs.size((4, 4), (5, 8))
    command = f"min-queries --adaptive -d {d} --sparsity {terms} --method search"
    call = f"av.min_queries(av.Family({d}, sparsity={terms}), adaptive=True, method='search')"
    yield Case(f"min-queries --adaptive, d = {d}, sparsity {terms}", command, call)

    members, queries = inputs.size((20, 15), (200, 60))
    answers = inputs.random.integers(4, size=(members, queries))
    lines = [",".join(["member", *(f"q{j}" for j in range(queries))])]
    lines += [",".join([f"m{i}", *map(str, row)]) for i, row in enumerate(answers)]
    (inputs.folder / "table.csv").write_text("\n".join(lines))
    setup = "table = av.read_table('table.csv')"
    for adaptive in False, True:
        flag = " --adaptive" * adaptive
        command = f"min-queries --table table.csv{flag}"
        call = f"av.min_queries(table, adaptive={adaptive})"
        yield Case(f"min-queries --table{flag}, {members} × {queries}", command, call, setup)


def _functions(inputs: Inputs) -> Iterator[Case]:
    d, n = inputs.size((10, 18), (100, 198))
    rows = inputs.random.integers(2, size=(n, d))
    sets = sorted({tuple(np.flatnonzero(row).tolist()) for row in rows if row.any()})
    (inputs.folder / "sets.txt").write_text("".join(" ".join(map(str, s)) + "\n" for s in sets))
    command, call = f"odd-cover sets.txt -d {d}", f"av.odd_cover(sets, d={d})"
    yield Case(f"odd-cover, d = {d}", command, call, f"sets = {sets}")

    d = inputs.size(4, 7)
    call = f"av.search_function({d}, degree=2, weight=(1, {2 ** (d - 2) - 1}))"
    yield Case(f"search_function, d = {d}", None, call)

    d = inputs.size(8, 20)
    setup = inputs.matrix("values", inputs.random.integers(2, size=(1, 2**d)))
    call = "av.Polynomial.from_truth_table(values[0])"
    yield Case(f"anf, d = {d}", "anf values.txt --json", call, setup)


def _learners(inputs: Inputs) -> Iterator[Case]:
    d, terms = inputs.size((20, 7), (64, 15))
    flags, family = f"-d {d} --sparsity {terms}", f"av.Family({d}, sparsity={terms})"
    yield Case(f"plan, d = {d}", f"plan {flags}", f"av.plan({family})")
    secret, points = inputs.polynomial(d, terms, d // 2), ball(d, terms.bit_length())
    inputs.sheet("answers", points, secret(points))
    setup = f"secret = av.Polynomial({d}, {secret.monomials})"
    command = f"learn answers.csv {flags}"
    yield Case(f"learn, {len(points):,} answers", command, f"av.learn(secret, {family})", setup)

    d, n = inputs.size((10, 1000), (30, 100_000))
    points = inputs.random.integers(2, size=(n, d), dtype=np.uint8)
    setup = inputs.sheet("noisy", points, inputs.polynomial(d, d, 2)(points) ^ (np.arange(n) < 1))
    command = f"learn noisy.csv -d {d} --degree 2 --errors 1"
    call = f"av.fit(av.Family({d}, degree=2), points, answers, errors=1)"
    yield Case(f"fit, {n:,} answers, one wrong", command, call, setup)

    d = inputs.size(100, 1000)
    command = f"learn --run 'cut -d, -f8' -d {d} --degree 3 --sparsity 5 --adaptive"
    command += " --journal out/journal.csv"
    setup = f"secret = av.Polynomial({d}, [[7]])"
    call = f"av.learn(secret, av.Family({d}, degree=3, sparsity=5), adaptive=True)"
    yield Case(f"learn --run --adaptive --journal, d = {d}", command, call, setup)

    d = inputs.size(3, 30)
    command = f"test-learner anova_verify:learn -d {d} --sparsity 3"
    setup = "from anova_verify.testing import assert_learns"
    call = f"assert_learns(av.learn, av.Family({d}, sparsity=3))"
    yield Case(f"test-learner, d = {d}", command, call, setup)


def _regression(inputs: Inputs) -> Iterator[Case]:
    d, n = inputs.size((10, 1000), (50, 100_000))
    points = inputs.random.random((n, d))
    answers = np.sin(6 * points[:, 0]) + points[:, 1] * points[:, 2]
    setup = inputs.sheet("runs", points, answers + inputs.random.normal(0, 0.1, n), "%.6f")
    oracle = "lambda x: np.sin(6 * x[:, 0]) + x[:, 1] * x[:, 2]"
    for adaptive in False, True:
        call = f"av.learn_real({oracle}, {d}, 2, 8, adaptive={adaptive})(points)"
        yield Case(f"learn_real{', adaptive' * adaptive}, d = {d}", None, call, setup)
    call = "av.LatticeRegressor().fit(points, answers).predict(points)"
    yield Case(f"LatticeRegressor, {n:,} × {d}", None, call, setup)
    call = "av.AnovaRegressor().fit(points, answers).model_.sobol()"
    yield Case(f"anova, {n:,} × {d}", "anova runs.csv --target answer", call, setup)


def _claims(inputs: Inputs) -> Iterator[Case]:
    if inputs.large:
        yield Case("audit, every claim", "audit", "av.audit()")
    else:
        yield Case("audit, one claim", "audit theorem-2", "av.audit('theorem-2')")
