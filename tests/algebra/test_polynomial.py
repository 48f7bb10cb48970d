import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from sympy.logic.boolalg import anf_coeffs

from anova_verify.algebra import evaluation, named
from anova_verify.algebra.arrays import cube
from anova_verify.algebra.polynomial import Polynomial
from anova_verify.model.bits import evaluation_matrix, mask_monomial
from anova_verify.model.errors import InputError, LimitError


@pytest.mark.parametrize("products", [0, 10**18], ids=["by the tree", "term by term"])
@pytest.mark.parametrize("d", [1, 3, 8, 64, 65, 200])
def test_values_are_sums_of_products(d, products, monkeypatch):
    monkeypatch.setattr(evaluation, "TREE_PRODUCTS", products)
    draw = random.Random(d)
    terms = [draw.sample(range(d), draw.randint(0, min(d, 5))) for _ in range(60)]
    for density in (0.03, 0.5, 0.95):
        points = (np.random.default_rng(d).random((530, d)) < density).astype(np.uint8)
        expected = evaluation_matrix(points, terms).sum(axis=1) % 2
        assert np.array_equal(Polynomial(d, terms)(points), expected)


@pytest.mark.parametrize("d", range(9))
def test_truth_tables_agree_with_sympy(d):
    table = np.random.default_rng(d).integers(0, 2, 1 << d).tolist()
    f = Polynomial.from_truth_table(table)
    assert set(f.monomials) == {mask_monomial(m) for m, c in enumerate(anf_coeffs(table)) if c}
    assert f.truth_table().tolist() == f(cube(d)).tolist() == table
    assert Polynomial.parse(str(f), d) == f == Polynomial(d, f.monomials)


def test_the_aes_sbox_has_the_published_numbers_of_terms():
    powers = [1]
    while len(powers) < 255:
        x = powers[-1]
        powers.append(x ^ (x << 1) ^ (0x11B if x & 0x80 else 0))
    inverses = np.zeros(256, int)
    inverses[powers] = [powers[-i] for i in range(255)]
    doubled = inverses * 257
    box = np.bitwise_xor.reduce([doubled >> shift for shift in range(4, 9)]) & 255 ^ 0x63
    outputs = [Polynomial.from_truth_table(box >> i & 1) for i in range(8)]
    assert [f.sparsity for f in outputs] == [132, 133, 145, 136, 131, 114, 112, 110]
    assert {f.degree for f in outputs} == {7}


def test_a_polynomial_is_a_value():
    f = Polynomial(70, [(69, 1), (2,), (), (3,), (3, 3)])
    assert f.monomials == ((), (2,), (1, 69))
    assert {f, Polynomial.parse(" X69 * x1 + 1*x2 + 1 + 0"), pickle.loads(pickle.dumps(f))} == {f}
    assert eval(repr(f)) == f != Polynomial(71, f.monomials)
    zero = f + f
    assert (zero.degree, zero.sparsity, str(zero)) == (0, 0, "0")
    with pytest.raises(AttributeError):
        f.d = 3
    with pytest.raises(ValueError, match="read-only"):
        f.masks[0] = 0


def test_interaction_graph_keeps_lone_variables():
    graph = Polynomial.parse("x0*x1*x3 + x2 + 1", 5).interaction_graph()
    assert (list(graph.nodes), list(graph.edges)) == ([0, 1, 2, 3, 4], [(0, 1), (0, 3), (1, 3)])


@pytest.mark.parametrize("text", ["", "x0 +", "x0 x1", "x1 2", "2*x0", "x-1", "y", "x0**2", "x4"])
def test_bad_text_is_refused(text):
    with pytest.raises(InputError):
        Polynomial.parse(text, 4)


@pytest.mark.parametrize("d", [1, 3, 5, 7, 8])
def test_named_functions_meet_their_definitions(d):
    ones = cube(d).sum(axis=1)
    expected = {
        named.conjunction(d): ones == d,
        named.disjunction(d): ones > 0,
        named.xor(d): ones % 2,
        named.mod3(d): ones % 3 == 0,
        named.complement(named.mod3(d)): ones % 3 > 0,
        named.indicator(cube(d)[1]): np.arange(1 << d) == 1,
    }
    if d % 2:
        expected[named.majority(d)] = 2 * ones > d
    for f, table in expected.items():
        assert np.array_equal(f(cube(d)), table)


def test_named_functions_at_large_d():
    assert named.conjunction(1000).monomials == (tuple(range(1000)),)
    assert named.xor(1000).sparsity == 1000
    with pytest.raises(LimitError):
        named.disjunction(1000)
    with pytest.raises(LimitError):
        named.xor(1000).truth_table()
    with pytest.raises(InputError, match="odd"):
        named.majority(4)


def test_small_uses_load_no_numba():
    code = (
        "import sys, anova_verify as av\n"
        "f = av.Polynomial.from_truth_table('01101011')\n"
        "print(av.learn(f, av.Family(3)) == f, 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True False\n"
