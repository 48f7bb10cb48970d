"""The program `anova-verify`: its commands, and the one place where errors become exit codes."""

import io
import logging
import os
import sys
import traceback
from importlib import import_module

import click
from click.exceptions import Exit

from anova_verify.cli.parameters import Command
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


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def build(first_word: str = "") -> click.Command:
    """The program. If its first word names a command, it spares itself loading the others."""
    program = _InOrder(
        help="Certified answers and fast learners for polynomials over GF(2), and for codes.",
        epilog="`anova-verify COMMAND --help` has an example. Exit codes: 0 yes, 1 no, "
        "2 bad input, 3 unknown, 4 internal error.",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        module = import_module(f"anova_verify.cli.{name.replace('-', '_')}")
        program.add_command(Command(name, module.command))
    version = click.version_option(package_name="anova-verify", message="%(prog)s %(version)s")
    return version(program)


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit code."""
    try:
        program = build(*arguments[:1])
        with program.make_context("anova-verify", list(arguments)) as context:
            program.invoke(context)
        sys.stdout.flush()
    except Exit as stop:
        return stop.exit_code
    except click.ClickException as misuse:
        misuse.show()
        return BAD_INPUT
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return CLOSED_PIPE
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
