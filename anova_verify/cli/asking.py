"""What `learn` and `plan` ask: the options, and the learner that they describe."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Unpack

from anova_verify.cli.options import Problem
from anova_verify.cli.parameters import option
from anova_verify.model.errors import InputError, integer

if TYPE_CHECKING:
    from anova_verify.algebra.polynomial import Polynomial
    from anova_verify.algebra.table import Table
    from anova_verify.formats.query_sheets import Row
    from anova_verify.learners.boolean.certified_tree import TreeLearner
    from anova_verify.learners.boolean.table_learner import Ask
    from anova_verify.learners.oracle import Asking, Oracle
    from anova_verify.model.bits import Bits
    from anova_verify.model.family import Family


@dataclass(frozen=True)
class Strategy:
    errors: Annotated[
        int | None,
        option("Up to E answers may be wrong. Default: 0, or the certificate's.", metavar="E"),
    ] = None
    noise: Annotated[float, option("Each answer is wrong with probability P.", metavar="P")] = 0
    adaptive: Annotated[
        bool, option("Ask in rounds, each chosen by the earlier answers.", "--adaptive")
    ] = False
    seed: Annotated[int, option("Draws the learner's random points.", metavar="N")] = 0
    certificate: Annotated[
        Path | None,
        option("Take the family and the queries from this certificate.", metavar="FILE"),
    ] = None

    @property
    def in_rounds(self) -> bool:
        return self.adaptive or bool(self.noise)


@dataclass(frozen=True)
class FamilyLearner:
    """It asks a certificate's `points`, or follows its `tree`, or else asks as `av.learn` does."""

    family: Family
    strategy: Strategy
    errors: int
    points: Bits | None
    tree: TreeLearner | None

    def learn(
        self, oracle: Oracle, extra: int | None = 0, **asking: Unpack[Asking]
    ) -> tuple[Polynomial, dict[str, Any]]:
        """The member, and the counts of a `Learned`."""
        from anova_verify.learners.boolean.learner import learn

        how = self.strategy
        if how.certificate is None:
            faults: dict[str, Any] = {"errors": self.errors, "noise": how.noise}
            found = learn(
                oracle, self.family, how.adaptive, extra=extra, seed=how.seed, **faults, **asking
            )
            return found, vars(found)
        if extra:
            raise InputError("--extra does not go with --certificate, which sets the queries")
        return self._certified(oracle, asking)

    def _certified(self, oracle: Oracle, asking: Asking) -> tuple[Polynomial, dict[str, Any]]:
        from anova_verify.algebra.arrays import as_bits
        from anova_verify.learners.boolean.learner import question_of
        from anova_verify.learners.boolean.voting import Faults
        from anova_verify.learners.oracle import Counted
        from anova_verify.search.fit.search import fit

        asked: list[tuple[Bits, Bits]] = []

        def recorded(points: Any) -> Bits:
            bits = as_bits(points, self.family.d, "the points")
            asked.append((bits, counted(bits)))
            return asked[-1][1]

        question = question_of(self.family, self.strategy.adaptive, Faults(self.errors))
        with Counted(oracle, question, **asking) as counted:
            if self.tree is not None:
                found = self.tree(recorded)
            else:
                found = fit(self.family, self.points, recorded(self.points), self.errors).polynomial
        wrong = sum(int((found(bits) != answers).sum()) for bits, answers in asked)
        counts = {"queries": counted.queries, "checks": 0, "resumed": counted.resumed}
        return found, counts | {"outvoted": wrong, "failure_probability": 0.0}


@dataclass(frozen=True)
class TableLearner:
    """As `FamilyLearner`. Members, queries and symbols are known by their places in the table."""

    table: Table
    strategy: Strategy
    errors: int
    queries: list[int] | None
    tree: TreeLearner | None

    def learn(self, ask: Ask) -> int:
        from anova_verify.learners.boolean.table_learner import learn_table, table_decode

        table = self.table
        if self.queries is not None:
            return table_decode(table, self.queries, ask(self.queries), self.errors)
        if self.tree is None:
            return learn_table(ask, table, self.strategy.adaptive, self.errors, repeats=True)

        def oracle(query: Any) -> Any:
            symbol = ask([table.place("query", query)])[0]
            return table.symbols[symbol] if symbol >= 0 else object()

        return table.place("member", self.tree(oracle, table))

    def needed(self, rows: list[Row]) -> list[int]:
        """The queries to ask next, given these answers."""
        import numpy as np

        from anova_verify.formats.rounds import NextRound, Recorded

        known = np.array([(row.query, row.symbol) for row in rows], np.int64).reshape(-1, 2)
        recorded = Recorded(known[:, :1], known[:, 1])
        try:
            self.learn(lambda queries: recorded(np.array(queries)[:, None]).tolist())
        except NextRound as stop:
            return [int(query) for query in stop.points[:, 0]]
        return []


def learner_for(problem: Problem, strategy: Strategy) -> FamilyLearner | TableLearner:
    from anova_verify.model.family import Family

    if strategy.noise and (problem.table or strategy.certificate):
        raise InputError("--noise goes with neither --table nor --certificate")
    if strategy.certificate is None:
        subject, queries, tree = problem.read(), None, None
        errors = integer("errors", strategy.errors or 0)
    else:
        given = problem.read() if problem.table or problem.speaks_of_family else None
        subject, errors, queries, tree = _certified(strategy.certificate, strategy, given)
    if isinstance(subject, Family):
        return FamilyLearner(subject, strategy, errors, queries, tree)
    return TableLearner(subject, strategy, errors, queries, tree)


def _certified(
    path: Path, strategy: Strategy, given: Family | Table | None
) -> tuple[Family | Table, int, Any, TreeLearner | None]:
    """What the certificate is about, how many answers may be wrong, and its queries or its tree."""
    from anova_verify.formats.certified import read_certified
    from anova_verify.learners.boolean.certified_tree import TreeLearner
    from anova_verify.model.family import Family

    tree = TreeLearner(path) if strategy.adaptive else None
    subject, queries, most = (tree.family, None, tree.errors) if tree else read_certified(path)
    if given is None and not isinstance(subject, Family):
        raise InputError(f"{path} is about a table: give that too, with --table FILE")
    if given not in (None, subject):
        raise InputError(f"{path} is about another family or table: the {subject}")
    errors = most if strategy.errors is None else strategy.errors
    return given or subject, integer("errors with this certificate", errors, 0, most), queries, tree
