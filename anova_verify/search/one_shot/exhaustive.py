"""Whether n queries are enough, by the checker's search over columns or by SAT."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from anova_verify.checker.core.encodings.min_queries import is_symmetry, query_matrix
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.replay.columns import MAX_COLUMNS, MAX_ROWS, ColumnSearch
from anova_verify.checker.replay.one_shot import code_family, projected, subfamily
from anova_verify.model.bits import Bits, to_array, to_strings
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.jobs import pieces
from anova_verify.runtime.run import current, tick
from anova_verify.search.driver import Best, Finding
from anova_verify.search.one_shot.codes import points_of
from anova_verify.search.one_shot.quick import offer

# A search with more than LONG seconds before it is cut into PARTS jobs.
LONG, PARTS = 10, 32


@dataclass(frozen=True)
class Relaxation:
    """The members in some `variables`, in search order; with none, a variable for each monomial.

    It is `exact` if whatever identifies its `family` also answers the question.
    """

    question: MinQueries
    variables: tuple[int, ...] | None

    @property
    def family(self) -> Family:
        whole = self.question.family
        return code_family(whole) if self.variables is None else subfamily(whole, self.variables)

    @property
    def among(self) -> tuple[str, ...]:
        return () if self.variables is None else projected(self.question, self.variables)

    @property
    def exact(self) -> bool:
        whole = self.question.family
        if self.question.errors or (self.question.allowed is not None and not self.among):
            return False
        if self.variables is None:
            return whole.max_degree == 1
        return self.family.monomial_count == whole.monomial_count

    def refute(self, best: Best) -> Iterator[Finding]:
        """Raise the lower bound until the columns exist."""
        family, code = self.family, self.variables is None
        while 0 < (rows := int(best.lower) - 2 * self.question.errors) <= MAX_ROWS:
            work = [0] * (PARTS if current().remaining > LONG else 1)
            job = partial(_part, family, rows, code, self.among, len(work))
            for part, (columns, spent) in pieces(job, range(len(work)), key=repr(job.args)):
                if columns:
                    if self.exact:
                        yield from offer(self.question, best, self._points(rows, columns))
                    return
                work[part] = spent
            proof: Proof = {"rule": "code-search", "queries": rows, "work": work}
            if self.variables is not None:
                proof |= {"rule": "column-search", "variables": list(self.variables)}
            yield Finding("lower", best.lower + 1, proof)

    def find(self, best: Best) -> Iterator[Finding]:
        """Lower the upper bound. Heavy columns first find a set sooner than they refute one."""
        while best.lower <= (rows := int(min(best.upper - 1, MAX_ROWS))):
            if not (columns := _part(self.family, rows, True, self.among, 1, 0)[0]):
                return
            yield from offer(self.question, best, self._points(rows, columns))

    def _points(self, rows: int, columns: list[int]) -> Bits:
        if self.variables is None:
            return points_of(self.question.family, columns)
        points = np.zeros((rows, self.question.family.d), np.uint8)
        points[:, list(self.variables)] = np.array(columns) >> np.arange(rows)[:, None] & 1
        if self.among:  # Variables that no monomial uses take the values of some allowed point.
            whole = dict(zip(self.among, self.question.allowed or (), strict=True))
            found = [whole[part] for part in to_strings(points[:, list(self.variables)])]
            points = to_array(found, self.question.family.d)
        return np.unique(points, axis=0)


def relaxations(question: MinQueries) -> list[Relaxation]:
    """What the column search can try, the cheapest first."""
    family = question.family
    if family.max_degree <= 1:
        return [Relaxation(question, None)]
    if family.monomials is None:
        return [Relaxation(question, tuple(range(min(family.d, MAX_COLUMNS))))]
    # Each next variable completes the most monomials, so that the search fails early.
    order: list[int] = []
    uses = Counter(chain.from_iterable(family.monomials))
    while len(order) < min(len(uses), MAX_COLUMNS):
        tick()
        rests = (set(term).difference(order) for term in family.monomials)
        completed = Counter(rest.pop() for rest in rests if len(rest) == 1)
        order.append(max(uses.keys() - order, key=lambda i: (completed[i], uses[i], -i)))
    clique = tuple(order)
    while len(clique) > 1 and not _search(subfamily(family, clique), 1, False).symmetric:
        clique = clique[:-1]
    return [Relaxation(question, part) for part in dict.fromkeys([None, clique, tuple(order)])]


def query_matrices(question: MinQueries, best: Best) -> Iterator[Finding]:
    """Ask the SAT solver for as many queries as the lower bound, until it finds them."""
    from anova_verify.solvers.sat import Refutation, decide

    swaps = _swaps(question)
    while not best.settled:
        rows = int(best.lower)
        tick(f"asking the SAT solver for {rows} queries")
        formula, matrix = query_matrix(question, rows, swaps)
        outcome = decide(formula, split=matrix[rows // 2 :].T.ravel().tolist())
        if not isinstance(outcome, Refutation):
            yield from offer(question, best, outcome[matrix].astype(np.uint8))
            return
        proof = {"queries": rows, "swaps": [list(s) for s in swaps], "refutation": outcome.proof}
        yield Finding("lower", rows + 1, {"rule": "query-matrix", **proof})


_search = lru_cache(2)(ColumnSearch)


def _part(
    family: Family, rows: int, heavy: bool, among: tuple[str, ...], parts: int, part: int
) -> tuple[list[int] | None, int]:
    """The columns that one part finds, and its work."""
    spent = 0

    def spend(work: int) -> None:
        nonlocal spent
        spent += work
        tick(f"searching for {rows} queries")

    return _search(family, rows, heavy, among).run(spend, part, parts), spent


def _swaps(question: MinQueries) -> list[tuple[int, int]]:
    """Each variable with the next one that can take its place."""
    swaps = []
    for i in range(d := question.family.d):
        for j in range(i + 1, d):
            tick("finding symmetries")
            if is_symmetry(question, i, j):
                swaps.append((i, j))
                break
    return swaps
