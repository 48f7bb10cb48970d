import pytest

import anova_verify as av
from anova_verify.checker.core.encodings.function import encode, lighter_than
from anova_verify.model.questions import BallWeight
from tests.support import functions
from tests.support.certificates import document, rejected
from tests.support.cnf import satisfiable


@pytest.mark.parametrize("method", ["auto", "sat"])
@pytest.mark.parametrize(("d", "ball"), [(d, k) for d in (1, 2, 3) for k in range(d + 2)])
def test_agrees_with_brute_force(d, ball, method):
    answer, weight = av.ball_weight(d, ball, method), functions.ball_weight(d, ball)
    assert (answer.lower, answer.upper) == (weight, weight)
    assert answer.status == ("optimal" if weight else "impossible")
    if weight:
        points = [p for p in functions.subsets(range(d)) if d - len(p) <= ball]
        assert len(set(answer.witness)) == weight
        assert not any(functions.covers(point, answer.witness) for point in points)


@pytest.mark.parametrize("ball", range(5))
def test_the_encoding_on_both_sides_of_the_threshold(ball):
    question, weight = BallWeight(5, ball), 2 ** (ball + 1)
    assert not satisfiable(encode(lighter_than(question, weight)).formula)
    assert satisfiable(encode(lighter_than(question, weight + 1)).formula)


def test_ten_variables_by_sat(cli):
    (row,) = cli("null-weight", "-d", 10, "--ball", 4, "--method", "sat", "--json").json
    assert (row["status"], row["lower"], row["upper"]) == ("optimal", 32, 32)
    assert "reed-muller" not in av.check(row["certificate"]).rules


def test_any_size_is_answered_or_refused():
    assert av.ball_weight(1000, 500).lower == 2**501
    with pytest.raises(av.InputError, match="1,000, and the limit is 14"):
        av.ball_weight(1000, 2, method="sat")


def test_false_bounds_are_rejected():
    data = document(av.ball_weight(3, 1))
    data["evidence"]["upper"]["zeros"] = 1
    rejected(data, "lies in the ball")
    data["evidence"]["upper"]["zeros"] = 4
    rejected(data, "from 0 to 3")
    data = document(av.ball_weight(3, 1, method="sat"))
    data["evidence"]["lower"]["bound"] = 5
    rejected(data, "step")
