"""The library's calls for the least weight: a user's matrices in, a certified answer out."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Unpack

import numpy as np

from anova_verify.algebra.arrays import as_matrix, as_vector
from anova_verify.algebra.gf2 import row_reduce
from anova_verify.checker.core.session import silent
from anova_verify.checker.core.words import flaw
from anova_verify.checker.replay.problem import SMALL
from anova_verify.model.answer import Answer
from anova_verify.model.bits import sequence, to_strings
from anova_verify.model.codes import CssDistance, NullWeight, odd_overlap
from anova_verify.model.errors import InputError, OutOfTime, brief, integer, within
from anova_verify.model.questions import MAX_LENGTH
from anova_verify.model.sparse import Rows, Sparse
from anova_verify.runtime.run import Options, tick
from anova_verify.search.ledger import Evidence
from anova_verify.search.null_weight.search import METHODS, search
from anova_verify.search.solve import choose, solve


def null_weight(
    matrix: Any,
    generator: bool = False,
    method: str = "auto",
    at_least: int | None = None,
    *,
    outside: Any = None,
    observables: Any = None,
    syndrome: Any = None,
    coset: Any = None,
    count: bool = False,
    witness: Iterable[int] | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The least weight of a nonzero vector in the null space, or with `generator` the row space.

    Give at most one of these, to ask instead for the lightest vector x
    - of that space that is not in the row space of `outside`;
    - of that space with `observables` @ x != 0;
    - with matrix @ x = `syndrome`;
    - in `coset` plus the row space, with `generator`.

    The answer's witness is the support of such a vector, and `witness` is one to start from. With
    `count`, its `.count` says how many are lightest. With `at_least`, the search stops once it has
    proved that bound or met a lighter vector: compare `.lower` with it.

    >>> answer = null_weight([[1, 1, 0], [0, 1, 1]])
    >>> answer.status, answer.lower, answer.witness
    ('optimal', 3, (0, 1, 2))
    >>> null_weight([[1, 1, 0], [0, 1, 1]], syndrome=[1, 1]).witness
    (1,)
    """
    checks = as_sparse(matrix, "the matrix")
    question = NullWeight(
        checks.width,
        checks.rows(),
        generator,
        _rows_beside(checks, outside, "outside"),
        _rows_beside(checks, observables, "observables"),
        _bit_string(syndrome, None if generator else len(checks), "the syndrome"),
        _bit_string(coset, checks.width, "the coset"),
        count,
    )
    if question.outside and not generator:
        pair = odd_overlap(checks, Sparse.from_rows(question.outside, checks.width))
        if pair is not None:
            raise InputError(
                f"the checks do not commute: row {pair[0]} of the matrix and row {pair[1]} of "
                "outside share an odd number of columns"
            )
    if method == "clusters" and generator:
        raise InputError("the method clusters needs a matrix of checks, not of generators")
    if method == "sat" and count:
        raise InputError("the method sat cannot count")
    return _solve(question, method, at_least, _support(witness, [question]), options)


def css_distance(
    hx: Any,
    hz: Any,
    method: str = "auto",
    at_least: int | None = None,
    *,
    witness: Iterable[int] | None = None,
    **options: Unpack[Options],
) -> Answer:
    """The distance of the quantum CSS code with these X checks and Z checks.

    The witness is the support of a lightest logical operator, and `.side` is its type. One of type
    X passes the checks of `hz`, and is not in the row space of `hx`.

    >>> hamming = ["1010101", "0110011", "0001111"]
    >>> answer = css_distance(hamming, hamming)
    >>> answer.status, answer.lower, answer.side
    ('optimal', 3, 'X')
    """
    x, z = as_sparse(hx, "HX"), as_sparse(hz, "HZ")
    if x.width != z.width:
        raise InputError(f"HX has {x.width:,} columns and HZ has {z.width:,}: each is for a qubit")
    question = CssDistance(x.width, x.rows(), z.rows())
    support = _support(witness, list(question.sides.values()))
    return _solve(question, method, at_least, support, options)


def as_sparse(matrix: Any, name: str) -> Sparse:
    """Whatever `as_matrix` takes. A sparse matrix is never written out."""
    if isinstance(matrix, Sparse):
        return matrix
    if not hasattr(matrix, "tocoo") or matrix.ndim != 2:
        return Sparse.from_bits(as_matrix(matrix, name))
    within(f"rows or columns in {name}", max(matrix.shape), MAX_LENGTH)
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    if len(wrong := np.flatnonzero(entries.data != 1)):
        row, column, value = (part[wrong[0]].item() for part in (*entries.coords, entries.data))
        raise InputError(f"{name}, row {row}: entry {column} must be 0 or 1, not {brief(value)}")
    return Sparse.from_ones(*map(int, matrix.shape), *entries.coords)


def sizes(matrix: Any, generator: bool) -> dict[str, Any]:
    """The length, the matrix's rank and the space's dimension, if size and time allow."""
    rows = as_sparse(matrix, "the matrix")
    length, rank = rows.width, None
    if len(rows) * length <= max(SMALL, 8 * len(rows.items)):
        with suppress(OutOfTime):
            rank = len(row_reduce(rows.bits(), tick)[1])
    dimension = rank if generator or rank is None else length - rank
    return {"length": length, "rank": rank, "dimension": dimension}


def _solve(
    question: NullWeight | CssDistance,
    method: str,
    at_least: int | None,
    support: list[int] | None,
    options: Options,
) -> Answer:
    choose(method, dict.fromkeys(METHODS))
    target = None if at_least is None else integer("at_least", at_least, 1)
    searching = partial(search, method=method, witness=support)
    return solve(question, searching, _witness, method, target, **options)


def _rows_beside(matrix: Sparse, other: Any, name: str) -> Rows | None:
    if other is None:
        return None
    rows = as_sparse(other, name)
    if rows.width != matrix.width:
        raise InputError(f"the matrix has {matrix.width:,} columns, but {name} has {rows.width:,}")
    return rows.rows()


def _bit_string(vector: Any, length: int | None, name: str) -> str | None:
    """A row or a column of bits."""
    if vector is None:
        return None
    if hasattr(vector, "toarray"):
        vector = vector.toarray()
    if getattr(vector, "ndim", 1) == 2 and 1 in vector.shape:
        vector = np.asarray(vector).ravel()
    return to_strings(as_vector(vector, length, name)[None])[0]


def _support(witness: Iterable[int] | None, questions: list[NullWeight]) -> list[int] | None:
    """The user's columns, which must be a word of one of the questions."""
    if witness is None:
        return None
    last = questions[0].length - 1
    support = [integer("a column of the witness", j, 0, last) for j in sequence("witness", witness)]
    if len(set(support)) < len(support):
        raise InputError("the witness lists a column twice: give the columns of its ones, not bits")
    flaws = [flaw(question, support, silent) for question in questions]
    if all(flaws):
        reasons = flaws[0] if len(flaws) == 1 else "as X, {}; as Z, {}".format(*flaws)
        raise InputError(f"the witness does not qualify: {reasons}")
    return support


def _witness(evidence: Evidence) -> tuple[int, ...] | None:
    return tuple(evidence["upper"]["support"]) if "upper" in evidence else None
