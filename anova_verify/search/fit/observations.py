"""Points with their answers, and the members found so far that fit them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from anova_verify.algebra.arrays import Indices, pack, row_keys
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.bits import MAX_CELLS, Bits, Monomial, evaluation_matrix
from anova_verify.model.errors import NoFitError
from anova_verify.model.family import Family
from anova_verify.search.evaluation import spanning_layers, spanning_rows

MAX_COLUMNS = 2**17
SAMPLED_ROWS = 1024


class Concluded(Exception):
    """Ends the search: every fit is known, or a second one is."""


class Observations:
    def __init__(self, family: Family, points: Bits, answers: Bits, errors: int) -> None:
        self.family, self.points, self.answers, self.errors = family, points, answers, errors
        self.fits: list[Polynomial] = []
        # Set by a caller that holds a checked proof that the points identify the family.
        self.identified = False
        self.sparse = family.max_terms < family.monomial_count
        # Every fit with no more terms and wrong answers than this, together, has been considered.
        self.complete_to = 0
        # The work of testing whether one member fits.
        self.trial_work = 100_000 + 4 * points.size
        # For each distinct point: its key, its first row, and how often it got each answer.
        self.keys, self.first, self.point_of_row = np.unique(
            row_keys(pack(points)), return_index=True, return_inverse=True
        )
        places = 2 * self.point_of_row + answers
        self.votes = np.bincount(places, minlength=2 * len(self.keys)).reshape(-1, 2)
        self.majority = self.votes.argmax(axis=1).astype(np.uint8)
        self.outvoted = int(self.votes.min(axis=1).sum())

    def votes_at(self, points: Bits) -> Indices:
        """For each of these points, how many rows answer 0 and how many answer 1."""
        keys = row_keys(pack(points))
        if not len(self.keys):
            return np.zeros((len(keys), 2), np.intp)
        places = np.searchsorted(self.keys, keys) % len(self.keys)
        return np.where((self.keys[places] == keys)[:, None], self.votes[places], 0)

    def no_fit(self) -> NoFitError:
        despite = f", even with {self.errors} of them wrong" if self.errors else ""
        return NoFitError(f"the answers fit none of the {self.family}{despite}")

    def misses(self, f: Polynomial) -> Bits:
        return f(self.points) ^ self.answers

    def consider(self, f: Polynomial) -> bool:
        """Keep f if it is a member that fits."""
        if not f.belongs_to(self.family) or self.misses(f).sum() > self.errors:
            return False
        if f not in self.fits:
            self.fits.append(f)
        if len(self.fits) > 1 or self.identified:
            raise Concluded
        return True

    def polynomial(
        self, columns: ArrayLike, monomials: Sequence[Monomial] | None = None
    ) -> Polynomial:
        """The sum of the monomials at these places, by default among the allowed ones."""
        monomials = self.family.allowed_monomials if monomials is None else monomials
        return Polynomial(self.family.d, [monomials[j] for j in np.asarray(columns).tolist()])

    @property
    def listable(self) -> bool:
        """Whether `matrix` is within reach."""
        return self.spannable or (self.sparse and self.family.monomial_count <= MAX_COLUMNS)

    @property
    def spannable(self) -> bool:
        """Whether linear algebra on all the allowed monomials and all rows is within reach."""
        count = self.family.monomial_count
        rows = len(self.points) if self.errors else len(self.keys)
        rows = min(rows, (2 * self.errors + 2) * count + 256)
        return count <= MAX_COLUMNS and count * rows <= MAX_CELLS

    def layers(self) -> Iterator[Indices]:
        """Disjoint sets of rows, each of which spans all rows outside the earlier ones."""
        return spanning_layers(self.points, self.family.allowed_monomials)

    @cached_property
    def rows(self) -> Indices:
        """Rows to look for fits on. A fit of the table fits them, so none is lost.

        If `spannable`, all that fit them agree on the other rows. For two that differed there would
        differ in each of 2E + 1 layers, and so could not both be within E of the answers.
        """
        if not self.spannable:
            return np.random.default_rng(0).permutation(len(self.points))[:SAMPLED_ROWS]
        if self.errors:
            if len(self.points) <= (2 * self.errors + 1) * self.family.monomial_count:
                return np.arange(len(self.points))
            return np.sort(np.concatenate([*islice(self.layers(), 2 * self.errors + 1)]))
        return self.first[spanning_rows(self.points[self.first], self.family.allowed_monomials)]

    @cached_property
    def matrix(self) -> Bits:
        """The evaluation matrix of `rows`."""
        return evaluation_matrix(self.points[self.rows], self.family.allowed_monomials)
