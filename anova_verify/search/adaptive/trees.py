"""Decision trees as certificates hold them, and the tree that asks the points in a fixed order."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import pack, unpack
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.writing import packed_array
from anova_verify.runtime.run import tick

ID_BITS = 24


def shared_tree(
    points: Sequence[str], asked: NDArray[Any], heights: NDArray[Any]
) -> tuple[Proof, int]:
    """The proof, with each equal subtree once, and the depth of a tree given from left to right.

    Node i lies between leaves i and i + 1, asks point `asked[i]`, and is higher than its children.
    """
    used = np.flatnonzero(np.bincount(asked))
    subtrees, depths = np.zeros(len(asked) + 1, np.int32), np.zeros(len(asked) + 1, np.int16)
    layers, count = [np.zeros(0, np.int64)], 1
    for height in np.flatnonzero(np.bincount(heights)):
        tick("sharing equal subtrees")
        here = np.flatnonzero(heights == height)
        keys = (asked[here].astype(np.int64) << ID_BITS | subtrees[here]) << ID_BITS
        layer, places = np.unique(keys | subtrees[here + 1], return_inverse=True)
        subtrees[here] = count + places
        depths[here] = 1 + np.maximum(depths[here], depths[here + 1])
        subtrees, depths = np.delete(subtrees, here + 1), np.delete(depths, here + 1)
        asked, heights = np.delete(asked, here), np.delete(heights, here)
        layers.append(layer)
        count += len(layer)
    nodes, ids = np.concatenate(layers), (1 << ID_BITS) - 1
    rows = [np.searchsorted(used, nodes >> 2 * ID_BITS), nodes >> ID_BITS & ids, nodes & ids]
    proof = {
        "rule": "decision-tree",
        "points": [points[i] for i in used.tolist()],
        "nodes": packed_array(rows),
    }
    return proof, int(depths[0])


def ordered_tree(points: Sequence[str], table: NDArray[Any]) -> tuple[Proof, int]:
    """The tree that asks the points in turn, and skips those whose answer is known.

    The packed rows of `table` must be distinct.
    """
    if len(table) == 1:
        return shared_tree(points, np.zeros(0, np.intp), np.zeros(0, np.intp))
    tick("sorting the members")
    values = unpack(table, len(points))
    values = values[np.lexsort(pack(values[:, ::-1]).T)]
    # Neighbours in dictionary order part at their first different point.
    asked = (values[1:] != values[:-1]).argmax(axis=1)
    return shared_tree(points, asked, len(points) - asked)
