"""What a search may do: read the bounds, submit a proof, ask a sub-question, and count its work.

A search is a plain function of a question and a context. It is not trusted.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.session import Bound
from anova_verify.model.answer import Side
from anova_verify.model.errors import GaveUp, Rejected, SolverError
from anova_verify.model.questions import Question
from anova_verify.runtime.run import current, using
from anova_verify.search.ledger import Enumeration, Ledger
from anova_verify.search.work import Work

Q = TypeVar("Q", bound=Question)
Search = Callable[[Q, "Context"], None]


class _Done(Exception):
    """Ends the search of this context, from however deep inside it."""

    def __init__(self, context: "Context") -> None:
        self.context = context


class Context:
    """With a `target`, the search is only to decide whether the value is at least that.

    `publish` is called after each accepted proof. A sub-question has none.
    """

    def __init__(
        self,
        ledger: Ledger,
        work: Work,
        target: int | None = None,
        publish: Callable[[], None] | None = None,
    ) -> None:
        self.work, self.target = work, target
        self._ledger, self._publish = ledger, publish

    @property
    def top(self) -> bool:
        """Whether this is the user's own question, for which a bound short of the end is of use."""
        return self._publish is not None

    @property
    def lower(self) -> Bound:
        return self._ledger.lower

    @property
    def upper(self) -> Bound:
        return self._ledger.upper

    @property
    def settled(self) -> bool:
        """Whether the checked proofs say all that was asked."""
        if self.target is not None and not self.lower < self.target <= self.upper:
            return True
        return self._ledger.settled

    def run(self, search: Search[Any], first: Search[Any] | None = None) -> None:
        """Have the search settle the question, or raise. `first` runs even if it is settled."""
        try:
            if first:
                first(self._ledger.question, self)
            if not self.settled:
                search(self._ledger.question, self)
                raise GaveUp("the search ended with the question open")
        except _Done as done:
            if done.context is not self:
                raise

    def submit(
        self,
        side: Side,
        proof: Proof,
        bound: Bound | None = None,
        finished: Enumeration | None = None,
    ) -> Any:
        """Have the proof checked and kept, unless its `bound` is no improvement.

        The result is None, or the counterexample if a replay has met one. Any other rejection is a
        fault. Once the question is settled this does not return: the search ends here.

        If the search has `finished` the very enumeration that the proof's rule would start, the
        checker takes that over. The proof was found in time, so its check may run a little late.
        """
        if not self._ledger.improved_by(side, bound):
            return None
        with using(current().with_grace()):
            try:
                self._ledger.check(side, proof, bound, finished)
            except Rejected as rejection:
                if rejection.counterexample is None:
                    message = f"the checker rejected a search's proof: {rejection}"
                    raise SolverError(message) from rejection
                return rejection.counterexample
            if self._publish:
                self._publish()
        if self.settled:
            raise _Done(self)
        return None

    def ask(self, question: Q, search: Search[Q], target: int | None = None) -> Ledger:
        """Settle a sub-question, within this search's turn and limits.

        Its proofs are not checked again when they appear inside the next proof that is submitted.
        """
        ledger = checked_proofs(question, search, self.work, target)
        self.rely_on(ledger)
        return ledger

    def rely_on(self, part: Ledger) -> None:
        """Spare these proofs a second check, inside the next proof that is submitted."""
        self._ledger.rely_on(part)


def checked_proofs(question: Q, search: Search[Q], work: Work, target: int | None = None) -> Ledger:
    """Settle a question that gets no answer or file of its own."""
    ledger = Ledger(question)
    Context(ledger, work, target).run(search)
    return ledger
