"""Decision trees as certificates hold them, and the tree that asks the points in a fixed order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import pack, unpack
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Proof
from anova_verify.runtime.run import tick


def shared_tree(points: Sequence[str] | None, nodes: NDArray[np.int32]) -> tuple[Proof, int]:
    """The proof, with each equal subtree once, and the depth. A table has no `points`.

    A row of `nodes` is a height, a query and the children. The first is the leaf, and the last the
    root. Nodes that the root does not reach are dropped.
    """
    depth, reached = int(nodes[-1, 0]), np.arange(len(nodes)) == len(nodes) - 1
    order = np.argsort(nodes[:, 0].astype(np.min_scalar_type(nodes[:, 0].max())), kind="stable")
    layers = np.split(order, np.searchsorted(nodes[order, 0], np.arange(1, depth + 2)))[1:-1]
    for layer in reversed(layers):
        reached[nodes[layer[reached[layer]], 2:]] = True
    numbers, kept, count = np.zeros(len(nodes), np.int64), [np.zeros_like(nodes[:0, 1:])], 1
    for layer in (layer[reached[layer]] for layer in layers):
        tick("sharing equal subtrees")
        rows = np.column_stack([nodes[layer, 1], numbers[nodes[layer, 2:]]])
        keys = rows[:, 0]
        for column in rows.T[1:]:
            if keys.max() >= 2**62 // count:
                keys = np.unique(keys, return_inverse=True)[1]
            keys = keys * count + column
        distinct, places = np.unique(keys, return_inverse=True)
        numbers[layer] = count + places
        kept.append(np.empty((len(distinct), rows.shape[1]), np.int32))
        kept[-1][places] = rows
        count += len(distinct)
    columns = np.concatenate(kept).T
    proof: Proof = {"rule": "decision-tree"}
    if points is not None:
        used, columns[0] = np.unique(columns[0], return_inverse=True)
        proof["points"] = [points[i] for i in used.tolist()]
    return proof | {"nodes": packed_array(columns)}, depth


def ordered_tree(points: Sequence[str], table: NDArray[Any]) -> tuple[Proof, int]:
    """The tree that asks the points in turn, and skips those whose answer is known.

    The packed rows of `table` must be distinct.
    """
    nodes, count = np.zeros((len(table), 4), np.int32), 1
    if len(table) == 1:
        return shared_tree(points, nodes)
    tick("sorting the members")
    values = unpack(table, len(points))
    values = values[np.lexsort(pack(values[:, ::-1]).T)]
    # Neighbours in dictionary order part at their first different point. Those that part last are
    # joined first.
    asked = (values[1:] != values[:-1]).argmax(axis=1)
    subtrees = np.zeros(len(table), np.int32)
    for point in np.flatnonzero(np.bincount(asked))[::-1]:
        tick("joining the members")
        here = np.flatnonzero(asked == point)
        new = nodes[count : count + len(here)]
        new[:, 1], new[:, 2], new[:, 3] = point, subtrees[here], subtrees[here + 1]
        new[:, 0] = 1 + np.maximum(nodes[new[:, 2], 0], nodes[new[:, 3], 0])
        subtrees[here], count = np.arange(count, count + len(here)), count + len(here)
        subtrees, asked = np.delete(subtrees, here + 1), np.delete(asked, here)
    return shared_tree(points, nodes)
