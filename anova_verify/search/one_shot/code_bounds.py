"""Bounds from linear codes: every plan gives one, and at degree 1 every one gives a plan."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Proof
from anova_verify.model.no_code import NoCode
from anova_verify.model.questions import MAX_LENGTH, MinQueries
from anova_verify.search.context import Context
from anova_verify.search.linear_codes.classification import Classification
from anova_verify.search.linear_codes.delsarte import by_dual_distance, by_griesmer, by_weights
from anova_verify.search.linear_codes.invariant import InvariantCodes, quadratic_residue_checks
from anova_verify.search.one_shot.codes import checks_of, is_code, points_of, points_of_even
from anova_verify.search.one_shot.sets import submit_set

Prover = Callable[[NoCode], Proof | None]

MAX_RESIDUE_CHECKS = 63


@dataclass
class CodeBounds:
    """Each method takes turns in the portfolio, and goes on where its last turn ended."""

    question: MinQueries
    context: Context
    _classifications: dict[NoCode, Classification] = field(default_factory=dict)
    _invariant: InvariantCodes | None = None

    def _null_code(self, rows: int) -> NoCode:
        family = self.question.family
        length = family.monomial_count
        return NoCode(length, length - rows, difference_terms(family) + 1)

    def _claims(self, size: int) -> list[tuple[NoCode, Proof]]:
        """The codes that a plan of this size gives, each with its rule."""
        family, errors = self.question.family, self.question.errors
        length, claims = family.monomial_count, []
        if (
            not family.max_terms
            or max(size, 2 * errors + 1, difference_terms(family) + 1) > MAX_LENGTH
        ):
            return []
        if errors:
            code = NoCode(size, difference_terms(family), 2 * errors + 1)
            claims.append((code, {"rule": "answer-code", "queries": size}))
        if 0 <= (rows := size - 2 * errors) < length < MAX_LENGTH:
            proof = {"rule": "null-code", "length": length, "queries": rows}
            claims.append((self._null_code(rows), proof))
        return claims

    def _first_refuted(self, size: int, prove: Prover) -> Proof | None:
        for code, claim in self._claims(size):
            if proof := prove(code):
                return claim | {"proof": proof}
        return None

    def _raise_by(self, prove: Prover) -> None:
        while proof := self._first_refuted(int(self.context.lower), prove):
            self._classifications.clear()
            self.context.submit("lower", proof, self.context.lower + 1)

    def griesmer(self) -> None:
        """This may gain thousands, so only the last of its bounds is submitted."""
        size, best = int(self.context.lower), None
        while proof := self._first_refuted(size, by_griesmer):
            size, best = size + 1, proof
        if best:
            self.context.submit("lower", best, size)

    def delsarte(self) -> None:
        self._raise_by(partial(by_weights, work=self.context.work))

    def classify(self) -> None:
        """Raise the lower bound until its codes exist. At degree 1, such a code is a plan."""
        self._raise_by(self._classified)

    def classify_by_dual_distance(self) -> None:
        self._raise_by(partial(by_dual_distance, work=self.context.work, classify=self._classified))

    def _classified(self, code: NoCode) -> Proof | None:
        if code not in self._classifications:
            self._classifications[code] = Classification(code)
        classification = self._classifications[code]
        proof = classification.run(self.context.work)
        if classification.columns is not None and is_code(self.question):
            checks = checks_of(classification.columns.tolist())
            submit_set(self.question, self.context, points_of_even(self.question.family, checks))
        return proof

    def quasi_cyclic(self) -> None:
        self._invariant = self._invariant or InvariantCodes()
        while True:
            code = self._null_code(int(self.context.upper) - 1)
            checks = self._invariant.find(code, self.context.work)
            submit_set(self.question, self.context, points_of_even(self.question.family, checks))

    def quadratic_residue(self) -> None:
        family = self.question.family
        most = int(min(self.context.upper - 1, MAX_RESIDUE_CHECKS))
        for checks in quadratic_residue_checks(family.monomial_count, most):
            if len(checks) >= self.context.lower:
                submit_set(self.question, self.context, points_of(family, checks))
