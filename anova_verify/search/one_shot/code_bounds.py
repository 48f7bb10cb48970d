"""Bounds from linear codes: every plan gives one, and at degree 1 every one gives a plan."""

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

    def _claims(self) -> list[tuple[NoCode, Proof]]:
        """The codes that a plan as small as the lower bound gives, each with its rule."""
        family, errors = self.question.family, self.question.errors
        size, length, claims = int(self.context.lower), family.monomial_count, []
        if not family.max_terms or size > MAX_LENGTH:
            return []
        if 0 <= (rows := size - 2 * errors) < length < MAX_LENGTH:
            proof = {"rule": "null-code", "length": length, "queries": rows}
            claims.append((self._null_code(rows), proof))
        if errors:
            code = NoCode(size, difference_terms(family), 2 * errors + 1)
            claims.append((code, {"rule": "answer-code", "queries": size}))
        return claims

    def _refuted(self, claim: Proof, proof: Proof | None) -> bool:
        if proof:
            self._classifications.clear()
            self.context.submit("lower", claim | {"proof": proof}, self.context.lower + 1)
        return bool(proof)

    def griesmer(self) -> None:
        while any(self._refuted(claim, by_griesmer(code)) for code, claim in self._claims()):
            pass

    def delsarte(self) -> None:
        work = self.context.work
        while any(self._refuted(claim, by_weights(code, work)) for code, claim in self._claims()):
            pass

    def classify(self) -> None:
        """Raise the lower bound until its codes exist. At degree 1, such a code is a plan."""
        while any(self._refuted(claim, self._classified(code)) for code, claim in self._claims()):
            pass

    def classify_by_dual_distance(self) -> None:
        prove = partial(by_dual_distance, work=self.context.work, classify=self._classified)
        while any(self._refuted(claim, prove(code)) for code, claim in self._claims()):
            pass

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
