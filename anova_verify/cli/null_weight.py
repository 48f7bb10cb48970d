"""`anova-verify null-weight`."""

from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli import common
from anova_verify.cli.common import Jobs, Json, Out, Scheduler, TimeLimit, finish, searching, show

VERDICTS = {
    True: "it is true that the weight is at least {}",
    False: "it is FALSE that the weight is at least {}: the witness is lighter",
    None: "it is unknown whether the weight is at least {}",
}


def command(
    file: Annotated[
        Path | None, typer.Argument(help="A matrix: rows of bits, alist, Matrix Market and more.")
    ] = None,
    generator: Annotated[
        bool | None,
        typer.Option("--generator/--no-generator", help="Search the row space, or the null space."),
    ] = None,
    d: Annotated[
        int | None, typer.Option("-d", metavar="D", help="With --ball: the number of variables.")
    ] = None,
    ball: Annotated[
        int | None,
        typer.Option(metavar="K", help="The thesis's matrix for the points with at most K zeros."),
    ] = None,
    method: Annotated[
        str,
        typer.Option(
            help="auto or sat; for a file also information-sets, column-sums or clusters."
        ),
    ] = "auto",
    at_least: Annotated[
        int | None,
        typer.Option(metavar="W", help="Stop at the proof of this bound, or at a lighter vector."),
    ] = None,
    out: Out = None,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    header: common.Header = None,
    transpose: common.Transpose = None,
    as_json: Json = False,
) -> None:
    """The least weight of a nonzero null vector over GF(2): the minimum distance of a code."""
    from anova_verify.model.errors import InputError

    with searching(out, time_limit, jobs, scheduler):
        holds = None
        if file is not None and d is None and ball is None:
            from anova_verify.algebra.arrays import as_matrix
            from anova_verify.formats.matrices import read_matrix
            from anova_verify.formats.source import Source
            from anova_verify.search.null_weight.public import null_weight, sizes

            matrix = as_matrix(read_matrix(Source(file, header, transpose), generator), str(file))
            extra: dict[str, object] = {**sizes(matrix, bool(generator))}
            answer = null_weight(matrix, bool(generator), method, at_least)
            if at_least is not None:
                if answer.status == "impossible" or (answer.lower or 0) >= at_least:
                    holds = True
                elif answer.upper is not None and answer.upper < at_least:
                    holds = False
                extra["at_least"] = holds if as_json else VERDICTS[holds].format(at_least)
            show(answer, as_json, **extra)
        elif file is None and d is not None and ball is not None:
            from anova_verify.search.ball import ball_weight

            if generator or at_least is not None:
                raise InputError("--generator and --at-least need a matrix FILE, not --ball")
            show(answer := ball_weight(d, ball, method), as_json)
        else:
            raise InputError("give either a matrix FILE, or both -d D and --ball K")
    if holds is None:
        finish([answer])
    elif not holds:
        raise typer.Exit(common.FAILED)
