"""The BCH bound, for any order of the columns. docs/rules/bch.md proves it.

An element of the field is a polynomial over GF(2), held as the integer of its coefficients.
"""

import numpy as np
from numpy.typing import NDArray

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.linear import Span, masks
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Bound, Session
from anova_verify.checker.core.words import SUBSPACE
from anova_verify.model.bits import MAX_CELLS
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import within

Elements = NDArray[np.int64]

MAX_DEGREE = 20


@rule(NullWeight, "lower", "bch", basis="theorem", handles=SUBSPACE)
def by_bch_bound(session: Session, question: NullWeight, proof: Field) -> Bound:
    weight = proof["weight"].integer(1, question.length)
    modulus = proof["modulus"].integer(2, 2 ** (MAX_DEGREE + 1) - 1)
    degree = modulus.bit_length() - 1
    divisors = range(2, 2 << degree // 2)
    proof.require(all(remainder(modulus, d) for d in divisors), "the modulus is reducible")
    locators = _elements(proof["locators"], question.length, 0, degree)
    proof.require(len(np.unique(locators)) == len(locators), "a locator is listed twice")
    terms = _elements(proof["multipliers"], question.length, 1, degree)
    within("bits in the power sums", (weight - 1) * degree * question.length, MAX_CELLS)

    span = Span(question.rows, question.length, session.tick)
    for power in range(weight - 1):
        session.tick("testing the power sums")
        for check in masks((terms >> np.arange(degree)[:, None] & 1).astype(np.uint8)):
            proof.require(
                _passed_by_all(check, span, question.generator),
                f"the sum for the power {power} is not zero on the whole code",
            )
        terms = _times(terms, locators, modulus)
    return weight


def remainder(dividend: int, divisor: int) -> int:
    """Of polynomials over GF(2)."""
    while (shift := dividend.bit_length() - divisor.bit_length()) >= 0:
        dividend ^= divisor << shift
    return dividend


def _elements(field: Field, length: int, least: int, degree: int) -> Elements:
    elements = [item.integer(least, 2**degree - 1) for item in field.items()]
    field.require(len(elements) == length, "expected an element for each column")
    return np.array(elements, np.int64)


def _times(left: Elements, right: Elements, modulus: int) -> Elements:
    """By Horner's rule, from the highest coefficient of `right`."""
    degree = modulus.bit_length() - 1
    product = np.zeros_like(left)
    for place in reversed(range(degree)):
        product <<= 1
        product ^= modulus * (product >> degree)
        product ^= left * (right >> place & 1)
    return product


def _passed_by_all(check: int, span: Span, generator: bool) -> bool:
    """Whether every vector of the code has an even number of ones in the check's columns."""
    if generator:
        return not any((check & row).bit_count() % 2 for row in span.basis.values())
    return span.holds(check)
