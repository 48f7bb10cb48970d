"""`anova-verify css-distance`."""

from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli import common, light_vectors


def command(
    hx: Annotated[Path, typer.Argument(help="The X checks: a row each, and a column a qubit.")],
    hz: Annotated[Path, typer.Argument(help="The Z checks.")],
    method: Annotated[
        str, typer.Option(help="auto, information-sets, column-sums, clusters or sat.")
    ] = "auto",
    at_least: light_vectors.AtLeast = None,
    witness: light_vectors.Witness = None,
    out: common.Out = None,
    time_limit: common.TimeLimit = None,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    header: common.Header = None,
    transpose: common.Transpose = None,
    first_variable: common.FirstVariable = None,
    as_json: common.Json = False,
) -> None:
    """The distance of a quantum CSS code: the least weight of a logical operator."""
    from anova_verify.formats.matrices import read_matrix
    from anova_verify.formats.source import Source
    from anova_verify.search.null_weight.public import css_distance, sizes

    with common.searching(out, time_limit, jobs, scheduler):
        x, z = (read_matrix(Source(path, header, transpose)) for path in (hx, hz))
        light_vectors.require_same_width(hx, x, hz, z)
        length = x.shape[1]
        start = light_vectors.read_witness(witness, length, first_variable)
        ranks = [sizes(checks, False)["rank"] for checks in (x, z)]
        answer = css_distance(x, z, method, at_least, witness=start)
        light_vectors.show(
            answer,
            at_least,
            as_json,
            side=answer.side,
            length=length,
            dimension=None if None in ranks else length - sum(ranks),
        )
    light_vectors.finish(answer, at_least)
