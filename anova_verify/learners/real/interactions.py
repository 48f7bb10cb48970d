"""Find the sets of variables that interact, and tabulate those alone.

A point is a level's number for each variable. Where the tables miss the function, some set of the
variables that are off the anchor lacks a table. Halving finds it in about log d queries a variable.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

import numpy as np

from anova_verify.learners.real.domain import MAX_POINTS
from anova_verify.learners.real.inputs import Integers, Reals
from anova_verify.model.bits import Monomial
from anova_verify.model.errors import within

# A miss counts from this share of the function's standard deviation, unless the user says more.
RELATIVE_TOLERANCE = 1e-6
# A second anchor is tried if the first one's misses exceed this share of that deviation.
POOR_FIT = 0.1


class LatticeFunction:
    """The function on the lattice. No point is asked twice."""

    def __init__(self, ask: Callable[[Integers], Reals], sizes: Integers) -> None:
        self.ask, self.sizes = ask, sizes
        self._type = np.min_scalar_type(sizes.max())
        self._known: dict[bytes, float] = {}

    def __call__(self, points: Integers) -> Reals:
        keys = [row.tobytes() for row in points.astype(self._type)]
        new = {key: row for row, key in enumerate(keys) if key not in self._known}
        if new:
            self.require_room(len(self._known) + len(new))
            self._known.update(zip(new, self.ask(points[list(new.values())]).tolist(), strict=True))
        return np.array([self._known[key] for key in keys])

    def require_room(self, count: int) -> None:
        within("points to query adaptively", count, 16 * MAX_POINTS // (len(self.sizes) + 128))


def search(
    f: LatticeFunction,
    order: int,
    anchor: Integers,
    free: bool,
    tolerance: Callable[[Reals], float],
) -> "Tabulation":
    """Tables that explain a random pool of points. If `free`, a poor anchor is given up.

    tolerance: from the answers in the pool, the largest miss to ignore.
    """
    random = np.random.default_rng(1)
    # A term on k binary variables shows at one point in 2^k, so it escapes once in e^8 runs.
    pool = random.integers(f.sizes, size=(min(max(32, 8 << order), 512), len(anchor)))
    pool[0] = np.where(2 * anchor >= f.sizes, 0, f.sizes - 1)
    answers = f(pool)
    found = Tabulation(f, order, anchor, pool, tolerance(answers))
    if free and found.pool_error > POOR_FIT * deviation(answers) and found.unexplained:
        typical = _typical_anchor(f, pool[abs(answers - answers.mean()).argmin()])
        second = Tabulation(f, order, typical, pool, found.tolerance)
        return min(found, second, key=lambda attempt: attempt.pool_error)
    return found


def deviation(values: Reals) -> float:
    return root_mean_square(values - values.mean())


def root_mean_square(values: Reals) -> float:
    """It forms no squares, which could overflow or vanish."""
    return math.hypot(*values) / math.sqrt(len(values))


def _typical_anchor(f: LatticeFunction, start: Integers) -> Integers:
    """On each line through `start`, the level nearest to the line's mean value.

    For a product, that makes the anchored components the orthogonal ones, which are the best.
    """
    anchor = start.copy()
    for i, size in enumerate(f.sizes):
        line = np.tile(start, (size, 1))
        line[:, i] = range(size)
        answers = f(line)
        anchor[i] = abs(answers - answers.mean()).argmin()
    return anchor


class Tabulation:
    """Anchored tables of at most `order` variables, added until they explain the `pool`.

    `unexplained` holds the variables of the misses that no such table removes.
    """

    def __init__(
        self, f: LatticeFunction, order: int, anchor: Integers, pool: Integers, tolerance: float
    ) -> None:
        self.f, self.order, self.anchor, self.pool = f, order, anchor, pool
        self.tolerance = tolerance
        self.tables: dict[Monomial, Reals] = {}
        self.unexplained: set[int] = set()
        self._tabulated: set[Monomial] = set()
        self._partners: dict[int, set[int]] = {}
        self._random = np.random.default_rng(2)
        self._spent: Counter[int] = Counter()
        self._tests = 0
        self._tabulate(())
        self._explain_all(pool)
        sweep = self._unseen_levels()
        self._explain_all(sweep[abs(self._misses(sweep)) > tolerance])
        for size in range(1, order + 1):
            self._scan(sorted(self.unexplained), size, pool[:4])
        self.pool_error = root_mean_square(self._misses(pool))

    def _explain_all(self, points: Integers) -> None:
        for point in points:
            while self._explain(point):
                pass

    def _unseen_levels(self) -> Integers:
        """Random points that hold every level that no table and no point of the pool has.

        A peak in one variable then shows, even if it is only one level wide.
        """
        unseen = {
            i: np.flatnonzero(np.bincount(self.pool[:, i], minlength=size) == 0)
            for i, size in enumerate(self.f.sizes)
            if i not in self._partners
        }
        count = max(map(len, unseen.values()), default=0)
        self.f.require_room(count)
        points = np.random.default_rng(3).integers(self.f.sizes, size=(count, len(self.anchor)))
        for i, levels in unseen.items():
            points[: len(levels), i] = levels
        return points

    def _misses(self, points: Integers) -> Reals:
        misses = self.f(points)
        moved = set(np.flatnonzero((points != self.anchor).any(axis=0)).tolist())
        for key in filter(moved.issuperset, self.tables):
            misses -= self.tables[key][tuple(points[:, i] for i in key)]
        return misses

    def _restricted(self, point: Integers, variables: Sequence[int]) -> Integers:
        """The point, with all other variables back at the anchor."""
        restricted = self.anchor.copy()
        restricted[list(variables)] = point[list(variables)]
        return restricted

    def _missed(self, point: Integers, variables: Sequence[int]) -> bool:
        self._tests += 1
        return bool(abs(self._misses(self._restricted(point, variables)[None])[0]) > self.tolerance)

    def _explain(self, point: Integers) -> bool:
        """Learn something from a miss at the point. False if there is nothing more to learn."""
        moved = self._random.permutation(np.flatnonzero(point != self.anchor)).tolist()
        # With so few of the unexplained variables, a term of too high an order needs a new one.
        spared = [i for i in moved if i in self.unexplained][: self.order]
        moved = spared + [i for i in moved if i not in self.unexplained]
        if not self._missed(point, moved):
            return False
        start, before = self._tests, (len(self._tabulated), len(self.unexplained))
        culprits = self._halve(point, moved)
        if len(culprits) <= self.order:
            self._tabulate(tuple(sorted(culprits)))
            self._scan_if_cheaper(len(culprits), self._tests - start)
        else:
            self.unexplained.update(culprits)
        return (len(self._tabulated), len(self.unexplained)) != before

    def _halve(self, point: Integers, candidates: list[int]) -> list[int]:
        """A few of the candidates that still make a miss. They all do, together."""
        found: list[int] = []
        while candidates and not self._missed(point, found):
            # Try the partners of those found, then all that have a table, before the rest.
            partners = set().union(*(self._partners.get(i, ()) for i in found))
            candidates.sort(key=lambda i: (i not in partners, i not in self._partners))
            cuts = [sum(i in group for i in candidates) for group in (partners, self._partners)]
            too_few, enough = 0, len(candidates)
            while enough - too_few > 1:
                middle = next((c for c in cuts if too_few < c < enough), (too_few + enough) // 2)
                if self._missed(point, found + candidates[:middle]):
                    enough = middle
                else:
                    too_few = middle
            found.append(candidates[enough - 1])
            candidates = candidates[: enough - 1]
        # Terms can cancel, and then halving may keep a variable that is not needed.
        for i in found.copy():
            if len(found) > self.order and self._missed(point, [j for j in found if j != i]):
                found.remove(i)
        return found

    def _scan_if_cheaper(self, size: int, tests: int) -> None:
        """Once halving has cost as much as trying every set of this size would, try them all."""
        d = len(self.anchor)
        self._spent[size] += tests
        if self._spent[size] - tests <= math.comb(d, size) < self._spent[size]:
            self._scan(range(d), size, self.pool[:1])

    def _scan(self, variables: Sequence[int], size: int, points: Iterable[Integers]) -> None:
        self.f.require_room(math.comb(len(variables), size))
        for key in combinations(variables, size):
            if key not in self._tabulated and any(self._missed(x, key) for x in points):
                self._tabulate(key)

    def _tabulate(self, key: Monomial) -> None:
        """Ask the lattice of these variables, which gives the table of each subset too."""
        shape = self.f.sizes[list(key)].tolist()
        self.f.require_room(count := math.prod(shape))
        points = np.tile(self.anchor, (count, 1))
        points[:, list(key)] = np.indices(shape).reshape(len(key), count).T
        parts = {key: self.f(points).reshape(shape)}
        for i in key:
            for part, table in list(parts.items()):
                along = part.index(i)
                rest = table.take(self.anchor[i], along)
                parts[part] = table - np.expand_dims(rest, along)
                parts[part[:along] + part[along + 1 :]] = np.asarray(rest)
            self._partners.setdefault(i, set()).update(key)
        self._tabulated.update(parts)
        self.tables.update(
            {part: table for part, table in parts.items() if table.any() or not part}
        )
