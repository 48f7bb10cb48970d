"""Light vectors outside a subspace, in a coset, and of CSS codes."""

import json
import math

import numpy as np
import pytest
import scipy.sparse

import anova_verify as av
from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.verify import check_text
from anova_verify.model.errors import InputError
from anova_verify.model.sparse import Sparse
from anova_verify.search.null_weight import search
from anova_verify.search.null_weight.hunt import Hunter
from anova_verify.search.null_weight.public import css_distance, null_weight
from anova_verify.search.null_weight.search import METHODS
from anova_verify.search.null_weight.space import GRAPH, Space
from anova_verify.search.null_weight.symmetry import row_symmetries
from scripts.benchmarks import codes, subspaces, words

STEANE = ["1010101", "0110011", "0001111"]


@pytest.fixture
def blind(monkeypatch):
    """The search starts from a heavy word and finds no other, so the proofs must meet the rest."""

    def heavy_word(space):
        rows = (space.code.support([i]) for i in range(space.dimension))
        return max(filter(space.is_word, rows), key=len, default=None)

    monkeypatch.setattr(search, "first_vector", heavy_word)
    monkeypatch.setattr(Hunter, "lighter", lambda self, below, work: work.spend(np.inf))


def value(answer):
    assert answer.status in ("optimal", "impossible")
    checked = check_text(answer.certificate.text)
    assert (checked.status, checked.lower) == (answer.status, answer.lower)
    assert checked.count == answer.count
    return math.inf if answer.lower is None else answer.lower


def lower_proof(answer):
    return json.loads(answer.certificate.text)["evidence"]["lower"]


@pytest.mark.parametrize("method", METHODS)
def test_planted_cases_agree_with_brute_force(method, blind):
    cases = subspaces.planted_cases(12 if method == "sat" else 120, seed=1)
    for number, (matrix, given) in enumerate(cases):
        if method != "clusters" or not given["generator"]:
            count = method != "sat" and number % 5 < 2
            answer = null_weight(matrix, method=method, count=count, jobs=1, **given)
            assert value(answer) == words.least_weight(answer.question)
            assert answer.count == (words.lightest_count(answer.question) if count else None)


@pytest.mark.parametrize("method", METHODS)
def test_css_codes_agree_with_brute_force(method, blind):
    random = np.random.default_rng(2)
    for _ in range(3 if method == "sat" else 25):
        hx, hz = subspaces.small_css(random)
        answer = css_distance(hx, hz, method, jobs=1)
        sides = {name: words.least_weight(side) for name, side in answer.question.sides.items()}
        assert value(answer) == min(sides.values()) == sides.get(answer.side, math.inf)


@pytest.mark.parametrize("method", METHODS[:4])
def test_toric_codes_have_two_lightest_loops_for_each_row(method, blind):
    hx, hz = codes.toric(5)
    answer = null_weight(hx, method=method, outside=hz, count=True)
    assert (value(answer), answer.count) == (5, 10)


@pytest.mark.parametrize("method", ["auto", "clusters"])
def test_the_golay_code_has_759_octads(method):
    answer = null_weight(codes.quadratic_residue(23), method=method, count=True)
    assert (value(answer), answer.count) == (8, 759)
    assert "the number that have this weight is 759" in str(answer)


def test_counts_under_a_symmetry():
    """The weight enumerators of the extended quadratic-residue code and of RM(3, 6)."""
    answer = null_weight(codes.quadratic_residue(47), count=True)
    assert (answer.lower, answer.count) == (12, 17_296)
    assert null_weight(codes.reed_muller(3, 6), count=True).count == 11_160


def test_a_zero_syndrome_has_the_empty_vector():
    answer = null_weight(STEANE, syndrome="000", count=True)
    assert (value(answer), answer.witness, answer.count) == (0, (), 1)


@pytest.mark.parametrize("left_out", [0, 3])
def test_symmetry_is_found_in_any_order_and_without_redundant_rows(left_out):
    hx, hz = (checks[left_out:] for checks in codes.bicycle("[[288,12,18]]"))
    random = np.random.default_rng(0)
    order = random.permutation(288)
    answer = css_distance(random.permutation(hx[:, order]), random.permutation(hz[:, order]))
    proof = lower_proof(answer)
    assert (answer.status, answer.lower) == ("optimal", 18)
    assert "duality" in proof and proof["X"]["automorphisms"]


def test_a_symmetry_of_the_checks_alone_is_not_used():
    hx, hz = codes.toric(4)
    one_loop = np.zeros((1, 32), np.uint8)
    one_loop[0, null_weight(hz, outside=hx).witness] = 1
    question = null_weight(hx, observables=one_loop).question
    space = Space(question)
    found = space.more_automorphisms([], GRAPH)
    assert not all(map(space.is_automorphism, row_symmetries([space.matrix])))
    assert found and all(map(space.is_automorphism, found))


