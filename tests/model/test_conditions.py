"""The model's refusals and limits, each on both of its sides, and its matrices against numpy."""

import os
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

from anova_verify import Family, InputError, Parity
from anova_verify.model import bits
from anova_verify.model.answer import Answer, Certificate, Statement
from anova_verify.model.codes import CssDistance, NullWeight, odd_overlap
from anova_verify.model.errors import brief, many
from anova_verify.model.no_code import NoCode
from anova_verify.model.questions import (
    BallWeight,
    Identifies,
    MinQueries,
    NoFunction,
    TableIdentifies,
    TableQueries,
)
from anova_verify.model.sparse import Sparse, suits_lists
from anova_verify.model.table import WrittenTable
from tests.support.rules import limits

FIELDS = {
    "member_names": ["a", "b"],
    "query_names": ["p", "q", "r"],
    "symbol_names": ["x", "y", "z"],
    "rows": ["020", "011"],
}
TABLE = WrittenTable(**FIELDS)
TRIANGLE, CLIQUES = nx.complete_graph(3), "cliques of up to 2 variables in the graph"
GOOD = {
    WrittenTable: FIELDS,
    NullWeight: {"length": 2, "rows": ["11"]},
    CssDistance: {"length": 2, "hx": ["11"], "hz": [[0, 1]]},
    NoCode: {"length": 5, "dimension": 2, "distance": 4},
    TableIdentifies: {"table": TABLE, "queries": []},
    TableQueries: {"table": TABLE},
    NoFunction: {"d": 2},
    Family: {"d": 2},
}


