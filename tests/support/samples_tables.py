"""Tiny answers whose certificates use every rule for tables, and those shared with families."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import networkx as nx

import anova_verify as av
from anova_verify.model.questions import MinQueries
from anova_verify.search.adaptive import game
from anova_verify.search.one_shot import exhaustive
from anova_verify.search.one_shot.clauses import by_supports
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.greedy import first_set
from anova_verify.search.solve import solve


@contextmanager
def eager_symmetry():
    """Use symmetries at once, though these problems are too small to need them."""
    with (
        patch.object(exhaustive, "SPLIT_WORK", 1),
        patch.object(game, "HARD_WORK", -1),
        patch.object(game, "FEW_QUERIES", 0),
        patch("anova_verify.search.symmetry.ANSWER_WORK", 0),
        patch("anova_verify.search.symmetry.POINT_WORK", 0),
    ):
        yield


def by_enumeration(question):
    def search(question, context):
        first_set(Differences(question, context))
        exhaustive.Exhaustive(Differences(question, context)).run()

    return solve(question, search, lambda _: None)


def by_lrat(question):
    def search(question, context):
        first_set(Differences(question, context))
        by_supports(Differences(question, context))

    return solve(question, search, lambda _: None)


def answers() -> Iterator[av.Answer]:
    cube = av.graph_distances(nx.convert_node_labels_to_integers(nx.hypercube_graph(3)))
    small = av.Table([[0, 0, 0], [0, 1, 1], [1, 2, 1], [1, 0, 2]])
    units = av.Table([[int(m == q) for q in range(4)] for m in range(5)])
    yield av.identifies(small, [0, 1])
    yield av.identifies(small, [0, 1, 2, 2], errors=1)
    yield av.identifies(small, [0, 0, 0, 1, 1, 1], errors=1)
    yield av.min_queries(small, errors=1)
    yield av.min_queries(units)
    yield av.min_queries(units, errors=1, repeats=True)
    yield av.min_queries(small, errors=1, repeats=True, method="ilp")
    yield av.min_queries(small, errors=1, repeats=True, method="sat")
    yield av.min_queries(small, adaptive=True, errors=1)
    yield av.min_queries(av.Family(2, sparsity=1), adaptive=True, errors=1)
    yield av.min_queries(av.Family(2, sparsity=1), errors=1, repeats=True)
    yield by_lrat(MinQueries(av.Family(3, degree=2, sparsity=1)))
    with eager_symmetry():
        yield av.min_queries(cube)
        yield av.min_queries(cube, errors=1)
        yield av.min_queries(av.group_testing(4, 2), method="ilp")
        yield av.min_queries(av.group_testing(5, 1, pool=1), adaptive=True, errors=1)
        yield by_enumeration(MinQueries(av.Family(3, degree=2, sparsity=2)))
