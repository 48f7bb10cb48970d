"""A certified decision tree as a networkx graph, and as DOT text."""

from typing import Any

import networkx
import numpy as np

from anova_verify.algebra.table import Table
from anova_verify.checker.verify import Source
from anova_verify.learners.boolean.certified_tree import TreeLearner, member_at
from anova_verify.model.answer import Answer
from anova_verify.model.errors import within

MAX_LEAVES = 2**11
MAX_NODES = 2**18


def tree_graph(source: Answer | Source) -> networkx.DiGraph:
    """The tree of an answer or a certificate, which is checked first.

    A node's `label` is the query or, at a leaf, the member. An edge's `label` is the answer.
    Past 2,048 leaves, equal subtrees stay shared, and all paths end in one node, "identified".
    """
    learner = TreeLearner(source)
    unfolded = _unfolded(learner) if learner.family.size <= MAX_LEAVES else None
    return unfolded or _shared(learner)


def to_dot(graph: networkx.DiGraph) -> str:
    """The text of a `tree_graph`, for Graphviz."""
    shapes = {node: "ellipse" if graph.out_degree(node) else "box" for node in graph}
    nodes = [
        f"  {node} [label={_quoted(label)}, shape={shapes[node]}];"
        for node, label in graph.nodes(data="label")
    ]
    edges = [f"  {a} -> {b} [label={_quoted(label)}];" for a, b, label in graph.edges(data="label")]
    return "\n".join(["digraph tree {", *nodes, *edges, "}", ""])


def _quoted(label: object) -> str:
    """Graphviz reads a backslash as an escape, and an ampersand as the start of an entity."""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(label))
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def _answers(learner: TreeLearner, query: int) -> list[Any]:
    if not isinstance(table := learner.family, Table):
        return [0, 1]
    return [table.symbol_names[i] for i in np.unique(table.numbers[:, query])]


def _unfolded(learner: TreeLearner) -> networkx.DiGraph | None:
    """Each state is its members, with the wrong answers that each can still spare."""
    family, tree, listing = learner.family, learner.tree, learner.listing
    graph, leaves = networkx.DiGraph(), 0
    graph.add_node(0)
    stack = [
        (0, tree.nodes.shape[1] - 1, np.arange(family.size), np.full(family.size, learner.errors))
    ]
    while stack:
        name, node, members, spare = stack.pop()
        if len(members) == 1:
            if (leaves := leaves + 1) > MAX_LEAVES:
                return None
            graph.nodes[name]["label"] = (
                family.member_names[members[0]]
                if isinstance(family, Table)
                else str(member_at(family, int(members[0])))
            )
            continue
        query, *following = tree.nodes[:, node].tolist()
        graph.nodes[name]["label"] = tree.points[query]
        given = listing.answers(members, np.array(query))
        for answer, label in enumerate(_answers(learner, query)):
            left = spare - (given != answer)
            if (alive := left >= 0).any():
                stack.append((len(graph), following[answer], members[alive], left[alive]))
                graph.add_edge(name, len(graph), label=label)
    return graph


def _shared(learner: TreeLearner) -> networkx.MultiDiGraph:
    within("nodes to draw", learner.tree.nodes.shape[1], MAX_NODES)
    graph = networkx.MultiDiGraph()
    graph.add_node(0, label="identified")
    labels = {query: _answers(learner, query) for query in set(learner.tree.nodes[0].tolist())}
    for node, (query, *following) in enumerate(learner.tree.nodes.T[1:].tolist(), 1):
        graph.add_node(node, label=learner.tree.points[query])
        for label, child in zip(labels[query], following, strict=False):
            graph.add_edge(node, child, label=label)
    return graph
