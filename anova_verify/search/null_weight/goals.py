"""Each kind of question as one or two spaces, whose words and proofs become the question's own."""

import numpy as np

from anova_verify.checker.core.encodings.null_weight import light_vector
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.linear import Indices
from anova_verify.checker.core.rules.null_weight_reductions import is_duality, with_coset_column
from anova_verify.checker.replay.sums import LighterVector
from anova_verify.model.codes import CssDistance, NullWeight
from anova_verify.runtime.run import tick
from anova_verify.search.context import Context
from anova_verify.search.null_weight.plans import Plan, Planner
from anova_verify.search.null_weight.space import SHIFTS, Space
from anova_verify.search.null_weight.symmetry import exchange
from anova_verify.search.work import SECOND, Work
from anova_verify.solvers.sat import Model


class Goal:
    """A question that is its own space. A word of a space weighs `extra` more than the answer."""

    extra = 0

    def __init__(self, questions: list[NullWeight], method: str) -> None:
        self.length = questions[0].length - self.extra
        self.spaces = [Space(question) for question in questions]
        self._planners = [Planner(space, method) for space in self.spaces]
        self.by_cycles = all(planner.by_cycles for planner in self._planners)

    def lower_proof(self, proofs: list[Proof]) -> Proof:
        """The question's proof, from that of each space."""
        return proofs[0]

    def upper_proof(self, support: list[int]) -> Proof:
        return {"rule": "null-vector", "support": support}

    def submit_vector(self, context: Context, support: list[int]) -> None:
        """Submit a word of any of the spaces. Columns that a reduction has added are dropped."""
        own = sorted(column for column in support if column < self.length)
        if len(own) < context.upper:
            context.submit("upper", self.upper_proof(own), len(own))

    def submit_everywhere(self, context: Context, rule: str, bound: float) -> None:
        """Submit a rule without fields that gives this bound in each space."""
        proof = self.lower_proof([{"rule": rule}] * len(self.spaces))
        context.submit("lower", proof, bound - self.extra)

    def distinct(self, ceiling: float) -> int:
        """How many of the spaces, from the first, a turn of this length has to search."""
        return len(self.spaces)

    def plan(self, weight: int, ceiling: float) -> Plan | None:
        """As `Planner.plan`, for the question."""
        plans: list[Plan] = []
        for planner in self._planners[: self.distinct(ceiling)]:
            if (plan := planner.plan(weight + self.extra, ceiling)) is None:
                return None
            plans.append(plan)
            ceiling -= plan.cost
        return self._joined(plans)

    def refute(self, weight: int, work: Work) -> Plan:
        """The SAT solver's proof of this lower bound. It may raise `LighterVector` instead."""
        plans, weight = [], weight + self.extra
        for space in self.spaces[: self.distinct(SECOND)]:
            formula, vector = light_vector(space.question, weight, tick)
            outcome = work.decide(formula, split=vector[:12])
            if isinstance(outcome, Model):
                raise LighterVector(np.flatnonzero(outcome[vector]))
            proof = {"rule": "null-weight-lrat", "weight": weight, "refutation": outcome.proof}
            plans.append(Plan(0, weight, proof))
        return self._joined(plans)

    def _joined(self, plans: list[Plan]) -> Plan:
        bound = min(plan.bound for plan in plans) - self.extra
        proof = self.lower_proof([plan.proof for plan in plans])
        return Plan(sum(plan.cost for plan in plans), bound, proof)


class Coset(Goal):
    """A syndrome or a coset, which is one more column."""

    extra = 1

    def __init__(self, question: NullWeight, method: str) -> None:
        super().__init__([with_coset_column(question)], method)

    def lower_proof(self, proofs: list[Proof]) -> Proof:
        return {"rule": "coset-column", "proof": proofs[0]}


class BothSides(Goal):
    """A CSS code. If a permutation exchanges its sides, the first stands for both."""

    def __init__(self, question: CssDistance, method: str) -> None:
        super().__init__(list(question.sides.values()), method)
        self._question, self._effort = question, SHIFTS
        self._duality: Indices | None = None
        if question.hx == question.hz:
            self._duality = np.arange(self.length)

    def distinct(self, ceiling: float) -> int:
        while self._duality is None and self._repays_effort(ceiling):
            self._effort += 1
            guess = exchange(*(space.graph_rows(self._effort) for space in self.spaces))
            if guess is not None and is_duality(self._question, guess, tick):
                self._duality = guess
        return 2 if self._duality is None else 1

    def _repays_effort(self, ceiling: float) -> bool:
        turns = (space.turn_for(self._effort + 1) for space in self.spaces)
        return not self.by_cycles and ceiling > max(turns)

    def lower_proof(self, proofs: list[Proof]) -> Proof:
        if len(proofs) == 1 and self._duality is not None:
            return {"rule": "both-sides", "X": proofs[0], "duality": self._duality.tolist()}
        return {"rule": "both-sides", "X": proofs[0], "Z": proofs[1]}

    def upper_proof(self, support: list[int]) -> Proof:
        side = "X" if self.spaces[0].is_word(support) else "Z"
        return {"rule": "logical-operator", "side": side, "support": support}


def goal_of(question: NullWeight | CssDistance, method: str) -> Goal:
    if isinstance(question, CssDistance):
        return BothSides(question, method)
    if question.syndrome is not None or question.coset is not None:
        return Coset(question, method)
    return Goal([question], method)
