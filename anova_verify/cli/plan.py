"""`anova-verify plan`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli import asking, common, table_asking
from anova_verify.cli.asking import CertificateFile, Errors, chosen
from anova_verify.cli.common import Degree, Graph, Json, Monomials, OptionalD, Sparsity


def command(
    d: OptionalD = None,
    degree: Degree = None,
    sparsity: Sparsity = None,
    graph: Graph = None,
    monomials: Monomials = None,
    table: common.TableFile = None,
    errors: Errors = None,
    noise: asking.Noise = 0,
    adaptive: asking.Adaptive = False,
    seed: asking.Seed = 0,
    certificate: CertificateFile = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file. Default: standard output.")
    ] = None,
    header: common.Header = None,
    transpose: common.Transpose = None,
    labels: common.Labels = None,
    first_variable: common.FirstVariable = None,
    as_json: Json = False,
) -> None:
    """A CSV of queries that identify a family, with an empty column for the answers."""
    from anova_verify.formats.plans import plan_rows, plan_text, write_plan
    from anova_verify.formats.rounds import first_round
    from anova_verify.formats.source import Source
    from anova_verify.model.bits import to_strings

    if table is not None:
        table_asking.refuse(d, degree, sparsity, graph, monomials, noise or None)
        rows = table_asking.chosen(
            Source(table, header, transpose), labels, certificate, errors, adaptive
        )
        return table_asking.plan(rows, out, as_json)
    restrictions = degree, sparsity, graph, monomials
    files = header, first_variable
    job = chosen(
        d,
        restrictions,
        certificate,
        files,
        errors=errors,
        noise=noise,
        adaptive=adaptive,
        seed=seed,
    )
    family, points = job.family, job.points
    if points is None:
        points = (
            first_round(job.learn, family.d) if adaptive else plan_rows(family, job.errors, noise)
        )
    if out is not None:
        write_plan(out, plan_text(points))
    if as_json:
        where = {"path": str(out)} if out else {"points": to_strings(points)}
        print(json.dumps({"d": family.d, "queries": len(points), **where}))
    elif out is not None:
        print(f"wrote {len(points):,} {'query' if len(points) == 1 else 'queries'} to {out}")
        if adaptive:
            print("  fill them in; `learn` with the same options then adds the next round")
    else:
        sys.stdout.writelines(plan_text(points))
    return None
