"""A lower bound on one-shot queries, by searching each case for a smaller plan."""

from dataclasses import dataclass
from hashlib import sha256
from itertools import islice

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
    search = session.resume(SetSearch(question, supports))

    def has_plan(case: Case) -> bool:
        if search.has_refuted(case, bound - 1):
            return False
        state = search.start(case, bound - 1)
        while not state.exhausted and state.plan is None:
            session.tick(f"refuting {bound - 1} queries")
            search.advance(state)
        return state.plan is not None

    cases = (case for _, case in leaves(session, question, proof, supports.shape[1]))
    while batch := list(islice(cases, BATCH)):
        met = any(session.map(has_plan, batch, threads=True))
        proof.require(not met, f"fewer than {bound} queries meet the listed supports")
    return bound


@dataclass
class State:
    """The search for a plan of the `case` with at most `most` queries.

    The `plan` says how often each query is asked.
    """

    case: Case
    most: int
    stack: loops.Stack
    sample: loops.Sample
    level: int
    steps: int = 0
    plan: loops.Array | None = None

    @property
    def exhausted(self) -> bool:
        return self.level < 0


class SetSearch:
    """The listed supports, packed once for the search of any case."""

    def __init__(self, question: Queries, supports: Bits) -> None:
        self.supports, self.demand = supports, 2 * question.errors + 1
        within("supports in a search", len(supports), MAX_ROWS)
        within("times to meet each support", self.demand, MAX_DEMAND)
        self._problem = loops.Problem(_words(supports), _words(supports.T), bool(question.repeats))
        self.inputs = question, supports.shape, self._problem.supports.tobytes()
        self._refuted: dict[bytes, int] = {}  # For a case, the most queries that are too few.
        self._steps = 0  # Of all cases. This only decides when to load numba.

    def has_refuted(self, case: Case, most: int) -> bool:
        return most <= self._refuted.get(_digest(case), -1)

    def start(self, case: Case, most: int) -> State:
        within("queries in a plan to search for", most, MAX_BOUND)
        (height, width), further = self.supports.shape, most - int(case.least.sum())
        levels, given = max(further, 0) + 1, np.repeat(np.arange(width), case.least)
        within("entries in a search", levels * (width + height * self.demand), MAX_CELLS // 4)
        words, row_words = self._problem.supports.shape[1], self._problem.columns.shape[1]
        stack = loops.Stack(
            unmet=np.zeros((levels, self.demand + 1, row_words), np.int64),
            free=np.zeros((levels, words), np.int64),
            branch=np.full(levels, loops.UNCHOSEN, np.int64),
            asked=np.zeros(levels, np.int64),
            weights=np.zeros((levels, height), np.int64),
        )
        needs = self.demand - self.supports[:, given].sum(axis=1, dtype=np.int64)
        stack.unmet[0] = _words(needs > np.arange(self.demand + 1)[:, None])
        stack.free[0] = _words(case.least < case.most)
        return State(case, most, stack, _sample(height, width), level=0 if further >= 0 else -1)

    def advance(self, state: State) -> int:
        """Do one slice of the search, and return its steps."""
        further = state.most - int(state.case.least.sum())
        # A search that stays small never loads numba. Its slices start small for that.
        budget = min(state.steps // 4 + INTERPRETED_STEPS // 8, SLICE)
        at_root = loops.ROOT_ROUNDS * self.supports.size // 8 * (further > loops.SHORT)
        advance = loops.advance.sized(self._steps + budget + at_root)
        found, state.level, steps = advance(
            self._problem, state.stack, state.sample, further, state.level, budget
        )
        state.steps += steps
        self._steps += steps
        if found:
            asked = state.stack.asked[: state.level]
            state.plan = state.case.least + np.bincount(asked, minlength=len(state.case.least))
        elif state.exhausted:
            self._refuted[_digest(state.case)] = state.most
        return int(steps)


def _digest(case: Case) -> bytes:
    return sha256(np.array(case, np.int64).tobytes()).digest()


def _sample(height: int, width: int) -> loops.Sample:
    words = -(-width // loops.BITS)
    rows, needs, weights, shortfalls = np.zeros((4, height), np.int64)
    slopes, scarcity = np.zeros((2, height))
    loads, merits = np.zeros((2, words, min(width, loops.BITS)), np.int64)
    supports = np.zeros((words, height), np.int64)
    return loops.Sample(rows, needs, supports, weights, shortfalls, slopes, scarcity, loads, merits)


def _words(bits: Bits | NDArray[np.bool]) -> loops.Array:
    """The last axis as words of `BITS` bits."""
    *shape, width = bits.shape
    count = -(-width // loops.BITS)
    padded = np.zeros((*shape, count * loops.BITS), np.uint8)
    padded[..., :width] = bits
    packed = np.packbits(padded.reshape(*shape, count, loops.BITS), axis=-1, bitorder="little")
    return packed.view("<i8")[..., 0].copy()
