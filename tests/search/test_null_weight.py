import numpy as np
import pytest
import scipy.sparse

from anova_verify.algebra.gf2 import null_space
from anova_verify.checker.verify import check_text
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import InputError, OutOfTime
from anova_verify.search.context import checked_proofs
from anova_verify.search.null_weight import search
from anova_verify.search.null_weight.hunt import Hunter, light_vectors
from anova_verify.search.null_weight.public import null_weight
from anova_verify.search.null_weight.search import METHODS
from anova_verify.search.null_weight.space import Space
from anova_verify.search.work import Work
from scripts.benchmarks import codes


def weight_of(matrix, generator=False, method="auto"):
    answer = null_weight(matrix, generator, method, jobs=1)
    assert answer.status in ("optimal", "impossible")
    return answer.lower


def is_null(matrix, support):
    return len(support) > 0 and not (matrix[:, list(support)].sum(axis=1) % 2).any()


def any_word(space):
    rows = (space.code.support([i]) for i in range(space.dimension))
    return next(filter(space.is_word, rows), None)


@pytest.fixture
def blind(monkeypatch):
    """The search starts from one row and finds nothing, so the proof must meet the rest."""
    monkeypatch.setattr(search, "first_vector", any_word)
    monkeypatch.setattr(Hunter, "lighter", lambda self, below, work: work.spend(np.inf))


@pytest.mark.parametrize("method", METHODS)
def test_small_codes_agree_with_brute_force(method, blind):
    for matrix, generator in codes.small_cases(15 if method == "sat" else 200, seed=1):
        if not (generator and method in ("clusters", "column-sums") and matrix.shape[1] > 20):
            checks = null_space(matrix) if generator and method == "clusters" else None
            found = (
                weight_of(matrix, generator, method)
                if checks is None
                else weight_of(checks, False, method)
            )
            assert found == codes.brute_force(matrix, generator)


@pytest.mark.parametrize(
    ("matrix", "generator", "weight"),
    [
        (np.eye(5), False, None),
        (["000"], True, None),
        (["101", "001"], False, 1),
        (["1011", "0111"], False, 2),
        (np.zeros((2, 4)), False, 1),
        (np.zeros((0, 4)), False, 1),
        (["1111"], False, 2),
        (["1"], True, 1),
        (["110", "011", "101"], True, 2),
        (["111", "000"], True, 3),
    ],
)
def test_degenerate_matrices(matrix, generator, weight):
    for method in set(METHODS) - ({"clusters"} if generator else set()):
        assert weight_of(matrix, generator, method) == weight


@pytest.mark.parametrize("length", [63, 64, 65, 129, 300])
def test_repetition_codes(length):
    assert weight_of(np.ones((1, length)), generator=True) == length
    assert weight_of(np.eye(length - 1, length) + np.eye(length - 1, length, 1)) == length


@pytest.mark.parametrize(
    ("matrix", "weight"),
    [
        (codes.quadratic_residue(23), 8),
        (codes.quadratic_residue(47), 12),
        (codes.quadratic_residue(71), 12),
        (codes.bch(6, 5), 11),
        (codes.bch(7, 3), 7),
        (codes.reed_muller(4, 7), 8),
        (codes.reed_muller(3, 7), 16),
        (codes.reed_muller(1, 8), 128),
        (codes.tanner(), 20),
    ],
)
def test_published_distances(matrix, weight):
    answer = null_weight(matrix, jobs=2)
    assert (answer.status, answer.lower, len(answer.witness)) == ("optimal", weight, weight)
    assert is_null(matrix, answer.witness)


def test_methods_agree_past_the_reach_of_brute_force(blind):
    random = np.random.default_rng(2)
    for matrix in [codes.ldpc(90, random), codes.ldpc(140, random), codes.bch(5, 2)]:
        assert len({weight_of(matrix, method=method) for method in METHODS[1:4]}) == 1


@pytest.mark.parametrize("matrix", [codes.bch(6, 3), codes.quadratic_residue(31), codes.tanner()])
def test_shifts_are_found_and_lost_in_a_shuffle(matrix):
    assert Space.of(matrix).shift is not None
    shuffled = np.random.default_rng(0).permutation(matrix, axis=1)
    assert Space.of(shuffled).shift is None


@pytest.mark.parametrize(("length", "dimension", "weight"), [(150, 50, 18), (700, 600, 4)])
def test_the_walk_finds_a_planted_vector(length, dimension, weight):
    random = np.random.default_rng(3)
    matrix = codes.dense(length, dimension, random)
    planted = random.choice(length, weight, replace=False)
    matrix[:, planted[0]] = matrix[:, planted[1:]].sum(axis=1) % 2
    work, found = Work(), None
    with work.turn(1e10):
        found = Hunter(Space.of(matrix)).lighter(weight + 1, work)
    assert found == sorted(planted)


