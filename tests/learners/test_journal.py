"""No answer is lost, and none is paid for twice."""

import pickle
import threading
from collections import Counter

import numpy as np
import pytest

from anova_verify import Family, InputError, NoFitError, Polynomial, learn
from anova_verify.learners import journal as journals
from anova_verify.learners.oracle import Counted, Kind, _Pace

FAMILY = Family(12, degree=2)
F = Polynomial(12, [(), (3,), (1, 11)])
REALS = Kind("finite numbers", np.float64, np.copy, lambda reply, _: np.array(reply, float))


class Lab:
    """Computes F, counts what it answered, and fails once it is asked more than `lasts` points."""

    def __init__(self, lasts=10**9):
        self.lasts, self.asked = lasts, []

    def __call__(self, points):
        if len(self.asked) + len(points) > self.lasts:
            raise ConnectionError("the line is down")
        self.asked += map(tuple, points.tolist())
        return F(points)


def everything():
    learn(lab := Lab(), FAMILY)
    return Counter(lab.asked)


@pytest.mark.parametrize("workers", [1, 3])
@pytest.mark.parametrize("route", ["file", "exception", "saved"])
def test_a_second_call_asks_only_the_rest(tmp_path, route, workers):
    path, first, second = tmp_path / "answers.csv", Lab(50), Lab()
    with pytest.raises(ConnectionError) as caught:
        learn(first, FAMILY, journal=path if route == "file" else None, workers=workers)
    error = pickle.loads(pickle.dumps(caught.value))
    assert "".join(map(str, error.point)) in error.__notes__[0]
    if route != "file":
        assert sorted(map(tuple, error.answers.points.tolist())) == sorted(first.asked)
        assert (error.answers.values == F(error.answers.points)).all()
    if route == "saved":
        error.answers.save(path)
        error.answers.save(path)
        assert len(path.read_text().splitlines()) == 3 + len(first.asked)
    journal = error.answers if route == "exception" else path
    assert learn(second, FAMILY, journal=journal, batch_size=7) == F
    assert first.asked and Counter(first.asked + second.asked) == everything()


@pytest.mark.parametrize("bad", [np.nan, None, 2, "?"])
def test_one_bad_answer_is_named_and_the_rest_of_its_batch_is_kept(bad):
    def oracle(points):
        return [bad if x[4] and x[5] else int(F(x[None])[0]) for x in points]

    with pytest.raises(InputError, match=f"gave {bad!r} at 000011000000".replace("?", r"\?")) as e:
        learn(oracle, FAMILY, batch_size=100)
    assert len(e.value.answers) == 78
    assert learn(lab := Lab(), FAMILY, journal=e.value.answers, extra=0) == F
    assert lab.asked == [tuple(e.value.point)]


def test_an_interrupt_and_a_misfit_carry_the_answers_too():
    def impatient(points):
        if points.sum(axis=1).max() == 2:
            raise KeyboardInterrupt
        return F(points)

    with pytest.raises(KeyboardInterrupt) as caught:
        learn(impatient, FAMILY, batch_size=1)
    assert len(caught.value.answers) == 13
    with pytest.raises(NoFitError) as caught:
        learn(F, Family(12, degree=1))
    assert len(caught.value.answers) == 13 + 256


def test_a_journal_cut_at_any_byte_resumes(tmp_path):
    path, family, f = tmp_path / "j.csv", Family(3, degree=1), Polynomial(3, [(1,)])
    learn(f, family, journal=path, extra=0)
    whole = path.read_bytes()
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        assert learn(f, family, journal=path, extra=0) == f
        assert path.read_bytes() == whole


FORMAT_1 = """# anova-verify journal 1
# {"learner": "learn", "d": 2, "degree": 1}
x0,x1,answer
0,1,0
0,0,1
1,0,1
"""


@pytest.mark.parametrize("text", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n") + "\r\n"])
def test_format_1_opens_for_ever(tmp_path, text):
    (path := tmp_path / "j.csv").write_bytes(text.encode())
    assert learn(Lab(0), Family(2, degree=1), journal=path, extra=0) == Polynomial(2, [(), (1,)])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"degree": 1', '"degree": 2', "another question: degree was 2, and is 1"),
        ('"d": 2', '"d": 2, "errors": 1', "errors was 1, and is unset"),
        ("journal 1", "journal 2", "format '2'"),
        ("# anova", "my notes", "not a journal"),
        ("{", "", "line 2"),
        ("x1,", "", "line 3"),
        ("0,0,1", "0,1", "line 5"),
        ("0,0,1", "0,0,nan", "line 5"),
        ("0,0,1", "0,n/a,1", "line 5"),
        ("0,0,1", ",0,1", "line 5"),
        ("0,0,1", "0,0,7", "answer at 00 must be 0 or 1, not 7"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, old, new, message):
    (path := tmp_path / "j.csv").write_text(text := FORMAT_1.replace(old, new))
    with pytest.raises(InputError, match=message):
        learn(Lab(0), Family(2, degree=1), journal=path)
    assert path.read_text() == text


def test_a_journal_serves_one_run_at_a_time(tmp_path):
    path = tmp_path / "j.csv"
    with pytest.raises(InputError, match="in use by another run"):
        learn(lambda _: learn(F, FAMILY, journal=path), FAMILY, journal=path)
    with pytest.raises(InputError, match="cannot use"):
        learn(F, FAMILY, journal=tmp_path)


@pytest.mark.parametrize("on_disk", [False, True])
def test_real_answers_come_back_exactly_and_a_repeat_gets_its_own(tmp_path, on_disk):
    random = np.random.default_rng(0)
    points = np.tile(random.normal(size=(5, 3)) * [1e-300, 1, 1e300], (2, 1))
    journal = tmp_path / "j.csv" if on_disk else journals.Answers({"d": 3})
    with Counted(lambda x: random.normal(size=len(x)), {"d": 3}, REALS, journal=journal) as oracle:
        answers = oracle(points)
    with Counted(Lab(0), {"d": 3}, REALS, journal=journal) as oracle:
        assert oracle(points).tolist() == answers.tolist()
    assert oracle.resumed == len(set(answers)) == 10


def test_workers_ask_at_the_same_time():
    together = threading.Barrier(4, timeout=30)

    def oracle(points):
        together.wait()
        return points[:, 0]

    assert learn(oracle, Family(7, degree=1), extra=0, workers=4, batch_size=1).sparsity == 1


@pytest.mark.parametrize(
    ("start", "each", "low", "high"),
    [(0, 60, 1, 1), (0, 0.01, 50, 100), (3600, 1, 1000, 8000), (0, 1e-6, 10**5, 10**6)],
)
def test_batches_suit_the_oracle(start, each, low, high):
    pace = _Pace(1)
    for _ in range(30):
        pace.took(pace.size, start + each * pace.size)
    assert low <= pace.size <= high
