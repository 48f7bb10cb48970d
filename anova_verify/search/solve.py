"""The public boundary: run a search under the user's options, and make its answer."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar, Unpack

from anova_verify.checker.core.certificate import read_question
from anova_verify.checker.core.fields import Field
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
from anova_verify.runtime.compiling import compiling_in_time
from anova_verify.runtime.run import Options, Run, applied, tick, using, warn
from anova_verify.search.context import Context, Q, Search
from anova_verify.search.ledger import Evidence, Ledger
from anova_verify.search.saved import CertificateFile, file_name
from anova_verify.search.work import Work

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
    target: int | None = None,
    start: Answer | None = None,
    given: Search[Q] | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The certified answer, or `unknown` with the certified bounds if a limit comes first.

    A search resumes only from certificates of the same `method`, since that names their rules.
    With a `target` it stops once the bounds show whether the value is at least that. It goes
    on from `start`, an earlier answer to the same question. `given` tests and submits what the
    user supplied, so it runs even if a saved certificate has settled the question.
    """
    with applied(**options) as run:
        # The checker sees the question as a file would hold it.
        ledger = Ledger(read_question(Field.parse(question.text)))
        if start is not None:
            ledger.resume(start.certificate)
        file = CertificateFile(run.out / file_name(question, method), ledger) if run.out else None
        checkpoints = file.path.parent / ".pieces" / file.path.stem if file else None

        def publish() -> None:
            if file:
                file.synchronize()
            if not ledger.settled:
                run.progress.heading = f"from {ledger.lower} to {ledger.upper}"

        context = Context(ledger, Work(), target, publish)
        reason = "the search ended with the question open"
        try:
            with using(run.with_grace()), compiling_in_time():
                if file:
                    file.synchronize()
                tick()
                earlier = _adopt_earlier(ledger, run, method)
                if earlier is not None:
                    publish()
            if earlier is not None and run.check_only:
                reason = earlier.reason or reason
            else:
                with using(replace(run, checkpoints=checkpoints)), compiling_in_time():
                    context.run(search, given)
            if context.settled and target is not None:
                sides = f"at most {target - 1} or at least {target}"
                reason = f"it was only asked whether the value is {sides}"
        except Unfinished as limit:
            reason = str(limit)
        except LimitError as limit:
            if not ledger.evidence:
                raise
            reason = str(limit)
        except SolverError:
            store.forget(checkpoints)
            raise
        finally:
            run.progress.heading = ""
        if ledger.settled:
            store.forget(checkpoints)
        saved = file.path if file and file.text == ledger.text else None
        answer = Answer(
            **vars(ledger.statement),
            witness=witness(ledger.evidence),
            certificate=ledger.certificate(saved),
            method=method,
            reason=None if ledger.settled else reason,
        )
        run.answers.append(answer)
        return answer


def _adopt_earlier(ledger: Ledger, run: Run, method: str) -> Answer | None:
    """Start from the answer that a worker or an earlier attempt gave, if it checks."""
    for answer in reversed(run.known):
        if (answer.question, answer.method) == (ledger.question, method):
            try:
                if answer.rules:
                    ledger.resume(answer.certificate)
            except Rejected as rejection:
                warn(f"a worker's certificate is rejected and not used: {rejection}")
                return None
            return answer
    return None
