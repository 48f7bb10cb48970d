"""Run the decision tree of a certificate as a learner."""

from functools import cached_property
from math import comb

import numpy as np
from numpy.typing import NDArray

from anova_verify.algebra.arrays import Indices
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.rules.adaptive_members import value_table
from anova_verify.checker.core.rules.adaptive_tree import answer_weight, read_tree, replay
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import Source, check_text, text_of
from anova_verify.learners.boolean.plans import no_fit
from anova_verify.learners.oracle import Counted, Oracle
from anova_verify.model.answer import Answer
from anova_verify.model.bits import Monomial, to_array
from anova_verify.model.errors import InputError
from anova_verify.model.family import Family
from anova_verify.model.questions import MinQueries


class TreeLearner:
    """The learner that follows the tree of an answer, a certificate or a certificate's file.

    The certificate is checked first. The learner identifies every member of `family`, in at most
    `depth` queries.
    """

    def __init__(self, source: Answer | Source) -> None:
        text = text_of(source)
        statement, proof = check_text(text), Field.parse(text)["evidence"].get("upper")
        question = statement.question
        if not (isinstance(question, MinQueries) and proof and "decision-tree" in statement.rules):
            raise InputError(
                "this certificate holds no decision tree; "
                "min-queries --adaptive --method search makes one for a family that can be listed"
            )
        self.family, self.depth = question.family, statement.upper or 0
        self.tree = read_tree(proof, self.family.d)

    def __call__(self, oracle: Oracle, family: Family | None = None) -> Polynomial:
        """The member behind the oracle. Raises NoFitError if no member gives its answers."""
        if family not in (None, self.family):
            raise InputError(f"this tree is for the {self.family}, not for the {family}")
        ask, nodes = Counted(oracle), self.tree.nodes
        node, path = nodes.shape[1] - 1, 0
        for asked in range(self.depth):
            if node:
                answer = ask(to_array([self.tree.points[nodes[0, node]]], self.family.d)).item()
                node, path = nodes[1 + answer, node], (path + answer * answer_weight(asked)) % 2**64
        paths, order = self._paths
        member = order.take(paths.searchsorted(np.uint64(path), sorter=order), mode="clip")
        if node or paths[member] != path:
            raise no_fit(self.family)
        return _member(self.family, int(member))

    @cached_property
    def _paths(self) -> tuple[NDArray[np.uint64], Indices]:
        paths, _ = replay(Session(), value_table(self.family, self.tree.points), self.tree.nodes)
        return paths, paths.argsort()


def _member(family: Family, number: int) -> Polynomial:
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
