"""`anova-verify odd-cover`."""

from pathlib import Path
from typing import Annotated

from anova_verify.cli.options import D, FirstVariable, Header, Json, Search
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import finish, show, verdict_of
from anova_verify.model.errors import InputError


def command(
    *,
    d: D,
    file: Annotated[Path | None, argument("Distinct sets, one a line.")] = None,
    sets: Annotated[
        int | None, option("Instead of a file: the worst case over 1 to L sets.", metavar="L")
    ] = None,
    method: Annotated[str | None, option("With --sets: auto or sat.", metavar="NAME")] = None,
    search: Search,
    header: Header = None,
    first_variable: FirstVariable = None,
    as_json: Json = False,
) -> None:
    """The largest set that contains an odd number of given sets, or its worst case.

    Example: anova-verify odd-cover -d 6 --sets 4
    """
    from anova_verify.formats.lists import read_sets
    from anova_verify.formats.source import Source
    from anova_verify.search.odd_cover import odd_cover, worst_odd_cover

    with search.running():
        if file is None and sets is not None:
            answer = worst_odd_cover(d, sets, method or "auto")
        elif file is not None and sets is None and method is None:
            source = Source(file, header, first_variable=first_variable)
            answer = odd_cover(read_sets(source, d, distinct=True), d)
        else:
            raise InputError("give either a FILE of sets, or --sets L with an optional --method")
        show(answer, as_json)
    finish([verdict_of(answer)])
