"""The Möbius and Fourier transforms, against SageMath, sympy and fht-cpu on the same tables."""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np

from anova_verify import Polynomial
from anova_verify.algebra.arrays import pack
from anova_verify.algebra.transforms import fourier, mobius_packed
from benchmarks.timing import Row, best_of


def rows(seed: int, long: bool) -> Iterator[Row]:
    table = np.random.default_rng(seed).integers(0, 2, 1 << 24, np.uint8)
    yield _packed_mobius(table)
    yield from _table_to_polynomial(table[: 1 << 20])
    for d in (20, 24):
        yield _fourier(table[: 1 << d], d)


def _packed_mobius(table: np.ndarray) -> Row:
    case, words = "packed Möbius transform, d = 24", pack(table)
    ours = best_of(lambda: mobius_packed(words), repeat=20)
    return Row(case, ours)


def _table_to_polynomial(table: np.ndarray) -> Iterator[Row]:
    case, values = "table to polynomial, d = 20", table.tolist()
    f = Polynomial.from_truth_table(table)
    ours = best_of(lambda: Polynomial.from_truth_table(table), repeat=5)
    listed = best_of(lambda: Polynomial.from_truth_table(table).monomials)
    yield Row(f"{case}, and every term as a tuple", listed, note=f"{f.sparsity:,} terms")
    results = []
    if find_spec("sympy"):
        from sympy.logic.boolalg import anf_coeffs

        anf_coeffs(values[:1024])
        theirs = best_of(lambda: results.append(sum(anf_coeffs(values))), repeat=1)
        yield Row(
            case,
            ours,
            "sympy",
            theirs,
            ratio_target=50,
            note="its list of coefficients, our packed terms",
        )
    else:
        yield Row(case, ours, note="sympy is not installed")
    if find_spec("sage"):
        from sage.crypto.boolean_function import BooleanFunction

        BooleanFunction(values[:1024]).algebraic_normal_form()
        function = BooleanFunction(values)
        theirs = best_of(lambda: results.append(len(function.algebraic_normal_form())), repeat=1)
        note = "each makes its own polynomial type; ours holds packed terms"
        yield Row(case, ours, "SageMath", theirs, ratio_target=50, note=note)
    else:
        yield Row(case, ours, note="passagemath is not installed")
    if any(terms != f.sparsity for terms in results):
        raise RuntimeError(f"we found {f.sparsity} terms, and the peers {results}")


def _fourier(table: np.ndarray, d: int) -> Row:
    case = f"exact Fourier transform, d = {d}"
    ours = best_of(lambda: fourier(table), repeat=10)
    if not find_spec("fht_cpu"):
        return Row(case, ours, note="fht-cpu is not installed")
    from fht_cpu import fht

    def peer() -> np.ndarray:
        return fht((2 * table.view(np.int8) - 1).astype(np.float32))

    # fht-cpu maps the input 0 to +1, so its coefficients of odd degree have the other sign.
    odd = np.bitwise_count(np.arange(len(table), dtype=np.uint32)) & 1
    if not np.array_equal(fourier(table), np.where(odd, -peer(), peer())):
        raise RuntimeError("fht-cpu gives other coefficients")
    return Row(case, ours, "fht-cpu", best_of(peer, repeat=10), ratio_target=1, note="in float32")
