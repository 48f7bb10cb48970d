"""Certified trees and greedy learners for tables, against every member and every wrong answer."""

import json
from itertools import count, product

import networkx as nx
import pytest

import anova_verify as av
from anova_verify.formats.trees import to_dot, tree_graph
from anova_verify.learners.boolean.table_learner import learn_table, table_plan


def liar(table, member, when, symbol):
    turns = count()
    return lambda query: symbol if next(turns) == when else table.answer(member, query)


def test_a_tree_finds_the_users_member_despite_any_wrong_answer():
    table = av.coin_weighing(3)
    answer = av.min_queries(table, adaptive=True, errors=1)
    learner = av.TreeLearner(answer)
    for member, when, symbol in product(table.members, range(answer.upper + 1), [0, 1, 2, 3, "?"]):
        assert learner(liar(table, member, when, symbol)) == member
    with pytest.raises(av.NoFitError, match="but for 1 wrong one"):
        learner(lambda query: "?")
    from_file = av.TreeLearner(answer.certificate)
    assert from_file(lambda name: table.answer((0, 2), name)) == "(0, 2)"
    assert from_file(lambda query: table.answer((0, 2), query), table) == (0, 2)


def test_a_familys_tree_survives_a_wrong_answer():
    family = av.Family(3, sparsity=1)
    learner = av.TreeLearner(av.min_queries(family, adaptive=True, errors=1))
    for terms, when in product(family.members(), range(learner.depth + 1)):
        f, turns = av.Polynomial(3, terms), count()
        assert learner(lambda x, f=f, t=turns, w=when: f(x) ^ (next(t) == w)) == f


@pytest.mark.parametrize("adaptive", [False, True])
def test_the_greedy_learners_survive_a_wrong_answer(adaptive):
    table = av.group_testing(5, 2)
    for member, when, symbol in product(range(table.size), range(0, 12, 3), [0, 1, -1]):
        turns = count()

        def ask(queries, m=member, t=turns, w=when, s=symbol):
            return [s if next(t) == w else table.numbers[m, query] for query in queries]

        assert learn_table(ask, table, adaptive, errors=1, repeats=True) == member


def test_a_greedy_plan_names_the_members_that_it_cannot_part():
    with pytest.raises(av.InputError, match="no query tells 'b' from 'c'"):
        table_plan(av.Table([[0], [1], [1]], ["a", "b", "c"]))
    with pytest.raises(av.InputError, match="Allow repeats"):
        table_plan(av.Table([[0], [1]]), errors=1)


def test_each_path_of_the_drawing_leads_to_a_member_that_fits():
    table = av.coin_weighing(2)
    graph = tree_graph(av.min_queries(table, adaptive=True, errors=1))
    labels = dict(graph.nodes(data="label"))
    for leaf in (node for node in graph if not graph.out_degree(node)):
        edges = nx.utils.pairwise(nx.shortest_path(graph, 0, leaf))
        truths = [(table.answer(labels[leaf], labels[a]), graph[a][b]["label"]) for a, b in edges]
        assert sum(str(true) != given for true, given in truths) <= 1


def test_names_stay_text_in_dot():
    table = av.Table([['"]; x -> y [a="'], ["\\N\n&lt;"]], ["\\", "é"], ["a\\"])
    answer = av.min_queries(table, adaptive=True)
    assert to_dot(tree_graph(answer)).splitlines()[1:-1] == [
        r'  0 [label="a\\", shape=ellipse];',
        r'  1 [label="\\", shape=box];',
        r'  2 [label="é", shape=box];',
        r'  0 -> 1 [label="\"]; x -> y [a=\""];',
        r'  0 -> 2 [label="\\N\\n&amp;lt;"];',
    ]
    assert json.loads(answer.certificate.text)["question"]["table"]["query_names"] == ["a\\"]
