"""A claim: a sentence about every case of a grid, and the test that decides one case."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from difflib import get_close_matches
from inspect import signature
from itertools import chain
from typing import Any, Unpack, get_args

import numpy as np

from anova_verify.checker.catalogue import RULES
from anova_verify.claims.grid import Case, Grid, cases, checked_grid, describe
from anova_verify.claims.outcome import EvidenceKind, Outcome, Verdict, words
from anova_verify.model.answer import Answer
from anova_verify.model.bits import sequence
from anova_verify.model.errors import (
    AnovaVerifyError,
    GaveUp,
    InputError,
    LimitError,
    SolverError,
    Unfinished,
    brief,
    integer,
)
from anova_verify.runtime.run import Options, applied, running, tick

Result = tuple[bool, Mapping[str, Any]]
Test = Callable[..., bool | Result]


class Disagreement(AnovaVerifyError):
    """Two parts of the toolkit contradict each other, which says nothing about the claim."""


def agree(**parts: object) -> None:
    """Require one value from all the named parts, such as `solver`, `learner` and `formula`."""
    first, *others = parts.values()
    if any(other != first for other in others):
        raise Disagreement(f"our own parts disagree: {words(parts)}")


def require_known(what: str, name: str, known: Iterable[str]) -> None:
    names = list(known)
    if name not in names:
        close = get_close_matches(name, names)
        hint = f"the nearest are {', '.join(close)}" if close else f"try {', '.join(names)}"
        raise InputError(f"there is no {what} {brief(name)}: {hint}")


class Twin:
    """A false statement near a claim: what its test checks when given these further keywords.

    A test that passes the twin too is too weak to say anything about the claim.
    """

    def __init__(self, statement: str, /, **changes: Any) -> None:
        if not isinstance(statement, str) or not changes:
            raise InputError("a twin takes its statement, and at least one keyword for the test")
        self.statement, self.changes = statement, changes

    def __repr__(self) -> str:
        return f"Twin({self.statement!r})"


@dataclass(frozen=True)
class Claim:
    """The claim that `test` is true in every case of `grid`.

    `grid` gives each parameter its values, or a function from earlier parameters to its values.
    `test` takes the parameters by name, and returns a bool or a pair (bool, values to show).
    The texts `statement` and `proof` may hold TeX between dollar signs. `source` says where the
    claim is printed. `evidence` says how a case is decided: a claim that is left at `certificate`
    and makes none reports `exhaustive`. No finite search settles an `argued` claim: its `proof`
    does, and its cases are a table. No certificate may rest on a theorem or a checker rule in
    `avoids`. The test must refute each of `twins`. For the report, `title` names the claim in a few
    words, `finding` says how the source must be corrected, and `lean` names a Lean theorem that
    proves the claim beyond its grid.

    >>> grid = {"n": range(1, 10)}
    >>> print(Claim("squares", "$n^2 ≤ 2^n$", lambda n: n**2 <= 2**n, grid).run())
    squares is refuted at n = 3
    """

    id: str
    statement: str
    test: Test = field(repr=False)
    grid: Grid = field(repr=False)
    _: KW_ONLY
    title: str = ""
    source: str = ""
    finding: str = ""
    lean: str = ""
    evidence: EvidenceKind = "certificate"
    proof: str = ""
    argued: bool = False
    avoids: tuple[str, ...] = ()
    twins: tuple[Twin, ...] = ()

    def __post_init__(self) -> None:
        avoids, twins = sequence("avoids", self.avoids), sequence("twins", self.twins)
        vars(self).update(grid=checked_grid(self.grid), avoids=avoids, twins=twins)
        self._require_parameters([])
        for twin in self.twins:
            if not isinstance(twin, Twin):
                raise InputError(f"twins must be a list of Twin, not of {brief(twin)}")
            if clash := self.grid.keys() & twin.changes.keys():
                raise InputError(f"a twin sets {min(clash)}, which is a parameter of the grid")
            self._require_parameters(twin.changes)
        for name in self.avoids:
            require_known("theorem or rule to avoid named", str(name), _avoidable())
        if self.evidence not in get_args(EvidenceKind):
            kinds = ", ".join(get_args(EvidenceKind))
            raise InputError(f"evidence must be one of {kinds}, not {brief(self.evidence)}")
        if self.argued and not self.proof:
            raise InputError("an argued claim needs a proof")

    def _require_parameters(self, further: Iterable[str]) -> None:
        names = dict.fromkeys([*self.grid, *further])
        try:
            signature(self.test).bind(**names)
        except TypeError as error:
            raise InputError(f"test must take {', '.join(names)} by name: {error}") from None

    def run(self, *, max_d: int | None = None, **options: Unpack[Options]) -> Outcome:
        """Try the cases in order, up to the first that fails or stays open. Then try the twins.

        The options apply to every search inside `test`, and `time_limit` to all cases together.
        """
        max_d = None if max_d is None else integer("max_d", max_d, 1)
        with applied(**options):
            trial = self._trial(cases(self.grid, max_d), {})
            verdict, reason, fault = trial.verdict, trial.reason, trial.fault
            refutations = []
            for twin in self.twins if verdict != "unknown" else ():
                # A twin judges the test, so it gets the usual range even where `max_d` narrows it.
                wider = cases(self.grid, max_d) if max_d else ()
                control = self._trial(chain(cases(self.grid), wider), twin.changes)
                if control.counterexample is not None:
                    refutations.append((twin.statement, control.counterexample))
                elif verdict != "refuted":
                    cause = control.reason or "the test passes it, and so is too weak"
                    reason = f"the false twin “{twin.statement}” is not refuted: {cause}"
                    verdict, fault = "unknown", control.fault
                    break
        return replace(
            trial,
            verdict=verdict,
            reason=reason,
            fault=fault,
            twins=tuple(refutations),
            title=self.title,
            finding=self.finding if verdict in ("refuted", "argued") else "",
        )

    def _trial(self, to_try: Iterable[Case], changes: Mapping[str, Any]) -> Outcome:
        verdict: Verdict = "argued" if self.argued else "holds"
        rows: list[Case] = []
        answers: list[Answer] = []
        reason, fault = None, False
        for case in to_try:
            try:
                holds, shown = self._decide(case, changes, answers)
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

    def _decide(self, case: Case, changes: Mapping[str, Any], answers: list[Answer]) -> Result:
        """Decide one case, and add the answers that it rests on to `answers`."""
        with running() as run:
            tick(f"{self.id} at {words(case)}")
            try:
                result = self.test(**case, **changes)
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
                raise GaveUp(answer.reason or "a search ended without an answer")
            if circular := {*answer.theorems, *answer.rules}.intersection(self.avoids):
                raise GaveUp(f"a certificate rests on {min(circular)}, which the claim avoids")


def _avoidable() -> list[str]:
    """The theorems that rules take for granted, then the rules."""
    theorems = {rule.theorem for rule in RULES.values() if rule.theorem}
    return [*sorted(theorems), *sorted({rule.name for rule in RULES.values()})]
