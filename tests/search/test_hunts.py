import subprocess
import sys

import numpy as np
import pytest

import anova_verify as av
from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.replay import compiled
from anova_verify.model.codes import NullWeight
from anova_verify.model.sparse import Sparse
from anova_verify.search.null_weight import beliefs
from anova_verify.search.null_weight.chains import has_chain
from anova_verify.search.null_weight.hunt import Hunter, first_vector
from anova_verify.search.null_weight.peeling import some_vector
from anova_verify.search.null_weight.space import Space
from anova_verify.search.null_weight.walk import random_words
from anova_verify.search.work import SECOND, Work
from scripts.benchmarks import codes


def space_of(checks, **others):
    rows = {name: Sparse.from_bits(matrix).rows() for name, matrix in others.items()}
    return Space(NullWeight(checks.shape[1], Sparse.from_bits(checks).rows(), **rows))


def hunted(space, below):
    with (work := Work()).turn(3 * SECOND):
        return Hunter(space).lighter(below, work)
    return None


def plant(matrix, columns):
    matrix[:, columns[0]] = matrix[:, columns[1:]].sum(axis=1) % 2


def test_crc32_fails_at_91608_data_bits():
    assert first_vector(Space.of(codes.crc32(91_608))) == [0, 41_678, 91_639]


def test_a_long_ldpc_code_gets_a_light_vector():
    matrix = codes.ldpc(1008, np.random.default_rng(1))
    found = hunted(space_of(matrix), 51)
    assert 0 < len(found) <= 50 and not (matrix[:, found].sum(axis=1) % 2).any()


def test_the_logical_operator_of_a_bicycle_code_is_no_product_of_checks():
    hx, hz = codes.bicycle("[[360,12,24]]")
    found = hunted(space_of(hx, outside=hz), 25)
    assert len(found) == 24 and not (hx[:, found].sum(axis=1) % 2).any()
    assert (null_space(hz)[:, found].sum(axis=1) % 2).any()


def test_the_walk_passes_a_lighter_vector_that_flips_nothing():
    random = np.random.default_rng(0)
    matrix = codes.dense(140, 50, random)
    inside, outside = [3, 50, 99], list(range(5, 140, 12))
    plant(matrix, inside)
    plant(matrix, outside)
    observables = np.zeros((70, 140), np.uint8)
    observables[69, [3, 50, outside[4]]] = 1
    assert hunted(space_of(matrix, observables=observables), 13) == outside


@pytest.mark.parametrize("most_checks", [5, 70, 4096])
def test_whatever_a_sparse_hunt_finds_is_a_word(monkeypatch, most_checks):
    monkeypatch.setattr(beliefs, "MOST_CHECKS", most_checks)
    random, believed = np.random.default_rng(0), 0
    for case in range(60):
        height, length = random.integers(1, 100), random.integers(1, 150)
        matrix = np.uint8(random.random((height, length)) < 2.5 / height)
        matrix[0, 0] = 1
        row = np.uint8(random.random(length) < 0.03 if case % 2 else matrix[:3].sum(axis=0) % 2)
        checks, flips = Sparse.from_bits(matrix), row * random_words(1)
        hunt = beliefs.Beliefs(checks, Sparse.from_bits(row[None]), flips)
        peeled, light = some_vector(checks, flips), hunt.lighter(length + 1, 2, case)
        assert bool(peeled) == (null_space(matrix) @ row % 2).any()
        believed += bool(light)
        for support in filter(None, (peeled, light)):
            assert not (matrix[:, support].sum(axis=1) % 2).any() and row[support].sum() % 2
    assert believed >= 3


def test_peeling_reaches_a_word_among_the_first_free_columns():
    checks = Sparse.from_rows([(j, j + 1) for j in range(0, 400, 2)], 400)
    assert {0, 1} <= set(some_vector(checks, np.uint64(np.arange(400) == 0)))


def test_a_circuits_first_vector_is_tight():
    pytest.importorskip("stim")
    checks, observables = (m.toarray() for m in av.stim_matrices(codes.surface_circuit(7)))
    assert len(first_vector(space_of(checks, observables=observables))) == 7


def test_the_chain_leads_to_a_word_that_is_far_from_any_one_column(monkeypatch):
    links = [(j, j + 1) for j in range(599)]
    planted = [(10, 200, 400), (25, 215, 415)]  # With three stretches of 15 links.
    checks = Sparse.from_rows(links + planted, 600).transposed
    assert has_chain(checks) and not has_chain(Sparse.from_bits(codes.toric(6)[0]))
    monkeypatch.setattr(beliefs, "MOST_CHECKS", 120)
    found = beliefs.Beliefs(checks, None, random_words(checks.width)).lighter(600, 4, 0)
    assert found == [*range(10, 25), *range(200, 215), *range(400, 415), 599, 600]
    monkeypatch.setattr(beliefs, "CHAIN_SHARE", 0)
    assert not beliefs.Beliefs(checks, None, random_words(checks.width)).lighter(600, 4, 0)


def test_beliefs_find_the_same_vectors_in_python_and_in_machine_code(monkeypatch):
    checks = Sparse.from_bits(codes.ldpc(140, np.random.default_rng(0)))
    hunt, found = beliefs.Beliefs(checks, None, random_words(140)), []
    for steps in (-1, np.inf):
        monkeypatch.setattr(compiled, "INTERPRETED_STEPS", steps)
        found.append([hunt.lighter(141, 1, seed) for seed in range(12)])
    assert found[0] == found[1] and all(found[0])


def test_small_codes_are_settled_without_numba():
    script = """
import sys, anova_verify as av
from scripts.benchmarks import codes
for hx, hz in (codes.bicycle("[[72,12,6]]"), codes.toric(8)):
    print(av.css_distance(hx[1:], hz[1:], jobs=1).lower, "numba" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["6", "False", "8", "False"]
