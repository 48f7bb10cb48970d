"""A certified decision tree as a networkx graph, and as DOT text."""

import networkx

from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.rules.adaptive_members import column, value_table
from anova_verify.checker.verify import Source
from anova_verify.learners.boolean.certified_tree import TreeLearner
from anova_verify.model.answer import Answer
from anova_verify.model.errors import within

MAX_LEAVES = 2**10
MAX_NODES = 2**18


def tree_graph(source: Answer | Source) -> networkx.DiGraph:
    """The tree of an answer or a certificate, which is checked first.

    A node's `label` is the point asked or, at a leaf, the member. An edge's `label` is the answer.
    Past 1,024 members, equal subtrees stay shared, and all paths end in one node, "identified".
    """
    learner = TreeLearner(source)
    return _unfolded(learner) if learner.family.size <= MAX_LEAVES else _shared(learner)


def to_dot(graph: networkx.DiGraph) -> str:
    """The text of a `tree_graph`, for Graphviz. Its labels hold nothing that needs escaping."""
    nodes = [
        f'  {node} [label="{label}", shape={"ellipse" if graph.out_degree(node) else "box"}];'
        for node, label in graph.nodes(data="label")
    ]
    edges = [f'  {a} -> {b} [label="{label}"];' for a, b, label in graph.edges(data="label")]
    return "\n".join(["digraph tree {", *nodes, *edges, "}", ""])


def _unfolded(learner: TreeLearner) -> networkx.DiGraph:
    family, tree = learner.family, learner.tree
    members, table = list(family.members()), value_table(family, tree.points)
    graph = networkx.DiGraph()
    graph.add_node(0)
    stack = [(0, tree.nodes.shape[1] - 1, list(range(len(members))))]
    while stack:
        name, node, here = stack.pop()
        if len(here) == 1:
            graph.nodes[name]["label"] = str(Polynomial(family.d, members[here[0]]))
            continue
        point, *following = tree.nodes[:, node].tolist()
        graph.nodes[name]["label"] = tree.points[point]
        values = column(table, point)
        for answer, child in enumerate(following):
            if giving := [member for member in here if values[member] == answer]:
                stack.append((len(graph), child, giving))
                graph.add_edge(name, len(graph), label=answer)
    return graph


def _shared(learner: TreeLearner) -> networkx.MultiDiGraph:
    within("nodes to draw", learner.tree.nodes.shape[1], MAX_NODES)
    graph = networkx.MultiDiGraph()
    graph.add_node(0, label="identified")
    for node, (point, *following) in enumerate(learner.tree.nodes.T[1:].tolist(), 1):
        graph.add_node(node, label=learner.tree.points[point])
        for answer, child in enumerate(following):
            graph.add_edge(node, child, label=answer)
    return graph
