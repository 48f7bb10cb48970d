"""An upper bound on adaptive queries: a decision tree, replayed on every member."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Field, Numbers
from anova_verify.checker.core.registry import FAMILY, rule
from anova_verify.checker.core.rules.adaptive_members import require_adaptive, value_table
from anova_verify.checker.core.session import Bound, Session
from anova_verify.model.bits import Bits
from anova_verify.model.errors import Rejected
from anova_verify.model.questions import MinQueries

BATCH = 2**15


@dataclass(frozen=True, eq=False)
class DecisionTree:
    """Node i asks `points[nodes[0, i]]`, and after the answer v comes node `nodes[1 + v, i]`.

    Node 0 is the leaf, which a certificate leaves out. The last node is the root.
    """

    points: tuple[str, ...]
    nodes: Numbers


@rule(MinQueries, "upper", "decision-tree", basis="proof", handles=f"{FAMILY} adaptive allowed")
def decision_tree(session: Session, question: MinQueries, proof: Field) -> Bound:
    require_adaptive(question, proof)
    tree = read_tree(proof, question.family.d)
    allowed = question.allowed is None or set(tree.points) <= set(question.allowed)
    proof.require(allowed, "the tree asks a point that is not allowed")
    paths, depth = replay(session, value_table(question.family, tree.points), tree.nodes)
    paths.sort()
    proof.require((paths[1:] != paths[:-1]).all(), "two members give the same answers to the tree")
    return depth


def read_tree(proof: Field, d: int) -> DecisionTree:
    points, numbers = proof["points"].points(d), proof["nodes"].array()
    proof.require(len(numbers) % 3 == 0, "expected three numbers for each node")
    nodes = numbers.reshape(3, len(numbers) // 3)
    proof.require(((nodes[0] >= 0) & (nodes[0] < len(points))).all(), "a node asks no point")
    earlier = (nodes[1:] >= 0) & (nodes[1:] <= np.arange(nodes.shape[1]))
    proof.require(earlier.all(), "a node must lead to earlier nodes")
    return DecisionTree(points, np.pad(nodes, ((0, 0), (1, 0))))


def answer_weight(asked: int) -> int:
    return pow(3, asked, 2**64)


def replay(session: Session, table: Bits, nodes: Numbers) -> tuple[NDArray[np.uint64], int]:
    """For each member, the weighted sum of its answers mod 2^64; and the most queries asked."""
    byte, bit = nodes[0] >> 3, np.uint8(1) << (nodes[0] & 7).astype(np.uint8)
    bit[0] = 0  # The leaf reads the answer 0 and leads to itself.
    following = nodes[1:].T.ravel()
    paths = np.zeros(len(table), np.uint64)
    depth = 0
    for start in range(0, len(table), BATCH):
        batch = table[start : start + BATCH]
        values, offsets = batch.ravel(), np.arange(len(batch)) * batch.shape[1]
        node = np.full(len(batch), len(byte) - 1)
        asked = 0
        while node.any():
            if asked == 8 * batch.shape[1]:
                raise Rejected("the tree asks more queries than it has points")
            session.tick(f"replaying the tree on member {start:,} of {len(table):,}")
            answers = values.take(offsets + byte.take(node)) & bit.take(node) != 0
            paths[start : start + BATCH] += answers * np.uint64(answer_weight(asked))
            node = following.take(2 * node + answers)
            asked += 1
        depth = max(depth, asked)
    return paths, depth
