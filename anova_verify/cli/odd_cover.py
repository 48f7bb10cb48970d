"""`anova-verify odd-cover`."""

from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli.common import (
    D,
    FirstVariable,
    Header,
    Jobs,
    Json,
    Out,
    Scheduler,
    TimeLimit,
    finish,
    searching,
    show,
)


def command(
    d: D,
    file: Annotated[Path | None, typer.Argument(help="Distinct sets, one a line.")] = None,
    sets: Annotated[
        int | None, typer.Option(metavar="L", help="The worst case over 1 to L sets, not a file.")
    ] = None,
    method: Annotated[str | None, typer.Option(help="With --sets: auto or sat.")] = None,
    out: Out = None,
    time_limit: TimeLimit = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    header: Header = None,
    first_variable: FirstVariable = None,
    as_json: Json = False,
) -> None:
    """The largest set that covers an odd number of given sets, or its worst case."""
    from anova_verify.formats.lists import read_sets
    from anova_verify.formats.source import Source
    from anova_verify.model.bits import MAX_D
    from anova_verify.model.errors import InputError, integer
    from anova_verify.search.odd_cover import odd_cover, worst_odd_cover

    with searching(out, time_limit, jobs, scheduler):
        if file is None and sets is not None:
            answer = worst_odd_cover(d, sets, method or "auto")
        elif file is not None and sets is None and method is None:
            source = Source(file, header, first_variable=first_variable)
            answer = odd_cover(read_sets(source, integer("d", d, 1, MAX_D), distinct=True), d)
        else:
            raise InputError("give either a FILE of sets, or --sets L with an optional --method")
        show(answer, as_json)
    finish([answer])
