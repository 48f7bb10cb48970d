"""The program `anova-verify`: its commands, and the one place where errors become exit codes."""

import io
import logging
import os
import sys
import traceback
from importlib import import_module
from typing import Annotated

import typer

from anova_verify.cli.options import flattened
from anova_verify.cli.printing import BAD_INPUT, CLOSED_PIPE, FAILED, INTERNAL, INTERRUPTED, UNKNOWN
from anova_verify.model.errors import (
    InputError,
    NoFitError,
    Rejected,
    SolverError,
    Unfinished,
)

COMMANDS = (
    "audit",
    "check",
    "null-weight",
    "css-distance",
    "identifies",
    "min-queries",
    "odd-cover",
    "anf",
    "anova",
    "plan",
    "learn",
    "test-learner",
    "export",
)
EXITS: dict[type[BaseException], tuple[int, str]] = {
    Rejected: (FAILED, "rejected"),
    NoFitError: (FAILED, "no fit"),
    InputError: (BAD_INPUT, "error"),
    OSError: (BAD_INPUT, "error"),
    Unfinished: (UNKNOWN, "unknown"),
    MemoryError: (UNKNOWN, "out of memory"),
    SolverError: (INTERNAL, "internal error"),
}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("anova-verify", version("anova-verify"))
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options that come before a command."""


def build(first_word: str = "") -> typer.Typer:
    """The program. If its first word names a command, it spares itself loading the others."""
    app = typer.Typer(
        help="Certified answers and fast learners for polynomials over GF(2), and for codes.",
        epilog="`anova-verify COMMAND --help` has an example. Exit codes: 0 yes, 1 no, "
        "2 bad input, 3 unknown, 4 internal error.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_options)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        module = import_module(f"anova_verify.cli.{name.replace('-', '_')}")
        app.command(name)(flattened(module.command))
    return app


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        build(*arguments[:1])(arguments, prog_name="anova-verify")
    except SystemExit as stop:
        # typer ends with 1 on a closed pipe, which here would say that an answer is negative.
        return CLOSED_PIPE if isinstance(stop.__context__, BrokenPipeError) else int(stop.code or 0)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        for kind, (code, label) in EXITS.items():
            if isinstance(error, kind):
                print(f"{label}: {error}", file=sys.stderr)
                return code
        traceback.print_exc()
        print("internal error: this is a fault in anova-verify", file=sys.stderr)
        return INTERNAL
    return 0


def main() -> None:
    # Nothing here multiplies floats in bulk, and idle BLAS threads cost start-up time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Dask logs a traceback for each broken connection, and we report that failure in one line.
    warnings = logging.StreamHandler()
    warnings.addFilter(lambda record: record.levelno >= logging.WARNING and not record.exc_info)
    logging.basicConfig(format="warning: %(message)s", handlers=[warnings])
    # A user's names must not end a command whose output has a narrower encoding.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
