"""`all-pairs` finds two close members exactly when there are any, compiled or not."""

import math
import random
from itertools import combinations

import pytest

from anova_verify.algebra.table import Table
from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session
from anova_verify.checker.replay import compiled, pairs
from anova_verify.model.errors import Rejected
from anova_verify.model.family import Family
from anova_verify.model.questions import Identifies, TableIdentifies
from tests.support.one_shot import answers_at
from tests.support.rules import Use


@pytest.mark.parametrize("interpreted", [math.inf, -1])
@pytest.mark.parametrize("block", [1, 2**22])
@pytest.mark.parametrize("count", [20, 63, 64, 65, 200])
def test_the_least_distance_is_the_threshold(monkeypatch, interpreted, block, count):
    monkeypatch.setattr(compiled, "INTERPRETED_STEPS", interpreted)
    monkeypatch.setattr(pairs, "BLOCK_WORDS", block)
    family, choices = Family(4, degree=2, sparsity=2), random.Random(count)
    points = [format(mask % 16, "04b") for mask in choices.sample(range(2 * count), count)]
    answers = answers_at(family, points)
    least = min((a ^ b).bit_count() for a, b in combinations(answers, 2))
    errors, proof = (least + 1) // 2, Field({"rule": "all-pairs"})
    if errors:
        Session().proved(Identifies(family, tuple(points), errors - 1), proof)
    with pytest.raises(Rejected, match=f"differ on at most {2 * errors} queries") as rejection:
        Session().proved(Identifies(family, tuple(points), errors), proof)
    first, second = rejection.value.counterexample
    assert 0 <= first < second and (answers[first] ^ answers[second]).bit_count() <= 2 * errors


@pytest.mark.parametrize("later", range(1, 20))
def test_the_one_close_pair_is_found_in_any_block(monkeypatch, later):
    """Two wrong answers need five differences, and one pair has four."""
    monkeypatch.setattr(pairs, "BLOCK_WORDS", 0)
    rows = [[member] * 5 for member in range(20)]
    use = Use(TableIdentifies(Table(rows), range(5), 2), "proved", "all-pairs")
    assert use.accepts()
    rows[later][4] = 0
    use.refuses(rf"\(0, {later}\)", on=TableIdentifies(Table(rows), range(5), 2))
