"""Tables from arrays, lists, functions and data frames, and their form in a certificate."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import anova_verify as av
from anova_verify.checker.core.certificate import read_question
from anova_verify.checker.core.fields import Field
from anova_verify.model.questions import MinQueries, TableIdentifies, TableQueries


def test_every_source_gives_the_same_table():
    rows = [[m * q % 19 for q in range(5)] for m in range(20)]
    table = av.Table(rows)
    assert table == av.Table(np.array(rows)) == av.Table(pd.DataFrame(rows))
    assert table == av.Table.from_function(range(20), range(5), lambda m, q: m * q % 19)
    assert [[table.answer(m, q) for q in range(5)] for m in range(20)] == rows
    assert pickle.loads(pickle.dumps(table)) == table


def test_a_certificate_holds_the_table_as_text():
    frame = pd.DataFrame([["a", 1], ["1", 2.5]], index=["é", 'x"'], columns=["p", "q"])
    question = TableQueries(av.Table(frame), errors=1, repeats=True)
    read = read_question(Field.parse(question.text))
    assert read == question
    assert hash(read) == hash(question)
    assert read != TableQueries(av.Table(frame, queries=["q", "p"]), errors=1, repeats=True)
    assert av.Table.of(read.table).answer('x"', "q") == "2.5"
    assert av.Table.of(read.table).answer('x"', "p") != av.Table.of(read.table).answer("é", "q")


def test_a_data_frame_keeps_large_integers_beside_floats():
    table = av.Table(pd.DataFrame({"hash": [2**60, 2**60 + 1], "time": [0.5, 0.5]}))
    assert [table.answer(member, "hash") for member in (0, 1)] == [2**60, 2**60 + 1]


def test_values_are_found_as_themselves_or_by_name():
    table = av.Table.from_function([{"b", "a"}, {"c"}], [[0, 1], [1, 1]], lambda m, q: [len(m), *q])
    assert table.member_names == ("{a, b}", "{c}")
    assert table.answer({"c"}, np.array([1, 1])) == table.answer("{c}", "(1, 1)") == (1, 1, 1)
    with pytest.raises(av.InputError, match="no query"):
        table.answer({"c"}, [2, 2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "at least one member"),
        (([[1, 2], [1]],), "row 1 has 1 answers"),
        (([1, 2],), "a list of rows"),
        (("answers.csv",), "a list of rows"),
        (([[1.0], [float("nan")]],), "missing"),
        ((np.array([[1.0], [np.nan]]),), "missing"),
        ((pd.DataFrame([[1], [None]], dtype="Int64"),), "missing"),
        ((pd.DataFrame([["a"], [None]], dtype=object),), "missing"),
        ((np.ma.array([[1], [2]], mask=[[0], [1]]),), "missing"),
        ((pd.DataFrame([[1, 2], [3, 4]], columns=["q", "q"]), None, ["x", "y"]), "listed twice"),
        (([[{}]],), "hashable"),
        (([[1], [2]], ["a", "a"]), "'a' is listed twice"),
        (([[1], [2]], ["a"]), "do not suit"),
    ],
)
def test_bad_tables_are_refused(arguments, message):
    with pytest.raises(av.InputError, match=message):
        av.Table(*arguments)


@pytest.mark.parametrize("rows", [["0"], ["0", "2"], ["0", "A"], ["0", "11"], ["0", 1]])
def test_bad_rows_in_a_certificate_are_rejected(rows):
    record = json.loads(TableIdentifies(av.Table([[0], [1]]), (0,)).text)
    read_question(Field(record))
    record["table"]["rows"] = rows
    with pytest.raises(av.Rejected, match="row"):
        read_question(Field(record))


def test_repeats_are_set_exactly_where_they_can_matter():
    family = av.Family(2)
    assert MinQueries(family, repeats=True) == MinQueries(family, repeats=False)
    assert "repeats" not in MinQueries(family, errors=1).text
    assert MinQueries(family, errors=1, repeats=True).repeats
    assert MinQueries(family, adaptive=True, errors=1).repeats


@pytest.mark.parametrize("names", [{"fault": ["none", "fuse", "bulb"]}, {"Unnamed: 0": [0, 1, 2]}])
def test_a_frames_column_of_names_is_not_taken_for_a_query(names):
    frame = pd.DataFrame({"lamp": ["on", "off", "off"], **names, "volts": [12, 0, 12]})
    with pytest.raises(av.InputError, match="looks like the members' names"):
        av.Table(frame)
    assert av.min_queries(av.Table(frame.set_index([*names]))).upper == 2
    assert av.min_queries(av.Table(frame, members=range(3))).upper == 1
