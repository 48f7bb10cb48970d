"""The locality-based estimator of Definition 3: nested partitions and an aggregate in each cell."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anova_verify.checker.replay.compiled import Kernel
from anova_verify.learners.real.cell_index import CellIndex, index_cells
from anova_verify.learners.real.inputs import (
    Integers,
    Names,
    Reals,
    check_names,
    column_names,
    finite,
    rows,
)
from anova_verify.model.errors import InputError, brief, integer

Partition = Callable[[Reals], ArrayLike]
Split = Callable[[Reals, Reals, int], Partition | None]
Aggregate = str | Callable[[Reals], ArrayLike]

AGGREGATES = ("mean", "median", "majority")


@dataclass(frozen=True)
class Cells:
    """One partition: its cells' estimates (NaN in an empty one), and those that are cut further."""

    partition: Partition
    index: CellIndex
    estimates: Reals
    refined: dict[int, "Cells"] = field(default_factory=dict)

    @property
    def occupied(self) -> int:
        return len(self.estimates) - int(np.count_nonzero(np.isnan(self.estimates[:, 0])))


@dataclass(frozen=True)
class LocalModel:
    """A fitted locality-based estimator. Call it on an (n, d) array of points."""

    d: int
    in_empty_cell: Reals
    root: Cells
    names: Names = ()

    def __call__(self, points: ArrayLike) -> Reals:
        if self.names:
            check_names("points", column_names(points), self.names)
        return self.predict(rows("points", points, self.d))

    def predict(self, points: Reals) -> Reals:
        """As a call, for an array that has been checked."""
        predictions = np.empty((len(points), self.in_empty_cell.size))
        pending: list[tuple[Cells, Integers | slice]] = [(self.root, slice(None))]
        while pending and len(points):
            cells, members = pending.pop()
            labels = _labels(cells.partition, points[members], cells.index.width)
            numbers = cells.index.find(labels)
            found = cells.estimates.take(numbers, axis=0)
            found[numbers < 0] = np.nan
            predictions[members] = found
            if cells.refined:
                places = np.arange(len(points)) if isinstance(members, slice) else members
                pending += [
                    (cells.refined[number], places[group])
                    for number, group in _groups(numbers)
                    if number in cells.refined
                ]
        np.copyto(predictions, self.in_empty_cell, where=np.isnan(predictions))
        return predictions.reshape(len(points), *self.in_empty_cell.shape)


def learn_local(
    points: ArrayLike,
    values: ArrayLike,
    split: Split,
    *,
    aggregate: Aggregate = "mean",
    max_depth: int = 64,
) -> LocalModel:
    """Cut the space by `split`, and aggregate the values in each of the smallest cells.

    `split(points, values, depth)` sees the samples in one cell (all of them at depth 0). It
    returns None to stop there, or a partition: a function that gives each point an integer
    label, or a row of them. `aggregate` is "mean", "median", "majority", or a function of a
    cell's values. A cell without samples predicts the mean of all values, or their "majority".

    >>> halve = lambda points, values, depth: lambda x: x[:, 0] // 0.5 ** (depth + 1)
    >>> model = learn_local([[0.1], [0.2], [0.9]], [1, 2, 6], halve, max_depth=2)
    >>> model([[0.0], [0.3], [0.8]]).tolist()
    [1.5, 3.0, 6.0]
    """
    names = column_names(points)
    points, values = rows("points", points), finite("values", values)
    if values.ndim not in (1, 2) or len(values) != len(points) or values.size == 0:
        raise InputError(
            f"values must have a number or a row for each of the {len(points):,} points, "
            f"at least one, and has shape {values.shape}"
        )
    max_depth = integer("max_depth", max_depth, 1)
    if not callable(split):
        raise InputError(f"split must be a function, not {brief(split)}")
    first = split(points, values, 0)
    partition = _whole if first is None else first
    labels = _labels(partition, points)
    model = LocalModel(points.shape[1], *fit_cells(partition, labels, values, aggregate), names)
    pending = [] if first is None else [(model.root, labels, points, values, 1)]
    while pending:
        cells, labels, points, values, depth = pending.pop()
        for number, group in _groups(cells.index.find(labels)) if depth < max_depth else ():
            inside, answers = points[group], values[group]
            if (finer := split(inside, answers, depth)) is not None:
                labels = _labels(finer, inside)
                _, cells.refined[number] = fit_cells(finer, labels, answers, aggregate)
                pending.append((cells.refined[number], labels, inside, answers, depth + 1))
    return model


