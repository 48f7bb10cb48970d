"""Whether n queries are enough, by SAT: on the matrix of their bits, or on listed supports."""

from itertools import pairwise

import numpy as np

from anova_verify.checker.core.encodings.hitting_set import hitting_set
from anova_verify.checker.core.encodings.min_queries import query_matrix
from anova_verify.checker.core.rules.hitting_sets import copies
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.run import tick
from anova_verify.search.context import Context
from anova_verify.search.one_shot.differences import Differences
from anova_verify.search.one_shot.pairs import Pairs
from anova_verify.search.one_shot.sets import submit_set
from anova_verify.search.one_shot.supports import Supports
from anova_verify.search.symmetry import twin_classes
from anova_verify.solvers.sat import Refutation


def by_query_matrix(question: MinQueries, context: Context) -> None:
    """Ask the SAT solver for as many queries as the lower bound, until it finds them."""
    swaps = sorted(swap for twins in twin_classes(question) for swap in pairwise(twins))
    while True:
        rows = int(context.lower)
        tick(f"asking the SAT solver for {rows} queries")
        formula, matrix = query_matrix(question, rows, swaps)
        outcome = context.work.decide(formula, split=matrix[rows // 2 :].T.ravel().tolist())
        if not isinstance(outcome, Refutation):
            submit_set(question, context, outcome[matrix].astype(np.uint8))
            return
        proof = {"queries": rows, "swaps": [list(s) for s in swaps], "refutation": outcome.proof}
        context.submit("lower", {"rule": "query-matrix", **proof}, rows + 1)


def by_supports(differences: Differences | Pairs) -> None:
    """The same, with a variable for each query. Supports that a solution misses are added."""
    context, times = differences.context, copies(differences.question)
    supports = Supports(differences, differences.seeds())
    while True:
        most = int(context.lower)
        tick(f"asking the SAT solver for {most} queries")
        formula, asked = hitting_set(supports.rows, differences.demand, times, most)
        outcome = context.work.decide(formula, split=asked[:12, 0].tolist())
        if isinstance(outcome, Refutation):
            proof = {"queries": most, **supports.written(), "refutation": outcome.proof}
            context.submit("lower", {"rule": "hitting-lrat", **proof}, most + 1)
            continue
        points = np.repeat(differences.usable, outcome[asked].sum(axis=1), axis=0)
        if not supports.add(differences.missed(points)):
            differences.submit(points)
