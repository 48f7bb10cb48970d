"""Spreadsheets of answers as people save them: one reading, or a refusal that names the flag."""

import numpy as np
import pandas as pd
import pytest

import anova_verify as av
from anova_verify.formats.answer_tables import read_queries
from anova_verify.formats.source import Source

MEMBERS, QUERIES = ["open (R1)", "short, C2", "#3"], ["t1", "t 2", "=t3"]
ROWS = [["pass", "fail", "1"], ["fail", "fail", "2.5"], ["pass", "pass", "1"]]
CLEAN = av.Table(ROWS, MEMBERS, QUERIES)
FRAME = pd.DataFrame(ROWS, MEMBERS, QUERIES)


@pytest.fixture
def read(tmp_path):
    def read(text, **flags):
        (tmp_path / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return av.read_table(tmp_path / "table.csv", **flags)

    return read


@pytest.mark.parametrize(
    "text",
    [
        FRAME.to_csv(),
        FRAME.to_csv(index_label="fault"),
        FRAME.to_csv(index_label=False),
        FRAME.reset_index(names="animal").to_csv(),
        FRAME.assign(name=MEMBERS).to_csv(index=False),
        FRAME.to_json(),
        f"```csv\n{FRAME.to_csv()}```\n",
        FRAME.to_csv(sep=";").replace(";", ";;"),
        FRAME.to_csv().replace("fail,1\n", "fail,\uff11\n"),
        FRAME.reset_index().to_json(orient="records"),
        FRAME.to_csv(sep=";", lineterminator="\r\n").encode("utf-8-sig"),
        FRAME.to_csv(sep="\t").encode("utf-16"),
        FRAME.to_csv(sep=" ", index_label="fault"),
        "Board 7,,,\n\n# measured twice\n" + FRAME.to_csv() + ",,,\n",
        FRAME.to_csv().replace("fail,1\n", "fail, 1.00\n"),
        "| fault | t1 | t 2 | =t3 |\n|---|---|---|---|\n"
        + "".join(f"| {m} | {' | '.join(row)} |\n" for m, row in zip(MEMBERS, ROWS, strict=True)),
    ],
)
def test_every_way_to_save_a_sheet_gives_one_table(read, text):
    assert read(text) == CLEAN


def test_workbooks_arrays_and_lists(read, tmp_path, capsys):
    frame = FRAME.rename(columns={"=t3": "t3"})  # A workbook would hold that as a formula.
    frame.to_excel(tmp_path / "table.xlsx")
    assert av.read_table(tmp_path / "table.xlsx") == av.Table(frame)
    assert "3 members x 3 queries" in capsys.readouterr().err
    assert read(FRAME.T.to_csv(), transpose=True) == CLEAN
    bits = [[0, 1, 1], [1, 1, 0], [0, 0, 0], [0, 1, 0]]
    np.save(tmp_path / "table.npy", bits)
    np.savetxt(tmp_path / "table.txt", bits)
    for table in (
        av.read_table(tmp_path / "table.npy"),
        av.read_table(tmp_path / "table.txt"),
        read(str(bits)),
        read("011\n110\n000\n010\n"),
        read(pd.DataFrame(bits).to_csv()),
        read(pd.DataFrame(bits).to_string()),
    ):
        assert table == av.Table(bits)


def test_the_distances_along_a_path_are_no_header(read):
    assert read("0 1 2\n1 0 1\n2 1 0\n") == av.Table([[0, 1, 2], [1, 0, 1], [2, 1, 0]])


@pytest.mark.parametrize(
    ("text", "flag", "shapes"),
    [
        ("0,1,2\n0,1,1\n1,0,1\n1,1,0\n", "header", [(3, 3), (4, 3)]),
        ("fault,10,20,30\na,0,1,1\nb,1,0,1\n", "header", [(2, 3), (3, 3)]),
        ("part,a,b\n101,0,1\n205,1,0\n307,1,1\n", "labels", [(3, 2), (3, 3)]),
        ("part,a,b\n0,0,1\n1,1,2\n2,1,1\n", "labels", [(3, 2), (3, 3)]),
    ],
)
def test_two_readings_are_refused_until_a_flag_settles_them(read, text, flag, shapes):
    with pytest.raises(av.InputError, match=f"--{flag} or --no-{flag}"):
        read(text)
    assert [read(text, **{flag: given}).numbers.shape for given in (True, False)] == shapes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no table"),
        ("fault,lamp,fan\n", "line 1: this may be a member or the names"),
        (",a,b\nx,0,n/a\ny,1,1\n", "line 2: 'b' has no answer"),
        ("legs,fur\n4,yes\n4,some\n2,no\n2,none\n", "'fur' looks like more names.*--no-labels"),
        ("cat,yes,4\ndog,?,4\nemu,yes,2\n", "line 2: column 2 has no answer"),
        (",a,name\nx,0,one\ny,1,two\n", "'name' looks like more names"),
        (",a,b\nx,0,1\ny,1\n", "line 3: the row ends after 2 cells"),
        (";a;b\nx;1,5;0\ny;1,50;0\nz;1;1\n", "line 3: 'a' has both '1,5' and '1,50'"),
        (",a,b\nx,TRUE,0\ny,1,0\nz,1,1\n", "line 3: 'a' has both 'TRUE' and '1'"),
        (",a,b\nx,Y,0\ny,yes,0\nz,yes,1\n", "line 3: 'a' has both 'Y' and 'yes'"),
        ("fault,test,seen\nf,s,0\nf,t,1\ng,s,1\ng,t,1\n", "pivot it"),
        (",a,b\n#1,0,0\n# 2,0,1\n#3,1,0\n", "line 3: this may be a row or a comment"),
        (",a,b\nx,0,1\ny,,1\n", "line 3: 'a' has no answer"),
        (",a,b\nx,0,#N/A\ny,1,1\n", "line 2: 'b' has no answer"),
        (",a,b\nx,Pass,1\ny,pass,0\n", "line 3: 'a' has both 'Pass' and 'pass'"),
        (",a,a\nx,0,1\ny,1,1\n", "the query 'a' is listed twice"),
        (",a,b\nx,0,1\nx,1,1\n", "the member 'x' is listed twice"),
        (',a,b\nx,"0,1\ny,1,1\n', "quotation mark"),
        ("[[0, 1], [1", "nested list"),
    ],
)
def test_bad_sheets_are_refused(read, text, message):
    with pytest.raises(av.InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text", ["t 2\n=t3\n", "t 2,=t3", "Query,answer\r\nt 2,\r\n'=t3,1\r\n", "# mine\nt 2\n=t3"]
)
def test_lists_of_queries(tmp_path, text):
    (tmp_path / "plan").write_text(text)
    assert read_queries(Source(tmp_path / "plan"), CLEAN) == ["t 2", "=t3"]
    (tmp_path / "plan").write_text("t1\nt4\n")
    with pytest.raises(av.InputError, match="line 2: the table has no query 't4'"):
        read_queries(Source(tmp_path / "plan"), CLEAN)


def test_one_answer_in_two_spellings_tells_no_members_apart(write):
    text = "name,q,r\na,caf\u00e9,0\nb,{},1\nc,tea,1\nd,tea,0\n"
    assert len(av.read_table(write(text.format("cafe\u0301"))).symbols) == 4
    for word in "caf\u00e9.", "\uff43af\u00e9":
        with pytest.raises(av.InputError, match=r"line 3: .* has both"):
            av.read_table(write(text.format(word)))


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\nx,Y,0\ny,T,0\n# checked, twice, by Al\nz,Y,1\n",
        "a,b,c\n0,0,1\n0,1,1\n1,0,0\n1,1,1\n",
    ],
)
def test_what_only_looks_like_a_slip_is_read(write, text):
    assert av.read_table(write(text)).size == text.count("\n") - 1 - text.count("#")
