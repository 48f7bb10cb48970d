"""Run the decision tree of a certificate as a learner."""

from collections.abc import Callable
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.algebra.table import Table
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.adaptive_members import Listing
from anova_verify.checker.core.rules.adaptive_tree import answer_weight, read_tree, runs
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import Source, check_text, text_of
from anova_verify.learners.boolean.table_learner import no_member
from anova_verify.learners.oracle import Counted
from anova_verify.model.answer import Answer
from anova_verify.model.bits import Monomial, to_array
from anova_verify.model.errors import InputError
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries, Queries, TableQueries


class TreeLearner:
    """The learner that follows the tree of an answer, a certificate or a certificate's file.

    The certificate is checked first. The learner identifies every member of `family`, which may be
    a table, in at most `depth` queries of which `errors` get a wrong answer.
    """

    def __init__(self, source: Answer | Source) -> None:
        text = text_of(source)
        statement, proof = check_text(text), Field.parse(text)["evidence"].get("upper")
        question = statement.question
        # An answer's own table has the user's members and queries, and a file only their names.
        if isinstance(source, Answer) and source.question == question:
            question = source.question
        has_tree = proof and proof["rule"].value == "decision-tree"
        if not (isinstance(question, MinQueries | TableQueries) and proof and has_tree):
            raise InputError(
                "this certificate holds no decision tree; "
                "min-queries --adaptive --method search makes one for a family that can be listed"
            )
        self.question: Queries = question
        self.family = (
            question.family if isinstance(question, MinQueries) else Table.of(question.table)
        )
        self.depth, self.errors = statement.upper or 0, question.errors
        self.tree = read_tree(proof, question)

    def __call__(self, oracle: Callable[[Any], Any], family: Family | Table | None = None) -> Any:
        """The member behind the oracle. Raises NoFitError if no member gives its answers.

        A table's oracle takes one query, and gives its symbol.
        """
        if family not in (None, self.family):
            raise InputError(f"this tree is for the {self.family}, not for the {family}")
        family = family or self.family
        if isinstance(family, Table):
            table = family

            def answer(query: int) -> int | None:
                symbol = table.find("symbol", oracle(table.queries[query]))
                giving = np.flatnonzero(table.numbers[:, query] == symbol)
                return int(table.codes[giving[0], query]) if len(giving) else None

            return table.members[self._follow(answer)]
        ask, points = Counted(oracle), to_array(self.tree.points, family.d)
        return member_at(family, self._follow(lambda query: ask(points[[query]]).item()))

    def _follow(self, ask: Callable[[int], int | None]) -> int:
        """The member's place. An answer that no member gives is wrong, so another stands in."""
        nodes, path = self.tree.nodes, 0
        node, queries, answers = nodes.shape[1] - 1, list[int](), list[int]()
        while node and len(queries) < self.depth:
            answer = ask(query := int(nodes[0, node]))
            path += (answer or 0) * answer_weight(len(queries), self.listing.arity)
            node = nodes[1 + (answer or 0), node]
            queries.append(query)
            answers.append(-1 if answer is None else answer)
        members, paths = self._runs
        member = members.take(paths.searchsorted(np.uint64(path % 2**64)), mode="clip")
        wrong = self.listing.answers(np.array(member), np.array(queries, np.intp)) != answers
        if node or np.count_nonzero(wrong) > self.errors:
            raise no_member(self.family, self.errors)
        return int(member)

    @cached_property
    def listing(self) -> Listing:
        return Listing(self.question, self.tree.points)

    @cached_property
    def _runs(self) -> tuple[Indices, NDArray[np.uint64]]:
        """Each run's member and the number of its answers, in the order of those numbers."""
        batches = list(runs(Session(), self.listing, self.tree.nodes, self.errors))
        paths = np.concatenate([paths for _, paths, _ in batches])
        order = paths.argsort()
        return np.concatenate([members for members, _, _ in batches])[order], paths[order]


def member_at(family: Family, number: int) -> Polynomial:
    """The member at this place in `family.members()`."""
    size = 0
    while number >= (count := comb(family.monomial_count, size)):
        number, size = number - count, size + 1
    terms: list[Monomial] = []
    for place, term in enumerate(family.allowed_monomials):
        if len(terms) == size:
            break
        with_term = comb(family.monomial_count - 1 - place, size - 1 - len(terms))
        if number < with_term:
            terms.append(term)
        else:
            number -= with_term
    return Polynomial(family.d, terms)
