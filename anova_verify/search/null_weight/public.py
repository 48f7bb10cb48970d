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
from anova_verify.checker.replay.problem import Problem
from anova_verify.model.answer import Answer
from anova_verify.model.bits import sequence, to_strings
from anova_verify.model.codes import CssDistance, NullWeight
from anova_verify.model.errors import InputError, OutOfTime, brief, integer, within
from anova_verify.model.questions import MAX_LENGTH
from anova_verify.model.sparse import Rows, Sparse, suits_lists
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
    length, rows = as_rows(matrix, "the matrix")
    question = NullWeight(
        length,
        rows,
        generator,
        _rows_of_length(length, outside, "outside"),
        _rows_of_length(length, observables, "observables"),
        _bit_string(syndrome, None if generator else len(rows), "the syndrome"),
        _bit_string(coset, length, "the coset"),
        count,
    )
    if question.outside and not generator and (pair := question.overlap):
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
    (length, x), (other, z) = as_rows(hx, "HX"), as_rows(hz, "HZ")
    if length != other:
        raise InputError(f"HX has {length:,} columns and HZ has {other:,}: each is for a qubit")
    question = CssDistance(length, x, z)
    support = _support(witness, list(question.sides.values()))
    return _solve(question, method, at_least, support, options)


def as_rows(matrix: Any, name: str) -> tuple[int, Rows]:
    """The width and the rows of whatever `as_matrix` takes. A sparse matrix stays sparse."""
    if hasattr(matrix, "tocoo") and matrix.ndim == 2:
        matrix = _from_scipy(matrix, name)
    if isinstance(matrix, Sparse):
        return matrix.width, matrix.rows()
    bits = as_matrix(matrix, name)
    listed = suits_lists(bits.size, int(np.count_nonzero(bits)))
    return bits.shape[1], Sparse.from_bits(bits).rows() if listed else to_strings(bits)


def _from_scipy(matrix: Any, name: str) -> Sparse:
    within(f"rows or columns in {name}", max(matrix.shape), MAX_LENGTH)
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    if len(wrong := np.flatnonzero(entries.data != 1)):
        row, column, value = (part[wrong[0]].item() for part in (*entries.coords, entries.data))
        raise InputError(f"{name}, row {row}: entry {column} must be 0 or 1, not {brief(value)}")
    return Sparse.from_ones(int(matrix.shape[0]), int(matrix.shape[1]), *entries.coords)


def sizes(matrix: Any, generator: bool) -> dict[str, Any]:
    """The length, the matrix's rank and the space's dimension, if size and time allow."""
    length, rows = as_rows(matrix, "the matrix")
    problem, rank = Problem(NullWeight(length, rows), tick), None
    if problem.small:
        with suppress(OutOfTime):
            rank = len(row_reduce(problem.bits, tick)[1])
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


def _rows_of_length(length: int, matrix: Any, name: str) -> Rows | None:
    if matrix is None:
        return None
    width, rows = as_rows(matrix, name)
    if width != length:
        raise InputError(f"the matrix has {length:,} columns, but {name} has {width:,}")
    return rows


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
