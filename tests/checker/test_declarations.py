"""What a rule declares: its basis, its theorem, and the fields of the question that it handles."""

import hashlib
import json
from dataclasses import field, fields, make_dataclass
from pathlib import Path

import pytest

import anova_verify as av
from anova_verify.checker.catalogue import RULES
from anova_verify.checker.core.certificate import read_question
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.registry import rule
from anova_verify.checker.core.session import Session
from anova_verify.checker.verify import check_text
from anova_verify.model.questions import BallWeight, MinQueries, NoFunction
from tests.support.fuzz import samples

RELEASED = Path(__file__).parents[1] / "released" / "format-1"


@pytest.fixture(scope="module")
def uses():
    """For each rule, a question and a proof that it accepts."""
    found = {}

    class Recording(Session):
        def apply(self, question, side, proof):
            found[question.kind, side, proof["rule"].text()] = question, side, proof
            return super().apply(question, side, proof)

    for sample in samples():
        check_text(json.dumps(sample), Recording())
    return found


def copy_as(kind, record, **changes):
    copy = object.__new__(kind)
    vars(copy).update({item.name: getattr(record, item.name) for item in fields(record)} | changes)
    return copy


def with_new_field(record, value):
    """The same record in a later release, which has one more field."""
    novel = [("novel", int, field(default=0))]
    later = make_dataclass("Later", novel, bases=(type(record),), frozen=True)
    return copy_as(later, record, novel=value)


@pytest.mark.parametrize("key", RULES, ids=".".join)
def test_every_rule_refuses_a_field_that_it_does_not_know(uses, key):
    question, side, proof = uses[key]
    expected = Session().apply(question, side, proof).bound
    assert Session().apply(with_new_field(question, 0), side, proof).bound == expected
    later = [with_new_field(question, 1)]
    if family := getattr(question, "family", None):
        later.append(copy_as(type(question), question, family=with_new_field(family, 1)))
    for changed in later:
        with pytest.raises(av.Rejected, match="does not handle `novel`"):
            Session().apply(changed, side, proof)


def test_a_new_field_inside_a_listed_record_is_refused():
    question = NoFunction(1, all_of=(av.Parity(0), av.Parity(0)))
    proof = Field({"rule": "function", "terms": []})
    assert Session().apply(question, "refuted", proof).bound is None
    parities = (av.Parity(0), with_new_field(av.Parity(0), 1))
    with pytest.raises(av.Rejected, match="does not handle `novel`"):
        Session().apply(copy_as(NoFunction, question, all_of=parities), "refuted", proof)


def test_each_rule_lives_with_its_basis():
    homes = {"proof": "core", "theorem": "theorems", "replay": "replay"}
    for entry in RULES.values():
        assert entry.check.__module__.split(".")[2] == homes[entry.basis], entry.name


def test_a_rule_cannot_be_replaced():
    with pytest.raises(RuntimeError, match="two rules"):
        rule(BallWeight, "upper", "indicator", basis="proof")(lambda *_: 0)


@pytest.mark.parametrize(
    ("name", "basis", "theorems"),
    [
        ("ball-weight.lower.no-lighter", {"lower": "proof"}, ()),
        ("identifies.refuted.two-members", {"refuted": "proof"}, ()),
        ("identifies.proved.contains-ball", {"proved": "theorem"}, ("lemma-2", "lemma-4")),
        ("null-weight.lower.clusters", {"lower": "replay", "upper": "proof"}, ()),
    ],
)
def test_the_basis_of_a_side_is_the_weakest_among_its_rules(name, basis, theorems):
    statement = av.check(RELEASED / f"{name}.json")
    assert (statement.basis, statement.theorems) == (basis, theorems)


def test_a_statement_about_listed_data_carries_the_digest_of_its_question():
    text = '{"kind":"odd-cover","d":3,"sets":[[0],[1,2]]}'
    typed = '{"sets": [[2, 1], [0]], "d": 3, "kind": "odd-cover"}'
    digest = hashlib.sha256(text.encode()).hexdigest()
    assert read_question(Field.parse(typed)).digest == digest
    answer = av.odd_cover([(0,), (1, 2)], d=3)
    assert answer.digest == digest
    assert str(answer).endswith(f" is 2. Digest: {digest}.")
    assert "Digest" not in str(av.ball_weight(3, 1))


def test_a_question_declares_listed_data_exactly_if_its_wording_speaks_of_some(uses):
    questions = [question for question, _, _ in uses.values()]
    questions += [NoFunction(1, **{key: ("0",)}) for key in ("zeros", "ones")]
    questions += [NoFunction(1, **{key: (av.Parity(0),)}) for key in ("all_of", "any_of")]
    questions += [NoFunction(1, degree=(0, 1)), MinQueries(av.Family(1), allowed=())]
    questions += [MinQueries(av.Family(1, monomials=[]))]
    for question in questions:
        assert question.lists_data == (" listed " in str(question)), question


def test_a_new_field_with_a_factory_is_refused():
    novel = [("novel", list, field(default_factory=list))]
    later = make_dataclass("Later", novel, bases=(BallWeight,), frozen=True)
    with pytest.raises(av.Rejected, match="does not handle `novel`"):
        Session().apply(later(2, 1), "lower", Field({"rule": "reed-muller"}))
