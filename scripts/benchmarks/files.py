"""A large plan through a CSV file, and fits of tables that are no plan."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

import anova_verify as av
from anova_verify.formats.learning import learn_sheet
from anova_verify.formats.plans import plan_text, read_sheet, write_plan
from anova_verify.formats.source import Source
from benchmarks.timing import Row, best_of


def rows(seed: int, long: bool) -> Iterator[Row]:
    random = Random(seed)
    family = av.Family(64, sparsity=15)
    f = av.Polynomial(64, [random.sample(range(64), random.randint(1, 40)) for _ in range(15)])
    points = np.asarray(av.plan(family))
    with TemporaryDirectory() as folder:
        path = Path(folder, "plan.csv")
        case = f"d = 64, sparsity 15, {len(points):,} rows"
        yield Row(
            f"write the plan: {case}",
            best_of(partial(write_plan, path, plan_text(points)), repeat=1),
            cold=True,
        )
        header, *lines = "".join(plan_text(points)).splitlines()
        path.write_text("\n".join([header, *map("{}{}".format, lines, f(points))]))

        def learn() -> None:
            if learn_sheet(read_sheet(Source(path), 64), family, 0).polynomial != f:
                raise RuntimeError("learned the wrong polynomial")

        read = best_of(lambda: read_sheet(Source(path), 64), repeat=2)
        peer = best_of(partial(np.loadtxt, path, np.uint8, delimiter=",", skiprows=1), repeat=2)
        yield Row(f"read: {case}", read, "numpy.loadtxt", peer, seconds_target=1)
        yield Row(f"read and learn: {case}", best_of(learn, repeat=2))
    yield Row(f"identifies: {case}", best_of(partial(av.identifies, family, points), repeat=2))
    yield _fit("degree 2 at d = 64", av.Family(64, degree=2), 100_000, 0, seed)
    yield _fit("degree 2 at d = 10", av.Family(10, degree=2), 300, 10, seed)
    yield _fit("degree 3, 4 terms at d = 20", av.Family(20, degree=3, sparsity=4), 200, 0, seed)


def _fit(name: str, family: av.Family, count: int, errors: int, seed: int) -> Row:
    terms = Random(seed).sample(family.allowed_monomials, min(family.max_terms, 30))
    points = np.random.default_rng(seed).integers(0, 2, (count, family.d))
    answers = av.Polynomial(family.d, terms)(points) ^ (np.arange(count) < errors)
    seconds = best_of(partial(av.fit, family, points, answers, errors))
    return Row(f"fit {name}: {count:,} random points, {errors} wrong", seconds)
