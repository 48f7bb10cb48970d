"""Random searches for light vectors. They prove nothing about the vectors that they miss.

To tell words from other vectors, each column or row has its *flips*: one random linear hash of its
observables. A vector whose flips add to nonzero is a word, and hardly any word is missed that way.
"""

import math
from functools import cached_property, partial

import numpy as np

from anova_verify.algebra.arrays import Words
from anova_verify.checker.replay.cycles import Graph
from anova_verify.model.bits import Bits
from anova_verify.model.errors import GaveUp
from anova_verify.model.sparse import Sparse
from anova_verify.runtime.jobs import map_jobs
from anova_verify.runtime.run import tick
from anova_verify.search.null_weight.beliefs import Beliefs
from anova_verify.search.null_weight.peeling import some_vector
from anova_verify.search.null_weight.space import Space
from anova_verify.search.null_weight.walk import Walker, random_words
from anova_verify.search.work import SECOND, Work

# A turn shorter than COMPILED does not repay loading numba. A job stops after a STROLL of work.
COMPILED = SECOND / 500
STROLL = SECOND / 10
MOST_JOBS = 16
# Beliefs suit a matrix this long with at most this share of ones, and this many in a mean column.
LONG, DENSITY, DEGREE = 100, 1 / 8, 24
# For such a matrix they get this many times the work of the walk, and the first few attempts.
BELIEF_SHARE, FIRST_ATTEMPTS = 3, 8
# With more columns than this, the pairs are too many to try them all at once.
MANY_COLUMNS = 2000


def first_vector(space: Space) -> list[int]:
    """The support of some word, found quickly. It is empty if none was found."""
    if space.is_graph:
        return _first_cycle(space)
    found: list[int] = []
    if not space.generator:
        flips = _column_flips(space)
        if space.length > MANY_COLUMNS:
            found = _through_an_end(space.matrix, flips)
        if not found and suits_beliefs(space):
            beliefs = Beliefs(space.matrix, space.observables, flips)
            attempts = min(FIRST_ATTEMPTS, 1 + int(STROLL // beliefs.cost))
            found = beliefs.lighter(space.length + 1, attempts, 0)
        if not found and not space.small:
            found = some_vector(space.matrix, flips)
    elif not space.small:
        words = np.flatnonzero(_sums(space.matrix, _column_flips(space)))
        if len(words):
            found = space.matrix.take([words[space.matrix.weights[words].argmin()]]).items.tolist()
    if not found and space.small:
        found = next(iter(Walker.of(space.code).short_sums(space.length + 1, 1)), [])
    return found


def _first_cycle(space: Space) -> list[int]:
    """The best from the first start that has any. If it is not lightest, the proof finds one."""
    graph, word = Graph(space), set[int]()
    for start in graph.starts():
        while lighter := graph.word_from(start, set(), len(word) or space.length + 1):
            word = lighter
        if word:
            break
    return sorted(word)


def light_vectors(matrix: Bits, below: int) -> list[tuple[int, ...]]:
    """Supports of null vectors lighter than `below`, lightest first. It may miss any of them."""
    space = Space.of(matrix)
    walkers = map(Walker.of, [space.code, *(space.random_code() for _ in range(3))])
    found = {tuple(support) for walker in walkers for support in walker.short_sums(below, 200)}
    return sorted(found, key=lambda support: (len(support), support))


class Hunter:
    """It shares its work between the walk and beliefs. Walkers go on where a turn left them."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self._walkers: list[Walker] = []
        # The work that each hunt has had, divided by its share. It is infinite if the hunt is off.
        self._walked = space.elimination_cost if space.small else math.inf
        self._believed = 0 if suits_beliefs(space) else math.inf

    def lighter(self, below: int, work: Work) -> list[int]:
        """The support of a word lighter than `below`, unless the turn ends first."""
        while True:
            tick(f"looking for a vector lighter than {below}")
            before = work.spent
            if self._believed < self._walked:
                found = self._believe(below, work)
                self._believed += (work.spent - before) / BELIEF_SHARE
            elif self._space.small:
                found = self._walk(below, work)
                self._walked += work.spent - before
            else:
                raise GaveUp("the matrix is too large to search for lighter vectors")
            if supports := [support for support in found if support]:
                return min(supports, key=len)

    @cached_property
    def _beliefs(self) -> Beliefs:
        return Beliefs(self._space.matrix, self._space.observables, _column_flips(self._space))

    def _believe(self, below: int, work: Work) -> list[list[int]]:
        attempts, seeds = self._jobs(self._beliefs.cost, work)
        return list(map_jobs(partial(self._beliefs.lighter, below, attempts), seeds, threads=True))

    def _walk(self, below: int, work: Work) -> list[list[int]]:
        space = self._space
        if work.left < COMPILED and not self._walkers:
            work.spend(2 * space.elimination_cost)
            return Walker.of(space.random_code()).short_sums(below, 1)
        self._walkers = self._walkers or [Walker.of(space.code)]
        rounds, seeds = self._jobs(self._walkers[0].round_cost, work)
        starts = zip(self._walkers + self._walkers[:1] * len(seeds), seeds, strict=False)
        ends = list(map_jobs(partial(_stroll, below, rounds), starts, threads=True))
        self._walkers[: len(ends)] = [walker for walker, _ in ends]
        return [support for _, support in ends]

    def _jobs(self, cost: int, work: Work) -> tuple[int, list[int]]:
        """Pay for some jobs: the number of steps of this cost in each, and their seeds."""
        steps = 1 + int(min(work.left / 4, STROLL) // cost)
        count = max(1, int(min(work.left / (4 * max(STROLL, cost)), MOST_JOBS)))
        work.spend(count * steps * cost)
        return steps, self._space.random.integers(2**31, size=count).tolist()


def _stroll(below: int, rounds: int, start: tuple[Walker, int]) -> tuple[Walker, list[int]]:
    walker, seed = start
    return walker.walked(below, rounds, seed)


def suits_beliefs(space: Space) -> bool:
    if space.generator or (space.small and space.length < LONG):
        return False
    ones, (height, length) = len(space.matrix.items), space.matrix.shape
    return ones > 0 and (ones <= length * min(DENSITY * height, DEGREE) or not space.small)


def _column_flips(space: Space) -> Words:
    if space.observables is None:
        return random_words(space.length)
    return _sums(space.observables.transposed, random_words(len(space.observables)))


def _sums(matrix: Sparse, words: Words) -> Words:
    """For each row, the sum of the words at its ones."""
    running = np.bitwise_xor.accumulate(np.append(np.uint64(0), words[matrix.items]))
    return np.asarray(running[matrix.edges[1:]] ^ running[matrix.edges[:-1]])


def _through_an_end(checks: Sparse, flips: Words) -> list[int]:
    """A word of weight up to 3 with the first or the last column, from a table of the columns.

    In a CRC, or any other shortened cyclic code, every word has a shift with the first column.
    """
    hashes = np.zeros(checks.width + 1, np.uint64)  # The last stands for no column.
    np.bitwise_xor.at(hashes, checks.items, random_words(len(checks), 1)[checks.owners])
    flips, order = np.append(flips, np.uint64(0)), np.argsort(hashes, kind="stable")
    ordered = hashes[order]
    for end in (0, checks.width - 1):
        partners = order[ordered.searchsorted(hashes ^ hashes[end]) % len(order)]
        matching = hashes ^ hashes[partners] == hashes[end]
        for column in np.flatnonzero(matching & (flips ^ flips[partners] != flips[end]))[-1:]:
            return sorted(({end} ^ {int(column)} ^ {int(partners[column])}) - {checks.width})
    return []
