"""`anova-verify learn`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from anova_verify.cli import common
from anova_verify.cli.common import Degree, Graph, Json, Monomials, Sparsity
from anova_verify.cli.plan import CertificateFile, Errors, OptionalD, chosen
from anova_verify.model.errors import NoFitError, Unfinished

KEYS = "polynomial", "monomials", "degree", "sparsity", "unique", "other", "wrong_lines", "reason"


def command(
    file: Annotated[Path, typer.Argument(help="A filled-in plan, or any points with answers.")],
    d: OptionalD = None,
    degree: Degree = None,
    sparsity: Sparsity = None,
    graph: Graph = None,
    monomials: Monomials = None,
    errors: Errors = None,
    certificate: CertificateFile = None,
    time_limit: common.TimeLimit = None,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    header: common.Header = None,
    transpose: common.Transpose = None,
    answer: common.AnswerColumn = None,
    first_variable: common.FirstVariable = None,
    as_json: Json = False,
) -> None:
    """The polynomial behind a table of answers, and whether it is the only one."""
    from anova_verify.formats.learning import learn_sheet
    from anova_verify.formats.plans import read_sheet
    from anova_verify.formats.source import Source, named
    from anova_verify.runtime.run import running

    with running(time_limit=time_limit, jobs=jobs, scheduler=scheduler):
        family, errors, points = chosen(
            d, (degree, sparsity, graph, monomials), errors, certificate, header, first_variable
        )
        first = common.shared_first(first_variable, graph, monomials)
        source = Source(file, header, transpose, answer, first)
        try:
            found = learn_sheet(read_sheet(source, family.d), family, errors, points)
        except (NoFitError, Unfinished) as stop:
            if as_json:
                print(json.dumps(dict.fromkeys(KEYS) | {"reason": str(stop)}))
            raise
    f = found.polynomial
    if as_json:
        values = (
            str(f),
            f,
            f.degree,
            f.sparsity,
            found.unique,
            found.other,
            found.wrong,
            found.reason,
        )
        print(json.dumps(dict(zip(KEYS, values, strict=True)), default=common.plain))
    else:
        verdicts = {
            True: f"the only fit among the {family}",
            False: f"not the only fit: the answers also fit {found.other}",
            None: f"unknown whether it is the only fit: {found.reason}",
        }
        print(f"{f}\n  {verdicts[found.unique]}")
        if found.wrong:
            print(f"  corrected the answer on {named('line', found.wrong)}")
    if not found.unique:
        raise typer.Exit(common.FAILED if found.other else common.UNKNOWN)
