"""What a search may do with its context, and how the portfolio counts turns."""

import math
from dataclasses import replace

import pytest

from anova_verify.checker.core.registry import RULES
from anova_verify.model.codes import NullWeight
from anova_verify.model.errors import GaveUp, LimitError, OutOfBudget, OutOfTime, SolverError
from anova_verify.model.questions import BallWeight, WorstOddCover
from anova_verify.runtime.run import running
from anova_verify.search import ball
from anova_verify.search.context import checked_proofs
from anova_verify.search.portfolio import PATIENCE, Method, take_turns
from anova_verify.search.work import Work

BALL = BallWeight(4, 1)
TWO_PAIRS = NullWeight(4, ("1100", "0011"))


def indicator(context, zeros):
    return context.submit("upper", {"rule": "indicator", "zeros": zeros}, 2**zeros)


@pytest.fixture
def checks(monkeypatch):
    """The questions to which the rule reed-muller has been applied."""
    key, seen = (BallWeight.kind, "lower", "reed-muller"), []
    rule = RULES[key]

    def check(session, question, proof):
        seen.append(question)
        return rule.check(session, question, proof)

    monkeypatch.setitem(RULES, key, replace(rule, check=check))
    return seen


def test_a_search_ends_with_the_proof_that_settles_its_question():
    def search(question, context):
        ball.search(question, context)
        pytest.fail("the search went on")

    found = checked_proofs(BALL, search, Work())
    assert (found.lower, found.upper) == (4, 4)


@pytest.mark.parametrize(("target", "bounds"), [(9, (0, 8)), (8, (4, 8)), (4, (4, 8))])
def test_a_target_ends_the_search_from_either_side(target, bounds):
    def search(question, context):
        indicator(context, 3)
        context.submit("lower", {"rule": "reed-muller"}, 4)
        raise GaveUp(f"{context.lower} to {context.upper}")

    if bounds[0] < target <= bounds[1]:
        with pytest.raises(GaveUp, match="4 to 8"):
            checked_proofs(BALL, search, Work(), target)
    else:
        found = checked_proofs(BALL, search, Work(), target)
        assert (found.lower, found.upper) == bounds


def test_a_sub_question_left_open_is_no_answer():
    with pytest.raises(GaveUp, match="open"):
        checked_proofs(BALL, lambda question, context: indicator(context, 3), Work())


def test_a_false_conjecture_is_given_its_counterexample():
    def search(question, context):
        support = context.submit("lower", {"rule": "column-sums", "weight": 4}, 4)
        assert context.lower == 0
        context.submit("upper", {"rule": "null-vector", "support": list(support)}, len(support))
        context.submit("lower", {"rule": "column-sums", "weight": 2}, 2)

    assert checked_proofs(TWO_PAIRS, search, Work()).statement.status == "optimal"


@pytest.mark.parametrize(("zeros", "bound"), [(1, 2), (3, 4)])
def test_any_other_rejection_is_a_fault(zeros, bound):
    def search(question, context):
        context.submit("upper", {"rule": "indicator", "zeros": zeros}, bound)

    with pytest.raises(SolverError):
        checked_proofs(BALL, search, Work())


def covered(asked, ball_in_proof, change=lambda proof: None):
    def search(question, context):
        weight = context.ask(asked, ball.search).evidence["lower"]
        change(weight)
        proof = {"rule": "covered-in-ball", "ball": ball_in_proof, "weight": weight}
        context.submit("lower", proof, 4 - ball_in_proof)

    return checked_proofs(WorstOddCover(4, 3), search, Work(), target=4 - ball_in_proof)


def test_a_sub_proof_is_checked_once_and_its_rules_are_still_named(checks):
    statement = covered(BALL, 1).statement
    assert checks == [BALL]
    assert statement.rules == ("covered-in-ball", "reed-muller")
    assert statement.basis == {"lower": "theorem"}


def test_a_sub_proof_vouches_for_no_other_question_or_text(checks):
    with pytest.raises(SolverError):
        covered(BALL, 0)
    assert checks == [BALL, BallWeight(4, 0)]
    with pytest.raises(SolverError, match="no rule"):
        covered(BALL, 1, lambda proof: proof.update(rule="trust-me"))


def test_turns_grow_and_follow_the_shares():
    work, turns = Work(), []

    def method(name, needs):
        turns.append((name, work.left))
        work.spend(needs)

    methods = [Method(lambda: method("a", 30), share=1), Method(lambda: method("b", 9), share=4)]
    assert take_turns(work, methods, first=8, growth=2) is None
    assert turns == [("a", 2), ("b", 8), ("a", 4), ("b", 16), ("a", 32)]
    assert work.spent == 2 + 8 + 4 + 9 + 30


def test_an_outer_turn_ends_an_inner_portfolio():
    work, ends = Work(), []

    def inner():
        take_turns(work, [Method(lambda: work.spend(math.inf))], first=1, growth=2)

    with work.turn(100):
        with pytest.raises(OutOfBudget):
            inner()
        ends.append(work.left)
    assert (ends, work.spent, work.left) == ([0], 100, math.inf)


def test_a_method_at_its_own_limit_drops_out_and_the_clock_stops_all():
    def too_large():
        raise LimitError("too many")

    done = []
    methods = [
        Method(lambda: done.append("late"), ready=lambda: done),
        Method(too_large),
        Method(lambda: done.append("early")),
        Method(pytest.fail, ready=lambda: False),
    ]
    assert take_turns(Work(), methods) == "too many" and done == ["early", "late"]
    with running(time_limit=0), pytest.raises(OutOfTime):
        take_turns(Work(), [Method(pytest.fail)])


def test_a_costly_method_waits_for_its_work_or_for_the_others_to_end():
    work, started = Work(), []
    late = [Method(lambda: started.append(work.spent), after=after) for after in (10, 10**9)]
    take_turns(work, [Method(lambda: work.spend(50)), *late], first=8, growth=2)
    assert started == [8 + 16 + 32, 8 + 16 + 32 + 50]


def test_heuristics_alone_do_not_run_for_ever():
    work = Work()
    take_turns(work, [Method(lambda: work.spend(math.inf), exact=False)])
    assert PATIENCE < work.spent < 10 * PATIENCE
