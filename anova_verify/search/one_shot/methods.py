"""The one-shot searches by name. `auto` gives each method in turn a budget that grows."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, count

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.model.bits import Bits
from anova_verify.model.errors import LimitError, Unfinished, within
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import current, running, tick
from anova_verify.search.driver import Best, Finding, Search
from anova_verify.search.one_shot import exhaustive
from anova_verify.search.one_shot.codes import constructions
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.greedy import Greedy
from anova_verify.search.one_shot.hitting import HittingSet
from anova_verify.search.one_shot.quick import counted, feasibility, offer, quick_bounds

MAX_QUERIES = 2**12
FIRST_SECONDS, GROWTH = 1.5, 5
# With no exact method left and no time limit, the search ends after a round longer than this.
PATIENCE = 10


@dataclass(frozen=True)
class Step:
    """A method that has a `share` in each round, and starts afresh in the next until it ends."""

    run: Callable[[], Iterator[Finding]]
    share: int
    proves: bool = True


def constructed(question: MinQueries, best: Best) -> Iterator[Finding]:
    """The bounds that need no search: formulas, and at degree 1 known codes."""
    yield from quick_bounds(question, best)
    family = question.family
    if family.max_degree == 1 and question.allowed is None and not question.errors:
        for points in sorted(constructions(family), key=len):
            yield from offer(question, best, points)


def auto(question: MinQueries, best: Best) -> Iterator[Finding]:
    yield from constructed(question, best)
    within("queries in a set to search for", int(best.lower), MAX_QUERIES)
    greedy = Greedy(Differences(question))
    yield from offer(question, best, start := greedy.complete())
    steps = _steps(question, best, greedy, start)
    for seconds in (FIRST_SECONDS * GROWTH**turn for turn in count()):
        largest = max(step.share for step in steps)
        for step in list(steps):
            try:
                with running(time_limit=seconds * step.share / largest):
                    yield from step.run()
                steps.remove(step)
            except LimitError:
                steps.remove(step)
            except Unfinished:
                tick()
        hopeless = not any(step.proves for step in steps) and current().remaining == math.inf
        if not steps or (hopeless and seconds > PATIENCE):
            raise Unfinished("the question is too large for the exact methods")


def by_ilp(question: MinQueries, best: Best) -> Iterator[Finding]:
    """No formula plays a part, so this can test the formulas."""
    family = question.family
    sparse = difference_terms(family) < family.monomial_count == 1 << family.d
    method = "sat" if sparse else "matrix"
    yield from counted(question)
    yield from feasibility(question, best, method)
    yield from HittingSet(Greedy(Differences(question)), method).search(best)


def by_sat(question: MinQueries, best: Best) -> Iterator[Finding]:
    yield from counted(question)
    yield from feasibility(question, best)
    yield from offer(question, best, Greedy(Differences(question)).complete())
    yield from exhaustive.query_matrices(question, best)


METHODS: dict[str, Search[MinQueries]] = {"auto": auto, "ilp": by_ilp, "sat": by_sat}


def _steps(question: MinQueries, best: Best, greedy: Greedy, start: Bits) -> list[Step]:
    def local_search() -> Iterator[Finding]:
        nonlocal start
        for points in chain([start], greedy.shrink(start)):
            start = points
            yield from offer(question, best, points)

    steps = [Step(local_search, 2, proves=False)]
    for relaxation in exhaustive.relaxations(question):
        if relaxation.exact:
            steps.append(Step(partial(relaxation.find, best), 2, proves=False))
        steps.append(Step(partial(relaxation.refute, best), 32 if relaxation.exact else 8))
    # Wrong answers, few points and high degrees leave a difference little to spare: a strong LP.
    tight = question.errors or question.allowed is not None or question.family.max_degree > 2
    hitting = cache(partial(HittingSet, greedy))
    steps.append(
        Step(partial(exhaustive.query_matrices, question, best), 16 if question.errors else 4)
    )
    return [*steps, Step(lambda: hitting().search(best), 48 if tight else 2)]
