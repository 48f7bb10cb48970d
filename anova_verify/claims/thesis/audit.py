"""Put the thesis's claims to the test, each as a job of its own."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Unpack

from anova_verify.claims.claim import Claim, require_known
from anova_verify.claims.outcome import Outcome
from anova_verify.claims.thesis.sections import thesis_claims
from anova_verify.model.bits import sequence
from anova_verify.model.errors import integer
from anova_verify.runtime.cases import each
from anova_verify.runtime.run import Options, applied


def audit(
    ids: str | Iterable[str] = (), *, max_d: int | None = None, **options: Unpack[Options]
) -> list[Outcome]:
    """The outcome of each named claim, or of all of them.

    `max_d` sets the top of each range of d, as far as that claim's own limit. With `out`, the
    certificates, the verdicts and the report are written to that folder.

    >>> print(*audit("proposition-4"))
    proposition-4 is refuted at d = 2, k = 2, sum = 4, upper_bound = -1
    """
    return audit_and_report(ids, max_d, **options)[0]


def audit_and_report(
    ids: str | Iterable[str], max_d: int | None, **options: Unpack[Options]
) -> tuple[list[Outcome], Path | None]:
    """Also the report's path, which depends on what the folder held."""
    claims = _chosen(ids)
    max_d = None if max_d is None else integer("max_d", max_d, 1)
    with applied(**options) as run:
        names = [claim.id for claim in claims]
        outcomes = list(each(partial(_outcome, max_d=max_d), names, left_open=_left_open))
        if not run.out:
            return outcomes, None
        from anova_verify.claims.report import write
        from anova_verify.claims.thesis.exhibits import exhibits

        return outcomes, write(claims, outcomes, exhibits(outcomes, run.out), run.out)


def _chosen(ids: str | Iterable[str]) -> list[Claim]:
    known = thesis_claims()
    given = [ids] if isinstance(ids, str) else sequence("ids", ids)
    names = dict.fromkeys(str(name).lower() for name in given)
    for name in names:
        require_known("claim", name, known)
    return [known[name] for name in names or known]


def _left_open(outcome: Outcome) -> bool:
    return outcome.verdict == "unknown" and not outcome.fault


def _outcome(name: str, max_d: int | None) -> Outcome:
    """The tests here are our own, so an error in one is our fault, and must not hide the rest."""
    claim = thesis_claims()[name]
    try:
        return claim.run(max_d=max_d)
    except Exception as error:
        reason = ", ".join([f"{type(error).__name__}: {error}", *getattr(error, "__notes__", [])])
        return Outcome(
            name, "unknown", "exhaustive", "no case", (), (), reason, fault=True, title=claim.title
        )
