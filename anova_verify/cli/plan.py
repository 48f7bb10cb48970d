"""`anova-verify plan`, and the options that it shares with `learn`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anova_verify.cli import common
from anova_verify.cli.common import Degree, Graph, Json, Monomials, Sparsity, family_from

if TYPE_CHECKING:
    from anova_verify.model.bits import Bits
    from anova_verify.model.family import Family

OptionalD = Annotated[
    int | None,
    typer.Option("-d", metavar="D", help="The number of variables.", rich_help_panel="Family"),
]
Errors = Annotated[
    int | None,
    typer.Option(metavar="E", help="Answers that can be wrong. Default: 0, or the certificate's."),
]
CertificateFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Use the family and queries of this certificate."),
]


def chosen(
    d: int | None,
    restrictions: tuple[int | None, int | None, Path | None, Path | None],
    errors: int | None,
    certificate: Path | None,
    header: bool | None,
    first_variable: int | None,
) -> tuple[Family, int, Bits | None]:
    """The family, the wrong answers to allow for, and the certified points if there are any."""
    from anova_verify.model.errors import InputError, integer

    family = None if d is None else family_from(d, *restrictions, header, first_variable)
    if family is not None and certificate is None:
        return family, integer("errors", errors or 0), None
    if certificate is None or (family is None and restrictions != (None,) * 4):
        raise InputError("give a family with -d D, or a --certificate alone")

    from anova_verify.formats.certified import read_certified

    proved = read_certified(certificate)
    if family not in (None, proved.family):
        raise InputError(f"{certificate} is about another family: the {proved.family}")
    if errors is not None:
        integer("errors with this certificate", errors, 0, proved.errors)
    return proved.family, proved.errors if errors is None else errors, proved.points


def command(
    d: OptionalD = None,
    degree: Degree = None,
    sparsity: Sparsity = None,
    graph: Graph = None,
    monomials: Monomials = None,
    errors: Errors = None,
    certificate: CertificateFile = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. Default: standard output.")
    ] = None,
    header: common.Header = None,
    first_variable: common.FirstVariable = None,
    as_json: Json = False,
) -> None:
    """A CSV of queries that identify a family, with an empty column for the answers."""
    from anova_verify.formats.plans import plan_rows, plan_text, write_plan
    from anova_verify.model.bits import to_strings

    restrictions = degree, sparsity, graph, monomials
    family, errors, points = chosen(d, restrictions, errors, certificate, header, first_variable)
    points = plan_rows(family, errors) if points is None else points
    if out is not None:
        write_plan(out, points)
    if as_json:
        where = {"path": str(out)} if out else {"points": to_strings(points)}
        print(json.dumps({"d": family.d, "queries": len(points), **where}))
    elif out is not None:
        print(f"wrote {len(points):,} queries to {out}")
    else:
        sys.stdout.writelines(plan_text(points))
