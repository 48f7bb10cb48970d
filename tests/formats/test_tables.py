import csv

import pytest

import anova_verify as av
from anova_verify.formats.tables import table

FAMILY = av.Family(3, sparsity=2)


def test_one_shot_and_adaptive_answers_both_stay():
    answers = [av.min_queries(FAMILY, adaptive=adaptive) for adaptive in (False, True)]
    assert [line.split()[2::3] for line in table(answers).splitlines()[1:]] == [
        ["7", "one-shot"],
        ["6", "adaptive"],
    ]
    cells = csv.DictReader(table(answers, "csv").splitlines())
    assert [(c["mode"], c["upper"]) for c in cells] == [("one-shot", "7"), ("adaptive", "6")]
    assert "$l = 2$, one-shot queries & 7 [" in table(answers, "latex")
    assert "$l = 2$, adaptive queries & 6 [" in table(answers, "latex")


@pytest.mark.parametrize("form", ["text", "csv", "latex"])
def test_different_questions_never_give_the_same_table(form):
    family = av.Family(2, degree=0)
    answers = [
        av.min_queries(family),
        av.min_queries(family, adaptive=True),
        av.min_queries(family, errors=1),
        av.min_queries(family, allowed=["00", "01"]),
        av.min_queries(family, allowed=["00", "10"]),
        av.min_queries(av.Family(2, monomials=[(0,)])),
        av.min_queries(av.Family(2, monomials=[(1,)])),
    ]
    assert len({table([answer], form) for answer in answers}) == len(answers)
    assert "one-shot" in table(answers[:1], form)


def test_latex_has_a_cell_for_every_answer():
    answers = [av.min_queries(FAMILY)] * 2 + [av.min_queries(av.Family(3))]
    latex = table(answers, "latex").partition("tabular")[2]
    assert latex.count("[") == 3
    assert r"one-shot queries & $l = 2$ & any $l$ \\" in latex
