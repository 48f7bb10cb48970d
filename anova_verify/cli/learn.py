"""`anova-verify learn`: a family's or a table's member, from a sheet of answers or a program."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from anova_verify.cli import options
from anova_verify.cli.asking import FamilyLearner, Strategy, TableLearner, learner_for
from anova_verify.cli.options import Json, Problem
from anova_verify.cli.parameters import argument, option
from anova_verify.cli.printing import Verdict, finish, say, say_json
from anova_verify.model.errors import InputError, NoFitError, Unfinished, many

if TYPE_CHECKING:
    from anova_verify.algebra.polynomial import Polynomial
    from anova_verify.algebra.table import Table
    from anova_verify.formats.plans import Sheet
    from anova_verify.formats.source import Source
    from anova_verify.learners.oracle import Asking

FAMILY_KEYS = "polynomial", "monomials", "degree", "sparsity"
TABLE_KEYS = ("member",)
KEYS = "unique", "other", "wrong_lines", "reason"
COUNTS = "queries", "checks", "resumed", "outvoted", "failure_probability"


@dataclass(frozen=True)
class Result:
    """The lines of text, the keys for JSON, and whether one member is singled out."""

    text: list[str]
    record: dict[str, Any]
    verdict: Verdict = True


def _program(help: str, metavar: str) -> Any:
    return option(help, metavar=metavar, panel="A program that answers, instead of a file")


def command(
    *,
    file: Annotated[Path | None, argument("A filled-in plan, or any points with answers.")] = None,
    problem: Problem,
    answer: options.AnswerColumn = None,
    strategy: Strategy,
    extra: Annotated[
        int | None,
        option("Test the result on N more points. Default: 256 with --run.", metavar="N"),
    ] = None,
    next_file: Annotated[
        Path | None,
        option(
            "Write the next round, after the rows so far, to a new file.", "--next", metavar="FILE"
        ),
    ] = None,
    run: Annotated[
        str | None, _program("It reads a point a line, and prints an answer a line.", "COMMAND")
    ] = None,
    journal: Annotated[Path | None, _program("Keep its answers here, and resume.", "FILE")] = None,
    batch_size: Annotated[
        int | None, _program("The most points in one run. Default: a second's worth.", "N")
    ] = None,
    workers: Annotated[int, _program("How many copies run at once.", "N")] = 1,
    out: Annotated[
        Path | None, option("With --errors: certify here how few answers are wrong.", metavar="DIR")
    ] = None,
    time_limit: options.TimeLimit = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    as_json: Json = False,
) -> None:
    """The member behind a sheet of answers or a program, and whether it is the only one.

    Example: anova-verify learn plan.csv -d 8 --degree 2
    """
    from anova_verify.formats.plans import read_sheet
    from anova_verify.formats.source import Source, named
    from anova_verify.runtime.run import running

    if (file is None) == (run is None):
        raise InputError("give either a FILE of answers or --run COMMAND")
    if run is None and (journal, batch_size, workers) != (None, None, 1):
        raise InputError("--journal, --batch-size and --workers need --run")
    if next_file is not None and not (file and strategy.in_rounds):
        raise InputError("--next needs a FILE, and --adaptive or --noise")
    if extra is not None and not (run or strategy.in_rounds):
        raise InputError("--extra needs --run, --adaptive or --noise")
    if problem.table and (extra, out, answer) != (None, None, None):
        raise InputError("--table does not go with --extra, --answer or --out")
    asking: Asking = {"journal": journal, "batch_size": batch_size, "workers": workers}
    nulls = dict.fromkeys((TABLE_KEYS if problem.table else FAMILY_KEYS) + KEYS)
    try:
        with running(time_limit=time_limit, out=out, jobs=jobs, scheduler=scheduler):
            learner = learner_for(problem, strategy)
            if out is not None and (file is None or strategy.in_rounds or not learner.errors):
                raise InputError("--out needs a FILE and --errors, without --adaptive or --noise")
            if file is None:
                with _keeping_answers():
                    result = _from_program(learner, run or "", extra, asking)
            elif isinstance(learner, TableLearner):
                result = _from_query_sheet(learner, Source(file), next_file)
            else:
                sheet = read_sheet(problem.points_source(file, answer), learner.family.d)
                if strategy.in_rounds:
                    result = _in_rounds(learner, sheet, extra or 0, next_file)
                else:
                    result = _fit(learner, sheet)
    except (NoFitError, Unfinished) as stop:
        if as_json:
            say_json(nulls | {"reason": str(stop)})
        raise
    if as_json:
        say_json(nulls | result.record)
    else:
        wrong = result.record.get("wrong_lines")
        corrected = [f"corrected the answer on {named('line', wrong)}"] if wrong else []
        say("\n  ".join(result.text + corrected))
    finish([result.verdict])


def _fit(learner: FamilyLearner, sheet: Sheet) -> Result:
    from anova_verify.formats.learning import learn_sheet

    found = learn_sheet(sheet, learner.family, learner.errors, learner.points)
    verdicts = {
        True: f"the only fit among the {learner.family}",
        False: f"not the only fit: the answers also fit {found.other}",
        None: f"unknown whether it is the only fit: {found.reason}",
    }
    text = [str(found.polynomial), verdicts[found.unique]]
    record = _polynomial(found.polynomial, found.wrong)
    record |= {"unique": found.unique, "other": found.other, "reason": found.reason}
    if found.certificate:
        record["certificate"] = str(found.certificate.path)
        text.append(f"certificate of the fewest wrong answers: {found.certificate.path}")
    return Result(text, record, found.unique)


def _in_rounds(learner: FamilyLearner, sheet: Sheet, extra: int, next_file: Path | None) -> Result:
    from anova_verify.formats.plans import plan_text, write_plan
    from anova_verify.formats.rounds import NextRound, append_round, replay, wrong_lines

    try:
        f, counts = replay(lambda oracle: learner.learn(oracle, extra), sheet)
    except NextRound as needed:
        points = needed.points
        if next_file is None:
            append_round(sheet.source, lambda mark: "".join(plan_text(points)).replace(",", mark))
        else:
            write_plan(next_file, plan_text(points, sheet))
        return _next_round(len(points), next_file or sheet.source)
    return _learned(
        learner, f, counts, wrong_lines(f, sheet, learner.errors, learner.strategy.noise)
    )


def _from_query_sheet(learner: TableLearner, source: Source, next_file: Path | None) -> Result:
    from anova_verify.formats.plans import write_plan
    from anova_verify.formats.query_sheets import read_query_sheet, sheet_text
    from anova_verify.formats.rounds import append_round
    from anova_verify.formats.source import named

    table, errors = learner.table, learner.errors
    listed = read_query_sheet(source, table, errors)
    rows = [row for row in listed if row.symbol is not None]
    wrong = table.numbers[:, [row.query for row in rows]] != [row.symbol for row in rows]
    fitting = (wrong.sum(axis=1) <= errors).nonzero()[0].tolist()
    if not fitting:
        despite = f", even with {errors} of them wrong" if errors else ""
        raise NoFitError(f"the answers fit none of the {table}{despite}")
    if len(fitting) > 1 and len(rows) < len(listed):
        blank = named("line", [row.line for row in listed if row.symbol is None])
        raise InputError(f"{source}: the answer is missing on {blank}")
    if len(fitting) > 1 and learner.strategy.adaptive:
        new = [(query, "") for query in learner.needed(rows)]
        if next_file is None:
            append_round(source, lambda separator: sheet_text(table, new, separator))
        else:
            write_plan(next_file, [sheet_text(table, [(r.query, r.text) for r in rows] + new)])
        return _next_round(len(new), next_file or source)
    return _members(table, fitting, [rows[i].line for i in wrong[fitting[0]].nonzero()[0]])


def _from_program(
    learner: FamilyLearner | TableLearner, command: str, extra: int | None, asking: Asking
) -> Result:
    from anova_verify.formats.query_sheets import symbol_place
    from anova_verify.learners.boolean.table_oracle import asking_table
    from anova_verify.learners.program import Program

    program = Program(command)
    if isinstance(learner, FamilyLearner):
        return _learned(learner, *learner.learn(program, extra, **asking), ())
    table = learner.table

    def oracle(queries: list[Any]) -> list[Any]:
        lines = program.exchange([" ".join(str(query).splitlines()).encode() for query in queries])
        places = [symbol_place(table, line) for line in lines]
        return [line if i < 0 else table.symbols[i] for line, i in zip(lines, places, strict=True)]

    with asking_table(oracle, table, learner.strategy.adaptive, learner.errors, **asking) as ask:
        return _members(table, [learner.learn(ask)], [])


@contextmanager
def _keeping_answers() -> Iterator[None]:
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


def _polynomial(f: Polynomial, wrong: Sequence[int]) -> dict[str, Any]:
    record = dict(zip(FAMILY_KEYS, (str(f), f, f.degree, f.sparsity), strict=True))
    return record | {"wrong_lines": wrong}


def _learned(
    learner: FamilyLearner, f: Polynomial, counts: dict[str, Any], wrong: Sequence[int]
) -> Result:
    counts = {key: counts[key] for key in COUNTS}
    queries, checks, resumed, outvoted, chance = counts.values()
    asked = f"{queries:,} {'query' if queries == 1 else 'queries'} and {many(checks, 'check')}"
    text = [
        str(f),
        f"one of the {learner.family}" if chance else f"the only fit among the {learner.family}",
        asked + f", of which {resumed:,} came from the journal" * bool(resumed),
    ]
    if chance:
        seed = learner.strategy.seed
        text.append(f"the learner fails with probability at most {chance:g} (seed {seed})")
    if outvoted and not wrong:
        text.append(f"outvoted {many(outvoted, 'wrong answer')}")
    return Result(text, _polynomial(f, wrong) | counts | {"unique": None if chance else True})


def _members(table: Table, fitting: list[int], wrong: list[int]) -> Result:
    member, *others = (table.member_names[place] for place in fitting[:2])
    record = {"member": member, "unique": not others, "wrong_lines": wrong}
    if not others:
        return Result([member, f"the only fit among the {table}"], record)
    rest = many(len(fitting) - 1, "other member")
    also = f"not the only fit: the answers also fit {rest}, such as {others[0]}"
    return Result([member, also], record | {"other": others[0]}, False)


def _next_round(count: int, path: object) -> Result:
    reason = f"added {many(count, 'row')} to {path}: fill in the answers, and run `learn` on it"
    return Result([reason], {"reason": reason, "needed": count, "path": str(path)}, None)
