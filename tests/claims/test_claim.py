import json
import pickle
from fractions import Fraction

import numpy as np
import pytest

import anova_verify as av
from anova_verify.claims.claim import agree
from anova_verify.claims.grid import UpTo, cases, describe


def run(test, grid, max_d=None, time_limit=None, **fields):
    return av.Claim("mine", "words", test, grid, **fields).run(max_d=max_d, time_limit=time_limit)


def test_the_first_failure_in_grid_order_is_the_counterexample():
    grid = {"d": range(1, 9), "k": lambda d: range(d + 1)}
    outcome = run(lambda d, k: (d * k < 6, {"product": d * k}), grid)
    assert outcome.verdict == "refuted"
    assert outcome.counterexample == {"d": 3, "k": 2, "product": 6}


def test_a_true_claim_exhausts_its_range():
    outcome = run(lambda d, k: np.bool(k <= d), {"d": range(1, 9), "k": lambda d: range(d + 1)})
    assert (outcome.verdict, outcome.range, len(outcome.rows)) == (
        "holds",
        "d = 1..8, k = 0..d",
        44,
    )
    assert outcome.counterexample is None


def test_an_empty_grid_does_not_hold():
    assert run(lambda d: True, {"d": []}).verdict == "unknown"
    assert run(lambda d: True, {"d": UpTo(9, limit=9, start=3)}, max_d=2).verdict == "unknown"


def test_a_generator_serves_every_case_and_every_run():
    claim = av.Claim("mine", "", lambda a, b: True, {"a": [1, 2], "b": (n for n in range(3))})
    assert len(claim.run().rows) == len(claim.run().rows) == 6


@pytest.mark.parametrize(("max_d", "top"), [(None, 4), (2, 2), (5, 5), (1000, 6)])
def test_max_d_moves_the_top_as_far_as_the_limit(max_d, top):
    assert run(lambda d: True, {"d": UpTo(4, limit=6)}, max_d).rows[-1] == {"d": top}


def test_evidence_is_certificate_only_if_there_are_some(tmp_path):
    assert run(lambda d: True, {"d": [1]}).evidence == "exhaustive"
    claim = av.Claim("mine", "", lambda k: av.ball_weight(4, k).lower == 2 << k, {"k": range(3)})
    record = claim.run(out=tmp_path).as_json()
    assert (record["verdict"], record["evidence"]) == ("holds", "certificate")
    assert [av.check(path).lower for path in record["certificates"]] == [2, 4, 8]


@pytest.mark.parametrize(
    "compare",
    [
        lambda answer: answer.upper == 8,
        lambda answer: answer.upper != 8,
        lambda answer: answer.upper <= 8,
        lambda answer: answer.lower <= 8,
    ],
)
def test_an_open_answer_decides_nothing_however_it_is_compared(compare):
    def test(d):
        return compare(av.ball_weight(d, 2, method="sat", time_limit=0))

    outcome = run(test, {"d": [5]})
    assert (outcome.verdict, outcome.range, outcome.fault) == ("unknown", "no case", False)
    assert outcome.reason == "at d = 5: the time limit was reached"


def test_a_limit_leaves_the_range_that_was_reached():
    outcome = run(lambda d: av.ball_weight(d, 0, method="sat").lower == 2, {"d": [2, 3, 99]})
    assert (outcome.verdict, outcome.range) == ("unknown", "d = {2, 3}")
    assert "the limit is" in outcome.reason
    assert run(lambda n: True, {"n": range(10**15)}, time_limit=0.05).verdict == "unknown"


@pytest.mark.parametrize("name", ["reed-muller", "lemma-4"])
@pytest.mark.parametrize(("method", "verdict"), [("auto", "unknown"), ("sat", "holds")])
def test_a_certificate_may_not_rest_on_an_avoided_rule_or_theorem(name, method, verdict):
    def test(d):
        return av.ball_weight(d, 1, method=method).lower == 4

    assert run(test, {"d": [3]}, avoids=[name]).verdict == verdict


def below(d, top=10):
    return d < top


def test_a_verdict_needs_each_twin_refuted():
    near, far = av.Twin("Below 9.", top=9), av.Twin("Below 3.", top=3)
    outcome = run(below, {"d": range(10)}, twins=[near, far])
    assert (outcome.verdict, len(outcome.rows)) == ("holds", 10)
    assert outcome.twins == (("Below 9.", {"d": 9}), ("Below 3.", {"d": 3}))
    outcome = run(below, {"d": range(9)}, twins=[far, near])
    assert (outcome.verdict, outcome.fault) == ("unknown", False)
    assert "“Below 9.” is not refuted: the test passes it" in outcome.reason


def test_a_twin_gets_the_usual_range_and_any_wider_one():
    grid = {"d": UpTo(5, limit=8)}
    assert run(below, grid, max_d=2, twins=[av.Twin("", top=5)]).verdict == "holds"
    assert run(below, grid, twins=[av.Twin("", top=7)]).verdict == "unknown"
    assert run(below, grid, max_d=7, twins=[av.Twin("", top=7)]).verdict == "holds"


