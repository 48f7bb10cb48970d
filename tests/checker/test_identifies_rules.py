import json
from random import Random

import numpy as np
import pytest
from pysat.solvers import Solver

from anova_verify.checker.core.encodings.identifies import light_difference
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session, silent
from anova_verify.checker.verify import check_text
from anova_verify.model.errors import Rejected
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies
from tests.support.queries import brute_identifies, random_family, random_points
from tests.support.samples_identifies import BALL, CUBE, by_rule


@pytest.fixture(scope="module")
def samples():
    return by_rule()


@pytest.mark.parametrize(
    ("rule", "changes", "reason"),
    [
        ("two-members", {"points": BALL}, "differ on 1 queries"),
        ("two-members", {"first": [[0]], "second": [[0]]}, "the same one twice"),
        ("two-members", {"first": [[0, 1], [0, 1, 2]], "second": []}, "members of the family"),
        ("two-members", {"degree": 2}, "members of the family"),
        ("contains-ball", {"points": [*BALL[:3], BALL[2]]}, "4 points, and 3 are reliable"),
        ("contains-ball", {"points": BALL * 2, "errors": 1}, "0 are reliable"),
        ("contains-ball", {"sparsity": 2}, "weight above 4, found 4"),
        ("term-points", {"points": [*BALL[:3], BALL[2], "000"]}, "3 of 4 monomials"),
        ("term-points", {"points": BALL * 2, "errors": 1}, "0 of 4 monomials"),
        ("term-points", {"degree": 2}, "4 of 7 monomials"),
        ("term-points", {"degree": None, "monomials": [[]]}, "bit: this must be from 1"),
        ("null-weight", {"points": ["110", "101"]}, "not listed"),
        ("null-weight", {"points": ["110", "101", "011"] * 2, "errors": 1}, "not often enough"),
        ("null-weight", {"sparsity": 2}, "weight above 4"),
        ("answer-distance", {"errors": 2}, "distance above 4"),
        ("answer-distance", {"degree": 2}, "number of words is not 0"),
        ("all-pairs", {"points": CUBE[2:]}, "differ on at most 2"),
        ("difference-lrat", {"points": [CUBE[2], *CUBE[2:]]}, "step|clause|conflict"),
    ],
)
def test_a_false_statement_is_rejected_beside_its_twin(samples, rule, changes, reason):
    text = samples[rule].certificate.text
    assert rule in check_text(text).rules
    certificate = json.loads(text)
    question, (proof,) = certificate["question"], certificate["evidence"].values()
    for key, changed in changes.items():
        in_family = key in ("degree", "sparsity", "monomials")
        holder = (
            question["family"] if in_family else proof if key in ("first", "second") else question
        )
        holder[key] = changed
    with pytest.raises(Rejected, match=reason):
        check_text(json.dumps(certificate))


@pytest.mark.parametrize(
    ("family", "count", "proof", "reason"),
    [
        ({"d": 19}, 0, {"rule": "difference-lrat"}, "monomials in a formula: 524,288"),
        ({"d": 21}, 0, {"rule": "null-weight", "points": []}, "monomials in the evaluation"),
        ({"d": 20, "sparsity": 1}, 0, {"rule": "all-pairs"}, "members to compare"),
        ({"d": 16, "sparsity": 1}, 2**15, {"rule": "all-pairs"}, "bytes in the members"),
        ({"d": 12}, 2**11, {"rule": "difference-lrat"}, "entries in the formula"),
    ],
)
def test_a_question_past_a_limit_is_refused(family, count, proof, reason):
    question = {"kind": "identifies", "family": family, "points": ["1" * family["d"]] * count}
    certificate = {"format": 1, "question": question, "answer": {}, "evidence": {"proved": proof}}
    with pytest.raises(Rejected, match=reason):
        check_text(json.dumps(certificate))


def apply(side, family, points, errors, proof):
    Session().apply(Identifies(family, tuple(points), errors), side, Field(proof))


def test_two_members_may_differ_on_twice_the_errors_and_no_more():
    proof = {"rule": "two-members", "first": [[], [0]], "second": [[]]}
    apply("refuted", Family(1), ["0"] * 5 + ["1"] * 2, 1, proof)
    with pytest.raises(Rejected, match="differ on 3 queries"):
        apply("refuted", Family(1), ["1"] * 3, 1, proof)


def test_the_ball_must_outweigh_a_difference():
    proof = {"rule": "contains-ball", "ball": 1, "weight": {"rule": "reed-muller"}}
    apply("proved", Family(3, sparsity=1), BALL * 3, 1, proof)
    with pytest.raises(Rejected, match="weight above 4"):
        apply("proved", Family(3, sparsity=2), BALL, 0, proof)


def test_term_points_take_a_bit():
    family, points = Family(3, degree=1), ["000", "110", "101", "011"]
    apply("proved", family, BALL, 0, {"rule": "term-points", "bit": 0})
    with pytest.raises(Rejected, match="from 0 to 1"):
        apply("proved", family, points, 0, {"rule": "term-points", "bit": 2})


def test_all_pairs_include_the_first():
    apply("proved", Family(1, degree=0), ["0"] * 3, 1, {"rule": "all-pairs"})
    with pytest.raises(Rejected, match=r"members \(0, 1\)"):
        apply("proved", Family(1, degree=0), ["0"] * 2, 1, {"rule": "all-pairs"})


def test_the_formula_has_a_model_exactly_when_the_points_do_not_identify():
    random = Random(0)
    cases = [(Family(1, degree=0), ["0"] * count, 1) for count in range(4)]
    for _ in range(60):
        family, errors = random_family(random, 70), random.randint(0, 1)
        cases.append((family, random_points(random, family.d, errors), errors))
    for family, points, errors in cases:
        flat = light_difference(Identifies(family, tuple(points), errors), silent)[0].flat()
        clauses = [
            part[:-1].tolist() for part in np.split(flat, np.flatnonzero(flat == 0) + 1)[:-1]
        ]
        with Solver(bootstrap_with=clauses) as solver:
            assert solver.solve() != brute_identifies(family, points, errors)
