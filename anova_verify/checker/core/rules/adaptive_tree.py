"""An upper bound on adaptive queries: a decision tree, replayed on every member.

A *run* is a member with a choice of which answers are wrong, and how.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.registry import ANY_MODE, ANY_TABLE_MODE, rule
from anova_verify.checker.core.rules.adaptive_members import Listing, require_adaptive
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.errors import Rejected, within
from anova_verify.model.questions import MinQueries, Queries, TableQueries

BATCH = 2**15
MAX_RUNS = 2**24


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """Node i asks `points[nodes[0, i]]`, and after the answer v comes node `nodes[1 + v, i]`.

    Node 0 is the leaf, which a certificate leaves out. The last node is the root. For a table the
    points are the names of its queries, and answers are numbered as in its `codes`.
    """

    points: tuple[str, ...]
    nodes: Numbers


@rule(TableQueries, "upper", "decision-tree", basis="proof", handles=ANY_TABLE_MODE)
@rule(MinQueries, "upper", "decision-tree", basis="proof", handles=ANY_MODE)
def decision_tree(session: Session, question: Queries, proof: Field) -> Bound:
    require_adaptive(question, proof)
    tree = read_tree(proof, question)
    batches = runs(session, Listing(question, tree.points), tree.nodes, question.errors)
    parts, depths = zip(*((paths, depth) for _, paths, depth in batches), strict=True)
    paths = np.concatenate(parts)
    paths.sort()
    proof.require((paths[1:] != paths[:-1]).all(), "two members give the same answers to the tree")
    return int(max(depths))


def read_tree(proof: Field, question: Queries) -> DecisionTree:
    if isinstance(question, TableQueries):
        points, width = question.table.query_names, 1 + question.table.arity
    else:
        points, width = proof["points"].points(question.family.d), 3
        allowed = question.allowed is None or set(points) <= set(question.allowed)
        proof.require(allowed, "the tree asks a point that is not allowed")
    numbers = proof["nodes"].array()
    proof.require(len(numbers) % width == 0, f"expected {width} numbers for each node")
    nodes = numbers.reshape(width, len(numbers) // width)
    proof.require(((nodes[0] >= 0) & (nodes[0] < len(points))).all(), "a node asks no point")
    earlier = (nodes[1:] >= 0) & (nodes[1:] <= np.arange(nodes.shape[1]))
    proof.require(earlier.all(), "a node must lead to earlier nodes")
    return DecisionTree(points, np.pad(nodes, ((0, 0), (1, 0))))


def answer_weight(asked: int, arity: int) -> int:
    return pow(arity | 1, asked, 2**64)


def runs(
    session: Session, listing: Listing, nodes: Numbers, errors: int
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.uint64], int]]:
    """In batches: each run's member, the weighted sum of its answers mod 2^64, and the longest."""
    following, count = nodes[1:].T.ravel(), listing.size
    longest = (2 * errors + 1) * 8 * -(-len(listing.arities) // 8)
    for start in range(0, listing.size, BATCH):
        member = np.arange(start, min(start + BATCH, listing.size))
        node, path = np.full(len(member), nodes.shape[1] - 1), np.zeros(len(member), np.uint64)
        spare, asked = np.full(len(member), errors), 0
        while node.any():
            if asked == longest:
                raise Rejected("the tree asks more queries than it has points")
            session.tick(f"replaying the tree on member {start:,} of {listing.size:,}")
            query = nodes[0].take(node)
            # At the leaf a run reads the answer 0, which leads to the leaf.
            answer = listing.answers(member, query) * (node != 0)
            if errors:
                # A run that can spare a wrong answer goes on once for each answer to its query.
                ways = np.where((spare > 0) & (node != 0), listing.arities[query], 1)
                count += int(ways.sum()) - len(ways)
                within("runs of the tree", count, MAX_RUNS)
                old = np.repeat(np.arange(len(ways)), ways)
                shift = np.arange(len(old)) - (ways.cumsum() - ways)[old]
                answer = (answer[old] + shift) % listing.arities[query[old]]
                member, node, path = member[old], node[old], path[old]
                spare = spare[old] - (shift > 0)
            path += answer.astype(np.uint64) * np.uint64(answer_weight(asked, listing.arity))
            node = following.take(listing.arity * node + answer)
            asked += 1
        yield member, path, asked
