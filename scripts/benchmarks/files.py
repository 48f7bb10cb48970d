"""Large sheets beside the fastest CSV reader, and fits of tables that are no plan."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

import anova_verify as av
from anova_verify.formats.learning import learn_sheet
from anova_verify.formats.plans import plan_text, read_sheet
from anova_verify.formats.samples import read_samples
from anova_verify.formats.source import Source
from benchmarks.timing import Row, best_of


def rows(seed: int, long: bool) -> Iterator[Row]:
    random = Random(seed)
    family = av.Family(64, sparsity=15)
    f = av.Polynomial(64, [random.sample(range(64), random.randint(1, 40)) for _ in range(15)])
    points = np.asarray(av.plan(family))
    count = f"{len(points):,}"
    with TemporaryDirectory() as folder:
        path = Path(folder, "sheet.csv")
        header, *lines = "".join(plan_text(points)).splitlines()
        path.write_text("\n".join([header, *map("{}{}".format, lines, f(points))]))
        yield _read(f"{count} × 65 bits", path, lambda: read_sheet(Source(path), 64), np.uint8)

        def learn() -> None:
            if learn_sheet(read_sheet(Source(path), 64), family, 0).polynomial != f:
                raise RuntimeError("learned the wrong polynomial")

        yield Row(f"read {count} answers and learn", best_of(learn), seconds_target=1)

        reals = np.random.default_rng(seed).random((100_000, 50))
        header = ",".join(f"x{i}" for i in range(50))
        np.savetxt(path, reals, "%.6f", ",", header=header, comments="")
        yield _read("100,000 × 50 reals", path, lambda: read_samples(Source(path), "x0"), float)
    yield Row(f"identifies, {count} points", best_of(partial(av.identifies, family, points), 2))
    yield _fit("degree 2 at d = 64", av.Family(64, degree=2), 100_000, 0, seed)
    yield _fit("degree 2 at d = 10", av.Family(10, degree=2), 300, 10, seed)
    yield _fit("degree 3, 4 terms at d = 20", av.Family(20, degree=3, sparsity=4), 200, 0, seed)


def _read(name: str, path: Path, read: Callable[[], object], dtype: type) -> Row:
    """By the clock, so polars has every core."""
    peers = {"numpy.loadtxt": partial(np.loadtxt, path, dtype, delimiter=",", skiprows=1)}
    for library in filter(find_spec, ["pandas", "polars"]):
        peers[library] = partial(import_module(library).read_csv, path)
    theirs, peer = min((best_of(reader), peer) for peer, reader in peers.items())
    return Row(f"read {name}", best_of(read), peer, theirs, ratio_target=2)


def _fit(name: str, family: av.Family, count: int, errors: int, seed: int) -> Row:
    terms = Random(seed).sample(family.allowed_monomials, min(family.max_terms, 30))
    points = np.random.default_rng(seed).integers(0, 2, (count, family.d))
    answers = av.Polynomial(family.d, terms)(points) ^ (np.arange(count) < errors)
    seconds = best_of(partial(av.fit, family, points, answers, errors))
    return Row(f"fit {name}: {count:,} random points, {errors} wrong", seconds)
