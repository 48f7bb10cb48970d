"""`anova-verify null-weight`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from anova_verify.cli import common, light_vectors
from anova_verify.model.errors import InputError

if TYPE_CHECKING:
    from anova_verify.formats.error_models import ErrorModel
    from anova_verify.formats.source import Source


def _variant(help: str) -> Any:
    return typer.Option(metavar="FILE", help=help, rich_help_panel="Which vectors count")


def command(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="A matrix: rows of bits, alist, Matrix Market and more. Or a Stim file."
        ),
    ] = None,
    generator: Annotated[
        bool | None,
        typer.Option("--generator/--no-generator", help="Search the row space, or the null space."),
    ] = None,
    outside: Annotated[Path | None, _variant("Those outside this matrix's row space.")] = None,
    observables: Annotated[Path | None, _variant("Those x with Lx != 0, for this L.")] = None,
    syndrome: Annotated[Path | None, _variant("Those x with Hx = s, for this s.")] = None,
    coset: Annotated[
        Path | None, _variant("With --generator: this vector plus any sum of rows.")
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
    at_least: light_vectors.AtLeast = None,
    count: Annotated[
        bool, typer.Option("--count", help="Also certify how many vectors are lightest.")
    ] = False,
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
    """The least weight of a nonzero null vector over GF(2): the minimum distance of a code."""
    named = {"outside": outside, "observables": observables, "syndrome": syndrome, "coset": coset}
    variants = {name: path for name, path in named.items() if path is not None}
    if len(variants) > 1:
        raise InputError(f"give only one of --{' and --'.join(variants)}")
    file = file or observables
    with common.searching(out, time_limit, jobs, scheduler):
        extra: dict[str, Any] = {}
        if file is not None and d is None and ball is None:
            from anova_verify.formats.source import Source
            from anova_verify.search.null_weight.public import null_weight, sizes

            matrix, keywords, model = _read(Source(file, header, transpose), generator, variants)
            start = light_vectors.read_witness(witness, matrix.shape[1], first_variable)
            extra |= sizes(matrix, bool(generator))
            answer = null_weight(
                matrix, bool(generator), method, at_least, count=count, witness=start, **keywords
            )
            if count:
                extra["count"] = answer.count
            if model:
                extra["errors"] = answer.witness and list(map(model.symptoms, answer.witness))
        elif file is None and d is not None and ball is not None:
            from anova_verify.search.ball import ball_weight

            flags = {"generator": generator, "at-least": at_least is not None, "count": count}
            for flag, given in (flags | variants | {"witness": witness}).items():
                if given:
                    raise InputError(f"--{flag} needs a matrix FILE, not --ball")
            answer = ball_weight(d, ball, method)
        else:
            raise InputError("give either a matrix FILE, or both -d D and --ball K")
        light_vectors.show(answer, at_least, as_json, **extra)
    light_vectors.finish(answer, at_least)


def _read(
    source: Source, generator: bool | None, variants: dict[str, Path]
) -> tuple[Any, dict[str, Any], ErrorModel | None]:
    """The matrix, the library's keyword for the variant, and the model if the file is Stim's."""
    from anova_verify.formats.error_models import is_stim, read_error_model
    from anova_verify.formats.matrices import read_matrix
    from anova_verify.formats.source import Source
    from anova_verify.formats.vectors import read_vector

    if is_stim(source):
        if generator or variants not in ({}, {"observables": source.path}):
            flag = "generator" if generator else next(iter(variants))
            raise source.error(f"a Stim file gives checks and observables, so leave out --{flag}")
        model = read_error_model(source)
        return model.detectors, {"observables": model.observables}, model
    if variants.get("observables") == source.path:
        raise InputError("give the matrix FILE, and its observables in another file")
    matrix, keywords = read_matrix(source, generator), {}
    for name, path in variants.items():
        if name == "syndrome":
            keywords[name] = read_vector(Source(path), matrix.shape[0], f"row of {source}")
        elif name == "coset":
            keywords[name] = read_vector(Source(path), matrix.shape[1], f"column of {source}")
        elif is_stim(other := Source(path, source.header, source.transpose)):
            raise other.error("a Stim file gives both matrices, so give it alone")
        else:
            keywords[name] = read_matrix(other)
            light_vectors.require_same_width(Path(source.path), matrix, path, keywords[name])
    return matrix, keywords, None
