"""Lower bounds on queries from codes that do not exist. docs/rules/codes.md proves each rule."""

from collections import defaultdict
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.encodings.identifies import difference_terms
from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.errors import within
from anova_verify.model.no_code import NoCode
from anova_verify.model.questions import MinQueries

MAX_REDUNDANCY, MAX_LENGTH, MAX_SYMMETRIES, MAX_MAPS = 22, 62, 8, 2**12
MAX_PAIRED = 2**10
ONE_SHOT = f"{FAMILY} allowed errors repeats"


@rule(MinQueries, "lower", "null-code", basis="proof", handles=ONE_SHOT)
def null_code(session: Session, question: MinQueries, proof: Field) -> Bound:
    family = question.family
    proof.require(family.max_terms, "expected a family with a nonzero member")
    length = proof["length"].integer(1, family.monomial_count)
    rows = proof["queries"].integer(0, length - 1)
    session.proved(NoCode(length, length - rows, difference_terms(family) + 1), proof["proof"])
    return rows + 1 + 2 * question.errors


@rule(MinQueries, "lower", "answer-code", basis="proof", handles=ONE_SHOT)
def answer_code(session: Session, question: MinQueries, proof: Field) -> Bound:
    rows, terms = proof["queries"].integer(), difference_terms(question.family)
    session.proved(NoCode(rows, terms, 2 * question.errors + 1), proof["proof"])
    return rows + 1