def fit_cells(
    partition: Partition, labels: Integers, values: Reals, aggregate: Aggregate
) -> tuple[Reals, Cells]:
    """The prediction in an empty cell, and one level of the estimator, from samples' labels."""
    if not (callable(aggregate) or (isinstance(aggregate, str) and aggregate in AGGREGATES)):
        raise InputError(
            f"aggregate must be {', '.join(AGGREGATES)} or a function, not {brief(aggregate)}"
        )
    index, numbers = index_cells(labels)
    columns = values.reshape(len(values), -1).T
    # Each cell's sum and count are one complex number, which takes one addition to update.
    totals = np.zeros((len(columns), index.count), np.complex128)
    with np.errstate(over="ignore", invalid="ignore"):
        for column, total in zip(columns, totals, strict=True):
            _accumulate.sized(4 * len(column))(numbers, np.require(column, None, ["C", "W"]), total)
        overall = totals.real.sum(axis=1) / len(values)
        estimates = (totals.real / totals.imag).T
    if not np.isfinite(overall).all():
        finite("y", values)
        raise InputError("the values are too large to add up as floats: rescale them")
    if aggregate != "mean":
        counts = totals[0].imag.astype(np.int64)
        estimates[counts > 0] = _aggregates(aggregate, numbers, values, counts[counts > 0])
    if aggregate == "majority":
        overall = np.concatenate([_majority(np.sort(c), np.array([len(c)])) for c in columns])
    return overall.reshape(values.shape[1:]), Cells(partition, index, estimates)


def _whole(points: Reals) -> Integers:
    return np.zeros(len(points), np.int64)


def _labels(partition: Partition, points: Reals, width: int | None = None) -> Integers:
    if not callable(partition):
        raise InputError(f"split must return a function or None, not {brief(partition)}")
    labels = np.asarray(partition(points))
    if labels.dtype.kind == "f" and ((labels == np.floor(labels)) & (abs(labels) < 2**53)).all():
        labels = labels.astype(np.int64)
    if labels.dtype.kind not in "biu" or labels.shape[:1] != (len(points),) or labels.size == 0:
        raise InputError(
            f"a partition must give whole-number labels for {len(points):,} points, "
            f"not {labels.dtype} of shape {labels.shape}"
        )
    labels = np.ascontiguousarray(labels.reshape(len(points), -1), np.int64)
    if width not in (None, labels.shape[1]):
        raise InputError(f"a partition gave {width} labels a point, and now {labels.shape[1]}")
    return labels


def _groups(numbers: Integers) -> Iterator[tuple[int, Integers]]:
    """Each number that occurs, in increasing order, with the rows that have it."""
    order = np.argsort(numbers, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        yield int(numbers[group[0]]), group


@Kernel
def _accumulate(numbers: Integers, values: Reals, totals: NDArray[np.complex128]) -> None:
    for row in range(len(numbers)):
        totals[np.uint64(numbers[row])] += complex(values[row], 1.0)


def _aggregates(aggregate: Aggregate, numbers: Integers, values: Reals, counts: Integers) -> Reals:
    """A row for each occupied cell, of which `counts` has the sizes."""
    if isinstance(aggregate, str):
        pick = _median if aggregate == "median" else _majority
        columns = values.reshape(len(values), -1).T
        return np.column_stack([pick(c[np.lexsort((c, numbers))], counts) for c in columns])
    found = finite("the aggregates", [aggregate(values[group]) for _, group in _groups(numbers)])
    if found[0].size != values[0].size:
        raise InputError(f"aggregate must return shape {values.shape[1:]}, not {found.shape[1:]}")
    return found.reshape(len(found), -1)


def _median(ordered: Reals, counts: Integers) -> Reals:
    """`ordered` holds the values by cell, then by size."""
    starts = np.cumsum(counts) - counts
    middle: Reals = ordered[starts + (counts - 1) // 2] / 2 + ordered[starts + counts // 2] / 2
    return middle


def _majority(ordered: Reals, counts: Integers) -> Reals:
    """The commonest value in each cell; of several, the least."""
    cells = np.repeat(np.arange(len(counts)), counts)
    runs = np.flatnonzero(np.r_[True, (ordered[1:] != ordered[:-1]) | (cells[1:] != cells[:-1])])
    longest_first = runs[np.lexsort((-np.diff(runs, append=len(ordered)), cells[runs]))]
    return ordered[longest_first[np.searchsorted(cells[runs], np.arange(len(counts)))]]
