"""Give methods ever longer turns, since any one may be quick where the others are hopeless.

A turn is measured in counted work. The clock can only stop the whole portfolio, so the methods
always run in the same order and find the same proofs.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from anova_verify.model.errors import GaveUp, LimitError
from anova_verify.runtime.run import current, tick
from anova_verify.search.work import SECOND, Work

# With no time limit and no exact method left, the search ends after a round with longer turns.
PATIENCE = 10 * SECOND


@dataclass(eq=False)
class Method:
    """`run` is called once in each round, until it returns or meets a limit of its own.

    What it wants to carry from one turn to the next, it keeps itself. A method that is not `exact`
    may improve a bound, but cannot be counted on to end. One that is not `ready` misses the round.
    One that is costly to start waits until `after` so much work, or until the others have ended.
    """

    run: Callable[[], object]
    share: float = 1
    exact: bool = True
    ready: Callable[[], object] = lambda: True
    after: float = 0


def take_turns(
    work: Work, methods: Iterable[Method], first: float = SECOND, growth: float = 4
) -> str | None:
    """Run the methods in order, round after round. Settling the question ends this at once.

    The largest share gets `first` work in the first round, and `growth` times more in each next.
    If all methods end, the result is the last limit that one of them met, if any did.
    """
    waiting, longest, reason = list(methods), first, None
    while ready := [method for method in waiting if method.ready()]:
        due = [method for method in ready if method.after <= work.spent] or ready
        largest = max(method.share for method in due)
        for method in due:
            tick()
            try:
                with work.turn(longest * method.share / largest):
                    method.run()
                    waiting.remove(method)
            except (GaveUp, LimitError) as limit:
                waiting.remove(method)
                reason = str(limit)
        hopeless = not any(method.exact for method in waiting)
        if hopeless and longest > PATIENCE and current().remaining == math.inf:
            break
        longest *= growth
    return reason
