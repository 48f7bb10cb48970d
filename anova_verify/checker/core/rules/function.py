"""Rules for the search over one unknown Boolean function."""

import numpy as np

from anova_verify.checker.core.encodings.function import encode
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.lrat import check_refutation
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Session
from anova_verify.model.bits import monomial_mask, to_mask
from anova_verify.model.questions import NoFunction, Parity

CONSTRAINTS = "d degree sparsity weight zeros ones all_of any_of total points monomials"


@rule(NoFunction, "proved", "lrat", basis="proof", handles=CONSTRAINTS)
def no_model(session: Session, question: NoFunction, proof: Field) -> None:
    check_refutation(session, encode(question).formula, proof["refutation"])


@rule(NoFunction, "refuted", "function", basis="proof", handles=CONSTRAINTS)
def function(session: Session, question: NoFunction, proof: Field) -> None:
    """The polynomial is evaluated term by term, apart from the encoding."""
    terms = set(proof["terms"].monomials(question.d))
    points = np.arange(2**question.d, dtype=np.uint16)
    values = np.zeros(len(points), bool)
    for mask in map(monomial_mask, terms):
        values ^= points & mask == mask

    def holds(parity: Parity) -> bool:
        ones = sum(int(values[to_mask(point)]) for point in parity.points)
        return (ones + len(terms.intersection(parity.monomials))) % 2 == parity.total

    for name, span, found in (
        ("degree", question.degree, max(map(len, terms), default=0)),
        ("sparsity", question.sparsity, len(terms)),
        ("weight", question.weight, int(values.sum())),
    ):
        proof.require(not span or span[0] <= found <= span[1], f"its {name} is {found}")
    for value, listed in enumerate((question.zeros, question.ones)):
        for point in listed:
            proof.require(values[to_mask(point)] == value, f"its value at {point} is not {value}")
    proof.require(all(map(holds, question.all_of)), "it misses a parity of all_of")
    proof.require(
        not question.any_of or any(map(holds, question.any_of)), "it misses all of any_of"
    )