def test_forms_of_input():
    matrix = codes.bch(4, 2)
    forms = [matrix.tolist(), matrix == 1, scipy.sparse.csr_array(matrix), to_strings(matrix)]
    assert [weight_of(form) for form in forms] == [5] * 4
    assert weight_of(np.array([1, 1, 1]), generator=True) == 3


def test_another_field_is_refused():
    galois = pytest.importorskip("galois")
    with pytest.raises(InputError, match="GF"):
        null_weight(galois.GF(3)([[1, 1, 0], [0, 1, 1]]))


def test_the_certificate_does_not_depend_on_the_cores(blind):
    random = np.random.default_rng(7)
    for matrix in [codes.dense(130, 65, random), codes.ldpc(280, random)]:
        assert len({null_weight(matrix, jobs=jobs).certificate.text for jobs in (1, 2)}) == 1


@pytest.mark.parametrize(
    ("matrix", "options", "message"),
    [
        ([[0, 1], [1, 2]], {}, "row 1: entry 1 must be 0 or 1, not 2"),
        (np.array([[-1, 1]]), {}, "row 0: entry 0 must be 0 or 1, not -1"),
        ([[0, 1], [1]], {}, "row 1 must be 2 bits"),
        ([[1, 1]], {"method": "best"}, "method must be one of"),
        ([[1, 1]], {"at_least": 0}, "at_least must be at least 1"),
        ([[1, 1]], {"generator": True, "method": "clusters"}, "matrix of checks"),
    ],
)
def test_bad_input(matrix, options, message):
    with pytest.raises(InputError, match=message):
        null_weight(matrix, **options)


@pytest.mark.parametrize("method", ["auto", "sat"])
def test_at_least_stops_early_on_either_side(method):
    matrix = codes.bch(5, 3)
    proved = null_weight(matrix, method=method, at_least=4)
    assert (proved.status, proved.lower) == ("unknown", 4)
    refuted = null_weight(matrix, method=method, at_least=99)
    assert refuted.lower == 1 and is_null(matrix, refuted.witness)


def test_a_method_past_its_limits_gives_up(monkeypatch):
    monkeypatch.setattr("anova_verify.search.portfolio.PATIENCE", 0)
    monkeypatch.setattr("anova_verify.checker.replay.column_sums.MAX_KEPT", 100)
    answer = null_weight(codes.quadratic_residue(47), method="column-sums")
    assert (answer.status, answer.lower, answer.upper) == ("unknown", 8, 12)
    assert "past the limits" in answer.reason


def test_a_stopped_run_keeps_a_certified_interval_and_resumes(tmp_path, monkeypatch):
    def stop_soon(note=""):
        if note == "sums of 7 rows":
            raise OutOfTime("the time limit was reached")

    matrix = codes.dense(136, 68, np.random.default_rng(4))
    with monkeypatch.context() as patch:
        patch.setattr("anova_verify.search.ledger.tick", stop_soon)
        patch.setattr(search, "FIRST_STAGE", 1e6)
        stopped = null_weight(matrix, out=tmp_path, jobs=1)
    checked = check_text(stopped.certificate.text)
    assert (checked.status, checked.lower, checked.upper) == (
        "unknown",
        stopped.lower,
        stopped.upper,
    )
    resumed = null_weight(matrix, out=tmp_path)
    assert 1 < stopped.lower < resumed.lower == resumed.upper <= stopped.upper


def test_a_time_limit_on_a_hopeless_code():
    matrix = codes.dense(400, 200, np.random.default_rng(5))
    answer = null_weight(matrix, time_limit=0.5)
    assert (answer.status, answer.reason) == ("unknown", "the time limit was reached")
    assert check_text(answer.certificate.text).upper == answer.upper


def test_a_sub_question_gets_its_proofs(blind):
    for matrix, generator in codes.small_cases(60, seed=6):
        weight = codes.brute_force(matrix, generator) or np.inf
        question = NullWeight(matrix.shape[1], to_strings(matrix), generator)
        assert checked_proofs(question, search.search, Work()).lower == weight


def test_light_vectors_are_many_and_null():
    matrix = codes.quadratic_residue(23)
    found = light_vectors(matrix, below=9)
    assert len(set(found)) > 100
    assert all(len(support) == 8 and is_null(matrix, support) for support in found)
    assert light_vectors(np.eye(3, dtype=np.uint8), below=9) == []


def test_a_run_stopped_before_the_elimination_still_has_a_certificate():
    answer = null_weight(np.tri(200, 400), time_limit=0)
    assert (check_text(answer.certificate.text).lower, answer.status) == (1, "unknown")
