"""Counted work. It decides whose turn it is, so that no result depends on the clock."""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from numpy.typing import ArrayLike

from anova_verify.checker.core.cnf import Formula
from anova_verify.model.errors import OutOfBudget
from anova_verify.solvers import sat

# A unit of work is about a nanosecond on one core. It is estimated from sizes, and never timed.
SECOND = 10**9
# The SAT solver's work: to start, to simplify a literal, and for a conflict in a small formula.
SAT_START, SAT_LITERAL, SAT_CONFLICT = SECOND // 25, 2_000, 30_000


class Work:
    """The work that a search has done, its sub-questions included.

    Only the search's own thread counts. A job returns its cost, and costs are added in order.
    """

    def __init__(self) -> None:
        self.spent = 0.0
        self._limit = math.inf

    @property
    def left(self) -> float:
        """What this turn may still spend. Outside a portfolio there is no end to it."""
        return self._limit - self.spent

    def spend(self, amount: float) -> None:
        """Count work that is about to be done, or end the turn if it cannot afford that."""
        if amount > self.left:
            raise OutOfBudget("the turn is over")
        self.spent += amount

    @contextmanager
    def turn(self, allowance: float) -> Iterator[None]:
        """Stop the block once it has spent this much. An outer turn that ends first still ends."""
        outer = self._limit
        self._limit = min(outer, self.spent + allowance)
        try:
            yield
        except OutOfBudget:
            self.spent = self._limit
            if self._limit == outer:
                raise
        finally:
            self._limit = outer

    def decide(
        self, formula: Formula, lemmas: Iterable[ArrayLike] = (), split: Iterable[int] = ()
    ) -> sat.Model | sat.Refutation:
        """Ask the SAT solver, with as many conflicts as this turn can afford."""
        literals = len(formula.flat())
        conflict = SAT_CONFLICT + literals / 8
        self.spend(SAT_START + SAT_LITERAL * literals)
        most = None if self.left == math.inf else 1 + int(self.left / conflict)
        outcome = sat.decide(formula, lemmas, split, most)
        self.spent = min(self.spent + outcome.conflicts * conflict, self._limit)
        return outcome