def test_equal_columns_add_no_generators():
    doubled = Sparse.from_bits(np.repeat(codes.tanner(), 2, axis=1))
    assert 0 < len(row_symmetries([doubled])) < 10


def test_the_sides_may_differ():
    hx, hz = np.zeros((0, 5), np.uint8), np.eye(4, 5) + np.eye(4, 5, 1)
    assert (css_distance(hx, hz).lower, css_distance(hx, hz).side) == (1, "Z")
    assert (css_distance(hz, hx).side, null_weight(hz, outside=hx).lower) == ("X", 5)


def test_an_odd_distance_is_proved_on_the_extended_code():
    generators = np.random.default_rng(0).permutation(null_space(codes.quadratic_residue(79)).T).T
    answer = null_weight(generators[:, 1:], generator=True)
    assert value(answer) == 15 and "extended" in answer.rules


def test_second_order_nonlinearity():
    x = np.arange(64) >> np.arange(6)[:, None] & 1
    terms = [(0, 1, 2), (0, 3, 4), (1, 3, 5), (2, 4, 5), (3, 4, 5)]
    table = sum(x[list(term)].prod(axis=0) for term in terms) % 2
    checks = codes.reed_muller(2, 6)
    assert value(null_weight(checks, syndrome=checks @ table % 2)) == 18
    assert value(null_weight(null_space(checks), generator=True, coset=table)) == 18


@pytest.mark.parametrize("basis", "xz")
def test_a_circuit_is_relaxed_and_stated_whole(basis):
    pytest.importorskip("stim")
    checks, observables = av.stim_matrices(codes.surface_circuit(7, basis))
    answer = null_weight(checks, observables=observables)
    assert value(answer) == 7 and lower_proof(answer)["rule"] == "relaxation"
    assert np.array_equal(answer.question.matrix.bits(), checks.toarray())


def test_a_long_sparse_matrix_stays_sparse(monkeypatch):
    monkeypatch.setattr(Sparse, "bits", lambda self: pytest.fail("it was written out"))
    matrix = subspaces.repeat_accumulate(12_000, np.random.default_rng(0))
    answer = null_weight(matrix, at_least=4)
    assert answer.lower == check_text(answer.certificate.text).lower >= 4
    assert len(answer.certificate.text) < 8 * matrix.nnz


def test_every_form_of_a_matrix_gives_one_question():
    hx, hz = codes.toric(14)
    forms = [np.array, scipy.sparse.csc_matrix, scipy.sparse.coo_array, Sparse.from_bits]
    assert len({css_distance(form(hx), form(hz), at_least=1).digest for form in forms}) == 1


def test_a_bad_witness_is_refused_though_a_saved_certificate_has_the_answer(tmp_path):
    assert null_weight(STEANE, out=tmp_path).status == "optimal"
    with pytest.raises(InputError, match="the witness does not qualify"):
        null_weight(STEANE, witness=[0, 1], out=tmp_path)


def test_a_witness_is_the_first_upper_bound(blind):
    assert css_distance(STEANE, STEANE, witness=[2, 0, 1]).witness == (0, 1, 2)
    assert null_weight(STEANE, witness=[0, 3, 4]).witness == (0, 3, 4)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"outside": ["1000000"]}, "do not commute: row 0 of the matrix and row 0 of outside"),
        ({"outside": ["110"]}, "has 7 columns, but outside has 3"),
        ({"observables": np.ones((1, 8))}, "has 7 columns, but observables has 8"),
        ({"syndrome": [1, 0]}, "the syndrome must be 3 bits, not 2"),
        ({"syndrome": "100", "outside": STEANE}, "give outside or syndrome, not both"),
        ({"syndrome": "100", "generator": True}, "needs a matrix of checks"),
        ({"coset": "1000000"}, "needs a matrix of generators"),
        ({"count": True, "method": "sat"}, "cannot count"),
        ({"witness": [0, 1]}, "not in the space"),
        ({"witness": [1, 1, 1, 0, 0, 0, 0]}, "not bits"),
        ({"witness": [0, 2, 4, 6], "outside": STEANE}, "in the row space"),
        ({"observables": scipy.sparse.coo_array(([1, 1], ([0, 0], [6, 6])))}, "entry 6 .* not 2"),
    ],
)
def test_bad_input(given, message):
    with pytest.raises(InputError, match=message):
        null_weight(STEANE, **given)


def test_bad_css_codes():
    with pytest.raises(InputError, match="row 1 of HX and row 0 of HZ share an odd number"):
        css_distance(["1100", "0110"], ["1100"])
    with pytest.raises(InputError, match="HX has 4 columns and HZ has 3"):
        css_distance(["1100"], ["110"])
