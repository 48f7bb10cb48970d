"""`anova-verify test-learner`."""

import shlex
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

from anova_verify.cli import options
from anova_verify.cli.options import Files, Json, Problem
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import finish, say, say_json
from anova_verify.model.errors import InputError


def command(
    learner: Annotated[
        str,
        argument(
            "A function of (oracle, family). MODULE may be the path of a .py file.",
            "MODULE:FUNCTION",
        ),
    ],
    d: options.D,
    degree: options.Degree = None,
    sparsity: options.Sparsity = None,
    graph: options.Graph = None,
    monomials: options.Monomials = None,
    max_queries: Annotated[
        int | None,
        option(
            "The most queries on one target. Default: the optimum if it is found at once, "
            "or else what `learn` needs.",
            metavar="N",
        ),
    ] = None,
    adaptive: Annotated[
        bool, option("Its queries may depend on earlier answers.", "--adaptive")
    ] = False,
    samples: Annotated[
        int | None,
        option("Try N random members. Default: all of up to 65,536, or else 100.", metavar="N"),
    ] = None,
    seed: Annotated[
        int, option("Draws the sample, and the learner's random numbers.", metavar="N")
    ] = 0,
    time_limit: Annotated[
        float,
        option("For a solver to seek two members that the queries confuse.", metavar="SECONDS"),
    ] = 10,
    timeout: Annotated[float, option("For the learner, on one target.", metavar="SECONDS")] = 15,
    isolate: Annotated[
        bool,
        option(
            "Run it in a process of its own. A debugger needs --no-isolate.",
            "--isolate/--no-isolate",
        ),
    ] = True,
    target: Annotated[str | None, option("Replay this one member.", metavar="POLYNOMIAL")] = None,
    header: options.Header = None,
    first_variable: options.FirstVariable = None,
    as_json: Json = False,
) -> None:
    """Test a learner of your own: is it right, and within its bound on queries?

    Example: anova-verify test-learner mine.py:learn -d 4 --sparsity 2
    """
    from anova_verify.runtime.run import running
    from anova_verify.testing import examine

    files = Files(header, first_variable=first_variable)
    family = Problem(d, degree, sparsity, graph, monomials, files=files).family()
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
        words = ["anova-verify", "test-learner", learner, *["--adaptive"] * adaptive]
        words += [] if header is None else ["--header" if header else "--no-header"]
        given = {"-d": d, "--degree": degree, "--sparsity": sparsity, "--graph": graph}
        given |= {"--monomials": monomials, "--first-variable": first_variable}
        for flag, value in given.items():
            words += [] if value is None else [flag, str(value)]
        for key, value in report.failure.settings.items():
            words += [] if key == "adaptive" else [f"--{key.replace('_', '-')}", str(value)]
        report = replace(report, failure=replace(report.failure, replay=shlex.join(words)))
    if as_json:
        fields = {"verdict": report.verdict, "failure_rate": report.failure_rate} | vars(report)
        fields["counterexample"] = fields.pop("failure") and vars(report.failure)
        say_json(fields)
    else:
        say(str(report))
    finish([report.failure is None])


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
