"""`anova-verify learn`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from anova_verify.cli import asking, common, table_asking
from anova_verify.cli.asking import CertificateFile, Errors, Job, chosen
from anova_verify.cli.common import Degree, Graph, Json, Monomials, OptionalD, Sparsity, say
from anova_verify.model.errors import InputError, NoFitError, Unfinished, many

if TYPE_CHECKING:
    from anova_verify.algebra.polynomial import Polynomial
    from anova_verify.formats.plans import Sheet
    from anova_verify.learners.oracle import Asking

KEYS = "polynomial", "monomials", "degree", "sparsity", "unique", "other", "wrong_lines", "reason"
COUNTS = "queries", "checks", "resumed", "outvoted", "failure_probability"


def command(
    file: Annotated[
        Path | None, typer.Argument(help="A filled-in plan, or any points with answers.")
    ] = None,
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
    extra: Annotated[
        int | None,
        typer.Option(metavar="N", help="Points that test the result. Default: 256 with --run."),
    ] = None,
    next_file: Annotated[
        Path | None,
        typer.Option("--next", metavar="FILE", help="A new file for the rows and the next round."),
    ] = None,
    certificate: CertificateFile = None,
    run: asking.Run = None,
    journal: asking.JournalFile = None,
    batch_size: asking.BatchSize = None,
    workers: asking.Workers = 1,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="With --errors: certify how few answers are wrong."),
    ] = None,
    time_limit: common.TimeLimit = None,
    jobs: common.Jobs = None,
    scheduler: common.Scheduler = None,
    header: common.Header = None,
    transpose: common.Transpose = None,
    answer: common.AnswerColumn = None,
    labels: common.Labels = None,
    first_variable: common.FirstVariable = None,
    as_json: Json = False,
) -> None:
    """The polynomial behind a table of answers or a program, and whether it is the only one."""
    from anova_verify.formats.plans import read_sheet
    from anova_verify.formats.source import Source
    from anova_verify.learners.program import Program
    from anova_verify.runtime.run import running

    if (file is None) == (run is None):
        raise InputError("give either a FILE of answers or --run COMMAND")
    if run is None and (journal, batch_size, workers) != (None, None, 1):
        raise InputError("--journal, --batch-size and --workers need --run")
    if next_file is not None and not (file and (adaptive or noise)):
        raise InputError("--next needs a FILE, and --adaptive or --noise")
    if extra is not None and not (run or adaptive or noise):
        raise InputError("--extra needs --run, --adaptive or --noise")
    program: Asking = {"journal": journal, "batch_size": batch_size, "workers": workers}
    if table is not None:
        table_asking.refuse(
            d, degree, sparsity, graph, monomials, noise or None, extra, out, answer
        )
        with running(time_limit=time_limit), _stops(as_json, table_asking.KEYS):
            rows = table_asking.chosen(
                Source(table, header, transpose), labels, certificate, errors, adaptive
            )
            if file is None:
                return table_asking.from_program(rows, Program(run or ""), program, as_json)
            return table_asking.from_sheet(rows, Source(file), next_file, as_json)
    with (
        _no_empty_folder(out),
        running(time_limit=time_limit, out=out, jobs=jobs, scheduler=scheduler),
        _stops(as_json),
    ):
        restrictions, files = (degree, sparsity, graph, monomials), (header, first_variable)
        how: dict[str, Any] = {"errors": errors, "noise": noise, "adaptive": adaptive, "seed": seed}
        job = chosen(d, restrictions, certificate, files, **how)
        if out is not None and (file is None or job.in_rounds or not job.errors):
            raise InputError("--out needs a FILE and --errors, without --adaptive or --noise")
        if file is None:
            with asking.keeping_answers():
                found = job.learn(Program(run or ""), extra, **program)
            return _show_learned(job, *found, (), as_json)
        first = common.shared_first(first_variable, graph, monomials)
        sheet = read_sheet(Source(file, header, transpose, answer, first), job.family.d)
        if job.in_rounds:
            return _in_rounds(job, sheet, extra or 0, next_file, as_json)
        return _fit(job, sheet, as_json)


@contextmanager
def _no_empty_folder(out: Path | None) -> Iterator[None]:
    """Remove the folders made for `out` if they stay empty, as they do after a refusal."""
    new = [folder for folder in (out, *out.parents) if not os.path.lexists(folder)] if out else []
    try:
        yield
    finally:
        for folder in new:
            with suppress(OSError):
                folder.rmdir()


@contextmanager
def _stops(as_json: bool, keys: tuple[str, ...] = KEYS) -> Iterator[None]:
    try:
        yield
    except (NoFitError, Unfinished) as stop:
        if as_json:
            say(json.dumps(dict.fromkeys(keys) | {"reason": str(stop)}))
        raise


def _fit(job: Job, sheet: Sheet, as_json: bool) -> None:
    from anova_verify.formats.learning import learn_sheet

    found = learn_sheet(sheet, job.family, job.errors, job.points)
    verdicts = {
        True: f"the only fit among the {job.family}",
        False: f"not the only fit: the answers also fit {found.other}",
        None: f"unknown whether it is the only fit: {found.reason}",
    }
    fields = {"unique": found.unique, "other": found.other, "reason": found.reason}
    lines = [verdicts[found.unique]]
    if found.certificate:
        fields["certificate"] = str(found.certificate.path)
        lines.append(f"certificate of the fewest wrong answers: {found.certificate.path}")
    _show(found.polynomial, lines, fields, found.wrong, as_json)
    if not found.unique:
        raise typer.Exit(common.FAILED if found.other else common.UNKNOWN)


def _in_rounds(job: Job, sheet: Sheet, extra: int, next_file: Path | None, as_json: bool) -> None:
    from anova_verify.formats.plans import plan_text, write_plan
    from anova_verify.formats.rounds import NextRound, append_round, replay, wrong_lines

    try:
        f, counts = replay(lambda oracle: job.learn(oracle, extra), sheet)
    except NextRound as needed:
        points = needed.points
        if next_file is None:
            append_round(sheet.source, lambda mark: "".join(plan_text(points)).replace(",", mark))
        else:
            write_plan(next_file, plan_text(points, sheet))
        asking.next_round(len(points), next_file or sheet.source, KEYS, as_json)
    _show_learned(job, f, counts, wrong_lines(f, sheet, job.errors, job.noise), as_json)


def _show_learned(
    job: Job, f: Polynomial, counts: dict[str, Any], wrong: tuple[int, ...], as_json: bool
) -> None:
    fields = {key: counts[key] for key in COUNTS}
    queries, checks, resumed, outvoted, chance = fields.values()
    asked = f"{queries:,} {'query' if queries == 1 else 'queries'} and {many(checks, 'check')}"
    lines = [
        f"one of the {job.family}" if chance else f"the only fit among the {job.family}",
        asked + f", of which {resumed:,} came from the journal" * bool(resumed),
    ]
    if chance:
        lines.append(f"the learner fails with probability at most {chance:g} (seed {job.seed})")
    if outvoted and not wrong:
        lines.append(f"outvoted {many(outvoted, 'wrong answer')}")
    _show(f, lines, fields | {"unique": None if chance else True}, wrong, as_json)


def _show(
    f: Polynomial, lines: list[str], fields: dict[str, Any], wrong: tuple[int, ...], as_json: bool
) -> None:
    from anova_verify.formats.source import named

    if as_json:
        shape = {"polynomial": str(f), "monomials": f, "degree": f.degree, "sparsity": f.sparsity}
        fields = dict.fromkeys(KEYS) | shape | {"wrong_lines": wrong} | fields
        say(json.dumps(fields, default=common.plain))
    else:
        corrected = [f"corrected the answer on {named('line', wrong)}"] if wrong else []
        say("\n  ".join([str(f), *lines, *corrected]))