class Case:
    """Some columns of a parity-check matrix, the unit vectors first.

    Every matrix that has these columns takes all its others from `live`, which ascends.
    """

    def __init__(self, columns: Numbers, live: Numbers, parent: "Case | None") -> None:
        self.columns, self.live, self.parent = columns, live, parent
        # For each live vector, the least to which the symmetries in use are known to take it.
        self.orbits = live

    @staticmethod
    def first(redundancy: int, distance: int) -> "Case":
        vectors = np.arange(1 << redundancy, dtype=np.int32)
        weights = np.bitwise_count(vectors)
        units = vectors[1 << np.arange(redundancy)]
        return Case(units, vectors[(weights % 2 == 1) & (weights >= distance - 1)], None)

    @cached_property
    def fewest(self) -> NDArray[np.uint8]:
        """For each vector, the fewest columns that sum to it."""
        if self.parent is None:
            return np.bitwise_count(np.arange(1 << len(self.columns)))
        before = self.parent.fewest
        width = min(len(before), 256)
        high, low = divmod(self.columns[-1], width)
        rows = before.reshape(-1, width)[np.arange(len(before) // width) ^ high]
        shifted = rows.take(np.arange(width) ^ low, axis=1).ravel()  # At v: before[v ^ column].
        return np.minimum(before, shifted + 1)

    def fits(self, columns: Numbers, distance: int) -> NDArray[np.bool_]:
        """Whether each live vector can join the case together with a further column."""
        return self.fewest[self.live ^ columns] >= distance - 2

    def extended(self, column: int, distance: int) -> "Case":
        columns = np.append(self.columns, np.int32(column))
        return Case(columns, self.live[self.fits(columns[-1:], distance)], self)

    def are_live(self, vectors: Numbers) -> NDArray[np.bool_]:
        return self.live.searchsorted(vectors, "right") > self.live.searchsorted(vectors)

    def strike(self, vectors: Numbers) -> None:
        """Drop these live vectors, and the others of their orbits."""
        struck = self.orbits[self.live.searchsorted(vectors)]
        kept = self.orbits != struck if len(struck) == 1 else ~np.isin(self.orbits, struck)
        self.live, self.orbits = self.live[kept], self.orbits[kept]

    def thin(self, length: int, distance: int) -> None:
        """Drop the live vectors that fit too few others, until none does."""
        within("vectors to thin out", len(self.live), MAX_PAIRED)
        others = length - len(self.columns) - 1
        while (few := self.fits(self.live[:, None], distance).sum(axis=1) < others).any():
            self.live, self.orbits = self.live[~few], self.orbits[~few]

    def use_symmetries(self, maps: Numbers) -> None:
        """Find the orbits under these maps, and drop each that is not live throughout."""
        vectors = np.append(np.int32(0), self.live)  # Place 0 stands for all that are not live.
        places = np.zeros(1 << maps.shape[1], np.int32)
        places[vectors] = np.arange(len(vectors))
        half = maps.shape[1] // 2  # A table for each half of the bits is quick to make.
        lows = mapped(np.arange(1 << half, dtype=np.int32), maps[:, :half])
        highs = mapped(np.arange(len(places) >> half, dtype=np.int32), maps[:, half:])
        moves = places[lows[:, vectors % (1 << half)] ^ highs[:, vectors >> half]]
        least, total = np.arange(len(vectors), dtype=np.int32), -1
        while total != (total := least.sum()):
            for move in moves:
                least = np.minimum(least, least[move])
            least = least[least]
        self.live, self.orbits = vectors[least > 0], vectors[least[least > 0]]


def mapped(vectors: Numbers, images: Numbers) -> Numbers:
    """The vectors under the linear map that takes unit vector i to `images[..., i]`."""
    bits = vectors[..., None] >> np.arange(images.shape[-1], dtype=np.int32) & 1
    sums: Numbers = np.bitwise_xor.reduce(bits * images[..., None, :], axis=-1)
    return sums


@rule(NoCode, "proved", "classification", basis="proof", handles="length dimension distance")
def classification(session: Session, question: NoCode, proof: Field) -> None:
    length, dimension, distance = question.even
    redundancy = length - dimension
    proof.require(distance >= 4 and redundancy >= 1, "expected checks, and a distance of 3 or more")
    within("checks in a classification", redundancy, MAX_REDUNDANCY)
    within("columns in a classification", length, MAX_LENGTH)
    case: Case | None = Case.first(redundancy, distance)
    closed: dict[int, list[Numbers]] = defaultdict(list)  # By size: columns that no matrix has.
    for step in proof["steps"].items():
        session.tick("checking a classification")
        if case is None:
            step.reject("the first case is already closed")
        if added := step.get("add"):
            column = added.integer(0, (1 << redundancy) - 1)
            added.require(column in case.live, "expected a live vector")
            added.require(len(case.columns) + 1 < length, "the columns make such a code")
            case = case.extended(column, distance)
        elif symmetries := step.get("symmetries"):
            places = _rows(symmetries, redundancy, MAX_SYMMETRIES)
            columns = np.tile(case.columns, (len(places), 1))
            case.use_symmetries(_onto(columns, columns, places, symmetries))
        elif like := step.get("like"):
            case.strike(_like_closed(case, closed[len(case.columns) + 1], redundancy, like))
        elif thin := step.get("thin"):
            thin.require(thin.value is True, "expected true")
            case.thin(length, distance)
        else:
            step.require(step["close"].value is True, "expected true")
            step.require(len(case.columns) + len(case.live) < length, "too many vectors are live")
            closed[len(case.columns)].append(case.columns)
            if case.parent:
                case.parent.strike(case.columns[-1:])
            case = case.parent
    proof.require(case is None, "a case is not closed")


def _like_closed(case: Case, closed: list[Numbers], redundancy: int, like: Field) -> Numbers:
    """The listed vectors. With each, the case's columns are the image of a closed case."""
    rows = _rows(like, redundancy + 2, MAX_MAPS)
    vectors, earlier, places = rows[:, 0], rows[:, 1], rows[:, 2:]
    like.require(0 <= earlier.min() <= earlier.max() < len(closed), "there is no such closed case")
    targets = np.column_stack([np.tile(case.columns, (len(rows), 1)), vectors])
    like.require(case.are_live(vectors).all(), "expected live vectors")
    _onto(np.array([closed[number] for number in earlier.tolist()]), targets, places, like)
    return vectors


def _rows(field: Field, width: int, most: int) -> Numbers:
    numbers = field.array()
    field.require(len(numbers) and len(numbers) % width == 0, f"expected rows of {width} numbers")
    within("maps in a step", len(numbers) // width, most)
    return numbers.reshape(-1, width)


def _onto(sources: Numbers, targets: Numbers, places: Numbers, field: Field) -> Numbers:
    """Row by row, the targets at these places. As images of the units, they must map onto all."""
    field.require(0 <= places.min() <= places.max() < targets.shape[1], "there is no such column")
    images = np.take_along_axis(targets, places, axis=1)
    onto = np.array_equal(np.sort(mapped(sources, images)), np.sort(targets))
    field.require(onto, "the map does not take the one set of columns onto the other")
    return images
