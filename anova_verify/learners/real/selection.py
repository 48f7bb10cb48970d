"""Choose the components of a fit from samples, and how many tables each may mix.

A component is a mix of products of its variables' basis tables. Each round tests the residuals for
components that are absent, enlarges those that use all they have, refits, and drops the idle ones.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
from scipy.special import chdtri
from threadpoolctl import ThreadpoolController

from anova_verify.learners.real.bases import Basis
from anova_verify.learners.real.inputs import Integers, Reals
from anova_verify.learners.real.smoothing import SPECTRA, Posterior, smooth, spectra
from anova_verify.model.bits import Monomial

ROUNDS = 6
# A round that leaves this share of the noise is the last.
SETTLED = 0.998
MOST_COLUMNS = 2000
MOST_IN_INTERACTION = 256
NEW_IN_ROUND = 40
MOST_ABSENT_PARENTS = 256
MOST_ENTRIES = 2**20
# The numbers in one block of rows, and the scores in one search for interactions.
BLOCK, MOST_SCORES = 2**21, 2**22
# The multiplications in the first fit, and in one search for interactions.
FIRST_FIT, SEARCH = 2**33, 2**34
_POOLS = ThreadpoolController()


@dataclass(eq=False)
class Component:
    """Row c of `terms` picks a basis table for each variable. The first `size` rows are in use."""

    variables: Monomial
    terms: Integers
    frequency: Reals
    size: int = 0
    mix: Reals = field(default_factory=lambda: np.full(SPECTRA, 0.01))
    columns: Integers = field(default_factory=lambda: np.zeros(0, np.int64))


def component(bases: Sequence[Basis], variables: Monomial) -> Component:
    terms, strength, frequency = np.zeros((1, 0), np.int64), np.ones(1), np.ones(1)
    for i in variables:
        products = np.outer(strength, bases[i].strength)
        best = np.argsort(-products.round(9), axis=None, kind="stable")
        best = best[: MOST_IN_INTERACTION if len(variables) > 1 else None]
        old, new = np.unravel_index(best, products.shape)
        terms, strength = np.c_[terms[old], new], products[old, new]
        frequency = frequency[old] * bases[i].frequency[new]
    return Component(variables, terms, frequency)


class Selection:
    """The fit of a target with mean 0 and variance 1. The weights add up to the samples' count."""

    posterior: Posterior

    def __init__(self, bases: Sequence[Basis], target: Reals, weights: Reals, order: int) -> None:
        self.bases, self.target, self.weights = bases, target, weights
        self.n = float(weights.sum())
        self.chosen: dict[Monomial, Component] = {}
        self._refused: set[Monomial] = set()
        self._gram, self._products, self._noise = np.zeros((0, 0)), np.zeros(0), 0.5
        self._room = min(MOST_COLUMNS, round(4 * self.n) + 64)
        self._variables = [i for i, basis in enumerate(bases) if len(basis.tables)]
        wanted = {(): 1} | self._first_effects()
        for round_ in range(ROUNDS + order):
            if not self._add(wanted) and round_ >= order - 1:
                break
            before = self._noise
            self._fit(4)
            self._drop_idle()
            if round_ >= max(order - 1, 1) and self._noise > SETTLED * before:
                break
            residuals = self._residuals()
            wanted = self._interactions(residuals, min(order, round_ + 2))
            wanted |= self._enlarged() | self._main_effects(residuals)
        self._fit(4)

    def _first_effects(self) -> dict[Monomial, int]:
        """The main effects of the first fit, with as many columns as its work allows.

        Every variable gets a few untested, since correlated ones can hide each other. The others
        are held back too, since one strong effect makes all of a variable's tables look useful.
        """
        columns, count = math.isqrt(FIRST_FIT // len(self.target)), len(self._variables)
        few = 8 * count <= self._room / 2
        untested = {(i,): min(8, columns // count) for i in self._variables if few}
        tested = self._main_effects(self.target)
        most = max(32, columns // max(len(tested), 1))
        return untested | {key: min(size, most) for key, size in tested.items()}

    def _blocks(self, width: int) -> Iterator[slice]:
        size = min(max(BLOCK // width, 64), 2**13)
        return (slice(start, start + size) for start in range(0, len(self.target), size))

    def _design(self, parts: Sequence[tuple[Component, Integers]], rows: slice) -> Reals:
        """The first columns of each component at the samples, as the rows that it names."""
        counts: dict[int, int] = {}
        for part, places in parts:
            for i, last in zip(part.variables, part.terms[: len(places)].max(0), strict=True):
                counts[i] = max(counts.get(i, 0), last + 1)
        values = {i: self.bases[i].at_samples(count, rows) for i, count in counts.items()}
        design = np.empty((sum(len(places) for _, places in parts), len(self.target[rows])))
        for part, places in parts:
            picks = zip(part.variables, part.terms[: len(places)].T, strict=True)
            factors = [values[i][pick] for i, pick in picks] or [1]
            design[places] = math.prod(factors[1:], start=factors[0])
        return design

    def _designs(self, width: int) -> Iterator[tuple[slice, Reals]]:
        parts = [(part, part.columns) for part in self.chosen.values()]
        return ((rows, self._design(parts, rows)) for rows in self._blocks(width))

    def _add(self, wanted: dict[Monomial, int]) -> bool:
        """Give components the wanted numbers of columns, while there is room."""
        old = width = len(self._gram)
        for variables, size in wanted.items():
            part = self.chosen.get(variables) or component(self.bases, variables)
            more = min(min(size, len(part.terms)) - part.size, self._room - width)
            if more > 0:
                part.columns = np.r_[part.columns, width : width + more]
                part.size, width = part.size + more, width + more
                self.chosen[variables] = part
        if width == old:
            return False
        gram, self._products = np.pad(self._gram, (0, width - old)), np.zeros(width)
        for rows, design in self._designs(width):
            root = np.sqrt(self.weights[rows])
            design *= root
            gram[old:, :old] += design[old:] @ design[:old].T
            gram[old:, old:] += design[old:] @ design[old:].T
            self._products += design @ (root * self.target[rows])
        gram[:old, old:] = gram[old:, :old].T
        self._gram = gram
        return True

    def _fit(self, steps: int) -> None:
        parts, width = list(self.chosen.values()), len(self._gram)
        owners, frequency = np.empty(width, np.int64), np.empty(width)
        for number, part in enumerate(parts):
            owners[part.columns], frequency[part.columns] = number, part.frequency[: part.size]
        mixes, shapes = np.array([part.mix for part in parts]), spectra(frequency)
        # numpy and SciPy each bring a BLAS. Called in turn, one's idle threads hold up the other.
        with _POOLS.limit(limits=1, user_api="blas"):
            self.posterior = smooth(
                self._gram, self._products, self.n, owners, shapes, mixes, self._noise, steps
            )
        self._noise = self.posterior.noise
        for part, mix in zip(parts, mixes, strict=True):
            part.mix = mix

    def _drop_idle(self) -> None:
        """Drop the components that the samples do not support, and columns of no use."""
        evidence = {key: self.posterior.evidence(part.columns) for key, part in self.chosen.items()}
        kept: list[int] = []
        for key, part in list(self.chosen.items()):
            # Components can stand in for each other, so one that is much used stays regardless.
            used = self.posterior.used[part.columns]
            supported = evidence[key] > 1 + math.log(len(self.bases)) / 2
            needed = supported or used.sum() > (9 if len(key) > 1 else 0.3)
            if key and not needed:
                self._refused.add(key)
                del self.chosen[key]
            else:
                part.size = 1 + int(np.flatnonzero(used >= min(used.max(), 0.02))[-1])
                start = len(kept)
                kept += part.columns[: part.size].tolist()
                part.columns = np.arange(start, len(kept))
        self._gram, self._products = self._gram[np.ix_(kept, kept)], self._products[kept]
        self._fit(1)

    def _residuals(self) -> Reals:
        designs = self._designs(len(self._gram))
        fitted: Reals = np.concatenate([self.posterior.coefficients @ x for _, x in designs])
        return self.target - fitted

    def _enlarged(self) -> dict[Monomial, int]:
        """Twice the columns for a component whose last ones are well used."""
        if self._noise < 1e-7:
            return {}
        return {
            key: 2 * part.size
            for key, part in self.chosen.items()
            if part.size >= 8 and self.posterior.used[part.columns[-part.size // 4 :]].mean() > 0.35
        }

    def _main_effects(self, residuals: Reals) -> dict[Monomial, int]:
        """The variables whose unused tables follow the residuals, with how many tables to use."""
        weighted, scores = self.weights * residuals, {}
        squares = weighted * residuals + self.weights * (self._noise / 10)
        for i in self._variables:
            basis = self.bases[i]
            start = self.chosen[i,].size if (i,) in self.chosen else 0
            tables = basis.tables[start:]
            if len(tables):
                z = (tables @ basis.sums(weighted)) ** 2 / (tables**2 @ basis.sums(squares))
                chance = 0.02 / len(self._variables) if start or (i,) in self._refused else 0.01
                excess = np.cumsum(z) - chdtri(np.arange(1, len(z) + 1), chance)
                if excess.max() > 0:
                    # Noise adds 1 for each table, so only those that add more are worth a column.
                    worth = start + int(np.cumsum(z - 3).argmax()) + 1
                    scores[i] = excess.max(), max(start + start // 2, worth, 8)
        return {(i,): scores[i][1] for i in sorted(scores, key=lambda i: -scores[i][0])}

    def _interactions(self, residuals: Reals, order: int) -> dict[Monomial, int]:
        """The sets, of a parent and one more variable, whose products follow the residuals.

        Parents are the variables, the chosen interactions and, if they are few, the absent ones.
        In a large problem only the most important ones are tried, and only their smoothest tables.
        """
        variables, rows = self._variables, len(residuals)
        if order < 2 or len(variables) < 2 or self._noise < 1e-7:
            return {}
        depth = int(np.clip((SEARCH / rows) ** 0.5 / len(variables), 1, 5))
        singles = [self.chosen.get((i,)) or component(self.bases, (i,)) for i in variables]
        parents = singles + [part for key, part in self.chosen.items() if 1 < len(key) < order]
        parents += self._absent_parents(order)
        parents.sort(key=lambda part: -self.posterior.used[part.columns].sum())
        parents = parents[: max(min(SEARCH // rows, MOST_SCORES) // (depth**2 * len(variables)), 8)]
        z = self._scores(parents, singles, depth, residuals)
        # A score is a sum over the smoothest one, two, … tables of each side, against chance.
        counts = [np.minimum([len(p.terms) for p in side], depth) for side in (parents, singles)]
        chance, best = 0.5 / (len(parents) * len(singles)), np.full(z.shape[::2], -np.inf)
        limits = np.r_[np.inf, chdtri(np.arange(1, depth**2 + 1), chance)]
        for k in range(1, depth + 1):
            terms = np.outer(counts[0].clip(max=k), counts[1].clip(max=k))
            best = np.maximum(best, z[:, :k, :, :k].sum(axis=(1, 3)) - limits[terms])
        found: dict[Monomial, int] = {}
        for a, b in sorted(np.argwhere(best > 0).tolist(), key=lambda at: -best[tuple(at)]):
            key = tuple(sorted({*parents[a].variables, variables[b]}))
            new = len(key) > 1 and key not in self.chosen and key not in self._refused
            if new and len(found) < min(NEW_IN_ROUND, len(variables)) and self._fits(key):
                found[key] = 24
        return found

    def _absent_parents(self, order: int) -> list[Component]:
        """Variables can interact though no smaller set of them does, as in x0 x1 x2 on [-1, 1]."""
        sizes = range(2, order)
        if sum(math.comb(len(self._variables), size) for size in sizes) > MOST_ABSENT_PARENTS:
            return []
        keys = (key for size in sizes for key in combinations(self._variables, size))
        return [component(self.bases, key) for key in keys if key not in self.chosen]

    def _fits(self, key: Monomial) -> bool:
        """Whether the table can be stored, if need be at a low resolution."""
        axes = [self.bases[i].axis for i in key]
        return math.prod(a.size if a.labels else min(a.size, 6) for a in axes) <= MOST_ENTRIES

    def _scores(
        self, parents: list[Component], singles: list[Component], depth: int, residuals: Reals
    ) -> Reals:
        """For each product of a parent's table and a variable's, its squared z-score."""
        shape = len(parents), depth, len(singles), depth
        sums, squares = np.zeros((2, shape[0] * depth, shape[2] * depth), np.float32)
        parts = list(dict.fromkeys(parents + singles))
        sizes = [min(depth, len(part.terms)) for part in parts]
        places = dict(zip(parts, np.split(np.arange(sum(sizes)), np.cumsum(sizes)), strict=False))
        # A variable with fewer tables is filled up with a row of zeros.
        sides = [
            [[*places[part], *[-1] * depth][:depth] for part in side] for side in (parents, singles)
        ]
        for rows in self._blocks(sum(sizes)):
            design = self._design(list(places.items()), rows).astype(np.float32)
            design = np.vstack([design, np.zeros_like(design[:1])])
            left, right = (design[np.ravel(side)] for side in sides)
            weights, misses = self.weights[rows], residuals[rows] / self._noise**0.5
            sums += (left * np.float32(weights * misses)) @ right.T
            squares += (left**2 * np.float32(weights * (misses**2 + 0.1))) @ (right**2).T
        return np.asarray(sums**2 / (squares + 1e-20)).reshape(shape)
