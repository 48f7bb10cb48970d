"""The thesis's anchored decomposition on a lattice, with one number for each point asked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, combinations

import numpy as np

from anova_verify.learners.real.inputs import Integers, Reals, steps
from anova_verify.learners.real.query_tree import QueryTree
from anova_verify.model.bits import Monomial, ball_size, monomial
from anova_verify.model.errors import InputError


class AnchoredLattice:
    """The s-scaled lattice of a box, seen as moves away from an anchor (see `QueryTree`).

    `levels[i]` holds the s + 1 lattice coordinates of variable i, and `moves[i]` the move to each,
    or −1 at the anchor. An anchor between two levels leaves its variable s + 1 moves.
    """

    def __init__(self, low: Reals, high: Reals, resolution: int, anchor: Reals) -> None:
        self.step = steps(low, high, resolution)
        self.levels = np.linspace(low, high, resolution + 1, axis=1)
        # An anchor such as 0.3 means the level 3 × 0.1, though the floats differ.
        rounding = 2 * np.spacing(np.maximum(abs(low), abs(high)))
        variables, closest = np.arange(len(low)), self.nearest(anchor)
        level = self.levels[variables, closest]
        # So does the float32 0.3, where that precision can tell the levels apart.
        with np.errstate(over="ignore"):
            single = (level.astype(np.float32) == anchor) & (abs(level - anchor) < self.step / 1000)
        anchor = np.where(single, level, anchor)
        on_level = abs(level - anchor) <= rounding
        self.levels[variables[on_level], closest[on_level]] = anchor[on_level]
        self.anchor = anchor
        moved = self.levels != anchor[:, None]
        self.counts = moved.sum(axis=1)
        self.moves = np.where(moved, np.cumsum(moved).reshape(moved.shape) - 1, -1)
        self.targets = self.levels[moved]

    def nearest(self, points: Reals) -> Integers:
        """The number of the nearest level, for each coordinate."""
        low, high = self.levels[:, 0], self.levels[:, -1]
        return np.asarray(np.rint((np.clip(points, low, high) - low) / self.step), np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class AnchoredTables(Mapping[Monomial, Reals]):
    """A table for every set of at most `tree.order` variables, made when it is asked for."""

    lattice: AnchoredLattice
    tree: QueryTree
    entries: Reals

    def __getitem__(self, variables: Iterable[int]) -> Reals:
        try:
            chosen = monomial(variables, len(self.lattice.levels))
        except InputError:
            raise KeyError(variables) from None
        # The axes follow the key, so (3, 0) must not silently mean (0, 3).
        if len(chosen) > self.tree.order or (isinstance(variables, tuple) and chosen != variables):
            raise KeyError(variables)
        table = np.zeros((self.lattice.levels.shape[1],) * len(chosen))
        moves = np.empty((*table.shape, len(chosen)), np.int64)
        for axis, column in enumerate(np.ix_(*self.lattice.moves[list(chosen)])):
            moves[..., axis] = column
        moved = (moves >= 0).all(axis=-1)
        table[moved] = self.entries[self.tree.find(moves[moved])]
        return table

    def __iter__(self) -> Iterator[Monomial]:
        variables = range(len(self.lattice.levels))
        return chain.from_iterable(combinations(variables, j) for j in range(self.tree.order + 1))

    def __len__(self) -> int:
        return ball_size(len(self.lattice.levels), self.tree.order)

    def at_nearest(self, points: Reals) -> Reals:
        """The sum of all the tables, at the lattice point nearest to each row."""
        sums, moves = np.empty(len(points)), self.lattice.moves
        offsets = np.arange(len(moves)) * moves.shape[1]
        size = max(1, 2**15 // len(moves))
        for start in range(0, len(points), size):
            nearest = self.lattice.nearest(points[start : start + size]) + offsets
            sums[start : start + size] = self.tree.sums(self.entries, moves.take(nearest))
        return sums
