"""`anova-verify null-weight`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from anova_verify.cli import light_vectors
from anova_verify.cli.options import Files, Json, Search
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import finish
from anova_verify.model.errors import InputError

if TYPE_CHECKING:
    from anova_verify.formats.error_models import ErrorModel


def _variant(help: str) -> Any:
    return option(help, metavar="FILE", panel="Which vectors count")


def command(
    *,
    file: Annotated[
        Path | None,
        argument("A matrix H: rows of bits, alist, Matrix Market and more. Or a Stim file."),
    ] = None,
    generator: Annotated[
        bool | None,
        option("Do the rows generate the code, or check it?", "--generator/--no-generator"),
    ] = None,
    outside: Annotated[Path | None, _variant("Those outside this matrix's row space.")] = None,
    observables: Annotated[Path | None, _variant("Those x with Lx != 0, for this L.")] = None,
    syndrome: Annotated[Path | None, _variant("Those x with Hx = s, for this s.")] = None,
    coset: Annotated[
        Path | None, _variant("With --generator: this vector plus any sum of rows.")
    ] = None,
    d: Annotated[
        int | None, option("With --ball: the number of variables.", "-d", metavar="D")
    ] = None,
    ball: Annotated[
        int | None,
        option(
            "Instead of a file: the thesis's matrix of the points with at most K zeros.",
            metavar="K",
        ),
    ] = None,
    method: Annotated[
        str,
        option(
            "auto or sat; for a file also information-sets, column-sums or clusters.",
            metavar="NAME",
        ),
    ] = "auto",
    at_least: light_vectors.AtLeast = None,
    count: Annotated[
        bool, option("Also certify how many vectors are lightest.", "--count")
    ] = False,
    witness: light_vectors.Witness = None,
    search: Search,
    files: Files,
    as_json: Json = False,
) -> None:
    """The least weight of a nonzero null vector over GF(2): the minimum distance of a code.

    Example: anova-verify null-weight checks.alist --time-limit 60
    """
    named = {"outside": outside, "observables": observables, "syndrome": syndrome, "coset": coset}
    variants = {name: path for name, path in named.items() if path is not None}
    if len(variants) > 1:
        raise InputError(f"give only one of --{' and --'.join(variants)}")
    file = file or observables
    with search.running():
        extra: dict[str, Any] = {}
        if file is not None and d is None and ball is None:
            from anova_verify.search.null_weight.public import null_weight, sizes

            matrix, keywords, model = _read(file, files, generator, variants)
            start = light_vectors.read_witness(witness, matrix.shape[1], files)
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
    finish([light_vectors.verdict(answer, at_least)])


def _read(
    file: Path, files: Files, generator: bool | None, variants: dict[str, Path]
) -> tuple[Any, dict[str, Any], ErrorModel | None]:
    """The matrix, the library's keyword for the variant, and the model if the file is Stim's."""
    from anova_verify.formats.error_models import is_stim, read_error_model
    from anova_verify.formats.matrices import read_matrix
    from anova_verify.formats.source import Source
    from anova_verify.formats.vectors import read_vector

    source = files.source(file)
    if is_stim(source):
        if generator or variants not in ({}, {"observables": file}):
            flag = "generator" if generator else next(iter(variants))
            raise source.error(f"a Stim file gives checks and observables, so leave out --{flag}")
        model = read_error_model(source)
        return model.detectors, {"observables": model.observables}, model
    if variants.get("observables") == file:
        raise InputError("give the matrix FILE, and its observables in another file")
    matrix, keywords = read_matrix(source, generator=generator), {}
    for name, path in variants.items():
        if name == "syndrome":
            keywords[name] = read_vector(Source(path), matrix.shape[0], f"row of {source}")
        elif name == "coset":
            keywords[name] = read_vector(Source(path), matrix.shape[1], f"column of {source}")
        elif is_stim(other := files.source(path)):
            raise other.error("a Stim file gives both matrices, so give it alone")
        else:
            keywords[name] = read_matrix(other, generator=False)
            light_vectors.require_same_width(file, matrix, path, keywords[name])
    return matrix, keywords, None
