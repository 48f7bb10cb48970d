"""`anova-verify anova`: the Sobol indices and the plots of a spreadsheet's column."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from anova_verify.cli.options import DEFAULT_OUT, Header, Json
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import say_json
from anova_verify.model.errors import integer

if TYPE_CHECKING:
    from anova_verify.formats.samples import Samples
    from anova_verify.learners.real.anova_model import AnovaModel
    from anova_verify.learners.real.inputs import Integers

# Beyond this ratio of two variances that independent columns would make equal, the user is told.
DEPENDENT = 1.25


def command(
    file: Annotated[Path, argument("A spreadsheet with a row for each sample.")],
    target: Annotated[
        str, option("The column to explain: a name, or a number from 1.", metavar="COLUMN")
    ],
    order: Annotated[int, option("The most columns in one interaction.", metavar="K")] = 2,
    categorical: Annotated[
        Sequence[str],
        option("Take this column's numbers as categories. Repeatable.", metavar="COLUMN"),
    ] = (),
    ignore: Annotated[
        Sequence[str], option("Leave this column out. Repeatable.", metavar="COLUMN")
    ] = (),
    out: Annotated[Path, option("Write the page and the model here.", metavar="DIR")] = DEFAULT_OUT,
    header: Header = None,
    as_json: Json = False,
) -> None:
    """Which columns of a spreadsheet drive a target: Sobol indices, and a page of plots.

    Example: anova-verify anova houses.csv --target price --ignore id
    """
    import numpy as np

    from anova_verify.formats.samples import read_samples
    from anova_verify.formats.source import Source

    integer("--order", order, 1)
    source = Source(file, header)
    samples = read_samples(source, target, categorical, ignore)
    n = len(samples.target)
    held, rest = np.split(np.random.default_rng(0).permutation(n), [n // 4])
    table = np.array(samples.columns).T
    misses = _fit(samples, rest, order)(table[held]) - samples.target[held]
    spread = samples.target[held].var()
    score = float(1 - np.mean(misses**2) / spread) if np.ptp(samples.target[held]) else None
    model = _fit(samples, np.arange(n), order)
    sobol = model.sobol()
    shown = "undefined for a constant target" if score is None else f"{score:.3f}"
    facts = [f"Held-out R²: {shown}, on {len(held):,} of {n:,} rows. The indices use all rows."]
    if score is not None and score <= 0:
        facts.append("The model predicts no better than the mean, so its indices mean nothing.")
    on_rows = float(model(table).var())
    if sobol.sets and not on_rows / DEPENDENT <= sobol.variance <= on_rows * DEPENDENT:
        facts.append(
            "The columns depend on each other, so one may take another's share. Predictions vary "
            f"{on_rows / sobol.variance:.2g} times as much on the rows as for independent columns."
        )
    stem = "input" if str(file) == "-" else file.stem
    paths = _write(model, samples.target_name, [f"From {source}.", *facts], out, stem)
    if not as_json:
        print(*facts, sobol.table(20), *(f"{k}: {path}" for k, path in paths.items()), sep="\n")
        return
    sets = [{"variables": [model.names[i] for i in k], "share": v} for k, v in sobol.sets.items()]
    indices = {"names": model.names, "first": sobol.first, "total": sobol.total, "sets": sets}
    say_json({"target": samples.target_name, "rows": n, "held_out_r2": score, **indices, **paths})


def _fit(samples: Samples, rows: Integers, order: int) -> AnovaModel:
    import numpy as np

    from anova_verify.learners.real.from_samples import fit_model

    columns = [column[rows] for column in samples.columns]
    return fit_model(columns, samples.target[rows], np.ones(len(rows)), order, samples.names)


def _write(
    model: AnovaModel, target: str, facts: list[str], out: Path, stem: str
) -> dict[str, Path]:
    from anova_verify.formats.anova_page import page
    from anova_verify.formats.output import free_name, write
    from anova_verify.learners.real import model_file

    name = "".join(c if c.isalnum() else "-" for c in f"{stem[:40]}-{target[:40]}")
    # `check` takes each .json file in this folder for a certificate.
    return {
        "page": write(free_name(out / f"{name}.html"), page(model, target, facts)),
        "model": write(free_name(out / f"{name}.anova"), model_file.text(vars(model))),
    }
