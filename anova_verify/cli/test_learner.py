"""`anova-verify test-learner`."""

import json
import shlex
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from anova_verify.cli.common import (
    FAILED,
    D,
    Degree,
    Graph,
    Json,
    Monomials,
    Sparsity,
    family_from,
    plain,
    say,
)
from anova_verify.model.errors import InputError


def command(
    learner: Annotated[
        str,
        typer.Argument(
            metavar="MODULE:FUNCTION",
            help="A function of (oracle, family). MODULE may be the path of a .py file.",
        ),
    ],
    d: D,
    degree: Degree = None,
    sparsity: Sparsity = None,
    graph: Graph = None,
    monomials: Monomials = None,
    max_queries: Annotated[
        int | None, typer.Option(metavar="N", help="Its bound. Default: the optimum, or ours.")
    ] = None,
    adaptive: Annotated[
        bool, typer.Option("--adaptive", help="Its queries may depend on earlier answers.")
    ] = False,
    samples: Annotated[
        int | None,
        typer.Option(metavar="N", help="Random members. Default: all of up to 65,536, else 100."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the sample, and the learner.")] = 0,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="For the solver to find agreeing members.")
    ] = 10,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="For the learner, on one target.")
    ] = 15,
    isolate: Annotated[
        bool, typer.Option(help="Run it in a process of its own. A debugger needs --no-isolate.")
    ] = True,
    target: Annotated[
        str | None, typer.Option(metavar="POLYNOMIAL", help="Replay this one member.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Is this learner right, and within its bound?"""
    from anova_verify.runtime.run import running
    from anova_verify.testing import examine

    family = family_from(d, degree, sparsity, graph, monomials)
    # Whatever the learner prints must stay out of the JSON.
    with redirect_stdout(sys.stderr), running():
        report = examine(
            _load(learner),
            family,
            max_queries,
            adaptive=adaptive,
            samples=samples,
            seed=seed,
            time_limit=time_limit,
            timeout=timeout,
            isolate=isolate,
            target=target,
        )
    if report.failure is not None:
        options = {"-d": d, "--degree": degree, "--sparsity": sparsity, "--graph": graph}
        words = ["anova-verify", "test-learner", learner, *["--adaptive"] * adaptive]
        for flag, value in (options | {"--monomials": monomials}).items():
            words += [] if value is None else [flag, str(value)]
        for key, value in report.failure.settings.items():
            words += [] if key == "adaptive" else [f"--{key.replace('_', '-')}", str(value)]
        report = replace(report, failure=replace(report.failure, replay=shlex.join(words)))
    if as_json:
        fields = {"verdict": report.verdict, "failure_rate": report.failure_rate} | vars(report)
        fields["counterexample"] = fields.pop("failure") and vars(report.failure)
        say(json.dumps(fields, default=plain))
    else:
        say(str(report))
    if report.failure is not None:
        raise typer.Exit(FAILED)


def _load(name: str) -> Any:
    """Import as `python -m` would, from the working folder or from the folder of a .py file."""
    module, _, function = name.rpartition(":")
    if not (module and function):
        raise InputError(f"the learner must be given as MODULE:FUNCTION, not {name!r}")
    folder = Path.cwd()
    if module.endswith(".py"):
        folder, module = Path(module).resolve().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    try:
        return resolve_name(f"{module}:{function}")
    except (Exception, SystemExit) as error:
        cause = "".join(traceback.format_exception_only(error)).strip()
        raise InputError(f"cannot load {name}: {cause}") from None
