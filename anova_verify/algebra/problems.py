"""Tables of well-known query problems."""

from itertools import combinations, product
from math import comb
from typing import Any

import numpy as np

from anova_verify.algebra.arrays import cube
from anova_verify.algebra.table import Table
from anova_verify.model.bits import ball_size, to_strings
from anova_verify.model.errors import InputError, brief, integer, within
from anova_verify.model.table import MAX_ANSWERS, MAX_NAMES

Items = tuple[int, ...]

MAX_ITEMS = 1000


def group_testing(
    n: int, defectives: int, *, exactly: bool = True, pool: int | None = None
) -> Table:
    """Which of `n` items are defective? A test says 1 if its pool, of up to `pool` items, has one.

    Members and queries are tuples of items. Without `exactly`, there may be fewer `defectives`.

    >>> group_testing(4, 2).answer((0, 3), (1, 2))
    0
    """
    members, pools, common = _overlaps(n, defectives, exactly, pool)
    return Table(np.minimum(common, 1), members, pools)


def coin_weighing(
    n: int, fakes: int | None = None, *, exactly: bool = True, pool: int | None = None
) -> Table:
    """Which of `n` coins are fake? A spring scale says how many are among up to `pool` coins.

    Members and queries are tuples of coins. By default any number of them may be fake.

    >>> coin_weighing(4).answer((0, 1, 3), (1, 2, 3))
    2
    """
    members, pools, common = _overlaps(
        n, *((n, False) if fakes is None else (fakes, exactly)), pool
    )
    return Table(common, members, pools)


def graph_distances(graph: Any, weight: str | None = None) -> Table:
    """Which vertex of a networkx graph is it? A query is a vertex, and gives its distance to it.

    The one-shot optimum is the metric dimension. `weight` names the edges' lengths. With no path
    the answer is infinity.
    """
    import networkx

    if not isinstance(graph, networkx.Graph):
        raise InputError(f"graph must be a networkx graph, not {brief(graph)}")
    within("answers in a table", len(graph) ** 2, MAX_ANSWERS)
    lengths = dict(networkx.shortest_path_length(graph, weight=weight))
    rows = [[lengths[query].get(member, np.inf) for query in graph] for member in graph]
    if any(isinstance(length, float) and length % 1 > 0 for row in rows for length in row):
        raise InputError("give whole or Fraction lengths: rounding would make equal sums differ")
    return Table(rows, list(graph), list(graph))


def fourier_sparse(
    d: int, sparsity: int, *, degree: int | None = None, coefficients: Any = (-1, 1)
) -> Table:
    """Which sum of up to `sparsity` parities of `d` bits is it? A query gives its value at a point.

    A member is a tuple of terms (c, S). Each is c times -1 to the sum of the variables in S, with
    c among the whole `coefficients`, and with up to `degree` variables. A query is a bit string.

    >>> fourier_sparse(2, 2).answer(((1, ()), (-1, (0, 1))), "10")
    2
    """
    d, sparsity = integer("d", d, 1, 19), integer("sparsity", sparsity)
    top = d if degree is None else min(integer("degree", degree), d)
    values = sorted({integer("a coefficient", c, -(2**31), 2**31) for c in coefficients} - {0})
    count = ball_size(d, top)
    sizes = range(min(sparsity, count, 20) + 1)
    _within(sum(comb(count, size) * len(values) ** size for size in sizes), 1 << d)
    sets, points = _subsets(d, range(top + 1)), cube(d)
    signs = {s: 1 - 2 * (points[:, s].sum(axis=1, dtype=np.int64) & 1) for s in sets}
    members = [
        tuple(zip(factors, chosen, strict=True))
        for size in sizes
        for chosen in combinations(sets, size)
        for factors in product(values, repeat=size)
    ]
    zero = np.zeros(len(points), np.int64)
    rows = np.array([sum((c * signs[s] for c, s in member), zero) for member in members])
    return Table(rows, members, to_strings(points))


def _overlaps(
    n: int, count: int, exactly: bool, pool: int | None
) -> tuple[list[Items], list[Items], Any]:
    """The sets that may be hidden, the sets that may be asked, and the size of each overlap."""
    n = integer("n", n, 1, MAX_ITEMS)
    count = integer("the number of hidden items", count, 0, n)
    largest = n if pool is None else min(integer("pool", pool, 1), n)
    _within(comb(n, count) if exactly else ball_size(n, count), ball_size(n, largest) - 1)
    members = _subsets(n, range(count if exactly else 0, count + 1))
    pools = _subsets(n, range(1, largest + 1))
    inside = np.zeros((n, len(pools)), np.int16)
    for column, items in zip(inside.T, pools, strict=True):
        column[list(items)] = 1
    return members, pools, np.array([inside[list(member)].sum(axis=0) for member in members])


def _subsets(n: int, sizes: range) -> list[Items]:
    return [items for size in sizes for items in combinations(range(n), size)]


def _within(members: int, queries: int) -> None:
    within("members of a table", members, MAX_NAMES)
    within("queries of a table", queries, MAX_NAMES)
    within("answers in a table", members * queries, MAX_ANSWERS)
