"""An order of the columns for a large code whose checks lie on a chain, as those of DVB-S2 do.

Columns with two ones link the checks. A light vector has a few heavier columns, whose checks pair
up along short stretches of the chain. Beliefs fade too soon to travel those.
"""

import numpy as np

from anova_verify.algebra.arrays import Indices
from anova_verify.model.sparse import Sparse


def has_chain(checks: Sparse) -> bool:
    """Whether most checks have two links, and there are heavier columns to start from."""
    ones = checks.transposed.weights
    links = np.bincount(checks.owners[ones[checks.items] == 2])
    return bool(4 * np.count_nonzero(links == 2) > 3 * len(checks) and ones.max() > 2)


def along_chain(checks: Sparse, random: np.random.Generator) -> Indices:
    """The columns by how far their last check is from a random one of the lightest other columns.

    A link is one step long, and a heavier column many.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    columns, ones = checks.transposed, checks.transposed.weights
    lengths = 1 + 2 ** random.uniform(5.5, 7.5) * np.maximum(ones - 2, 0) ** 2
    # The vertices are the checks and then the columns. A path pays on entering a column.
    edges = np.append(checks.edges, len(checks.items) + columns.edges[1:])
    ends = np.append(len(checks) + checks.items, columns.items)
    costs = np.append(lengths[checks.items], np.zeros(len(columns.items)))
    places = ends.astype(np.int32), edges.astype(np.int32)  # As SciPy's graph routines want them.
    graph = csr_array((costs, *places), shape=(len(edges) - 1,) * 2)
    start = random.choice(np.flatnonzero(ones == ones[ones > 2].min()))
    distances = dijkstra(graph, indices=len(checks) + start)
    farthest = np.zeros(checks.width)
    np.maximum.at(farthest, columns.owners, distances[columns.items])
    return np.lexsort([ones, farthest])
