"""A table's pairs of members. They are to its searches what `Differences` are to a family's."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.answers import close_pairs, closest_pairs
from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.packed import packed_array
from anova_verify.checker.core.fields import Proof
from anova_verify.model.bits import Bits
from anova_verify.model.questions import TableIdentifies, TableQueries
from anova_verify.runtime.run import tick
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence
from anova_verify.search.symmetry import Symmetries
from anova_verify.search.table_identifies import compare_rows

# A row for each query: the bits of a family's point, or just the number of a table's column.
Points = NDArray[Any]

MOST = 400  # Pairs to report at a time.
SEEDS = 2**9
# The closest pairs are sought among as many members as need this many comparisons.
MAX_COMPARISONS = 2**31
# The work of a call, of a member in a sort, and of an answer in a hash.
CALL_WORK, MEMBER_WORK, ANSWER_WORK = 60_000, 100, 4


class Pairs:
    def __init__(self, question: TableQueries, context: Context) -> None:
        self.question, self.context, self.codes = question, context, question.table.codes
        self.demand, self.width = 2 * question.errors + 1, self.codes.shape[1]
        self.random = np.random.default_rng(0)
        self.usable: Points = np.arange(self.width)[:, None]
        self.no_points = self.usable[:0]
        self.symmetries = Symmetries(question)

    def missed(self, points: Points) -> Indices:
        """Some pairs that differ on too few of these queries, and none only if there is none."""
        tick()
        size = len(self.codes)
        each = ANSWER_WORK + size / 4 * (self.demand > 1)
        self.context.work.spend(CALL_WORK + size * (MEMBER_WORK + each * len(points)))
        return close_pairs(self.codes[:, points[:, 0]], self.demand - 1, MOST, self.random, tick)

    def supports(self, pairs: Indices) -> Bits:
        """On which queries each pair differs."""
        return np.asarray(self.codes[pairs[:, 0]] != self.codes[pairs[:, 1]]).view(np.uint8)

    def lightest(self, most: int) -> Indices:
        among = self.codes[: int((2 * MAX_COMPARISONS / self.width) ** 0.5)]
        self.context.work.spend(len(among) * among.size / 8)
        return closest_pairs(among, most, tick)

    def seeds(self) -> Indices:
        """The first rows of an LP."""
        return self.lightest(SEEDS)

    def written(self, pairs: Indices) -> Proof:
        return {"pairs": packed_array(pairs.T)}

    def submit(self, points: Points) -> None:
        """Lower the upper bound, if these queries are fewer and do identify the members."""
        if len(points) < self.context.upper:
            queries = sorted(points[:, 0].tolist())
            if proved := self.identification(queries, self.question.errors).get("proved"):
                proof = {"rule": "query-set", "queries": queries, "identifies": proved}
                self.context.submit("upper", proof, len(queries))

    def identification(self, queries: list[int], errors: int) -> Evidence:
        asked = TableIdentifies(self.question.table, tuple(queries), errors)
        return self.context.ask(asked, compare_rows).evidence
