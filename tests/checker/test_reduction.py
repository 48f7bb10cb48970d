"""The two reductions, against brute force on every pair of a grid of tiny questions."""

import json
from functools import cache
from itertools import product

import pytest

import anova_verify as av
from anova_verify.checker.core.rules.reduction import gap
from anova_verify.model.questions import MinQueries
from tests.support import tables
from tests.support.adaptive import all_points, minimax
from tests.support.certificates import accepted, document, rejected, stating
from tests.support.one_shot import least_set
from tests.support.samples_one_shot import by_formula


@cache
def truth(question):
    if question.repeats:
        rows = tables.rows_of(question.family, question.allowed)
        return tables.truth(rows, question.adaptive, question.errors, True)
    return minimax(question.family, question.allowed) if question.adaptive else least_set(question)


def grid():
    families = [
        av.Family(d, degree=k, sparsity=s) for d, k, s in product((1, 2, 3), (0, 1, 2), (0, 1, 2))
    ]
    families += [av.Family(3, sparsity=1, monomials=m) for m in ([(0,), (2,)], [(0,), (0, 1)], [])]
    for family in families:
        for allowed in None, all_points(family.d)[1:], all_points(family.d)[::2]:
            for adaptive, errors in (True, 0), (False, 0), (False, 1):
                yield MinQueries(family, adaptive, allowed, errors)
            if family.d < 3 and family.size < 6:
                yield from (MinQueries(family, mode, allowed, 1, True) for mode in (False, True))


def test_an_easier_question_never_needs_more_than_its_gap_allows():
    tight = set()
    for easier, harder in product(list(grid()), repeat=2):
        if (saved := gap(easier, harder)) is not None:
            assert truth(easier) + saved <= truth(harder), (easier, harder)
            if truth(easier) + saved == truth(harder) < 99:
                tight.add((saved, easier.adaptive, harder.adaptive))
    modes = (False, False), (True, False)
    assert tight == {(0, True, True), *((saved, *mode) for saved in (0, 2) for mode in modes)}


def asked(d=4, degree=2, sparsity=1, **fields):
    return MinQueries(av.Family(d, degree=degree, sparsity=sparsity), **fields)


def passed_to(question, side, bound):
    source = document(av.min_queries(asked().family))
    rule = "easier-question" if side == "lower" else "harder-question"
    proof = {"rule": rule, "question": source["question"], "proof": source["evidence"][side]}
    answer = {"status": "unknown", "lower": 0, "upper": None, side: bound}
    return stating(question, answer, **{side: proof})


@pytest.mark.parametrize(
    ("harder", "bound"),
    [(asked(d=5), 4), (asked(degree=3), 4), (asked(sparsity=2), 4), (asked(errors=1), 6)],
)
def test_a_lower_bound_passes_up_and_an_upper_one_does_not(harder, bound):
    assert accepted(passed_to(harder, "lower", bound)).lower == bound
    rejected(passed_to(harder, "lower", bound + 1), "the evidence proves")
    rejected(passed_to(harder, "upper", 4), "need not be harder")


@pytest.mark.parametrize("easier", [asked(d=3), asked(degree=1), asked(adaptive=True)])
def test_an_upper_bound_passes_down_and_a_lower_one_does_not(easier):
    assert accepted(passed_to(easier, "upper", 4)).upper == 4
    rejected(passed_to(easier, "lower", 4), "need not be easier")


def test_the_other_question_is_about_queries():
    data = passed_to(asked(d=5), "lower", 4)
    data["evidence"]["lower"]["question"] = json.loads(av.ball_weight(3, 1).question.text)
    rejected(data, "of the kind min-queries")


@pytest.mark.parametrize("adaptive", [False, True])
def test_any_plan_survives_wrong_answers_if_it_may_be_repeated(adaptive):
    family = av.Family(40, degree=3, sparsity=3)
    question = MinQueries(family, adaptive, errors=2, repeats=True)
    answer = by_formula(question)
    assert answer.upper == 5 * by_formula(MinQueries(family)).upper == len(answer.witness)
    data = document(answer)
    data["question"] |= {"adaptive": False, "repeats": None}
    rejected(data, "allows repeats")
