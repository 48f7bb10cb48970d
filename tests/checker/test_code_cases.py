"""Each step of a classification leaves live just the vectors that docs/rules/codes.md says."""

from functools import reduce
from itertools import combinations
from operator import xor

import numpy as np
import pytest

from anova_verify.checker.core.code_cases import CodeCase, Shape
from anova_verify.model.errors import InputError
from anova_verify.model.no_code import NoCode
from tests.support.rules import limits


def short_sums(case, more):
    """A code has too light a word if `more` further columns add up to one of these."""
    columns, sizes = case.columns.tolist(), range(case.shape.distance - more)
    return {reduce(xor, some, 0) for size in sizes for some in combinations(columns, size)}


def cases(question, random):
    """A chain of cases, from the first until no vector is live."""
    case = CodeCase.first(Shape(question))
    while len(case.live):
        yield case
        case = case.extended(random.choice(case.live))


@pytest.mark.parametrize("question", [NoCode(9, 4, 4), NoCode(9, 4, 4, 4), NoCode(12, 3, 6, 3)])
def test_the_live_vectors_are_those_that_can_join(question):
    outer, random = question.dual_distance or 0, np.random.default_rng(0)
    for case in [*cases(question, random), *cases(question, random)]:
        odd = [v for v in range(1 << case.shape.redundancy) if v.bit_count() % 2]
        is_outer = {v: bool(outer) and v.bit_length() == case.shape.redundancy for v in odd}
        have = sum(is_outer[column] for column in case.columns)
        needed = {True: outer - have, False: question.length - outer - len(case.columns) + have}
        joining = sorted(set(odd) - short_sums(case, 1))
        live = [v for v in joining if is_outer[v] or needed[False] > 0]
        assert case.live.tolist() == live
        for kept in live[:1], live[:2], live[:-1], live[:-4], live[-4:], live[:4]:
            part = CodeCase(case.shape, case.columns, np.array(kept, np.int32), None)
            counts = {side: sum(is_outer[v] == side for v in kept) for side in needed}
            assert part.lacks_vectors == any(counts[side] < needed[side] for side in needed)


@pytest.mark.parametrize("length", [12, 15, 17, 18])
def test_thinning_keeps_the_vectors_that_fit_enough_others(length):
    random = np.random.default_rng(length)
    for case in list(cases(NoCode(length, length - 9, 6), random)):
        live, others = case.live.tolist(), length - len(case.columns) - 1
        clashes = short_sums(case, 2)
        while few := {v for v in live if sum(v ^ w not in clashes for w in live) < others}:
            live = [v for v in live if v not in few]
        case.thin()
        assert case.live.tolist() == case.orbits.tolist() == live


def test_an_orbit_is_live_throughout_or_dropped_and_is_struck_whole():
    shape, random = Shape(NoCode(9, 2, 4)), np.random.default_rng(1)
    first = CodeCase.first(shape)
    for size in 0, 1, 1, 2, 3, 50, 55, 56, 57:
        order, live = random.permutation(7), np.sort(random.choice(first.live, size, False))
        orbits = {v: [v] for v in live.tolist()}
        for orbit in orbits.values():
            while (image := sum((orbit[-1] >> i & 1) << order[i] for i in range(7))) != orbit[0]:
                orbit.append(image)
        least = {v: min(orbit) for v, orbit in orbits.items() if orbits.keys() >= set(orbit)}
        case = CodeCase(shape, first.columns, live, None)
        case.use_symmetries(first.columns[order][None])
        assert dict(zip(case.live, case.orbits, strict=True)) == least
        if least:
            case.strike(case.live[-1:])
            assert case.live.tolist() == [v for v in least if v not in orbits[max(least)]]


def test_a_classification_needs_checks_and_a_distance():
    assert Shape(NoCode(3, 3, 3)).redundancy == 1
    for question in NoCode(4, 4, 4), NoCode(6, 2, 2):
        with pytest.raises(InputError, match="needs checks, and a distance"):
            Shape(question)


def test_the_limits_of_a_classification():
    assert limits(lambda: CodeCase.first(Shape(NoCode(7, 4, 3))).thin()) == {
        "checks in a classification": (4, 22),
        "columns in a classification": (8, 62),
        "vectors to thin out": (4, 2**10),
    }
