"""The search over one unknown Boolean function: a counterexample, or a proof that there is none."""

from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any, Unpack

import numpy as np

from anova_verify.algebra.arrays import as_bits
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.checker.core.encodings.function import Encoding, encode
from anova_verify.checker.core.fields import Numbers
from anova_verify.model.answer import Answer
from anova_verify.model.bits import mask_monomial, to_mask, to_strings
from anova_verify.model.errors import InputError, brief, integer
from anova_verify.model.questions import MAX_FUNCTION_D, Interval, NoFunction, Parity
from anova_verify.runtime.run import Options
from anova_verify.search.context import Context
from anova_verify.search.ledger import Evidence
from anova_verify.search.solve import solve
from anova_verify.solvers.sat import Model


def search_function(
    d: int,
    *,
    degree: int | Interval | None = None,
    sparsity: int | Interval | None = None,
    weight: int | Interval | None = None,
    values: Mapping[Any, int] | None = None,
    all_of: Iterable[Parity] = (),
    any_of: Iterable[Parity] | None = None,
    **options: Unpack[Options],
) -> Answer:
    """`proved` if no function of d variables meets the constraints, else `refuted` with one.

    `degree`, `sparsity` and `weight` are an upper limit or a pair (least, most). `values` maps
    points to bits. Each parity of `all_of` must hold, and at least one of `any_of`.

    >>> search_function(4, degree=2, weight=(1, 3)).status
    'proved'
    >>> search_function(2, sparsity=1, values={"11": 1, "10": 0, "01": 0}).witness.monomials
    ((0, 1),)
    """
    d = integer("d", d, 1, MAX_FUNCTION_D)
    if not isinstance(values, Mapping | None):
        raise InputError(f"values must map points to bits, not {brief(values)}")
    points: tuple[list[str], list[str]] = [], []
    for point, value in (values or {}).items():
        bit = integer("a value", int(value) if isinstance(value, bool | np.bool_) else value, 0, 1)
        points[bit].extend(to_strings(as_bits([point], d, "values")))
    spans: list[Any] = [
        (0, n) if isinstance(n, Integral) else n for n in (degree, sparsity, weight)
    ]
    # One of no parities cannot hold, which is what the empty sum being odd says.
    some = () if any_of is None else tuple(any_of) or (Parity(1),)
    zeros, ones = map(tuple, map(sorted, points))
    question = NoFunction(d, spans[0], spans[1], spans[2], zeros, ones, tuple(all_of), some)

    def witness(evidence: Evidence) -> Polynomial | None:
        return Polynomial(d, evidence["refuted"]["terms"]) if "refuted" in evidence else None

    return solve(question, search, witness, **options)


def search(question: NoFunction, context: Context) -> None:
    encoding = encode(question)
    if (ball := _sufficient_ball(question)) is not None and encoding.counts:
        outcome = context.work.decide(encoding.formula, lemmas=_lemmas(encoding, question.d, ball))
    else:
        outcome = context.work.decide(encoding.formula, split=encoding.stages[0][:24].tolist())
    if isinstance(outcome, Model):
        masks = np.flatnonzero(outcome[encoding.coefficients]).tolist()
        terms = list(map(mask_monomial, masks))
        context.submit("refuted", {"rule": "function", "terms": terms})
    else:
        context.submit("proved", {"rule": "lrat", "refutation": outcome.proof})


def _sufficient_ball(question: NoFunction) -> int | None:
    """A k such that the counted side has 1 to 2^(k+1) − 1 ones, and the other is 0 on ball k."""
    d = question.d
    if question.sparsity:
        (least, most), listed = question.sparsity, set(map(to_mask, question.zeros))
        others = (d - mask.bit_count() for mask in range(2**d) if mask not in listed)
        vanishing = min(others, default=d + 1) - 1
    elif question.weight and question.degree:
        (least, most), vanishing = question.weight, d - question.degree[1] - 1
    else:
        return None
    ball = min(most.bit_length() - 1, d)
    fits = least and ball <= vanishing and (ball == d or most == (2 << ball) - 1)
    return ball if fits else None


def _lemmas(encoding: Encoding, d: int, ball: int) -> Iterator[Numbers]:
    """For each node: nonzero, and 0 on ball j once transformed, means 2^(j+1) ones.

    Each follows from its two halves' lemmas by unit propagation, once the cases of a half that is
    zero are set apart. The solver proves them all: a wrong lemma would cost time, not soundness.
    """
    for m in range(1, d + 1):
        values, terms = encoding.stages[m].reshape(-1, 2**m), encoding.counts[m]
        halves = encoding.counts[m - 1][:, 1].reshape(-1, 2)
        zeros = m - np.bitwise_count(np.arange(2**m))
        for j in range(min(max(ball - (d - m), 0), m), min(ball, m) + 1):
            conclusion = terms[:, 2 << j : (2 << j) + 1]
            lemmas = np.hstack([values[:, zeros <= j], -terms[:, [1]], conclusion])
            if j < m:
                yield from np.hstack([lemmas, halves[:, [0]]])
                yield from np.hstack([lemmas, halves[:, [1]]])
            yield from lemmas
