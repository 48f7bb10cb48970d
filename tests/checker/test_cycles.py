"""The rule `cycles`: each false statement beside its accepted twin, and against brute force."""

from dataclasses import replace

import numpy as np
import pytest

from anova_verify.checker.core.fields import Field
from anova_verify.checker.core.session import Session, silent
from anova_verify.checker.core.words import flaw
from anova_verify.checker.replay.cycles import Graph
from anova_verify.checker.replay.problem import Problem
from anova_verify.checker.replay.sums import LighterVector
from anova_verify.model.bits import to_strings
from anova_verify.model.codes import NullWeight
from scripts.benchmarks import codes, words
from tests.support.graphs import graph_questions, question_of
from tests.support.rules import Use, limits

# A triangle and a square that share the vertex 2.
BOW = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 2)]


def cycles(question, weight):
    return Use(question, "lower", "cycles", weight=weight)


def torus(distance):
    hx, hz = map(to_strings, codes.toric(distance))
    return NullWeight(2 * distance**2, hx, outside=hz)


@pytest.mark.parametrize(
    ("question", "word"),
    [
        (question_of(BOW), [0, 1, 2]),
        (question_of(BOW, outside=[[0, 1, 2]]), [3, 4, 5, 6]),
        (question_of(BOW, observables=[[0, 1, 4]]), [3, 4, 5, 6]),
        (question_of(BOW, observables=[[4], [1]]), [0, 1, 2]),
        (question_of([*BOW, (4, 3)]), [4, 7]),
        (question_of([*BOW, ()]), [7]),
        (question_of([*BOW, (3,), (4,)], observables=[[7]]), [4, 7, 8]),
        (question_of([*BOW, (6, 7), (6, 7)]), [7, 8]),
    ],
    ids=["girth", "outside", "even", "two", "parallel", "zero", "boundary", "apart"],
)
def test_the_least_weight_is_accepted_and_one_more_is_not(question, word):
    assert cycles(question, len(word)).bound() == len(word)
    with pytest.raises(LighterVector) as met:
        cycles(question, len(word) + 1).bound()
    assert met.value.counterexample == word


def test_every_weight_against_brute_force():
    seen = set()
    for question in graph_questions(400, seed=1):
        seen.add(least := words.least_weight(question))
        for weight in range(1, question.length + 1):
            if weight <= least:
                assert cycles(question, weight).bound() == weight
                continue
            with pytest.raises(LighterVector) as met:
                cycles(question, weight).bound()
            assert len(met.value.counterexample) == least
            assert flaw(question, met.value.counterexample, silent) is None
    assert seen >= {1, 2, 3, 4, 5, 6, 7, np.inf}


@pytest.mark.parametrize("distance", [6, 7])
def test_a_torus(distance):
    assert cycles(torus(distance), distance).bound() == distance
    cycles(torus(distance), distance + 1).refuses(f"a vector of weight {distance} exists")


def test_what_it_refuses():
    use = cycles(question_of(BOW), 3)
    assert use.accepts()
    use.takes("weight", 1, 7)
    use.refuses("more than two ones", on=question_of([*BOW, (0, 3, 4)]))
    for field in {"generator": True}, {"count": True}, {"syndrome": "110000"}:
        use.refuses("does not handle", on=replace(use.question, **field))


def test_its_limit():
    use = cycles(question_of(BOW, observables=[[4], [1]]), 3)
    assert limits(use.bound)["entries of the observables"] == (14, 2**28)


def test_it_can_be_stopped():
    notes = []
    Session(notes.append).lower(question_of(BOW), Field({"rule": "cycles", "weight": 3}))
    assert "looking for a short cycle" in notes


def test_the_starts_are_few():
    """The boundary is enough for a planar code, and one vertex more for each cycle apart."""
    hx, hz = map(to_strings, codes.planar(5))
    planar = NullWeight(41, hx, outside=hz)
    assert list(Graph(Problem(planar, silent)).starts()) == [20]
    rings = question_of([(0, 1), (1, 2), (2, 0), (3, 4), (4, 5), (5, 3)])
    assert list(Graph(Problem(rings, silent)).starts()) == [6, 1, 4]
    fan = question_of([(0, 1), (0, 2), (0, 3), (1, 2), (1, 3)])
    assert list(Graph(Problem(fan, silent)).starts()) == [4, 1]


def test_a_cycle_away_from_the_root_comes_without_the_way_to_it():
    graph = Graph(Problem(question_of([(0, 1), (1, 2), (2, 3), (3, 1)]), silent))
    assert graph.word_from(0, set(), 6) == {1, 2, 3}
    assert graph.word_from(0, set(), 5) == graph.word_from(0, {2}, 6) == set()


def test_a_search_reads_no_edge_that_is_too_deep_or_behind_an_earlier_start():
    class Noting(list):
        def __getitem__(self, vertex):
            read.append(vertex)
            return super().__getitem__(vertex)

    ring = [(0,), *[(i, i + 1) for i in range(7)], (7,)]
    graph, read = Graph(Problem(question_of(ring), silent)), []
    graph._edges, graph.starts = Noting(graph._edges), lambda: [8, 0]
    assert graph.lightest(5) == set()
    assert read == [8, 0, 7, 0, 1]