def test_a_twin_left_open_is_not_refuted_and_its_answers_are_no_evidence():
    def test(d, k=1, time_limit=None):
        return av.ball_weight(d, k, method="sat", time_limit=time_limit).upper == 4

    assert len(run(test, {"d": [4]}, twins=[av.Twin("", k=2)]).answers) == 1
    outcome = run(test, {"d": [4]}, twins=[av.Twin("", k=2, time_limit=0)])
    assert outcome.verdict == "unknown" and "time limit" in outcome.reason


def test_a_counterexample_stands_whatever_its_twin_does():
    assert run(below, {"d": [10]}, twins=[av.Twin("", top=11)]).verdict == "refuted"


def test_an_outcome_is_not_mistaken_for_its_verdict():
    outcome = run(lambda d: False, {"d": [1]})
    assert outcome == run(lambda d: False, {"d": [1]}) != run(lambda d: True, {"d": [1]})
    with pytest.raises(TypeError, match="verdict"):
        assert outcome != "refuted"


def test_a_disagreement_is_a_fault_and_no_refutation():
    outcome = run(lambda d: agree(solver=d, formula=min(d, 2)) or True, {"d": range(5)})
    assert (outcome.verdict, outcome.fault, outcome.counterexample) == ("unknown", True, None)
    assert outcome.reason == "at d = 3: our own parts disagree: solver = 3, formula = 2"


def test_an_argued_claim_is_still_refuted_by_its_table():
    assert run(lambda d: d < 3, {"d": [1, 2]}, argued=True, proof="So.").verdict == "argued"
    assert run(lambda d: d < 3, {"d": [1, 3]}, argued=True, proof="So.").verdict == "refuted"


def test_an_error_in_the_test_names_its_case():
    with pytest.raises(ZeroDivisionError, match="in the claim mine at d = 0"):
        run(lambda d: 1 / d > 0, {"d": [1, 0]})


@pytest.mark.parametrize(
    ("test", "grid", "fields", "message"),
    [
        (lambda d: None, {"d": [1]}, {}, "must return a bool"),
        (lambda d: 1, {"d": [1]}, {}, "must return a bool"),
        (lambda d: av.ball_weight(d, 0), {"d": [1]}, {}, "must return a bool"),
        (lambda d: (True, {"d": 2}), {"d": [1]}, {}, "which is a parameter"),
        (lambda n: True, {"d": [1]}, {}, "must take d by name"),
        (lambda d: True, {"d": 5}, {}, "values of d must be a list"),
        (lambda d: True, {"d": lambda: 5}, {}, "values of d must be a list"),
        (lambda d: True, [1, 2], {}, "grid must map"),
        (lambda d, k: True, {"k": lambda d: [d], "d": [1]}, {}, "must come before"),
        (lambda d: True, {"d": [1]}, {"evidence": "proof"}, "evidence must be one of"),
        (lambda d: True, {"d": [1]}, {"argued": True}, "needs a proof"),
        (lambda d: True, {"d": [1]}, {"avoids": "ball"}, "avoids must be a list"),
        (lambda d: True, {"d": [1]}, {"avoids": ["reed-muler"]}, "the nearest are reed-muller"),
        (lambda d: True, {"d": [1]}, {"avoids": ["theorem3"]}, "the nearest are theorem-3"),
        (lambda d: True, {"d": [1]}, {"twins": [av.Twin("", top=1)]}, "must take d, top by name"),
        (lambda d: True, {"d": [1]}, {"twins": [av.Twin("", d=1)]}, "parameter of the grid"),
        (lambda d: True, {"d": [1]}, {"twins": ["words"]}, "a list of Twin"),
    ],
)
def test_a_badly_stated_claim_is_refused(test, grid, fields, message):
    with pytest.raises(av.InputError, match=message):
        run(test, grid, **fields)


def test_an_outcome_is_plain_data_and_no_truth_value():
    shown = {"ratio": Fraction(1, 3), "bits": np.arange(2), "bound": float("inf")}
    outcome = pickle.loads(pickle.dumps(run(lambda d: (False, shown), {"d": np.arange(3)})))
    record = json.loads(json.dumps(outcome.as_json(), allow_nan=False))
    assert record["counterexample"] == {"d": 0, "ratio": "1/3", "bits": [0, 1], "bound": "inf"}
    with pytest.raises(TypeError, match="verdict"):
        bool(outcome)


@pytest.mark.parametrize(
    ("grid", "count", "words"),
    [
        ({"d": range(3, 14, 2)}, None, "d = {3, 5, ..., 13}"),
        ({"d": [1, 2, 3], "l": lambda d: range(1, 2**d + 1)}, None, "d = 1..3, l = 1..2^d"),
        ({"d": [1, 2, 4], "name": ["a"]}, None, "d = {1, 2, 4}, name = a"),
        ({"d": range(1, 4), "k": range(5)}, 11, "d = 1..3, selected k in 0..4"),
        ({"d": range(1, 4), "k": lambda d: range(d + 1)}, 7, "d = 1..3, selected k in 0..2"),
        ({"d": [1, 2], "k": lambda d: [Fraction(1, d)]}, None, "d = {1, 2}, selected k"),
    ],
)
def test_the_range_never_covers_a_case_that_was_not_tried(grid, count, words):
    assert describe(list(cases(grid))[:count]) == words
