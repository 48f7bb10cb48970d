"""Whether n queries are enough, by the checker's search over the columns of their matrix."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from anova_verify.algebra.arrays import pack_masks, unpack
from anova_verify.checker.core.fields import Proof
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay.columns import (
    MAX_COLUMNS,
    MAX_PARTS,
    MAX_ROWS,
    PART_STEPS,
    ColumnSearch,
    is_symmetric,
)
from anova_verify.checker.replay.one_shot import (
    code_family,
    halves,
    has_halves,
    projected,
    subfamily,
)
from anova_verify.model.bits import Bits, to_array, to_strings
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries
from anova_verify.runtime.jobs import local_map
from anova_verify.runtime.run import tick
from anova_verify.search.context import Context, Search
from anova_verify.search.ledger import Ledger
from anova_verify.search.one_shot import refill
from anova_verify.search.one_shot.codes import checks_of, points_of
from anova_verify.search.one_shot.sets import submit_set

# The work of a full round of the column search, at 5 for each step.
ROUND_WORK = 5 * MAX_PARTS * PART_STEPS
# Past so many rows the search is hopeless, unless few variables and their halves confine it.
PLAIN_ROWS, FEW_VARIABLES = 13, 7


@dataclass
class Relaxation:
    """The members in some `variables`, in search order; with none, a variable for each monomial.

    It is `exact` if whatever identifies its `family` also answers the question.
    """

    question: MinQueries
    variables: tuple[int, ...] | None
    # Where each method stopped at the end of its last turn.
    _refuting: ColumnSearch | None = None
    _finding: ColumnSearch | None = None
    _halves: list[Ledger] = field(default_factory=list)
    _refill: refill.Refill | None = None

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

    def refute(self, context: Context, for_halves: Search[MinQueries] | None = None) -> None:
        """Raise the lower bound, until the checker's own search finds columns.

        `for_halves` settles the smaller questions that bound the zeros and ones of a column.
        """
        family, spare = self.family, 2 * self.question.errors
        confined = self.exact and has_halves(family) and family.d <= FEW_VARIABLES
        most = MAX_ROWS if for_halves and confined else PLAIN_ROWS
        while 0 < (rows := int(context.lower) - spare) <= most:
            if for_halves and confined and rows >= PLAIN_ROWS and not self._halves:
                self._halves = [context.ask(half, for_halves) for half in halves(family)]
            if self._refuting is None or self._refuting.rows != rows:
                zeros, ones = [int(half.lower) for half in self._halves] or (0, 0)
                heavy = self.variables is None
                self._refuting = ColumnSearch(family, rows, heavy, self.among, (zeros, ones))
            if columns := _run(self._refuting, context):
                if self.exact:
                    submit_set(self.question, context, self._points(rows, columns))
                return
            for half in self._halves:
                context.rely_on(half)
            context.submit("lower", self._proof(rows), rows + spare + 1, self._refuting)

    def _proof(self, rows: int) -> Proof:
        if self.variables is None:
            return {"rule": "code-search", "queries": rows}
        proof: Proof = {"rule": "column-search", "queries": rows, "variables": list(self.variables)}
        if self._halves:
            zeros, ones = (half.evidence["lower"] for half in self._halves)
            proof["halves"] = {"zeros": zeros, "ones": ones}
        return proof

    def find(self, context: Context) -> None:
        """Lower the upper bound. Heavy columns first find a set sooner than they refute one."""
        while (rows := int(min(context.upper - 1, PLAIN_ROWS))) >= context.lower:
            if self._finding is None or self._finding.rows != rows:
                self._finding = ColumnSearch(self.family, rows, True, self.among)
            if not (columns := _run(self._finding, context)):
                return
            submit_set(self.question, context, self._points(rows, columns))

    def exchange(self, context: Context) -> None:
        """Lower the upper bound by local search. The family must be symmetric."""
        while context.lower <= (rows := int(context.upper) - 1) <= refill.MAX_ROWS:
            if self._refill is None or self._refill.rows != rows:
                self._refill = refill.Refill(self.family, rows)
            submit_set(self.question, context, self._points(rows, self._refill.run(context.work)))

    def _points(self, rows: int, columns: list[int]) -> Bits:
        if self.variables is None:
            return points_of(self.question.family, checks_of(columns))
        points = np.zeros((rows, self.question.family.d), np.uint8)
        points[:, list(self.variables)] = unpack(pack_masks(columns, rows), rows).T
        if self.among:  # Variables that no monomial uses take the values of some allowed point.
            whole = dict(zip(self.among, self.question.allowed or (), strict=True))
            found = [whole[part] for part in to_strings(points[:, list(self.variables)])]
            points = to_array(found, self.question.family.d)
        return np.unique(points, axis=0)


def _run(search: ColumnSearch, context: Context) -> list[int] | None:
    def monitor(note: str) -> None:
        tick(note)
        context.work.spend(ROUND_WORK)

    return search.run(Session(monitor, local_map))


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
    while len(clique) > 1 and not is_symmetric(subfamily(family, clique)):
        clique = clique[:-1]
    return [Relaxation(question, part) for part in dict.fromkeys([None, clique, tuple(order)])]
