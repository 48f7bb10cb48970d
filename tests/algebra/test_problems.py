"""The built tables, against their definitions."""

from fractions import Fraction
from itertools import combinations, product

import networkx as nx
import pytest

import anova_verify as av


def sets(n, sizes):
    return [items for size in sizes for items in combinations(range(n), size)]


def test_pools():
    def common(hidden, pool):
        return len(set(hidden) & set(pool))

    def any_common(hidden, pool):
        return min(common(hidden, pool), 1)

    table = av.Table.from_function
    assert av.group_testing(5, 2) == table(sets(5, [2]), sets(5, range(1, 6)), any_common)
    fewer = av.group_testing(5, 2, exactly=False, pool=2)
    assert fewer == table(sets(5, range(3)), sets(5, [1, 2]), any_common)
    assert av.coin_weighing(4) == table(sets(4, range(5)), sets(4, range(1, 5)), common)
    assert av.coin_weighing(4, 2, pool=3) == table(sets(4, [2]), sets(4, range(1, 4)), common)


def test_distances_follow_the_edges():
    graph = nx.DiGraph([("a", "b", {"km": 2}), ("b", "c", {"km": Fraction(1, 3)})])
    assert av.graph_distances(graph).answer("c", "a") == 2
    assert av.graph_distances(graph).answer("a", "c") == float("inf")
    assert av.graph_distances(graph, weight="km").answer("c", "a") == Fraction(7, 3)
    assert av.min_queries(av.graph_distances(nx.petersen_graph())).upper == 3


def test_sums_of_parities():
    table = av.fourier_sparse(3, 2, degree=1, coefficients=[1, -2])
    assert table.size == 1 + 4 * 2 + 6 * 4
    for member, point in product(table.members, table.queries):
        value = sum(c * (-1) ** sum(int(point[i]) for i in term) for c, term in member)
        assert table.answer(member, point) == value


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: av.group_testing(40, 2), "too many queries"),
        (lambda: av.group_testing(3, 4), "from 0 to 3"),
        (lambda: av.coin_weighing(14), "too many answers"),
        (lambda: av.fourier_sparse(12, 3), "too many members"),
        (lambda: av.graph_distances([(0, 1)]), "networkx graph"),
        (lambda: av.graph_distances(nx.Graph([(0, 1, {"w": 0.1})]), "w"), "rounding"),
    ],
)
def test_bad_requests_are_refused_at_once(build, message):
    with pytest.raises(av.InputError, match=message):
        build()
