"""Run a search under the limits, and let nothing into the answer that the checker has not seen."""

import shutil
from collections.abc import Callable, Generator, Mapping
from contextlib import suppress
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, Unpack

from anova_verify.model.answer import Answer
from anova_verify.model.errors import (
    InputError,
    LimitError,
    Rejected,
    SolverError,
    Unfinished,
    brief,
)
from anova_verify.runtime import store
from anova_verify.runtime.jobs import GRACE
from anova_verify.runtime.run import Options, Run, running, tick, using
from anova_verify.search.findings import Best, Evidence, Finding, Q, Search, follow
from anova_verify.search.ledger import Ledger, file_name

__all__ = ["Best", "Evidence", "Finding", "Options", "Search", "choose", "follow", "solve"]

T = TypeVar("T")


def choose(method: str, methods: Mapping[str, T]) -> T:
    if method not in methods:
        raise InputError(f"method must be one of {', '.join(methods)}, not {brief(method)}")
    return methods[method]


def solve(
    question: Q,
    search: Search[Q],
    witness: Callable[[Evidence], Any],
    method: str = "auto",
    **options: Unpack[Options],
) -> Answer:
    """The certified answer, or `unknown` with the certified bounds if a limit comes first.

    A search resumes only from certificates of the same `method`, since that names their rules.
    """
    with running(**options) as run:
        path = run.out and run.out / file_name(question, method)
        pieces = path and path.parent / ".pieces" / path.stem
        ledger = Ledger(question, path)
        checking = replace(run, deadline=run.deadline + GRACE)
        reason = "the search ended with the question open"
        try:
            with using(checking):
                tick()
                given = _resume(ledger, run, method)
            if given is not None and run.settle:
                reason = given.reason or reason
            else:
                with using(replace(run, pieces=pieces)):
                    _drive(follow(question, search, ledger.best), ledger, checking)
        except Unfinished as limit:
            reason = str(limit)
        except LimitError as limit:
            if not ledger.best.evidence:
                raise
            reason = str(limit)
        except Rejected as rejection:
            _forget(pieces)
            raise SolverError(f"the checker rejected a search's proof: {rejection}") from rejection
        finally:
            if run.progress:
                run.progress.heading = ""
        if settled := ledger.best.settled:
            _forget(pieces)
        answer = Answer(
            **vars(ledger.statement),
            witness=witness(ledger.best.evidence),
            certificate=ledger.certificate,
            method=method,
            reason=None if settled else reason,
        )
        run.answers.append(answer)
        return answer


def _resume(ledger: Ledger, run: Run, method: str) -> Answer | None:
    """Start from the saved certificate, and from one that a worker gave, which is returned."""
    ledger.synchronize()
    for answer in reversed(run.given):
        if (answer.question, answer.method) == (ledger.question, method):
            try:
                if answer.rules:
                    ledger.adopt(answer.certificate.text)
            except Rejected as rejection:
                store.log.warning("a worker's certificate is rejected and not used: %s", rejection)
                return None
            ledger.synchronize()
            return answer
    return None


def _drive(findings: Generator[Finding, None, None], ledger: Ledger, checking: Run) -> None:
    """The search has a context of its own, so a budget that it sets does not bind the checker."""
    context = copy_context()
    try:
        with suppress(StopIteration):
            finding = context.run(next, findings)
            while True:
                try:
                    with using(checking):
                        ledger.check(finding)
                        ledger.synchronize()
                except Rejected as rejection:
                    finding = context.run(findings.throw, rejection)
                    continue
                if checking.progress and finding.bound is not None:
                    checking.progress.heading = f"from {ledger.best.lower} to {ledger.best.upper}"
                finding = context.run(next, findings)
    finally:
        context.run(findings.close)


def _forget(pieces: Path | None) -> None:
    if pieces:
        shutil.rmtree(pieces, ignore_errors=True)
        with suppress(OSError):
            pieces.parent.rmdir()
