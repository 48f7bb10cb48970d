"""What `learn` and `plan` ask: the options, and the learner that they describe."""

from __future__ import annotations

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, Unpack

import typer

from anova_verify.cli.common import UNKNOWN, family_from, say
from anova_verify.model.errors import InputError, NoFitError, integer, many

if TYPE_CHECKING:
    from anova_verify.algebra.polynomial import Polynomial
    from anova_verify.learners.boolean.certified_tree import TreeLearner
    from anova_verify.learners.oracle import Asking, Oracle
    from anova_verify.model.bits import Bits
    from anova_verify.model.family import Family


def _option(panel: str, help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel)


Errors = Annotated[
    int | None,
    typer.Option(metavar="E", help="Answers that can be wrong. Default: 0, or the certificate's."),
]
Noise = Annotated[
    float, typer.Option(metavar="P", help="The probability that each answer is wrong.")
]
CertificateFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Use the family and queries of this certificate."),
]
Adaptive = Annotated[
    bool, typer.Option("--adaptive", help="Ask in rounds, each chosen by the earlier answers.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="For the learner's random points.")]
Run = Annotated[
    str | None,
    _option("Program", "Ask this program: points in, answers out.", "--run", metavar="COMMAND"),
]
JournalFile = Annotated[
    Path | None, _option("Program", "Keep its answers here, and resume.", metavar="FILE")
]
BatchSize = Annotated[
    int | None, _option("Program", "Points for each start. Default: a second's.", metavar="N")
]
Workers = Annotated[int, _option("Program", "How many copies run at once.", metavar="N")]


@dataclass(frozen=True)
class Job:
    """A family, and how to ask: a certificate's `points` or `tree`, or else as `learn` does."""

    family: Family
    errors: int
    noise: float
    adaptive: bool
    seed: int
    points: Bits | None = None
    tree: TreeLearner | None = None

    @property
    def in_rounds(self) -> bool:
        return self.adaptive or bool(self.noise)

    def learn(
        self, oracle: Oracle, extra: int | None = 0, **asking: Unpack[Asking]
    ) -> tuple[Polynomial, dict[str, Any]]:
        """The member, and the counts of a `Learned`."""
        from anova_verify.learners.boolean.learner import learn

        if self.points is None and self.tree is None:
            faults: dict[str, Any] = {"errors": self.errors, "noise": self.noise}
            found = learn(
                oracle, self.family, self.adaptive, extra=extra, seed=self.seed, **faults, **asking
            )
            return found, vars(found)
        if extra:
            raise InputError("--extra does not go with --certificate, which sets the queries")
        return self._certified(oracle, asking)

    def _certified(self, oracle: Oracle, asking: Asking) -> tuple[Polynomial, dict[str, Any]]:
        from anova_verify.algebra.arrays import as_bits
        from anova_verify.learners.boolean.learner import question_of
        from anova_verify.learners.boolean.voting import Faults
        from anova_verify.learners.oracle import Counted
        from anova_verify.search.fit.search import fit

        question = question_of(self.family, self.adaptive, Faults(self.errors))
        with Counted(oracle, question, **asking) as counted:
            if self.tree is not None:
                asked: list[tuple[Bits, Bits]] = []

                def recorded(points: Any) -> Bits:
                    bits = as_bits(points, self.family.d, "the points")
                    asked.append((bits, counted(bits)))
                    return asked[-1][1]

                found = self.tree(recorded)
                wrong = sum(int((found(bits) != answers).sum()) for bits, answers in asked)
            else:
                points = as_bits(self.points, self.family.d, "the points")
                fitted = fit(self.family, points, counted(points), self.errors)
                found, wrong = fitted.polynomial, len(fitted.wrong)
        counts = {"queries": counted.queries, "checks": 0, "resumed": counted.resumed}
        return found, counts | {"outvoted": wrong, "failure_probability": 0.0}


def chosen(
    d: int | None,
    restrictions: tuple[int | None, int | None, Path | None, Path | None],
    certificate: Path | None,
    files: tuple[bool | None, int | None],
    *,
    errors: int | None,
    noise: float,
    adaptive: bool,
    seed: int,
) -> Job:
    """`files` says whether files have a header, and the number of their first variable."""
    family = None if d is None else family_from(d, *restrictions, *files)
    if family is not None and certificate is None:
        return Job(family, integer("errors", errors or 0), noise, adaptive, seed)
    if certificate is None or (family is None and restrictions != (None,) * 4):
        raise InputError("give a family with -d D, or a --certificate alone")
    if noise:
        raise InputError("--noise does not go with --certificate, which sets the queries")

    from anova_verify.formats.certified import read_certified
    from anova_verify.learners.boolean.certified_tree import TreeLearner
    from anova_verify.model.family import Family

    points, tree = None, TreeLearner(certificate) if adaptive else None
    if tree is None:
        proved, points, most = read_certified(certificate)
    elif isinstance(tree.family, Family):
        proved, most = tree.family, tree.errors
    else:
        raise InputError(f"{certificate} is about a table: give that too, with --table FILE")
    if family not in (None, proved):
        raise InputError(f"{certificate} is about another family: the {proved}")
    errors = most if errors is None else integer("errors with this certificate", errors, 0, most)
    return Job(proved, errors, 0, adaptive, seed, points, tree)


def next_round(count: int, path: object, keys: tuple[str, ...], as_json: bool) -> NoReturn:
    reason = f"added {many(count, 'row')} to {path}: fill in the answers, and run `learn` on it"
    fields = {"reason": reason, "needed": count, "path": str(path)}
    say(json.dumps(dict.fromkeys(keys) | fields) if as_json else reason)
    raise typer.Exit(UNKNOWN)


@contextmanager
def keeping_answers() -> Iterator[None]:
    """If a program's run stops, say where its answers are. With no journal, a new one gets them."""
    from anova_verify.runtime.run import current

    try:
        yield
    except BaseException as error:
        current().progress.clear()
        if answers := getattr(error, "answers", None):
            with suppress(OSError, InputError):
                handle, name = tempfile.mkstemp(".csv", "answers-", os.curdir)
                os.close(handle)
                answers.save(name)
                where = " in" if isinstance(error, NoFitError) else "; to go on, add --journal"
                print(f"kept {len(answers):,} answers{where} {Path(name).name}", file=sys.stderr)
        for note in getattr(error, "__notes__", []):
            if not note.startswith("This exception"):
                print(note, file=sys.stderr)
        raise
