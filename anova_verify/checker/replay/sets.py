"""A lower bound on one-shot queries, by searching each case for a smaller plan."""

from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.hitting_sets import (
    Case,
    hitting_rule,
    leaves,
    listed_supports,
)
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.replay import set_loops as loops
from anova_verify.checker.replay.compiled import INTERPRETED_STEPS
from anova_verify.model.bits import MAX_CELLS, Bits
from anova_verify.model.errors import within
from anova_verify.model.questions import Queries

MAX_ROWS, MAX_BOUND, MAX_DEMAND = 2**18, 2**14, 2**8
SLICE = 2**24
# The cases that cores share at a time.
BATCH = 64


@hitting_rule("set-search", "replay")
def set_search(session: Session, question: Queries, proof: Field) -> Bound:
    supports, bound = listed_supports(session, question, proof), proof["bound"].integer(1)
    search = SetSearch(question, supports)

    def has_plan(case: Case) -> bool:
        state = search.start(case, bound - 1)
        while not state.exhausted:
            session.tick(f"refuting {bound - 1} queries")
            if search.advance(state)[1] is not None:
                return True
        return False

    cases = (case for _, case in leaves(session, question, proof, supports.shape[1]))
    while batch := list(islice(cases, BATCH)):
        met = any(session.map(has_plan, batch, threads=True))
        proof.require(not met, f"fewer than {bound} queries meet the listed supports")
    return bound


def words(bits: Bits | NDArray[np.bool]) -> loops.Array:
    """The last axis as words of `BITS` bits, with room for one more bit."""
    *shape, width = bits.shape
    count = width // loops.BITS + 1
    padded = np.zeros((*shape, count * loops.BITS), np.uint8)
    padded[..., :width] = bits
    packed = np.packbits(padded.reshape(*shape, count, loops.BITS), axis=-1, bitorder="little")
    return packed.view("<i8")[..., 0].copy()


class State(NamedTuple):
    """The arrays that `set_loops` describes."""

    control: loops.Array
    unmet: loops.Array
    free: loops.Array
    untried: loops.Array
    asked: loops.Array
    weights: loops.Array
    loads: loops.Array

    @property
    def exhausted(self) -> bool:
        return bool(self.control[loops.LEVEL] < 0)


class SetSearch:
    """The listed supports, packed once for the search of any case."""

    def __init__(self, question: Queries, supports: Bits) -> None:
        self.demand, self.repeats = 2 * question.errors + 1, bool(question.repeats)
        within("supports in a search", len(supports), MAX_ROWS)
        within("times to meet each support", self.demand, MAX_DEMAND)
        self.supports = supports
        self._rows = words(supports)
        self._columns = words(np.pad(supports, ((0, 0), (0, 1))).T)
        self._steps = 0

    def start(self, case: Case, most: int) -> State:
        """The search for a plan of this case with at most so many queries."""
        within("queries in a plan to search for", most, MAX_BOUND)
        (height, width), budget = self.supports.shape, most - int(case.least.sum())
        levels, given = max(budget, 0) + 2, np.repeat(np.arange(width), case.least)
        within("entries in a search", levels * (width + height * self.demand), MAX_CELLS // 4)
        needs = self.demand - self.supports[:, given].sum(axis=1, dtype=np.int64)
        unmet = np.zeros((levels, self.demand + 1, self._columns.shape[1]), np.int64)
        unmet[0] = words(needs > np.arange(self.demand + 1)[:, None])
        free, untried = np.zeros((2, levels, self._rows.shape[1]), np.int64)
        free[0] = words(case.least < case.most)
        untried[0, width // loops.BITS] = (budget >= 0) << width % loops.BITS
        asked, loads = np.zeros(levels, np.int64), np.zeros((levels, width + 1), np.int64)
        weights = np.zeros((levels, height), np.int64)
        control = np.array([0, 0, budget, self.repeats], np.int64)
        return State(control, unmet, free, untried, asked, weights, loads)

    def advance(self, state: State) -> tuple[int, list[int] | None]:
        """The steps of one slice of work, and the further queries of a plan if it found one."""
        control, weighing = state.control, state.control[loops.BUDGET] > loops.SHORT
        at_root = len(self.supports) * (8 * loops.ROOT_ROUNDS if weighing else 1)
        # A search that stays small never loads numba. Its slices start small for that.
        control[loops.STEPS] = allowed = min(self._steps // 4 + INTERPRETED_STEPS // 8, SLICE)
        advance = loops.advance.sized(self._steps + allowed + at_root)
        found = advance(control, self._rows, self._columns, *state[1:])
        self._steps += (steps := allowed - int(control[loops.STEPS]))
        return steps, state.asked[1 : control[loops.LEVEL] + 1].tolist() if found else None
