"""Symmetries of a graph with coloured vertices, from igraph's BLISS. Nothing here is trusted.

BLISS cannot be stopped, so a caller bounds the size of its graph.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


def automorphisms(edges: ArrayLike, colours: Sequence[int]) -> list[list[int]]:
    """Generators of the permutations that keep the edges and each vertex's colour.

    There is a vertex for each colour, and no edge may be given twice.

    >>> automorphisms([(0, 1), (1, 2)], [0, 0, 0]), automorphisms([(0, 1), (1, 2)], [0, 0, 1])
    ([[2, 1, 0]], [])
    """
    return list(_graph(edges, len(colours)).automorphism_group(sh="fsm", color=list(colours)))


def recolouring(edges: ArrayLike, old: Sequence[int], new: Sequence[int]) -> list[int] | None:
    """A permutation p that keeps the edges, with new[p[v]] == old[v], if there is one.

    >>> recolouring([(0, 1), (1, 2)], [0, 0, 1], [1, 0, 0])
    [2, 1, 0]
    """
    graph = _graph(edges, len(old))
    found, image, _ = graph.isomorphic_bliss(
        graph, return_mapping_12=True, sh1="fsm", color1=list(old), color2=list(new)
    )
    return list(image) if found else None


def _graph(edges: ArrayLike, vertices: int) -> Any:
    import igraph

    starts, ends = np.reshape(edges, (-1, 2)).T.tolist()  # Twice as quick as a list for each edge.
    return igraph.Graph(n=vertices, edges=zip(starts, ends, strict=True))
