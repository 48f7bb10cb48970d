"""A claim: a sentence about every case of a grid, and the test that decides one case."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from inspect import signature
from typing import Any, Unpack, get_args

import numpy as np

from anova_verify.claims.grid import Case, Grid, cases, checked_grid, describe
from anova_verify.claims.outcome import Evidence, Outcome, Verdict, words
from anova_verify.model.answer import Answer
from anova_verify.model.bits import sequence
from anova_verify.model.errors import (
    AnovaVerifyError,
    InputError,
    LimitError,
    SolverError,
    Unfinished,
    brief,
    integer,
)
from anova_verify.runtime.run import Options, running, tick

Result = tuple[bool, Mapping[str, Any]]


class Disagreement(AnovaVerifyError):
    """Two parts of the toolkit contradict each other, which says nothing about the claim."""


def agree(**parts: object) -> None:
    """Require one value from all the named parts, such as `solver`, `learner` and `formula`."""
    first, *others = parts.values()
    if any(other != first for other in others):
        raise Disagreement(f"our own parts disagree: {words(parts)}")


@dataclass(frozen=True)
class Claim:
    """The claim that `test` is true in every case of `grid`.

    `grid` gives each parameter its values, or a function from earlier parameters to its values.
    `test` takes the parameters by name, and returns a bool or a pair (bool, values to show).
    The texts `statement` and `proof` may hold TeX between dollar signs. `source` says where the
    claim is printed. `evidence` says how a case is decided: a claim that is left at `certificate`
    and makes none reports `exhaustive`. No finite search settles an `argued` claim: its `proof`
    does, and its cases are a table. No certificate may rest on a checker rule in `avoids`.

    >>> grid = {"n": range(1, 10)}
    >>> print(Claim("squares", "$n^2 ≤ 2^n$", lambda n: n**2 <= 2**n, grid).run())
    squares is refuted at n = 3
    """

    id: str
    statement: str
    test: Callable[..., bool | Result] = field(repr=False)
    grid: Grid = field(repr=False)
    _: KW_ONLY
    source: str = ""
    evidence: Evidence = "certificate"
    proof: str = ""
    argued: bool = False
    avoids: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        vars(self).update(grid=checked_grid(self.grid), avoids=sequence("avoids", self.avoids))
        try:
            signature(self.test).bind(**self.grid)
        except TypeError as error:
            raise InputError(f"test must take {', '.join(self.grid)} by name: {error}") from None
        if self.evidence not in get_args(Evidence):
            kinds = ", ".join(get_args(Evidence))
            raise InputError(f"evidence must be one of {kinds}, not {brief(self.evidence)}")
        if self.argued and not self.proof:
            raise InputError("an argued claim needs a proof")

    def run(self, *, max_d: int | None = None, **options: Unpack[Options]) -> Outcome:
        """Try the cases in order, up to the first that fails or stays open.

        The options apply to every search inside `test`, and `time_limit` to all cases together.
        """
        max_d = None if max_d is None else integer("max_d", max_d, 1)
        verdict: Verdict = "argued" if self.argued else "holds"
        rows: list[Case] = []
        answers: list[Answer] = []
        reason, fault = None, False
        with running(**options):
            for case in cases(self.grid, max_d):
                try:
                    holds, shown = self._decide(case, answers)
                except (Unfinished, LimitError, Disagreement, SolverError) as error:
                    verdict, reason = "unknown", f"at {words(case)}: {error}"
                    fault = isinstance(error, Disagreement | SolverError)
                    break
                rows.append({**case, **shown})
                if not holds:
                    verdict = "refuted"
                    break
        if not rows and reason is None:
            verdict, reason = "unknown", "the range is empty"
        evidence = "exhaustive" if self.evidence == "certificate" and not answers else self.evidence
        tried = describe([{name: row[name] for name in self.grid} for row in rows])
        return Outcome(
            self.id, verdict, evidence, tried, tuple(rows), tuple(answers), reason, fault
        )

    def _decide(self, case: Case, answers: list[Answer]) -> Result:
        """Decide one case, and add the answers that it rests on to `answers`."""
        with running() as run:
            tick(f"{self.id} at {words(case)}")
            try:
                result = self.test(**case)
            except Exception as error:
                # An open answer comes first: the error may only be from a bound that is None.
                self._require_sound(run.answers)
                error.add_note(f"in the claim {self.id} at {words(case)}")
                raise
        self._require_sound(run.answers)
        answers += run.answers
        holds, shown = result if isinstance(result, tuple) and len(result) == 2 else (result, {})
        if not isinstance(holds, bool | np.bool) or not isinstance(shown, Mapping):
            raise InputError(f"test must return a bool or (bool, dict), not {brief(result)}")
        if clash := case.keys() & shown.keys():
            raise InputError(f"test shows a value named {min(clash)}, which is a parameter")
        return bool(holds), shown

    def _require_sound(self, answers: list[Answer]) -> None:
        for answer in answers:
            if answer.status == "unknown":
                raise Unfinished(answer.reason or "a search ended without an answer")
            if circular := set(answer.rules).intersection(self.avoids):
                raise Disagreement(f"a certificate rests on the avoided rule {min(circular)}")