@pytest.mark.parametrize(
    ("kind", "good", "bad", "reason"),
    [
        (WrittenTable, {}, {"member_names": [], "rows": []}, "at least one member"),
        (WrittenTable, {}, {"rows": ["020"]}, "a row for each"),
        (WrittenTable, {}, {"rows": ["020"] * 3}, "a row for each"),
        (WrittenTable, {}, {"rows": ["020", "01"]}, "3 hexadecimal digits"),
        (WrittenTable, {}, {"rows": ["020", "0110"]}, "3 hexadecimal digits"),
        (WrittenTable, {}, {"rows": ["020", "0!1"]}, "3 hexadecimal digits"),
        (WrittenTable, {}, {"rows": ["020", list("011")]}, "3 hexadecimal digits"),
        (WrittenTable, {}, {"rows": ["020", "031"]}, "no symbol's place"),
        (WrittenTable, {}, {"symbol_names": [], "rows": ["000"] * 2}, "no symbol's place"),
        (WrittenTable, {}, {"symbol_names": ["x", "y", 3]}, "must be text"),
        (WrittenTable, {}, {"query_names": ["p", "q", "p"]}, "listed twice"),
        (NullWeight, {"outside": []}, {"outside": [], "observables": []}, "not both"),
        (NullWeight, {"outside": ["10"]}, {"outside": ["1"]}, "outside: row 0"),
        (NullWeight, {"observables": [[1]]}, {"observables": [[2]]}, "observables: row 0"),
        (NullWeight, {"rows": [[0]]}, {"rows": [[-1]]}, "row 0"),
        (NullWeight, {"rows": [[0]]}, {"rows": [[False]]}, "row 0"),
        (NullWeight, {"rows": [[0]]}, {"rows": [{0}]}, "row 0"),
        (NullWeight, {}, {"rows": ["1\ud800"]}, "row 0"),
        (NullWeight, {"syndrome": "1"}, {"syndrome": "11"}, "must be 1 bits"),
        (NullWeight, {"syndrome": "1"}, {"syndrome": "1", "generator": True}, "give coset"),
        (NullWeight, {"coset": "10", "generator": True}, {"coset": "10"}, "give syndrome"),
        (NullWeight, {}, {"coset": "1", "generator": True}, "must be 2 bits"),
        (NullWeight, {"count": True}, {"count": 1}, "true or false"),
        (CssDistance, {"length": 1, "hx": [], "hz": []}, {"length": 0}, "length must be from 1"),
        (CssDistance, {}, {"hx": ["11", "10"]}, "row 1 of HX and row 0 of HZ"),
        (NoCode, {"length": 0}, {"length": -1}, "length must be from 0"),
        (NoCode, {"dimension": 1}, {"dimension": 0}, "dimension must be from 1"),
        (NoCode, {"distance": 1}, {"distance": 0}, "distance must be from 1"),
        (NoCode, {"dual_distance": 1}, {"dual_distance": 0}, "from 1 to 5"),
        (NoCode, {"dual_distance": 5}, {"dual_distance": 1, "distance": 3}, "must be even"),
        (TableIdentifies, {"queries": [0, 2]}, {"queries": [3]}, "from 0 to 2"),
        (TableIdentifies, {"errors": 0}, {"errors": -1}, "errors must be from 0"),
        (TableIdentifies, {}, {"table": FIELDS}, "must be a Table"),
        (TableQueries, {}, {"table": FIELDS}, "must be a Table"),
        (TableQueries, {"adaptive": True}, {"adaptive": 1}, "true or false"),
        (NoFunction, {"all_of": [Parity(1)]}, {"all_of": [Parity(2)]}, "from 0 to 1"),
        (Family, {"sparsity": 0}, {"sparsity": -1}, "sparsity must be at least 0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_refusal_beside_its_twin(kind, good, bad, reason):
    kind(**GOOD[kind] | good)
    with pytest.raises(InputError, match=reason):
        kind(**GOOD[kind] | bad)


def test_questions_keep_one_form():
    assert NullWeight(2, [[0]], outside=[[1]], count=False).text == (
        '{"kind":"null-weight","length":2,"rows":[[0]],"generator":false,"outside":[[1]]}'
    )
    assert CssDistance(2, [[0]], [[1]]) == CssDistance(2, ((0,),), ((1,),))
    assert CssDistance(2, [[0]], [[1]]).sides["X"] == NullWeight(2, [[1]], outside=[[0]])
    assert (NoCode(5, 2, 3).even, NoCode(5, 2, 4).even) == ((6, 2, 4), (5, 2, 4))
    for kind, problem in ((MinQueries, Family(2)), (TableQueries, TABLE)):
        assert kind(problem, errors=1, adaptive=True).repeats is True
        assert kind(problem, errors=1, repeats=True).repeats is True
        assert kind(problem, errors=1, repeats=False).repeats is None
        assert kind(problem, repeats=True, adaptive=True).repeats is None


@pytest.mark.parametrize("symbols", [1, 2, 16, 17, 256, 257])
def test_a_table_reads_its_digits(symbols):
    numbers = np.random.default_rng(symbols).integers(symbols, size=(30, 3))
    rows = ["".join(f"{n:0{len(f'{symbols - 1:x}')}x}" for n in row) for row in numbers]
    table = WrittenTable(*(list(map(str, range(n))) for n in (30, 3, symbols)), rows)
    ranks = [np.unique(column, return_inverse=True)[1].tolist() for column in numbers.T]
    assert (table.numbers.tolist(), table.codes.T.tolist()) == (numbers.tolist(), ranks)
    assert table.arities.tolist() == [max(column) + 1 for column in ranks]
    assert table.arity == max(2, *table.arities)
    assert not table.numbers.flags.writeable
    assert not table.codes.flags.writeable


def test_tables_are_equal_only_in_every_field():
    assert WrittenTable(**FIELDS) == TABLE != FIELDS
    for changed in ({"rows": ["020", "012"]}, {"member_names": ["b", "a"]}):
        other = WrittenTable(**FIELDS | changed)
        assert other != TABLE != other
    assert WrittenTable(["a"], [], [], [""]).arity == 2


@pytest.mark.parametrize("seed", range(4))
def test_sparse_matrices_agree_with_dense_ones(seed):
    random = np.random.default_rng(seed)
    a, b, c = (random.integers(2, size=s, dtype=np.uint8) for s in ((5, 7), (3, 7), (7, 4)))
    sparse, order, column = Sparse.from_bits(a), random.permutation(7), a[:, 0] ^ 1
    lists = [tuple(np.flatnonzero(row).tolist()) for row in a]
    for made, expected in [
        (Sparse.from_rows(bits.to_strings(a), 7), a),
        (Sparse.from_rows([bits.to_strings(a)[0], *lists[1:]], 7), a),
        (Sparse.from_bits(a[:, :1]), a[:, :1]),
        (sparse.transposed, a.T),
        (sparse.take([3, 0, 3]), a[[3, 0, 3]]),
        (sparse.above(Sparse.from_bits(b)), np.vstack([a, b])),
        (sparse.moved(order), a[:, order]),
        (sparse.beside(column), np.column_stack([a, column])),
        (sparse.times(Sparse.from_bits(c)), a @ c % 2),
    ]:
        assert made.lists() == [tuple(np.flatnonzero(row)) for row in expected]
        assert (made.shape, made.bits().tolist()) == (expected.shape, expected.tolist())
    odd = a[:, [1, 2, 4, 5]].sum(axis=1) % 2
    assert sparse.failed([1, 2, 4, 5]).tolist() == np.flatnonzero(odd).tolist()
    assert sparse.rows() == bits.to_strings(a)


def test_only_a_large_and_sparse_matrix_is_written_in_lists():
    cases = [(2**16, 0), (2**16 + 1, 0), (2**17, 2**14), (2**17, 2**14 + 1)]
    assert [suits_lists(*case) for case in cases] == [False, True, True, False]
    assert Sparse.from_rows([(0,)] * 300, 300).rows() == ((0,),) * 300


@pytest.mark.parametrize(("row", "other"), [(0, 0), (2, 63), (1, 64), (2, 129)])
def test_one_odd_overlap_is_found_among_even_ones(row, other):
    first, second = [(0, 1)] * 3, [(0, 1, 2)] * 130
    assert odd_overlap(Sparse.from_rows(first, 4), Sparse.from_rows(second, 4)) is None
    first[row], second[other] = (0, 1, 3), (0, 1, 3)
    assert odd_overlap(Sparse.from_rows(first, 4), Sparse.from_rows(second, 4)) == (row, other)
    assert NullWeight(4, first, outside=second).overlap == (row, other)


def test_what_each_limit_counts():
    wide, tall = Sparse.from_rows([(0, 1), (0,)], 5), Sparse.from_rows([(0, 1, 2)] * 130, 5)
    for call, what, expected in [
        (lambda: odd_overlap(wide, tall), "steps to compare the checks", ((3 + 2 + 5) * 2, 2**30)),
        (wide.bits, "matrix entries", (10, 2**28)),
        (lambda: wide.times(tall), "terms in a product", (9, 2**25)),
        (lambda: WrittenTable(**FIELDS), "answers in a table", (6, 2**25)),
        (lambda: WrittenTable(**FIELDS), "member names", (2, 2**19)),
        (lambda: Family(4, degree=3).allowed_monomials, "variables in them", (45, 21 * 2**21)),
        (lambda: Family(3, graph=TRIANGLE), CLIQUES, (1 + 3 + 3, 2**21)),
    ]:
        assert limits(call)[what] == expected


def sentence(question, status, lower=None, upper=None, count=None):
    statement = Statement(question, status, lower, upper, (), (), {}, count=count)
    return str(statement).removesuffix(f" Digest: {question.digest}.")


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [
        (("optimal", 3, 3), "zero is 3."),
        (("optimal", 0, 0), "zero is 0."),
        (("optimal", 3, 3, 0), "zero is 3, and the number that have this weight is 0."),
        (("unknown", 3, 4), "zero is from 3 to 4."),
        (("unknown", 0), "zero is not bounded yet."),
    ],
)
def test_a_sentence_gives_the_value(arguments, ending):
    said = sentence(BallWeight(3, 1), *arguments)
    assert said.startswith("The least number of terms")
    assert said.endswith(ending)


def test_a_sentence_tells_true_from_false_and_names_every_option():
    question = Identifies(Family(1), ())
    assert sentence(question, "proved").startswith("It is true that the answers")
    assert sentence(question, "refuted").startswith("It is false that the answers")
    assert sentence(question, "proved").endswith("in 1 variable.")
    assert str(MinQueries(Family(1))).startswith("the least number of distinct one-shot queries t")
    repeating = MinQueries(Family(1), errors=1, repeats=True)
    assert "number of one-shot queries, repeats allowed, that" in str(repeating)
    assert "worst-case number of adaptive queries that" in str(TableQueries(TABLE, adaptive=True))
    assert sentence(NullWeight(1, ()), "impossible").endswith("has no nonzero vector.")
    assert sentence(NullWeight(1, (), syndrome=""), "impossible").endswith("no such vector.")


def test_a_ball_of_full_radius_is_the_cube():
    assert [bits.ball_size(3, radius) for radius in range(-1, 5)] == [0, 1, 4, 7, 8, 8]


@pytest.mark.parametrize("length", [2, 4])
def test_rows_that_have_passed_do_not_pass_for_another_length(length):
    rows = NullWeight(3, ("101",)).rows
    assert NullWeight(3, rows).rows == ("101",)
    with pytest.raises(InputError, match="row 0"):
        NullWeight(length, rows)


def test_a_certificate_is_a_path_only_if_it_is_in_a_file():
    assert os.fspath(Certificate("{}", Path("it.json"))) == "it.json"
    with pytest.raises(InputError, match="in no file"):
        os.fspath(Certificate("{}"))


def test_an_answer_is_compared_with_answers_and_never_with_its_value():
    stated = BallWeight(3, 1), "optimal", 4, 4, (), (), {}
    first, same, other = (Answer(*stated, witness, Certificate("{}")) for witness in (1, 1, 2))
    assert (first == same, hash(first) == hash(same), first == other) == (True, True, False)
    assert first not in (None, Statement(*stated))
    for value in (4, 4.0, np.int64(4), True, "optimal"):
        with pytest.raises(TypeError, match=r"compare its \.upper"):
            _ = first != value


def test_a_message_shows_a_value_briefly():
    assert [brief(n) for n in (1000, 2**64, -(2**70))] == ["1,000", "about 2^64", "about -2^70"]
    assert [many(count, "term") for count in range(3)] == ["0 terms", "1 term", "2 terms"]
    assert len(brief([["x" * 20] * 5] * 5)) == 60
