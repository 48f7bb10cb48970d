"""A lower bound on adaptive queries: an adversary's strategy, as a list of steps.

A step names some answers, and bounds the queries still needed after them. With K answers to a
query, the number Kq + v says that query q has the answer v.

A *state* is an integer with E + 1 layers, each a bit for each member. Layer j has the members that
contradict at most j of the answers. Those in the last layer are *alive*.
"""

import math
from functools import cache

import numpy as np

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import masks
from anova_verify.checker.core.registry import ANY_MODE, ANY_TABLE_MODE, rule
from anova_verify.checker.core.rules.adaptive_members import (
    Listing,
    counted_queries,
    require_adaptive,
    useful_points,
)
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.symmetry import is_symmetry, renamed_point, table_symmetry
from anova_verify.model.errors import within
from anova_verify.model.questions import MinQueries, Queries, TableQueries

MAX_STEPS = 2**21
MAX_STEP_BITS = 2**31


@rule(
    TableQueries, "lower", "adversary", basis="proof", handles=ANY_TABLE_MODE, theorem="theorem-3"
)
@rule(MinQueries, "lower", "adversary", basis="proof", handles=ANY_MODE, theorem="theorem-3")
def adversary(session: Session, question: Queries, proof: Field) -> Bound:
    require_adaptive(question, proof)
    sizes, numbers = proof["sizes"].array(), proof["numbers"].array()
    steps = len(sizes) // 3
    within("steps of the adversary", steps, MAX_STEPS)
    whole = len(sizes) == 3 * steps and sizes.sum(dtype=np.int64) == len(numbers)
    proof.require(whole, "`sizes` must cut `numbers` into three lists for each step")
    proof.require(((sizes >= 0) & (sizes <= 2**15)).all(), "a list has 0 to 32,768 numbers")
    proof.require((numbers >= 0).all(), "a number is negative")
    game = _Game(session, question, proof)
    within("members times steps", game.start.bit_length() * steps, MAX_STEP_BITS)
    lists = (
        numbers[end - size : end].tolist() for size, end in zip(sizes, sizes.cumsum(), strict=True)
    )
    for answers, members, symmetry in zip(lists, lists, lists, strict=True):
        session.tick("checking the adversary")
        state = game.state(answers)
        if members:
            bound = game.disjoint_differences(state, members)
        elif symmetry:
            bound = game.bound(game.state(game.renamed(answers, tuple(symmetry))))
        else:
            bound = game.after_best_query(state)
        game.bounds[state] = max(bound, game.bound(state))
    return game.bound(game.start)


class _Game:
    def __init__(self, session: Session, question: Queries, proof: Field) -> None:
        self.question, self.require = question, proof.require
        self.points = useful_points(question) if isinstance(question, MinQueries) else ()
        self.places = {point: place for place, point in enumerate(self.points)}
        self.listing = listing = Listing(question, self.points)
        # The place of each layer's first bit.
        self.layers = range(0, (question.errors + 1) * listing.size, listing.size)
        cells = self.layers.stop * int(listing.arities.sum())
        within("members times answers", cells, MAX_STEP_BITS)
        self.start = (1 << self.layers.stop) - 1
        # For each query and answer, the members that give it, in every layer.
        self.giving: list[list[int]] = []
        for query, arity in enumerate(listing.arities.tolist()):
            session.tick("listing the family")
            gives = np.tile(listing.column(query), len(self.layers)) == np.arange(arity)[:, None]
            self.giving.append(masks(gives))
        self.bounds: dict[int, Bound] = {}
        self.counted = cache(lambda spare: counted_queries(spare, listing.arity))
        self.renamings: set[tuple[int, ...]] = set()
        self.symmetries = []
        if isinstance(question, TableQueries):
            for item in proof["symmetries"].items():
                session.tick("checking symmetries")
                self.symmetries.append(table_symmetry(question.table, item))

    def state(self, answers: list[int]) -> int:
        once = len(set(answers)) == len(answers)
        self.require(once or self.question.errors, "a step lists an answer twice")
        state = self.start
        for answer in answers:
            query, value = divmod(answer, self.listing.arity)
            known = query < len(self.giving) and value < len(self.giving[query])
            self.require(known, "an answer is at no point")
            state = state & self.giving[query][value] | self.spared(state)
        return state

    def spared(self, state: int) -> int:
        """The state after an answer that contradicts every member."""
        return state << self.listing.size & self.start if self.question.errors else 0

    def bound(self, state: int) -> Bound:
        """What an earlier step showed, or else counting."""
        if shown := self.bounds.get(state):
            return shown
        if not self.question.errors:
            return self.counted((state.bit_count(),))
        one_layer = (1 << self.listing.size) - 1
        return self.counted(tuple((state >> i & one_layer).bit_count() for i in self.layers[::-1]))

    def after_best_query(self, state: int) -> Bound:
        alive, spared = state >> self.layers[-1] << self.layers[-1], self.spared(state)
        worst = (
            max([self.bound(state & members | spared) for members in answers if alive & members])
            for answers in self.giving
            if alive not in map(alive.__and__, answers)
        )
        return 1 + min(worst, default=math.inf) if alive.bit_count() > 1 else 0

    def disjoint_differences(self, state: int, members: list[int]) -> Bound:
        """No query tells the first member from two of the others."""
        self.require(len(set(members)) == len(members), "a step lists a member twice")
        alive = state >> self.layers[-1]
        self.require(all(alive >> i & 1 for i in members), "a listed member gives other answers")
        answers = self.listing.answers(np.array(members)[:, None], np.arange(len(self.giving)))
        differences = answers[1:] != answers[0]
        self.require((differences.sum(axis=0) <= 1).all(), "two differences share a point")
        return len(differences) if differences.any(axis=1).all() else math.inf

    def renamed(self, answers: list[int], symmetry: tuple[int, ...]) -> list[int]:
        """The answers under a listed symmetry, or once variable `symmetry[i]` is renamed i."""
        question, arity = self.question, self.listing.arity
        if isinstance(question, TableQueries):
            listed = len(symmetry) == 1 and symmetry[0] < len(self.symmetries)
            self.require(listed, "expected the place of one listed symmetry")
            members, queries = self.symmetries[symmetry[0]]
            images = []
            for query, value in (divmod(answer, arity) for answer in answers):
                member = (self.giving[query][value].bit_length() - 1) % self.listing.size
                image = question.table.codes.item(members[member], queries[query])
                images.append(arity * queries.item(query) + image)
            return images
        if symmetry not in self.renamings:
            self.require(is_symmetry(question, symmetry), "the list is no symmetry")
            self.renamings.add(symmetry)
        places = (self.places[renamed_point(self.points[a >> 1], symmetry)] for a in answers)
        return [2 * place + (a & 1) for place, a in zip(places, answers, strict=True)]
